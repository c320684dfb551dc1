//! The errors of edits.

use std::path::PathBuf;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error("Unsorted cannot be renamed: move its documents to a topic")]
    UnsortedRenamed,
    #[error("“{0}” cannot be nested under itself")]
    NestedInItself(String),
    #[error("“{0}” is hidden, and cannot be merged with a visible tag: unhide it first")]
    HiddenTagMerged(String),
    #[error("the parent tag “{0}” is hidden: unhide that")]
    HiddenByAncestor(String),
    #[error("“{0}” has not been merged or renamed")]
    NotMerged(String),
    #[error("“{value}” is not {expected}")]
    InvalidValue { value: String, expected: String },
    #[error("a value can have at most {0} characters")]
    ValueTooLong(usize),
    #[error("no document is from “{0}”")]
    IssuerNotFound(String),
    #[error("no rule gives the tag “{0}”")]
    RuleNotFound(String),
    #[error("a rule needs a query")]
    BlankRule,
    #[error("there is no saved search “{0}”")]
    SearchNotFound(String),
    #[error("{} exists and is not an export, so it was not replaced: choose another name", .0.display())]
    NotAnExport(PathBuf),
}

impl Error {
    /// Returns a code that is stable between releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Store(error) => error.code(),
            Self::NotMerged(_)
            | Self::IssuerNotFound(_)
            | Self::RuleNotFound(_)
            | Self::SearchNotFound(_) => "not-found",
            Self::NotAnExport(_) => "exists",
            _ => "invalid",
        }
    }
}
