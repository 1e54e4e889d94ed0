"""Long work says here what it is doing; the command line shows that on a terminal."""

_stage = "Starting"


def now(stage: str) -> None:
    global _stage
    _stage = stage


def current() -> str:
    return _stage
