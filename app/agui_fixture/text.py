"""Makes users' text safe to show, to share and to paste into a shell."""

import re
import shlex
import sys
from collections.abc import Iterable

# A login may hold an `@` of its own, as an e-mail address does.
_USERINFO = re.compile(r"(?<=://)[^/@\s]+@(?:[^/?#\s]*@)?")
_ASSIGNED = re.compile(
    r"((?:token|key|secret|passw(?:or)?d|auth\w{0,40}|sig(?:nature)?|session\w{0,40}|jwt|[?&#]code)['\"]?\s*[=:]\s*['\"]?"
    r"(?:(?:bearer|basic) )?|\bbearer )[^\s&#'\"]+",
    re.IGNORECASE,
)
# A long word with digits in it, or one with the prefix of a well-known kind of key.
_TOKEN = re.compile(
    r"(?<![\w-])(?=[\w-]*\d)(?=[\w-]*[A-Za-z0-9]{12})[\w.-]{16,}|\b(?:(?:sk|pk|rk|ghp|gho|xox[a-z])[-_][\w-]{6,})"
)
_QUOTED = re.compile(r"[{\[].*|\"[^\"]*\"?")


def printable(text: str) -> str:
    """Control characters, line breaks among them, become visible escapes."""
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def times(count: int | None) -> str:
    """An expectation with no count asks for at least one."""
    return "at least once" if count is None else "once" if count == 1 else f"{count} times"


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


def without_secrets(text: str) -> str:
    """Reports are shared, so whatever looks like a credential is left out."""
    return _TOKEN.sub("…", _ASSIGNED.sub(r"\1…", _USERINFO.sub("", text)))


def without_payloads(error: str, typed: Iterable[str] = ()) -> str:
    """An error's message may quote a prompt or a payload."""
    for text in typed:
        error = error.replace(text, "…")
    return without_secrets(_QUOTED.sub("…", error))[:200]
