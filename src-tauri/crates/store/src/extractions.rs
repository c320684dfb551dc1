//! Each content's keyphrases and terms.

use embedder::Model;
use language::Language;
use serde::{Deserialize, Serialize};
use topics::{Phrase, Terms};

use crate::cache_keys::ActiveKeys;
use crate::connection::sql;
use crate::encoding::{decode_postcard, encode_json, encode_postcard};
use crate::state::get_state;
use crate::vectors::{self, Passage, QuantizedVector};
use crate::{Connection, ContentId, Error, Result};

/// Stored with postcard, so the order of the fields is part of the library format.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredKeyphrases {
    pub language: Language,
    /// Best first.
    pub phrases: Vec<Phrase>,
    pub themes: Vec<String>,
}

#[derive(Default)]
pub struct StoredExtraction {
    pub keyphrases: StoredKeyphrases,
    pub terms: Terms,
    pub vector: Vec<f32>,
}

impl StoredExtraction {
    pub fn new(text: &text::Text, extraction: &keyphrases::Extraction) -> Self {
        let convert = |phrase: &keyphrases::Keyphrase| Phrase {
            text: phrase.text.clone(),
            key: phrase.key.clone(),
            acronym: phrase.acronym.clone(),
            score: phrase.score,
        };
        let keyphrases = StoredKeyphrases {
            language: extraction.language,
            phrases: extraction.keyphrases.iter().map(convert).collect(),
            themes: extraction.themes.clone(),
        };
        Self {
            keyphrases,
            terms: Terms::from_text(text, extraction.language),
            vector: extraction.vector.clone(),
        }
    }

    pub fn into_document(self, model: &Model) -> topics::Document {
        let language = self.keyphrases.language;
        topics::Document {
            vector: self.vector,
            terms: self.terms,
            phrases: self.keyphrases.phrases.into_iter().collect(),
            language,
            is_language_supported: language == Language::ENGLISH || model.is_multilingual(),
        }
    }
}

/// Lists the contents whose keyphrases are missing or outdated, in the order of their ids.
pub fn list_unextracted(db: &mut Connection, keys: ActiveKeys) -> Result<Vec<ContentId>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(id ORDER BY id) FROM (
             SELECT id FROM contents WHERE word_count > 0 AND keyphrases_key < ?1 UNION ALL
             SELECT id FROM contents WHERE word_count > 0 AND keyphrases_key > ?1)",
        keys.keyphrases
    ))
}

pub fn count_extractions(db: &mut Connection) -> Result<u32> {
    db.fetch_scalar(sql!("SELECT count(*) FROM extractions"))
}

/// Lists the contents that have terms under another key than the active one.
pub fn list_outdated_terms(db: &mut Connection, keys: ActiveKeys) -> Result<Vec<ContentId>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(id) FROM (
             SELECT id FROM contents WHERE terms_key > 0 AND terms_key < ?1 UNION ALL
             SELECT id FROM contents WHERE terms_key > 0 AND terms_key > ?1)",
        keys.terms
    ))
}

/// Stores extractions with their vectors, and queues them for clustering. Deleted contents are skipped.
pub fn upsert_extractions(
    db: &mut Connection,
    keys: ActiveKeys,
    extractions: &[(ContentId, StoredExtraction)],
) -> Result<()> {
    db.execute_with_rows(
        "INSERT INTO extractions (content_id, keyphrases, terms)
         SELECT id, column2, column3 FROM ($ROWS) JOIN contents ON id = column1 WHERE true
         ON CONFLICT DO UPDATE SET keyphrases = excluded.keyphrases, terms = excluded.terms",
        extractions.iter().map(|(id, it)| (*id, encode_postcard(&it.keyphrases), encode_postcard(&it.terms))),
    )?;
    let whole = |vector| vec![Passage { range: 0..0, vector: QuantizedVector::new(vector) }];
    let vectors: Vec<_> =
        extractions.iter().map(|(id, extraction)| (*id, whole(&extraction.vector))).collect();
    vectors::replace_vectors(db, keys, false, &vectors)?;
    db.execute(sql!(
        "UPDATE contents SET keyphrases_key = ?2, terms_key = ?3 WHERE id IN (SELECT value FROM json_each(?1));
         REPLACE INTO unclustered_contents (content_id)
         SELECT id FROM contents WHERE id IN (SELECT value FROM json_each(?1))",
        encode_json(&extractions.iter().map(|(id, _)| id).collect::<Vec<_>>()),
        keys.keyphrases,
        keys.terms,
    ))
    .map(drop)
}

pub fn update_terms(db: &mut Connection, keys: ActiveKeys, terms: &[(ContentId, Terms)]) -> Result<()> {
    db.execute_with_rows(
        "UPDATE extractions SET terms = column2 FROM ($ROWS) WHERE content_id = column1",
        terms.iter().map(|(id, terms)| (*id, encode_postcard(terms))),
    )?;
    db.execute_with_rows(
        "UPDATE contents SET terms_key = column2 FROM ($ROWS) WHERE id = column1",
        terms.iter().map(|(id, _)| (*id, keys.terms)),
    )
}

/// Returns a content's keyphrases under any key, since outdated ones serve until they are replaced.
pub fn get_keyphrases(db: &mut Connection, id: ContentId) -> Result<StoredKeyphrases> {
    let bytes = db.fetch_optional_scalar::<Vec<u8>>(sql!(
        "SELECT keyphrases FROM extractions WHERE content_id = ?1",
        id
    ))?;
    // One that an earlier release encoded differently is about to be replaced.
    Ok(bytes.and_then(|bytes| decode_postcard(&bytes).ok()).unwrap_or_default())
}

/// Contents with current extractions, as the `topics` crate takes them, in parallel lists.
#[derive(Default)]
pub struct DocumentSet {
    pub content_ids: Vec<ContentId>,
    pub documents: Vec<topics::Document>,
}

/// Lists the first `limit` contents with current extractions, in the order of their hashes. That order
/// depends on the documents alone, so the list is an unbiased sample which is stable as the library grows.
pub fn sample_extracted(db: &mut Connection, limit: usize) -> Result<Vec<ContentId>> {
    let keys: ActiveKeys = get_state(db)?;
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(id) FROM (
             SELECT contents.id FROM documents CROSS JOIN contents ON document_id = documents.id
             WHERE +keyphrases_key = ?1 AND terms_key > 0 ORDER BY hash LIMIT ?2)",
        keys.keyphrases,
        limit as i64
    ))
}

/// Loads those of `ids` that have current extractions, in the given order and without duplicates.
pub fn load_documents(db: &mut Connection, model: &Model, ids: &[ContentId]) -> Result<DocumentSet> {
    let keys: ActiveKeys = get_state(db)?;
    let mut seen = rustc_hash::FxHashSet::default();
    let ids: Vec<_> = ids.iter().filter(|&&id| seen.insert(id)).collect();
    let statement = sql!(
        "SELECT contents.id, keyphrases, terms, data FROM json_each(?1) CROSS JOIN contents ON contents.id = value
         CROSS JOIN extractions ON extractions.content_id = value
         CROSS JOIN vectors ON vectors.content_id = value AND is_passages = 0
         WHERE keyphrases_key = ?2 AND terms_key = ?3",
        encode_json(&ids),
        keys.keyphrases,
        keys.terms,
    );
    let mut set = DocumentSet::default();
    db.for_each_row(statement, |(id, keyphrases, terms, data): (_, Vec<u8>, Vec<u8>, Vec<u8>)| {
        let passage = decode_postcard::<Vec<Passage>>(&data)?.pop();
        let extraction = StoredExtraction {
            keyphrases: decode_postcard(&keyphrases)?,
            terms: decode_postcard(&terms)?,
            vector: passage.ok_or_else(|| Error::undecodable("a vector row is empty"))?.vector.to_floats(),
        };
        set.content_ids.push(id);
        set.documents.push(extraction.into_document(model));
        Ok(())
    })?;
    Ok(set)
}
