//! Copies of the database: as it was before a migration, or when it was found corrupted.

use std::fs;
use std::path::{Path, PathBuf};

use crate::connection::sql;
use crate::files::{create_private_directory, open_private_file, remove_directory};
use crate::open::DATABASE_FILE;
use crate::{Connection, Error, Result};

const COPIES_DIRECTORY: &str = "copies";
const QUARANTINE_PREFIX: &str = "damaged";
const MIGRATION_PREFIX: &str = "version";

/// Returns the copy's directory. If it fails, it leaves nothing.
pub(crate) fn copy_before_migration(db: &mut Connection, directory: &Path, version: i64) -> Result<PathBuf> {
    let destination = create_copy_directory(directory, &format!("{MIGRATION_PREFIX}-{version}"))?;
    let copy = destination.join(DATABASE_FILE);
    let result = open_private_file(&copy)
        .and_then(|_| db.execute(sql!("VACUUM INTO ?1", copy.to_string_lossy().into_owned())));
    if result.is_err() {
        remove_directory(&destination)?;
    }
    result.map(|_| destination)
}

pub(crate) fn quarantine_database(directory: &Path) -> Result<PathBuf> {
    let destination = create_copy_directory(directory, QUARANTINE_PREFIX)?;
    // The log moves first: a new database must never meet the old one's.
    let [log, log_index] = ["wal", "shm"].map(|suffix| format!("{DATABASE_FILE}-{suffix}"));
    for name in [&log, &log_index, DATABASE_FILE] {
        let path = directory.join(name);
        if path.exists() {
            fs::rename(&path, destination.join(name)).map_err(Error::with_path(&path))?;
        }
    }
    Ok(destination)
}

/// Creates a directory with an unused number, so that no copy overwrites another.
fn create_copy_directory(directory: &Path, prefix: &str) -> Result<PathBuf> {
    let copies = directory.join(COPIES_DIRECTORY);
    let mut candidates = (1..).map(|number| copies.join(format!("{prefix}-{number}")));
    let copy = candidates.find(|copy| !copy.exists()).expect("the range is unbounded");
    create_private_directory(&copies)?;
    create_private_directory(&copy)?;
    Ok(copy)
}

/// Removes the copies that Catchword made. Anything else in `copies/` is the user's.
pub(crate) fn remove_copies(directory: &Path) -> Result<()> {
    let copies = directory.join(COPIES_DIRECTORY);
    for entry in fs::read_dir(&copies).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let prefix =
            name.to_str().unwrap_or_default().trim_end_matches(|c: char| c == '-' || c.is_ascii_digit());
        if [QUARANTINE_PREFIX, MIGRATION_PREFIX].contains(&prefix)
            && entry.path().join(DATABASE_FILE).exists()
        {
            remove_directory(&entry.path())?;
            // Fails while anything else is in it.
            fs::remove_dir(&copies).ok();
        }
    }
    Ok(())
}
