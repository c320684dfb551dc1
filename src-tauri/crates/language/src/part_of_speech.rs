//! The coarse, language-independent tag set that noun phrase extraction needs.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PartOfSpeech {
    Noun,
    ProperNoun,
    Adjective,
    Participle,
    Gerund,
    /// Possibly part of a noun phrase. Only a repetition of the phrase confirms it.
    Ambiguous,
    /// Joins two nouns into one phrase: "of", "de", "の".
    Link,
    Article,
    Preposition,
    Verb,
    Number,
    Punctuation,
    Other,
}
