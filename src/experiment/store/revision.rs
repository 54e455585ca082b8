//! One configuration under different code.
//!
//! When a trial shows that the code has changed, the configuration's id gains a number: `c12ab`, `c12ab-2` and so on. Each
//! revision so keeps its own runs in the journal.

use super::{Configuration, Manifest};

/// The pinned setting with the version that the user gave a function of the host.
pub(crate) const FUNCTION: &str = "function";
pub(crate) const UNVERSIONED: &str = "unversioned";

/// An id without its revision, and the number of that.
pub(super) fn split(id: &str) -> (&str, u32) {
    let numbered = id.split_once('-').and_then(|(first, number)| Some((first, number.parse().ok()?)));
    numbered.unwrap_or((id, 1))
}

impl Configuration {
    pub fn has_versioned_function(&self) -> bool {
        self.pinned_now
            .as_ref()
            .unwrap_or(&self.pinned)
            .get(FUNCTION)
            .is_some_and(|version| version != UNVERSIONED)
    }

    /// Whether a twin's runs are of the same code.
    pub(super) fn is_revision(&self, twin: &Configuration) -> bool {
        split(&self.id).1 == split(&twin.id).1 && self.pinned.get(FUNCTION) == twin.pinned.get(FUNCTION)
    }

    /// Its next revision, which has no runs yet. `planned` is the same configuration as a plan has it.
    pub fn revised(&self, planned: &Configuration) -> Configuration {
        let latest = self.earlier_revisions.iter().chain([self]).map(|known| split(&known.id).1).max();
        Configuration {
            id: format!("{}-{}", planned.id, latest.unwrap_or(1).saturating_add(1)),
            outdated_builds: self.outdated_builds.clone(),
            ..planned.clone()
        }
    }
}

/// The second release gave a function without a version a hash of its code and data for one. This is a manifest without
/// those, if it has any. Each of them is then a revision, and a trial finds the one that the function still is.
pub(super) fn without_fingerprints(manifest: &Manifest) -> Option<Manifest> {
    let is_fingerprint = |version: &String| {
        let digits = version.trim_start_matches("unknown-");
        digits.len() == 16 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    };
    let has_one =
        |configuration: &Configuration| configuration.pinned.get(FUNCTION).is_some_and(is_fingerprint);
    let mut plain = manifest.configurations.iter().any(has_one).then(|| manifest.clone())?;
    for configuration in plain.configurations.iter_mut().filter(|configuration| has_one(configuration)) {
        configuration.pinned.insert(FUNCTION.into(), UNVERSIONED.into());
    }
    Some(plain)
}
