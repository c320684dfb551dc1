//! Converts the rows of library format 1. It reads no file and runs no model.

use language::Language;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use text::Text;

use crate::cache_keys::{ExtractionConfig, intern_key, make_reader_key};
use crate::clusters::{self, AutomaticTagging, ClusterMember, NewAutomaticTag};
use crate::connection::sql;
use crate::encoding::{decode_json, decode_postcard, encode_postcard, hash_to_i64};
use crate::extractions::StoredKeyphrases;
use crate::fingerprint::Fingerprint;
use crate::search_index::SearchIndexWriter;
use crate::settings::Settings;
use crate::state::get_state;
use crate::texts::{self, EncodedText};
use crate::{Connection, ContentId, Error, Result, Store, TopicId, cache_keys, documents};

/// Bounds the memory of the conversion.
const PAGE_SIZE: u32 = 128;

pub fn convert_library(store: &Store) -> Result<()> {
    let has_contents: bool = store.write(|db| {
        copy_rows(db)?;
        convert_signatures(db)?;
        convert_texts(db)?;
documents::upgrade_fingerprints(db)?;
        convert_extractions(db)?;
        convert_clusters(db)?;
        convert_automatic_tags(db)?;
        convert_cache_keys(db)?;
        // Children first, so that no deletion cascades.
        db.execute(sql!(
            "DROP TABLE format1_map; DROP TABLE format1_topics; DROP TABLE format1_automatic_tags;
             DROP TABLE format1_vectors; DROP TABLE format1_extractions; DROP TABLE format1_texts;
             DROP TABLE format1_contents; DROP TABLE format1_files; DROP TABLE format1_decisions;
             DROP TABLE format1_documents; DROP TABLE format1_folders; DELETE FROM state WHERE name = 'organised'"
        ))?;
        store.rewrite_vector_file(db)?;
        db.fetch_scalar(sql!("SELECT EXISTS (SELECT 1 FROM contents)"))
    })?;
    if has_contents {
        // Returns the space of the old tables and index.
        store.with_connection(|db| db.execute(sql!("VACUUM")))?;
        SearchIndexWriter::open(store)?.finish()?;
    }
    Ok(())
}

fn copy_rows(db: &mut Connection) -> Result<()> {
    // Every library of format 1 has the readers of version 1.
    let reader_key = intern_key(db, &make_reader_key(1))?;
    db.execute(sql!(
        "INSERT INTO sqlite_sequence (name, seq)
         SELECT column2, seq FROM sqlite_sequence JOIN (VALUES ('format1_folders', 'directories'),
             ('format1_documents', 'documents'), ('format1_contents', 'contents'), ('format1_topics', 'clusters'))
         ON name = column1;
         INSERT INTO directories (id, path, options, identity, is_offline)
         SELECT id, path, options, identity, offline FROM format1_folders;
         INSERT INTO documents (id, hash, last_path, predecessor_id)
         SELECT id, hash, last_path, predecessor FROM format1_documents;
         INSERT INTO decisions (kind, document_id, subject, name, value)
         SELECT kind, document_id, subject, name, value FROM format1_decisions;
         INSERT INTO locations (id, directory_id, document_id, path, size, modified, changed, file_key)
         SELECT id, folder_id, document_id, path, size, modified, changed, key FROM format1_files;
         INSERT INTO contents (id, document_id, format, title, author, date, language, word_count, page_count, ocr,
             error_code, error_message, needs_retry, reader_key)
         SELECT id, document_id, format, title, author, date, language, words, pages,
             iif(ocr = 'wanted', 'pending', ocr), problem_code, problem, retry, ?1 FROM format1_contents;
         INSERT INTO orphan_candidates (document_id)
         SELECT id FROM documents WHERE id NOT IN (SELECT document_id FROM locations)",
        reader_key
    ))
    .map(drop)
}

/// Calls `convert` with pages of the `(id, blob)` rows that `statement` selects after the id `?1`.
fn for_each_page(
    db: &mut Connection,
    statement: &'static str,
    mut convert: impl FnMut(&mut Connection, Vec<(u32, Vec<u8>)>) -> Result<()>,
) -> Result<()> {
    let mut last_id = 0;
    loop {
        let page: Vec<(u32, Vec<u8>)> = db.fetch_all(sql!(statement, last_id, PAGE_SIZE))?;
        let Some(&(id, _)) = page.last() else { return Ok(()) };
        last_id = id;
        convert(db, page)?;
    }
}

fn convert_signatures(db: &mut Connection) -> Result<()> {
    let statement =
        "SELECT id, sketch FROM format1_documents WHERE id > ?1 AND sketch IS NOT NULL ORDER BY id LIMIT ?2";
    for_each_page(db, statement, |db, page| {
        for (id, signature) in page {
            let fingerprint = Fingerprint { signature: decode_postcard(&signature)?, figures: None };
            documents::set_fingerprint(db, crate::DocumentId(id), &fingerprint)?;
        }
        Ok(())
    })
}

fn convert_texts(db: &mut Connection) -> Result<()> {
    let statement =
        "SELECT content_id, text FROM format1_texts WHERE content_id > ?1 ORDER BY content_id LIMIT ?2";
    for_each_page(db, statement, |db, page| {
        let mut converted = Vec::new();
        for (id, compressed) in page {
            let bytes =
                lz4_flex::block::decompress_size_prepended(&compressed).map_err(Error::undecodable)?;
            converted.push((ContentId(id), EncodedText::new(&decode_postcard::<Text>(&bytes)?).chunks));
        }
        texts::insert_chunks(db, converted.iter().map(|(id, chunks)| (*id, &chunks[..])))
    })
}

fn convert_extractions(db: &mut Connection) -> Result<()> {
    let statement = "SELECT content_id, extraction FROM format1_extractions WHERE content_id > ?1 ORDER BY content_id LIMIT ?2";
    for_each_page(db, statement, |db, page| {
        let mut rows = Vec::new();
        for (id, bytes) in page {
            let (keyphrases, terms): (StoredKeyphrases, topics::Terms) = decode_postcard(&bytes)?;
            rows.push((id, encode_postcard(&keyphrases), encode_postcard(&terms)));
        }
        db.execute_with_rows("INSERT INTO extractions (content_id, keyphrases, terms) $ROWS", rows)
    })
}

fn convert_clusters(db: &mut Connection) -> Result<()> {
    db.execute(sql!(
        "INSERT INTO clusters (id, position, name, parent_id)
         SELECT id, position, name, (SELECT id FROM format1_topics WHERE position = child.parent)
         FROM format1_topics AS child"
    ))?;
    // Children follow their parents, so the deepest cluster is the last to be inserted.
    let mut cluster_ids = FxHashMap::<ContentId, TopicId>::default();
    let rows = sql!("SELECT id, contents FROM format1_topics ORDER BY position");
    db.for_each_row(rows, |(id, contents): (TopicId, Vec<u8>)| {
        cluster_ids
            .extend(decode_postcard::<Vec<ContentId>>(&contents)?.into_iter().map(|content| (content, id)));
        Ok(())
    })?;
    let Some(map) = db.fetch_optional_scalar::<Vec<u8>>(sql!("SELECT places FROM format1_map"))? else {
        return clusters::queue_unclustered(db).map(drop);
    };
    let to_member = |(content_id, point)| ClusterMember {
        content_id,
        cluster_id: cluster_ids.get(&content_id).copied(),
        point,
    };
    let points: Vec<(ContentId, [f32; 2])> = decode_postcard(&map)?;
    clusters::upsert_members(db, &mut points.into_iter().map(to_member).collect::<Vec<_>>())?;
    clusters::queue_unclustered(db).map(drop)
}

fn convert_automatic_tags(db: &mut Connection) -> Result<()> {
    let languages: Vec<(ContentId, String)> =
        db.fetch_json_rows(sql!("SELECT json_group_array(json_array(id, language)) FROM contents"))?;
    let languages = FxHashMap::from_iter(languages);
    let (mut tags, mut members) = (Vec::new(), Vec::new());
    let rows = sql!("SELECT name, variants, contents FROM format1_automatic_tags ORDER BY rowid");
    db.for_each_row(rows, |(name, variants, contents): (String, Vec<u8>, Vec<u8>)| {
        let contents: Vec<(ContentId, f32)> = decode_postcard(&contents)?;
        if let Some(code) = contents.iter().find_map(|(id, _)| languages.get(id)) {
            tags.push(NewAutomaticTag {
                name,
                language: Language::from_code(code),
                variants: decode_postcard(&variants)?,
            });
            members.push(contents);
        }
        Ok(())
    })?;
    let mut taggings = Vec::new();
    for (tag_id, contents) in clusters::insert_automatic_tags(db, &tags)?.into_iter().zip(members) {
        taggings.extend(contents.into_iter().map(|(content_id, weight)| AutomaticTagging {
            content_id,
            tag_id,
            weight,
        }));
    }
    clusters::replace_automatic_taggings(db, &mut taggings)
}

/// The state record `organised` of format 1.
#[derive(Default, Deserialize)]
struct Format1Clustering {
    recipe: i64,
    clustered: u32,
    drift: u32,
}

/// Format 1 keyed results by hashes. Those of the library's settings get the strings that name the same
/// results. All others are computed again, as are all if the model's directory is missing.
fn convert_cache_keys(db: &mut Connection) -> Result<()> {
    let settings: Settings = get_state(db)?;
    let Ok(config) = ExtractionConfig::new(&settings) else { return Ok(()) };
    let model_id = config.model.id();
    let method = match settings.method {
        keyphrases::Method::Catchword => "Catchword",
        keyphrases::Method::LmRank => "LmRank",
        keyphrases::Method::PhraseRank => "PhraseRank",
    };
    let recipe = format!(
        "{model_id} 1 Options {{ method: {method}, top: 30, diversity: 0.0, themes: Frequent, \
         lmrank: Options {{ set_up: NounsAdjs }} }} 1"
    );
    let recipe_hash = hash_to_i64(recipe.as_bytes());
    // These strings are frozen: a later version of a stage must see them as outdated.
    let keyphrases_key = format!(
        "keyphrases/1 method={} top=30 diversity=0 themes=frequent set-up=nouns-adjs {model_id}",
        settings.method
    );
    let keyphrases_key_id = intern_key(db, &keyphrases_key)?;
    let terms_key_id = intern_key(db, "terms/1")?;
    let passages_key_id = intern_key(db, &format!("passages/1 {model_id}"))?;
    let model_key_id = cache_keys::activate_keys(db, &config)?.model;
    db.execute(sql!(
        "UPDATE contents SET keyphrases_key = ?3, terms_key = ?4
         WHERE id IN (SELECT content_id FROM format1_extractions WHERE recipe = ?1);
         INSERT INTO vectors (content_id, is_passages, model_key, data)
         SELECT content_id, passages, ?5, vectors FROM format1_vectors WHERE model = ?2 ORDER BY id;
         UPDATE contents SET passages_key = ?6 WHERE id IN (SELECT content_id FROM vectors WHERE is_passages)",
        recipe_hash,
        hash_to_i64(model_id.as_bytes()),
        keyphrases_key_id,
        terms_key_id,
        model_key_id,
        passages_key_id,
    ))?;
    let json =
        db.fetch_optional_scalar::<String>(sql!("SELECT value FROM state WHERE name = 'organised'"))?;
    let clustering: Format1Clustering = json.map_or_else(|| Ok(Default::default()), decode_json)?;
    if clustering.recipe == recipe_hash {
        db.execute(sql!(
            "UPDATE clustering SET key = ?1, clustered_count = ?2, cluster_drift = ?3",
            format!("clustering/1 terms/1 {keyphrases_key}"),
            clustering.clustered,
            clustering.drift
        ))?;
    }
    Ok(())
}
