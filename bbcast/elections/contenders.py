"""Who can win a region: each side of the margin as one, and every option outside it."""

from collections.abc import Mapping, Sequence

import numpy as np

from bbcast.arrays import Floats
from bbcast.elections.options import Margin, option_name
from bbcast.errors import BbcastError, listed, quoted


class Contenders:
    """They come in the order of the options."""

    def __init__(self, options: Sequence[str], margin: Margin | None) -> None:
        blocs = list(margin or ())
        blocs += [(option,) for option in options if not any(option in bloc for bloc in blocs)]
        self._blocs = sorted(blocs, key=lambda bloc: min(map(options.index, bloc)))
        self._members = [[options.index(option) for option in bloc] for bloc in self._blocs]
        self._are_options = len(blocs) == len(options)
        self.names = ["+".join(bloc) for bloc in self._blocs]

    def shares(self, by_option: Floats) -> Floats:
        """The shares with the first axis by contender."""
        if self._are_options:
            return by_option
        return np.stack([by_option[members].sum(0) for members in self._members])

    def find(self, name: str, aliases: Mapping[str, str], flag: str) -> int:
        """The position of an option or a bloc, as the user wrote it after this flag."""
        wanted = {option_name(part, aliases) for part in name.split("+")}
        for position, bloc in enumerate(self._blocs):
            if wanted == set(bloc) or option_name(name, aliases) == self.names[position]:
                return position
        sides = ["+".join(bloc) for bloc in self._blocs if wanted < set(bloc)]
        what = f"wins only as part of {sides[0]}" if sides else "is no option or side of the margin"
        cause = f"{flag} names {quoted(name)}, which {what}"
        raise BbcastError(cause, f"Choose from {listed(self.names, 30)}")
