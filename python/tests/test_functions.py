"""Heuristics that are written in Python."""

import threading
import traceback

import numpy as np
import pytest
from common import EASY, HARDEST, SMALL, distances, manhattan

import slidelab
from slidelab import Heuristic

EIGHT = np.array([1, 2, 3, 4, 5, 6, 7, 8, 0])
STRATEGIES = list(slidelab.strategies().index)


def to_goal(states):
    return manhattan(states, EIGHT)


def effort(solution):
    return solution.cost, solution.optimal, solution.lower_bound, solution.expanded, solution.generated


@pytest.mark.parametrize(
    "strategy", ["astar", "wastar(w=2)", "bwas(batch=10)", "beam(width=50)", "bae", "mm"]
)
def test_manhattan_in_numpy_searches_as_the_built_in_one_does(strategy):
    own = slidelab.solve(
        HARDEST if "w" in strategy else "724/506/831", strategy, Heuristic(manhattan, consistent=True)
    )
    assert own.status == "solved"
    assert effort(own) == effort(slidelab.solve(own.board, strategy, "manhattan"))


@pytest.mark.parametrize("side", [4, 5, 6, 9])
def test_every_packing_of_a_board_gives_the_same_rows(side):
    [board] = slidelab.generate(size=(side, side), walk=30, seed=1)
    own = slidelab.solve(board, "wastar", Heuristic(manhattan, consistent=True))
    assert effort(own) == effort(slidelab.solve(board, "wastar", "manhattan"))


@pytest.mark.parametrize("puzzle", SMALL)
def test_the_perfect_heuristic_leads_straight_to_the_goal(puzzle):
    def perfect(states):
        return [distances(puzzle)[tuple(state)] for state in states]

    for board in slidelab.generate(5, puzzle=puzzle, seed=2, **SMALL[puzzle][0]):
        solution = slidelab.solve(board, "astar", Heuristic(perfect, consistent=True))
        assert solution.optimal
        assert solution.expanded == solution.length == distances(puzzle)[tuple(board.array)]


@pytest.mark.parametrize(("puzzle", "size"), [("pancake", 20), ("torus", "5x5")])
def test_large_states_arrive_whole(puzzle, size):
    [board] = slidelab.generate(puzzle=puzzle, size=size)
    batches = []
    slidelab.solve(
        board, "astar", lambda states: batches.append(states) or np.ones(len(states)), node_limit=1
    )
    assert batches[0].tolist() == [board.array.tolist()]
    assert (np.sort(batches[-1], axis=1) == np.sort(board.array)).all()


def test_estimates_are_in_natural_units():
    def octile(points, target):
        across = np.sort(abs(points - target), axis=1)
        return across[:, 1] + across[:, 0] * (2**0.5 - 1)

    for board in slidelab.generate(5, puzzle="grid", size=16):
        own = slidelab.solve(board, "astar", Heuristic(octile, consistent=True))
        assert effort(own) == effort(slidelab.solve(board, "astar", "octile"))


def test_a_function_is_inadmissible_unless_it_is_declared_otherwise():
    assert effort(slidelab.solve(EASY, "astar", to_goal))[:3] == (6, False, 0)
    assert effort(slidelab.solve(EASY, heuristic=Heuristic(to_goal, admissible=True)))[:3] == (6, True, 6)
    with pytest.raises(ValueError, match="needs a consistent heuristic"):
        slidelab.solve(EASY, "bae", Heuristic(manhattan, admissible=True))


def test_a_search_from_both_ends_needs_a_function_of_the_target():
    with pytest.raises(ValueError, match="second parameter"):
        slidelab.solve(EASY, "bae", to_goal)
    assert slidelab.solve(EASY, "bae", manhattan).length == 6
    assert slidelab.solve(EASY, "astar", lambda states, weight=1: weight * to_goal(states)).length == 6


@pytest.mark.parametrize("strategy", ["bwas(w=1, batch=1000)", "beam(width=1000)", "cabs(width=1000)"])
def test_a_call_gets_thousands_of_states(strategy):
    batches = []
    slidelab.solve(
        HARDEST, strategy, lambda states: batches.append(states) or to_goal(states), node_limit=10_000
    )
    assert max(map(len, batches)) > 1500
    assert {(batch.dtype, batch.shape[1:]) for batch in batches} == {(np.dtype(np.int64), (9,))}


@pytest.mark.parametrize("part", [lambda states: states, lambda states: states[1:].T, memoryview])
def test_what_the_function_keeps_of_its_arrays_stays_as_it_was(part):
    kept, sizes = [], []

    def keeping(states):
        sizes.append(len(states))
        if len(sizes) % 3 == 0:
            kept.append((part(states), np.array(part(states))))
        return to_goal(states)

    solution = slidelab.solve(HARDEST, "bwas(batch=20)", keeping)
    assert solution.expanded == slidelab.solve(HARDEST, "bwas(batch=20)", "manhattan").expanded
    assert sum(sizes) == solution.generated and len(kept) > 5
    assert all(np.array_equal(view, copy) for view, copy in kept)


def test_the_function_may_change_its_arrays():
    def destructive(states, target):
        estimates = manhattan(states, target)
        states[:], target[:] = 0, 0
        return estimates

    assert effort(slidelab.solve(EASY, "astar", destructive)) == effort(
        slidelab.solve(EASY, "astar", to_goal)
    )


@pytest.mark.parametrize(
    "form",
    [
        list,
        lambda exact: exact[:, None],
        lambda exact: exact.astype(np.float16),
        lambda exact: exact.astype(">u2"),
        lambda exact: np.repeat(exact.astype(float), 2)[::2],
        lambda exact: exact + 0.49,
        lambda exact: exact - 0.49,
    ],
)
def test_estimates_of_any_type_are_rounded_to_the_nearest_cost(form):
    expected = effort(slidelab.solve(HARDEST, "wastar", to_goal))
    assert effort(slidelab.solve(HARDEST, "wastar", lambda states: form(to_goal(states)))) == expected


def test_a_negative_estimate_counts_as_zero():
    negative = Heuristic(lambda states: -1e30 * to_goal(states), consistent=True)
    assert effort(slidelab.solve(EASY, "astar", negative)) == effort(slidelab.solve(EASY, "astar", "zero"))


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda states: states, r"the shape \(1, 9\).*\(1,\)"),
        (lambda states: [1], r"the shape \(1,\).*\(2,\)"),
        (lambda states: states.sum(), r"the shape \(\)"),
        (lambda states: [[1], [1, 2]], "unequal shapes"),
        (lambda states: None, "returned None"),
        (lambda states: ["1"] * len(states), "type <U1"),
        (lambda states: np.ones(len(states), complex), "complex"),
        (lambda states: np.full(len(states), np.nan), r"NaN for the state \[4, 1, 3, 7, 2, 6, 0, 5, 8\]"),
        (lambda states: np.where(states[:, 0] == 4, 1, np.nan), r"NaN for the state \[0, 1, 3, 4"),
        (lambda states: np.full(len(states), np.inf), "gave inf"),
        (lambda states: np.full(len(states), -np.inf), "gave -inf"),
        (lambda states: np.full(len(states), 1e18), "gave 1e18.*at most 268435456"),
    ],
)
def test_a_bad_estimate_names_its_cause(function, cause):
    with pytest.raises(ValueError, match=cause):
        slidelab.solve(EASY, "astar", function)


class Broken(Exception):
    pass


@pytest.mark.parametrize("kind", [Broken, SystemExit, KeyboardInterrupt, StopIteration])
@pytest.mark.parametrize(("strategy", "threads"), [("bwas", 1), ("idastar", 2), ("auto", 2)])
def test_an_exception_arrives_with_its_traceback(kind, strategy, threads):
    error, calls = kind("mine"), []

    def deep_inside():
        raise error

    def failing(states):
        calls.append(len(states))
        return deep_inside() if len(calls) > 3 else to_goal(states)

    with pytest.raises(kind) as caught:
        slidelab.solve([HARDEST] * 3, strategy, failing, threads=threads)
    assert caught.value is error
    assert [frame.name for frame in traceback.extract_tb(error.__traceback__)][-2:] == [
        "failing",
        "deep_inside",
    ]
    assert len(calls) <= 3 + threads


def test_it_is_called_on_the_callers_thread_and_may_call_slidelab():
    threads = set()

    def exact(states):
        threads.add(threading.current_thread())
        return [solution.length for solution in slidelab.solve(states, "astar", to_goal)]

    assert [solution.expanded for solution in slidelab.solve([EASY] * 2, "astar", exact)] == [6, 6]
    assert threads == {threading.current_thread()}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_no_strategy_breaks_under_wild_estimates(strategy):
    random = np.random.default_rng(0)
    for function in [
        lambda states, _: random.uniform(0, 30, len(states)),
        lambda states, _: random.uniform(0, 2**28, len(states)),
        lambda states, _: np.full(len(states), 2**28),
        lambda states, _: np.zeros(len(states)),
    ]:
        solution = slidelab.solve(
            EASY, strategy, function, node_limit=300, time_limit=20, memory_limit="100M"
        )
        assert solution.status in ("solved", "node-limit", "gave-up"), solution.error


@pytest.mark.parametrize("keywords", [{"name": "a(b)"}, {"name": "PDB"}, {"name": "max"}, {"version": "a b"}])
def test_a_name_must_fit_a_spec(keywords):
    with pytest.raises(ValueError, match="name|version"):
        Heuristic(to_goal, **keywords)


def test_what_is_no_function_is_refused():
    with pytest.raises(TypeError, match="a spec or a function"):
        slidelab.solve(EASY, heuristic=3)
