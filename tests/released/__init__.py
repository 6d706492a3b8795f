"""Files of release 0.1.0. Its own commands wrote the results and imported.yaml, and its docs gave the other case."""
