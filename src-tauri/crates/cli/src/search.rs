//! The commands `search` and `related`.

use std::io;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use library::Library;
use library::api::{Hit, Match, SearchRequest, SearchResults, Sort};
use serde_json::{Value, json};

use crate::arguments::{SearchOptions, SortOrder};
use crate::input::{LineReader, LineTooLong};
use crate::output::{Output, format_count, print_message, round_score};
use crate::show;

pub fn run_search(library: &Library, options: &SearchOptions, output: &mut Output) -> Result<()> {
    let SearchOptions { limit, offset, exact, typing, .. } = *options;
    let sort = match options.sort {
        SortOrder::Relevance => Sort::Relevance,
        SortOrder::Date => Sort::Date,
        SortOrder::Title => Sort::Title,
    };
    if typing && !exact {
        // Keyword search still works if the model fails to load.
        library.warm_up().join().ok();
    }
    let run_query = |query: &str, output: &mut Output| {
        let start_time = Instant::now();
        let results = library.search(&SearchRequest {
            query: query.to_owned(),
            sort,
            offset,
            limit,
            exact,
            typing,
            include_counts: options.counts,
        })?;
        print_results(query, &results, start_time, output)
    };
    if options.query != "-" || !options.extra_terms.is_empty() {
        return run_query(
            &[std::slice::from_ref(&options.query), &options.extra_terms].concat().join(" "),
            output,
        );
    }
    let (mut lines, mut failure_count) = (LineReader::new(io::stdin(), library::MAX_QUERY_BYTES), 0);
    while let Some(line) = lines.read_line()? {
        let result =
            line.map_err(Into::into).and_then(|line| run_query(&String::from_utf8_lossy(&line), output));
        match result {
            Err(error) if is_refused_query(&error) => {
                failure_count += 1;
                print_message(format!("line {}: {error}", lines.line_number));
                // Each input line has one output line.
                if output.is_json {
                    output.write_json(&json!({"error": error.to_string()}))?;
                }
            }
            result => result?,
        }
        output.flush()?;
    }
    ensure!(failure_count == 0, "{} could not be searched for", format_count(failure_count, "line"));
    Ok(())
}

fn is_refused_query(error: &anyhow::Error) -> bool {
    error.is::<LineTooLong>()
        || error.downcast_ref().is_some_and(|error: &library::Error| error.code() == "invalid")
}

/// Prints the documents that are most similar to `file`, which need not be in the library.
pub fn print_related(library: &Library, file: &Path, limit: u32, output: &mut Output) -> Result<()> {
    let start_time = Instant::now();
    let (path, hits) = match library.find_document(file) {
        Ok((id, path)) => (path, library.list_related(id, limit)?),
        Err(error) if error.is_not_found() => (
            std::path::absolute(file)?,
            library.list_related_to(&library.read_file(file, &mut |_| {})?, limit)?,
        ),
        Err(error) => return Err(error.into()),
    };
    let total = hits.len() as u32;
    let results = SearchResults { total, related: total, hits, counts: None, correction: None };
    print_results(&path.to_string_lossy(), &results, start_time, output)
}

fn print_results(
    query: &str,
    results: &SearchResults,
    start_time: Instant,
    output: &mut Output,
) -> Result<()> {
    let SearchResults { total, related, hits, counts, correction } = results;
    if output.is_json {
        let mut object = json!({
            "query": query, "total": total, "related": related, "correction": correction,
            "milliseconds": start_time.elapsed().as_micros() as f64 / 1000.0,
            "results": hits.iter().map(serialize_hit).collect::<Vec<_>>(),
        });
        if let Some(counts) = counts {
            object["counts"] = json!(counts);
        }
        return output.write_json(&object);
    }
    for hit in hits {
        let page_label = hit.page.map_or_default(|page| format!("  page {page}"));
        let related_label = if hit.r#match == Match::Related { "  (related)" } else { "" };
        output.write_spans([(&*hit.title, true), (&page_label, false), (related_label, false)], "")?;
        output.write_line(format!("  {}", show::format_byline(&hit.date, &hit.metadata)))?;
        output.write_line(format!("  {}", hit.path))?;
        let snippet = hit.snippet.iter().map(|span| (&*span.text, span.mark.is_some()));
        output.write_spans([("  ", false)].into_iter().chain(snippet), "*")?;
        output.write_line("")?;
    }
    output.flush()?;
    print_message(format!("{} with the words, {related} related", format_count(total - related, "document")));
    if let Some(correction) = correction {
        print_message(format!("Did you mean: {correction}"));
    }
    Ok(())
}

/// Returns `hit` as a JSON object, whose `marks` are ranges of character offsets in its `snippet`.
pub fn serialize_hit(hit: &Hit) -> Value {
    let mut marks = Vec::new();
    let mut start = 0;
    for span in &hit.snippet {
        let end = start + span.text.chars().count();
        if span.mark.is_some() {
            marks.push([start, end]);
        }
        start = end;
    }
    let object = json!({
        "path": hit.path, "title": hit.title, "score": round_score(hit.score), "match": hit.r#match,
        "snippet": hit.snippet.iter().map(|span| &*span.text).collect::<String>(), "marks": marks,
        "page": hit.page, "date": hit.date, "state": hit.state, "copies": hit.copies,
    });
    show::add_metadata_fields(object, &hit.metadata)
}
