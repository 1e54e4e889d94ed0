"""A function per command. Each takes paths or polars frames, and returns its tables as polars frames.

Options are the command line's, apart from its Output group, as keywords: `election="us-president-2020"`, `min_n=500`.
`table` computes only the table of that name. Where data is left out, a `DataWarning` says so; the result's `messages`
has the notes too.
"""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from bbcast.commands import study
from bbcast.errors import DataWarning
from bbcast.io.sources import Inputs, collected
from bbcast.io.write import write_files
from bbcast.result import Result, wanted_tables
from bbcast.settings import Settings
from bbcast.settings.options import Input
from bbcast.settings.overwrite import protect_inputs
from bbcast.settings.pivot import PivotSettings
from bbcast.settings.simulation import SimulationSettings
from bbcast.settings.weight import WeightSettings


def fit(waves: Inputs, *, table: str | None = None, **options: Any) -> Result:
    """The paper's parameters for each state: the tables `parameters` and `weights`."""
    from bbcast.commands.fit import fit_tables

    wanted_tables("fit", table)
    return _finished(fit_tables(study.open_study(waves, _without_draws(options), study.FOR_FIT)), table)


def forecast(waves: Inputs, *, table: str | None = None, **options: Any) -> Result:
    """Each state by every method: the tables `states`, `accuracy`, `shares` and `change`, and `draws` by name."""
    return _finished(_forecast("forecast", waves, table, options), table)


def national(waves: Inputs, *, table: str | None = None, **options: Any) -> Result:
    """The nation by every method: the tables `national`, `accuracy`, `shares`, `change` and `college`."""
    return _finished(_forecast("national", waves, table, options), table)


def hidden_voters(waves: Inputs, *, table: str | None = None, **options: Any) -> Result:
    """Who hides their choice: the tables `prevalence`, `states`, `poll_error`, `split` and `regression`."""
    from bbcast.commands.hidden_voters import hidden_voter_tables

    wanted = wanted_tables("hidden-voters", table)
    opened = study.open_study(waves, _without_draws(options), study.FOR_HIDDEN_VOTERS)
    return _finished(hidden_voter_tables(opened, wanted), table)


def representativeness(waves: Inputs, *, table: str | None = None, **options: Any) -> Result:
    """Respondents and their circles against the population: the tables `demographics` and `split`."""
    from bbcast.commands.representativeness import representativeness_tables

    wanted = wanted_tables("representativeness", table)
    opened = study.open_study(waves, _without_draws(options), study.FOR_REPRESENTATIVENESS)
    return _finished(representativeness_tables(opened, wanted), table)


def check(waves: Inputs, *, table: str | None = None, **options: Any) -> Result:
    """How an export is read: the tables `questions`, `problems`, `states` and `columns`.

    `about["refusals"]` lists why a forecast would be refused, and `about["codebook"]` may hold a starter codebook.
    """
    from bbcast.commands.check import check_tables

    result = check_tables(waves, Settings.of(options), wanted_tables("check", table))
    for refusal in result.about["refusals"]:
        warnings.warn(f"A forecast would be refused: {refusal}", DataWarning, stacklevel=2)
    return _finished(result, table)


def weight(file: Input, *, table: str | None = None, **options: Any) -> Result:
    """The file's own columns with `weight` raked to the `targets` (variable, level, share): the table `wave`."""
    from bbcast.commands.weight import weight_table

    wanted_tables("weight", table)
    return _finished(weight_table(file, WeightSettings.of(options)), table)


def report(waves: Inputs, *, output: str | os.PathLike[str] | None = None, **options: Any) -> Result:
    """One HTML page that opens offline, written to `output` and kept in `about["html"]`, and the tables behind it."""
    from bbcast.commands.report import report_tables
    from bbcast.views.report import report_page

    waves = collected(waves)
    protect_inputs([] if output is None else [Path(output)], waves, options)
    result = report_tables(waves, Settings.of(options))
    result.about["html"] = report_page(result)
    if output is not None:
        write_files({Path(output): [result.about["html"].encode()]})
    return _finished(result, None)


def simulate(*, table: str | None = None, **options: Any) -> Result:
    """Made-up waves of a panel: the table `wave`."""
    from bbcast.simulation import simulate_waves

    wanted_tables("simulate", table)
    return _finished(simulate_waves(SimulationSettings.of(options)), table)


def pivot(file: Input, *, table: str | None = None, **options: Any) -> Result:
    """A crowd's estimates combined: the tables `estimates`, `accuracy`, `reduction`, `posterior` and `deviation`."""
    from bbcast.crowd import pivot_tables

    settings, wanted = PivotSettings.of(options), wanted_tables("pivot", table)
    protect_inputs([] if settings.plot is None else [Path(settings.plot)], file, options)
    result = pivot_tables(file, settings, wanted)
    if settings.plot is not None:
        from bbcast.views.crowd_plot import crowd_plot

        result.only(table)  # an error must come before any file is written
        write_files({Path(settings.plot): [crowd_plot(result, Path(settings.plot).suffix)]})
    return _finished(result, table)


def _forecast(command: str, waves: Inputs, table: str | None, options: dict[str, Any]) -> Result:
    from bbcast.commands.forecast import forecast_tables

    wanted = wanted_tables(command, table)
    opened = study.open_study(waves, Settings.of(options), study.FOR_FORECASTS)
    return forecast_tables(opened, wanted, national=command == "national")


def _without_draws(options: dict[str, Any]) -> Settings:
    return replace(Settings.of(options), draws=0)


def _finished(result: Result, table: str | None) -> Result:
    result = result.only(table)
    for level, text in result.messages:
        if level == "warning":
            warnings.warn(text, DataWarning, stacklevel=3)
    return result
