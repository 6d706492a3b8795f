"""Keeps users' text from acting on a terminal."""


def printable(text: str) -> str:
    """Control characters, line breaks among them, become visible escapes."""
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
