"""What the page is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from matplotlib.figure import Figure

from bbcast.views.report.palette import Style
from bbcast.views.report.tables import Table


@dataclass(frozen=True)
class Exhibit:
    title: str
    finding: str  # what the charts show, in a sentence; a screen reader gets it in their place
    charts: dict[str, Figure]  # by what each one's axis measures
    caption: str
    tables: Sequence[Table]
    key: Sequence[Style] = ()
    source: str = ""  # the figure of the paper that this one redoes


@dataclass(frozen=True)
class Section:
    title: str
    exhibits: Sequence[Exhibit] = ()
    paragraphs: Sequence[str] = ()
    items: Sequence[str] = ()
    terms: Mapping[str, str] = field(default_factory=dict)  # paragraphs, by their headings
    tables: Sequence[Table] = ()

    @property
    def has_content(self) -> bool:
        return bool(self.exhibits or self.paragraphs or self.terms)
