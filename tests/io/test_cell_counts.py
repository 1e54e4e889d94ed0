import pytest

from bbcast.io.quotes import cells_per_line


@pytest.mark.parametrize("cells", [1, 255, 256, 257, 65536, 65537])
def test_cells_are_counted_however_many_a_line_has(cells):
    text = b"a,b\n" + b"," * (cells - 1) + b"\nc\n"
    assert cells_per_line(text, ",").tolist() == [2, cells, 1]
