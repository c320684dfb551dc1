//! The conventional section names in the most common languages.

use crate::heuristics::strip_section_number;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SectionLabel {
    Abstract,
    /// A body section with a generic name.
    Body,
    /// The article type, which journals print above the title.
    ArticleType,
    References,
    /// A table of contents, an index, or a list of figures or links.
    Listing,
    /// Acknowledgements, declarations and classification codes.
    Ancillary,
}

impl SectionLabel {
    /// Returns the label that `line` consists of, ignoring its section number and punctuation.
    pub fn parse(line: &str) -> Option<Self> {
        if line.len() > 60 {
            return None;
        }
        let name = strip_section_number(line).unwrap_or(line);
        let name = name.trim_end_matches("[edit]").trim_matches(|c: char| !c.is_alphabetic());
        Some(match name.to_lowercase().replace('’', "'").as_str() {
            "abstract" | "résumé" | "resumen" | "resumo" | "kurzfassung" | "riassunto" | "摘要" | "摘 要"
            | "要旨" => Self::Abstract,
            "introduction" | "background" | "summary" | "overview" | "preface" | "foreword" | "methods"
            | "results" | "discussion" | "conclusion" | "conclusions" | "related work" | "appendix"
            | "keywords" | "einleitung" | "vorwort" | "zusammenfassung" | "introducción" | "introdução"
            | "introduzione" | "はじめに" | "前言" => Self::Body,
            "research article"
            | "original article"
            | "original research"
            | "original paper"
            | "review article"
            | "research paper"
            | "clinical study"
            | "case report"
            | "short communication"
            | "open access" => Self::ArticleType,
            "references"
            | "reference list"
            | "bibliography"
            | "select bibliography"
            | "works cited"
            | "literature cited"
            | "cited references"
            | "references and notes"
            | "notes and references"
            | "sources"
            | "citations"
            | "further reading"
            | "literatur"
            | "literaturverzeichnis"
            | "quellen"
            | "quellenverzeichnis"
            | "einzelnachweise"
            | "références"
            | "bibliographie"
            | "notes et références"
            | "références bibliographiques"
            | "referencias"
            | "referências"
            | "bibliografía"
            | "bibliografia"
            | "referências bibliográficas"
            | "referencias bibliográficas"
            | "riferimenti bibliografici"
            | "literatuur"
            | "литература"
            | "список литературы"
            | "参考文献"
            | "参考资料"
            | "참고문헌" => Self::References,
            "contents"
            | "table of contents"
            | "index"
            | "list of figures"
            | "list of tables"
            | "list of illustrations"
            | "see also"
            | "external links"
            | "inhalt"
            | "inhaltsverzeichnis"
            | "inhaltsübersicht"
            | "stichwortverzeichnis"
            | "siehe auch"
            | "weblinks"
            | "table des matières"
            | "sommaire"
            | "voir aussi"
            | "liens externes"
            | "índice"
            | "indice"
            | "tabla de contenidos"
            | "véase también"
            | "enlaces externos"
            | "sumário"
            | "inhoudsopgave"
            | "содержание"
            | "оглавление"
            | "目录"
            | "目 录"
            | "目錄"
            | "目次"
            | "목차" => Self::Listing,
            "acknowledgments"
            | "acknowledgements"
            | "acknowledgment"
            | "acknowledgement"
            | "competing interests"
            | "conflict of interest"
            | "conflicts of interest"
            | "conflict of interests"
            | "author details"
            | "authors' contributions"
            | "author contributions"
            | "authors' information"
            | "author information"
            | "categories and subject descriptors"
            | "general terms"
            | "ccs concepts"
            | "acm reference format"
            | "transcriber's note"
            | "transcriber's notes"
            | "danksagung"
            | "remerciements"
            | "agradecimientos"
            | "agradecimentos"
            | "ringraziamenti"
            | "致谢"
            | "謝辞" => Self::Ancillary,
            _ => return None,
        })
    }

    /// Whether `block` is an abstract or its heading.
    pub fn starts_abstract(block: &str) -> bool {
        let first_word = block.split([' ', '.', ':', '—', '–', '-', '：']).next().unwrap_or_default();
        let rest = block[first_word.len()..].trim_start();
        Self::parse(block) == Some(Self::Abstract)
            || Self::parse(first_word) == Some(Self::Abstract)
                && block.len() > 100
                && !rest.starts_with(char::is_lowercase)
    }
}
