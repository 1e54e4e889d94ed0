"""The result as Python's users get it."""

from bbcast import result


class Result(result.Result):
    """Polars frames by table name. In Jupyter it shows its headline, a chart and its main table.

    `main` is the first table, `messages` has the warnings and notes, and `missing` says what each empty table needs.
    """

    @property
    def headline(self) -> str | None:
        """The answer in a sentence or two, as the terminal gives it, if the command has one."""
        from bbcast.views.about import headline

        return headline(self)

    def _repr_html_(self) -> str:
        from bbcast.views.notebook import notebook_html

        return notebook_html(self)
