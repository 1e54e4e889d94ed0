"""A report, parsed."""

import re
from html import unescape
from html.parser import HTMLParser

import polars as pl

import bbcast


class Page(HTMLParser):
    """The tags of a report, and its text by the tag that holds it."""

    def __init__(self, result):
        super().__init__()
        self.result, self.html = result, result.about["html"]
        self.tags, self.texts = [], []
        self.feed(self.html)
        assert not re.search(r"\b(None(?!:)|nan|null|inf)\b", self.text)
        assert not re.search(r"--[a-z]|\w=(\s|$)", self.text), "a flag or a keyword"

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        if data.strip() and self.tags[-1][0] != "style":
            self.texts.append((self.tags[-1][0], data.strip()))

    def text_of(self, tag):
        return [text for each, text in self.texts if each == tag]

    def attribute(self, name):
        return [attrs[name] for _, attrs in self.tags if name in attrs]

    @property
    def rows(self):
        return [re.findall(r"<td.*?>(.*?)</td>", line) for line in self.html.splitlines() if "<td" in line]

    @property
    def terms(self):
        return {term: unescape(text) for term, text in re.findall(r"<dt>(.*?)</dt><dd>(.*?)</dd>", self.html)}

    @property
    def text(self):
        return " ".join(text for _, text in self.texts)


def report(waves, draws=50, **options):
    return Page(bbcast.report(waves, draws=draws, **options))


def own_only(wave):
    return wave.drop(pl.selectors.starts_with("social", "winner"))
