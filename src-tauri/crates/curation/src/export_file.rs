//! Writes an export without destroying anything else of the user's.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use crate::citations::{BIBTEX_HEADER, RIS_HEADER};
use crate::csv_export::{CATALOGUE_HEADER, format_csv};
use crate::{Error, Result};

/// Enough for the start of any export.
const PREFIX_BYTES: u64 = 64;

/// Whether the file at `path` is empty, or starts as an export does.
fn is_replaceable(path: &Path) -> io::Result<bool> {
    let mut prefix = Vec::new();
    File::open(path)?.take(PREFIX_BYTES).read_to_end(&mut prefix)?;
    let is_catalogue = prefix.len() as u64 == PREFIX_BYTES
        && format_csv(CATALOGUE_HEADER, []).as_bytes().starts_with(&prefix);
    let compact: Vec<_> = prefix.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let starts =
        [r#"{"catchword":"#, BIBTEX_HEADER, RIS_HEADER].map(|start| start.replace(char::is_whitespace, ""));
    Ok(prefix.is_empty() || is_catalogue || starts.iter().any(|start| compact.starts_with(start.as_bytes())))
}

/// Writes to `path`, through any link. A file there is replaced only if it is an export, or if `is_forced`.
pub fn write_export_file(
    path: &Path,
    is_forced: bool,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let to_error = || store::Error::with_path(path);
    let write_through = match fs::metadata(path) {
        Ok(target) if target.is_file() && !is_forced && !is_replaceable(path).map_err(to_error())? => {
            return Err(Error::NotAnExport(path.to_owned()));
        }
        // A pipe or a device.
        Ok(target) => !target.is_file(),
        // A link to a file that does not exist yet.
        Err(_) => path.is_symlink(),
    };
    if write_through {
        let mut output = BufWriter::new(File::create(path).map_err(to_error())?);
        Ok(write(&mut output).and_then(|()| output.flush()).map_err(to_error())?)
    } else {
        Ok(store::write_file_atomically(&store::resolve_path(path), write)?)
    }
}
