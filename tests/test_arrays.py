import pytest

from bbcast.arrays import one_ahead


@pytest.mark.parametrize("count", [0, 1, 5])
def test_one_ahead_gives_every_item_in_order(count):
    assert list(one_ahead(iter(range(count)))) == list(range(count))


def test_one_ahead_passes_on_an_error_after_the_items_before_it():
    items = one_ahead(1 / number for number in (2, 0))
    assert next(items) == 0.5
    with pytest.raises(ZeroDivisionError):
        next(items)
