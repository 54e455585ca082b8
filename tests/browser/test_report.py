"""The page of a report, used as a reader would use it, and its tables as LaTeX sets them."""

import csv
import json
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest
from playwright.sync_api import Locator, Page, expect

Slidelab = Callable[..., str]

LABEL = r"R&D_1 <b>50%</b> #1 {$x^2} \ ~"
NAMES = ["<script>", "</script><img src=x onerror=alert(1)>", "it's $(late)", "plain"]
BOARDS = ["8 6 7/2 5 4/3 0 1", "4 1 3/7 2 6/0 5 8", "1 2 3/4 0 6/7 5 8", "6 4 7/8 5 0/3 2 1"]
CONFIG = f"""
title = '<i>Weights</i> & more'
labels = {{ wastar = '{LABEL}' }}

[[boards]]
name = "tiles_&_<b>"
file = "boards.csv"

[[boards]]
name = "pancakes"
puzzle = "pancake"
size = 7
count = 3

[[boards]]
name = "grids"
puzzle = "grid"
size = 16
count = 3

[[sweep]]
boards = "tiles_&_<b>"
strategy = ["wastar", "xdp"]
heuristic = ["manhattan", "pdb"]
w = {{ from = 1, to = 4, step = 0.25 }}

[[sweep]]
boards = ["pancakes", "grids"]
strategy = "bae(order=random)"
seed = [1, 2]

[[table]]
name = "weights"
title = "Weights"
boards = "tiles_&_<b>"
rows = ["strategy", "heuristic"]
columns = "w"

[[plot]]
name = "weights"
size = "column"
"""


@pytest.fixture(scope="module")
def folder(slidelab: Slidelab, tmp_path_factory: pytest.TempPathFactory) -> Path:
    desk = tmp_path_factory.mktemp("report")
    with (desk / "boards.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("name", "board"), *zip(NAMES, BOARDS, strict=True)])
    (desk / "config.toml").write_text(CONFIG)
    slidelab("run", "config.toml", "--out", "out", cwd=desk)
    return desk / "out"


@pytest.fixture
def report(page: Page, folder: Path) -> Page:
    page.goto((folder / "report.html").as_uri())
    return page


def summary(report: Page, number: int) -> Locator:
    return report.locator("table", has=report.get_by_role("button", name="Mean expanded")).nth(number)


def column(table: Locator, heading: str) -> list[float]:
    place = table.locator("th").all_text_contents().index(heading)
    return table.locator("tbody tr").evaluate_all(
        f"rows => rows.map(row => Number(row.cells[{place}].dataset.value))"
    )


def test_it_opens_with_the_verdict_and_the_main_figure(report: Page) -> None:
    expect(report.locator(".opening .verdicts > div").first).to_be_in_viewport()
    expect(report.locator(".opening svg")).to_be_in_viewport(ratio=0.5)


def test_the_contents_lead_to_every_section(report: Page) -> None:
    links = report.locator("nav a")
    assert links.all_text_contents() == report.locator("article :is(h2, h3)").all_text_contents()
    links.get_by_text("pancakes").click()
    expect(report.get_by_role("heading", name="pancakes")).to_be_in_viewport()


def test_a_table_sorts_both_ways_by_value(report: Page) -> None:
    table = summary(report, 0)
    before = column(table, "Mean expanded")
    assert len(before) == 52
    assert before != sorted(before)
    for is_descending in [False, True]:
        table.get_by_role("button", name="Mean expanded").click()
        assert column(table, "Mean expanded") == sorted(before, reverse=is_descending)


@pytest.mark.parametrize(("number", "row", "count"), [(0, 3, 4), (0, 20, 4), (1, 0, 6), (2, 0, 6)])
def test_a_row_leads_to_its_runs_and_a_run_to_the_command_that_repeats_it(
    report: Page, slidelab: Slidelab, number: int, row: int, count: int
) -> None:
    link = summary(report, number).locator("[data-runs]").nth(row)
    link.click()
    dialog = report.get_by_role("dialog")
    expect(dialog.get_by_role("heading")).to_have_text(link.text_content() or "")
    dialog.get_by_role("button", name="Expanded").click()
    expanded, costs = column(dialog, "Expanded"), column(dialog, "Cost")
    assert (len(expanded), expanded) == (count, sorted(expanded))
    for run, nodes, cost in zip(dialog.locator("tbody tr").all(), expanded, costs, strict=True):
        run.click()
        program, *arguments = shlex.split(dialog.locator("code").text_content() or "")
        again = json.loads(slidelab(*arguments, "--json"))
        assert (program, again["expanded"], again["cost"]) == ("slidelab", nodes, cost)
    dialog.get_by_role("button", name="Copy").click()
    dialog.get_by_role("button", name="Close").click()
    expect(dialog).to_be_hidden()


def test_the_text_of_users_stays_text(report: Page) -> None:
    expect(report.locator("h1")).to_have_text("<i>Weights</i> & more")
    expect(report.get_by_role("heading", name="tiles_&_<b>")).to_be_visible()
    expect(report.get_by_role("cell", name=LABEL).first).to_be_visible()
    summary(report, 0).locator("[data-runs]").first.click()
    assert report.locator("dialog tbody td:nth-child(2)").all_text_contents() == NAMES
    assert (report.locator("img, i").count(), report.locator("script").count()) == (0, 2)


def test_a_narrow_screen_scrolls_only_downwards(report: Page) -> None:
    report.set_viewport_size({"width": 360, "height": 700})
    assert report.evaluate("document.documentElement.scrollWidth") == 360
    summary(report, 0).locator("[data-runs]").first.click()
    expect(report.get_by_role("button", name="Close")).to_be_in_viewport(ratio=1)


def typeset(body: str, folder: Path) -> str:
    """The text that pdflatex makes of it."""
    (folder / "paper.tex").write_text(
        "\\documentclass{article}\\usepackage{booktabs,graphicx}\\pdfpagewidth=40in\\pdfpageheight=40in\n"
        f"\\begin{{document}}\n{body}\\end{{document}}\n"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper"], cwd=folder, check=True)
    text = subprocess.run(["pdftotext", "paper.pdf", "-"], cwd=folder, check=True, capture_output=True)
    return text.stdout.decode()


def test_latex_sets_every_table_and_keeps_a_label_as_text(folder: Path, tmp_path: Path) -> None:
    tables = "\n\n".join(path.read_text() for path in sorted((folder / "tables").glob("*.tex")))
    text = typeset(f"{tables}\n\\includegraphics{{{folder}/plots/weights.pdf}}", tmp_path)
    # The default fonts draw an underscore as a rule, which is no text.
    assert "R&D 1 <b>50%</b> #1 {$x" in text


def test_latex_sets_a_label_of_any_characters(slidelab: Slidelab, tmp_path: Path) -> None:
    codes = [*range(0x20, 0x500), *range(0x1E00, 0x2800), *range(0xFB00, 0xFB07), 0xFEFF, 0x1F600]
    labels = ["".join(map(chr, codes[start : start + 40])) for start in range(0, len(codes), 40)]
    quoted = (json.dumps(label, ensure_ascii=False).replace("\x7f", "") for label in ["Σν−√ 中", *labels])
    rows = ", ".join(f"{{ label = {label} }}" for label in quoted)
    (tmp_path / "signs.toml").write_text(
        f"boards = {{ size = '2x3', count = 1 }}\nsweep.strategy = 'astar'\ntable.row = [{rows}]"
    )
    slidelab("run", "signs.toml", "--out", "out", cwd=tmp_path)
    text = typeset((tmp_path / "out/tables/table-1.tex").read_text(), tmp_path)
    assert all(part in text for part in ["Σν−", "√", "[U+4E2D]"])
