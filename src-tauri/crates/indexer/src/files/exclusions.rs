//! Which files of a source directory are indexed.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use reader::Format;
use store::directories::DirectoryOptions;

/// Hidden files, lock files, trash and installed packages. Partial downloads have no known extension.
const DEFAULT_PATTERNS: &[&str] = &[
    ".*",
    "~$*",
    "node_modules/",
    "site-packages/",
    "__pycache__/",
    "__MACOSX/",
    "*.app/",
    "$RECYCLE.BIN/",
    "System Volume Information/",
    "lost+found/",
    "@eaDir/",
];

pub struct Exclusions {
    patterns: Gitignore,
    includes_pictures: bool,
}

impl Exclusions {
    pub fn new(directory: &Path, options: &DirectoryOptions) -> Result<Self, ignore::Error> {
        let mut patterns = GitignoreBuilder::new(directory);
        for pattern in DEFAULT_PATTERNS.iter().copied().chain(options.exclusions.iter().map(String::as_str)) {
            patterns.add_line(None, pattern)?;
        }
        Ok(Self { patterns: patterns.build()?, includes_pictures: options.pictures })
    }

    pub fn includes_directory(&self, path: &Path) -> bool {
        !self.patterns.matched(path, true).is_ignore()
    }

    /// Whether a pattern excludes the file at `path`, which is inside the directory, or one of its ancestors.
    pub fn excludes_path(&self, path: &Path) -> bool {
        self.patterns.matched_path_or_any_parents(path, false).is_ignore()
    }

    pub fn includes_file(&self, path: &Path) -> bool {
        let is_included = || !self.patterns.matched(path, false).is_ignore();
        match Format::from_path(path) {
            Some(format) => (self.includes_pictures || !format.is_image()) && is_included(),
            None => lacks_extension(path) && is_included() && reader::has_document_signature(path),
        }
    }
}

/// What follows the dot in "Scan 2021.03.04" or "Dr. Smith's letter" is not an extension.
fn lacks_extension(path: &Path) -> bool {
    let suffix = path.extension().unwrap_or_default().as_encoded_bytes();
    suffix.iter().all(u8::is_ascii_digit) || suffix.contains(&b' ')
}
