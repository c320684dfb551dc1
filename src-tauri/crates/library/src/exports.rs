//! Passes query results to the curator's export formats.

use std::io::{self, Write};
use std::path::Path;

use curation::{CATALOGUE_HEADER, Citation, format_bibtex, format_csv, format_ris};
use metadata::DateSource;

use crate::api::{Document, ExportFormat, Keyphrase, ListFormat, SearchRequest};
use crate::{Library, Result};

const DOCUMENTS_PER_PAGE: usize = 512;

#[derive(Clone, Copy)]
pub struct ExportRequest<'a> {
    pub format: ExportFormat,
    /// Selects the documents, or all if it is empty. An export of decisions always has all.
    pub query: &'a str,
}

impl From<ExportFormat> for ExportRequest<'_> {
    fn from(format: ExportFormat) -> Self {
        Self { format, query: "" }
    }
}

type ExportWriter = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()>>;

impl Library {
    /// Writes to `path`. It replaces only an earlier export, unless `is_forced`.
    pub fn export_to_file(&self, path: &Path, request: ExportRequest, is_forced: bool) -> Result<()> {
        Ok(curation::write_export_file(path, is_forced, self.prepare_export(request)?)?)
    }

    /// Reads all that the export holds, so that a failure leaves no partial file, and returns its writer.
    pub fn prepare_export(&self, ExportRequest { format, query }: ExportRequest) -> Result<ExportWriter> {
        let text = match format {
            ExportFormat::Json => {
                let export = self.store.export_decisions()?;
                return Ok(Box::new(move |output| export.write(output)));
            }
            ExportFormat::Csv => {
                let mut rows = self
                    .map_documents(query, |document| {
                        document
                            .paths
                            .iter()
                            .map(|path| create_catalogue_row(path, &document))
                            .collect::<Vec<_>>()
                    })?
                    .concat();
                rows.sort_unstable();
                format_csv(CATALOGUE_HEADER, rows)
            }
            ExportFormat::Bib => format_bibtex(&self.map_documents(query, create_citation)?),
            ExportFormat::Ris => format_ris(&self.map_documents(query, create_citation)?),
        };
        Ok(Box::new(move |output| output.write_all(text.as_bytes())))
    }

    /// Converts the documents that have all the words of `query`, in the order of their ids.
    fn map_documents<T>(&self, query: &str, convert: impl Fn(Document) -> T) -> Result<Vec<T>> {
        let mut ids = self.list_matches(&SearchRequest {
            query: query.into(),
            exact: true,
            ..SearchRequest::default()
        })?;
        ids.sort_unstable();
        let mut results = Vec::new();
        for page in ids.chunks(DOCUMENTS_PER_PAGE) {
            results.extend(self.list_documents(page)?.into_iter().map(&convert));
        }
        Ok(results)
    }
}

fn create_catalogue_row(path: &str, document: &Document) -> [String; CATALOGUE_HEADER.len()] {
    let metadata = document.metadata.clone();
    [
        path.to_owned(),
        document.title.clone(),
        metadata.format_authors().unwrap_or_default(),
        document.date.clone(),
        document.format.clone(),
        document.language.clone(),
        document.state.to_string(),
        document.topics.iter().map(|topic| &*topic.name).collect::<Vec<_>>().join(" / "),
        document.tags.iter().map(|tag| &*tag.name).collect::<Vec<_>>().join(", "),
        document.keyphrases.iter().map(|phrase| &*phrase.text).collect::<Vec<_>>().join(", "),
        metadata.r#type.map_or_default(|it| it.name().to_owned()),
        metadata.issuer.unwrap_or_default(),
        metadata.amount.unwrap_or_default(),
        metadata.currency.unwrap_or_default(),
        metadata.due_date.unwrap_or_default(),
        metadata.doi.unwrap_or_default(),
        metadata.note.unwrap_or_default(),
    ]
}

fn create_citation(Document { title, date, metadata, tags, paths, .. }: Document) -> Citation {
    Citation {
        document_type: metadata.r#type,
        title,
        authors: metadata.authors,
        issuer: metadata.issuer,
        // The day of a download is not a year of publication.
        date: (metadata.date_source != Some(DateSource::File)).then_some(date),
        doi: metadata.doi,
        arxiv_id: metadata.arxiv_id,
        isbn: metadata.isbn,
        note: metadata.note,
        keywords: tags.into_iter().map(|tag| tag.name).collect(),
        path: paths.into_iter().next().unwrap_or_default(),
    }
}

pub fn format_keyphrases(keyphrases: &[Keyphrase], format: ListFormat) -> String {
    match format {
        ListFormat::Text => keyphrases.iter().flat_map(|phrase| [&phrase.text, "\n"]).collect(),
        ListFormat::Csv => format_csv(
            ["keyphrase", "score"],
            keyphrases.iter().map(|it| [it.text.clone(), format!("{:.3}", it.score)]),
        ),
        ListFormat::Json => serde_json::to_string_pretty(keyphrases).expect("plain data is serializable"),
    }
}
