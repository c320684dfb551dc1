//! BibTeX and RIS.

use std::fmt::Write;

use language::search_tokens::split_folded_words;
use metadata::DocumentType;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;

/// These tell an export, which the next may replace, from a bibliography of the user's. Parsers skip them.
pub const BIBTEX_HEADER: &str = "% Exported by Catchword\n\n";
pub const RIS_HEADER: &str = "Provider: Catchword\r\n\r\n";

const URL_ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');
const MONTH_MACROS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Default)]
pub struct Citation {
    pub document_type: Option<DocumentType>,
    pub title: String,
    pub authors: Vec<String>,
    /// Stands in for the authors if there are none.
    pub issuer: Option<String>,
    /// `YYYY`, `YYYY-MM` or `YYYY-MM-DD`.
    pub date: Option<String>,
    pub doi: Option<String>,
    pub arxiv_id: Option<String>,
    pub isbn: Option<String>,
    pub note: Option<String>,
    pub keywords: Vec<String>,
    pub path: String,
}

impl Citation {
    /// Returns surname, year and first long word, then a hash of the title and authors. A key depends on no
    /// other document, so neither a later arrival nor the selection changes it.
    fn make_key(&self) -> String {
        let keep_ascii = |word: String| word.replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let name = match (self.authors.first(), &self.issuer) {
            (Some(author), _) => split_folded_words(author.split(',').next().unwrap_or_default()).pop(),
            (None, issuer) => split_folded_words(issuer.as_deref().unwrap_or_default()).into_iter().next(),
        };
        let words = split_folded_words(&self.title);
        let identity =
            [&words.join(" "), &self.authors.join(" "), self.date.as_deref().unwrap_or_default()].join("\n");
        let word = words.into_iter().map(keep_ascii).find(|word| word.len() > 3).unwrap_or_default();
        let stem =
            [name.map_or_default(keep_ascii), self.get_date_part(0).unwrap_or_default().to_owned(), word]
                .concat();
        format!(
            "{}-{}",
            if stem.is_empty() { "document" } else { &stem },
            &blake3::hash(identity.as_bytes()).to_hex()[..4]
        )
    }

    fn get_date_part(&self, index: usize) -> Option<&str> {
        self.date.as_ref()?.split('-').nth(index)
    }

    /// Returns the entry type in BibTeX and in RIS.
    fn get_entry_types(&self) -> (&str, &str) {
        match self.document_type {
            Some(DocumentType::Paper) => ("article", "JOUR"),
            Some(DocumentType::Book) => ("book", "BOOK"),
            Some(DocumentType::Report) => ("techreport", "RPRT"),
            Some(DocumentType::Manual) => ("manual", "GEN"),
            _ => ("misc", "GEN"),
        }
    }

    fn format_file_url(&self) -> String {
        let path = if self.path.starts_with('/') {
            self.path.clone()
        } else {
            format!("/{}", self.path.replace('\\', "/"))
        };
        format!("file://{}", utf8_percent_encode(&path, URL_ESCAPED))
    }
}

/// Pairs each citation with its key. Only citations with the same title, authors and date need a number.
fn assign_keys(citations: &[Citation]) -> impl Iterator<Item = (String, &Citation)> {
    let mut counts = FxHashMap::default();
    citations.iter().map(move |citation| {
        let key = citation.make_key();
        let count = *counts.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
        (if count == 1 { key } else { format!("{key}-{count}") }, citation)
    })
}

fn join_lines(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Returns `text` as TeX that typesets it, and in which braces are balanced.
fn escape_tex(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' => format!("\\{c}"),
        '\\' => "{\\textbackslash}".into(),
        '{' => "{\\textbraceleft}".into(),
        '}' => "{\\textbraceright}".into(),
        '~' => "{\\textasciitilde}".into(),
        '^' => "{\\textasciicircum}".into(),
        _ => c.into(),
    };
    join_lines(text).chars().map(escape).collect()
}

pub fn format_bibtex(citations: &[Citation]) -> String {
    let mut output = BIBTEX_HEADER.to_owned();
    for (key, citation) in assign_keys(citations) {
        let Citation { title, authors, issuer, doi, arxiv_id, isbn, note, keywords, path, .. } = citation;
        // Braces keep a title's case, and keep a firm's name or a name with "and" whole.
        let protect = |text: &String| format!("{{{}}}", escape_tex(text));
        let format_author = |name: &String| {
            if name.to_lowercase().contains(" and ") || name.matches(',').count() > 2 {
                protect(name)
            } else {
                escape_tex(name)
            }
        };
        let join_all = |parts: Vec<String>, separator| (!parts.is_empty()).then(|| parts.join(separator));
        let format_verbatim = |text: &String| join_lines(text).replace(['{', '}', '\\'], "");
        // Reference managers split this field at colons and semicolons.
        let is_plain_path = !path.contains(['{', '}', '\\', ':', ';']) && join_lines(path) == *path;
        let fields = [
            ("title", Some(protect(title))),
            (
                "author",
                join_all(authors.iter().map(format_author).collect(), " and ")
                    .or(issuer.as_ref().map(protect)),
            ),
            ("year", citation.get_date_part(0).map(str::to_owned)),
            ("doi", doi.as_ref().map(format_verbatim)),
            ("eprint", arxiv_id.as_ref().map(format_verbatim)),
            ("archiveprefix", arxiv_id.as_ref().map(|_| "arXiv".into())),
            ("isbn", isbn.as_deref().map(escape_tex)),
            (
                "keywords",
                join_all(
                    keywords.iter().map(|name| escape_tex(&name.replace([',', ';'], " "))).collect(),
                    ", ",
                ),
            ),
            ("annote", note.as_deref().map(escape_tex)),
            ("file", Some(if is_plain_path { path.clone() } else { citation.format_file_url() })),
        ];
        let month = citation
            .get_date_part(1)
            .and_then(|month| MONTH_MACROS.get(month.parse::<usize>().ok()?.checked_sub(1)?));
        let lines = fields.into_iter().filter_map(|(name, value)| Some(format!("  {name} = {{{}}}", value?)));
        let lines: Vec<_> = lines.chain(month.map(|month| format!("  month = {month}"))).collect();
        writeln!(output, "@{}{{{key},\n{}\n}}\n", citation.get_entry_types().0, lines.join(",\n"))
            .expect("a String accepts any write");
    }
    output
}

/// Returns "Surname, Given", as RIS requires. Words in lower case, such as "van", start the surname.
fn invert_name(name: &str) -> String {
    let words: Vec<_> = name.split_whitespace().collect();
    let start = words
        .iter()
        .position(|word| word.starts_with(char::is_lowercase))
        .unwrap_or(words.len().saturating_sub(1));
    if name.contains(',') || start == 0 {
        name.to_owned()
    } else {
        format!("{}, {}", words[start..].join(" "), words[..start].join(" "))
    }
}

pub fn format_ris(citations: &[Citation]) -> String {
    let mut output = RIS_HEADER.to_owned();
    for (key, citation) in assign_keys(citations) {
        let Citation { title, authors, issuer, date, doi, arxiv_id, isbn, note, keywords, .. } = citation;
        let mut fields =
            vec![("TY", citation.get_entry_types().1.to_owned()), ("ID", key), ("TI", title.clone())];
        fields.extend(authors.iter().map(|name| ("AU", invert_name(name))));
        let optional_fields = [
            ("AU", issuer.clone().filter(|_| authors.is_empty())),
            ("PY", citation.get_date_part(0).map(str::to_owned)),
            ("DA", date.as_ref().map(|date| date.replace('-', "/"))),
            ("DO", doi.clone()),
            ("AN", arxiv_id.as_ref().map(|id| format!("arXiv:{id}"))),
            ("SN", isbn.clone()),
            ("N1", note.clone()),
        ];
        fields.extend(optional_fields.into_iter().filter_map(|(tag, value)| Some((tag, value?))));
        fields.extend(keywords.iter().map(|name| ("KW", name.clone())));
        fields.extend([("L1", citation.format_file_url()), ("ER", String::new())]);
        output.extend(fields.into_iter().map(|(tag, value)| format!("{tag}  - {}\r\n", join_lines(&value))));
        output += "\r\n";
    }
    output
}
