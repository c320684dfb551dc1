//! The query language. Every string within the limits is a query: invalid syntax is ignored or searched for as words.

use std::ops::Range;

use crate::api::QueryTerm;
use crate::term::{Term, Zone};
use crate::{Error, Result};

/// Room for an `id:` filter with 100,000 ids.
pub const MAX_QUERY_BYTES: usize = 1 << 20;
/// A filter counts as one word.
pub const MAX_QUERY_WORDS: usize = 5_000;
/// Parentheses beyond this depth are ignored.
const MAX_DEPTH: usize = 32;
const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Field {
    Text(Zone),
    Tag,
    Topic,
    Path,
    Extension,
    Language,
    After,
    Before,
    Is,
    Id,
    Type,
    From,
    To,
    Year,
    Amount,
    Added,
}

pub const FIELDS: [(&str, Field); 20] = [
    ("tag", Field::Tag),
    ("topic", Field::Topic),
    ("title", Field::Text(Zone::Title)),
    ("author", Field::Text(Zone::Author)),
    ("name", Field::Text(Zone::Name)),
    ("path", Field::Path),
    ("ext", Field::Extension),
    ("lang", Field::Language),
    ("after", Field::After),
    ("before", Field::Before),
    ("is", Field::Is),
    ("id", Field::Id),
    ("type", Field::Type),
    ("from", Field::From),
    ("to", Field::To),
    ("year", Field::Year),
    ("amount", Field::Amount),
    ("added", Field::Added),
    ("note", Field::Text(Zone::Note)),
    ("folder", Field::Path),
];

#[derive(Debug, Clone, PartialEq)]
pub enum Query {
    Text(TextClause),
    /// `is_partial` while its value is still being typed.
    Filter {
        field: Field,
        value: String,
        is_partial: bool,
    },
    Not(Box<Query>),
    And(Vec<Query>),
    Or(Vec<Query>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct TextClause {
    pub text: String,
    /// The byte range of `text` in the query.
    pub range: Range<usize>,
    pub term: Term,
    pub zone: Option<Zone>,
    pub is_quoted: bool,
}

impl TextClause {
    /// Whether a related result may lack these words.
    pub fn is_optional(&self) -> bool {
        !self.is_quoted && self.zone.is_none()
    }
}

impl Query {
    fn count_words(&self) -> usize {
        match self {
            Self::Text(clause) => clause.term.words.len(),
            Self::Filter { .. } => 1,
            Self::Not(node) => node.count_words(),
            Self::And(nodes) | Self::Or(nodes) => nodes.iter().map(Self::count_words).sum(),
        }
    }

    /// Returns the text clauses and filters that are not negated.
    pub fn get_positive_leaves(&self) -> Vec<&Query> {
        match self {
            Self::And(nodes) | Self::Or(nodes) => nodes.iter().flat_map(Self::get_positive_leaves).collect(),
            Self::Not(_) => Vec::new(),
            leaf => vec![leaf],
        }
    }

    pub fn get_positive_terms(&self) -> impl Iterator<Item = &TextClause> {
        self.get_positive_leaves()
            .into_iter()
            .filter_map(|node| if let Self::Text(words) = node { Some(words) } else { None })
    }
}

/// Fails only if `query` exceeds [`MAX_QUERY_BYTES`] or [`MAX_QUERY_WORDS`].
pub fn parse_query(query: &str, is_typing: bool) -> Result<Query> {
    (query.len() <= MAX_QUERY_BYTES).ok_or(Error::QueryTooLong)?;
    let nodes: Vec<_> =
        Parser::new(query, is_typing).parse_sequence(0, None).into_iter().map(|(node, _)| node).collect();
    // Punctuation alone matches nothing, unless more may be typed.
    let has_no_terms = nodes.is_empty() && !is_typing && !matches!(query.trim(), "" | "*");
    let parsed = if has_no_terms { Query::Or(nodes) } else { Query::And(nodes) };
    if parsed.count_words() > MAX_QUERY_WORDS { Err(Error::QueryTooLong) } else { Ok(parsed) }
}

/// Returns the top-level terms of `query`, or none if it exceeds [`MAX_QUERY_BYTES`].
pub fn parse_query_terms(query: &str) -> Vec<QueryTerm> {
    if query.len() > MAX_QUERY_BYTES {
        return Vec::new();
    }
    let describe = |(node, range): (Query, Range<usize>)| {
        let source = query[range].to_owned();
        let (negated, node) = if let Query::Not(inner) = node { (true, *inner) } else { (false, node) };
        let (field, value) = match node {
            Query::Filter { field: Field::Topic, value, .. } => {
                (Some(Field::Topic), parse_topic_reference(&value).0.to_owned())
            }
            Query::Filter { field, value, .. } => (Some(field), value),
            Query::Text(words) => (words.zone.map(Field::Text), words.text),
            _ => (None, source.clone()),
        };
        QueryTerm { source, field: field.map(|field| get_field_name(field).to_owned()), value, negated }
    };
    Parser::new(query, false).parse_sequence(0, None).into_iter().map(describe).collect()
}

fn get_field_name(field: Field) -> &'static str {
    FIELDS.iter().find(|(_, known)| *known == field).map_or("", |(name, _)| name)
}

/// Returns the query term that filters `field` by `value`.
pub fn format_filter(field: &str, value: &str) -> String {
    [field, ":", &quote_value(value)].concat()
}

fn quote_value(value: &str) -> String {
    if value.contains(|c: char| c.is_whitespace() || QUOTES.contains(&c) || "()".contains(c)) {
        ["\"", &value.replace('"', "\"\""), "\""].concat()
    } else {
        value.to_owned()
    }
}

/// Returns `query` with each filter's value replaced, if `rewrite` gives one for its field's name and value.
pub fn rewrite_filters(query: &str, rewrite: &mut dyn FnMut(&str, &str) -> Option<String>) -> String {
    let (mut parser, mut rewritten) = (Parser::new(query, false), query.to_owned());
    parser.parse_sequence(0, None);
    for (field, value, range) in parser.filters.into_iter().rev() {
        if let Some(value) = rewrite(get_field_name(field), &value) {
            rewritten.replace_range(range, &quote_value(&value));
        }
    }
    rewritten
}

/// A topic is written as its name, as its id, as `name#id` or, for the whole name only, as `name#?`.
pub fn parse_topic_reference(value: &str) -> (&str, Option<u32>) {
    let both = value.rsplit_once('#').and_then(|(name, id)| Some((name, Some(id.parse().ok()?))));
    both.unwrap_or((value.trim_suffix("#?"), value.parse().ok()))
}

struct Parser<'a> {
    query: &'a str,
    position: usize,
    is_typing: bool,
    /// Every filter so far, with the byte range of its value.
    filters: Vec<(Field, String, Range<usize>)>,
}

impl<'a> Parser<'a> {
    fn new(query: &'a str, is_typing: bool) -> Self {
        Self { query, position: 0, is_typing, filters: Vec::new() }
    }

    fn rest(&self) -> &'a str {
        &self.query[self.position..]
    }

    fn consume_if(&mut self, predicate: impl Fn(char) -> bool) -> Option<char> {
        self.rest().chars().next().filter(|&c| predicate(c)).inspect(|c| self.position += c.len_utf8())
    }

    fn consume_keyword(&mut self, keyword: &str) -> bool {
        let ends = |after: &str| after.chars().next().is_none_or(|c| c.is_whitespace() || c == '(');
        let found = self.rest().strip_prefix(keyword).is_some_and(ends);
        self.position += if found { keyword.len() } else { 0 };
        found
    }

    /// Parses a conjunction, up to a closing parenthesis. `OR` binds tighter than a space.
    fn parse_sequence(&mut self, depth: usize, field: Option<Field>) -> Vec<(Query, Range<usize>)> {
        let (mut terms, mut after_or) = (Vec::<(Query, Range<usize>)>::new(), false);
        loop {
            self.position = self.query.len() - self.rest().trim_start().len();
            let start = self.position;
            if self.rest().is_empty() || depth > 0 && self.consume_if(|c| c == ')').is_some() {
                return terms;
            } else if !terms.is_empty() && self.consume_keyword("OR") {
                after_or = true;
            } else if (terms.is_empty() || !self.consume_keyword("AND"))
                && let Some(node) = self.parse_clause(depth, field)
            {
                let term = match terms.pop_if(|_| std::mem::take(&mut after_or)) {
                    Some((Query::Or(mut nodes), earlier)) => {
                        nodes.push(node);
                        (Query::Or(nodes), earlier.start..self.position)
                    }
                    Some((other, earlier)) => (Query::Or(vec![other, node]), earlier.start..self.position),
                    None => (node, start..self.position),
                };
                terms.push(term);
            }
        }
    }

    fn parse_clause(&mut self, depth: usize, outer: Option<Field>) -> Option<Query> {
        let negated = !self.rest().starts_with("--") && self.consume_if(|c| c == '-').is_some();
        let field = self.parse_field().or(outer);
        let node = if self.consume_if(|c| c == '(').is_some() {
            let nodes = if depth < MAX_DEPTH { self.parse_sequence(depth + 1, field) } else { Vec::new() };
            (!nodes.is_empty()).then(|| Query::And(nodes.into_iter().map(|(node, _)| node).collect()))?
        } else {
            self.parse_leaf(depth, field, negated)?
        };
        Some(if negated { Query::Not(Box::new(node)) } else { node })
    }

    fn parse_field(&mut self) -> Option<Field> {
        let rest = self.rest();
        let length =
            rest.find(|c: char| !c.is_ascii_alphabetic()).filter(|&end| rest[end..].starts_with(':'))?;
        let (_, field) = FIELDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&rest[..length]))?;
        self.position += length + 1;
        Some(*field)
    }

    fn parse_leaf(&mut self, depth: usize, field: Option<Field>, negated: bool) -> Option<Query> {
        let quote = self.consume_if(|c| QUOTES.contains(&c));
        let start = self.position;
        let (text, closed) = quote.map_or_else(|| (String::new(), false), |quote| self.parse_quoted(quote));
        if quote.is_none() {
            let ends = |c: char| c.is_whitespace() || depth > 0 && c == ')';
            self.position += self.rest().find(ends).unwrap_or(self.rest().len());
        }
        let text = if quote.is_some() { text } else { self.query[start..self.position].to_owned() };
        let is_partial =
            self.is_typing && !closed && !negated && self.rest().is_empty() && !text.ends_with(' ');
        let zone = match field {
            None => None,
            Some(Field::Text(zone)) => Some(zone),
            Some(field) => {
                self.filters.push((
                    field,
                    text.clone(),
                    start - quote.map_or(0, char::len_utf8)..self.position,
                ));
                return (!text.is_empty()).then_some(Query::Filter { field, value: text, is_partial });
            }
        };
        let term = Term::new(&text, is_partial)?;
        Some(Query::Text(TextClause {
            text,
            range: start..self.position,
            term,
            zone,
            is_quoted: quote.is_some(),
        }))
    }

    /// Returns the text up to the closing quote, and whether there is one. `""` stands for one quote.
    fn parse_quoted(&mut self, opening: char) -> (String, bool) {
        let mut text = String::new();
        while let Some(c) = self.consume_if(|_| true) {
            let closes = c == '"' || opening != '"' && QUOTES.contains(&c);
            if closes && self.consume_if(|next| c == '"' && next == '"').is_none() {
                return (text, true);
            }
            text.push(c);
        }
        (text, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_tree(node: &Query) -> String {
        let joined =
            |nodes: &[Query], by| format!("({})", nodes.iter().map(format_tree).collect::<Vec<_>>().join(by));
        match node {
            Query::Text(words) => words.term.words.join("_") + if words.term.is_prefix { "*" } else { "" },
            Query::Filter { field, value, .. } => format!("{field:?}={value}"),
            Query::Not(node) => format!("!{}", format_tree(node)),
            Query::And(nodes) => joined(nodes, " & "),
            Query::Or(nodes) => joined(nodes, " | "),
        }
    }

    #[test]
    fn operators_group_as_users_expect() {
        for (query, expected) in [
            ("tax 2020 OR 2021 -draft", "(tax & (2020 | 2021) & !draft)"),
            ("-(a b) OR c AND pre*", "((!(a & b) | c) & pre*)"),
            ("Tag:(x OR \"y z\") “curly ones”", "(((Tag=x | Tag=y z)) & curly_ones)"),
            ("b12.4 - anaemia ) \"unclosed (", "(b12_4 & anaemia & unclosed)"),
            (r"C:\Letters --force OR", "(c_letters & force)"),
            ("OR tag: c++", "(or & c++)"),
        ] {
            assert_eq!(format_tree(&parse_query(query, false).unwrap()), expected);
        }
    }

    #[test]
    fn the_last_word_is_a_prefix_from_its_third_character_while_typing() {
        let trees = ["one tw", "one two", "one two ", "one \"two\"", "one -two"]
            .map(|query| format_tree(&parse_query(query, true).unwrap()));
        assert_eq!(trees, ["(one & tw)", "(one & two*)", "(one & two)", "(one & two)", "(one & !two)"]);
    }

    #[test]
    fn only_the_values_of_filters_are_rewritten() {
        let mut rewrite = |field: &str, value: &str| (field == "tag").then(|| format!("new {value}"));
        let actual = rewrite_filters("a -TAG:a tag:(“b c” OR d) path:a \"tag:a\"", &mut rewrite);
        assert_eq!(actual, r#"a -TAG:"new a" tag:("new b c" OR "new d") path:a "tag:a""#);
    }

    #[test]
    fn a_query_is_accepted_up_to_its_limits() {
        for fragment in ["word ", "-tag:x ", "a-", "大"] {
            assert!(parse_query(&fragment.repeat(MAX_QUERY_WORDS), false).is_ok(), "{fragment}");
            assert!(parse_query(&fragment.repeat(MAX_QUERY_WORDS + 1), false).is_err(), "{fragment}");
        }
        assert!(parse_query(&"a".repeat(MAX_QUERY_BYTES), false).is_ok());
        assert!(parse_query(&"a".repeat(MAX_QUERY_BYTES + 1), false).is_err());
    }

    #[test]
    fn a_formatted_filter_parses_to_its_value() {
        for value in ["plain", "two words", "5\" disk", "\"", "a)b", "“x”", "-", "OR"] {
            let terms = parse_query_terms(&format!(
                "({}) -{}",
                format_filter("tag", value),
                format_filter("tag", value)
            ));
            assert_eq!((terms.len(), &*terms[1].value, terms[1].negated), (2, value, true));
        }
    }
}
