"""A figure as SVG that can stand beside others in one HTML page."""

import io
import re
from xml.etree import ElementTree

from matplotlib.figure import Figure

from bbcast.errors import printable


def inline_svg(figure: Figure, name: str, description: str) -> str:
    """Every id starts with `name`. The page sets the size and the font."""
    drawn = io.BytesIO()
    # With a white of its own, since a browser that darkens a page by force leaves the text of an SVG dark.
    figure.savefig(drawn, format="svg", facecolor="white")
    root = ElementTree.fromstring(drawn.getvalue())
    ids: dict[str, str] = {}

    def renamed(old: str) -> str:
        return ids.setdefault(old, f"{name}-{len(ids)}")

    for element in list(root.iter()):
        element.tag = _plain(element.tag)
        # The metadata has the time, and a style sheet would apply to the whole page.
        element[:] = [child for child in element if _plain(child.tag) not in ("metadata", "style")]
        element.tail = None
        if element.tag != "text":
            element.text = None
        attributes, element.attrib = element.attrib, {}
        for key, value in attributes.items():
            if _plain(key) in ("href", "clip-path"):
                element.set(_plain(key), re.sub(r"(?<=#)\w+", lambda found: renamed(found[0]), value))
            elif key == "style":
                element.set(key, re.sub(r"font[\w-]*: [^;]*(; )?", "", value))
            elif key != "id":
                element.set(key, " ".join(re.sub(r"(\.\d\d)\d+", r"\1", value).split()))
            elif element.tag != "g":  # nothing refers to a group
                element.set(key, renamed(value))
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": printable(description)}
    return ElementTree.tostring(root, encoding="unicode")


def _plain(name: str) -> str:
    """HTML needs no namespaces."""
    return name.rpartition("}")[2]
