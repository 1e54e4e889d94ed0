"""`codebook`: a draft for an export, which the reader has tried."""

import os
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from bbcast.errors import BbcastError, listed, not_written
from bbcast.io.formats import open_table
from bbcast.io.problems import Log
from bbcast.io.sources import Source, is_frame, one_source, read_bytes
from bbcast.result import Result
from bbcast.settings import Settings
from bbcast.settings.options import Input
from bbcast.settings.reading import QUESTIONS
from bbcast.survey.draft.columns import header_likeness
from bbcast.survey.draft.draft import DRAFTED, Draft, census_levels, draft_codebook, refused
from bbcast.survey.draft.guess import Guess, sources_of
from bbcast.survey.draft.toml import to_toml
from bbcast.survey.read import read_survey


def codebook_draft(file: Input, settings: Settings) -> Result:
    """`about` has the draft's text as `codebook`, and what it switches on as the dict `map`."""
    log = Log()
    with _readable_twice(one_source(file, "export")) as source:
        draft = tried_draft(source, settings, log)
    _summarise(draft, log)
    text = to_toml(draft)
    return Result({"columns": _columns(draft)}, log.messages(), {}, {"codebook": text, "map": tomllib.loads(text)})


def tried_draft(source: Source, settings: Settings, log: Log) -> Draft:
    """A draft that the reader accepts, for a source that can be read more than once."""
    draft = draft_codebook(open_table(source, header_likeness, log, settings.encoding), settings.election, log)
    plain = Settings(election=settings.election, encoding=settings.encoding)
    return _Trial(draft, source, plain).without_refusals()


@contextmanager
def _readable_twice(source: Source) -> Iterator[Source]:
    """The source, or for a pipe a private copy that lasts as long as the block."""
    if is_frame(source.content) or (source.content is not None and source.content.is_file()):
        yield source
        return
    content = read_bytes(source.name, source.content)
    with tempfile.TemporaryDirectory(prefix="bbcast-") as folder:
        copy = Path(folder) / "export"
        copy.write_bytes(content)
        yield source._replace(content=copy)


@dataclass(frozen=True)
class _Trial:
    """Runs a draft's guesses through the reader that every other command uses."""

    draft: Draft
    source: Source
    settings: Settings

    def without_refusals(self) -> Draft:
        """The draft, with each guess that the reader refuses marked as such."""
        offered = [guess for guess in self.draft.guesses if guess.readings]
        sure = self.draft.sure
        has_uncertain = len(offered) > len(sure)
        is_refused = self._refusal(sure) or (has_uncertain and self._refusal(offered))
        if not is_refused:
            return self.draft
        if refusal := self._refusal([]):  # the file is at fault, whatever a codebook says
            content = str(self.source.content) if isinstance(self.source.content, Path) else self.source.name
            raise BbcastError(refusal.cause, refusal.cure, refusal.where.replace(content, self.source.name))

        accepted: list[Guess] = []
        guesses = list(self.draft.guesses)
        for guess in sorted(offered, key=lambda guess: (not guess.sure, guess.field not in QUESTIONS)):
            if refusal := self._refusal([*accepted, guess]):
                guesses[guesses.index(guess)] = refused(guess, refusal.cause)
            else:
                accepted.append(guess)
        return replace(self.draft, guesses=guesses)

    def _refusal(self, guesses: list[Guess]) -> BbcastError | None:
        """Why the reader would refuse the file with these guesses switched on, if it would."""
        has_question = any(guess.field in QUESTIONS for guess in guesses)
        if not has_question:
            guesses = [guess for guess in guesses if guess.field != "past_vote"]  # it needs a question's options
        trial = replace(self.draft, guesses=guesses)
        settings = replace(self.settings, map=tomllib.loads(to_toml(trial, all_on=True)))
        # Without a question, the reader needs some column to carry.
        carried = [] if has_question else [trial.columns[0].source]
        assert self.source.content is not None
        try:
            read_survey(
                self.source.content,
                settings,
                DRAFTED,
                census_levels(),
                Log(),
                [],
                columns=carried,
                everyone=not has_question,
                needs_question=has_question,
            )
        except BbcastError as error:
            return error
        return None


def _summarise(draft: Draft, log: Log) -> None:
    mapped = [guess.field for guess in draft.sure]
    uncertain = [guess.field for guess in draft.guesses if guess.readings and not guess.sure]
    if mapped:
        log.note(f"Mapped {listed(mapped, len(mapped))}.")
    for guess in draft.sure:
        if guess.field == "own" and "dem" not in guess.options:  # any label that is not understood may be among them
            log.note(f"The vote's options are {listed(guess.options, len(guess.options))}.")
    if not draft.has_question:
        log.warn(
            "No column is certain to be the vote, so the draft does not run yet. Its comments say what is left to do."
        )
    elif uncertain:
        log.warn(f"Left as comments, being uncertain: {listed(uncertain, len(uncertain))}.")
    for guess in draft.guesses:
        if guess.refusal:
            effect = "The draft does not run until it is mended" if guess.sure else "The draft leaves it out"
            sources = sources_of(guess.found_in)
            log.warn(f"{guess.field} cannot be read from {sources}: {guess.refusal}. {effect}.")
    hinted = dict.fromkeys(guess.field for guess in draft.guesses if guess.field not in [*mapped, *uncertain])
    if "state" in hinted:
        log.warn("The state is not mapped, so the poll would count as one region.")
    if hinted:
        log.note(f"Found but not mapped: {'; '.join(hinted)}. The draft says why.")


def _columns(draft: Draft) -> pl.DataFrame:
    rows = [(reading.column.source, reading.key, guess.sure) for guess in draft.guesses for reading in guess.readings]
    return pl.DataFrame(rows, {"column": pl.String, "read_as": pl.String, "certain": pl.Boolean}, orient="row")


def write_new(path: Path, text: str) -> None:
    """Writes a file that must not exist. Creating it is the test, so no other program can slip in between."""
    if os.path.isdir(path):
        raise BbcastError("this is a folder", "Name a file for the draft, such as poll.toml", str(path))
    is_created = False
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            is_created = True
            file.write(text.encode())
    except FileExistsError:
        raise BbcastError(
            "this file exists, and a draft never replaces one", "Delete it or give another name", str(path)
        ) from None
    except OSError as error:
        if is_created:
            path.unlink(missing_ok=True)
        raise not_written(error, str(path)) from None
