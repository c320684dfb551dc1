//! Lists the files of a source directory. Links are not followed, so each real file is met once.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use store::locations::FileMetadata;
use store::skipped_files::SkipReason;

use super::{Exclusions, Volumes};

pub struct ScannedFile {
    pub path: PathBuf,
    pub metadata: FileMetadata,
    pub volume_id: Option<i64>,
}

pub struct DirectoryWalk<'a> {
    root: &'a Path,
    exclusions: &'a Exclusions,
    /// Directories inside `root` that are source directories themselves, and the library's own.
    nested_directories: &'a [&'a Path],
    volumes: Volumes,
    pub files: Vec<ScannedFile>,
    /// What the library has recorded at or below these paths stays.
    pub skipped_paths: Vec<(PathBuf, SkipReason)>,
}

impl<'a> DirectoryWalk<'a> {
    pub fn new(
        root: &'a Path,
        exclusions: &'a Exclusions,
        nested_directories: &'a [&'a Path],
        volumes: Volumes,
    ) -> Self {
        Self { root, exclusions, nested_directories, volumes, files: Vec::new(), skipped_paths: Vec::new() }
    }

    /// Adds the files at or below `path`, unless one of its ancestors is excluded.
    pub fn walk_from(&mut self, path: &Path) {
        let mut ancestors =
            path.ancestors().skip(1).take_while(|it| it.starts_with(self.root) && *it != self.root);
        if path == self.root {
            self.walk_directory(path);
        } else if ancestors.all(|directory| self.should_enter(directory) && !directory.is_symlink()) {
            let volume_id = path.parent().and_then(|parent| self.volumes.get_id(parent));
            self.visit_entry(path.to_owned(), path.symlink_metadata(), volume_id);
        }
    }

    fn should_enter(&self, directory: &Path) -> bool {
        self.exclusions.includes_directory(directory) && !self.nested_directories.contains(&directory)
    }

    fn walk_directory(&mut self, directory: &Path) {
        match fs::read_dir(directory).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
            Ok(entries) => {
                let volume_id = self.volumes.get_id(directory);
                for entry in entries {
                    self.visit_entry(entry.path(), entry.metadata(), volume_id);
                }
            }
            Err(error) => self.record_error(directory.to_owned(), &error),
        }
    }

    fn visit_entry(&mut self, path: PathBuf, metadata: io::Result<Metadata>, volume_id: Option<i64>) {
        match metadata {
            Err(error) if self.should_enter(&path) => self.record_error(path, &error),
            Ok(metadata) if platform::fs::is_cloud_placeholder(&metadata) => {
                // Reading the signature of a file without an extension would download it.
                let is_candidate = metadata.is_dir() || reader::Format::from_path(&path).is_none();
                if self.should_enter(&path) && (is_candidate || self.exclusions.includes_file(&path)) {
                    self.skipped_paths.push((path, SkipReason::Placeholder));
                }
            }
            Ok(metadata) if metadata.is_dir() && self.should_enter(&path) => self.walk_directory(&path),
            Ok(metadata) if metadata.is_file() && self.exclusions.includes_file(&path) => {
                self.files.push(ScannedFile { path, metadata: FileMetadata::from(&metadata), volume_id });
            }
            _ => {}
        }
    }

    fn record_error(&mut self, path: PathBuf, error: &io::Error) {
        if !is_absence(error) {
            self.skipped_paths.push((path, SkipReason::Unreadable));
        }
    }
}

/// Whether `error` means that there is nothing at the path.
pub fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
