"""`check`: drives an unchanged app in a browser. It needs the `browser` extra."""
