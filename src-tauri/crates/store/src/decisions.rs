//! The user's decisions: rows of one table, which no computed result changes.

use std::path::Path;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::connection::sql;
use crate::directories::DirectoryOptions;
use crate::encoding::encode_json;
use crate::{Connection, DocumentId, Result, catalog, documents};

/// The names of the kinds are part of the export format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum DecisionKind {
    /// A document has the tag, or must not: the value is [`TAG_ADDED`] or [`TAG_REMOVED`].
    Tag,
    /// The automatic tag of this name is renamed to the value.
    Alias,
    /// The value is [`HIDE_ALL`] or [`HIDE_AUTOMATIC`].
    Hidden,
    Pinned,
    Colour,
    /// A rejected merge suggestion.
    Dismissed,
    /// A topic's name, or none while it has the automatic one. The subject is an arbitrary id, and the value is its fraction of the library.
    Topic,
    /// A document that was in the topic with this subject.
    Anchor,
    /// A document belongs to the topic whose subject is the value or, if that is empty, to Unsorted.
    Move,
    /// A saved search. The value is the query.
    Search,
    /// A document's [`crate::corrections::MetadataField`] with this name has the value or, if that is empty, none.
    Field,
    /// The issuer whose key is the subject is renamed to the value.
    Issuer,
    /// The documents that match the query in the value have this tag.
    Rule,
    /// A document is in the selection with this subject, to which a saved search refers.
    Selected,
    /// A document's decision about this tag before a merge, which undoing the merge restores.
    Merged,
    /// The options, as JSON, of a source directory that was removed or imported. The subject is its path. The
    /// name is empty, or is that of any directory that takes them.
    #[serde(rename = "folder")]
    #[sqlx(rename = "folder")]
    Directory,
}

impl DecisionKind {
    /// Whether users see such a decision on a document. The others are records that serve other decisions.
    pub fn is_visible(self) -> bool {
        !matches!(self, Self::Anchor | Self::Selected | Self::Merged)
    }
}

/// What no two decisions share.
pub type DecisionKey = (DecisionKind, Option<DocumentId>, String);

pub const TAG_ADDED: &str = "added";
pub const TAG_REMOVED: &str = "removed";
pub const HIDE_ALL: &str = "all";
pub const HIDE_AUTOMATIC: &str = "automatic";

/// There is at most one for each kind, document and subject.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, sqlx::FromRow)]
pub struct Decision {
    pub kind: DecisionKind,
    #[serde(skip)]
    pub document_id: Option<DocumentId>,
    pub subject: String,
    pub name: String,
    pub value: String,
}

impl Decision {
    pub fn new(kind: DecisionKind, name: &str, value: &str) -> Self {
        let (subject, name, value) = (make_subject(name), name.to_owned(), value.to_owned());
        Self { kind, document_id: None, subject, name, value }
    }

    /// The decision that two tags are not to be merged, in either direction.
    pub fn dismissal(first_name: &str, second_name: &str) -> Self {
        let mut subjects = [make_subject(first_name), make_subject(second_name)];
        subjects.sort();
        Self::new(DecisionKind::Dismissed, &subjects.join("\n"), "")
    }

    /// The options of the absent directory at `path`, for one that is added there or is called `name`.
    pub fn directory_options(path: &Path, name: &str, options: &DirectoryOptions) -> Self {
        Self {
            subject: path.to_string_lossy().into_owned(),
            ..Self::new(DecisionKind::Directory, name, &encode_json(options))
        }
    }

    pub fn get_key(&self) -> DecisionKey {
        (self.kind, self.document_id, self.subject.clone())
    }

    pub fn for_document(&self, id: DocumentId) -> Self {
        Self { document_id: Some(id), ..self.clone() }
    }
}

/// Returns the string by which two names are equal.
pub fn make_subject(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

macro_rules! select_decisions {
    ($rest:literal) => {
        concat!("SELECT kind, document_id, subject, name, value FROM decisions ", $rest)
    };
}

pub fn list_decisions(db: &mut Connection) -> Result<Vec<Decision>> {
    db.fetch_all(sql!(select_decisions!("ORDER BY kind, subject")))
}

pub fn list_decisions_of_kind(db: &mut Connection, kind: DecisionKind) -> Result<Vec<Decision>> {
    db.fetch_all(sql!(select_decisions!("WHERE kind = ?1 ORDER BY subject"), kind))
}

/// Lists the decisions of one kind about `name`, on any document.
pub fn list_decisions_about(db: &mut Connection, kind: DecisionKind, name: &str) -> Result<Vec<Decision>> {
    db.fetch_all(sql!(select_decisions!("WHERE kind = ?1 AND subject = ?2"), kind, make_subject(name)))
}

/// Returns the first of [`list_decisions_about`].
pub fn find_decision(db: &mut Connection, kind: DecisionKind, name: &str) -> Result<Option<Decision>> {
    db.fetch_optional(sql!(
        select_decisions!("WHERE kind = ?1 AND subject = ?2 LIMIT 1"),
        kind,
        make_subject(name)
    ))
}

pub fn list_document_decisions(db: &mut Connection, id: DocumentId) -> Result<Vec<Decision>> {
    db.fetch_all(sql!(select_decisions!("WHERE document_id = ?1"), id))
}

/// Lists the decisions of one kind about `name` or a tag that is nested in it, on any document.
pub fn list_decisions_below(db: &mut Connection, kind: DecisionKind, name: &str) -> Result<Vec<Decision>> {
    // '0' follows '/'.
    db.fetch_all(sql!(
        select_decisions!(
            "WHERE kind = ?1 AND (subject = ?2 OR subject > ?2 || '/' AND subject < ?2 || '0')"
        ),
        kind,
        make_subject(name)
    ))
}

/// Decisions to delete, then decisions that replace any with the same kind, document and subject.
#[derive(Debug, Default)]
pub struct DecisionChange {
    pub deletions: Vec<Decision>,
    pub upserts: Vec<Decision>,
}

impl DecisionChange {
    /// Combines this inverse with that of a later change to other decisions.
    pub fn add_later_inverse(&mut self, later: Self) {
        self.upserts.extend(later.upserts);
        self.deletions.extend(later.deletions);
    }
}

/// Applies `change` and returns its inverse. Decisions on deleted documents are skipped.
pub fn apply_change(db: &mut Connection, change: &DecisionChange) -> Result<DecisionChange> {
    let keys = change.deletions.iter().chain(&change.upserts);
    let deleted = db.fetch_with_rows(
        "DELETE FROM decisions WHERE rowid IN (
             SELECT decisions.rowid FROM ($ROWS) CROSS JOIN decisions
             WHERE kind = column1 AND subject = column2 AND ifnull(document_id, 0) = column3)
         RETURNING kind, document_id, subject, name, value",
        keys.map(|key| (key.kind, &*key.subject, key.document_id.unwrap_or_default())),
    )?;
    // In reverse, so that the last of several with one key wins.
    let inserted: Vec<Decision> = db.fetch_with_rows(
        "INSERT INTO decisions (kind, document_id, subject, name, value)
         SELECT column1, column2, column3, column4, column5 FROM ($ROWS)
         WHERE column2 IS NULL OR EXISTS (SELECT 1 FROM documents WHERE id = column2)
         ON CONFLICT DO NOTHING RETURNING kind, document_id, subject, name, value",
        change
            .upserts
            .iter()
            .rev()
            .map(|row| (row.kind, row.document_id, &*row.subject, &*row.name, &*row.value)),
    )?;
    let unsigned = db.fetch_json_rows(sql!(
        "SELECT json_group_array(id) FROM documents WHERE id IN (SELECT value FROM json_each(?1)) AND signature IS NULL",
        encode_json(&inserted.iter().filter_map(|decision| decision.document_id).collect::<Vec<_>>()),
    ))?;
    for document_id in unsigned {
        documents::store_fingerprint(db, document_id)?;
    }
    catalog::mark_changed(db)?;
    Ok(DecisionChange { deletions: inserted, upserts: deleted })
}
