"""Text files that are not UTF-8."""

import pytest

import bbcast
from bbcast.io.encoding import refuse_garbled


def wave(labels, encoding, note=""):
    return ("state,own_a,own_b,note\n" + "".join(f"{label},60,40,{note}\n" for label in labels)).encode(encoding)


def regions(path, **options):
    return set(bbcast.forecast(path, draws=0, **options)["states"]["state"])


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [
        (["Kärnten"] * 20, "mac-roman"),
        (["北海道", "青森県", "東京都", "大阪府"], "cp932"),
        (["Québec", "Montréal", "Rhône", "Isère", "Ardèche", "Corrèze", "Hérault", "Vendée"], "mac-roman"),
        (["Poblacht na hÉireann", "£20–£39", "«Autre»", "ÎLE-DE-FRANCE", "Côte-d’Or", "SÃO PAULO"], "cp1252"),
    ],
)
def test_clear_text_needs_no_option(labels, encoding, save):
    assert regions(save(wave(labels, encoding))) == set(labels)


def test_zero_bytes_as_padding_are_no_utf_16(save):
    assert regions(save(wave(["Ohio" + "\0" * 20], "ascii"))) == {"OH"}


@pytest.mark.parametrize("label", ["Québec", "Kärnten", "Málaga", "Zürich"])
@pytest.mark.parametrize("encoding", ["mac-roman", "utf-8"])
def test_what_shows_a_wrong_guess(label, encoding):
    with pytest.raises(bbcast.BbcastError, match="odd label"):
        refuse_garbled(["Bern", label.encode(encoding).decode("cp1252")], "Windows-1252", "wave.csv")


def test_a_garbled_label_is_refused_and_the_option_reads_it(save):
    label = "Don’t know"
    path = save(wave([label] * 20, "mac-roman"))
    with pytest.raises(bbcast.BbcastError, match=r"column state: .* odd label .* as UTF-8"):
        regions(path)
    assert regions(path, encoding="mac-roman") == {label}


def test_a_stray_byte_in_another_column_does_not_garble_the_regions(save):
    with pytest.raises(bbcast.BbcastError, match="column state: the file is not all UTF-8"):
        regions(save(wave(["Genève"] * 20, "utf-8") + b"Bern,60,40,caf\xe9\n"))


def test_odd_text_in_an_unused_column_does_no_harm(save):
    assert regions(save(wave(["Genève"] * 20, "cp1252", note="donâ€™t"))) == {"Genève"}


def test_naming_the_encoding_vouches_for_an_odd_label(save):
    assert regions(save(wave(["NiederÖsterreich"], "cp1252")), encoding="cp1252") == {"NiederÖsterreich"}
