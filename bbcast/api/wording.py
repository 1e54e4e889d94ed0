"""Messages are written for the command line. In Python they name keywords and functions instead."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bbcast
from bbcast.errors import BbcastError
from bbcast.settings import Settings
from bbcast.settings.options import Options, flag_of, type_names
from bbcast.settings.overwrite import texts_in

if TYPE_CHECKING:
    from bbcast.result import Result

# A message gives a user's text in quotes, or after a word that says what it names.
_USERS_TEXT = r"(?<!\w)'.*?'(?!\w)|(?<=, column )\S+|(?<=\bwave )--\S+"
_STARTS_WORD = r"(?<![^\s(])"
_ENDS_WORD = r"(?=[.,;:)]*(?:\s|$))"
_FLAG = rf"{_STARTS_WORD}(?P<flag>--[a-z][a-z-]*){_ENDS_WORD}(?: (?P<value>\S+?){_ENDS_WORD})?"
_COMMAND = rf"{_STARTS_WORD}bbcast (?P<command>[a-z][a-z-]*){_ENDS_WORD}"


class Wording:
    """Turns `--min-n` into `min_n=` and `bbcast check` into `bbcast.check()`, except in the caller's own text."""

    def __init__(self, arguments: type[Options], given: Iterable[Any] = ()) -> None:
        self._options = {flag_of(each.name): each for each in (*fields(Settings), *fields(arguments))}
        self._given = given

    def of(self, text: str) -> str:
        """The text in Python's words."""
        return self._pattern.sub(self._in_python, text) if _may_change(text) else text

    def of_result(self, result: "Result") -> "Result":
        """The result with its messages, and what its empty tables need, in Python's words."""
        for refusal in result.about.get("refusals", ()):
            self.reword(refusal)
        messages = [message._replace(text=self.of(message.text)) for message in result.messages]
        missing = {table: self.of(needs) for table, needs in result.missing.items()}
        return replace(result, messages=messages, missing=missing)

    def reword(self, error: BbcastError) -> None:
        """Changes the error in place, so that it keeps its class and traceback."""
        error.cause = self.of(error.cause)
        error.cure = self.of(error.cure)
        if error.where.startswith("the frame "):  # named by its flag; any other place is the user's path
            error.where = self.of(error.where)
        error.args = (error.cause, error.cure, error.where)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        own = {text for value in self._given for text in _spellings(value) if _may_change(text)}
        own -= self._options.keys()  # `margin="--margin"` must not shield the message's own flag
        longest_first = sorted(own, key=len, reverse=True)
        return re.compile("|".join([*map(re.escape, longest_first), _USERS_TEXT, _FLAG, _COMMAND]))

    def _in_python(self, found: re.Match[str]) -> str:
        if found["flag"] in self._options:
            return self._keyword(found["flag"], found["value"])
        function = (found["command"] or "").replace("-", "_")
        if any(function in names for names in bbcast.COMMANDS.values()):
            return f"bbcast.{function}()"
        return found[0]

    def _keyword(self, flag: str, next_word: str | None) -> str:
        """The keyword, joined with the next word if that is its value: `draws=0`, but `draws= above`."""
        declared = self._options[flag]
        types = type_names(declared)
        keyword = f"{declared.name}=True" if types == ["bool"] else f"{declared.name}="
        if next_word is None:
            return keyword
        if next_word == declared.metadata["metavar"]:
            return keyword
        is_value = next_word[0].isdigit() or next_word in declared.metadata["choices"]
        if types == ["bool"] or not is_value:
            return f"{keyword} {self.of(next_word)}"
        if "int" in types or "float" in types:
            return keyword + next_word
        return f'{keyword}"{next_word}"'


def _may_change(text: str) -> bool:
    return "--" in text or "bbcast " in text


def _spellings(value: Any) -> list[str]:
    """The ways in which a message may repeat an argument: its text, a dict's labels, and its files' names."""
    texts = texts_in(value)
    for text in list(texts):
        with suppress(OSError, ValueError):  # most texts are not folders
            texts += os.listdir(text)
    texts += [part for text in texts for part in (str(Path(text)), Path(text).name, Path(text).stem)]
    if isinstance(value, Mapping):
        texts += map(str, value)
    return texts
