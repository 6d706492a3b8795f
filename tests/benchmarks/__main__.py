"""Runs the benchmarks, or those that are named."""

import sys
from importlib import import_module

for name in sys.argv[1:] or ["throughput", "lateness", "startup", "sizes", "dashboard", "soak", "driving", "pages"]:
    import_module(f"tests.benchmarks.{name}").main()
