//! Ctrl-C, and the other signals that ask a program to end.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use signal_hook::{consts, low_level};

use super::Exit;

#[cfg(unix)]
const ENDING: [c_int; 4] = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGXCPU];
#[cfg(not(unix))]
const ENDING: [c_int; 3] = [consts::SIGINT, consts::SIGTERM, consts::SIGBREAK];

/// Signals that come within this time are one request. `timeout` sends each twice, and a wrapper may pass on the one
/// that the terminal has sent already.
const REPEAT_MILLISECONDS: u64 = 500;

/// From now on a signal sets `interrupt`, and a later one ends the program. One that was ignored when the program began,
/// as SIGHUP is under `nohup`, stays ignored.
#[allow(unsafe_code)]
pub(super) fn catch(interrupt: &Arc<AtomicBool>) {
    let (started, first) = (Instant::now(), Arc::new(AtomicU64::new(u64::MAX)));
    for signal in ENDING.into_iter().filter(|&signal| !is_ignored(signal)) {
        let (interrupt, first) = (Arc::clone(interrupt), Arc::clone(&first));
        let action = move || {
            let now = started.elapsed().as_millis() as u64;
            if now.saturating_sub(first.fetch_min(now, Relaxed)) > REPEAT_MILLISECONDS {
                low_level::exit(Exit::Interrupted.code().into());
            }
            interrupt.store(true, Relaxed);
        };
        // SAFETY: the action reads the clock, uses atomics and calls `_exit`, all of which a signal's handler may do.
        // Without it a signal ends the program, which is the next best thing.
        let _ = unsafe { low_level::register(signal, action) };
    }
    // A table that passes the limit on a file's size is then a failed write, and stays in memory.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(consts::SIGXFSZ, Arc::default());
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`. Given no new action, the call only writes the present one there.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
