"""Case files: their schema, their loader, and the events that they stand for."""
