"""Keeps users' text from acting on a terminal or a shell."""

import re
import shlex
import sys
from collections.abc import Iterable


def printable(text: str) -> str:
    """Control characters, line breaks among them, become visible escapes."""
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def command_line(words: Iterable[str], platform: str = sys.platform) -> str:
    """A command to paste into this platform's shell, which on Windows is PowerShell."""
    if platform != "win32":
        return shlex.join(words)
    line = " ".join(word if re.fullmatch(r"[\w/\\:.-]+", word) else _powershell_string(word) for word in words)
    # PowerShell only prints a quoted program, unless `&` calls it.
    return f"& {line}" if line.startswith('"') else line


def _powershell_string(word: str) -> str:
    """Double quotes work in cmd.exe too. PowerShell takes the curly ones for quotes as well."""
    return '"{}"'.format(re.sub('[`$"“”„]', r"`\g<0>", word))
