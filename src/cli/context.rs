//! What every command is given.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Once};
use std::time::Instant;

use super::signals;
use crate::catalog::Catalog;
use crate::report::text;
use crate::tables::{Event, TableCache};

/// Smaller tables are built before anyone could wonder what takes so long.
const WORTH_A_NOTE: usize = 8 << 20;

pub(super) struct Context {
    pub(super) catalog: Catalog,
    pub(super) tables: TableCache,
    /// When the program began.
    pub(super) started: Instant,
    interrupt: Arc<AtomicBool>,
    handler: Once,
}

impl Context {
    pub(super) fn new(catalog: Catalog) -> Context {
        let interrupt = Arc::default();
        Context {
            catalog,
            tables: cache(&interrupt),
            started: Instant::now(),
            interrupt,
            handler: Once::new(),
        }
    }

    /// The same cache on disk, built and checked on this many threads.
    pub(super) fn tables_on(&self, threads: usize) -> TableCache {
        cache(&self.interrupt).with_threads(threads)
    }

    /// From now on Ctrl-C and SIGTERM set this flag, which also stops table builds. A later one ends the program.
    pub(super) fn interrupt(&self) -> Arc<AtomicBool> {
        self.handler.call_once(|| signals::catch(&self.interrupt));
        Arc::clone(&self.interrupt)
    }
}

fn cache(interrupt: &Arc<AtomicBool>) -> TableCache {
    let cannot_save = Once::new();
    TableCache::standard().interrupted_by(Arc::clone(interrupt)).observed_by(move |event| match event {
        Event::Building { name, bytes } if bytes >= WORTH_A_NOTE => {
            note!("Building the table {name}, about {}", text::bytes(bytes as f64));
        }
        Event::Building { .. } => {}
        Event::Rejected { path, reason } => {
            note!("note: the table {} {reason}; building it again", path.display())
        }
        Event::NotSaved { folder, cause } => cannot_save.call_once(|| {
            note!("note: tables stay in memory, as {} cannot be written: {cause}", folder.display());
        }),
    })
}
