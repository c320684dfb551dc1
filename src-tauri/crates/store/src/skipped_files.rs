//! The files and directories that a scan found and could not index, each with the cause.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use platform::fs::path_to_bytes;
use serde::{Deserialize, Serialize};

use crate::connection::sql;
use crate::encoding::{deserialize_path, get_descendant_bounds};
use crate::{Connection, DirectoryId, Result, catalog};

/// The names are stored, and are part of the public interface.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum SkipReason {
    /// A directory could not be listed, or an entry's metadata could not be read.
    Unreadable,
    /// The content is in cloud storage only.
    Placeholder,
}

impl SkipReason {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreadable => "unreadable",
            Self::Placeholder => "placeholder",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct SkippedRow {
    #[serde(deserialize_with = "deserialize_path")]
    pub path: PathBuf,
    pub directory_id: DirectoryId,
    pub reason: SkipReason,
}

/// Selects [`SkippedRow`]s as JSON, in the order of their paths.
macro_rules! select_skipped {
    ($condition:literal) => {
        concat!(
            "SELECT json_group_array(json_array(CAST(path AS TEXT), directory_id, reason) ORDER BY path)
             FROM skipped_files ",
            $condition
        )
    };
}

pub fn list_skipped(db: &mut Connection) -> Result<Vec<SkippedRow>> {
    db.fetch_json_rows(sql!(select_skipped!("")))
}

pub fn list_directory_skipped(db: &mut Connection, id: DirectoryId) -> Result<Vec<SkippedRow>> {
    db.fetch_json_rows(sql!(select_skipped!("WHERE directory_id = ?1"), id))
}

/// Lists the rows of directory `id` at or below `path`.
pub fn list_skipped_below(db: &mut Connection, id: DirectoryId, path: &Path) -> Result<Vec<SkippedRow>> {
    let (lower, upper) = get_descendant_bounds(path);
    db.fetch_json_rows(sql!(
        select_skipped!("WHERE (path = ?1 OR path > ?2 AND path < ?3) AND directory_id = ?4"),
        path_to_bytes(path),
        lower,
        upper,
        id
    ))
}

pub fn count_skipped(db: &mut Connection) -> Result<BTreeMap<SkipReason, u32>> {
    let counts: Vec<(SkipReason, u32)> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(json_array(reason, row_count))
         FROM (SELECT reason, count(*) AS row_count FROM skipped_files GROUP BY reason)"
    ))?;
    Ok(counts.into_iter().collect())
}

/// Deletes `removed`, and then inserts `added`.
pub fn update_skipped(db: &mut Connection, removed: &[SkippedRow], added: &[SkippedRow]) -> Result<()> {
    db.execute_with_rows(
        "DELETE FROM skipped_files WHERE path IN ($ROWS)",
        removed.iter().map(|row| (path_to_bytes(&row.path),)),
    )?;
    db.execute_with_rows(
        "INSERT OR REPLACE INTO skipped_files (path, directory_id, reason) $ROWS",
        added.iter().map(|row| (path_to_bytes(&row.path), row.directory_id, row.reason.name())),
    )?;
    catalog::mark_changed(db).map(drop)
}
