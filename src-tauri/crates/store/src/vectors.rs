//! The vectors of documents and passages, quantized to a byte per dimension.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::cache_keys::ActiveKeys;
use crate::connection::sql;
use crate::encoding::{encode_json, encode_postcard};
use crate::{Connection, ContentId, Result};

#[derive(Serialize, Deserialize)]
pub struct Passage {
    /// A byte range of the text. It is empty for the vector of a whole document.
    pub range: Range<usize>,
    pub vector: QuantizedVector,
}

#[derive(Serialize, Deserialize)]
pub struct QuantizedVector {
    pub scale: f32,
    pub values: Vec<i8>,
}

impl QuantizedVector {
    pub fn new(vector: &[f32]) -> Self {
        let scale = vector.iter().fold(f32::MIN_POSITIVE, |max, value| max.max(value.abs())) / 127.0;
        Self { scale, values: vector.iter().map(|value| (value / scale).round() as i8).collect() }
    }

    pub fn to_floats(&self) -> Vec<f32> {
        self.values.iter().map(|&value| f32::from(value) * self.scale).collect()
    }
}

/// Lists the contents of more than `word_count` words that lack current passages, the shortest first.
pub fn list_without_passages(
    db: &mut Connection,
    keys: ActiveKeys,
    word_count: u32,
) -> Result<Vec<ContentId>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(id ORDER BY word_count) FROM contents WHERE word_count > ?2
         AND passages_key IN (SELECT 0 UNION SELECT id FROM cache_keys WHERE id != ?1)",
        keys.passages,
        word_count
    ))
}

pub fn upsert_passages(
    db: &mut Connection,
    keys: ActiveKeys,
    passages: &[(ContentId, Vec<Passage>)],
) -> Result<()> {
    replace_vectors(db, keys, true, passages)?;
    db.execute(sql!(
        "UPDATE contents SET passages_key = ?2 WHERE id IN (SELECT value FROM json_each(?1))",
        encode_json(&passages.iter().map(|(id, _)| id).collect::<Vec<_>>()),
        keys.passages
    ))
    .map(drop)
}

/// Each row gets a new id, by which the vector file finds it.
pub(crate) fn replace_vectors(
    db: &mut Connection,
    keys: ActiveKeys,
    is_passages: bool,
    vectors: &[(ContentId, Vec<Passage>)],
) -> Result<()> {
    db.execute_with_rows(
        "REPLACE INTO vectors (content_id, is_passages, model_key, data)
         SELECT id, column2, column3, column4 FROM ($ROWS) JOIN contents ON id = column1",
        vectors.iter().map(|(id, passages)| (*id, is_passages, keys.model, encode_postcard(passages))),
    )
}
