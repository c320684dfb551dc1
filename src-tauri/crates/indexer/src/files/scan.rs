//! Compares the source directories with the files that the library has recorded.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use store::directories::{self, DirectoryRow};
use store::locations::{self, FileMetadata, Location, LocationRow};
use store::skipped_files::{self, SkipReason, SkippedRow};
use store::{DocumentId, Store, contents};

use super::walk::{DirectoryWalk, ScannedFile, is_absence};
use super::{Exclusions, Scope, Volumes};
use crate::Result;

/// Keyed by the path as a string, which hashes faster than its components.
type IndexedFiles = FxHashMap<OsString, LocationRow>;

#[derive(Default)]
pub struct FileChanges {
    /// Files that are new or modified, or whose content is outdated.
    pub changed_files: Vec<Location>,
    pub deleted_files: Vec<LocationRow>,
    /// Indexed files at whose path there is now another file.
    pub replaced_files: Vec<LocationRow>,
    /// Directories whose identity or presence has changed.
    pub changed_directories: Vec<DirectoryRow>,
}

/// Changes in which files can be reached. They affect no document's identity.
#[derive(Default)]
pub struct AvailabilityChanges {
    /// Indexed files whose volume has left or returned, with their new state.
    remounted_files: Vec<LocationRow>,
    skipped_files: Vec<SkippedRow>,
    unskipped_files: Vec<SkippedRow>,
}

impl AvailabilityChanges {
    pub fn record(&self, store: &Store) -> store::Result<()> {
        if self.remounted_files.is_empty() && self.skipped_files.is_empty() && self.unskipped_files.is_empty()
        {
            return Ok(());
        }
        store.write(|db| {
            locations::set_location_volumes(db, &self.remounted_files)?;
            skipped_files::update_skipped(db, &self.unskipped_files, &self.skipped_files)
        })
    }
}

/// A scan of everything also finds the files that were not read under `reader_key`.
pub fn scan_directories(
    store: &Store,
    scope: &Scope,
    reader_key: &str,
) -> Result<(FileChanges, AvailabilityChanges)> {
    let directories = store.with_connection(directories::list_directories)?;
    let mut scanner = Scanner {
        store,
        scope,
        outdated_ids: FxHashSet::default(),
        changes: FileChanges::default(),
        availability: AvailabilityChanges::default(),
    };
    if *scope == Scope::Everything {
        scanner
            .outdated_ids
            .extend(store.with_connection(|db| contents::list_outdated_documents(db, reader_key))?);
    }
    for directory in &directories {
        let others = directories.iter().map(|other| other.path.as_path()).chain([store.directory()]);
        let nested: Vec<_> =
            others.filter(|other| *other != directory.path && other.starts_with(&directory.path)).collect();
        scanner.scan_directory(directory, &nested)?;
    }
    Ok((scanner.changes, scanner.availability))
}

struct Scanner<'a> {
    store: &'a Store,
    scope: &'a Scope,
    outdated_ids: FxHashSet<DocumentId>,
    changes: FileChanges,
    availability: AvailabilityChanges,
}

impl Scanner<'_> {
    fn scan_directory(&mut self, recorded: &DirectoryRow, nested_directories: &[&Path]) -> Result<()> {
        let root = recorded.path.as_path();
        let mut paths = self.scope.list_paths_in(root);
        if paths.is_empty() {
            return Ok(());
        }
        let has_entries = match fs::read_dir(root) {
            Ok(mut entries) => entries.next().is_some(),
            Err(error) => return self.record_offline(recorded, !is_absence(&error)),
        };
        let mut volumes = Volumes::new(root);
        let directory = DirectoryRow {
            identity: directories::read_identity(root),
            volume_id: volumes.get_id(root),
            is_offline: false,
            ..recorded.clone()
        };
        if directory != *recorded {
            paths = vec![root];
        }

        let exclusions = Exclusions::new(root, &directory.options)?;
        let mut walk = DirectoryWalk::new(root, &exclusions, nested_directories, volumes);
        // The disk and the database are read concurrently.
        let mut indexed = std::thread::scope(|scope| {
            scope.spawn(|| {
                for path in &paths {
                    walk.walk_from(path);
                }
            });
            self.load_indexed_files(&directory, &paths)
        })?;

        // A new snapshot, since a volume may have been unmounted during the walk.
        let mut volumes = Volumes::new(root);
        let is_same_volume = directory.volume_id.is_some() && directory.volume_id == recorded.volume_id;
        // Another volume is accepted if the user has added it, or if it has one of the indexed files.
        let is_online = is_same_volume
            || recorded.identity.is_none() && has_entries
            || indexed.is_empty()
            || has_any_indexed_file(&walk.files, &indexed);
        if !is_online || !root.is_dir() || volumes.get_id(root) != directory.volume_id {
            return self.record_offline(recorded, false);
        }

        let skipped = walk.skipped_paths.iter().map(|(path, _)| path.as_path());
        let unseen_paths: FxHashSet<_> = nested_directories.iter().copied().chain(skipped).collect();
        let mounted_ids = self.compare_scanned_files(&directory, walk.files, &mut indexed);
        for row in indexed.into_values() {
            let Location { path, nested_volume_id, .. } = &row.location;
            if path.ancestors().any(|ancestor| unseen_paths.contains(ancestor)) {
                continue;
            }
            // A volume that is mounted elsewhere in the directory has moved there with its files.
            let is_unmounted = path.starts_with(root)
                && !nested_volume_id.is_some_and(|id| mounted_ids.contains(&id))
                && path.parent().and_then(|parent| volumes.get_id(parent))
                    != nested_volume_id.or(directory.volume_id)
                && !exclusions.excludes_path(path);
            if !is_unmounted {
                self.changes.deleted_files.push(row);
            } else if !row.is_unmounted {
                self.availability.remounted_files.push(LocationRow { is_unmounted, ..row });
            }
        }
        self.compare_skipped_paths(&directory, &paths, walk.skipped_paths)?;
        if directory != *recorded {
            self.changes.changed_directories.push(directory.clone());
        }
        Ok(())
    }

    fn record_offline(&mut self, directory: &DirectoryRow, is_unreadable: bool) -> Result<()> {
        if !directory.is_offline {
            self.changes.changed_directories.push(DirectoryRow { is_offline: true, ..directory.clone() });
        }
        let skipped = is_unreadable.then(|| (directory.path.clone(), SkipReason::Unreadable));
        self.compare_skipped_paths(directory, &[&directory.path], Vec::from_iter(skipped))
    }

    fn load_indexed_files(&self, directory: &DirectoryRow, paths: &[&Path]) -> store::Result<IndexedFiles> {
        self.store.read(|db| {
            let mut files = IndexedFiles::default();
            for &path in paths {
                let rows = if path == directory.path {
                    locations::list_directory_files(db, directory.id, path)?
                } else {
                    locations::list_files_below(db, path)?
                };
                files.extend(rows.into_iter().map(|row| (row.location.path.clone().into_os_string(), row)));
            }
            Ok(files)
        })
    }

    /// Removes the `scanned` files from `indexed`. Returns the ids of the nested volumes that hold any.
    fn compare_scanned_files(
        &mut self,
        directory: &DirectoryRow,
        scanned: Vec<ScannedFile>,
        indexed: &mut IndexedFiles,
    ) -> FxHashSet<i64> {
        let mut mounted_ids = FxHashSet::default();
        for ScannedFile { path, metadata, volume_id } in scanned {
            let nested_volume_id = volume_id.filter(|_| volume_id != directory.volume_id);
            mounted_ids.extend(nested_volume_id);
            let previous = indexed.remove(path.as_os_str());
            let location =
                Location { directory_id: directory.id, parent_id: None, path, metadata, nested_volume_id };
            let is_current = |row: &LocationRow| {
                (row.location.metadata, row.location.directory_id) == (metadata, directory.id)
                    && !self.outdated_ids.contains(&row.document_id)
            };
            match previous {
                Some(row) if is_current(&row) => {
                    if row.is_unmounted || row.location.nested_volume_id != nested_volume_id {
                        let row = LocationRow { location, is_unmounted: false, ..row };
                        self.availability.remounted_files.push(row);
                    }
                }
                _ => {
                    self.changes
                        .replaced_files
                        .extend(previous.filter(|row| row.location.metadata.file_key != metadata.file_key));
                    self.changes.changed_files.push(location);
                }
            }
        }
        mounted_ids
    }

    /// Compares `skipped` with what is recorded at or below `scanned_paths`.
    fn compare_skipped_paths(
        &mut self,
        directory: &DirectoryRow,
        scanned_paths: &[&Path],
        skipped: Vec<(PathBuf, SkipReason)>,
    ) -> Result<()> {
        let mut recorded = BTreeSet::new();
        self.store.read(|db| {
            for &path in scanned_paths {
                recorded.extend(if path == directory.path {
                    skipped_files::list_directory_skipped(db, directory.id)?
                } else {
                    skipped_files::list_skipped_below(db, directory.id, path)?
                });
            }
            Ok(())
        })?;
        for (path, reason) in skipped {
            let row = SkippedRow { path, directory_id: directory.id, reason };
            if !recorded.remove(&row) {
                self.availability.skipped_files.push(row);
            }
        }
        self.availability.unskipped_files.extend(recorded);
        Ok(())
    }
}

/// Whether a file has the path of an indexed one, or its size and time under any name.
fn has_any_indexed_file(scanned: &[ScannedFile], indexed: &IndexedFiles) -> bool {
    let get_key = |metadata: FileMetadata| (metadata.size, metadata.modified);
    let keys: FxHashSet<_> = indexed.values().map(|row| get_key(row.location.metadata)).collect();
    scanned
        .iter()
        .any(|file| indexed.contains_key(file.path.as_os_str()) || keys.contains(&get_key(file.metadata)))
}
