//! `slidelab._native`: the calls of `slidelab::cli::host`, made with the interpreter's lock released. The package around it
//! has all that users see.

mod function;
mod instance;
mod stop;

use pyo3::prelude::*;
use slidelab::cli::host;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::num::NonZeroUsize;
    use std::path::PathBuf;
    use std::sync::{Mutex, PoisonError};
    use std::time::{Duration, Instant};

    use pyo3::prelude::*;

    use crate::function::Function;
    use crate::host;
    #[pymodule_export]
    use crate::instance::Instance;
    #[pymodule_export]
    use crate::stop::Stop;

    /// A sweep may store thousands of runs a second, which nobody could read.
    const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

    type Options = Vec<(String, String)>;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// False for a debug build, whose times mean little.
    #[pymodule_export]
    const OPTIMISED: bool = !cfg!(debug_assertions);

    #[pyfunction]
    fn read(
        py: Python,
        source: &str,
        is_file: bool,
        puzzle: &str,
        options: Options,
    ) -> PyResult<(Vec<Instance>, Vec<String>)> {
        let read = Stop::default().released(py, |_| host::read(source, is_file, puzzle, &options))?;
        Ok((read.instances.into_iter().map(Instance).collect(), read.notes))
    }

    #[pyfunction]
    fn generate(
        py: Python,
        stop: &Stop,
        count: usize,
        seed: u64,
        puzzle: &str,
        options: Options,
    ) -> PyResult<Vec<Instance>> {
        let instances = stop.released(py, |flag| host::generate(count, seed, puzzle, &options, flag))?;
        Ok(instances.into_iter().map(Instance).collect())
    }

    #[pyfunction]
    fn listing(py: Python, puzzle: &str) -> PyResult<String> {
        Stop::default().released(py, |_| host::list(puzzle))
    }

    #[pyfunction]
    fn heuristic_names() -> Vec<&'static str> {
        host::heuristic_names()
    }

    #[derive(FromPyObject)]
    #[pyo3(from_item_all)]
    struct Request {
        strategy: Option<String>,
        heuristic: Option<String>,
        functions: Vec<Function>,
        allow_inadmissible: bool,
        time_limit: Option<String>,
        memory_limit: Option<String>,
        node_limit: Option<u64>,
        threads: Option<NonZeroUsize>,
        moves_of_blank: bool,
    }

    /// Appends each instance's JSON and the numbers of its moves to `into`, even if it then raises.
    #[pyfunction]
    fn solve(
        py: Python,
        stop: &Stop,
        instances: Vec<Instance>,
        request: Request,
        into: &Bound<pyo3::types::PyList>,
    ) -> PyResult<()> {
        let instances: Vec<_> = instances.into_iter().map(|instance| instance.0).collect();
        let request = host::Request {
            strategy: request.strategy,
            heuristic: request.heuristic,
            functions: Function::for_host(request.functions, stop),
            allow_inadmissible: request.allow_inadmissible,
            time_limit: request.time_limit,
            memory_limit: request.memory_limit,
            node_limit: request.node_limit,
            threads: request.threads,
            moves_of_blank: request.moves_of_blank,
        };
        let mut answers = Vec::new();
        let ended = stop.released(py, |flag| {
            answers = request.solve(&instances, flag)?;
            if flag.load(std::sync::atomic::Ordering::Relaxed) {
                Err(host::Error::Interrupted)
            } else {
                Ok(())
            }
        });
        let numbers =
            |path: Vec<slidelab::search::Move>| path.iter().map(|action| action.0).collect::<Vec<u8>>();
        answers.into_iter().try_for_each(|answer| into.append((answer.json, answer.path.map(numbers))))?;
        ended
    }

    #[derive(FromPyObject)]
    #[pyo3(from_item_all)]
    struct Sweep {
        config: PathBuf,
        text: Option<String>,
        functions: Vec<Function>,
        out: PathBuf,
        data: Option<PathBuf>,
        jobs: NonZeroUsize,
        rerun: Vec<String>,
        count: Option<usize>,
        time_limit: Option<String>,
        memory_limit: Option<String>,
        node_limit: Option<u64>,
    }

    /// Makes the missing runs, and gives what the user should know.
    #[pyfunction]
    fn run(py: Python, stop: &Stop, sweep: Sweep, progress: Py<PyAny>) -> PyResult<Vec<String>> {
        let sweep = host::Sweep {
            config: sweep.config,
            text: sweep.text,
            functions: Function::for_host(sweep.functions, stop),
            out: sweep.out,
            data: sweep.data,
            jobs: sweep.jobs.get(),
            rerun: sweep.rerun,
            count: sweep.count,
            time_limit: sweep.time_limit,
            memory_limit: sweep.memory_limit,
            node_limit: sweep.node_limit,
        };
        let notes = Mutex::new(Vec::new());
        let note =
            |sentence: &str| notes.lock().unwrap_or_else(PoisonError::into_inner).push(sentence.into());
        let mut next_report = Instant::now();
        let mut report = |made: usize, all: usize| {
            if made == all || Instant::now() >= next_report {
                stop.calling_back(|py| progress.call1(py, (made, all)).map(drop));
                next_report = Instant::now() + BETWEEN_REPORTS;
            }
        };
        stop.released(py, |flag| sweep.run(flag, &note, &mut report))?;
        Ok(notes.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    #[pyfunction]
    fn export(py: Python, folder: PathBuf, out: PathBuf) -> PyResult<(Vec<String>, [Vec<u8>; 4])> {
        Stop::default().released(py, |_| host::export(&folder, &out))
    }

    #[pyfunction]
    fn report(py: Python, stop: &Stop, folder: PathBuf, out: PathBuf) -> PyResult<Vec<String>> {
        stop.released(py, |flag| host::report(&folder, &out, flag))
    }

    /// The whole command. `program` starts it again.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>, program: PathBuf) -> PyResult<u8> {
        Stop::default().released(py, |_| Ok(host::main(arguments, program)))
    }

    /// The extension's own file, which tells its build from others.
    #[pyfunction]
    fn runs_from(file: PathBuf) {
        host::runs_from(file);
    }

    /// For the test of what becomes of a bug, as no input is known to cause one.
    #[pyfunction]
    fn _panic(py: Python) -> PyResult<()> {
        Stop::default().released(py, |_| panic!("on request"))
    }
}
