import pytest

from bbcast.arrays import in_threads


@pytest.mark.parametrize("count", [0, 1, 50])
def test_in_threads_gives_every_result_in_order(count):
    assert list(in_threads(abs, range(0, -count, -1))) == list(range(count))


def test_in_threads_passes_on_an_error_after_the_results_before_it():
    results = in_threads(lambda number: 1 / number, (2, 0))
    assert next(results) == 0.5
    with pytest.raises(ZeroDivisionError):
        next(results)
