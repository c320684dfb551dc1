//! Plans the renaming or merging of tags, and undoing it.

use rustc_hash::FxHashSet;
use store::decisions::{self, Decision, DecisionKind, HIDE_ALL, TAG_ADDED, TAG_REMOVED, make_subject};
use store::{Connection, catalog, declared_tags};

use crate::edits::Planner;
use crate::{Error, Result, saved_searches};
use store::names::{normalize_name, strip_ancestor};

/// Follows the value of a [`DecisionKind::Merged`] if the document also had a decision about the target.
const SHARED_SUFFIX: &str = " shared";

/// Renames the tags `names`, with their descendants, to `target`.
struct Renaming<'a> {
    names: &'a [String],
    target: &'a str,
}

impl Renaming<'_> {
    fn apply(&self, name: &str) -> Option<String> {
        self.names.iter().find_map(|old| Some([self.target, strip_ancestor(name, old)?].concat()))
    }

    /// Like [`Self::apply`], but fails if the new name is too long.
    fn apply_checked(&self, name: &str) -> Result<Option<String>> {
        Ok(self.apply(name).map(|name| normalize_name(&name)).transpose()?)
    }
}

impl Planner<'_> {
    /// `is_merge` says that `target` exists, or that there are several `names`.
    pub fn plan_merge(&mut self, names: &[String], target: &str, is_merge: bool) -> Result<()> {
        if let Some(name) =
            names.iter().find(|name| strip_ancestor(target, name).is_some_and(|rest| !rest.is_empty()))
        {
            return Err(Error::NestedInItself(name.clone()));
        }
        let renaming = Renaming { names, target };
        let aliased_names = self.plan_aliases(&renaming, is_merge)?;
        self.plan_hiding(&renaming)?;
        for kind in [DecisionKind::Tag, DecisionKind::Pinned, DecisionKind::Colour] {
            let unaffected = decisions::list_decisions_below(self.db, kind, target)?;
            let unaffected: FxHashSet<_> = unaffected
                .iter()
                .filter(|it| renaming.apply(&it.name).is_none())
                .map(Decision::get_key)
                .collect();
            for name in names {
                for decision in decisions::list_decisions_below(self.db, kind, name)? {
                    let is_recorded = kind == DecisionKind::Tag && aliased_names.contains(&name);
                    self.rename_decision(decision, &renaming, &unaffected, is_recorded)?;
                }
            }
        }
        // The last upsert with a key wins, and an addition must win over a removal.
        self.change.upserts.sort_by_key(|decision| decision.value == TAG_ADDED);
        let searches = saved_searches::rewrite_searches(self.db, self.rewrite_filters, "tag", |name| {
            renaming.apply(name)
        })?;
        self.change.upserts.extend(searches);
        Ok(())
    }

    /// Automatic tags follow by an alias, which also holds for later documents. Returns the names that get one.
    fn plan_aliases<'a>(&mut self, renaming: &Renaming<'a>, is_merge: bool) -> Result<Vec<&'a String>> {
        let aliases = decisions::list_decisions_of_kind(self.db, DecisionKind::Alias)?;
        for alias in &aliases {
            match renaming.apply_checked(&alias.value)? {
                Some(value) if value == alias.name => self.delete_alias(alias)?,
                Some(value) => self.change.upserts.push(Decision { value, ..alias.clone() }),
                None => {}
            }
        }
        let mut aliased_names = Vec::new();
        for name in renaming.names {
            let subject = make_subject(name);
            // A name that only an earlier rename has introduced says nothing about later documents.
            let is_intermediate = !is_merge
                && aliases.iter().any(|alias| strip_ancestor(&alias.value, name).is_some())
                && !catalog::has_automatic_tag_named(self.db, name)?
                && !declared_tags::is_declared(self.db, &subject)?
                && decisions::list_decisions_below(self.db, DecisionKind::Rule, name)?.is_empty();
            if !is_intermediate
                && name != renaming.target
                && aliases.iter().all(|alias| alias.subject != subject)
            {
                self.change.upserts.push(Decision::new(DecisionKind::Alias, name, renaming.target));
                aliased_names.push(name);
            }
        }
        Ok(aliased_names)
    }

    fn delete_alias(&mut self, alias: &Decision) -> store::Result<()> {
        self.change.deletions.push(alias.clone());
        self.change.deletions.extend(decisions::list_decisions_below(
            self.db,
            DecisionKind::Merged,
            &alias.name,
        )?);
        Ok(())
    }

    /// Keeps what is hidden hidden, and refuses to hide a visible tag with it.
    fn plan_hiding(&mut self, renaming: &Renaming) -> Result<()> {
        for name in renaming.names {
            let mut hidden = decisions::list_decisions_below(self.db, DecisionKind::Hidden, name)?;
            self.change.deletions.extend(hidden.iter().cloned());
            let is_inherited =
                self.find_hiding(name)?.is_some() && self.find_hiding(renaming.target)?.is_none();
            hidden.extend(is_inherited.then(|| Decision::new(DecisionKind::Hidden, name, HIDE_ALL)));
            for decision in hidden {
                let Some(new_name) = renaming.apply_checked(&decision.name)? else { continue };
                if decision.value == HIDE_ALL && catalog::find_tag_named(self.db, &new_name)?.is_some() {
                    return Err(Error::HiddenTagMerged(decision.name));
                }
                self.change.upserts.push(Decision::new(DecisionKind::Hidden, &new_name, &decision.value));
            }
        }
        Ok(())
    }

    /// `unaffected` holds the keys of the decisions that are about the target already.
    fn rename_decision(
        &mut self,
        decision: Decision,
        renaming: &Renaming,
        unaffected: &FxHashSet<decisions::DecisionKey>,
        is_recorded: bool,
    ) -> Result<()> {
        let Some(name) = renaming.apply_checked(&decision.name)? else { return Ok(()) };
        let renamed = Decision { subject: make_subject(&name), name, ..decision.clone() };
        let is_shared = unaffected.contains(&renamed.get_key());
        // No document loses a tag by a merge, and the target keeps its own colour.
        if renamed.value == TAG_ADDED || !(is_shared || will_have_tag(self.db, &renamed, renaming)?) {
            self.change.upserts.push(renamed);
        }
        if is_recorded {
            let value = [&*decision.value, if is_shared { SHARED_SUFFIX } else { "" }].concat();
            self.change.upserts.push(Decision { kind: DecisionKind::Merged, value, ..decision.clone() });
        }
        self.change.deletions.push(decision);
        Ok(())
    }

    /// Deletes the alias of `name`, and gives the user's own uses of it back. Returns the alias.
    pub fn plan_unmerge(&mut self, name: &str) -> Result<Decision> {
        let alias = decisions::find_decision(self.db, DecisionKind::Alias, name)?;
        let alias = alias.ok_or_else(|| Error::NotMerged(name.to_owned()))?;
        self.delete_alias(&alias)?;
        let renaming = Renaming { names: std::slice::from_ref(&alias.name), target: &alias.value };
        for record in decisions::list_decisions_below(self.db, DecisionKind::Merged, name)? {
            let (Some(id), Some(merged_name)) = (record.document_id, renaming.apply(&record.name)) else {
                continue;
            };
            let merged = (decisions::list_document_decisions(self.db, id)?.into_iter())
                .find(|it| it.kind == DecisionKind::Tag && it.subject == make_subject(&merged_name));
            let original = record.value.trim_suffix(SHARED_SUFFIX);
            // A removal since the merge holds for both tags.
            let value = if merged.as_ref().is_some_and(|it| it.value == TAG_REMOVED) {
                TAG_REMOVED
            } else {
                original
            };
            if merged.is_some() || value == TAG_REMOVED {
                self.change
                    .upserts
                    .push(Decision::new(DecisionKind::Tag, &record.name, value).for_document(id));
            }
            self.change.deletions.extend(merged.filter(|it| it.value == record.value));
        }
        Ok(alias)
    }
}

/// Whether the document of `decision` has a tag that `renaming` gives that decision's name.
fn will_have_tag(db: &mut Connection, decision: &Decision, renaming: &Renaming) -> store::Result<bool> {
    let content_ids = catalog::list_content_ids(db, decision.document_id.as_slice())?;
    let mut tags = catalog::list_document_tags(db, &content_ids)?.into_iter().flatten();
    Ok(tags.any(|it| renaming.apply(&it.tag.name).unwrap_or(it.tag.name) == decision.name))
}
