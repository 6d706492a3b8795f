PHONE = {"width": 390, "height": 800}
# A table that scrolls inside its card hides a column as surely as a page that scrolls.
_TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll(".flush")]
  .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.outerHTML.slice(0, 80))"""


def too_wide(page):
    return page.evaluate(_TOO_WIDE)


def has_focus(page):
    return page.evaluate("document.activeElement !== document.body")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)
