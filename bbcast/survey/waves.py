"""All responses to waves: who counts, what is filled in, and when a wave is refused."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bbcast.arrays import Bools, Ints, group_sums, in_threads, ratio, sort_by
from bbcast.elections.regions import Regions
from bbcast.errors import BbcastError, counted, listed
from bbcast.io.problems import MAX_INVALID, Log
from bbcast.settings import Settings
from bbcast.settings.reading import QUESTIONS
from bbcast.survey import kinds
from bbcast.survey.fields import CIRCLES, REASONS, TURNOUTS
from bbcast.survey.people import superseded
from bbcast.survey.places import assign_regions
from bbcast.survey.responses import Responses, answered, has_answer
from bbcast.survey.tally import Tally, per_wave, tally
from bbcast.survey.wave import Wave
from bbcast.survey.windows import NO_WAVE, assign_waves


def make_waves(
    responses: Responses, parts: Mapping[str, Sequence[str]], settings: Settings, log: Log
) -> tuple[Regions, list[Wave]]:
    arrays = responses.arrays
    asked = [name for name in (*QUESTIONS, *REASONS, *CIRCLES) if name in arrays]
    usable = np.logical_or.reduce([has_answer(arrays, name) for name in asked])
    labels, wave = assign_waves(responses, usable, settings, log)
    if not labels:
        invalid = [flaw.problem for flaw in responses.flaws if flaw.field in asked]
        no_answer = BbcastError("no row has an answer", "Check the export", responses.files[0].layout.file)
        raise invalid[0].error(", and no row has a valid answer") if invalid else no_answer
    if "id" in arrays:
        _drop_repeats(responses, labels, wave, settings, log)
    usable &= wave != NO_WAVE
    regions, arrays["region"] = assign_regions(responses, usable, settings)
    counts = usable & (arrays["region"] >= 0)
    for question, turnout in TURNOUTS.items():
        if turnout in arrays:
            _fill_turnout(responses, question, wave, len(labels), counts)
    tallies = tally(responses, labels, wave, usable, log)
    if "weight" in arrays:
        np.fmax(arrays["weight"], 0, out=arrays["weight"])

    starts = _sort_rows(arrays, np.where(counts, wave, np.int32(len(labels))), len(labels), len(regions))
    waves = []
    for index, label in enumerate(labels):
        own_arrays = {name: array[..., starts[index] : starts[index + 1]] for name, array in arrays.items()}
        waves.append(_wave(label, own_arrays, parts, tallies[index]))
        _refuse_unusable(waves[-1], tallies[index].files or responses.files[0].layout.file, settings.min_n, log)
    for before, after in pairwise(waves):
        if gone := [name for name in (*QUESTIONS, "past_vote") if before.asks(name) and not after.asks(name)]:
            log.note(f"Wave {after.label} has no {listed(gone)} answers, though wave {before.label} has.")
    return regions, waves


def _sort_rows(arrays: dict[str, NDArray[Any]], wave: Ints, waves: int, regions: int) -> Ints:
    """By wave and region, without the rows past the last wave. Returns where each wave starts.

    Each wave is then a view, and a state's rows lie together, which makes summing them much faster.
    """
    group = wave * regions + np.maximum(arrays["region"], 0)
    order, starts = sort_by(group, (waves + 1) * regions)
    kept = order[: starts[waves * regions]]

    def rearrange(row: NDArray[Any]) -> None:
        row[: len(kept)] = row.take(kept)

    list(in_threads(rearrange, [row for array in arrays.values() for row in np.atleast_2d(array)]))
    return starts[::regions]


def _drop_repeats(responses: Responses, labels: list[str], wave: Ints, settings: Settings, log: Log) -> None:
    ids = responses.arrays["id"]
    rows = superseded(ids, wave, responses.arrays["date"] if settings.every else None)
    if not len(rows):
        return
    before = len(responses.flaws)
    values = np.where(ids[rows] >= 0, ids[rows].astype(object), "")
    responses.flag(kinds.SUPERSEDED if settings.every else kinds.REPEATED_ID, "id", rows, values)
    flaws = responses.flaws[before:]
    sizes, repeats = per_wave(wave, len(labels)), per_wave(wave[rows], len(labels))
    for index in [] if settings.every else np.flatnonzero(repeats > MAX_INVALID * sizes):
        first = next(flaw for each in flaws if len((flaw := each.only(wave[each.rows] == index)).rows))
        cause = f"{repeats[index]:,} of the {sizes[index]:,} rows of wave {labels[index]} repeat an id"
        cure = "Renumber samples that were numbered alike, or tell waves apart with a wave column or --every"
        log.refuse(BbcastError(cause, cure, first.problem.where))
    for flaw in flaws:
        log.add(flaw.problem)
    wave[rows] = NO_WAVE


def _fill_turnout(responses: Responses, question: str, wave: Ints, waves: int, counts: Bools) -> None:
    """Early voters skip the turnout question. A wave in which everyone does was not asked it."""
    name = TURNOUTS[question]
    turnout = responses.arrays[name]
    is_blank = np.isnan(turnout)
    if is_blank.any():
        answers = responses.arrays[answered(question)] & counts
        given, blank = np.flatnonzero(answers & ~is_blank), np.flatnonzero(is_blank)
        mean = ratio(group_sums(wave[given], waves, turnout[given]), group_sums(wave[given], waves))[wave[blank]]
        turnout[blank] = np.nan_to_num(mean, nan=1)
        responses.flag(kinds.BLANK_TURNOUT, name, blank[answers[blank] & ~np.isnan(mean)])


def _refuse_unusable(wave: Wave, files: str, least: int, log: Log) -> None:
    voters = np.count_nonzero(np.logical_or.reduce([wave.frame[answered(q)].to_numpy() for q in wave.questions]))
    if voters < least:
        cause = f"wave {wave.label} has {counted(voters, 'usable row')}"
        log.refuse(
            BbcastError(
                cause,
                "Lower --min-n, or leave it out, by --start or --end if it is dated" if voters else "Check the export",
                files,
            )
        )
    if wave.asks("winner"):
        bare = np.count_nonzero((np.array(wave.boxes("winner")) > 0).sum(0, np.int8) == 1)
        if 2 * bare > np.count_nonzero(wave.frame[answered("winner")]):
            cause = (
                f"most winner answers in wave {wave.label} give one option everything, "
                'so the poll asked "who will win?", and the method needs expected vote shares'
            )
            log.refuse(BbcastError(cause, "Leave the question out, or map its answers to shares in a codebook", files))
    if wave.weight is not None and voters and not wave.weight.any():
        log.refuse(BbcastError(f"every weight in wave {wave.label} is 0", "Pass --weighting none", files))


def _wave(label: str, arrays: dict[str, NDArray[Any]], parts: Mapping[str, Sequence[str]], tally: Tally) -> Wave:
    columns = {name: array for name, array in arrays.items() if array.ndim == 1}
    for name in parts.keys() & arrays.keys():
        columns |= {f"{name}_{part}": box for part, box in zip(parts[name], arrays[name], strict=True)}
    asked = frozenset(name for name in arrays if has_answer(arrays, name).any())
    return Wave(label, pl.DataFrame(columns), parts, asked, tally)
