import pytest

from bbcast.io.problems import Log
from bbcast.io.quotes import cells_per_line
from bbcast.io.table import ColumnType
from tests.io.tables import table_of


@pytest.mark.parametrize("cells", [1, 255, 256, 257, 65536, 65537])
def test_cells_are_counted_however_many_a_line_has(cells):
    text = b"a,b\n" + b"," * (cells - 1) + b"\nc\n"
    assert cells_per_line(text, ",").tolist() == [2, cells, 1]


@pytest.mark.parametrize("positions", [[0, 1, 2], [0, 2], [1]])
@pytest.mark.parametrize("extra", [",9", ","])
@pytest.mark.parametrize("long_row", [0, 1, 70, 99_999])
def test_a_long_row_is_found_wherever_it_is_and_whichever_columns_are_read(tmp_path, positions, extra, long_row):
    rows = ["1,2,3"] * 100_000
    rows[long_row] += extra
    path = tmp_path / "wave.csv"
    path.write_text("\n".join(["a,b,c", *rows, ""]))
    log = Log()
    loaded = table_of(path, log).load(dict.fromkeys(positions, ColumnType.NUMBER))
    assert [problem.lines.tolist() for problem in log.problems] == [[long_row + 2]]
    assert loaded.height == 99_999
