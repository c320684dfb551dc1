//! Applies the change log to the search index.

use std::collections::BTreeSet;
use std::fs::File;

use language::search_tokens::TokenizedText;
use platform::fs::path_from_bytes;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_bytes::ByteBuf;
use tantivy::indexer::IndexWriterOptions;
use tantivy::{Index, IndexWriter, TantivyDocument, Term};

use super::merge_policy::SizeAwareMergePolicy;
use super::reader::Segment;
use super::{
    CONTENT_ID_FIELD, Checkpoint, INDEX_DIRECTORY, INDEX_KEY, TextField, ValidIndex, create_index_builder,
    get_last_change_id, open_valid_index,
};
use crate::connection::sql;
use crate::corrections::EffectiveMetadata;
use crate::encoding::encode_json;
use crate::files::{create_private_directory, remove_directory};
use crate::state::set_state;
use crate::{Connection, ContentId, Lock, Result, Store, catalog, texts};

const SEGMENT_MEMORY_BYTES: usize = 64 << 20;
/// tantivy queues documents by count, so a commit after this much text bounds the queue's memory.
const MAX_UNCOMMITTED_BYTES: usize = 64 << 20;
/// tantivy checks its memory only between documents, so one of this size gets a segment of its own.
const LARGE_DOCUMENT_BYTES: usize = 2 << 20;
const LOG_PAGE_SIZE: u32 = 1_024;

/// The fields that are indexed beside a content's text.
#[derive(Deserialize)]
struct IndexedFields {
    id: ContentId,
    metadata: EffectiveMetadata,
    paths: Vec<ByteBuf>,
}

#[derive(Deserialize)]
struct LogEntry {
    id: i64,
    content_id: ContentId,
    operation: Operation,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Operation {
    Insert,
    Replace,
    Delete,
}

/// Holds [`Lock::SearchIndex`]. What it has not committed when it is dropped stays in the log.
pub struct SearchIndexWriter<'a> {
    store: &'a Store,
    writer: IndexWriter,
    /// The last entry that was applied, and the last that was committed.
    checkpoint: Checkpoint,
    committed_change_id: Option<i64>,
    uncommitted_bytes: usize,
    _lock: File,
}

impl<'a> SearchIndexWriter<'a> {
    /// Waits for the lock. An invalid index is replaced by an empty one, with all contents in the log.
    pub fn open(store: &'a Store) -> Result<Self> {
        Self::open_locked(store, store.lock(Lock::SearchIndex)?)
    }

    pub(super) fn open_locked(store: &'a Store, lock: File) -> Result<Self> {
        let (valid, last_change_id) =
            store.read(|db| Ok((open_valid_index(db, store.directory())?, get_last_change_id(db)?)))?;
        // An index that is ahead of the log belongs to a later state of a restored database.
        let is_usable = |valid: &ValidIndex| {
            valid.checkpoint.last_change_id <= last_change_id
                && valid.meta.segments.iter().all(|meta| Segment::open(&valid.index, meta).is_ok())
        };
        match valid.filter(is_usable) {
            Some(ValidIndex { index, checkpoint, .. }) => {
                let committed_change_id = Some(checkpoint.last_change_id);
                Ok(Self { committed_change_id, ..Self::new(store, lock, &index, checkpoint)? })
            }
            None => Self::create(store, lock),
        }
    }

    /// Like [`Self::open`], but always starts an empty index, which then holds no word of a deleted content.
    pub fn rebuild(store: &'a Store) -> Result<Self> {
        Self::create(store, store.lock(Lock::SearchIndex)?)
    }

    fn create(store: &'a Store, lock: File) -> Result<Self> {
        tracing::info!("creating the search index");
        let checkpoint = store.write(|db| {
            let last_change_id = get_last_change_id(db)?;
            let checkpoint =
                Checkpoint { key: INDEX_KEY.into(), generation: fastrand::u64(1..), last_change_id };
            set_state(db, &checkpoint)?;
            db.execute(sql!(
                "DELETE FROM search_changes;
                 INSERT INTO search_changes (content_id, operation) SELECT content_id, 'insert' FROM catalog"
            ))?;
            Ok(checkpoint)
        })?;
        let directory = store.directory().join(INDEX_DIRECTORY);
        remove_directory(&directory)?;
        create_private_directory(&directory)?;
        let mut writer =
            Self::new(store, lock, &create_index_builder().create_in_dir(directory)?, checkpoint)?;
        // Readers would wait for an index without a checkpoint.
        writer.commit()?;
        Ok(writer)
    }

    fn new(store: &'a Store, lock: File, index: &Index, checkpoint: Checkpoint) -> Result<Self> {
        let writer = create_index_writer(index)?;
        Ok(Self { store, writer, checkpoint, committed_change_id: None, uncommitted_bytes: 0, _lock: lock })
    }

    pub(super) fn index(&self) -> &Index {
        self.writer.index()
    }

    /// Applies the new log entries. `tokens` spares tokenizing the contents that the caller has just stored.
    pub fn apply_log(&mut self, mut tokens: FxHashMap<ContentId, TokenizedText>) -> Result<()> {
        loop {
            let entries: Vec<LogEntry> = self.store.with_connection(|db| {
                db.fetch_json_rows(sql!(
                    "SELECT json_group_array(json_array(id, content_id, operation))
                     FROM (SELECT id, content_id, operation FROM search_changes WHERE id > ?1 ORDER BY id LIMIT ?2)",
                    self.checkpoint.last_change_id,
                    LOG_PAGE_SIZE
                ))
            })?;
            if entries.is_empty() {
                return Ok(());
            }
            let ids: Vec<_> = entries.iter().map(|entry| entry.content_id).collect();
            let fields = self.store.with_connection(|db| load_fields(db, &ids))?;
            for LogEntry { id, content_id, operation } in entries {
                let mut document = None;
                let mut document_bytes = 0;
                if let Some(fields) = fields.get(&content_id).filter(|_| operation != Operation::Delete) {
                    let load = || self.store.with_connection(|db| tokenize_stored_text(db, content_id));
                    let body = tokens.remove(&content_id).map_or_else(load, Ok)?;
                    document_bytes = body.words.len() + body.compounds.len();
                    document = Some(create_document(fields, &body));
                }
                let is_large = document_bytes > LARGE_DOCUMENT_BYTES;
                if is_large {
                    self.commit()?;
                    // The page caches are full of its text.
                    self.store.release_memory();
                    platform::process::trim_heap();
                }
                if operation != Operation::Insert {
                    self.writer.delete_term(Term::from_field_u64(CONTENT_ID_FIELD, content_id.0.into()));
                }
                if let Some(document) = document {
                    self.writer.add_document(document)?;
                }
                self.uncommitted_bytes += document_bytes;
                self.checkpoint.last_change_id = id;
                if is_large || self.uncommitted_bytes > MAX_UNCOMMITTED_BYTES {
                    self.commit()?;
                }
            }
        }
    }

    /// Makes the applied entries searchable, and trims them from the log.
    pub fn commit(&mut self) -> Result<()> {
        if self.committed_change_id != Some(self.checkpoint.last_change_id) {
            let mut commit = self.writer.prepare_commit()?;
            commit.set_payload(&encode_json(&self.checkpoint));
            commit.commit()?;
            (self.committed_change_id, self.uncommitted_bytes) = (Some(self.checkpoint.last_change_id), 0);
        }
        self.store.write(|db| {
            if db
                .execute(sql!("DELETE FROM search_changes WHERE id <= ?1", self.checkpoint.last_change_id))?
                > 0
            {
                set_state(db, &self.checkpoint)?;
                catalog::mark_changed(db)?;
            }
            Ok(())
        })
    }

    /// Applies and commits the whole log, and waits for segment merges.
    pub fn finish(mut self) -> Result<()> {
        self.apply_log(FxHashMap::default())?;
        self.commit()?;
        Ok(self.writer.wait_merging_threads()?)
    }
}

impl Store {
    /// Brings the search index up to date, unless it is.
    pub fn sync_search_index(&self) -> Result<()> {
        let is_current = self.read(|db| {
            let indexed_id =
                open_valid_index(db, &self.directory)?.map_or(0, |valid| valid.checkpoint.last_change_id);
            Ok(indexed_id == get_last_change_id(db)?)
        })?;
        if is_current { Ok(()) } else { SearchIndexWriter::open(self)?.finish() }
    }
}

fn create_index_writer(index: &Index) -> Result<IndexWriter> {
    let options =
        IndexWriterOptions::builder().memory_budget_per_thread(SEGMENT_MEMORY_BYTES).num_merge_threads(1);
    let writer = index.writer_with_options(options.build())?;
    writer.set_merge_policy(Box::new(SizeAwareMergePolicy::new(index)));
    Ok(writer)
}

/// Builds a whole index in memory, for a read-only library whose own is invalid.
pub(super) fn build_in_memory(db: &mut Connection) -> Result<Index> {
    let index = create_index_builder().create_in_ram()?;
    let mut writer = create_index_writer(&index)?;
    let ids: Vec<ContentId> = db.fetch_json_rows(sql!("SELECT json_group_array(content_id) FROM catalog"))?;
    for page in ids.chunks(LOG_PAGE_SIZE as usize) {
        for (id, fields) in load_fields(db, page)? {
            writer.add_document(create_document(&fields, &tokenize_stored_text(db, id)?))?;
        }
    }
    writer.commit()?;
    writer.wait_merging_threads()?;
    Ok(index)
}

/// Loads the fields of those `ids` that are in the catalog.
fn load_fields(db: &mut Connection, ids: &[ContentId]) -> Result<FxHashMap<ContentId, IndexedFields>> {
    let rows: Vec<IndexedFields> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(json_array(content_id, json(catalog.metadata), json((
             SELECT json_group_array(CAST(locations.path AS TEXT)) FROM locations WHERE document_id = contents.document_id))))
         FROM json_each(?1) CROSS JOIN catalog ON content_id = value CROSS JOIN contents ON contents.id = value",
        encode_json(ids)
    ))?;
    Ok(rows.into_iter().map(|row| (row.id, row)).collect())
}

fn tokenize_stored_text(db: &mut Connection, id: ContentId) -> Result<TokenizedText> {
    let mut tokens = TokenizedText::default();
    for chunk in texts::list_chunks(db, id)? {
        tokens.append(&chunk.decompress()?.content);
    }
    Ok(tokens)
}

fn create_document(fields: &IndexedFields, body: &TokenizedText) -> TantivyDocument {
    let mut document = TantivyDocument::with_capacity(body.words.len() + body.compounds.len() + 256);
    document.add_u64(CONTENT_ID_FIELD, fields.id.0.into());
    document.add_text(TextField::Body.to_field(), &body.words);
    document.add_text(TextField::Compounds.to_field(), &body.compounds);
    let mut add_short_field = |field: TextField, text: &str| {
        let mut tokens = TokenizedText::default();
        tokens.append(text);
        document.add_text(field.to_field(), tokens.words + &tokens.compounds);
    };
    let metadata = &fields.metadata;
    for (field, text) in [
        (TextField::Title, metadata.fields.title.as_deref().unwrap_or_default()),
        (TextField::Author, &metadata.fields.authors.join("\n")),
        (TextField::Details, &metadata.join_details()),
        (TextField::Note, metadata.note.as_deref().unwrap_or_default()),
    ] {
        if !text.is_empty() {
            add_short_field(field, text);
        }
    }
    let paths: Vec<_> = fields.paths.iter().map(|path| path_from_bytes(path.to_vec())).collect();
    let name_field = if metadata.fields.title.is_some() { TextField::Name } else { TextField::NameAsTitle };
    for name in paths.iter().filter_map(|path| path.file_name()).collect::<BTreeSet<_>>() {
        add_short_field(name_field, &name.to_string_lossy());
    }
    document
}
