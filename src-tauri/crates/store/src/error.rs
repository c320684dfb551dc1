//! The store's errors. Users see each message, followed by its sources.

use std::io;
use std::path::{Path, PathBuf};

use libsqlite3_sys::{
    SQLITE_BUSY, SQLITE_CORRUPT, SQLITE_FULL, SQLITE_IOERR, SQLITE_NOTADB, SQLITE_READONLY,
};
use tantivy::TantivyError;

use crate::export::{MAX_IMPORT_BYTES, MAX_IMPORT_RECORDS};
use crate::names::MAX_NAME_CHARS;
use crate::{DirectoryId, DocumentId, TopicId};

pub type Result<T, E = Error> = std::result::Result<T, E>;
type Source = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the library is corrupted; start Catchword again, and it is rebuilt with your tags")]
    Corrupted(#[source] Source),
    #[error("a stored value cannot be decoded; start Catchword again, and it is computed again")]
    Undecodable(#[source] Source),
    #[error("another Catchword has rebuilt the library; try again")]
    Replaced,
    #[error("{} was written by a newer Catchword: update Catchword to open it", .0.display())]
    NewerFormat(PathBuf),
    #[error("{} has no library in the current format, and cannot be created or migrated read-only", .0.display())]
    NeedsMigration(PathBuf),
    #[error("the library is open read-only: by --read-only, or because its disk is full or write-protected")]
    ReadOnly,
    #[error("the library could not be written; free some disk space, then try again")]
    Disk(#[source] Source),
    #[error("another Catchword is writing to the library: try again in a moment")]
    Busy,
    #[error("a statement on the library's database failed")]
    Database(#[source] sqlx::Error),
    #[error("the search index failed; try again, and it is rebuilt")]
    SearchIndex(#[source] TantivyError),
    #[error("{}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{} is not an export of Catchword's decisions", path.display())]
    InvalidExport { path: PathBuf, source: Source },
    #[error("{} is past the limit for an import: {} MB, or {MAX_IMPORT_RECORDS} documents and decisions",
.0.display(), MAX_IMPORT_BYTES / 1_000_000)]
    ImportTooLarge(PathBuf),
    #[error("the backup cannot be restored; move it away to start with an empty library")]
    InvalidBackup(#[source] Box<Error>),
    #[error("a name cannot be blank")]
    BlankName,
    #[error("a name can have at most {MAX_NAME_CHARS} characters")]
    NameTooLong,
    #[error("document {0} is not in the library")]
    DocumentNotFound(DocumentId),
    #[error("{} is not in the library", .0.display())]
    PathNotFound(PathBuf),
    #[error("folder {0} is not in the library")]
    DirectoryNotFound(DirectoryId),
    #[error("the tag “{0}” is not in the library")]
    TagNotFound(String),
    #[error("topic {0} is not in the library")]
    TopicNotFound(TopicId),
}

impl Error {
    /// Returns a function for `map_err` that attaches `path` to an I/O error.
    pub fn with_path(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| match source.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
                Self::Disk(source.into())
            }
            _ => Self::Io { path: path.to_owned(), source },
        }
    }

    pub(crate) fn corrupted(source: impl Into<Source>) -> Self {
        Self::Corrupted(source.into())
    }

    pub(crate) fn undecodable(source: impl Into<Source>) -> Self {
        Self::Undecodable(source.into())
    }

    /// Returns a code that is stable between releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Corrupted(_) | Self::Undecodable(_) | Self::Replaced => "damaged-library",
            Self::NewerFormat(_) => "newer-library",
            Self::NeedsMigration(_) | Self::ReadOnly => "read-only",
            Self::Disk(_) => "disk",
            Self::Busy => "busy",
            Self::Database(_) | Self::SearchIndex(_) => "database",
            Self::Io { .. } => "file",
            Self::BlankName
            | Self::NameTooLong
            | Self::InvalidExport { .. }
            | Self::ImportTooLarge(_)
            | Self::InvalidBackup(_) => "invalid",
            Self::DocumentNotFound(_)
            | Self::PathNotFound(_)
            | Self::DirectoryNotFound(_)
            | Self::TagNotFound(_)
            | Self::TopicNotFound(_) => "not-found",
        }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        // The low byte of an extended result code is the primary code.
        let code = error.as_database_error().and_then(|error| error.code()?.parse::<i32>().ok());
        match code.map(|code| code & 0xff) {
            Some(SQLITE_CORRUPT | SQLITE_NOTADB) => Self::corrupted(error),
            Some(SQLITE_FULL | SQLITE_IOERR) => Self::Disk(error.into()),
            Some(SQLITE_BUSY) => Self::Busy,
            Some(SQLITE_READONLY) => Self::ReadOnly,
            None if matches!(error, sqlx::Error::ColumnDecode { .. }) => Self::undecodable(error),
            _ => Self::Database(error),
        }
    }
}

impl From<TantivyError> for Error {
    fn from(error: TantivyError) -> Self {
        match &error {
            TantivyError::IoError(source)
                if matches!(
                    source.kind(),
                    io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge
                ) =>
            {
                Self::Disk(error.into())
            }
            _ => Self::SearchIndex(error),
        }
    }
}

text::api_types! {
    /// An error as the window receives it: a stable code, and a message that says what to do.
    pub struct Failure {
        pub code: String,
        pub message: String,
    }
}

impl Failure {
    pub fn new(code: &str, error: &dyn std::error::Error) -> Self {
        Self { code: code.to_owned(), message: format_error_chain(error) }
    }
}

/// Joins the messages of `error` and of its sources, without those that an outer message already includes.
pub fn format_error_chain(error: &dyn std::error::Error) -> String {
    let mut message = error.to_string();
    for source in std::iter::successors(error.source(), |source| source.source()).map(ToString::to_string) {
        if !message.contains(&source) {
            message = format!("{message}: {source}");
        }
    }
    message
}
