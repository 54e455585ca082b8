//! Which build made some runs, and on which machine.

use std::fs::File;
use std::sync::LazyLock;
use std::time::SystemTime;
use std::{env, io};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{Budget, Shard};
use crate::machine;
use crate::parallel::available_threads;

/// One start of the runner: the program, the machine and the load under which its rows were timed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Launch {
    /// See [`this_build`].
    pub build: String,
    pub commit: String,
    pub compiler: String,
    /// False for a debug build, whose times mean little.
    pub optimised: bool,
    pub system: String,
    pub cpu: String,
    pub cores: usize,
    pub jobs: usize,
    pub shard: String,
    /// The limits that held beside those of the config: the memory of a run that had no limit, and the length of the
    /// Slurm job. The releases did not record them.
    #[serde(default, skip_serializing_if = "Budget::is_unlimited")]
    pub implied_limits: Budget,
    /// Those of them that stopped some of its stored rows.
    #[serde(default, skip_serializing_if = "Budget::is_unlimited")]
    pub limits_met: Budget,
    /// Seconds since 1970.
    pub started: u64,
    /// How many of the stored rows it made.
    pub runs: usize,
    /// Whether the incumbents of some of them are lost, but for the last.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lost_incumbents: bool,
    /// In a merge, the ids of the configurations of the folder that it came from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub configurations: Vec<String>,
}

impl Launch {
    pub fn now(jobs: usize, shard: Shard) -> Launch {
        Launch {
            build: this_build().into(),
            commit: env!("SLIDELAB_COMMIT").into(),
            compiler: env!("SLIDELAB_COMPILER").into(),
            optimised: !cfg!(debug_assertions),
            system: format!("{} {}", env::consts::OS, env::consts::ARCH),
            cpu: machine::cpu().unwrap_or_else(|| env::consts::ARCH.into()),
            cores: available_threads(),
            jobs,
            shard: shard.to_string(),
            implied_limits: Budget { bytes: Some(machine::memory_for_a_run(jobs)), ..Budget::default() },
            limits_met: Budget::default(),
            started: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs()),
            runs: 0,
            lost_incumbents: false,
            configurations: Vec::new(),
        }
    }

    /// The launch of rows of which nothing is known but their build.
    pub(super) fn unknown(build: &str) -> Launch {
        let unknown = || "unknown".to_owned();
        Launch {
            build: build.into(),
            commit: unknown(),
            compiler: unknown(),
            optimised: true,
            system: unknown(),
            cpu: unknown(),
            cores: 1,
            jobs: 1,
            shard: Shard::WHOLE.to_string(),
            implied_limits: Budget::default(),
            limits_met: Budget::default(),
            started: 0,
            runs: 0,
            lost_incumbents: false,
            configurations: Vec::new(),
        }
    }

    /// Whether the two are one launch, whatever became of its rows.
    pub(super) fn is(&self, other: &Launch) -> bool {
        let Launch { runs, lost_incumbents, limits_met, configurations, .. } = self.clone();
        self.started == other.started
            && *self == Launch { runs, lost_incumbents, limits_met, configurations, ..other.clone() }
    }
}

/// The version and a hash of the executable, which tells apart even builds of one commit.
pub(super) fn this_build() -> &'static str {
    static BUILD: LazyLock<String> = LazyLock::new(|| {
        // On Linux this is still the running program after a rebuild has replaced its file.
        let own = || File::open("/proc/self/exe").or_else(|_| env::current_exe().and_then(File::open));
        let executable = machine::HOSTED_CODE.get().map_or_else(own, File::open);
        // Read whole, it would take more memory than a small limit leaves.
        let mut hash = Xxh3::new();
        _ = executable.and_then(|mut file| io::copy(&mut file, &mut hash));
        format!("{}+{:08x}", env!("CARGO_PKG_VERSION"), hash.digest() as u32)
    });
    &BUILD
}
