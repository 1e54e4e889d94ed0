"""The regions of a run, and which label means which."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from bbcast.elections.presets import bundled
from bbcast.errors import BbcastError
from bbcast.io.text import key

WHOLE = "all"  # the one region of a poll that has no others
MAX_REGIONS = 5000


@cache
def _us_names() -> dict[str, str]:
    names = {key(row[column]): row["state"] for row in bundled("states") for column in ("state", "name")}
    return names | {"washington dc": "DC", "washington d c": "DC"}


@lru_cache(maxsize=1 << 16)
def us_state(label: str) -> str | None:
    """The postal code for `CA`, `california`, `Washington, D.C.` or `5 California (CA)`. Never a near miss."""
    found = re.fullmatch(r"(?:\d+ ?[.):-]? ?|us-)?([^\d(]+?)(?: ?\((..)\))?", key(label))
    if not found:
        return None
    state = _us_names().get(" ".join(found[1].replace(".", "").replace(",", " ").split()))
    return state if found[2] is None or found[2].upper() == state else None


def fips_states() -> dict[str, str]:
    return {key(row["fips"]): row["state"] for row in bundled("states")}


def is_nation(label: str) -> bool:
    return key(label) in ("us", WHOLE, "total")


def too_many_regions(where: str) -> BbcastError:
    return BbcastError(f"there are over {MAX_REGIONS:,} regions", "Merge them into larger ones", where)


class Regions:
    """Names in a fixed order: the state axis of every array."""

    def __init__(self, names: Iterable[str], us: bool = False) -> None:
        self.us = us
        self.names: list[str] = []
        self._positions: dict[str, int] = {}
        self.extend(names)

    @staticmethod
    def us_states() -> "Regions":
        return Regions(sorted(row["state"] for row in bundled("states")), us=True)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def whole(self) -> bool:
        return self.names == [WHOLE]

    def find(self, label: str) -> int | None:
        return self._positions.get(key((us_state(label) or "") if self.us else label))

    def extend(self, labels: Iterable[str]) -> None:
        for label in labels:
            if self._positions.setdefault(key(label), len(self.names)) == len(self.names):
                self.names.append(label)
