"""`run`."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import count as counter
from pathlib import Path
from typing import Any

from . import _config, _native
from ._heuristic import Function, Heuristic, as_heuristic, for_native, name_of
from ._interrupt import interruptibly
from ._options import Memory, Time, limits, tell, whole
from ._progress import Progress
from ._results import Results, load, write_report


class _Functions:
    """The Python heuristics of a sweep, by the names that its config has for them."""

    def __init__(self, named: Mapping[str, Function | Heuristic]) -> None:
        self.by_name: dict[str, Heuristic] = {}
        for name, function in named.items():
            self.add(replace(as_heuristic(function), name=name))

    def add(self, function: Function | Heuristic) -> str:
        heuristic = as_heuristic(function)
        for name, known in self.by_name.items():
            if heuristic in (known, replace(known, name=None)):
                return name
        taken = {name.lower() for name in self.by_name}
        name = name_of(heuristic)
        if name.lower() in taken:
            if heuristic.name is not None:
                raise ValueError(f"two heuristics have the name `{name}`")
            name = next(
                f"{name}-{number}" for number in counter(2) if f"{name}-{number}".lower() not in taken
            )
        self.by_name[name] = heuristic
        return name

    def for_native(self) -> list[dict[str, Any]]:
        return [
            for_native(heuristic, name, "" if heuristic.version is None else str(heuristic.version))
            for name, heuristic in self.by_name.items()
        ]


def run(
    config: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str] | None = None,
    *,
    heuristics: Mapping[str, Function | Heuristic] | None = None,
    data: str | os.PathLike[str] | None = None,
    jobs: int = 1,
    rerun: str | Iterable[str] = (),
    count: int | None = None,
    time_limit: Time | None = None,
    memory_limit: Memory | None = None,
    node_limit: int | None = None,
    report: bool = True,
    progress: bool | Callable[[int, int], object] = True,
) -> Results:
    """Makes the runs of a config that the folder `out` lacks, and returns all of its `Results`.

    `config` is a TOML file, the name of a shipped experiment, or a dict with the keys of such a file. In a
    dict, a heuristic may be a function or a `Heuristic`. `heuristics` gives functions names that any config
    may use. Each run is stored as it ends, so after Ctrl-C or an exception the same call goes on from there.
    It first tries some stored runs of each function, and makes them all again if their counts differ.

    `out` is `out/NAME` by default, and `out/sweep` for a dict. `progress` may be a function of the runs made
    and the runs to make. The other keywords are the flags of `slidelab run`.

    >>> def misplaced(states, goal):
    ...     return ((states != goal) & (states != 0)).sum(axis=1)
    >>> config = {
    ...     "boards": {"size": "2x3", "count": 5},
    ...     "sweep": [{"strategy": "astar", "heuristic": ["manhattan", misplaced]}],
    ... }
    >>> runs = run(config, "out/two", report=False, progress=False).runs
    >>> runs.groupby("heuristic")["optimal"].sum().to_dict()
    {'manhattan': 5, 'misplaced-python': 0}
    """
    functions = _Functions(heuristics or {})
    if isinstance(config, Mapping):
        folder = Path("out/sweep" if out is None else out)
        source, text = Path(folder.absolute().name), _config.as_toml(config, functions.add)
    else:
        source, text = Path(config), None
        folder = Path("out", source.stem) if out is None else Path(out)
    sweep: dict[str, Any] = {
        "config": source,
        "text": text,
        "functions": functions.for_native(),
        "out": folder,
        "data": None if data is None else Path(data),
        "jobs": whole("jobs", jobs, 1),
        "rerun": [rerun] if isinstance(rerun, str) else list(rerun),
        "count": None if count is None else whole("count", count, 1),
        **limits(
            time_limit, memory_limit, None if node_limit is None else whole("node_limit", node_limit, 1)
        ),
    }
    with ExitStack() as cleanup:
        if not callable(progress):
            progress = cleanup.enter_context(closing(Progress())) if progress else lambda made, total: None
        show = progress
        try:
            tell(
                interruptibly(lambda stop: _native.run(stop, sweep, show), calls_back=bool(functions.by_name))
            )
        except ValueError as error:
            if text is not None and str(error).startswith("the config, line "):
                raise ValueError(_config.with_line(str(error), text)) from None
            raise
    if report:
        write_report(folder, folder)
    return load(folder)
