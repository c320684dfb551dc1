//! The full-text index: a tantivy index that is derived from the database.
//!
//! Each write transaction logs the contents that it changes in `search_changes`. [`SearchIndexWriter`]
//! applies the log, commits the id of the last entry with the index, and then trims the log. After a crash
//! the next writer or reader therefore finds what is missing. An index that does not continue this
//! database's log is rebuilt from the stored text.

mod merge_policy;
mod phrases;
mod reader;
mod writer;

use std::path::Path;

pub use reader::{IndexedContent, Pattern, SearchIndexReader};
use serde::{Deserialize, Serialize};
use tantivy::schema::{FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Index, IndexBuilder, IndexMeta, IndexSettings};
pub use writer::SearchIndexWriter;

use crate::connection::sql;
use crate::state::{StateRecord, get_state};
use crate::{Connection, Result};

/// The cache key of the index. Raise it when tokenization or the schema changes.
const INDEX_KEY: &str = "search/2";
const INDEX_DIRECTORY: &str = "library.index";
const CONTENT_ID_NAME: &str = "content_id";
const CONTENT_ID_FIELD: Field = Field::from_field_id(TextField::ALL.len() as u32);

/// The fields hold words that `language::search_tokens` has already split and folded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TextField {
    Body,
    /// Other spellings of the body's words. Neighbours here are not neighbours in the text.
    Compounds,
    Title,
    Author,
    /// The names of the document's files.
    Name,
    /// The same for a document without a title, where they also stand in for it.
    NameAsTitle,
    /// The issuer, the recipient and identifiers.
    Details,
    Note,
}

impl TextField {
    pub const ALL: [Self; 8] = [
        Self::Body,
        Self::Compounds,
        Self::Title,
        Self::Author,
        Self::Name,
        Self::NameAsTitle,
        Self::Details,
        Self::Note,
    ];

    fn to_field(self) -> Field {
        Field::from_field_id(self as u32)
    }

    fn schema_name(self) -> &'static str {
        match self {
            Self::Body => "body",
            Self::Compounds => "compounds",
            Self::Title => "title",
            Self::Author => "author",
            Self::Name => "name",
            Self::NameAsTitle => "name_as_title",
            Self::Details => "details",
            Self::Note => "note",
        }
    }
}

fn create_index_builder() -> IndexBuilder {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_index_option(IndexRecordOption::WithFreqsAndPositions)
        .set_fieldnorms(false);
    let mut schema = Schema::builder();
    for field in TextField::ALL {
        schema.add_text_field(
            field.schema_name(),
            TextOptions::default().set_indexing_options(indexing.clone()),
        );
    }
    schema.add_u64_field(CONTENT_ID_NAME, INDEXED | FAST);
    let settings = IndexSettings { docstore_compress_dedicated_thread: false, ..IndexSettings::default() };
    Index::builder().schema(schema.build()).settings(settings)
}

/// A position in the log. The index has it as its commit payload, and the database as a state record.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Checkpoint {
    key: String,
    /// Random, and new with each rebuild.
    generation: u64,
    last_change_id: i64,
}

impl StateRecord for Checkpoint {
    const NAME: &str = "search_index";
}

/// An index on disk that continues the database's log.
struct ValidIndex {
    index: Index,
    meta: IndexMeta,
    checkpoint: Checkpoint,
}

/// Returns `None` if the index is missing, unreadable, outdated or of another database.
fn open_valid_index(db: &mut Connection, library_directory: &Path) -> Result<Option<ValidIndex>> {
    let trimmed: Checkpoint = get_state(db)?;
    let open = || {
        let index = Index::open_in_dir(library_directory.join(INDEX_DIRECTORY)).ok()?;
        let meta = index.load_metas().ok()?;
        let checkpoint: Checkpoint = serde_json::from_str(meta.payload.as_ref()?).ok()?;
        Some(ValidIndex { index, meta, checkpoint })
    };
    Ok(open().filter(|ValidIndex { checkpoint, .. }| {
        (&*checkpoint.key, checkpoint.generation) == (INDEX_KEY, trimmed.generation)
            && checkpoint.last_change_id >= trimmed.last_change_id
    }))
}

/// Makes the next reader or writer rebuild an index that has failed a query.
pub(crate) fn invalidate_index(library_directory: &Path) {
    // If this fails, the error is met and reported again.
    std::fs::remove_file(library_directory.join(INDEX_DIRECTORY).join("meta.json")).ok();
}

/// Returns the id of the last entry that was ever logged.
fn get_last_change_id(db: &mut Connection) -> Result<i64> {
    db.fetch_scalar(sql!("SELECT ifnull((SELECT seq FROM sqlite_sequence WHERE name = 'search_changes'), 0)"))
}
