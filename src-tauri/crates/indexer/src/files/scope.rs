//! Where a scan looks: everywhere, or at changed paths.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq)]
pub enum Scope {
    Everything,
    /// Files, or directories with their descendants.
    Paths(BTreeSet<PathBuf>),
}

impl Default for Scope {
    fn default() -> Self {
        Self::Paths(BTreeSet::new())
    }
}

impl FromIterator<PathBuf> for Scope {
    fn from_iter<I: IntoIterator<Item = PathBuf>>(paths: I) -> Self {
        Self::Paths(paths.into_iter().collect())
    }
}

impl Scope {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Paths(paths) if paths.is_empty())
    }

    /// Whether every path of this scope is listed in `other`.
    pub fn is_subset(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Paths(paths), Self::Paths(other_paths)) => paths.is_subset(other_paths),
            _ => *other == Self::Everything,
        }
    }

    pub fn merge(&mut self, other: Self) {
        match (&mut *self, other) {
            (Self::Paths(paths), Self::Paths(other_paths)) => paths.extend(other_paths),
            _ => *self = Self::Everything,
        }
    }

    /// Lists the paths to scan inside `directory`, none inside another.
    pub fn list_paths_in<'a>(&'a self, directory: &'a Path) -> Vec<&'a Path> {
        let Self::Paths(paths) = self else { return vec![directory] };
        if directory.ancestors().any(|ancestor| paths.contains(ancestor)) {
            return vec![directory];
        }
        let mut inside: Vec<_> =
            paths.iter().map(PathBuf::as_path).filter(|path| path.starts_with(directory)).collect();
        inside.dedup_by(|later, earlier| later.starts_with(earlier));
        inside
    }
}
