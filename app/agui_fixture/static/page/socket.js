// Stands in for the WebSocket of a run on CopilotKit's Intelligence channel, so that the run is stepped as on SSE.

/** @param {Attached.Config} config @param {Attached.Clock} clock */
// biome-ignore lint/correctness/noUnusedVariables: wire.js calls it.
function createSockets(config, clock) {
  // This is enough of the page's time for the client to join, or to give up after three rounds of refusals.
  const PATIENCE_MS = 30_000;
  const NativeSocket = WebSocket;
  const server = `${config.server.replace(/^http/, "ws")}/`;
  /** @typedef {{refusal?: string, stop(): void, socket?: StandIn, joined?: unknown[], hasTried?: boolean, hasLeft?: boolean}} Run */
  /** By join token. @type {Map<string | null, Run>} */
  const runs = new Map();

  class StandIn extends EventTarget {
    /** @type {number} */
    readyState = NativeSocket.CONNECTING;
    bufferedAmount = 0;

    /** @param {string} url @param {Run} run */
    constructor(url, run) {
      super();
      this.url = url;
      this.run = run;
      run.socket = this;
      queueMicrotask(() => {
        if (this.readyState !== NativeSocket.CONNECTING) return;
        if (run.refusal === "refuse") {
          run.hasTried = true;
          this.emit(new Event("error"));
          this.close(1006);
        } else {
          this.readyState = NativeSocket.OPEN;
          this.emit(new Event("open"));
        }
      });
    }

    /** @param {Event} event */
    emit(event) {
      try {
        /** @type {any} */ (this)[`on${event.type}`]?.(event);
      } catch (error) {
        reportError(error);
      }
      this.dispatchEvent(event);
    }

    /** @param {unknown[]} message */
    receive(message) {
      if (this.readyState === NativeSocket.OPEN)
        this.emit(new MessageEvent("message", { data: JSON.stringify(message) }));
    }

    /** @param {string} text */
    send(text) {
      const [joinRef, ref, topic, event] = JSON.parse(text);
      const { run } = this;
      const refuses = event === "phx_join" && run.refusal;
      if (event === "phx_join") run.hasTried = true;
      if (event === "phx_join" && !refuses) run.joined = [joinRef, null, topic];
      if (event === "phx_leave") Object.assign(run, { joined: undefined, hasLeft: true });
      if (event === "stop_run") run.stop();
      const reply = refuses
        ? { status: "error", response: { reason: "unauthorized" } }
        : { status: "ok", response: {} };
      queueMicrotask(() => this.receive([joinRef, ref, topic, "phx_reply", reply]));
    }

    close(code = 1000) {
      if (this.readyState === NativeSocket.CLOSED) return;
      this.readyState = NativeSocket.CLOSED;
      if (this.run.socket === this) this.run.joined = undefined;
      queueMicrotask(() => this.emit(new CloseEvent("close", { code, wasClean: code === 1000 })));
    }
  }

  /** A replay or a suggestion comes over a real socket to the fixture, and the page is busy until it has. @param {WebSocket} socket */
  function waitFor(socket) {
    const answered = new Promise((resolve) => {
      socket.addEventListener("close", resolve);
      // The client closes at once after a replay, unless it goes on to follow a run that is held.
      socket.addEventListener("message", ({ data }) => {
        if (JSON.parse(data)[3] === "replay_complete") clock.sleep(1000).then(resolve);
      });
    });
    clock.track(answered, 10_000);
  }

  globalThis.WebSocket = new Proxy(NativeSocket, {
    construct(target, given, subclass) {
      const url = String(given[0]);
      const isOurs = url.startsWith(server);
      const run = isOurs && runs.get(new URL(url).searchParams.get("join_token"));
      if (run) return new StandIn(url, run);
      const socket = Reflect.construct(target, given, subclass);
      if (isOurs) waitFor(socket);
      return socket;
    },
  });

  /** @param {Run} run */
  async function untilJoined(run) {
    const isSettled = () => Boolean(run.joined || run.hasLeft);
    await clock.idle();
    if (!isSettled()) await clock.advance(PATIENCE_MS, isSettled);
  }

  /** Expects the socket that these credentials are for. @param {Attached.Channel} channel @param {() => void} stop */
  function expect({ credentials, refusal }, stop) {
    /** @type {Run} */
    const run = { refusal, stop };
    runs.set(credentials.joinToken, run);
    return {
      /** Says whether the app tried to join. */
      async opened() {
        // The app reads the credentials from a body, which takes a task or two.
        for (let waited = 0; !run.socket && waited < 500; waited++) await clock.sleep(waited ? 10 : 0);
        if (refusal === "refuse") await clock.advance(PATIENCE_MS);
        else await untilJoined(run);
        return Boolean(run.hasTried || run.hasLeft);
      },
      /** Null breaks the socket. @param {unknown[]} events */
      async push(events) {
        for (const event of events) {
          if (event === null) {
            run.socket?.close(1012);
            await untilJoined(run);
          } else if (run.joined) run.socket?.receive([...run.joined, "ag_ui_event", event]);
        }
      },
    };
  }

  return { expect, isOurs: (/** @type {WebSocket} */ socket) => socket.url.startsWith(server) };
}
