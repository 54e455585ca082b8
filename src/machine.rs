//! The memory and the CPU of the machine, and where on it this program is.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, io};

/// Inside another program, such as Python, the executable is that program's. These then stand in for it: what starts
/// the command, and the file that has this code.
pub(crate) static HOSTED_PROGRAM: OnceLock<PathBuf> = OnceLock::new();
pub(crate) static HOSTED_CODE: OnceLock<PathBuf> = OnceLock::new();

/// What starts this command again.
pub(crate) fn program() -> io::Result<PathBuf> {
    HOSTED_PROGRAM.get().cloned().map_or_else(env::current_exe, Ok)
}

/// What is assumed of a system that does not tell.
const MEMORY_IF_UNKNOWN: u64 = 4 << 30;

/// The bytes of memory that this process may use, where the system tells.
pub(crate) fn memory() -> Option<u64> {
    [system::memory(), memory_of_slurm_job()].into_iter().flatten().min()
}

/// Not every cluster holds a job to its memory by a control group. Slurm counts in megabytes, and 0 is all of a node.
fn memory_of_slurm_job() -> Option<u64> {
    let number = |name| env::var(name).ok()?.parse::<u64>().ok();
    let by_cpus = || number("SLURM_MEM_PER_CPU")?.checked_mul(number("SLURM_CPUS_ON_NODE")?);
    number("SLURM_MEM_PER_NODE").or_else(by_cpus)?.checked_mul(1 << 20).filter(|&bytes| bytes > 0)
}

/// A memory limit for searches that leaves room for tables and for other programs.
pub(crate) fn safe_memory_limit() -> usize {
    const FOR_TABLES: u64 = 256 << 20;
    let free = [memory(), system::free_memory()].into_iter().flatten().min().unwrap_or(MEMORY_IF_UNKNOWN);
    (free.saturating_sub(FOR_TABLES) / 5 * 4).max(free / 4).try_into().unwrap_or(usize::MAX)
}

/// What each of so many runs at once may hold if it has no limit of its own. It does not depend on what is free at the
/// moment, so that a run ends the same way each time.
pub(crate) fn memory_for_a_run(jobs: usize) -> u64 {
    share_of_a_run(memory().unwrap_or(MEMORY_IF_UNKNOWN), jobs)
}

/// The same, on a machine with this much memory.
pub(crate) fn share_of_a_run(memory: u64, jobs: usize) -> u64 {
    memory / 4 * 3 / jobs as u64
}

/// The least memory of a machine on which that share is `bytes`.
pub(crate) fn memory_with_a_share_of(bytes: u64, jobs: usize) -> u64 {
    bytes.saturating_mul(jobs as u64).div_ceil(3).saturating_mul(4)
}

/// The model of the CPU, where the system tells.
pub(crate) fn cpu() -> Option<String> {
    system::cpu()
}

/// Linux needs code of its own, because a container or a cluster job may have less memory than is installed.
#[cfg(target_os = "linux")]
mod system {
    use std::fs;
    use std::path::Path;

    pub fn memory() -> Option<u64> {
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let group = group_limit(&groups, Path::new("/sys/fs/cgroup"));
        [group, process_limit(), meminfo("MemTotal")].into_iter().flatten().min()
    }

    /// What `ulimit -v` and `ulimit -d` allow.
    fn process_limit() -> Option<u64> {
        let limits = fs::read_to_string("/proc/self/limits").ok()?;
        let soft_limit = |line: &str| {
            let values = line.strip_prefix("Max address space").or(line.strip_prefix("Max data size"))?;
            values.split_whitespace().next()?.parse().ok()
        };
        limits.lines().filter_map(soft_limit).min()
    }

    pub fn free_memory() -> Option<u64> {
        meminfo("MemAvailable")
    }

    pub fn cpu() -> Option<String> {
        line_of("/proc/cpuinfo", "model name")
    }

    /// The least memory limit of this process's control groups and of those above them.
    ///
    /// Each line of `groups` is `id:controllers:path`, as cgroups(7) has it. Version 2 lists no controllers.
    fn group_limit(groups: &str, mount: &Path) -> Option<u64> {
        let mut limits = Vec::new();
        for line in groups.lines() {
            let [_, controllers, group] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
            let file = match controllers {
                "" => "memory.max",
                _ if controllers.split(',').any(|controller| controller == "memory") => {
                    "memory.limit_in_bytes"
                }
                _ => continue,
            };
            for group in Path::new(group.trim_start_matches('/')).ancestors() {
                let limit = fs::read_to_string(mount.join(controllers).join(group).join(file));
                limits.extend(limit.ok().and_then(|limit| limit.trim().parse::<u64>().ok()));
            }
        }
        limits.into_iter().min()
    }

    fn meminfo(name: &str) -> Option<u64> {
        Some(line_of("/proc/meminfo", name)?.trim_end_matches(" kB").parse::<u64>().ok()? * 1024)
    }

    /// The value on a line of the form `name: value`.
    fn line_of(file: &str, name: &str) -> Option<String> {
        let text = fs::read_to_string(file).ok()?;
        let (_, value) =
            text.lines().filter_map(|line| line.split_once(':')).find(|(key, _)| key.trim() == name)?;
        Some(value.trim().to_owned())
    }

    #[test]
    fn a_jobs_limit_is_seen_in_both_versions_of_cgroups() {
        const NO_LIMIT_V1: &str = "9223372036854771712\n";
        let mount = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("memory/memory.limit_in_bytes", NO_LIMIT_V1),
            ("memory/slurm/uid_5/job_7/memory.limit_in_bytes", "3000\n"),
            ("memory/slurm/uid_5/job_7/step_batch/memory.limit_in_bytes", NO_LIMIT_V1),
            ("memory/slurm/uid_5/job_8/memory.limit_in_bytes", "1000\n"),
            ("slurmstepd.scope/job_9/memory.max", "2000\n"),
            ("slurmstepd.scope/job_9/step_batch/memory.max", "max\n"),
        ] {
            let file = mount.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, limit).unwrap();
        }
        for (groups, limit) in [
            (
                "5:cpuset:/slurm/uid_5/job_8\n4:memory:/slurm/uid_5/job_7/step_batch/task_0\n0::/\n",
                Some(3000),
            ),
            ("0::/slurmstepd.scope/job_9/step_batch\n", Some(2000)),
            ("0::/\n", None),
        ] {
            assert_eq!(group_limit(groups, mount.path()), limit, "{groups}");
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

    fn with_memory() -> Option<System> {
        System::new_with_specifics(
            RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
        )
        .ok()
    }

    pub fn memory() -> Option<u64> {
        Some(with_memory()?.total_memory()).filter(|&bytes| bytes > 0)
    }

    /// macOS counts as taken much that it would hand over at once.
    pub fn free_memory() -> Option<u64> {
        Some(with_memory()?.available_memory()).filter(|&bytes| bytes > 0 && !cfg!(target_os = "macos"))
    }

    pub fn cpu() -> Option<String> {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing())).ok()?;
        Some(system.cpus().first()?.brand().trim().to_owned())
    }
}
