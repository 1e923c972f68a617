import json
import os
import re
import shutil
import subprocess
from html import escape, unescape

import pytest

from tests.harness import at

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
    "--dump-dom",
]
MEASURE = """
const frame = document.querySelector("iframe"), page = frame.contentDocument;
const style = (selector) => frame.contentWindow.getComputedStyle(page.querySelector(selector));
document.body.textContent = JSON.stringify({
  overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  charts: [...page.querySelectorAll("svg")].map((svg) => svg.getBoundingClientRect().width),
  labels: style("svg text").fill, ink: style("body").color, card: style("section").backgroundColor,
  fetched: frame.contentWindow.performance.getEntriesByType("resource").length,
});
"""


@pytest.fixture
def page(advised):
    advised.run(at("09:00", later=1))
    advised.cli("report")
    return advised.settings.report.read_text(encoding="utf-8")


def test_the_page_has_every_part_and_refers_to_nothing_outside(advised, page):
    assert page.count("<svg") == 5
    assert (
        page.count('<tbody id="day-') == page.count('href="#day-') == len(advised.json("history"))
    )
    assert advised.json("today")["candidates"][0]["name"] in page
    assert all(
        link.startswith(("#", "data:")) for link in re.findall(r'(?:href|src)="(.*?)"', page)
    )


def test_the_calendar_marks_results_with_more_than_colour(advised, page):
    marks = dict(re.findall(r'href="#day-([\d-]+)"[^>]*>(.*?)</a>', page))
    for day in advised.json("history"):
        results = [pick["result"] for pick in day["picks"]]
        assert (marks[day["date"]] in ("\u2715", "S")) == ("no_hit" in results)


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


@pytest.mark.skipif(not BROWSER, reason="needs Chromium on the PATH")
@pytest.mark.parametrize("dark", [False, True])
def test_in_a_browser_it_fits_a_phone_in_light_and_dark(page, tmp_path, dark):
    phone = tmp_path / "phone.html"
    frame = f'<iframe width="360" height="700" srcdoc="{escape(page)}"></iframe>'
    script = f"<script>onload = () => {{{MEASURE}}}</script>"
    phone.write_text(f'<meta charset="utf-8">{frame}{script}', encoding="utf-8")
    flags = [*FLAGS, f"--user-data-dir={tmp_path / 'profile'}"]
    flags += [f"--blink-settings=preferredColorScheme={int(not dark)}"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    done = subprocess.run([BROWSER, *flags, phone.as_uri()], capture_output=True, timeout=90)
    seen = json.loads(unescape(re.search(r"<body>({.*})</body>", done.stdout.decode())[1]))
    assert (seen["overflow"], seen["fetched"], len(seen["charts"])) == (0, 0, 5)
    assert min(seen["charts"]) > 260
    assert seen["labels"] == seen["ink"]
    assert (brightness(seen["card"]) < 60) == dark == (brightness(seen["ink"]) > 200)
