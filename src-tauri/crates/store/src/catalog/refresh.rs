//! Recomputes the catalog's rows, columns and counts for the contents that a write made stale.

use std::collections::BTreeSet;
use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use metadata::{DateSource, Metadata, make_issuer_key};
use platform::fs::path_to_bytes;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::columns::{self, BLOCK_SIZE, Family, RankEntry, SortEntry};
use super::facets::{FacetField, FacetKey, FacetWriter};
use super::tag_names::refresh_tag_names;
use super::taggings::{AutomaticInput, Tagging, TaggingWriter};
use super::topic_names::TopicResolver;
use super::{StoredState, TagSource, mark_changed};
use crate::cache_keys::ActiveKeys;
use crate::connection::sql;
use crate::contents::OcrState;
use crate::corrections::{EffectiveMetadata, MetadataField, parse_period_start};
use crate::decisions::{Decision, DecisionKind, list_decisions_of_kind, make_subject};
use crate::encoding::{
    decode_json, deserialize_flag, deserialize_path, encode_json, encode_postcard, hash_to_i64,
};
use crate::state::get_state;
use crate::{CacheKeyId, Connection, ContentId, DirectoryId, Result, TopicId};

pub fn refresh_catalog(db: &mut Connection) -> Result<()> {
    refresh_tag_names(db)?;
    let topics = TopicResolver::refresh(db)?;
    let mut stale_ids: Vec<ContentId> =
        db.fetch_json_rows(sql!("SELECT json_group_array(content_id) FROM stale_contents"))?;
    if stale_ids.is_empty() {
        return Ok(());
    }
    db.execute(sql!("DELETE FROM stale_contents"))?;
    stale_ids.sort_unstable();
    stale_ids.dedup();
    let mut refresher = Refresher {
        revision: mark_changed(db)?,
        keyphrases_key: get_state::<ActiveKeys>(db)?.keyphrases,
        time_zone: None,
        topics,
        issuer_names: list_decisions_of_kind(db, DecisionKind::Issuer)?
            .into_iter()
            .map(|it| (it.subject, it.value))
            .collect(),
        facets: FacetWriter::default(),
        tags: TaggingWriter::new(db)?,
    };
    for ids in stale_ids.chunk_by(|a, b| a.index() / BLOCK_SIZE == b.index() / BLOCK_SIZE) {
        refresher.refresh_block(db, ids)?;
    }
    refresher.facets.finish(db)?;
    refresher.tags.finish(db)
}

/// All that a content's catalog row depends on.
#[derive(Deserialize)]
struct Input {
    id: ContentId,
    format: String,
    title: Option<String>,
    author: Option<String>,
    date: Option<String>,
    /// `None` until a content of an earlier release is read again.
    metadata: Option<String>,
    language: String,
    word_count: u32,
    ocr: Option<OcrState>,
    error_code: Option<String>,
    keyphrases_key: CacheKeyId,
    cluster_id: Option<TopicId>,
    previous_search_hash: Option<i64>,
    locations: Vec<LocationInput>,
    automatic_tags: Vec<AutomaticInput>,
    rule_tags: Vec<String>,
    desktop_tags: Vec<Vec<String>>,
    decisions: Vec<Decision>,
}

#[derive(Deserialize)]
struct LocationInput {
    #[serde(deserialize_with = "deserialize_path")]
    path: PathBuf,
    directory_id: DirectoryId,
    #[serde(deserialize_with = "deserialize_flag")]
    is_offline: bool,
    modified: i64,
}

/// Returns the inputs of those `ids` that have a location, in the same order.
fn load_inputs(db: &mut Connection, ids: &[ContentId]) -> Result<Vec<Input>> {
    let mut inputs: Vec<Input> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(json_array(contents.id, format, title, author, date, metadata, language,
             word_count, ocr, error_code, keyphrases_key,
             (SELECT cluster_id FROM cluster_members WHERE content_id = contents.id),
             (SELECT search_hash FROM catalog WHERE content_id = contents.id),
             json((SELECT json_group_array(json_array(CAST(locations.path AS TEXT), directory_id,
                     is_offline OR is_unmounted, modified))
                 FROM locations CROSS JOIN directories ON directories.id = directory_id
                 WHERE document_id = contents.document_id)),
             json((SELECT json_group_array(json_array(effective_name, is_nested, weight))
                 FROM automatic_taggings CROSS JOIN automatic_tags ON automatic_tags.id = tag_id
                 WHERE content_id = contents.id AND NOT is_hidden)),
             json((SELECT json_group_array(name) FROM declared_tags WHERE content_id = contents.id AND source = 'rule')),
             json((SELECT json_group_array(json(names)) FROM locations CROSS JOIN desktop_tags ON location_id = locations.id
                 WHERE document_id = contents.document_id)),
             json((SELECT json_group_array(json_array(kind, subject, name, decisions.value))
                 FROM decisions WHERE document_id = contents.document_id))))
         FROM json_each(?1) AS stale CROSS JOIN contents ON contents.id = stale.value",
        encode_json(ids)
    ))?;
    inputs.retain(|input| !input.locations.is_empty());
    for input in &mut inputs {
        input.locations.sort_by(|a, b| {
            (a.is_offline, path_to_bytes(&a.path)).cmp(&(b.is_offline, path_to_bytes(&b.path)))
        });
    }
    Ok(inputs)
}

/// A content's effective values.
struct Entry {
    input: Input,
    title: String,
    date: Date,
    metadata: EffectiveMetadata,
    /// Of the extracted issuer.
    issuer_key: Option<String>,
    file_tags: Vec<String>,
    state: StoredState,
    topic_id: Option<TopicId>,
    search_hash: i64,
    /// The language comes first.
    facets: Vec<FacetKey>,
    taggings: Vec<Tagging>,
}

struct Refresher {
    revision: i64,
    keyphrases_key: CacheKeyId,
    /// Loaded on first use.
    time_zone: Option<TimeZone>,
    topics: TopicResolver,
    /// The user's name for each issuer key.
    issuer_names: FxHashMap<String, String>,
    facets: FacetWriter,
    tags: TaggingWriter,
}

impl Refresher {
    /// `ids` ascend, and lie in one block.
    fn refresh_block(&mut self, db: &mut Connection, ids: &[ContentId]) -> Result<()> {
        let entries: Vec<_> =
            load_inputs(db, ids)?.into_iter().map(|input| self.compute_entry(input)).collect();
        self.facets.intern(db, entries.iter().flat_map(|entry| &entry.facets))?;
        self.tags.intern(db, entries.iter().flat_map(|entry| &entry.taggings))?;
        self.write_rows(db, ids, &entries)?;
        self.write_columns(db, ids, &entries)
    }

    /// Returns the effective metadata without the date's fallback, and the key of the extracted issuer.
    fn compute_metadata(&self, input: &Input) -> (EffectiveMetadata, Option<String>) {
        let mut fields =
            input.metadata.as_ref().and_then(|json| decode_json(json).ok()).unwrap_or_else(|| Metadata {
                title: input.title.clone(),
                authors: Vec::from_iter(input.author.clone()),
                date: input.date.clone(),
                date_source: Some(DateSource::Properties),
                ..Metadata::default()
            });
        fields.apply_file_name(&input.locations[0].path);
        let issuer_key = fields.issuer.as_deref().map(make_issuer_key);
        let mut metadata = EffectiveMetadata { fields, ..EffectiveMetadata::default() };
        if let Some(name) = issuer_key.as_ref().and_then(|key| self.issuer_names.get(key)) {
            metadata.set_field(MetadataField::Issuer, name);
        }
        for decision in &input.decisions {
            metadata.apply_decision(decision);
        }
        (metadata, issuer_key)
    }

    fn compute_entry(&mut self, input: Input) -> Entry {
        let location = &input.locations[0];
        let is_extracted = input.keyphrases_key.0 != 0 && input.keyphrases_key == self.keyphrases_key;
        let state = match input.ocr {
            _ if location.is_offline => StoredState::Offline,
            Some(OcrState::Pending) => StoredState::AwaitingOcr,
            _ if input.error_code.is_some() => StoredState::Failed,
            _ if is_extracted || input.word_count == 0 => StoredState::Ready,
            _ => StoredState::Pending,
        };
        let (mut metadata, issuer_key) = self.compute_metadata(&input);
        let date = metadata.fields.date.as_deref().and_then(parse_period_start).unwrap_or_else(|| {
            let modified = Timestamp::from_nanosecond(location.modified.into()).unwrap_or_default();
            let date = self.time_zone.get_or_insert_with(TimeZone::system).to_datetime(modified).date();
            (metadata.fields.date, metadata.fields.date_source) =
                (Some(date.to_string()), Some(DateSource::File));
            date
        });
        let file_tags = [std::mem::take(&mut metadata.fields.tags), input.desktop_tags.concat()].concat();
        let file_tags: Vec<_> =
            file_tags.iter().filter_map(|name| crate::names::normalize_tag_name(name).ok()).collect();
        let from_rules = input.rule_tags.iter().map(|name| (TagSource::Rule, name.clone()));
        let declared_tags: Vec<_> =
            file_tags.iter().map(|name| (TagSource::File, name.clone())).chain(from_rules).collect();
        let get_stem = || location.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let topic_id = self.topics.resolve_topic(input.cluster_id, &input.decisions);
        let topic_id = topic_id.or(is_extracted.then_some(TopicId::UNSORTED));
        let names: BTreeSet<_> =
            input.locations.iter().filter_map(|it| Some(it.path.file_name()?.as_encoded_bytes())).collect();
        Entry {
            title: metadata.fields.title.clone().unwrap_or_else(get_stem),
            date,
            state,
            topic_id,
            search_hash: hash_to_i64(&encode_postcard(&(
                &metadata.fields.title,
                &metadata.fields.authors,
                metadata.join_details(),
                &metadata.note,
                names,
            ))),
            facets: self.list_facet_keys(&input, &metadata.fields, state, topic_id),
            taggings: self.tags.compute_taggings(&input.automatic_tags, &declared_tags, &input.decisions),
            metadata,
            issuer_key,
            file_tags,
            input,
        }
    }

    fn list_facet_keys(
        &self,
        input: &Input,
        fields: &Metadata,
        state: StoredState,
        topic_id: Option<TopicId>,
    ) -> Vec<FacetKey> {
        let mut keys = vec![
            (FacetField::Language, input.language.clone()),
            (FacetField::State, state.as_str().to_owned()),
            (FacetField::Format, input.format.clone()),
        ];
        keys.extend(fields.document_type.map(|it| (FacetField::Type, it.name().to_owned())));
        keys.extend(
            fields.issuer.as_ref().map(|it| (FacetField::Issuer, format!("{}\t{it}", make_issuer_key(it)))),
        );
        keys.extend(fields.recipient.clone().map(|it| (FacetField::Recipient, it)));
        let parent_id = topic_id.and_then(|id| self.topics.get_parent_id(id));
        keys.extend(topic_id.into_iter().chain(parent_id).map(|id| (FacetField::Topic, id.to_string())));
        if input.locations.len() > 1 {
            keys.push((FacetField::Duplicate, String::new()));
        }
        for LocationInput { path, directory_id, .. } in &input.locations {
            keys.push((FacetField::SourceDirectory, directory_id.to_string()));
            keys.extend(
                path.parent().map(|parent| (FacetField::Directory, parent.to_string_lossy().into_owned())),
            );
            keys.extend(
                path.extension().map(|it| (FacetField::Extension, it.to_string_lossy().to_lowercase())),
            );
        }
        keys
    }

    fn write_rows(&self, db: &mut Connection, ids: &[ContentId], entries: &[Entry]) -> Result<()> {
        let is_absent = |id: &&ContentId| entries.binary_search_by_key(*id, |entry| entry.input.id).is_err();
        db.execute(sql!(
            "DELETE FROM taggings WHERE content_id IN (SELECT value FROM json_each(?1));
             DELETE FROM declared_tags WHERE content_id IN (SELECT value FROM json_each(?1)) AND source = 'file';
             INSERT INTO search_changes (content_id, operation)
             SELECT content_id, 'delete' FROM catalog WHERE content_id IN (SELECT value FROM json_each(?2));
             DELETE FROM catalog WHERE content_id IN (SELECT value FROM json_each(?2))",
            encode_json(ids),
            encode_json(&ids.iter().filter(is_absent).collect::<Vec<_>>()),
        ))?;
        db.execute_with_rows(
            "REPLACE INTO catalog (content_id, path, copy_count, title, date, metadata, issuer_key, amount, state,
                 topic_id, search_hash) $ROWS",
            entries.iter().map(|entry @ Entry { input, .. }| {
                (
                    input.id,
                    path_to_bytes(&input.locations[0].path),
                    input.locations.len() as u32,
                    &*entry.title,
                    entry.date.to_string(),
encode_json(&entry.metadata),
entry.issuer_key.as_deref(),
entry.metadata.fields.amount.as_ref().and_then(|amount| amount.parse::<f64>().ok()),
                    entry.state.as_str(),
                    entry.topic_id,
                    entry.search_hash,
                )
            }),
        )?;
        let changed =
            entries.iter().filter(|entry| entry.input.previous_search_hash != Some(entry.search_hash));
        db.execute_with_rows(
            "INSERT INTO search_changes (content_id, operation) $ROWS",
            changed.map(|Entry { input, .. }| {
                (input.id, input.previous_search_hash.map_or("insert", |_| "replace"))
            }),
        )?;
        db.execute_with_rows(
            "INSERT OR IGNORE INTO declared_tags (content_id, source, subject, name) $ROWS",
            entries.iter().flat_map(|entry| {
                entry
                    .file_tags
                    .iter()
                    .map(|name| (entry.input.id, TagSource::File, make_subject(name), &**name))
            }),
        )?;
        let taggings =
            entries.iter().flat_map(|entry| entry.taggings.iter().map(|tagging| (entry.input.id, tagging)));
        self.tags.insert_taggings(db, taggings)
    }

    fn write_columns(&mut self, db: &mut Connection, ids: &[ContentId], entries: &[Entry]) -> Result<()> {
        let block_index = ids[0].index() / BLOCK_SIZE;
        let [rank, sort, facets, tags] =
            Family::ALL.map(|family| columns::load_block(db, family, block_index));
        let previous = [rank?, sort?, facets?, tags?];
        let [previous_rank, previous_sort, previous_facets, previous_tags] = &previous;
        let mut ranks: Vec<RankEntry> = bytemuck::pod_collect_to_vec(previous_rank);
        let mut sorts: Vec<SortEntry> = bytemuck::pod_collect_to_vec(previous_sort);
        let (mut facet_lists, mut tag_lists) = (Vec::new(), Vec::new());
        let (mut document_delta, mut word_delta) = (0, 0);
        let mut entries = entries.iter().peekable();
        for &id in ids {
            let offset = id.index() % BLOCK_SIZE;
            let previous_entry = std::mem::take(&mut ranks[offset]);
            let (mut facet_list, mut tag_list) = (Vec::new(), Vec::new());
            sorts[offset] = SortEntry::default();
            if let Some(entry) = entries.next_if(|entry| entry.input.id == id) {
                facet_list.extend(entry.facets.iter().map(|key| self.facets.get_id(key).0));
                ranks[offset] = RankEntry { word_count: entry.input.word_count, language: facet_list[0] };
                sorts[offset] = SortEntry::new(entry.date, &entry.title);
                facet_list.sort_unstable();
                facet_list.dedup();
                tag_list = self.tags.make_references(&entry.taggings);
            }
            document_delta += i64::from(ranks[offset].is_present()) - i64::from(previous_entry.is_present());
            word_delta += i64::from(ranks[offset].word_count) - i64::from(previous_entry.word_count);
            self.facets.add_to_counts(columns::get_list(previous_facets, offset), -1);
            self.facets.add_to_counts(&facet_list, 1);
            self.tags.add_to_counts(columns::get_list(previous_tags, offset), -1);
            self.tags.add_to_counts(&tag_list, 1);
            facet_lists.push((offset, facet_list));
            tag_lists.push((offset, tag_list));
        }
        let replace_lists = |block: &[u32], lists: &[(usize, Vec<u32>)]| {
            columns::replace_lists(block, lists.iter().map(|(offset, list)| (*offset, &list[..])))
        };
        let (facets, tags) =
            (replace_lists(previous_facets, &facet_lists), replace_lists(previous_tags, &tag_lists));
        let blocks: [&[u32]; 4] =
            [bytemuck::cast_slice(&ranks), bytemuck::cast_slice(&sorts), &facets, &tags];
        for ((family, block), previous) in Family::ALL.into_iter().zip(blocks).zip(&previous) {
            if *block != **previous {
                columns::store_block(db, family, block_index, block)?;
            }
        }
        db.execute(sql!(
            "REPLACE INTO block_changes (block, revision) VALUES (?1, ?2);
             UPDATE catalog_state SET document_count = document_count + ?3, word_count = word_count + ?4",
            block_index as u32,
            self.revision,
            document_delta,
            word_delta,
        ))
        .map(drop)
    }
}
