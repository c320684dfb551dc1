//! Gives a source directory the options and saved searches that it had before a removal, or in an export.

use std::path::{MAIN_SEPARATOR_STR, Path};

use store::decisions::{self, Decision, DecisionChange, DecisionKind, make_subject};
use store::directories::DirectoryOptions;

use crate::{Curator, Result, saved_searches};

/// Returns the last component of a path that any system wrote, in lower case.
pub fn get_portable_name(path: &Path) -> String {
    make_subject(path.to_string_lossy().rsplit(['/', '\\']).next().unwrap_or_default())
}

/// The options of a directory that is not in the library.
pub struct StoredOptions(Decision);

impl StoredOptions {
    /// Fills in those of `options` that are not set.
    pub fn apply_to(&self, options: &mut DirectoryOptions) {
        let stored: DirectoryOptions = serde_json::from_str(&self.0.value).unwrap_or_default();
        if options.exclusions.is_empty() {
            options.exclusions = stored.exclusions;
        }
        options.pictures |= stored.pictures;
    }
}

impl Curator {
    /// Finds the options of the directory that was at `path`, or else of an exported one with its name.
    pub fn find_stored_options(&self, path: &Path) -> Result<Option<StoredOptions>> {
        let stored = self
            .store
            .with_connection(|db| decisions::list_decisions_of_kind(db, DecisionKind::Directory))?;
        let name = get_portable_name(path);
        let matches = stored
            .into_iter()
            .filter(|it| Path::new(&it.subject) == path || !name.is_empty() && it.name == name);
        // Of several with one name, the one whose parents have the same names too.
        let count_shared_components = |decision: &Decision| {
            let own = path.to_string_lossy();
            decision
                .subject
                .rsplit(['/', '\\'])
                .zip(own.rsplit(['/', '\\']))
                .take_while(|(a, b)| a == b)
                .count()
        };
        Ok(matches.max_by_key(count_shared_components).map(StoredOptions))
    }

    /// Records that the source directory at `path` has taken `stored`.
    pub fn consume_stored_options(&self, StoredOptions(stored): StoredOptions, path: &Path) -> Result<()> {
        self.relocate_searches(Path::new(&stored.subject), path)?;
        let change = DecisionChange { deletions: vec![stored], upserts: Vec::new() };
        Ok(self.store.write(|db| decisions::apply_change(db, &change).map(drop))?)
    }

    /// Points the saved searches that filter by a path in `old` to the same path in `new`.
    pub fn relocate_searches(&self, old: &Path, new: &Path) -> Result<()> {
        let (old, new) = (old.to_string_lossy(), new.to_string_lossy());
        let separator = if old.starts_with('/') { '/' } else { '\\' };
        let relocate = |path: &str| {
            let rest =
                path.strip_prefix(&*old).filter(|rest| rest.is_empty() || rest.starts_with(separator))?;
            Some([&*new, &rest.replace(separator, MAIN_SEPARATOR_STR)].concat())
        };
        Ok(self.store.write(|db| {
            let upserts = saved_searches::rewrite_searches(db, self.rewrite_filters, "path", relocate)?;
            decisions::apply_change(db, &DecisionChange { deletions: Vec::new(), upserts }).map(drop)
        })?)
    }
}
