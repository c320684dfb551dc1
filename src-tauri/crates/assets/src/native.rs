//! ONNX Runtime and PDFium, which are loaded at run time.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::Error;

pub const ONNX_RUNTIME_VERSION: &str = "1.27.0";
pub const PYPDFIUM2_VERSION: &str = "5.16.1";

/// File names and contents.
type EmbeddedLibraries = &'static [(&'static str, &'static [u8])];

static EMBEDDED_LIBRARIES: OnceLock<EmbeddedLibraries> = OnceLock::new();

/// Registers the `libraries` that are embedded in this executable, since `cargo install` installs no
/// other file. [`crate::fetch::prepare_embedded_libraries`] generates the argument.
pub fn register_embedded_libraries(libraries: EmbeddedLibraries) {
    EMBEDDED_LIBRARIES.get_or_init(|| libraries);
}

/// Returns the path of the native library `name`: `pdfium` or `onnxruntime`. Embedded libraries are
/// unpacked into the cache directory first.
pub fn find_native_library(name: &str) -> Result<PathBuf, Error> {
    let file_name = format!("{DLL_PREFIX}{name}{DLL_SUFFIX}");
    if let Some(libraries) = EMBEDDED_LIBRARIES.get() {
        let directory = crate::get_cache_directory("native")?.join(format_versions());
        unpack_libraries(libraries, &directory)
            .map_err(|source| Error::Write { path: directory.clone(), source })?;
        return Ok(directory.join(file_name));
    }
    let mut paths =
        crate::list_bundled_directories("native").into_iter().map(|directory| directory.join(&file_name));
    paths.find(|path| path.is_file()).ok_or_else(|| Error::MissingLibrary { name: name.to_owned() })
}

pub(crate) fn format_versions() -> String {
    format!("onnxruntime-{ONNX_RUNTIME_VERSION}-pypdfium2-{PYPDFIUM2_VERSION}")
}

/// Writes each of `libraries` that `directory` lacks. The write is atomic, since several processes may
/// start concurrently.
fn unpack_libraries(libraries: EmbeddedLibraries, directory: &Path) -> io::Result<()> {
    for (name, content) in libraries {
        let is_unpacked = || crate::has_file_size(&directory.join(name), content.len() as u64);
        if !is_unpacked() {
            std::fs::create_dir_all(directory)?;
            let mut file = tempfile::NamedTempFile::new_in(directory)?;
            file.write_all(content)?;
            file.as_file().sync_all()?;
            // Windows refuses to replace the copy that another process has already loaded.
            if let Err(error) = file.persist(directory.join(name))
                && !is_unpacked()
            {
                return Err(error.into());
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn unpacking_restores_missing_and_truncated_libraries() {
        let root = tempfile::tempdir().unwrap();
        let directory = root.path().join("native");
        let libraries: super::EmbeddedLibraries = &[("one", b"first"), ("two", b"second")];
        super::unpack_libraries(libraries, &directory).unwrap();
        fs::remove_file(directory.join("one")).unwrap();
        fs::write(directory.join("two"), "sec").unwrap();
        super::unpack_libraries(libraries, &directory).unwrap();
        for (name, content) in libraries {
            assert_eq!(fs::read(directory.join(name)).unwrap(), *content);
        }
        assert_eq!(fs::read_dir(directory).unwrap().count(), 2);
    }
}
