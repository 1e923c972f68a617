import pytest

from picker.app.names import matches, near_misses, regroup

NAMES = {
    1: "Ronald Acuña Jr.",
    2: "Bobby Witt Jr.",
    3: "José Ramírez",
    4: "Harold Ramírez",
    5: "Tyler O'Neill",
    6: "J.T. Realmuto",
    7: "Elly De La Cruz",
    8: "Oneil Cruz",
    9: "Ha-Seong Kim",
    10: "Aaron Judge",
    11: "Jackson Holliday",
    12: "Alex Jackson",
}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("acuna", [1]),
        ("ACUÑA", [1]),
        ("Witt Jr", [2]),
        ("Bobby Witt, Jr.", [2]),
        ("j ramirez", [3]),
        ("J. Ramírez", [3]),
        ("ramirez", [3, 4]),
        ("o\u2019neill", [5]),
        ("oneill", [5]),
        ("jt realmuto", [6]),
        ("de la cruz", [7]),
        ("cruz", [7, 8]),
        ("haseong kim", [9]),
        ("Judge, Aaron", [10]),
        ("jud", [10]),
        ("jackson", [11, 12]),
        (" 10 ", [10]),
        ("udge", []),
        ("", []),
        ("%", []),
    ],
)
def test_a_name_is_found_however_it_is_typed(typed, meant):
    assert matches(typed, NAMES) == meant


def test_a_near_miss_is_suggested():
    assert near_misses("realmutto", NAMES) == ["J.T. Realmuto"]
    assert near_misses("zzzz", NAMES) == []


@pytest.mark.parametrize(
    ("typed", "groups"),
    [
        ("aaron judge", ["aaron judge"]),
        ("judge acuna", ["judge", "acuna"]),
        ("witt jr j ramirez", ["witt jr", "j ramirez"]),
        ("judge acuna kim", ["judge", "acuna", "kim"]),
    ],
)
def test_names_typed_without_quotes_are_put_back_together(typed, groups):
    assert regroup(typed.split(), NAMES) == groups


def test_a_suffix_is_ignored_only_where_no_name_has_it():
    assert matches("witt jr", {1: "Bobby Witt"}) == [1]
    assert matches("witt jr", {1: "Bobby Witt", 2: "Bobby Witt Jr."}) == [2]
