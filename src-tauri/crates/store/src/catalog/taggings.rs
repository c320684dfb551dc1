//! Computes and stores the effective tags of documents.

use std::cmp::Reverse;

use language::fold_text;
use language::search_tokens::split_folded_words;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::tag_names::list_levels;
use super::{TagNames, TagReference, TagSource};
use crate::decisions::{Decision, DecisionKind, TAG_ADDED, make_subject};
use crate::encoding::deserialize_flag;
use crate::{Connection, ContentId, Result, TagId};

/// An automatic tag of one document, under its effective name.
#[derive(Deserialize)]
pub struct AutomaticInput {
    name: String,
    #[serde(deserialize_with = "deserialize_flag")]
    is_nested: bool,
    weight: f32,
}

pub struct Tagging {
    subject: String,
    name: String,
    source: TagSource,
    weight: f32,
    is_inherited: bool,
    is_from_rule_only: bool,
}

#[derive(Default, PartialEq)]
struct CountDelta {
    document_count: i32,
    /// Indexed by [`TagSource`].
    by_source: [i32; 4],
}

/// Assigns ids to tags, and accumulates the changes to their counts over one refresh.
pub struct TaggingWriter {
    names: TagNames,
    ids: FxHashMap<String, TagId>,
    count_deltas: FxHashMap<TagId, CountDelta>,
}

impl TaggingWriter {
    pub fn new(db: &mut Connection) -> Result<Self> {
        Ok(Self { names: TagNames::load(db)?, ids: FxHashMap::default(), count_deltas: FxHashMap::default() })
    }

    /// Returns one tagging per subject. A decision on the document overrides any other tag of its name.
    pub fn compute_taggings(
        &self,
        automatic: &[AutomaticInput],
        declared: &[(TagSource, String)],
        decisions: &[Decision],
    ) -> Vec<Tagging> {
        let mut taggings = Vec::new();
        let mut add = |name: &str, source, weight, is_nested: bool| {
            let levels = || list_levels(name).filter(|level| is_nested || level.len() == name.len());
            let is_hidden = |level| {
                let attributes = self.names.get_attributes(&make_subject(level));
                attributes.hides_all || attributes.hides_automatic && source == TagSource::Auto
            };
            if !levels().any(is_hidden) {
                taggings.extend(levels().map(|level| {
                    let (subject, is_inherited) = (make_subject(level), level.len() < name.len());
                    Tagging {
                        subject,
                        name: level.to_owned(),
                        source,
                        weight,
                        is_inherited,
                        is_from_rule_only: source == TagSource::Rule,
                    }
                }));
            }
        };
        let decisions = || decisions.iter().filter(|decision| decision.kind == DecisionKind::Tag);
        for decision in decisions().filter(|decision| decision.value == TAG_ADDED) {
            add(&decision.name, TagSource::User, 1.0, true);
        }
        let is_undecided = |name: &str| decisions().all(|decision| decision.subject != make_subject(name));
        for tag in automatic.iter().filter(|tag| is_undecided(&tag.name)) {
            add(&tag.name, TagSource::Auto, tag.weight, tag.is_nested);
        }
        for (source, name) in
            declared.iter().map(|(source, name)| (*source, self.names.resolve_declared(name)))
        {
            if is_undecided(&name) {
                add(&name, source, 1.0, true);
            }
        }
        let get_rank = |tagging: &Tagging| (tagging.is_inherited, Reverse(tagging.source));
        taggings.sort_by(|a, b| {
            (&a.subject, get_rank(a)).cmp(&(&b.subject, get_rank(b))).then(b.weight.total_cmp(&a.weight))
        });
        taggings.dedup_by(|later, earlier| {
            let is_same = later.subject == earlier.subject;
            earlier.is_from_rule_only &= !is_same || later.is_from_rule_only;
            is_same
        });
        taggings
    }

    /// Inserts the tags that are new, and updates the spelling of the others.
    pub fn intern<'a>(
        &mut self,
        db: &mut Connection,
        taggings: impl Iterator<Item = &'a Tagging>,
    ) -> Result<()> {
        let missing = taggings.filter(|tagging| !self.ids.contains_key(&tagging.subject));
        let missing: FxHashMap<_, _> = missing.map(|tagging| (&*tagging.subject, &*tagging.name)).collect();
        let rows = missing.into_iter().map(|(subject, name)| {
            let attributes = self.names.get_attributes(subject);
            let name = attributes.spelling.as_deref().unwrap_or(name);
            (subject, name, fold_text(name), attributes.colour.as_deref(), attributes.is_pinned)
        });
        let rows: Vec<(TagId, String, bool)> = db.fetch_with_rows(
            "INSERT INTO tags (subject, name, folded_name, colour, is_pinned) $ROWS
             ON CONFLICT DO UPDATE SET name = excluded.name, folded_name = excluded.folded_name
             RETURNING id, subject, document_count = 0",
            rows,
        )?;
        let new_tags = rows.iter().filter(|(_, _, is_new)| *is_new);
        db.execute_with_rows(
            "INSERT INTO tag_words (tag_id, word) $ROWS ON CONFLICT DO NOTHING",
            new_tags
                .flat_map(|(id, subject, _)| split_folded_words(subject).into_iter().map(|word| (*id, word))),
        )?;
        self.ids.extend(rows.into_iter().map(|(id, subject, _)| (subject, id)));
        Ok(())
    }

    /// Returns a document's value in the tags column. The taggings must have been interned.
    pub fn make_references(&self, taggings: &[Tagging]) -> Vec<u32> {
        taggings
            .iter()
            .map(|tagging| TagReference::new(self.ids[&tagging.subject], tagging.source).0)
            .collect()
    }

    pub fn insert_taggings<'a>(
        &self,
        db: &mut Connection,
        taggings: impl Iterator<Item = (ContentId, &'a Tagging)>,
    ) -> Result<()> {
        db.execute_with_rows(
            "INSERT INTO taggings (content_id, tag_id, source, weight, is_inherited, is_from_rule_only) $ROWS",
            taggings.map(|(id, it)| (id, self.ids[&it.subject], it.source, it.weight, it.is_inherited, it.is_from_rule_only)),
        )
    }

    pub fn add_to_counts(&mut self, references: &[u32], delta: i32) {
        for reference in references.iter().copied().map(TagReference) {
            let counts = self.count_deltas.entry(reference.id()).or_default();
            counts.document_count += delta;
            counts.by_source[reference.source() as usize] += delta;
        }
    }

    /// Stores the counts, and deletes the tags that no document has.
    pub fn finish(mut self, db: &mut Connection) -> Result<()> {
        self.count_deltas.retain(|_, delta| *delta != CountDelta::default());
        db.execute_with_rows(
            "UPDATE tags SET document_count = document_count + column2, rule_count = rule_count + column3,
                 file_count = file_count + column4, user_count = user_count + column5 FROM ($ROWS) WHERE id = column1",
            self.count_deltas.iter().map(|(&id, &CountDelta { document_count, by_source: [_, rule, file, user] })| (id, document_count, rule, file, user)),
        )?;
        db.execute_with_rows(
            "DELETE FROM tags WHERE id IN ($ROWS) AND document_count = 0",
            self.count_deltas.keys().map(|&id| (id,)),
        )
    }
}
