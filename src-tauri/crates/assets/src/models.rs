//! The pinned files of the known models, and their locations.

use std::env;
use std::path::{Path, PathBuf};

use crate::download::Download;
use crate::{DownloadObserver, Error};

/// One file of one revision of a repository on Hugging Face.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ModelFile {
    /// `OWNER/NAME` and the revision.
    pub repository: (&'static str, &'static str),
    pub path: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

const MINILM: (&str, &str) = ("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9");
const MULTILINGUAL: (&str, &str) = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
);

pub const MINILM_TOKENIZER: ModelFile = ModelFile {
    repository: MINILM,
    path: "tokenizer.json",
    bytes: 711_661,
    sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
};
pub const MINILM_INT8: ModelFile = ModelFile {
    repository: MINILM,
    path: "onnx/model_quantized.onnx",
    bytes: 22_972_370,
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};
pub const MINILM_FLOAT: ModelFile = ModelFile {
    repository: ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    path: "model.safetensors",
    bytes: 90_868_376,
    sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
};
pub const MULTILINGUAL_TOKENIZER: ModelFile = ModelFile {
    repository: MULTILINGUAL,
    path: "tokenizer.json",
    bytes: 9_081_518,
    sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
};
pub const MULTILINGUAL_FLOAT: ModelFile = ModelFile {
    repository: MULTILINGUAL,
    path: "model.safetensors",
    bytes: 470_641_600,
    sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
};

/// The environment variable that names the only directory in which models are searched for and saved.
const MODELS_VARIABLE: &str = "CATCHWORD_MODELS";

impl ModelFile {
    /// Returns the file's path in a bundled directory or the download directory, if it exists.
    pub fn find(&self) -> Option<PathBuf> {
        let mut search_paths = Vec::new();
        if env::var_os(MODELS_VARIABLE).is_none() {
            search_paths = crate::list_bundled_directories("models");
        }
        search_paths.extend(get_download_directory().ok());
        search_paths.iter().find_map(|directory| self.find_in(directory))
    }

    /// Returns the file's path below `directory`, if it exists with the expected size. That detects a
    /// truncated copy; hashing on every start would be too slow.
    pub fn find_in(&self, directory: &Path) -> Option<PathBuf> {
        let path = self.get_path_in(directory);
        crate::has_file_size(&path, self.bytes).then_some(path)
    }

    fn get_path_in(&self, directory: &Path) -> PathBuf {
        let (name, revision) = self.repository;
        directory.join(name).join(revision).join(self.path)
    }

    /// Downloads the file into `directory`.
    pub fn download(&self, directory: &Path, observer: &mut dyn DownloadObserver) -> Result<PathBuf, Error> {
        self.download_from(&get_endpoint(), directory, observer)
    }

    /// [`ModelFile::download`] from the server at `endpoint`.
    pub fn download_from(
        &self,
        endpoint: &str,
        directory: &Path,
        observer: &mut dyn DownloadObserver,
    ) -> Result<PathBuf, Error> {
        self.prepare_download(endpoint, directory, observer).run()
    }

    fn prepare_download<'a>(
        &self,
        endpoint: &str,
        directory: &Path,
        observer: &'a mut dyn DownloadObserver,
    ) -> Download<'a> {
        let (name, revision) = self.repository;
        Download {
            url: format!("{}/{name}/resolve/{revision}/{}", endpoint.trim_end_matches('/'), self.path),
            bytes: self.bytes,
            sha256: self.sha256,
            destination: self.get_path_in(directory),
            observer,
            completed_bytes: 0,
            total_bytes: self.bytes,
        }
    }
}

/// Returns the paths of `files`, after downloading those that are missing. `observer` is not called if no
/// file is missing.
pub fn ensure_downloaded<const N: usize>(
    files: [ModelFile; N],
    observer: &mut dyn DownloadObserver,
) -> Result<[PathBuf; N], Error> {
    let mut paths = files.map(|file| file.find());
    let missing_files: Vec<_> = files.iter().zip(&mut paths).filter(|(_, path)| path.is_none()).collect();
    let total_bytes = missing_files.iter().map(|(file, _)| file.bytes).sum();
    let mut completed_bytes = 0;
    for (file, path) in missing_files {
        let download = file.prepare_download(&get_endpoint(), &get_download_directory()?, observer);
        *path = Some(Download { completed_bytes, total_bytes, ..download }.run()?);
        completed_bytes += file.bytes;
    }
    Ok(paths.map(Option::unwrap_or_default))
}

fn get_endpoint() -> String {
    env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into())
}

fn get_download_directory() -> Result<PathBuf, Error> {
    env::var_os(MODELS_VARIABLE)
        .map_or_else(|| crate::get_cache_directory("models"), |directory| Ok(directory.into()))
}
