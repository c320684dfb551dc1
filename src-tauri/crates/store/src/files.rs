//! File system operations on the library's directory.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

pub(crate) const TEMPORARY_FILE_PREFIX: &str = ".catchword-temporary-";

/// Returns `path` as the library records it: absolute, with links resolved as far as it exists.
pub fn resolve_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolve_from = |base: &Path| {
        let rest = path.strip_prefix(base).ok()?;
        Some(dunce::canonicalize(base).ok()?.components().chain(rest.components()).collect())
    };
    path.ancestors().find_map(resolve_from).unwrap_or(path.clone())
}

/// Replaces the file at `path` with what `write` writes, so that a crash leaves the old content or the new.
/// A crash can also leave a file whose name starts with [`TEMPORARY_FILE_PREFIX`].
pub fn write_file_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let replace = || {
        let path = std::path::absolute(path)?;
        let file = NamedTempFile::with_prefix_in(TEMPORARY_FILE_PREFIX, path.parent().unwrap_or(&path))?;
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        let file = writer.into_inner()?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    replace().map_err(Error::with_path(path))
}

/// Removes the files in `directory` whose names start with `prefix`, as far as the system allows.
pub(crate) fn remove_files_with_prefix(directory: &Path, prefix: &str) -> Result<()> {
    for entry in fs::read_dir(directory).map_err(Error::with_path(directory))?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(prefix) {
            fs::remove_file(entry.path()).ok();
        }
    }
    Ok(())
}

pub(crate) fn open_private_file(path: &Path) -> Result<fs::File> {
    platform::fs::open_private_file(path).map_err(Error::with_path(path))
}

/// Creates `directory` for its owner alone. One that already has entries keeps its permissions, since it
/// may be the user's; the library's files in it are private anyway.
pub(crate) fn create_private_directory(directory: &Path) -> Result<()> {
    let create = || {
        fs::create_dir_all(directory)?;
        if fs::read_dir(directory)?.next().is_none() {
            platform::fs::make_directory_private(directory)?;
        }
        Ok(())
    };
    create().map_err(Error::with_path(directory))
}

/// Removes `directory` with all that it holds, if it exists.
pub(crate) fn remove_directory(directory: &Path) -> Result<()> {
    match fs::remove_dir_all(directory) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result.map_err(Error::with_path(directory)),
    }
}
