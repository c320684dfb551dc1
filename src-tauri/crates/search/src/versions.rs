//! Decisions that wait for a document, and the documents that may deserve them.

use store::decisions::{self, Decision, DecisionKind, TAG_ADDED};
use store::{DocumentId, catalog, documents, versions};

use crate::api::{DecisionHolder, VersionSuggestion};
use crate::{Result, Searcher};

impl Searcher<'_> {
    /// Lists up to `limit` absent documents whose decisions no other version has.
    pub fn list_waiting_documents(&mut self, limit: u32) -> Result<Vec<DecisionHolder>> {
        versions::list_waiting_documents(self.db)?
            .into_iter()
            .take(limit as usize)
            .map(|id| self.describe_holder(id))
            .collect()
    }

    /// Lists up to `limit` suggestions for document `id`, or for all documents.
    pub fn suggest_versions(&mut self, id: Option<DocumentId>, limit: u32) -> Result<Vec<VersionSuggestion>> {
        let suggestions = versions::list_suggestions(self.db, id)?.into_iter().take(limit as usize);
        let describe = |versions::Suggestion { document_id, source_id }| {
            Ok(VersionSuggestion {
                document: document_id,
                path: documents::get_last_path(self.db, document_id)?.to_string_lossy().into_owned(),
                source: self.describe_holder(source_id)?,
            })
        };
        suggestions.map(describe).collect()
    }

    fn describe_holder(&mut self, id: DocumentId) -> Result<DecisionHolder> {
        let mut descriptions = Vec::new();
        for Decision { kind, name, value, .. } in decisions::list_document_decisions(self.db, id)? {
            descriptions.push(match kind {
                DecisionKind::Tag if value == TAG_ADDED => name,
                DecisionKind::Tag => format!("not {name}"),
                DecisionKind::Field if name == "note" => "a note".into(),
                DecisionKind::Field => format!("{}: {value}", name.replace('_', " ")),
                DecisionKind::Move => {
                    let topic = catalog::list_topics(self.db)?
                        .into_iter()
                        .find(|it| it.subject.as_ref() == Some(&value));
                    format!("in the topic {}", topic.map_or("Unsorted".into(), |topic| topic.name))
                }
                _ => continue,
            });
        }
        let path = documents::get_last_path(self.db, id)?.to_string_lossy().into_owned();
        Ok(DecisionHolder { id, path, decisions: descriptions })
    }
}
