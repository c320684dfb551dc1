//! The errors of the shell's commands. The page receives each as a [`Failure`] and displays its message.

use std::io;
use std::path::PathBuf;

use library::api::Failure;

use crate::drops::DropId;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Library(#[from] library::Error),
    #[error("the file dialog returned an invalid path: {0}")]
    InvalidDialogPath(#[source] Box<dyn std::error::Error + Send + Sync>),
    #[error("“{0}” is not a known model")]
    UnknownModel(String),
    #[error("could not write {}: {source}", path.display())]
    WriteFile { path: PathBuf, source: io::Error },
    #[error("no program could open {} ({source}): try Show in folder", path.display())]
    OpenFile { path: PathBuf, source: Box<tauri_plugin_opener::Error> },
    #[error("no file manager could show {} ({source})", path.display())]
    RevealFile { path: PathBuf, source: Box<tauri_plugin_opener::Error> },
    #[error("{} does not exist: connect its drive, or find its folder in the settings", .0.display())]
    MissingFile(PathBuf),
    #[error("dropped item {0} is no longer in the list: drop it again")]
    DroppedItemNotFound(DropId),
    #[error("dropped item {0} is pasted text, which has no folder")]
    DroppedItemHasNoDirectory(DropId),
    #[error("the window operation failed: {0}")]
    Window(#[from] tauri::Error),
    #[error("internal error: the response could not be serialized ({0})")]
    SerializeResponse(#[from] serde_json::Error),
    #[error("internal error ({0}): try again, or restart Catchword")]
    CommandPanicked(#[source] tauri::Error),
}

impl Error {
    /// Returns the stable code that identifies this kind of error to the page.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Library(error) => error.code(),
            Self::InvalidDialogPath(_) => "invalid-path",
            Self::UnknownModel(_) => "unknown-model",
            Self::WriteFile { .. } => "write-file",
            Self::OpenFile { .. } => "open-file",
            Self::RevealFile { .. } => "reveal-file",
            Self::MissingFile(_) => "missing-file",
            Self::DroppedItemNotFound(_) => "dropped-item-not-found",
            Self::DroppedItemHasNoDirectory(_) => "no-directory",
            Self::Window(_) => "window",
            Self::SerializeResponse(_) | Self::CommandPanicked(_) => "internal",
        }
    }
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        match error {
            Error::Library(source) => Self::from(source),
            _ => Self { code: error.code().to_owned(), message: error.to_string() },
        }
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    fn create_write_error() -> Error {
        Error::WriteFile { path: "keyphrases.csv".into(), source: io::Error::other("disk full") }
    }

    #[test]
    fn failure_serializes_as_code_and_message() {
        let actual = serde_json::to_value(Failure::from(&create_write_error())).unwrap();
        let expected = serde_json::json!({ "code": "write-file", "message": "could not write keyphrases.csv: disk full" });
        assert_eq!(actual, expected);
    }

    #[test]
    fn error_keeps_its_source() {
        assert_eq!(create_write_error().source().unwrap().to_string(), "disk full");
    }
}
