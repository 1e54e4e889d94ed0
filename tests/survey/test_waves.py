"""Files to waves: labels, ids and date windows."""

import pytest

import bbcast
from tests.helpers import random_wave, said

ONE = "own_dem,own_rep\n60,40\n"


def waves(inputs, **options):
    return bbcast.forecast(inputs, draws=0, **options)["states"].select("wave", "n", "share_dem").rows()


def dated(*days, ids=None):
    rows = (f"{'' if ids is None else ids[i]},{day},{10 * i},{100 - 10 * i}\n" for i, day in enumerate(days))
    return "id,date,own_dem,own_rep\n" + "".join(rows)


def test_a_folder_gives_its_data_files_once_each_in_natural_order(save, tmp_path):
    for name in ("wave10.csv", "wave2.2024.CSV", ".hidden.csv", "~$lock.xlsx", "README.md"):
        save(ONE, name)
    assert [label for label, *_ in waves([tmp_path, tmp_path / "wave10.csv"])] == ["wave2.2024", "wave10"]


def test_rows_with_one_wave_label_join_across_files(save):
    files = [
        save("wave,own_dem,own_rep\n1,100,0\n2,50,50\n", "a.csv"),
        save("wave,own_rep,own_dem\n1.0,1,0\n", "b.csv"),
    ]
    assert waves(files) == [("1", 2, 50), ("2", 1, 50)]


def test_two_files_that_would_take_one_label_are_refused(save):
    with pytest.raises(bbcast.BbcastError, match="would both be the wave 'w'"):
        waves([save(ONE, "2018/w.csv"), save(ONE, "2020/w.csv")])


def test_a_header_repeated_by_joining_files_makes_no_wave(save):
    assert waves(save(("wave,own_dem,own_rep\n" + "1,60,40\n" * 9) * 3)) == [("1", 27, pytest.approx(60))]


@pytest.mark.parametrize("broken", ["2,,\n2,,\n", "2,x,y\n2,x,y\n"])
def test_a_wave_without_answers_is_an_error_rather_than_skipped(save, broken):
    with pytest.raises(bbcast.BbcastError, match="wave 2"):
        waves(save("wave,own_dem,own_rep\n" + "1,60,40\n" * 20 + broken))


@pytest.mark.parametrize(("boxes", "message"), [(",", "no row has an answer"), ("x,", "line 2, column own_dem")])
def test_a_file_without_any_answer_is_an_error(save, boxes, message):
    with pytest.raises(bbcast.BbcastError, match=message):
        waves(save(f"wave,own_turnout,own_dem,own_rep\n1,,{boxes}\n"))


def test_min_n(save):
    with pytest.raises(bbcast.BbcastError, match="has 1 usable row"):
        waves(save(ONE), min_n=2)


@pytest.mark.parametrize("prefix", ["", "R_"])
def test_the_last_row_of_an_id_counts_and_a_blank_id_matches_nobody(save, prefix):
    text = f"id,own_dem,own_rep\n{prefix}7,0,100\n,100,0\n,100,0\n{prefix}8,100,0\n{prefix}7,100,0\n"
    result = bbcast.forecast(save(text), draws=0)
    assert result["states"].select("n", "share_dem").row(0) == (4, 100)
    assert "line 2, column id" in said(result, "warning")


def test_samples_numbered_alike_are_refused(save):
    text = "wave,id,own_dem,own_rep\n1,1,60,40\n1,2,60,40\n"
    with pytest.raises(bbcast.BbcastError, match=r"2 of the 4 rows of wave 1 repeat an id.*numbered alike"):
        waves([save(text, "a.csv"), save(text, "b.csv")])


def test_every_cuts_whole_windows_and_warns_of_the_short_last_one(save):
    path = save(dated("2020-10-01", "2020-10-14T23:59", "2020-10-15", "2020-10-28", "2020-10-29"))
    assert waves(path, every="2w") == [("2020-10-01", 2, pytest.approx(5)), ("2020-10-15", 2, pytest.approx(25))]
    assert "window from 2020-10-29 has only 1 day of 14" in said(bbcast.forecast(path, every="14d"), "warning")
    assert [label for label, *_ in waves(path, every="14d", start="2020-10-02", end="2020-10-29")] == [
        "2020-10-02",
        "2020-10-16",
    ]
    assert waves(path, start="2020-10-28") == [("wave", 2, pytest.approx(35))]


def test_under_every_the_latest_answer_counts(save):
    path = save(dated("2020-10-02 10:00", "2020-10-02 09:00", "2020-10-01", ids=[1, 1, 1]))
    assert waves(path, every="2d", strict=True) == [("2020-10-01", 1, 0)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (dated("03/04/2020", "04/04/2020"), "line 2, column date: '03/04/2020' could be day first or month first"),
        (dated("1970-01-01", "2020-10-01"), "over a year passes"),
        (dated("2020-10-01", "soon", "later"), "line 3, column date: .*'soon'.* 2 of the 3 dates"),
        (dated("2020-10-01"), "only 1 day of 2"),
        (ONE, "no date column"),
    ],
)
def test_dates_that_cannot_be_trusted_are_refused(save, text, message):
    with pytest.raises(bbcast.BbcastError, match=message):
        waves(save(text), every="2d")


def test_windows_do_not_depend_on_the_time_zone_or_locale(save, cli):
    path = save(dated("2020-10-01T23:30-05:00", "3 Oct 2020 00:10", "2020-10-04T01:00+09:00"))
    places = [{"TZ": "Pacific/Kiritimati", "LC_ALL": "C"}, {"TZ": "America/Adak", "LC_ALL": "de_DE.UTF-8"}]
    first, second = (cli("forecast", path, "--every", "1d", env=env).stdout for env in places)
    assert first == second
    assert [line.split(",")[0:5:4] for line in first.splitlines()[1:]] == [["2020-10-02", "1"], ["2020-10-03", "2"]]


def test_a_file_without_weights_cannot_join_a_wave_that_has_them(save):
    files = [
        save("wave,weight,own_dem,own_rep\n1,5000,60,40\n", "a.csv"),
        save("wave,own_dem,own_rep\n1,40,60\n", "b.csv"),
    ]
    with pytest.raises(bbcast.BbcastError, match=r"b\.csv: there is no weight column"):
        waves(files)
    assert waves(files, weighting="none") == [("1", 2, 50)]


def test_a_stale_export_is_a_warning_and_under_min_n_an_error(save):
    path, window = save(dated("2020-10-01", "2020-10-02")), {"every": "2d", "end": "2020-10-06"}
    assert "2 windows, the latest from 2020-10-05" in said(bbcast.forecast(path, **window), "warning")
    with pytest.raises(bbcast.BbcastError, match="no answers in 2 windows"):
        waves(path, min_n=2, **window)


def test_a_question_that_a_later_wave_lacks_is_noted():
    result = bbcast.forecast([random_wave(), random_wave().drop("^winner.*$")], draws=0)
    assert "No winner answers in wave2" in said(result, "note")
