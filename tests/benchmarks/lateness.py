"""How late events are with 1,000 streams open at 20 events a second, beside a bare sse-starlette loop."""

import asyncio
import gc
import os
import resource
import tempfile
import time
from pathlib import Path

import uvloop

from tests.benchmarks.harness import BASE, CLIENT_CORE, bare, fixture, serving, text_case

STREAMS, EVENTS, INTERVAL = 1000, 160, 0.05


class Reader(asyncio.Protocol):
    def __init__(self, finished):
        self.arrivals, self.finished = [], finished

    def data_received(self, data):
        self.arrivals += [time.perf_counter()] * data.count(b"TEXT_MESSAGE_CONTENT")

    def connection_lost(self, error):
        self.finished.set_result(self.arrivals)


async def one_stream(port, path, number):
    loop = asyncio.get_running_loop()
    await asyncio.sleep(number * 2 / STREAMS)
    transport, reader = await loop.create_connection(lambda: Reader(loop.create_future()), "127.0.0.1", port)
    headers = f"Host: localhost\r\nX-Fixture-Trial: t{number}\r\nContent-Length: 0\r\nConnection: close"
    transport.write(f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
    arrivals = await reader.finished
    assert len(arrivals) == EVENTS
    # The most punctual event sets the stream's schedule.
    offsets = [arrival - index * INTERVAL for index, arrival in enumerate(arrivals)]
    start = min(offsets)
    return [offset - start for offset in offsets]


async def p99(port, path):
    streams = await asyncio.gather(*(one_stream(port, path, number) for number in range(STREAMS)))
    late = sorted(seconds for stream in streams for seconds in stream)
    return late[len(late) * 99 // 100] * 1000


def main():
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {CLIENT_CORE})
    gc.disable()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "paced.yaml").write_text(text_case(EVENTS, f"{INTERVAL}s"))
        with serving(fixture("--cases", folder)) as server:
            ours = uvloop.run(p99(server.port, f"{BASE}/paced"))
    with serving(bare("sse")) as server:
        theirs = uvloop.run(p99(server.port, f"/stream/{EVENTS}"))
    gc.enable()
    os.sched_setaffinity(0, cores)
    print(f"{STREAMS} streams, p99 lateness: {ours:.1f} ms, bare sse-starlette {theirs:.1f}: {ours / theirs:.2f}x")
