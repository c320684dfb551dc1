//! The commands that edit tags, topics and saved searches.

use std::path::PathBuf;

use anyhow::Result;
use library::Library;
use library::api::{DecisionHolder, DocumentId, Edit, VersionSuggestion};
use serde_json::json;

use crate::arguments::{MetadataAction, RuleAction, SearchAction, TagAction, TagFileArguments, TopicAction};
use crate::output::{Output, print_message};
use crate::{search, show};

pub fn run_tag_action(library: &Library, action: &TagAction, output: &mut Output) -> Result<()> {
    let edit = match action {
        TagAction::Add(TagFileArguments { name, files }) => {
            Edit::AddTag { name: name.clone(), documents: resolve_documents(library, files)? }
        }
        TagAction::Remove(TagFileArguments { name, files }) => {
            Edit::RemoveTag { name: name.clone(), documents: resolve_documents(library, files)? }
        }
        TagAction::Rename { old, new } | TagAction::Merge { old, new } => {
            Edit::MergeTags { names: vec![old.clone()], into: new.clone() }
        }
        TagAction::Hide { name } => Edit::HideTags { names: vec![name.clone()], hidden: true },
        TagAction::Unhide { name } => Edit::HideTags { names: vec![name.clone()], hidden: false },
        TagAction::Pin { name } => Edit::PinTags { names: vec![name.clone()], pinned: true },
        TagAction::Unpin { name } => Edit::PinTags { names: vec![name.clone()], pinned: false },
        TagAction::Colour { name, colour } => {
            Edit::ColourTags { names: vec![name.clone()], colour: colour.clone() }
        }
        TagAction::Unmerge { name } => Edit::UnmergeTag { name: name.clone() },
        TagAction::Attach { id, file } => Edit::AttachDecisions {
            source: *id,
            document: resolve_documents(library, std::slice::from_ref(file))?[0],
        },
        TagAction::Merges => {
            return library
                .list_merges()?
                .iter()
                .try_for_each(|merge| print_merge(&merge.name, &merge.into, output));
        }
        TagAction::Waiting => return print_waiting_documents(library, output),
        TagAction::Suggest { versions: true, .. } => return print_version_suggestions(library, output),
        TagAction::Suggest { name: None, .. } => return print_suggestions(library, output),
        TagAction::Suggest { name: Some(name), .. } => return print_tag_suggestions(library, name, output),
    };
    apply_edit(library, &edit)
}

pub fn run_topic_action(library: &Library, action: &TopicAction) -> Result<()> {
    let edit = match action {
        TopicAction::Rename { id, name } => Edit::RenameTopic { topic: *id, name: name.clone() },
        TopicAction::Move { id, files } => {
            Edit::MoveToTopic { topic: *id, documents: resolve_documents(library, files)? }
        }
        TopicAction::Tag { id, name } => Edit::TopicToTag { topic: *id, name: name.clone() },
    };
    apply_edit(library, &edit)
}

pub fn run_metadata_action(library: &Library, action: &MetadataAction) -> Result<()> {
    let edit = match action {
        MetadataAction::Set { field, value, files } => Edit::SetField {
            field: *field,
            value: value.clone(),
            documents: resolve_documents(library, files)?,
            may_rename_issuer: true,
        },
        MetadataAction::Reset { field, files } => {
            Edit::ResetField { field: *field, documents: resolve_documents(library, files)? }
        }
        MetadataAction::RenameIssuer { old, new } => {
            Edit::RenameIssuer { old: old.clone(), new: new.clone() }
        }
    };
    apply_edit(library, &edit)
}

pub fn run_rule_action(library: &Library, action: &RuleAction) -> Result<()> {
    let edit = match action {
        RuleAction::Add { tag, query } => Edit::AddRule { tag: tag.clone(), query: query.clone() },
        RuleAction::Remove { tag } => Edit::RemoveRule { tag: tag.clone() },
    };
    apply_edit(library, &edit)
}

pub fn print_rules(library: &Library, output: &mut Output) -> Result<()> {
    for rule in library.list_rules()? {
        if output.is_json {
            output.write_json(&json!(rule))?;
        } else {
            output.write_line(format!("{:>6}  {}\t{}", rule.documents, rule.tag, rule.query))?;
        }
    }
    Ok(())
}

pub fn run_search_action(
    library: &Library,
    action: Option<&SearchAction>,
    output: &mut Output,
) -> Result<()> {
    let edit = match action {
        Some(SearchAction::Save { name, query }) => {
            Edit::SaveSearch { name: name.clone(), query: query.clone() }
        }
        Some(SearchAction::Forget { name }) => Edit::ForgetSearch { name: name.clone() },
        None => return print_saved_searches(library, output),
    };
    apply_edit(library, &edit)
}

fn apply_edit(library: &Library, edit: &Edit) -> Result<()> {
    print_message(library.apply_edit(edit)?);
    Ok(())
}

/// Returns the distinct document ids of `files`. An edit applies to a file's current content, so new
/// and modified files are indexed first.
fn resolve_documents(library: &Library, files: &[PathBuf]) -> Result<Vec<DocumentId>> {
    if !library.are_files_current(files)? {
        library.update_files(files, &|_| {})?;
    }
    let mut ids = files.iter().map(|file| Ok(library.find_document(file)?.0)).collect::<Result<Vec<_>>>()?;
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

fn print_saved_searches(library: &Library, output: &mut Output) -> Result<()> {
    for search in library.list_saved_searches()? {
        if output.is_json {
            output.write_json(&json!(search))?;
        } else {
            output.write_line(format!("{}\t{}", search.name, search.query))?;
        }
    }
    Ok(())
}

fn print_merge(name: &str, into: &str, output: &mut Output) -> Result<()> {
    if output.is_json {
        output.write_json(&json!({"name": name, "into": into}))
    } else {
        output.write_line(format!("{name} -> {into}"))
    }
}

fn print_suggestions(library: &Library, output: &mut Output) -> Result<()> {
    for merge in library.suggest_merges()? {
        print_merge(&merge.tag.name, &merge.into.name, output)?;
    }
    // Scripts expect every JSON line to be a merge.
    if output.is_json { Ok(()) } else { print_version_suggestions(library, output) }
}

fn format_holder(holder: &DecisionHolder) -> String {
    format!("{} ({})", holder.path, holder.decisions.join(", "))
}

fn print_version_suggestions(library: &Library, output: &mut Output) -> Result<()> {
    for VersionSuggestion { path, source, .. } in library.suggest_versions(None, u32::MAX)? {
        if output.is_json {
            output.write_json(&json!({"path": path, "source": source}))?;
        } else {
            output.write_line(format!(
                "{path} may be a version of {}: {}",
                source.id,
                format_holder(&source)
            ))?;
        }
    }
    Ok(())
}

fn print_waiting_documents(library: &Library, output: &mut Output) -> Result<()> {
    for holder in library.list_waiting_documents(u32::MAX)? {
        if output.is_json {
            output.write_json(&json!(holder))?;
        } else {
            output.write_line(format!("{}\t{}", holder.id, format_holder(&holder)))?;
        }
    }
    Ok(())
}

fn print_tag_suggestions(library: &Library, name: &str, output: &mut Output) -> Result<()> {
    let suggestions = library.suggest_for_tag(name)?;
    if output.is_json {
        let related: Vec<_> = suggestions.related.iter().map(|tag| &tag.name).collect();
        let documents: Vec<_> = suggestions.documents.iter().map(search::serialize_hit).collect();
        return output.write_json(&json!({"related": related, "documents": documents}));
    }
    show::print_tags(&suggestions.related, output)?;
    for hit in &suggestions.documents {
        output.write_line(&hit.path)?;
    }
    Ok(())
}
