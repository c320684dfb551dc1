//! The source directories: those that the library indexes and watches.

use std::path::{Path, PathBuf};

use platform::fs::{path_from_bytes, path_to_bytes};
use serde::{Deserialize, Serialize};

use crate::connection::sql;
use crate::encoding::{decode_json, encode_json};
use crate::locations::{compute_file_key, to_unix_nanoseconds};
use crate::{Connection, DirectoryId, Error, Result, catalog};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ts_rs::TS)]
pub struct DirectoryOptions {
    /// Patterns as in `.gitignore`, in addition to the default exclusions.
    pub exclusions: Vec<String>,
    /// Whether TIFF, PNG and JPEG files are read as scans.
    pub pictures: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct DirectoryRow {
    pub id: DirectoryId,
    pub path: PathBuf,
    pub options: DirectoryOptions,
    /// The result of [`read_identity`] when it was last online. `None` accepts any volume that has entries.
    pub identity: Option<i64>,
    /// Its volume when it was last online.
    pub volume_id: Option<i64>,
    pub is_offline: bool,
}

/// Returns a key that changes when another directory replaces the one at `path`, and not with its entries.
pub fn read_identity(path: &Path) -> Option<i64> {
    let metadata = path.metadata().ok()?;
    let (inode, _) = platform::fs::get_inode_and_change_time(&metadata);
    Some(compute_file_key(inode, metadata.created().map_or(0, to_unix_nanoseconds), 0))
}

/// Lists outer directories before those inside them.
pub fn list_directories(db: &mut Connection) -> Result<Vec<DirectoryRow>> {
    let rows = db.fetch_all(sql!(
        "SELECT id, path, options, identity, root_volume_id, is_offline FROM directories ORDER BY path"
    ))?;
    let decode = |(id, path, options, identity, volume_id, is_offline): (_, _, String, _, _, _)| {
        Ok(DirectoryRow {
            id,
            path: path_from_bytes(path),
            options: decode_json(options)?,
            identity,
            volume_id,
            is_offline,
        })
    };
    rows.into_iter().map(decode).collect()
}

pub fn get_directory(db: &mut Connection, id: DirectoryId) -> Result<DirectoryRow> {
    list_directories(db)?.into_iter().find(|directory| directory.id == id).ok_or(Error::DirectoryNotFound(id))
}

/// Inserts a directory or, if `path` is one already, accepts whatever volume is there now.
pub fn upsert_directory(db: &mut Connection, path: &Path, options: &DirectoryOptions) -> Result<DirectoryId> {
    catalog::mark_changed(db)?;
    db.fetch_scalar(sql!(
        "INSERT INTO directories (path, options) VALUES (?1, ?2)
         ON CONFLICT (path) DO UPDATE SET identity = NULL, options = ?2 RETURNING id",
        path_to_bytes(path),
        encode_json(options),
    ))
}

pub fn set_directory_options(db: &mut Connection, id: DirectoryId, options: &DirectoryOptions) -> Result<()> {
    catalog::mark_changed(db)?;
    db.execute(sql!("UPDATE directories SET options = ?2 WHERE id = ?1", id, encode_json(options))).map(drop)
}

/// Stores the `identity`, `volume_id` and `is_offline` of `directory`.
pub fn set_directory_presence(db: &mut Connection, directory: &DirectoryRow) -> Result<()> {
    catalog::mark_changed(db)?;
    let DirectoryRow { id, identity, volume_id, is_offline, .. } = directory;
    db.execute(sql!(
        "UPDATE directories SET identity = ?2, is_offline = ?3, root_volume_id = ?4 WHERE id = ?1",
        id,
        identity,
        is_offline,
        volume_id
    ))
    .map(drop)
}

/// Points a directory to `path`, and merges it with any directory that is there.
pub fn set_directory_path(db: &mut Connection, id: DirectoryId, path: &Path) -> Result<()> {
    get_directory(db, id)?;
    catalog::mark_changed(db)?;
    db.execute(sql!(
        "UPDATE locations SET directory_id = ?1
         WHERE directory_id IN (SELECT id FROM directories WHERE path = ?2 AND id != ?1);
         DELETE FROM directories WHERE path = ?2 AND id != ?1;
         UPDATE directories SET path = ?2, identity = NULL, root_volume_id = NULL WHERE id = ?1",
        id,
        path_to_bytes(path),
    ))
    .map(drop)
}

/// Deletes a directory and returns its path. Its locations pass to the enclosing source directory if there
/// is one, and are deleted otherwise.
pub fn delete_directory(db: &mut Connection, id: DirectoryId) -> Result<PathBuf> {
    let path = get_directory(db, id)?.path;
    let outer =
        list_directories(db)?.into_iter().rfind(|other| other.id != id && path.starts_with(&other.path));
    if let Some(outer) = outer {
        db.execute(sql!("UPDATE locations SET directory_id = ?2 WHERE directory_id = ?1", id, outer.id))?;
    }
    db.execute(sql!("DELETE FROM directories WHERE id = ?1", id))?;
    catalog::mark_changed(db)?;
    Ok(path)
}
