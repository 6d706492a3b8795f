"""The journal, the player and the judge. Nothing here does I/O or reads a clock."""
