//! The parts of speech and relations of Universal Dependencies (<https://universaldependencies.org>).

/// Declares an enum with the treebank label of each variant.
macro_rules! labels {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $text:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum $name { $($(#[$note])* $variant),* }

        impl $name {
            /// In the order of the models' classes. Changing the order requires retraining.
            pub const ALL: [Self; [$($text),*].len()] = [$(Self::$variant),*];

            /// The label in a Universal Dependencies treebank.
            pub fn universal_label(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }
        }
    };
}

labels! {
    /// A universal part of speech, with nouns and verbs split by the forms that shape a phrase.
    Tag {
        Noun = "NOUN",
        PluralNoun = "NOUN",
        ProperNoun = "PROPN",
        Adjective = "ADJ",
        /// A past participle: "based", "given".
        Participle = "VERB",
        /// A verb in "-ing".
        Gerund = "VERB",
        /// A finite verb.
        Verb = "VERB",
        /// The bare verb, also as an imperative.
        Infinitive = "VERB",
        Auxiliary = "AUX",
        Adverb = "ADV",
        Adposition = "ADP",
        Determiner = "DET",
        Pronoun = "PRON",
        Numeral = "NUM",
        Particle = "PART",
        Conjunction = "CCONJ",
        Subordinator = "SCONJ",
        Interjection = "INTJ",
        Punctuation = "PUNCT",
        Symbol = "SYM",
        Other = "X",
    }
}

impl Tag {
    #[inline]
    pub fn is_noun(self) -> bool {
        matches!(self, Self::Noun | Self::PluralNoun | Self::ProperNoun)
    }
}

/// The arc from a word to its head.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dependency {
    /// The index of the head word, or `None` for the root.
    pub head: Option<usize>,
    pub relation: Relation,
}

labels! {
    /// The relation of a word to its head: the universal relations, and the possessive subtype.
    Relation {
        AdnominalClause = "acl",
        AdverbialClause = "advcl",
        AdverbialModifier = "advmod",
        AdjectivalModifier = "amod",
        Apposition = "appos",
        Auxiliary = "aux",
        Case = "case",
        Coordinator = "cc",
        ClausalComplement = "ccomp",
        Classifier = "clf",
        Compound = "compound",
        Conjunct = "conj",
        Copula = "cop",
        ClausalSubject = "csubj",
        Unspecified = "dep",
        Determiner = "det",
        Discourse = "discourse",
        Dislocated = "dislocated",
        Expletive = "expl",
        Fixed = "fixed",
        Flat = "flat",
        GoesWith = "goeswith",
        IndirectObject = "iobj",
        List = "list",
        Marker = "mark",
        NominalModifier = "nmod",
        Possessor = "nmod:poss",
        Subject = "nsubj",
        NumericModifier = "nummod",
        Object = "obj",
        Oblique = "obl",
        Orphan = "orphan",
        Parataxis = "parataxis",
        Punctuation = "punct",
        Reparandum = "reparandum",
        Vocative = "vocative",
        OpenComplement = "xcomp",
        Root = "root",
    }
}
