"""The pictures of one page. Each is written once, and only so many as there is room for."""

from collections.abc import Iterable
from html import escape

from agui_fixture.report.page.markup import text


class Album:
    def __init__(self, wanted: Iterable[str], room: float) -> None:
        """`wanted` has the pictures in base64, the most telling first."""
        self._numbers: dict[str, int] = {}
        self._written: set[int] = set()
        self.size = self.left_out = 0
        for picture in dict.fromkeys(wanted):
            if self.size + len(picture) > room:
                self.left_out += 1
            else:
                self._numbers[picture] = len(self._numbers)
                self.size += len(picture)

    def image(self, picture: str | None, alt: str) -> str:
        if not picture:
            return ""
        if (number := self._numbers.get(picture)) is None:
            return '<span class="left-out muted">Picture left out</span>'
        if number in self._written:
            return f'<img alt="{text(alt)}" data-like="picture-{number}">'
        self._written.add(number)
        source = f"data:image/jpeg;base64,{escape(picture)}"
        return f'<img alt="{text(alt)}" id="picture-{number}" loading="lazy" src="{source}">'
