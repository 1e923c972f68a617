from picker.render.parts import part_label
from tests.forecast_fixtures import season, seasoned


def test_every_part_of_a_forecast_has_words_for_either_sign():
    for name in seasoned().forecast(season(2031)[0].slate).contributions:
        assert len({name, part_label(name, 1.2), part_label(name, -1.2)}) == 3


def test_an_unknown_part_goes_by_its_name():
    assert part_label("may not start", -3.0) == "may not start"
