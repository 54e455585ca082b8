//! The lab for a host: a program in another language that has slidelab inside it, as the Python package does.
//!
//! Options come in as text, states go out as rows of numbers, and answers go out as the JSON of the commands. Nothing
//! here is generic, so a host compiles no search. It changes with the package in `python/`, and is no stable API.

mod function;
mod instances;
mod results;
mod rows;
mod solve;
mod sweep;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

pub use function::{Estimator, Function, Question};
pub use instances::{Description, generate, read, verdict};
pub use results::{export, report};
pub use rows::{Wide, states_along};
pub use solve::{Answer, Request};
pub use sweep::Sweep;

use crate::catalog::Catalog;
use crate::machine;
use crate::tables::TableError;

/// Why a host got no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user can mend it by changing the call or its files.
    #[error("{0}")]
    BadInput(String),
    /// The system refused something.
    #[error("{0}")]
    Failed(String),
    /// The host's flag was set.
    #[error("interrupted")]
    Interrupted,
}

fn bad_input(cause: impl Display) -> Error {
    Error::BadInput(cause.to_string())
}

impl From<TableError> for Error {
    fn from(error: TableError) -> Error {
        match error {
            TableError::Interrupted => Error::Interrupted,
            error => Error::Failed(error.to_string()),
        }
    }
}

/// Names the shared library that this code is in. Stored runs know a build by that, and not by the host's executable.
pub fn runs_from(library: PathBuf) {
    _ = machine::HOSTED_CODE.set(library);
}

/// Runs the `slidelab` command with these arguments, and gives its exit code. `program` starts the command again.
pub fn main(arguments: Vec<OsString>, program: PathBuf) -> u8 {
    _ = machine::HOSTED_PROGRAM.set(program);
    let exit =
        super::run_with(Catalog::standard(), ["slidelab".into()].into_iter().chain(arguments).collect());
    // No Rust `main` will end, and do this.
    _ = io::stdout().flush();
    exit.code()
}

/// The lines of `slidelab list --json --puzzle PUZZLE`.
pub fn list(puzzle: &str) -> Result<String, Error> {
    let catalog = Catalog::standard();
    let domain = catalog.puzzle(puzzle).map_err(bad_input)?.domain.name;
    super::list::as_json(&catalog, domain).map_err(bad_input)
}

/// The name of every heuristic of every domain. No [`Function`] may have one of them.
pub fn heuristic_names() -> Vec<&'static str> {
    let catalog = Catalog::standard();
    let entries = catalog.domains().flat_map(|domain| catalog.heuristics_for(domain.name));
    entries.map(|entry| entry.name()).chain(["max"]).collect()
}
