"""The values that every other part speaks in: trace events, observations, findings and results."""
