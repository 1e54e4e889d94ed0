"""Long work says here what it is doing; the command line shows that on a terminal."""

_stage = "Starting"


def now(stage: str) -> None:
    """Records the stage that the work has reached."""
    global _stage
    _stage = stage


def current() -> str:
    """The stage that was last recorded."""
    return _stage
