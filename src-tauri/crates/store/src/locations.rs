//! Locations: the files, and the members of containers, at which documents are found.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use platform::fs::{path_from_bytes, path_to_bytes};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::connection::sql;
use crate::encoding::{deserialize_flag, deserialize_path, encode_json, get_descendant_bounds};
use crate::{Connection, ContentId, DirectoryId, DocumentId, LocationId, Result};

/// A file whose metadata is unchanged is assumed to have unchanged content.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct FileMetadata {
    pub size: i64,
    /// Nanoseconds since 1970.
    pub modified: i64,
    /// Also changes when a program sets `modified` back, or permissions change.
    pub changed: i64,
    /// The inode with the birth time, which a rename preserves and a reused inode does not. Where there are
    /// no birth times it includes `changed` instead, and a renamed file is recognised by its hash.
    pub file_key: i64,
}

impl From<&Metadata> for FileMetadata {
    fn from(metadata: &Metadata) -> Self {
        let (inode, changed) = platform::fs::get_inode_and_change_time(metadata);
        let created = metadata.created().map_or(0, to_unix_nanoseconds);
        let file_key = compute_file_key(inode, created, changed);
        let modified = metadata.modified().map_or(0, to_unix_nanoseconds);
        Self { size: metadata.len() as i64, modified, changed, file_key }
    }
}

/// `created` is zero if it is unknown.
pub(crate) fn compute_file_key(inode: i64, created: i64, changed: i64) -> i64 {
    inode.rotate_left(32) ^ if created == 0 { changed } else { created }
}

impl FileMetadata {
    /// Returns `None` if `path` cannot be accessed.
    pub fn read(path: &Path) -> Option<Self> {
        Some(Self::from(&path.metadata().ok()?))
    }

    /// Returns the fields that a move within one volume preserves.
    pub fn move_key(self) -> (i64, i64, i64) {
        (self.size, self.modified, self.file_key)
    }

    /// Whether the file system counts whole seconds, so that an edit may leave all these fields unchanged.
    pub fn has_coarse_timestamps(self) -> bool {
        self.modified % 1_000_000_000 == 0 && self.changed % 1_000_000_000 == 0
    }

    /// Makes these fields differ from the file's, so that the next scan reads it again.
    pub fn invalidate(&mut self) {
        self.changed = -1;
    }

    /// Returns the time since the last modification. A time far in the future comes from a wrong clock and
    /// not from a write in progress, so it counts as old.
    pub fn age(self) -> Duration {
        Duration::from_nanos(to_unix_nanoseconds(SystemTime::now()).abs_diff(self.modified))
    }
}

pub(crate) fn to_unix_nanoseconds(time: SystemTime) -> i64 {
    match time.duration_since(UNIX_EPOCH) {
        Ok(since) => since.as_nanos() as i64,
        Err(before) => (before.duration().as_nanos() as i64).wrapping_neg(),
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct Location {
    pub directory_id: DirectoryId,
    /// The container of which it is a member. Deleting a container deletes its members.
    pub parent_id: Option<LocationId>,
    /// For a member: the container's path, `!/` and the member's name.
    #[serde(deserialize_with = "deserialize_path")]
    pub path: PathBuf,
    pub metadata: FileMetadata,
    /// Its volume, unless that is the source directory's.
    pub nested_volume_id: Option<i64>,
}

#[derive(Debug, Deserialize)]
pub struct LocationRow {
    pub id: LocationId,
    pub document_id: DocumentId,
    pub location: Location,
    /// Its volume is no longer at its path.
    #[serde(deserialize_with = "deserialize_flag")]
    pub is_unmounted: bool,
}

/// Selects [`LocationRow`]s as JSON.
macro_rules! select_locations {
    ($rest:literal) => {
        concat!(
            "SELECT json_group_array(json_array(locations.id, locations.document_id, json_array(directory_id,
                 parent_id, CAST(locations.path AS TEXT), json_array(size, modified, changed, file_key),
                 nested_volume_id), is_unmounted)) ",
            $rest
        )
    };
}

pub fn find_location(db: &mut Connection, path: &Path) -> Result<Option<LocationRow>> {
    Ok(db
        .fetch_json_rows(sql!(select_locations!("FROM locations WHERE path = ?1"), path_to_bytes(path)))?
        .pop())
}

/// Lists the files at or below `path`, without the members of containers.
pub fn list_files_below(db: &mut Connection, path: &Path) -> Result<Vec<LocationRow>> {
    let (lower, upper) = get_descendant_bounds(path);
    db.fetch_json_rows(sql!(
        select_locations!(
            "FROM locations WHERE (path = ?1 OR path > ?2 AND path < ?3) AND +parent_id IS NULL"
        ),
        path_to_bytes(path),
        lower,
        upper
    ))
}

/// Lists the files below `path`, and those that are recorded for `id` under the path that it had earlier.
pub fn list_directory_files(db: &mut Connection, id: DirectoryId, path: &Path) -> Result<Vec<LocationRow>> {
    let (lower, upper) = get_descendant_bounds(path);
    db.fetch_json_rows(sql!(
        select_locations!(
            "FROM locations WHERE (directory_id = ?1 OR path > ?2 AND path < ?3) AND parent_id IS NULL"
        ),
        id,
        lower,
        upper
    ))
}

/// Lists one online location of each document that waits for OCR, the shortest documents first.
pub fn list_scan_locations(db: &mut Connection) -> Result<Vec<LocationRow>> {
    db.fetch_json_rows(sql!(select_locations!(
        "FROM (SELECT min(locations.id) AS location_id FROM contents JOIN locations USING (document_id)
               JOIN directories ON directories.id = directory_id WHERE ocr = 'pending' AND NOT is_offline
               AND NOT is_unmounted GROUP BY contents.id ORDER BY page_count)
         CROSS JOIN locations ON locations.id = location_id"
    )))
}

/// Records a document at each location. Returns, for each, the document that was at its path before.
pub fn upsert_locations(
    db: &mut Connection,
    locations: &[(&Location, DocumentId)],
) -> Result<Vec<Option<DocumentId>>> {
    let paths = || locations.iter().map(|(location, _)| path_to_bytes(&location.path));
    let previous: Vec<(Vec<u8>, DocumentId)> = db.fetch_with_rows(
        "SELECT path, document_id FROM locations WHERE path IN ($ROWS)",
        paths().map(|path| (path,)),
    )?;
    let previous = FxHashMap::from_iter(previous);
    db.execute_with_rows(
        "INSERT INTO locations (directory_id, parent_id, document_id, path, size, modified, changed, file_key,
             nested_volume_id)
         $ROWS ON CONFLICT (path) DO UPDATE SET directory_id = excluded.directory_id,
             parent_id = excluded.parent_id, document_id = excluded.document_id, size = excluded.size,
             modified = excluded.modified, changed = excluded.changed, file_key = excluded.file_key,
             nested_volume_id = excluded.nested_volume_id, is_unmounted = 0",
        locations.iter().map(|&(location, document_id)| {
            let Location { directory_id, parent_id, nested_volume_id, .. } = *location;
            let FileMetadata { size, modified, changed, file_key } = location.metadata;
            let path = path_to_bytes(&location.path);
            (directory_id, parent_id, document_id, path, size, modified, changed, file_key, nested_volume_id)
        }),
    )?;
    Ok(paths().map(|path| previous.get(path).copied()).collect())
}

/// Stores the `nested_volume_id` and `is_unmounted` of each of `rows`.
pub fn set_location_volumes(db: &mut Connection, rows: &[LocationRow]) -> Result<()> {
    db.execute_with_rows(
        "UPDATE locations SET nested_volume_id = column2, is_unmounted = column3 FROM ($ROWS) WHERE id = column1",
        rows.iter().map(|row| (row.id, row.location.nested_volume_id, row.is_unmounted)),
    )
}

pub fn delete_locations(db: &mut Connection, ids: &[LocationId]) -> Result<()> {
    db.execute(sql!("DELETE FROM locations WHERE id IN (SELECT value FROM json_each(?1))", encode_json(ids)))
        .map(drop)
}

/// Lists a document's paths, those that are online first.
pub fn list_document_paths(db: &mut Connection, id: DocumentId) -> Result<Vec<PathBuf>> {
    let rows: Vec<(Vec<u8>,)> = db.fetch_all(sql!(
        "SELECT locations.path FROM locations JOIN directories ON directories.id = directory_id
         WHERE document_id = ?1 ORDER BY is_offline OR is_unmounted, locations.path",
        id
    ))?;
    Ok(rows.into_iter().map(|(path,)| path_from_bytes(path)).collect())
}

#[derive(Deserialize)]
pub struct ContentPath {
    #[serde(deserialize_with = "deserialize_path")]
    pub path: PathBuf,
    pub content_id: ContentId,
}

/// Lists up to `limit` locations whose paths sort after `after`, in order.
pub fn list_paths_after(db: &mut Connection, after: &Path, limit: u32) -> Result<Vec<ContentPath>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(json_array(CAST(path AS TEXT), content_id)) FROM (
             SELECT path, contents.id AS content_id FROM locations
             CROSS JOIN contents USING (document_id) WHERE path > ?1 ORDER BY path LIMIT ?2)",
        path_to_bytes(after),
        limit
    ))
}

/// Visits all locations in the order of their paths, a bounded page at a time.
pub fn for_each_path_page(db: &mut Connection, mut visit: impl FnMut(Vec<ContentPath>)) -> Result<()> {
    const PAGE_SIZE: u32 = 4_096;
    let mut after = PathBuf::new();
    loop {
        let page = list_paths_after(db, &after, PAGE_SIZE)?;
        let Some(last) = page.last() else { return Ok(()) };
        after.clone_from(&last.path);
        visit(page);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reused_inode_has_another_file_key_with_or_without_birth_times() {
        assert_ne!(compute_file_key(7, 100, 100), compute_file_key(7, 200, 200));
        assert_ne!(compute_file_key(7, 0, 100), compute_file_key(7, 0, 200));
    }

    #[test]
    fn a_rename_preserves_a_file_key_that_has_a_birth_time() {
        assert_eq!(compute_file_key(7, 100, 100), compute_file_key(7, 100, 200));
    }
}
