//! Loads annotated sentences: the treebank, and text tagged by spaCy.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use catchword_language::english::{Relation, Tag};

#[derive(Clone)]
pub struct Token {
    pub word: String,
    pub tag: Tag,
    /// The bit set of tags that count as correct. One spaCy tag can map to several [`Tag`]s.
    pub accepted_tags: u32,
    pub head: Option<usize>,
    pub relation: Relation,
    /// Whether the next token follows without a space.
    pub is_joined: bool,
    penn_tag: String,
}

impl Token {
    pub fn with_tag(self, tag: Tag) -> Self {
        Self { tag, accepted_tags: 1 << tag as u32, ..self }
    }
}

pub type Sentence = Vec<Token>;

pub fn get_words(sentence: &Sentence) -> Vec<&str> {
    sentence.iter().map(|token| token.word.as_str()).collect()
}

pub fn get_heads(sentence: &Sentence) -> Vec<Option<usize>> {
    sentence.iter().map(|token| token.head).collect()
}

pub fn load_treebank(data_directory: &Path, split: &str) -> Result<Vec<Sentence>> {
    read_conllu(&data_directory.join(format!("treebank/en_ewt-ud-{split}.conllu")))
}

/// Loads the output of `label.py`, and maps its Penn tags to [`Tag`]s by their frequency in `treebank`.
pub fn load_spacy_corpus(data_directory: &Path, treebank: &[Sentence]) -> Result<Vec<Sentence>> {
    let package_directory = Path::new(env!("CARGO_MANIFEST_DIR"));
    let cache_directory = package_directory.join("../../../target/syntax");
    let labelled_path = cache_directory.join("labelled.conllu");
    if !labelled_path.exists() {
        eprintln!("Tagging text with spaCy into {}", labelled_path.display());
        let mut python = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()));
        python
            .arg(package_directory.join("examples/train_syntax/label.py"))
            .arg(data_directory)
            .stderr(Stdio::inherit());
        let output = python.output().context("cannot run Python: set PYTHON to its path")?;
        ensure!(output.status.success(), "label.py needs pdftotext, spaCy 3.8 and its en_core_web_sm");
        fs::create_dir_all(cache_directory)?;
        fs::write(&labelled_path, output.stdout)?;
    }

    // The entry for the empty word holds the totals of all words.
    let mut counts = BTreeMap::<(&str, String), [u32; Tag::ALL.len()]>::new();
    for token in treebank.iter().flatten() {
        for word in [token.word.to_lowercase(), String::new()] {
            counts.entry((&token.penn_tag, word)).or_default()[token.tag as usize] += 1;
        }
    }
    let map_tag = |token: Token| {
        let penn_tag = match token.penn_tag.as_str() {
            // spaCy tags many technical terms as proper nouns.
            "NNP" if token.word.chars().all(char::is_lowercase) => "NN",
            penn_tag => penn_tag,
        };
        let word_counts = counts.get(&(penn_tag, token.word.to_lowercase()));
        let counts = *word_counts.or_else(|| counts.get(&(penn_tag, String::new())))?;
        let tag = Tag::ALL.into_iter().max_by_key(|&tag| counts[tag as usize])?;
        let frequent_tags =
            Tag::ALL.into_iter().filter(|&other| 10 * counts[other as usize] > counts[tag as usize]);
        Some(Token { tag, accepted_tags: frequent_tags.map(|tag| 1 << tag as u32).sum(), ..token })
    };
    let sentences = read_conllu(&labelled_path)?.into_iter();
    Ok(sentences.filter_map(|sentence| sentence.into_iter().map(map_tag).collect()).collect())
}

fn read_conllu(path: &Path) -> Result<Vec<Sentence>> {
    let file = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (mut sentences, mut sentence) = (Vec::new(), Sentence::new());
    // The id of the last word of the most recent contraction, such as "don't".
    let mut contraction_end = 0;
    for line in file.lines().filter(|line| !line.starts_with('#')) {
        let columns: Vec<&str> = line.split('\t').collect();
        let [id, word, _, universal_tag, penn_tag, _, head, relation, _, misc] = columns[..] else {
            sentences.push(std::mem::take(&mut sentence));
            contraction_end = 0;
            continue;
        };
        if let Some((_, end)) = id.split_once('-') {
            contraction_end = end.parse()?;
        } else if let Ok(number) = id.parse::<usize>() {
            let tag = parse_tag(universal_tag, penn_tag);
            sentence.push(Token {
                word: word.to_owned(),
                tag,
                accepted_tags: 1 << tag as u32,
                head: head.parse::<usize>().ok().and_then(|head| head.checked_sub(1)),
                relation: parse_relation(relation),
                is_joined: number < contraction_end || misc.contains("SpaceAfter=No"),
                penn_tag: penn_tag.to_owned(),
            });
        }
    }
    Ok(sentences)
}

fn parse_tag(universal: &str, penn: &str) -> Tag {
    match (universal, penn) {
        ("NOUN", "NNS") => Tag::PluralNoun,
        ("VERB", "VBN") => Tag::Participle,
        ("VERB", "VBG") => Tag::Gerund,
        ("VERB", "VB") => Tag::Infinitive,
        ("VERB", _) => Tag::Verb,
        _ => Tag::ALL.into_iter().find(|tag| tag.universal_label() == universal).unwrap_or(Tag::Other),
    }
}

fn parse_relation(name: &str) -> Relation {
    let find = |name: &str| Relation::ALL.into_iter().find(|relation| relation.universal_label() == name);
    find(name).or_else(|| find(name.split_once(':')?.0)).unwrap_or(Relation::Unspecified)
}
