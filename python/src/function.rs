//! A Python function as the estimator of a search.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};
use slidelab::search::Quality;

use crate::host::{self, Estimator, Question};
use crate::stop::Stop;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Function {
    name: String,
    version: String,
    admissible: bool,
    consistent: bool,
    takes_target: bool,
    /// From the states and the target as `int64`, to one `float64` for each state, all as bytes.
    estimate: Py<PyAny>,
}

impl Function {
    pub fn for_host(functions: Vec<Function>, stop: &Stop) -> Vec<host::Function> {
        let converted = |function: Function| host::Function {
            name: function.name,
            version: function.version,
            quality: match (function.admissible, function.consistent) {
                (_, true) => Quality::Consistent,
                (true, false) => Quality::Admissible,
                (false, false) => Quality::Inadmissible,
            },
            takes_target: function.takes_target,
            estimator: Arc::new(Callback { estimate: function.estimate, stop: stop.clone() }),
        };
        functions.into_iter().map(converted).collect()
    }
}

struct Callback {
    estimate: Py<PyAny>,
    stop: Stop,
}

impl Estimator for Callback {
    fn estimate(&self, question: &Question) -> Option<Vec<f64>> {
        self.stop.calling_back(|py| {
            let states = PyByteArray::new_with(py, question.count * size_of_val(question.target), |bytes| {
                (question.write_states)(bytes.as_chunks_mut().0);
                Ok(())
            })?;
            let target = PyByteArray::new(py, question.target.as_flattened());
            let answer = self.estimate.bind(py).call1((states, target))?;
            Ok(bytemuck::pod_collect_to_vec(answer.cast::<PyBytes>()?.as_bytes()))
        })
    }

    fn reject(&self, problem: String) {
        self.stop.fail(PyValueError::new_err(problem));
    }
}
