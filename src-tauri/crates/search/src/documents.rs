//! Describes documents, and counts them.

use std::path::{Path, PathBuf};

use language::Language;
use rustc_hash::FxHashMap;
use store::catalog::{self, CatalogRow, DocumentTag, FacetField, StoredState};
use store::{ContentId, DirectoryId, DocumentId, Failure, TopicId, extractions, locations};

use crate::api::{Document, DocumentState, FailedDocument, Keyphrase, TagLabel, Topic, TopicMap};
use crate::{Error, Result, Searcher};

const SHOWN_KEYPHRASE_COUNT: usize = 10;
const OFFLINE_REASON: &str = "its folder is missing or empty";

/// Returns the state as this process sees it.
pub fn resolve_state(state: StoredState) -> DocumentState {
    match state {
        StoredState::Ready => DocumentState::Ready,
        StoredState::Pending => DocumentState::Pending,
        StoredState::AwaitingOcr if reader::is_ocr_available() => DocumentState::Pending,
        StoredState::AwaitingOcr | StoredState::Failed => DocumentState::Failed,
        StoredState::Offline => DocumentState::Offline,
    }
}

fn get_failure(row: &CatalogRow) -> Option<Failure> {
    match (row.error_code.clone(), row.error_message.clone()) {
        (Some(code), Some(message)) => Some(Failure { code, message }),
        // Only a scan that waits for Tesseract fails without a recorded error.
        _ => {
            let error = reader::Error::NeedsOcr;
            (resolve_state(row.state) == DocumentState::Failed).then(|| Failure::new(error.code(), &error))
        }
    }
}

#[derive(Default)]
pub struct DocumentCounts {
    pub total: u32,
    by_state: [u32; DocumentState::ALL.len()],
    pub by_directory: FxHashMap<DirectoryId, u32>,
    /// The documents in a known language other than English.
    pub non_english: u32,
    pub tag_count: u32,
    /// The top-level topics, without Unsorted.
    pub topic_count: u32,
}

impl DocumentCounts {
    pub fn get_state_count(&self, state: DocumentState) -> u32 {
        self.by_state[state as usize]
    }
}

impl Searcher<'_> {
    /// Reads stored counters, so the cost does not depend on the number of documents.
    pub fn count_documents(&mut self) -> Result<DocumentCounts> {
        let mut counts = DocumentCounts {
            total: self.snapshot.document_count() as u32,
            tag_count: catalog::count_tags(self.db)?,
            topic_count: self.load_topic_tree()?.iter_roots().count() as u32,
            ..DocumentCounts::default()
        };
        for facet in catalog::list_facets(self.db, FacetField::State)? {
            if let Some(state) = StoredState::from_name(&facet.value) {
                counts.by_state[resolve_state(state) as usize] += facet.document_count;
            }
        }
        for facet in catalog::list_facets(self.db, FacetField::SourceDirectory)? {
            counts.by_directory.extend(facet.value.parse().map(|id: DirectoryId| (id, facet.document_count)));
        }
        for facet in catalog::list_facets(self.db, FacetField::Language)? {
            if !matches!(Language::from_code(&facet.value), Language::ENGLISH | Language::UNKNOWN) {
                counts.non_english += facet.document_count;
            }
        }
        Ok(counts)
    }

    pub fn get_document(&mut self, id: DocumentId) -> Result<Document> {
        let row = catalog::get_row(self.db, id)?;
        let tags = catalog::list_document_tags(self.db, &[row.content_id])?.remove(0);
        self.describe_document(row, &tags)
    }

    /// Describes each of `ids` that is in the library.
    pub fn list_documents(&mut self, ids: &[DocumentId]) -> Result<Vec<Document>> {
        let content_ids = catalog::list_content_ids(self.db, ids)?;
        self.describe_contents(&content_ids)
    }

    fn describe_contents(&mut self, ids: &[ContentId]) -> Result<Vec<Document>> {
        let details =
            catalog::list_rows(self.db, ids)?.into_iter().zip(catalog::list_document_tags(self.db, ids)?);
        details.map(|(row, tags)| self.describe_document(row, &tags)).collect()
    }

    /// Lists up to `limit` locations whose paths sort after `after`, each with its document.
    pub fn list_files_after(&mut self, after: &Path, limit: u32) -> Result<Vec<(PathBuf, Document)>> {
        let files = locations::list_paths_after(self.db, after, limit)?;
        let ids: Vec<_> = files.iter().map(|file| file.content_id).collect();
        Ok(files.into_iter().map(|file| file.path).zip(self.describe_contents(&ids)?).collect())
    }

    fn describe_document(&mut self, row: CatalogRow, tags: &[DocumentTag]) -> Result<Document> {
        let keyphrases = extractions::get_keyphrases(self.db, row.content_id)?;
        let phrases = keyphrases.phrases.into_iter().take(SHOWN_KEYPHRASE_COUNT);
        let offline_reason = (row.state == StoredState::Offline).then(|| OFFLINE_REASON.to_owned());
        Ok(Document {
            id: row.document_id,
            paths: self.list_paths(&row)?.iter().map(|path| path.to_string_lossy().into_owned()).collect(),
            reason: offline_reason.or(get_failure(&row).map(|failure| failure.message)),
            metadata: (&row).into(),
            title: row.title,
            date: row.metadata.fields.date.unwrap_or(row.date),
            format: row.format,
            pages: row.page_count,
            language: row.language,
            state: resolve_state(row.state),
            keyphrases: phrases.map(|phrase| Keyphrase { text: phrase.text, score: phrase.score }).collect(),
            themes: keyphrases.themes,
            tags: tags.iter().map(|it| TagLabel::new(&it.tag, it.source)).collect(),
            topics: self.load_topic_tree()?.get_lineage(row.topic_id),
        })
    }

    fn list_paths(&mut self, row: &CatalogRow) -> store::Result<Vec<PathBuf>> {
        if row.copy_count == 1 {
            Ok(vec![row.path.clone()])
        } else {
            locations::list_document_paths(self.db, row.document_id)
        }
    }

    /// Returns the document at `path`, and that path as the library records it.
    pub fn find_document(&mut self, path: &Path) -> Result<(DocumentId, PathBuf)> {
        let path = store::resolve_path(path);
        Ok((catalog::get_row_at(self.db, &path)?.document_id, path))
    }

    pub fn get_title(&mut self, id: DocumentId) -> Result<String> {
        Ok(catalog::get_row(self.db, id)?.title)
    }

    /// Returns a path at which the document can be opened now.
    pub fn get_path(&mut self, id: DocumentId) -> Result<PathBuf> {
        let row = catalog::get_row(self.db, id)?;
        self.list_paths(&row)?.into_iter().find(|path| path.is_file()).ok_or(Error::FileMissing(row.path))
    }

    pub fn list_failed_documents(&mut self) -> Result<Vec<FailedDocument>> {
        let ids = catalog::list_unreadable(self.db)?;
        let rows = catalog::list_rows(self.db, &ids)?.into_iter();
        let describe = |row: CatalogRow| {
            let path = row.path.to_string_lossy().into_owned();
            Some(FailedDocument { document: row.document_id, path, failure: get_failure(&row)? })
        };
        Ok(rows
            .filter(|row| resolve_state(row.state) == DocumentState::Failed)
            .filter_map(describe)
            .collect())
    }

    pub fn list_topics(&mut self) -> Result<Vec<Topic>> {
        Ok(self.load_topic_tree()?.iter_topics().cloned().collect())
    }

    /// Lists the files of a topic and of its children.
    pub fn list_topic_paths(&mut self, id: TopicId) -> Result<Vec<PathBuf>> {
        Ok(catalog::list_topic_paths(self.db, id)?)
    }

    pub fn get_topic_map(&mut self) -> Result<TopicMap> {
        let mut map = TopicMap::default();
        for point in catalog::list_map_points(self.db)? {
            map.ids.push(point.document_id);
            map.x.push(point.x);
            map.y.push(point.y);
            map.topics.push(point.topic_id);
        }
        Ok(map)
    }
}
