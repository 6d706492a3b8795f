"""Makes cases from captures and from live agents."""
