//! What each edit does to the decisions.

use rustc_hash::FxHashSet;
use store::catalog::{self, TagSource};
use store::decisions::{
    self, Decision, DecisionChange, DecisionKind, HIDE_ALL, TAG_ADDED, TAG_REMOVED, make_subject,
};
use store::{Connection, DocumentId, TopicId, documents};

use crate::saved_searches::{self, RewriteFilters};
use crate::{Edit, Error, Result};
use store::names::{normalize_name, normalize_tag_name};

const MAX_ANCHORS: usize = 64;

/// Collects the change that an edit makes.
pub struct Planner<'a> {
    pub db: &'a mut Connection,
    pub rewrite_filters: RewriteFilters,
    pub change: DecisionChange,
}

impl<'a> Planner<'a> {
    pub fn new(db: &'a mut Connection, rewrite_filters: RewriteFilters) -> Self {
        Self { db, rewrite_filters, change: DecisionChange::default() }
    }

    /// Returns the edit's description.
    pub fn add_edit(&mut self, edit: &Edit) -> Result<String> {
        Ok(match edit {
            Edit::AddTag { name, documents } => self.add_tag(name, documents)?,
            Edit::RemoveTag { name, documents } => self.remove_tag(name, documents)?,
            Edit::MergeTags { names, into } => self.merge_tags(names, into)?,
            Edit::UnmergeTag { name } => {
                let alias = self.plan_unmerge(&normalize_tag_name(name)?)?;
                format!("Separated “{}” from “{}”", alias.name, alias.value)
            }
            Edit::HideTags { names, hidden } => {
                if !hidden {
                    self.check_unhiding(names)?;
                }
                self.set_attribute(DecisionKind::Hidden, names, hidden.then_some(HIDE_ALL))?;
                format!("{} {}", if *hidden { "Hid" } else { "Brought back" }, format_names(names))
            }
            Edit::PinTags { names, pinned } => {
                self.set_attribute(DecisionKind::Pinned, names, pinned.then_some(""))?;
                format!("{} {}", if *pinned { "Pinned" } else { "Unpinned" }, format_names(names))
            }
            Edit::ColourTags { names, colour } => {
                self.set_attribute(DecisionKind::Colour, names, colour.as_deref())?;
                format!("Changed the colour of {}", format_names(names))
            }
            Edit::DismissMerge { name, into } => {
                self.change.upserts.push(Decision::dismissal(name, into));
                format!("Kept “{name}” apart from “{into}”")
            }
            Edit::RenameTopic { topic: TopicId::UNSORTED, .. } => return Err(Error::UnsortedRenamed),
            Edit::RenameTopic { topic, name } => {
                let name = normalize_name(name)?;
                self.anchor_topic(*topic, Some(&name))?;
                let old_subject = make_subject(&catalog::get_topic(self.db, *topic)?.name);
                let rename = |value: &str| (make_subject(value) == old_subject).then(|| name.clone());
                self.change.upserts.extend(saved_searches::rewrite_searches(
                    self.db,
                    self.rewrite_filters,
                    "topic",
                    rename,
                )?);
                format!("Renamed a topic to “{name}”")
            }
            Edit::MoveToTopic { topic, documents } => {
                let subject = if *topic == TopicId::UNSORTED {
                    String::new()
                } else {
                    self.anchor_topic(*topic, None)?
                };
                self.upsert_for_each(documents, &Decision::new(DecisionKind::Move, "", &subject));
                format!(
                    "Moved {} to “{}”",
                    format_document_count(documents.len()),
                    catalog::get_topic(self.db, *topic)?.name
                )
            }
            Edit::TopicToTag { topic, name } => {
                catalog::get_topic(self.db, *topic)?;
                let documents = catalog::list_topic_documents(self.db, *topic)?;
                self.add_tag(name, &documents)?
            }
            Edit::SaveSearch { name, query } => {
                self.set_search(name, Some(query))?;
                format!("Saved the search “{name}”")
            }
            Edit::ForgetSearch { name } => {
                self.set_search(name, None)?;
                format!("Deleted the search “{name}”")
            }
            Edit::SetField { field, value, documents, may_rename_issuer } => {
                self.set_field(*field, value, documents, *may_rename_issuer)?
            }
            Edit::ResetField { field, documents } => self.reset_field(*field, documents)?,
            Edit::RenameIssuer { old, new } => self.rename_issuer(old, new)?,
            Edit::AddRule { tag, query } => self.add_rule(tag, query)?,
            Edit::RemoveRule { tag } => self.remove_rule(tag)?,
            Edit::AttachDecisions { source, document } => self.attach_decisions(*source, *document)?,
            Edit::DiscardDecisions { source } => {
                self.change.deletions = decisions::list_document_decisions(self.db, *source)?;
                format!("Discarded the decisions on {}", self.format_file_name(*source)?)
            }
        })
    }

    pub fn upsert_for_each(&mut self, documents: &[DocumentId], decision: &Decision) {
        self.change.upserts.extend(documents.iter().map(|&id| decision.for_document(id)));
    }

    /// Returns the present name of a tag that is shown, hidden, or only on absent documents.
    fn find_tag_name(&mut self, name: &str) -> Result<Option<String>> {
        let name = normalize_tag_name(name)?;
        if let Some(tag) = catalog::find_tag_named(self.db, &name)? {
            return Ok(Some(tag.name));
        }
        for kind in [DecisionKind::Hidden, DecisionKind::Tag] {
            if let Some(decision) = decisions::list_decisions_below(self.db, kind, &name)?.pop() {
                return Ok(catalog::list_levels(&decision.name)
                    .nth(name.matches('/').count())
                    .map(str::to_owned));
            }
        }
        Ok(catalog::find_tag(self.db, &name)?.map(|tag| tag.name))
    }

    fn get_tag_name(&mut self, name: &str) -> Result<String> {
        Ok(self.find_tag_name(name)?.ok_or_else(|| store::Error::TagNotFound(name.to_owned()))?)
    }

    fn find_or_normalize_tag(&mut self, name: &str) -> Result<String> {
        Ok(self.find_tag_name(name)?.map_or_else(|| normalize_tag_name(name), Ok)?)
    }

    fn add_tag(&mut self, name: &str, documents: &[DocumentId]) -> Result<String> {
        let name = normalize_tag_name(name)?;
        let user_tag = catalog::find_tag_named(self.db, &name)?.filter(|tag| tag.source == TagSource::User);
        let name = user_tag.map_or(name, |tag| tag.name);
        self.upsert_for_each(documents, &Decision::new(DecisionKind::Tag, &name, TAG_ADDED));
        Ok(format!(
            "Tagged {} “{name}”{}",
            format_document_count(documents.len()),
            self.describe_hiding(&name)?
        ))
    }

    /// The removal is also recorded where the tag is absent, so that it is neither given nor suggested later.
    fn remove_tag(&mut self, name: &str, documents: &[DocumentId]) -> Result<String> {
        let name = self.find_or_normalize_tag(name)?;
        let removal = Decision::new(DecisionKind::Tag, &name, TAG_REMOVED);
        self.upsert_for_each(documents, &removal);
        let count = catalog::count_directly_tagged(self.db, &removal.subject, documents)?;
        Ok(format!("Removed “{name}” from {}", format_document_count(count as usize)))
    }

    /// Returns the name, `name` or an ancestor's, by which all uses of `name` are hidden.
    pub fn find_hiding(&mut self, name: &str) -> store::Result<Option<String>> {
        for level in catalog::list_levels(name) {
            if decisions::find_decision(self.db, DecisionKind::Hidden, level)?
                .is_some_and(|it| it.value == HIDE_ALL)
            {
                return Ok(Some(level.to_owned()));
            }
        }
        Ok(None)
    }

    pub fn describe_hiding(&mut self, name: &str) -> store::Result<String> {
        Ok(self
            .find_hiding(name)?
            .map_or_default(|hidden| format!(", which shows once you unhide “{hidden}”")))
    }

    /// Fails if any of `names` would stay hidden by an ancestor.
    fn check_unhiding(&mut self, names: &[String]) -> Result<()> {
        let subjects: Vec<_> =
            names.iter().map(|name| Ok(make_subject(&normalize_tag_name(name)?))).collect::<Result<_>>()?;
        for subject in &subjects {
            if let Some(ancestor) = self.find_hiding(subject)?.filter(|hidden| !subjects.contains(hidden)) {
                return Err(Error::HiddenByAncestor(ancestor));
            }
        }
        Ok(())
    }

    /// Gives `document` the decisions of `source` that it lacks. An absent `source` gives them up.
    fn attach_decisions(&mut self, source: DocumentId, document: DocumentId) -> Result<String> {
        catalog::get_row(self.db, document)?;
        let own: FxHashSet<_> =
            decisions::list_document_decisions(self.db, document)?.iter().map(Decision::get_key).collect();
        let decisions = decisions::list_document_decisions(self.db, source)?;
        let attached = decisions.iter().map(|decision| decision.for_document(document));
        self.change.upserts.extend(attached.filter(|decision| !own.contains(&decision.get_key())));
        if catalog::list_content_ids(self.db, &[source])?.is_empty() {
            self.change.deletions = decisions;
        }
        Ok(format!(
            "Gave {} the decisions on {}",
            self.format_file_name(document)?,
            self.format_file_name(source)?
        ))
    }

    fn format_file_name(&mut self, id: DocumentId) -> store::Result<String> {
        Ok(format!("“{}”", documents::get_last_path(self.db, id)?.file_name().unwrap_or_default().display()))
    }

    fn merge_tags(&mut self, names: &[String], into: &str) -> Result<String> {
        let names: Vec<_> = names.iter().map(|name| self.get_tag_name(name)).collect::<Result<_>>()?;
        let into = normalize_tag_name(into)?;
        let existing = catalog::find_tag_named(self.db, &into)?.filter(|tag| !names.contains(&tag.name));
        let is_hidden_tag = !names.contains(&into)
            && decisions::find_decision(self.db, DecisionKind::Hidden, &into)?.is_some();
        let is_merge = existing.is_some() || is_hidden_tag || names.len() > 1;
        let into = existing.map_or(into, |tag| tag.name);
        self.plan_merge(&names, &into, is_merge)?;
        let note = self.describe_hiding(&into)?;
        let names = format_names(&names);
        Ok(if is_merge {
            format!("Merged {names} into “{into}”{note}")
        } else {
            format!("Renamed {names} to “{into}”{note}")
        })
    }

    /// Sets a decision of `kind` on each tag, or deletes it if `value` is `None`.
    fn set_attribute(&mut self, kind: DecisionKind, names: &[String], value: Option<&str>) -> Result<()> {
        for name in names {
            if let Some(value) = value {
                // A tag can be hidden before any document has it.
                let name = self.find_or_normalize_tag(name)?;
                self.change.upserts.push(Decision::new(kind, &name, value));
            } else {
                let name = self.get_tag_name(name)?;
                self.change.deletions.push(Decision::new(kind, &name, ""));
            }
        }
        Ok(())
    }

    /// Records a topic with new anchors, and with `name` if that is given. Returns its subject.
    pub fn anchor_topic(&mut self, id: TopicId, name: Option<&str>) -> store::Result<String> {
        let (topic, documents) =
            (catalog::get_topic(self.db, id)?, catalog::list_topic_documents(self.db, id)?);

        let subject = topic.subject.unwrap_or_else(create_subject);
        let fraction =
            documents.len() as f32 / catalog::get_catalog_state(self.db)?.document_count.max(1) as f32;
        let previous = decisions::find_decision(self.db, DecisionKind::Topic, &subject)?;
        let name = name.map_or(previous.map_or_default(|decision| decision.name), str::to_owned);
        self.change
            .upserts
            .push(Decision { name, ..Decision::new(DecisionKind::Topic, &subject, &fraction.to_string()) });

        // Documents that were moved here say nothing about where clustering puts the topic.
        let moves = decisions::list_decisions_of_kind(self.db, DecisionKind::Move)?;
        let moved_ids: FxHashSet<_> = moves.iter().filter_map(|decision| decision.document_id).collect();
        let members: Vec<_> = documents.into_iter().filter(|id| !moved_ids.contains(id)).collect();
        let anchors: Vec<_> =
            members.iter().copied().step_by(members.len().div_ceil(MAX_ANCHORS).max(1)).collect();
        // Without any anchor, the topic would part from its cluster and change its id.
        if !anchors.is_empty() {
            self.change.deletions.extend(decisions::list_decisions_about(
                self.db,
                DecisionKind::Anchor,
                &subject,
            )?);
        }
        self.upsert_for_each(&anchors, &Decision::new(DecisionKind::Anchor, &subject, ""));
        Ok(subject)
    }
}

pub fn create_subject() -> String {
    format!("{:016x}", fastrand::u64(..))
}

pub fn format_document_count(count: usize) -> String {
    if count == 1 { "1 document".into() } else { format!("{count} documents") }
}

fn format_names(names: &[String]) -> String {
    if let [name] = names { format!("“{name}”") } else { format!("{} tags", names.len()) }
}
