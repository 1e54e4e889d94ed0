"""A misspelt region in a table that fills its gaps with means."""

import pytest

import bbcast
from tests.helpers import random_wave, said

TABLES = {
    "params": "state,own_slope,social_slope,independent_fraction\nNord,0.1,0.2,0.1\n{},0.2,0.1,0.3\n",
    "demographics": "state,variable,level,share\nNord,age,young,1\n{},age,old,1\n",
}


@pytest.mark.parametrize("option", TABLES)
def test_it_is_reported(option, save):
    wave = random_wave(states=["Nord", "Oise"])
    baseline = save("state,dem,rep,other\nNord,500,400,100\nOise,300,600,100\n", "baseline.csv")

    def warnings(region):
        table = save(TABLES[option].format(region))
        return said(bbcast.forecast(wave, baseline=baseline, draws=0, **{option: table}), "warning")

    assert "1 row not matched: the region is not in the poll, and Oise has no row" in warnings("Oisse")
    assert "not matched" not in warnings("Oise")
