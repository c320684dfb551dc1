//! The commands that print a library's contents.

use std::path::Path;

use anyhow::Result;
use library::Library;
use library::api::{
    DateSource, Document, DocumentMetadata, DocumentState, SkippedFile, Status, Tag, TagSource,
};
use serde_json::{Value, json};

use crate::arguments::FileSelection;
use crate::output::{Output, format_count, round_score};

pub fn format_summary(status: &Status) -> String {
    let state_counts = [
        (status.ready, "ready"),
        (status.pending, "pending"),
        (status.failed, "failed"),
        (status.offline, "offline"),
    ];
    let states: Vec<_> = state_counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, state)| format!("{count} {state}"))
        .collect();
    let states = if states.is_empty() { String::new() } else { format!(" ({})", states.join(", ")) };
    let (tags, topics) = (format_count(status.tags, "tag"), format_count(status.topics, "topic"));
    format!("{}{states}, {tags}, {topics}", format_count(status.documents, "document"))
}

/// Lists the commands that `status` suggests running, each in a sentence.
pub fn list_hints(status: &Status) -> Vec<String> {
    let mut hints = Vec::new();
    for directory in status.folders.iter().filter(|directory| directory.offline) {
        hints.push(format!("{} is offline. If it has moved, run `catchword move OLD NEW`.", directory.path));
    }
    if !status.skipped.is_empty() {
        let counts: Vec<_> =
            status.skipped.iter().map(|(reason, count)| format!("{count} {}", reason.name())).collect();
        hints.push(format!("Skipped: {}. `catchword list --skipped` gives the paths.", counts.join(", ")));
    }
    if let Some(model) = &status.suggested_model {
        hints.push(format!(
            "Many documents are not in English. `catchword update --model {model}` enables semantic \
             search for them."
        ));
    }
    if status.folders.is_empty() {
        hints.push("The library has no source directory. Run `catchword add FOLDER`.".to_owned());
    }
    hints
}

pub fn print_status(library: &Library, output: &mut Output) -> Result<()> {
    let status = library.get_status()?;
    if output.is_json {
        return output.write_json(&json!({
            "library": status.library, "documents": status.documents, "ready": status.ready,
            "pending": status.pending, "failed": status.failed, "offline": status.offline,
            "tags": status.tags, "topics": status.topics, "folders": status.folders, "device": status.device,
            "model": status.model, "method": status.method, "suggested_model": status.suggested_model,
            "skipped": status.skipped,
        }));
    }
    output.write_heading(&format_summary(&status))?;
    for directory in &status.folders {
        let document_count = format_count(directory.documents, "document");
        output.write_line(format!("folder   {} ({document_count})", directory.path))?;
    }
    let fields = [
        ("library", &status.library),
        ("method", &status.method),
        ("model", &status.model),
        ("device", &status.device),
    ];
    for (name, value) in fields {
        output.write_line(format!("{name:<8} {value}"))?;
    }
    for hint in list_hints(&status) {
        output.write_line(hint)?;
    }
    Ok(())
}

/// Prints the details of `files` or, if there are none, one row for each file in the library.
pub fn print_files(library: &Library, files: &FileSelection, output: &mut Output) -> Result<()> {
    if files.skipped {
        return print_skipped_files(library, output);
    }
    if files.paths.is_empty() {
        return library.for_each_file(|path, document| print_file_row(path, document, output));
    }
    for file in &files.paths {
        let (id, path) = library.find_document(file)?;
        print_file_details(&path, &library.get_document(id)?, output)?;
    }
    Ok(())
}

fn print_skipped_files(library: &Library, output: &mut Output) -> Result<()> {
    for SkippedFile { path, reason } in library.list_skipped_files()? {
        if output.is_json {
            output.write_json(&json!({"path": path, "reason": reason}))?;
        } else {
            output.write_line(format!("{}\t{path}", reason.name()))?;
        }
    }
    Ok(())
}

fn serialize_document(path: &Path, document: &Document) -> Value {
    let keyphrases = document
        .keyphrases
        .iter()
        .map(|phrase| json!({"text": phrase.text, "score": round_score(phrase.score)}));
    let tags = document.tags.iter().map(|tag| json!({"name": tag.name, "source": tag.source}));
    let object = json!({
        "path": path.to_string_lossy(), "id": document.id, "title": document.title,
        "date": document.date, "format": document.format, "language": document.language,
        "state": document.state, "reason": document.reason, "themes": document.themes,
        "keyphrases": keyphrases.collect::<Vec<_>>(),
        "tags": tags.collect::<Vec<_>>(),
        "topics": document.topics.iter().map(|topic| topic.id).collect::<Vec<_>>(),
    });
    add_metadata_fields(object, &document.metadata)
}

/// Returns the JSON object `object` with the fields of `metadata`.
pub fn add_metadata_fields(mut object: Value, metadata: &DocumentMetadata) -> Value {
    object["author"] = json!(metadata.format_authors());
    if let (Value::Object(object), Value::Object(fields)) = (&mut object, json!(metadata)) {
        object.extend(fields);
    }
    object
}

/// Returns `date`, marked if it is only a guess from the file.
fn format_date(date: &str, metadata: &DocumentMetadata) -> String {
    if metadata.date_source == Some(DateSource::File) {
        format!("{date} (from the file)")
    } else {
        date.to_owned()
    }
}

fn format_amount(metadata: &DocumentMetadata) -> Option<String> {
    Some(
        [Some(metadata.amount.as_deref()?), metadata.currency.as_deref()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" "),
    )
}

/// Returns the values that tell a document from others with its title.
pub fn format_byline(date: &str, metadata: &DocumentMetadata) -> String {
    let origin = metadata.issuer.clone().or_else(|| metadata.format_authors());
    let values = [
        Some(format_date(date, metadata)),
        metadata.r#type.map(|it| it.name().into()),
        origin,
        format_amount(metadata),
    ];
    values.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn format_tag_names(document: &Document) -> String {
    document.tags.iter().map(|tag| &*tag.name).collect::<Vec<_>>().join(", ")
}

fn print_file_row(path: &Path, document: &Document, output: &mut Output) -> Result<()> {
    if output.is_json {
        return output.write_json(&serialize_document(path, document));
    }
    let detail = if document.state == DocumentState::Failed {
        document.reason.clone().unwrap_or_default()
    } else {
        format_tag_names(document)
    };
    output.write_line(format!("{:<7}\t{}\t{detail}", document.state, path.display()))
}

fn print_file_details(path: &Path, document: &Document, output: &mut Output) -> Result<()> {
    if output.is_json {
        return output.write_json(&serialize_document(path, document));
    }
    output.write_heading(&path.to_string_lossy())?;
    let metadata = document.metadata.clone();
    let fields = [
        ("title", document.title.clone()),
        ("date", format_date(&document.date, &metadata)),
        ("type", metadata.r#type.map_or_default(|it| it.name().into())),
        ("authors", metadata.format_authors().unwrap_or_default()),
        ("amount", format_amount(&metadata).unwrap_or_default()),
        ("due", metadata.due_date.unwrap_or_default()),
        ("issuer", metadata.issuer.unwrap_or_default()),
        ("recipient", metadata.recipient.unwrap_or_default()),
        ("doi", metadata.doi.unwrap_or_default()),
        ("arxiv", metadata.arxiv_id.unwrap_or_default()),
        ("isbn", metadata.isbn.unwrap_or_default()),
        ("note", metadata.note.unwrap_or_default().replace('\n', " ")),
        ("state", document.state.to_string()),
        ("reason", document.reason.clone().unwrap_or_default()),
        ("topic", document.topics.iter().map(|topic| &*topic.name).collect::<Vec<_>>().join(" / ")),
        ("tags", format_tag_names(document)),
        ("themes", document.themes.join(", ")),
        ("keyphrases", document.keyphrases.iter().map(|phrase| &*phrase.text).collect::<Vec<_>>().join(", ")),
    ];
    for (name, value) in fields {
        if !value.is_empty() {
            output.write_line(format!("  {name:<11} {value}"))?;
        }
    }
    Ok(())
}

pub fn print_tags(tags: &[Tag], output: &mut Output) -> Result<()> {
    for Tag { name, source, documents, colour, pinned, .. } in tags {
        if output.is_json {
            output.write_json(&json!({
                "name": name, "source": source, "documents": documents, "colour": colour, "pinned": pinned,
            }))?;
        } else {
            let source_label = match source {
                TagSource::User => "  (yours)",
                TagSource::File => "  (in files)",
                TagSource::Rule => "  (by rule)",
                TagSource::Auto => "",
            };
            output.write_line(format_args!("{documents:>6}  {name}{source_label}"))?;
        }
    }
    Ok(())
}

pub fn print_topics(library: &Library, output: &mut Output) -> Result<()> {
    for topic in library.list_topics()? {
        if output.is_json {
            let paths = library.list_topic_paths(topic.id)?;
            let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
            output.write_json(&json!({
                "id": topic.id, "name": topic.name, "parent": topic.parent, "documents": topic.documents,
                "paths": paths,
            }))?;
        } else {
            let indent = if topic.parent.is_some() { "    " } else { "" };
            output.write_line(format!("{:>6}  {indent}{}  #{}", topic.documents, topic.name, topic.id))?;
        }
    }
    Ok(())
}
