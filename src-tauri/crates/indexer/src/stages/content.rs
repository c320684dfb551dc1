//! Converts a reader's result to what the store takes. This needs no database, so workers do it in parallel.

use std::path::Path;

use language::search_tokens::TokenizedText;
use reader::{Format, ParsedDocument};
use store::contents::{NewContent, OcrState, ReadFailure, RetryPolicy};
use store::texts::EncodedText;

pub struct PreparedContent {
    pub content: NewContent,
    pub tokens: TokenizedText,
}

impl PreparedContent {
    pub fn new(path: &Path, result: Result<ParsedDocument, reader::Error>) -> Self {
        let mut parsed = match result {
            Ok(parsed) => parsed,
            Err(error) => {
                let format = Format::from_path(path).map_or("", |format| format.name());
                let content =
                    NewContent { format, failure: Some(describe_failure(&error)), ..NewContent::default() };
                return Self { content, tokens: TokenizedText::default() };
            }
        };
        let (language, metadata) = metadata::describe_document(&mut parsed);
        let ParsedDocument { text, format, page_count, needs_ocr, .. } = parsed;
        let EncodedText { chunks, tokens } = EncodedText::new(&text);
        let content = NewContent {
            format: format.name(),
            language,
            metadata,
            title: text.title,
            author: text.author,
            date: text.date,
            word_count: tokens.word_count,
            page_count,
            ocr: needs_ocr.then_some(OcrState::Pending),
            failure: None,
            chunks,
        };
        Self { content, tokens }
    }
}

pub fn get_reader_key() -> String {
    format!("{} metadata/{}", store::cache_keys::make_reader_key(reader::VERSION), metadata::VERSION)
}

fn describe_failure(error: &reader::Error) -> ReadFailure {
    tracing::warn!(code = error.code(), "a file could not be read");
    let retry = match error.code() {
        "unreadable" => RetryPolicy::Always,
        // A busy machine can cause a timeout.
        "timeout" => RetryPolicy::Once,
        _ => RetryPolicy::Never,
    };
    ReadFailure { code: error.code(), message: error.to_string(), retry }
}
