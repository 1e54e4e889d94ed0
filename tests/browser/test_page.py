"""The report as a browser lays it out, prints it and colours it."""

import io
import re

import numpy as np
import pytest
from PIL import Image

from bbcast.elections.presets import bundled

# One worker runs them all, so that the browser starts once and each report is made once.
pytestmark = pytest.mark.xdist_group("browser")

UNFOLD = "document.querySelectorAll('details').forEach(each => each.open = true)"
ROWS = "[...document.querySelectorAll('tbody tr')].map(row => row.textContent)"

# Text that reaches outside its cell, its chart or the window.
CLIPPED = """() => {
    const clipped = [];
    for (const each of document.querySelectorAll('td, th, h1, dd, svg text')) {
        const range = document.createRange();
        range.selectNodeContents(each);
        const text = range.getBoundingClientRect();
        const box = (each.closest('svg') || each).getBoundingClientRect();
        const fits = text.left > Math.max(box.left, 0) - 1 && text.right < Math.min(box.right, innerWidth) + 1;
        if (text.width && !fits) clipped.push(each.textContent);
    }
    return clipped;
}"""
SCROLLING = """[...document.querySelectorAll('body *:not(svg, svg *)')]
    .filter(each => getComputedStyle(each).overflow != 'visible').map(each => each.tagName)"""
NUMBERS_ON_TWO_LINES = """[...document.querySelectorAll('td:not(.label)')].filter(cell => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    return range.getClientRects().length > 1;
}).map(cell => cell.textContent)"""


@pytest.mark.parametrize("name", ["national", "swedish", "crowded"])
def test_no_cell_is_clipped_at_any_width(opened, name):
    page = opened(name)
    page.evaluate(UNFOLD)
    for width in (1366, 780, 390):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CLIPPED) == [], width
        assert page.evaluate(NUMBERS_ON_TWO_LINES) == [], width
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(SCROLLING) == []


def test_a_search_for_a_state_finds_its_row(opened):
    page = opened("national")
    found = []
    while page.evaluate("find('Pennsylvania')"):
        found.append(page.evaluate("getSelection().anchorNode.parentElement.tagName"))
    assert "TD" in found


def printed(page):
    """The text of each sheet of A4."""
    import pypdfium2

    return [sheet.get_textpage().get_text_bounded() for sheet in pypdfium2.PdfDocument(page.pdf(format="A4"))]


def squeezed(text):
    """The text without white space, which a line break may add."""
    return re.sub(r"\s", "", text)


@pytest.mark.parametrize("name", ["national", "swedish"])
def test_every_row_is_printed_and_no_heading_ends_a_sheet(opened, name):
    page = opened(name)
    sheets = printed(page)
    text = squeezed("".join(sheets))
    assert [row for row in page.evaluate(ROWS) if squeezed(row) not in text] == []
    if name == "national":
        assert all(text.count(squeezed(state["name"])) >= 2 for state in bundled("states"))

    headings = set(page.locator("h2, h3, h4, thead, .subheading").all_text_contents())
    for number, sheet in enumerate(sheets, 1):
        body = "".join(line for line in sheet.splitlines() if line.strip() != str(number))
        assert [heading for heading in headings if squeezed(body).endswith(squeezed(heading))] == []


def contrast(picture):
    """WCAG's ratio between the lightest and the darkest pixel."""
    channels = np.asarray(picture.convert("RGB")) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    luminance = linear @ [0.2126, 0.7152, 0.0722]
    return (luminance.max() + 0.05) / (luminance.min() + 0.05)


TEXT_BOXES = """[...document.querySelectorAll('.made-up, h1, h3, dd, figcaption, .chart p, .key li, svg text')]
    .map(each => [each.textContent, each.getBoundingClientRect().toJSON()])
    .filter(([text, box]) => text.trim() && box.bottom < innerHeight)"""


@pytest.mark.parametrize("mode", ["light", "prefers dark", "forced colours", "auto dark"])
def test_text_stands_out_in_every_mode(opened, mode):
    page = opened("national")
    page.set_viewport_size({"width": 1366, "height": 3000})  # down to the map and the college
    if mode == "prefers dark":
        page.emulate_media(color_scheme="dark")
    elif mode == "forced colours":
        page.emulate_media(color_scheme="dark", forced_colors="active")
    elif mode == "auto dark":
        page.emulate_media(color_scheme="null")
        page.context.new_cdp_session(page).send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    screen = Image.open(io.BytesIO(page.screenshot()))
    is_dark = np.mean(screen.convert("RGB").getpixel((5, 200))) < 128
    assert is_dark == (mode != "light")

    boxes = page.evaluate(TEXT_BOXES)
    assert "PA" in [text for text, _ in boxes]
    for text, box in boxes:
        # Small letters are blurred, so their darkest pixel falls short of their colour.
        assert contrast(screen.crop((box["left"], box["top"], box["right"], box["bottom"]))) > 3.5, text
