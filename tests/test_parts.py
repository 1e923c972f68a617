from picker.render.parts import part_label
from tests.forecast_fixtures import measured, season, seasoned, walked


def test_every_part_of_a_forecast_has_words_for_either_sign():
    *days, last = map(measured, season(2031)[:8])
    parts = walked(seasoned(), days).forecast(last.slate).contributions
    assert {"contact", "starter's stuff", "age"} < parts.keys()
    for name in parts:
        assert len({name, part_label(name, 1.2), part_label(name, -1.2)}) == 3


def test_an_unknown_part_goes_by_its_name():
    assert part_label("may not start", -3.0) == "may not start"
