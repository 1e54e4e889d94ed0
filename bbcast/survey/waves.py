"""All respondents to waves: who counts, what is filled in, and when a wave is refused."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from bbcast.arrays import Bools, Ints, group_sums, ratio, sort_by
from bbcast.elections.regions import Regions
from bbcast.errors import BbcastError, counted, listed, wave_name
from bbcast.io.problems import Log, too_many
from bbcast.settings import Settings
from bbcast.settings.reading import QUESTIONS
from bbcast.survey import kinds
from bbcast.survey.fields import FIELDS, TURNOUTS
from bbcast.survey.filters import OUTSIDE_THE_FILTER
from bbcast.survey.people import find_repeats, rows_with_same_id
from bbcast.survey.places import NO_REGION, add_regions
from bbcast.survey.respondents import Flagged, Respondents
from bbcast.survey.strangers import are_strangers
from bbcast.survey.tally import count_answers, count_rows, has_answer
from bbcast.survey.wave import Wave
from bbcast.survey.wave_labels import NO_WAVE, Grouping, group_by_label, per_wave
from bbcast.survey.weights import refuse_stray_weights, settle_weights
from bbcast.survey.windows import group_by_window, keep_period

Parts = Mapping[str, Sequence[str]]  # the options or levels of each field that has boxes


class Waves(NamedTuple):
    regions: Regions
    waves: list[Wave]
    ordered: bool
    unplaced: Counter[str]  # the rows that belong to no wave, by reason


def make_waves(
    respondents: Respondents, parts: Parts, everyone: bool, picked: bool, settings: Settings, log: Log
) -> Waves:
    """The waves. With `everyone`, they keep those who have no answer or region. `picked`: a filter chose the waves."""
    asked = [name for name in parts if name in respondents]
    answered = _any(respondents, [pl.col(name) for name in asked])
    if not everyone:
        _require_answers(respondents, answered, asked)
    present = np.ones(len(respondents), bool) if everyone else answered
    grouping = _group(respondents, present, picked, settings, log)
    if "id" in respondents:
        _leave_out_repeats(respondents, parts, grouping, answered, bool(settings.every), log)
    regions = add_regions(respondents, present & respondents.kept, settings)
    if everyone:
        respondents.flagged.pop("state", None)  # no row is left out for its region
    has_region = respondents.frame["region"].to_numpy() != NO_REGION
    for question in TURNOUTS:
        _fill_turnout(respondents, question, grouping, respondents.kept & (has_region | everyone), everyone)
    tallies = count_answers(respondents, grouping, present, log)
    settle_weights(respondents, grouping, log)

    if not everyone:
        _leave_out_non_voters(respondents, parts, answered)
        respondents.leave_out("not in a US state" if regions.us else "no region", ~has_region)
    unplaced = count_rows(respondents, grouping, tallies)
    if "weight" in respondents:
        for index, label in enumerate(grouping.labels):
            refuse_stray_weights(respondents, respondents.kept & (grouping.wave == index), label, log)

    waves = []
    for label, frame, tally in zip(grouping.labels, _split(respondents, grouping, len(regions)), tallies, strict=True):
        fields = frozenset(name for name in FIELDS if name in frame and has_answer(frame, name).any())
        waves.append(Wave(label, frame, parts, fields, tally))
        _refuse_unusable(waves[-1], frame.height if everyone else _voters(waves[-1]), settings.min_n, log)
        if not everyone and waves[-1].asks("winner"):
            _refuse_named_winners(waves[-1], log)
    for before, after in pairwise(waves):
        if gone := [name for name in (*QUESTIONS, "past_vote") if before.asks(name) and not after.asks(name)]:
            log.note(
                f"No {listed(gone)} answers in {wave_name(after.label)}, though {wave_name(before.label)} has them."
            )
    return Waves(regions, waves, grouping.ordered, unplaced)


def _any(respondents: Respondents, tests: list[pl.Expr]) -> Bools:
    if not tests:
        return np.zeros(len(respondents), bool)
    return respondents.frame.select(pl.any_horizontal(tests).fill_null(False)).to_series().to_numpy()


def _require_answers(respondents: Respondents, answered: Bools, asked: list[str]) -> None:
    if (answered & respondents.kept).any():
        return
    for name in asked:
        for problem in respondents.problems(name, respondents.kept):
            raise problem.error(", and no row has a valid answer")
    raise BbcastError("no row has an answer", "Check the export", respondents.files[0].layout.file)


def _group(respondents: Respondents, answered: Bools, picked: bool, settings: Settings, log: Log) -> Grouping:
    # Which waves there are must not depend on a filter for, say, registered voters.
    filtered = respondents.left_out_as(OUTSIDE_THE_FILTER) & (not picked)
    if settings.needs_dates:
        days = keep_period(respondents, answered, settings, log)
        filtered &= ~np.isnan(days)
    if settings.every:
        grouping = group_by_window(respondents, days, answered, filtered, settings, log)
    else:
        grouping = group_by_label(respondents, answered, filtered, picked, settings.min_n, log)
    respondents.leave_out("in no wave", grouping.wave == NO_WAVE)
    return grouping


def _leave_out_repeats(
    respondents: Respondents, parts: Parts, grouping: Grouping, answered: Bools, by_date: bool, log: Log
) -> None:
    """Of a wave's rows with the same id, the last of the fullest counts. With `by_date`, the latest answer does."""
    ids = respondents.frame["id"]
    ranks = [pl.Series(answered)]
    if by_date:
        ranks.append(respondents.frame["date"])
    else:
        ranks += [
            has_answer(respondents.frame, name) for name in ("state", "weight", *QUESTIONS) if name in respondents
        ]
    repeats = find_repeats(ids, grouping.wave, respondents.kept, ranks)
    if not repeats.any():
        return
    rows = np.flatnonzero(repeats)
    shown = np.array([str(each) if each >= 0 else "" for each in ids.gather(rows)])  # the others are hashes
    respondents.flag("id", Flagged(kinds.SUPERSEDED if by_date else kinds.REPEATED_ID, rows, shown))
    waves = len(grouping.labels)
    sizes, counts = per_wave(grouping.wave, waves, respondents.kept), per_wave(grouping.wave, waves, repeats & answered)
    for index, label in enumerate(grouping.labels):
        if not too_many(counts[index], sizes[index]):
            continue
        in_wave = grouping.wave == index
        cause = f"{counts[index]:,} of the {sizes[index]:,} rows of {wave_name(label)} repeat an id"
        cure = "Renumber samples that were numbered alike, or tell waves apart with a wave column or --every"
        if by_date:
            if not _are_different_people(respondents, parts, in_wave, repeats):
                continue
            cause += ", but their votes are no more alike than strangers'"
            cure = "Renumber them, or in a codebook (--map) leave id unmapped and list its column under ignore"
        log.refuse(respondents.error(int(np.argmax(in_wave & repeats)), "id", cause, cure))
    for problem in respondents.problems("id", repeats):
        log.add(problem)
    respondents.leave_out("a repeated id", repeats)


def _are_different_people(respondents: Respondents, parts: Parts, in_wave: Bools, repeats: Bools) -> bool:
    """Whether a wave's repeated ids are numbers that start again, as each day, rather than the same people again."""
    if "own" not in respondents:
        return False
    frame = respondents.frame
    earlier = np.flatnonzero(in_wave & repeats)
    later = rows_with_same_id(frame["id"], earlier, np.flatnonzero(in_wave & respondents.kept & ~repeats))
    region = np.zeros(len(later), int)
    if "state" in respondents:
        region = frame["state"][later].to_physical().rank("dense").fill_null(0).to_numpy()
    boxes = [frame[f"own_{part}"] for part in parts["own"]]
    return are_strangers([box[earlier].to_numpy() for box in boxes], [box[later].to_numpy() for box in boxes], region)


def _fill_turnout(respondents: Respondents, question: str, grouping: Grouping, among: Bools, everyone: bool) -> None:
    """Early voters skip the turnout question, and take the mean. A wave in which everyone does was not asked it."""
    name, wave, waves = TURNOUTS[question], grouping.wave, len(grouping.labels)
    if name not in respondents or not respondents.frame[name].has_nulls():
        return
    turnout = respondents.frame[name].to_numpy(writable=True)
    answers = among & has_answer(respondents.frame, question).to_numpy()
    given, blank = np.flatnonzero(answers & ~np.isnan(turnout)), np.flatnonzero(np.isnan(turnout))
    means = ratio(group_sums(wave[given], waves, turnout[given]), group_sums(wave[given], waves))[wave[blank]]
    turnout[blank] = means if everyone else np.nan_to_num(means, nan=1)
    respondents.set(name, pl.Series(turnout, nan_to_null=True))
    respondents.flag(name, Flagged(kinds.BLANK_TURNOUT, blank[answers[blank] & ~np.isnan(means)]))


def _leave_out_non_voters(respondents: Respondents, parts: Parts, answered: Bools) -> None:
    """An answer that gives nothing to any option, as from the undecided, counts as none."""
    questions = [question for question in QUESTIONS if question in respondents]
    if not answered.all():
        invalid = np.logical_or.reduce([respondents.is_invalid(question) for question in questions])
        respondents.leave_out("no valid answer", ~answered & invalid)
        respondents.leave_out("no answer (blank, or coded as missing)", ~answered)
    if any(file.layout.no_votes for file in respondents.files):
        backs = {name: pl.any_horizontal(pl.col(f"{name}_{part}") > 0 for part in parts[name]) for name in questions}
        respondents.frame = respondents.frame.with_columns(**backs)
        decided = _any(respondents, [pl.col(name) for name in parts if name in respondents])
        respondents.leave_out("undecided, or chose no option", ~decided)


def _split(respondents: Respondents, grouping: Grouping, regions: int) -> list[pl.DataFrame]:
    """Each wave's kept rows. A state's rows lie together, which makes summing them much faster."""
    waves = len(grouping.labels)
    finished = ["state", "wave"] if waves > 1 else ["state", "wave", "id"]  # ids now only link one wave to another
    frame = respondents.frame.drop(finished, strict=False)
    respondents.frame = pl.DataFrame()  # so that the unsorted rows are freed on return
    slots = regions + 1  # the first is for rows without a region
    slot: Ints = np.where(respondents.kept, grouping.wave, np.int32(waves))
    slot *= slots
    slot += frame["region"].to_numpy() + 1
    order, starts = sort_by(slot, (waves + 1) * slots)
    kept = pl.Series(order[: starts[waves * slots]], dtype=pl.UInt32)
    in_order = frame.rechunk()[kept]
    return [in_order[start:end] for start, end in pairwise(starts[::slots].tolist())][:waves]


def _voters(wave: Wave) -> int:
    return int(wave.frame.select(pl.any_horizontal(wave.questions).sum()).item()) if wave.questions else 0


def _refuse_unusable(wave: Wave, usable: int, least: int, log: Log) -> None:
    if usable < least:
        cure = "Lower --min-n, or leave it out, by --start or --end if it is dated" if usable else "Check the export"
        log.refuse(BbcastError(f"{wave_name(wave.label)} has {counted(usable, 'usable row')}", cure, wave.files))
    if wave.weight is not None and usable and not wave.weight.any():
        log.refuse(BbcastError(f"every weight in {wave_name(wave.label)} is 0", "Pass --weighting none", wave.files))


def _refuse_named_winners(wave: Wave, log: Log) -> None:
    named = sum((box > 0).view(np.int8) for box in wave.boxes("winner"))
    if 2 * np.count_nonzero(named == 1) > np.count_nonzero(named):
        cause = (
            f"most winner answers in {wave_name(wave.label)} give one option everything, "
            'so the poll asked "who will win?", and the method needs expected vote shares'
        )
        log.refuse(BbcastError(cause, "Leave the question out, or map its answers to shares in a codebook", wave.files))
