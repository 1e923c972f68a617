import csv
import io
import struct

import pytest

from picker.baseball import Hand
from picker.errors import PickerError
from picker.sources.retrosheet.files import MOST_FILE_BYTES, read_paths, read_zip
from tests.event_samples import ROSTER, event_text, parse, same, season_zip, zipped

EVENTS = event_text(
    """\
play,1,0,away1,02,CS,NP
sub,bench,"Bench, Jr.",0,1,11
play,1,0,bench,02,CS.S,K
com,"suspended,20240410,BOS07,rain"
play,1,0,away2,00,X,S7/L7
"""
) + event_text(day="2024/04/11")


def from_a_spreadsheet(text, quoting=csv.QUOTE_MINIMAL):
    saved = io.StringIO()
    rows = ([*row, *[""] * (8 - len(row))] for row in csv.reader(text.splitlines()))
    csv.writer(saved, quoting=quoting).writerows(rows)
    return saved.getvalue()


def with_a_spreadsheets_values(text):
    for plain, typed in {"2024/04/09": "4/9/24", "2:10PM": "2:10:00 PM", ",02,": ",2,"}.items():
        text = text.replace(plain, typed)
    return text.replace("2024/04/11", "2024-04-11")


WAYS_TO_SAVE = {
    "windows": lambda text: text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "no last newline": str.rstrip,
    "end-of-file mark": lambda text: text + "\x1a",
    "spaces": lambda text: text.replace(",", ", ").replace("\n", " \n"),
    "latin-1": lambda text: text.replace("Jr.", "Peña").encode("latin-1"),
    "unicode line breaks": lambda text: text.replace("Jr.", "J\u2028r\x85"),
    "trailing commas": from_a_spreadsheet,
    "all quoted": lambda text: from_a_spreadsheet(text, csv.QUOTE_ALL),
    "retyped values": with_a_spreadsheets_values,
}


@pytest.mark.parametrize("save", WAYS_TO_SAVE.values(), ids=WAYS_TO_SAVE)
def test_files_as_people_save_them_give_the_same_season(save):
    assert same(parse(save(EVENTS), save(ROSTER)), parse(EVENTS))


def test_the_case_of_a_rosters_ids_does_not_matter():
    assert same(parse(EVENTS, ROSTER.upper()), parse(EVENTS))


def test_a_nested_folder_its_files_and_a_zip_of_zips_give_the_same_season(tmp_path):
    folder = tmp_path / "data" / "2024"
    folder.mkdir(parents=True)
    files = {"2024bos.eva": EVENTS, "bos2024.ros": ROSTER, "TEAM2024": "BOS,A,Boston,Red Sox"}
    for name, text in files.items():
        (folder / name).write_text(text)
    outer = tmp_path / "all.ZIP"
    outer.write_bytes(zipped({"a/2024.zip": season_zip(EVENTS), "__MACOSX/._2024BOS.EVA": "\0"}))
    for paths in ([folder.parent], [folder / "2024bos.eva"], folder.iterdir(), [outer, folder]):
        assert same(read_paths(paths)[2024], parse(EVENTS))


def test_a_zip_of_several_seasons_reads_each_with_its_own_rosters():
    files = {"2023BOS.EVA": event_text(day="2023/04/09"), "2024BOS.EVA": event_text()}
    files |= {"BOS2023.ROS": ROSTER.replace("One,Away,L", "One,Away,B"), "BOS2024.ROS": ROSTER}
    seasons = read_zip("both.zip", zipped(files))
    bats = {year: season.lineups["bats"][0] for year, season in seasons.items()}
    assert bats == {2023: Hand.SWITCH, 2024: Hand.LEFT}


def test_nothing_is_unpacked_to_a_path_that_a_zip_chooses(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    archive = tmp_path / "here" / "season.zip"
    archive.write_bytes(zipped({"../2024BOS.EVA": EVENTS, "../BOS2024.ROS": ROSTER}))
    assert list(read_paths([archive])) == [2024]
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [archive]


def claiming(size):
    """A small zip whose directory gives its file that size."""
    data = bytearray(zipped({"2024BOS.EVA": EVENTS}))
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, size)
    return bytes(data)


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)}) if depth > 1 else season_zip(EVENTS)


WRONG_FILES = {
    "notes.txt": (b"hello", "notes.txt is not a Retrosheet zip"),
    "photos.zip": (zipped({"cat.jpg": "?"}), "photos.zip is not a Retrosheet zip"),
    "cut.zip": (season_zip(EVENTS)[:-30], "cut.zip is damaged or not a zip"),
    "empty.zip": (season_zip(""), "2024BOS.EVA, line 1: there are no games in it"),
    "odd.zip": (zipped({"a\x1b\r.EVA": ""}), "odd.zip/a.EVA, line 1"),
    "rosters.zip": (zipped({"BOS2024.ROS": ROSTER}), "no regular-season games"),
    "bare.zip": (zipped({"2024BOS.EVA": EVENTS}), "came without its rosters"),
    "short.zip": (season_zip(EVENTS, ROSTER[:35]), "BOS2024.ROS, line 2: a roster line begins"),
    "swapped.zip": (season_zip(EVENTS, "play,1,0,away1,02,CS,NP"), "BOS2024.ROS, line 1"),
    "big.zip": (claiming(MOST_FILE_BYTES + 1), "past the limits: 16 MB a file"),
    "huge.zip": (claiming(3 * 2**30), "more than the limit of 400 MB"),
    "deep.zip": (nested(4), "3 zips deep"),
}


@pytest.mark.parametrize("name", WRONG_FILES)
def test_a_wrong_file_is_refused_with_the_reason(tmp_path, name):
    content, reason = WRONG_FILES[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PickerError, match=reason):
        read_paths([tmp_path / name])


def test_three_zips_deep_is_within_the_limit():
    assert list(read_zip("deep.zip", nested(3))) == [2024]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(PickerError, match=r"Cannot read .*absent\.EVA"):
        read_paths([tmp_path / "absent.EVA"])
