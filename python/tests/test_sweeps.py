import gzip
import json
import shutil
import threading
import types
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from common import ROOT, command, distances, manhattan, script

import slidelab
from slidelab import Heuristic

STORED = sorted(ROOT.glob("tests/lab/stored/*/results"))
TOML = "[boards]\nsize = '2x3'\ncount = 6\n[[sweep]]\nstrategy = ['astar', 'wastar']\nw = [1.5, 3]\n"
KEY = ["set", "strategy", "heuristic", "board", "repeat"]


def run(config, **keywords):
    """The results, and how many runs were made."""
    reports = []
    results = slidelab.run(config, "out", report=False, progress=lambda *now: reports.append(now), **keywords)
    assert reports == sorted(reports) and reports[-1][0] == reports[-1][1]
    return results, reports[-1][0]


def with_heuristic(heuristic, count=4):
    boards = {"size": "3x3", "count": count, "walk": 20}
    return {"boards": boards, "sweep": [{"strategy": "astar", "heuristic": heuristic}]}


def counts(runs):
    return runs.sort_values(KEY)[[*KEY, "cost", "expanded"]].values.tolist()


def test_a_dict_a_file_and_the_command_make_the_same_runs():
    Path("mine.toml").write_text(TOML)
    assert command("run", "mine.toml", "--no-report", "--out=theirs").returncode == 0
    expected = counts(pd.read_csv("theirs/runs.csv"))
    config = {
        "title": 'a "title" \\ é\n',
        "boards": {"size": "2x3", "count": np.int64(6), "seed": None},
        "sweep": {"strategy": ("astar", "wastar"), "w": np.array([1.5, 3])},
    }
    results, made = run(config)
    assert (counts(results.runs), made) == (expected, 18)
    assert results.manifest["presentation"]["title"] == config["title"]
    assert run(Path("mine.toml"))[1] == 0
    assert run("mine.toml", rerun="astar")[1] == 6

    optimal = results.runs.query("strategy == 'astar'").merge(results.boards, on=["set", "board"])
    assert list(optimal["best"]) == [
        distances("slide")[tuple(slidelab.Board(start).array)] for start in optimal["start"]
    ]


def test_the_default_folder_gets_a_report_and_a_line_of_progress(capsys):
    Path("mine.toml").write_text(TOML)
    results = slidelab.run("mine.toml", count=2, node_limit=1000)
    assert "6 of 6 runs made" in capsys.readouterr().err
    assert Path("out/mine/report.html").exists()
    assert set(results.runs["node_limit"]) == {1000}
    assert "wastar(w=1.5) / manhattan" in results._repr_html_()

    figure = results.figures["tradeoff"]
    assert figure._repr_svg_() == Path("out/mine/tradeoff.svg").read_text()
    figure.save("copy.pdf")
    assert Path("copy.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(ValueError, match="svg, pdf"):
        figure.save("copy.gif")


def test_limits_may_be_nested_or_dotted_and_paths_are_kept():
    sweeps = [{"strategy": "astar", "limits": {"nodes": [1, 2]}}, {"strategy": "bfs", "limits.nodes": 500}]
    results, _ = run({"paths": True, "boards": {"puzzle": "hanoi", "size": 3, "count": 5}, "sweep": sweeps})
    assert set(results.runs["label"]) >= {"astar / pdb, 1 nodes", "astar / pdb, 2 nodes"}
    assert list(results.boards["start"]) == slidelab.generate(5, puzzle="hanoi", size=3)
    solved = results.paths.query("strategy == 'bfs' and length > 0")
    assert [len(moves.split()) for moves in solved["moves"]] == list(solved["length"]) != []


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"boards": {"size": "2x3"}, "sweep": {"strategy": "astra"}}, 'at `strategy = "astra"`.*`astar`'),
        ({"boards": {"size": "2x3", "cuont": 1}, "sweep": {"strategy": "astar"}}, "cuont"),
        ({"boards": {"size": object()}}, "cannot hold"),
        ({}, "sweep|boards"),
        ("missing.toml", "no such file"),
    ],
)
def test_a_bad_config_names_its_cause_and_writes_nothing(config, cause):
    with pytest.raises(ValueError, match=cause):
        run(config)
    assert not Path("out").exists()


def test_functions_run_beside_built_in_heuristics_under_names_of_their_own():
    vouched = Heuristic(manhattan, name="vouched", consistent=True)
    zeros = [lambda states: np.zeros(len(states)), lambda states: np.ones(len(states))]
    results, _ = run(with_heuristic(["manhattan", manhattan, vouched, *zeros]), jobs=2)
    runs = results.runs.sort_values("board").groupby("heuristic")
    optimal = {"manhattan": 4, "vouched": 4, "manhattan-python": 0, "lambda": 0, "lambda-2": 0}
    assert runs["optimal"].sum().to_dict() == optimal
    expanded = runs["expanded"].agg(list)
    assert expanded["manhattan"] == expanded["vouched"] == expanded["manhattan-python"] != expanded["lambda"]


def test_a_file_names_functions_by_the_keys_of_heuristics():
    Path("mine.toml").write_text(TOML.replace("2x3", "2x2") + "heuristic = ['net', 'max(net, misplaced)']")
    results, _ = run("mine.toml", heuristics={"net": manhattan})
    assert set(results.runs["heuristic"]) == {"net", "max(misplaced, net)"}
    assert results.runs["solved"].all()
    with pytest.raises(ValueError, match="built-in"):
        run("mine.toml", heuristics={"manhattan": manhattan})


def test_a_folder_never_mixes_two_functions():
    weights, calls = np.array([1.0]), []

    def model(states, target):
        calls.append(len(states))
        return weights[0] * manhattan(states, target)

    first, made = run(with_heuristic(model))
    assert made == 4
    assert run(with_heuristic(model))[1] == 0

    weights[0] = 0
    with pytest.warns(UserWarning) as caught:
        second, made = run(with_heuristic(model))
    assert "keeps 4 runs of earlier configs" in str(caught[-1].message)
    assert made == len(second.runs) == 4
    assert second.runs["expanded"].sum() > first.runs["expanded"].sum()
    with pytest.warns(UserWarning, match="earlier configs"):
        assert run(with_heuristic(Heuristic(model, admissible=True)))[1] == 4


def test_another_process_resumes_the_runs_of_a_function(monkeypatch):
    code = """
        class Model:
            def __init__(self):
                self.weights, self.names = np.arange(3.0), {"a", "b", "c", "d"}
            def __call__(self, states, target):
                return self.weights[1] * manhattan(states, target) * ("a" in {"a", "x", "y"})
        config = {"boards": {"size": "2x2", "count": 3}, "sweep": {"strategy": "astar", "heuristic": Model()}}
        slidelab.run(config, report=False)
    """
    for seed, expected in [("1", "3 of 3 runs made"), ("2", "All runs are stored")]:
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        assert script(code).stderr.startswith(expected)


@pytest.mark.parametrize("source", ["module", "file"])
def test_a_change_is_seen_wherever_it_is_made_and_earlier_runs_come_back(source):
    settings, lock = types.ModuleType("settings"), threading.Lock()

    def weighted(states, target, config=settings):
        with lock:
            weight = config.W if source == "module" else float(Path("weight.txt").read_text())
            return weight * manhattan(states, target)

    def with_weight(weight):
        settings.W = weight
        Path("weight.txt").write_text(str(weight))
        results, made = run(with_heuristic(weighted))
        return results.runs[["expanded", "seconds"]], made

    first, _ = with_weight(1)
    assert with_weight(1)[1] == 0
    with pytest.warns(UserWarning) as caught:
        second, made = with_weight(0.5)
    assert "the code has changed" in str(caught[0].message)
    assert made == 4 and second["expanded"].sum() > first["expanded"].sum()
    with pytest.warns(UserWarning):
        again, made = with_weight(1)
    assert made == 0 and again.equals(first)


def test_another_version_makes_the_runs_again_whatever_their_counts():
    with pytest.warns(UserWarning, match="earlier configs"):
        made = [run(with_heuristic(Heuristic(manhattan, version=version)))[1] for version in [1, 1, "two"]]
    assert made == [4, 0, 4]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_folder_resumes_each_function_that_a_release_knew_by_a_fingerprint():
    def made(weight, version=None):
        function = Heuristic(lambda s, t: weight * manhattan(s, t), name="mine", version=version)
        return run(with_heuristic(function))[1]

    # That release stored a fingerprint as the function's version.
    assert [made(1, "3f09c2a47be1d855"), made(0.5, "unknown-90ab17c4e2f3d601")] == [4, 4]
    assert [made(weight) for weight in [0.5, 1, 0.25, 0.5, 0.25]] == [0, 0, 4, 0, 0]


def test_a_run_in_which_the_function_failed_is_not_stored():
    """Each call fails in turn. After the last ones, a search could end before it sees that it must stop."""
    calls, failing_call = 0, None

    def fragile(states, target):
        nonlocal calls
        calls += 1
        if calls == failing_call:
            raise ZeroDivisionError
        return manhattan(states, target)

    config = with_heuristic(Heuristic(fragile, version=1), count=1)
    config["boards"]["walk"] = 3
    expected = counts(run(config)[0].runs)
    for failing_call in range(1, calls + 1):  # noqa: B007
        shutil.rmtree("out")
        calls = 0
        with pytest.raises(ZeroDivisionError):
            run(config)
        results, made = run(config)
        assert (counts(results.runs), made) == (expected, 1)


def test_an_interrupted_sweep_keeps_its_runs_and_goes_on():
    starts = slidelab.generate(4, size="3x3", walk=20)
    begun = []

    def interrupted(states, target):
        if len(states) == 1 and any((states[0] == start.array).all() for start in starts):
            begun.append(states)
            if len({state.tobytes() for state in begun}) == 3:
                raise KeyboardInterrupt
        return manhattan(states, target)

    with pytest.raises(KeyboardInterrupt):
        run(with_heuristic(Heuristic(interrupted, name="mine", version=1)))
    assert len(slidelab.load("out").runs) == 2
    results, made = run(with_heuristic(Heuristic(manhattan, name="mine", version=1)))
    assert (len(results.runs), made) == (4, 2)


def test_a_false_claim_of_admissibility_is_a_warning():
    config = with_heuristic(
        ["manhattan", Heuristic(lambda s, t: 9 * manhattan(s, t), admissible=True)], count=6
    )
    config["boards"]["walk"] = 200
    with pytest.warns(UserWarning, match="WRONG RESULT"):
        slidelab.run(config, progress=False)


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.parent.name)
@pytest.mark.parametrize("state", ["whole", "journal alone", "gzipped", "spreadsheet"])
def test_every_released_folder_loads(stored, state):
    folder = Path(shutil.copytree(stored, "copy"))
    for name in ["runs.csv", "incumbents.csv"]:
        if state == "gzipped":
            (folder / f"{name}.gz").write_bytes(gzip.compress((folder / name).read_bytes()))
        if state == "spreadsheet":
            pd.read_csv(folder / name).to_csv(folder / name, sep=";", decimal=",", index=False)
        elif state != "whole":
            (folder / name).unlink()
    if state in ("gzipped", "spreadsheet"):
        shutil.rmtree(folder / "journal")

    results = slidelab.load(folder)
    assert counts(results.runs.fillna({"cost": -1})) == counts(
        pd.read_csv(stored / "runs.csv").fillna({"cost": -1})
    )
    assert len(results.incumbents) == len(pd.read_csv(stored / "incumbents.csv"))
    assert list(results.boards["start"]) == list(pd.read_csv(stored / "boards.csv")["start"])
    assert results.manifest["config"] == json.loads((stored / "manifest.json").read_text())["config"]


@pytest.mark.parametrize("name", ["NA", "=1", "007"])
def test_a_set_keeps_its_name_and_its_stated_optima(name):
    Path("boards.csv").write_text("id,board,optimum\n01,8 6 7/2 5 4/3 0 1,31\n")
    results, _ = run({"boards": {"name": name, "file": Path("boards.csv")}, "sweep": {"strategy": "greedy"}})
    own = results.of_set(name)
    assert own.runs["cost"].item() > own.runs["best"].item() == 31
    assert (own.runs["board_name"].item(), len(own.boards)) == ("01", 1)


def test_a_folder_without_runs_is_empty_and_no_folder_is_an_error():
    with pytest.raises(ZeroDivisionError):
        run(with_heuristic(lambda states: 1 / 0))
    results = slidelab.load("out")
    assert results.runs.empty and results.summary().empty and "0 runs" in results._repr_html_()
    with pytest.raises(FileNotFoundError):
        slidelab.load("missing")
    with pytest.raises(ValueError, match="manifest"):
        slidelab.load(".")
