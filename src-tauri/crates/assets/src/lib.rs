//! The files that Catchword needs besides its executables: native libraries and models.
//!
//! Each is pinned by version and SHA-256. Set-up and installers put them beside the executables; a model
//! that is not there is downloaded on first use.

mod checksum;
#[cfg(feature = "models")]
mod download;
pub mod fetch;
#[cfg(feature = "models")]
pub mod models;
pub mod native;
#[cfg(feature = "models")]
mod range_request;

use std::path::{Path, PathBuf};
use std::{env, io};

pub use checksum::compute_sha256;
#[cfg(feature = "models")]
pub use download::DownloadObserver;
pub use native::find_native_library;

/// The environment variable that names a directory which contains `native` and `models`.
pub const ASSETS_VARIABLE: &str = "CATCHWORD_ASSETS";

/// A failure to find, download or unpack an asset. Each message includes that of its source.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "the {name} library is missing: run `cargo xtask build`, or install Catchword as its README says"
    )]
    MissingLibrary { name: String },
    #[error(
        "could not download {url} ({source}). Connect to the internet once and try again, or save that file as {}",
        destination.display()
    )]
    Download { url: String, destination: PathBuf, source: io::Error },
    #[error("{url} does not match its pinned SHA-256, so it was discarded: try again, or on another network")]
    ChecksumMismatch { url: String },
    #[error("the download was cancelled")]
    Cancelled,
    #[error("could not write to {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("the cache directory is unknown, since this account has no home directory")]
    NoCacheDirectory,
}

/// Lists the candidates for the bundled asset directory `name`: in [`ASSETS_VARIABLE`], then relative to
/// the executable.
fn list_bundled_directories(name: &str) -> Vec<PathBuf> {
    // A build or a Windows installation, a Linux package, a macOS bundle.
    const RELATIVE_PATHS: [&str; 3] = [".", "../lib/Catchword", "../Resources"];
    let mut roots = Vec::new();
    if let Some(directory) = env::var_os(ASSETS_VARIABLE).filter(|value| !value.is_empty()) {
        roots.push(PathBuf::from(directory));
    }
    if let Ok(executable) = platform::process::get_executable_path() {
        roots.extend(RELATIVE_PATHS.map(|path| executable.with_file_name(path)));
    }
    roots.iter().map(|root| root.join(name)).collect()
}

/// Returns the subdirectory `name` of the user's cache directory for Catchword, without creating it.
pub fn get_cache_directory(name: &str) -> Result<PathBuf, Error> {
    Ok(dirs::cache_dir().ok_or(Error::NoCacheDirectory)?.join("catchword").join(name))
}

fn has_file_size(path: &Path, expected_bytes: u64) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.len() == expected_bytes)
}
