import json
import os
import re
import shutil
import subprocess
import sys
from html import escape, unescape

import pytest

from picker.app.report import get_report
from picker.render.page import render_page
from tests.harness import FIRST_DAY, Harness, at

BROWSER = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
    "--dump-dom",
]
WIDTHS = (320, 390, 844, 1280)
MEASURE = """
document.body.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map((frame) => {
  const page = frame.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
  const style = (selector) => frame.contentWindow.getComputedStyle(page.querySelector(selector));
  const box = (each) => each.getBoundingClientRect();
  all("details").forEach((each) => each.open = true);
  return {
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    outside: all("section :is(table, dd, text, p)").filter((each) => {
      const card = box(each.closest("section"));
      return box(each).right > card.right || box(each).left < card.left;
    }).map((each) => each.textContent),
    charts: all(".chart").map((each) => box(each).width),
    ink: style("body").color, card: style("section").backgroundColor,
    fetched: frame.contentWindow.performance.getEntriesByType("resource").length,
  };
}));
"""


def page_of(player, year=None):
    with player.context() as context:
        return render_page(get_report(context, year))


def text_of(html):
    return " ".join(unescape(re.sub(r"<style.*?</style>|<.*?>", " ", html, flags=re.S)).split())


def headline(page):
    return text_of(re.search(r'<p class="headline">.*?</p>', page)[0])


@pytest.fixture
def page(advised):
    advised.run(at("09:00", later=1))
    advised.cli("report")
    return advised.settings.report.read_text(encoding="utf-8")


def test_the_page_has_every_part_and_refers_to_nothing_outside(advised, page):
    assert page.count('<svg class="chart"') == 5 and "will appear" not in page
    assert not re.search(r"\b(nan|None|slate|stated)\b", text_of(page))
    assert "<script" not in page
    never_hidden = re.sub(r"<details.*?</details>", "", page, flags=re.S)
    for link in re.findall(r'(?:href|src)="(.*?)"', page):
        assert link == "data:," or f'id="{link.removeprefix("#")}"' in never_hidden


def test_each_leading_batter_opens_to_the_facts_that_why_gives(advised, page):
    batters = [
        text_of(each) for each in re.findall(r'<details class="batter">.*?</details>', page, re.S)
    ]
    leaders = advised.json("today")["candidates"][:10]
    assert all(any(text.startswith(each["name"]) for text in batters) for each in leaders)
    opened = next(text for text in batters if text.startswith(leaders[0]["name"])).replace(" ", "")
    table = advised.cli("why", leaders[0]["name"]).split("\u2500\n")[1].split("What moved")[0]
    rows = [row.replace(" ", "") for row in table.splitlines() if row.strip()]
    assert len(rows) > 12 and all(row in opened for row in rows)


def test_the_thresholds_are_in_words_and_in_the_table_that_odds_prints(advised):
    advised.cli("streak", "set", 12)
    text, odds = text_of(page_of(advised)), advised.json("odds")
    own = odds["thresholds"][12]
    assert f"streak of 12, one pick is worth making at {own['single']:.1%} or better" in text
    assert f"each is at {own['double']:.1%} or better" in text
    assert f"now 12 {own['single']:.1%} {own['double']:.1%}" in text


def test_the_week_ahead_is_the_one_that_week_gives(advised, page):
    shown = text_of(re.search(r'<section id="week">.*?</section>', page, re.S)[0])
    days = [day for day in advised.json("week")[1:] if day["candidates"]]
    assert days
    for day in days:
        assert all(each["name"] in shown for each in day["picks"] or day["candidates"][:1])


def test_the_calendar_marks_results_with_more_than_colour(advised, page):
    marks = dict(re.findall(r'data-date="([\d-]+)".*?</small>(.*?)</b>', page))
    assert len(marks) == len(advised.json("history"))
    for day in advised.json("history"):
        results = [pick["result"] for pick in day["picks"]]
        assert (marks[day["date"]] in ("\u2715", "S")) == ("no_hit" in results)


def test_his_own_pick_leads_and_the_advice_follows(advised):
    today = advised.json("today")
    own = today["candidates"][30]
    advised.cli("pick", own["batter_id"])
    page = page_of(advised)
    assert headline(page).startswith(f"You entered {own['name']}")
    assert re.search(f"advised otherwise.*{today['picks'][0]['name']}", text_of(page))
    assert f"{own['name']} your pick" in text_of(page)


def test_it_warns_only_of_advice_that_will_not_count(player):
    player.seen = False
    player.run(at("09:00"))
    assert "does not make this count" in page_of(player)
    player.cli("today")
    assert "does not make this count" not in page_of(player)


def test_old_data_is_called_old(advised):
    assert "out of date" not in page_of(advised)
    advised.now = at("09:00", later=9)
    page = page_of(advised)
    assert headline(page) == "The data is old" and "since Fri Apr 20" in page


def test_a_past_season_shows_nothing_of_today(advised):
    with advised.context() as context:
        best = get_report(context).history.season.final.best
    advised.now = at("09:00", later=365)
    page = page_of(advised, 2040)
    assert headline(page) == f"Your best streak was {best}"
    assert 'id="days"' in page and text_of(page).count("2041") == 1  # when it was written
    assert not re.search('id="(advice|odds|batters|week)"|worth playing', page)


def test_a_new_player_is_told_once_when_the_charts_will_come(tmp_path):
    player = Harness(tmp_path)
    assert "No schedule is stored" in headline(page_of(player))
    player.run(at("09:00", FIRST_DAY))
    page = page_of(player)
    assert page.count('<svg class="chart"') == page.count("will appear") == 1
    assert "0 for 0" not in page


def test_names_stay_text(advised):
    with advised.context() as context:
        context.db.execute("UPDATE players SET name = '<img src=x> ' || name")
        context.db.execute("UPDATE games SET park_name = '<img src=y>', sky = 'Rain <img src=z>'")
    page = page_of(advised)
    assert "<img" not in page and all(f"&lt;img src={each}" in page for each in "xyz")


@pytest.mark.parametrize("lost", ["cache/appearances", "cache"])
def test_report_writes_only_the_page_and_loads_no_heavy_library(advised, lost):
    def files():
        state = advised.settings.state
        return {each: each.read_bytes() for each in state.rglob("*") if each.is_file()}

    shutil.rmtree(advised.settings.state / lost, ignore_errors=True)
    before, options = files(), ["--state", advised.settings.state, "report"]
    command = [sys.executable, "-X", "importtime", "-m", "picker", *options]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "jinja2" in imports and not re.search("pandas|matplotlib", imports)
    after = files()
    assert (b"leave out" in after.pop(advised.settings.report)) == (lost == "cache")
    assert after == before


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


@pytest.mark.skipif(not BROWSER, reason="needs Chromium on the PATH")
@pytest.mark.parametrize("dark", [False, True])
def test_in_a_browser_it_fits_every_width_in_light_and_dark(page, tmp_path, dark):
    screens = tmp_path / "screens.html"
    frames = "".join(f'<iframe width="{w}" srcdoc="{escape(page)}"></iframe>' for w in WIDTHS)
    script = f"<script>onload = () => {{{MEASURE}}}</script>"
    screens.write_text(f'<meta charset="utf-8">{frames}{script}', encoding="utf-8")
    flags = [*FLAGS, f"--user-data-dir={tmp_path / 'profile'}"]
    flags += [f"--blink-settings=preferredColorScheme={int(not dark)}"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    done = subprocess.run([BROWSER, *flags, screens.as_uri()], capture_output=True, timeout=90)
    measured = json.loads(unescape(re.search(r"<body>(\[.*])</body>", done.stdout.decode())[1]))
    assert len(measured) == len(WIDTHS)
    for seen in measured:
        assert (seen["overflow"], seen["outside"], seen["fetched"]) == (0, [], 0)
        assert len(seen["charts"]) == 5 and min(seen["charts"]) > 180
        assert (brightness(seen["card"]) < 60) == dark == (brightness(seen["ink"]) > 200)
