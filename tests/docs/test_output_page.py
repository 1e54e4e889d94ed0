"""docs/output.md lists every table, and the forecasts' columns as they are."""

import re

import pytest

from bbcast.commands.request import schemas
from bbcast.settings.tables import TABLES
from tests.helpers import ROOT

PAGE = (ROOT / "docs" / "output.md").read_text(encoding="utf-8")


def test_every_table_is_named():
    assert [name for names in TABLES.values() for name in names if f"`{name}`" not in PAGE] == []


@pytest.mark.parametrize("command", ["national", "forecast"])
def test_the_forecasts_columns_are_listed(command):
    national = command == "national"
    page = re.sub(r"\(state\), ", "" if national else "state, ", PAGE)
    columns = schemas(["…"], national)
    main, *others = TABLES[command]
    assert [name for name in columns[main] if f"`{name}`" not in page] == []
    assert [name for name in others if name in columns and f"| {', '.join(columns[name])} |" not in page] == []
