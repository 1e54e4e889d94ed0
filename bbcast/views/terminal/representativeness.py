from collections.abc import Iterator

from bbcast.result import Result
from bbcast.views.rows import gaps_to_population, last_wave
from bbcast.views.terminal.layout import Column, Grid, Lead, Part, figures, labels
from bbcast.views.terminal.split import split_grid


def view(result: Result) -> Iterator[Part]:
    levels = last_wave(result["demographics"])
    wave = levels["wave"][0]
    groups = {"sample": "respondents", "circle": "their circles"}
    if gaps := [f"{gap:.1f} points among {groups[name]}" for name, gap in gaps_to_population(levels).items()]:
        yield Lead(f"On average the shares differ from the population's by {' and by '.join(gaps)}.")
    columns = [labels(name, levels[name]) for name in ("variable", "level")]
    for name, heading in (("sample", "respondents"), ("circle", "circles")):
        shares = levels.select(name, f"{name}_se").rows()
        columns.append(Column(heading, ["" if share is None else f"{share:.1f} ({se:.1f})" for share, se in shares]))
    columns.append(figures("population", levels["population"]))
    yield Grid(f"Age and education, {wave}", columns, "Weighted percent, with the standard error in brackets.")
    if (split := result["split"].filter(wave=wave)).height:
        yield split_grid(split, "variable", "Social answers against the result, by how close a circle is to its state")
    elif "split" in result.missing:
        yield f"For the table split, give {result.missing['split']}."
