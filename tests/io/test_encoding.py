"""Text files that are not UTF-8."""

import pytest

import bbcast


def wave(labels, encoding, note=""):
    return ("state,own_a,own_b,note\n" + "".join(f"{label},60,40,{note}\n" for label in labels)).encode(encoding)


def regions(path, **options):
    return set(bbcast.forecast(path, draws=0, **options)["states"]["state"])


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [
        (["HAWAI‘I", "MAUI", "OAHU"] * 7, "cp1252"),
        (["VARAŽDINSKA", "ZADARSKA"] * 10, "cp1250"),
        (["Poblacht na hÉireann", "£20–£39", "«Autre»", "ÎLE-DE-FRANCE", "Côte-d’Or", "SÃO PAULO"], "cp1252"),
    ],
)
def test_clear_text_needs_no_option(labels, encoding, save):
    assert regions(save(wave(labels, encoding))) == set(labels)


def test_zero_bytes_as_padding_are_no_utf_16(save):
    assert regions(save(wave(["Ohio" + "\0" * 20], "ascii"))) == {"OH"}


def test_the_option_reads_what_the_text_does_not_show(save):
    assert regions(save(wave(["Don’t know"] * 20, "mac-roman")), encoding="mac-roman") == {"Don’t know"}


def test_odd_text_in_an_unused_column_does_no_harm(save):
    assert regions(save(wave(["Genève"] * 20, "cp1252", note="donâ€™t"))) == {"Genève"}
