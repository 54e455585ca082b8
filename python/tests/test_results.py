"""A folder's figures in Python are those of its report."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from common import ROOT, command

import slidelab


def test_means_are_over_the_same_boards_and_a_weak_strategy_has_none():
    sweeps = [{"strategy": ["astar", "bae"]}, {"strategy": "bfs", "limits.nodes": 12000}]
    results = slidelab.run({"boards": {"size": "3x3", "count": 40}, "sweep": sweeps}, "out", progress=False)
    summary, runs = results.summary().droplevel("set"), results.runs
    assert 0 < summary.loc["bfs", "solved"] < 8
    assert list(summary["compared"]) == [40, 40, 0]
    assert summary.loc["bfs", ["cost", "expanded", "seconds"]].isna().all()
    assert summary.loc["astar / manhattan", "expanded"] == runs.query("name == 'astar'")["expanded"].mean()
    assert set(results.common_boards()["name"]) == {"astar", "bae"}


@pytest.mark.parametrize("stored", [*sorted(ROOT.glob("tests/lab/stored/*/results")), None])
def test_the_summary_is_that_of_the_report(stored):
    if stored:
        shutil.copytree(stored, "out")
    else:
        sweep = {"strategy": ["astar(order=random)", "bae(order=random)"], "seed": [1, 2]}
        config = {"repeats": 3, "boards": {"puzzle": "hanoi", "size": 6, "count": 5}, "sweep": sweep}
        slidelab.run(config, "out", report=False, progress=False)
    assert command("report", "out").returncode == 0
    theirs = pd.read_csv("out/tables/summary.csv", index_col="configuration")
    ours = slidelab.load("out").of_set(0).summary().droplevel("set").query("compared > 0")
    assert list(ours.index) == list(theirs.index) != []
    for column in ["cost", "expanded", "seconds"]:
        assert list(ours[column]) == list(theirs[f"mean_{column}"])
    assert list(ours["solved"]) == list(theirs["solved"])


def test_a_rounded_optimum_is_not_the_best():
    Path("open.map").write_text("type octile\nheight 2\nwidth 2\nmap\n..\n..\n")
    Path("open.scen").write_text("version 1\n0\topen.map\t2\t2\t0\t0\t1\t1\t1.41\n")
    config = {"boards": {"puzzle": "grid", "file": "open.scen"}, "sweep": {"strategy": "astar"}}
    runs = slidelab.run(config, "out", report=False, progress=False).runs
    assert runs["best"].item() == runs["cost"].item() == pytest.approx(2**0.5, abs=1e-3)


def test_only_an_anytime_strategy_counts_an_unproven_answer():
    sweep = {"strategy": ["dvcbs", "arastar"], "limits.nodes": 600}
    config = {"boards": {"size": "3x3", "count": 40}, "sweep": sweep}
    runs = slidelab.run(config, "out", report=False, progress=False).runs
    unproven = runs[runs["status"].eq("solved") & ~runs["optimal"]]
    assert set(zip(unproven["name"], unproven["solved"], strict=True)) == {
        ("dvcbs", False),
        ("arastar", True),
    }
