//! How a call leaves the interpreter, comes back to it, and is cut short.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::host::Error;

/// The flag that ends one call early, and the exception that set it, if one did.
#[pyclass(frozen, module = "slidelab._native")]
#[derive(Clone, Default)]
pub struct Stop {
    flag: Arc<AtomicBool>,
    cause: Arc<Mutex<Option<PyErr>>>,
}

#[pymethods]
impl Stop {
    #[new]
    fn new() -> Stop {
        Stop::default()
    }

    fn set(&self) {
        self.flag.store(true, Relaxed);
    }
}

impl Stop {
    /// Does some work with the interpreter's lock released. Whatever goes wrong becomes an exception.
    pub fn released<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Arc<AtomicBool>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let ended = py.detach(|| panic::catch_unwind(AssertUnwindSafe(|| work(&self.flag))));
        if let Some(cause) = self.cause.lock().unwrap_or_else(PoisonError::into_inner).take() {
            return Err(cause);
        }
        match ended {
            Ok(Ok(value)) => Ok(value),
            Ok(Err(Error::BadInput(cause))) => Err(PyValueError::new_err(with_keywords(&cause))),
            Ok(Err(Error::Failed(cause))) => Err(PyOSError::new_err(cause)),
            // The signal's own handler goes first, or it would raise a second exception.
            Ok(Err(Error::Interrupted)) => py.check_signals().and(Err(PyKeyboardInterrupt::new_err(()))),
            Err(payload) => {
                let text = payload.downcast_ref::<String>().map(String::as_str);
                let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
                Err(PyRuntimeError::new_err(format!("slidelab has a bug, and panicked: {text}")))
            }
        }
    }

    /// Runs Python code from within released work. An exception ends that work, and is raised when it returns.
    pub fn calling_back<T>(&self, code: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        Python::attach(|py| code(py).map_err(|cause| self.fail(cause)).ok())
    }

    /// Of several causes, the first is kept. A later one is dropped outside the mutex, as that may run Python code.
    pub fn fail(&self, cause: PyErr) {
        let mut first = self.cause.lock().unwrap_or_else(PoisonError::into_inner);
        if first.is_none() {
            *first = Some(cause);
        }
        self.set();
    }
}

/// A message for the command line, with each flag such as `--memory-limit` written as its keyword.
fn with_keywords(message: &str) -> String {
    let as_keyword = |word: &str| match word.strip_prefix("--") {
        Some(rest) if rest.starts_with(|sign: char| sign.is_ascii_lowercase()) => {
            let flag = rest.trim_end_matches([',', ';', '.']);
            format!("`{}`{}", flag.replace('-', "_"), &rest[flag.len()..])
        }
        _ => word.to_owned(),
    };
    let message = message.replace("--no-pairs", "`pairs=False`").replace("--pairs", "`pairs=True`");
    message.split(' ').map(as_keyword).collect::<Vec<_>>().join(" ")
}
