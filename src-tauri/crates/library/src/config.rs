//! How one process uses a library.

use std::num::NonZero;
use std::path::PathBuf;

/// An option that is `None` comes from the library's settings.
#[derive(Debug, Clone)]
pub struct Config {
    pub directory: PathBuf,
    /// Neither creates, migrates nor changes the library. Queries still see other processes' changes.
    pub is_read_only: bool,
    pub threads: Option<NonZero<usize>>,
    pub device: Option<embedder::Device>,
    /// An executable that calls [`crate::serve_if_worker`].
    pub program: PathBuf,
}

impl Default for Config {
    fn default() -> Self {
        let chosen = std::env::var_os("CATCHWORD_LIBRARY").filter(|directory| !directory.is_empty());
        let get_default = || dirs::data_local_dir().unwrap_or_default().join("catchword").join("library");
        Self {
            directory: chosen.map_or_else(get_default, PathBuf::from),
            is_read_only: false,
            threads: None,
            device: None,
            program: std::env::current_exe().unwrap_or_default(),
        }
    }
}
