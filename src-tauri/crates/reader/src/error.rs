//! The reasons why a file could not be read. The messages are shown to the user.
//!
//! Errors cross the process boundary, so they are serializable and keep their sources as a [`Cause`].

use std::io;

use platform::programs::TESSERACT_INSTALL_COMMAND;
use serde::{Deserialize, Serialize};

use crate::Format;
use crate::limits::{MAX_DECOMPRESSED_BYTES, MAX_IMAGE_PIXELS, MAX_NESTING_DEPTH, MAX_TEXT_BYTES};

/// The maximum length of file-controlled text in an error.
const MAX_DETAIL_CHARS: usize = 160;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    #[error("the file is encrypted: save a copy without its password or copy protection")]
    Encrypted,
    #[error("the file is empty")]
    Empty,
    #[error("the file contains no text")]
    NoText,
    #[error("the file is truncated: its end is missing")]
    Truncated,
    /// `source` is the parser's error. It can quote the document, so it must not be logged.
    #[error("the file is corrupted: {defect}")]
    Corrupted { defect: Defect, source: Option<Cause> },
    #[error("unsupported format: the file is {0}")]
    Unsupported(UnsupportedKind),
    #[error("the file is too large: {0}")]
    TooLarge(ExceededLimit),
    /// Holds the timeout in seconds.
    #[error("reading timed out: it made no progress for {0} seconds")]
    Timeout(u64),
    #[error("the reader crashed on this file ({0})")]
    Crashed(Crash),
    #[error("this scan needs OCR, and Tesseract is not installed: run `{TESSERACT_INSTALL_COMMAND}`")]
    NeedsOcr,
    /// `os_code` is the value of [`io::Error::raw_os_error`].
    #[error("the file could not be opened: {cause}")]
    Unreadable { os_code: Option<i32>, cause: Cause },
    #[error("reading was cancelled")]
    Cancelled,
    /// The installation is broken, and the file may be valid.
    #[error(transparent)]
    Setup(SetupError),
}

/// The message of another library's error.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("{0}")]
pub struct Cause(pub(crate) String);

/// What is wrong with a corrupted file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Defect {
    #[error("its header contains only zero bytes")]
    ZeroedHeader,
    #[error("it lacks the signature of a .{} file", .0.name())]
    MissingSignature(Format),
    #[error("it starts as text and continues as binary data")]
    BinaryData,
    #[error("its contents cannot be decompressed")]
    InvalidArchive,
    #[error("its directory of streams cannot be parsed")]
    InvalidStreamDirectory,
    #[error("its main part is missing")]
    MissingMainPart,
    #[error("its part {0} is missing")]
    MissingPart(String),
    #[error("its part {0} exceeds its declared size")]
    OversizedPart(String),
    #[error("its XML is malformed")]
    MalformedXml,
    #[error("its contents cannot be parsed")]
    InvalidContent,
    #[error("part of its text is missing")]
    MissingText,
    #[error("some of its cells are missing")]
    MissingCells,
    #[error("its sheet {0} cannot be parsed")]
    InvalidSheet(String),
    #[error("it has no mail headers")]
    MissingMailHeaders,
    #[error("its page tree cannot be parsed")]
    InvalidPageTree,
    #[error("none of its pages can be loaded")]
    NoLoadablePages,
    #[error("a page cannot be rendered")]
    UnrenderablePage,
    #[error("its image cannot be decoded")]
    InvalidImage,
    #[error("Tesseract cannot open its image")]
    ImageRejectedByOcr,
}

/// What an unsupported file was identified as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum UnsupportedKind {
    #[error("a directory or a device")]
    NotRegularFile,
    #[error("neither text nor a known document format")]
    UnknownBinary,
    #[error("a ZIP archive")]
    ZipArchive,
    #[error("a Microsoft compound file, but not a Word, Excel or PowerPoint document")]
    OtherCompoundFile,
    #[error("older than Word 6")]
    ObsoleteWord,
    #[error("from an obsolete version of Office")]
    ObsoleteOffice,
    #[error("a WordPerfect document")]
    WordPerfect,
    #[error("PostScript")]
    PostScript,
    #[error("not a PDF or an image, so it has no pages to render")]
    NotRenderable,
    #[error("a TIFF whose colour type cannot be rendered")]
    TiffColourType,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum ExceededLimit {
    #[error("its size exceeds {} MB", MAX_TEXT_BYTES >> 20)]
    FileSize,
    #[error("its text exceeds {} MB", MAX_TEXT_BYTES >> 20)]
    TextSize,
    #[error("its decompressed size exceeds {} MB", MAX_DECOMPRESSED_BYTES >> 20)]
    DecompressedSize,
    #[error("its decompressed content exceeds a limit of the Office parser")]
    OfficeParser,
    #[error("a page has more than {} million pixels", MAX_IMAGE_PIXELS / 1_000_000)]
    PixelCount,
    #[error("its attachments are nested more than {} deep", MAX_NESTING_DEPTH)]
    NestingDepth,
    #[error("reading it needs more than {} MB of memory", .max_bytes >> 20)]
    Memory { max_bytes: u64 },
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Crash {
    /// `location` is a source file name and line number.
    #[error("a panic at {location}")]
    Panic { location: String },
    /// Holds the worker's exit status or, without one, the pipe's error.
    #[error("{0}")]
    Worker(Cause),
    /// Holds Tesseract's exit status.
    #[error("Tesseract, {0}")]
    Tesseract(Cause),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum SetupError {
    #[error("could not start {program} to read files: {cause}")]
    WorkerSpawn { program: String, cause: Cause },
    #[error("{0}")]
    PdfiumUnavailable(Cause),
    #[error("could not load {path}: {cause}")]
    PdfiumLoad { path: String, cause: Cause },
}

impl Error {
    /// Returns a stable identifier for the kind of error.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Encrypted => "encrypted",
            Self::Empty | Self::NoText => "empty",
            Self::Truncated | Self::Corrupted { .. } => "damaged",
            Self::Unsupported(_) => "unsupported",
            Self::TooLarge(_) => "too-large",
            Self::Timeout(_) => "timeout",
            Self::Crashed(_) => "crashed",
            Self::NeedsOcr => "needs-ocr",
            Self::Unreadable { .. } => "unreadable",
            Self::Cancelled => "cancelled",
            Self::Setup(_) => "setup",
        }
    }
}

impl Defect {
    /// Returns an [`Error::Corrupted`] whose source is the parser's error `source`.
    pub(crate) fn with_source(self, source: impl std::error::Error) -> Error {
        Error::Corrupted { defect: self, source: Some(Cause(sanitize_detail(&source.to_string()))) }
    }
}

/// Truncates file-controlled text, such as a part's name, and removes its control characters.
pub(crate) fn sanitize_detail(detail: &str) -> String {
    detail.chars().filter(|c| !c.is_control()).take(MAX_DETAIL_CHARS).collect()
}

impl From<Defect> for Error {
    fn from(defect: Defect) -> Self {
        Self::Corrupted { defect, source: None }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Unreadable { os_code: error.raw_os_error(), cause: Cause(error.to_string()) }
    }
}

impl From<worker::Error> for Error {
    fn from(error: worker::Error) -> Self {
        match error {
            worker::Error::Spawn { program, source } => Self::Setup(SetupError::WorkerSpawn {
                program: program.display().to_string(),
                cause: Cause(source.to_string()),
            }),
            worker::Error::Crashed { status: Some(status), .. } => {
                Self::Crashed(Crash::Worker(Cause(status.to_string())))
            }
            worker::Error::Crashed { status: None, source } | worker::Error::InvalidMessage { source } => {
                Self::Crashed(Crash::Worker(Cause(source.to_string())))
            }
            worker::Error::Timeout { timeout } => Self::Timeout(timeout.as_secs()),
            worker::Error::Cancelled => Self::Cancelled,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn corruption_error_keeps_a_sanitized_source_out_of_its_message() {
        let error = Defect::MalformedXml.with_source(io::Error::other(format!("\x1b{}", "x".repeat(500))));
        assert_eq!(error.to_string(), "the file is corrupted: its XML is malformed");
        assert_eq!(error.source().unwrap().to_string(), "x".repeat(MAX_DETAIL_CHARS));
    }
}
