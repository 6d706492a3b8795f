"""Trials, evidence and verdicts. Nothing here does I/O, reads a clock or awaits."""
