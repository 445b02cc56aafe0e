import csv
import re
from html.parser import HTMLParser

import pytest
from defusedxml.ElementTree import fromstring
from pypdf import PdfReader

from warlore import Grid, Report, Text
from warlore.lab import charts
from warlore.lab.formats import as_csv, as_file, as_html

NASTY = '=1+1 <script>"x"</script> #panic() $a$ *b*'


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@pytest.mark.parametrize("game", ["warhammer", "fantasiae", "vis", "sorcerer"])
def test_each_game_fits_on_two_pages(cli, tmp_path, game):
    cli("sheet", game, "--out", pdf := tmp_path / "sheet.pdf")
    assert len(PdfReader(pdf).pages) <= 2
    assert " across" in pdf_text(pdf) and "★" not in pdf_text(pdf)


def test_a_sheet_marks_the_house_rules_and_keeps_names_as_text(cli, tmp_path):
    (club := tmp_path / "club.toml").write_text(f"title = '{NASTY}'\nchallenge.rounding = 'down'")
    cli("sheet", "vis", "--house", club, "--out", pdf := tmp_path / "sheet.pdf")
    text = pdf_text(pdf).replace(" ", "")
    assert NASTY.replace(" ", "") in text and "★Rounding:down" in text


def test_names_stay_text_in_html():
    class Reader(HTMLParser):
        text = ""

        def handle_data(self, data):
            self.text += data

    page = as_html(Report(NASTY, [Text(NASTY), Grid([NASTY], [[NASTY]], NASTY)]))
    (reader := Reader()).feed(page)
    assert reader.text.count(NASTY) == 6 and "<script" not in page


def test_names_stay_text_in_csv_and_numbers_stay_numbers():
    rows = [[NASTY, -3, "+2.5"], ["@sum", "-x", " =2"]]
    assert list(csv.reader(as_csv(Report("", [Grid(["a", "b", "c"], rows)])).splitlines()))[1:] == [
        [f"'{NASTY}", "-3", "+2.5"],
        ["'@sum", "'-x", "' =2"],
    ]


def test_names_stay_text_in_a_chart():
    svg = charts.bars(NASTY, ["a"], {NASTY: [0.5], "other": [0.25]})
    assert list(fromstring(svg).itertext()).count(NASTY) == 2


def test_a_grid_as_svg_and_png(cli, tmp_path):
    for name in ("grid.svg", "grid.png"):
        cli("grid", "vis.morale", "strength=7..8", "disordered=no,yes", "--out", tmp_path / name)
    assert re.findall(r"\d+\.\d%", (tmp_path / "grid.svg").read_text()) == [
        "41.7%",
        "16.7%",
        "58.3%",
        "27.8%",
    ]
    assert (tmp_path / "grid.png").read_bytes().startswith(b"\x89PNG")


def test_markdown_keeps_a_table_whole():
    assert b"| a\\|b \\<i> |" in as_file(Report("t", [Grid(["x"], [["a|b <i>"]])]), ".md")
