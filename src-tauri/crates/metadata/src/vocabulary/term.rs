//! The classes of words and phrases that the vocabulary files list.

use crate::DocumentType;

macro_rules! declare_terms {
    ($($(#[$comment:meta])* $variant:ident,)*) => {
        /// A class of phrases. Its name in a vocabulary file is the variant's.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Term {
            $($(#[$comment])* $variant,)*
        }

        const TERM_NAMES: &[&str] = &[$(stringify!($variant)),*];
    };
}

declare_terms! {
    /// A word inside a date or directly before it: `of`, `th`, `den`, a weekday.
    DateFiller,
    /// A label of the date of issue.
    OwnDate,
    /// The bare word for a date.
    GenericDate,
    /// A label of a date that can stand in for the date of issue, such as that of payment.
    SecondaryDate,
    DueDate,
    /// A label of any other date or of a period.
    OtherDate,
    /// What precedes the date in a contract's first sentence.
    EffectiveDate,
    /// What precedes the date of a signature.
    SigningDate,
    /// A word between the two dates of a period.
    RangeWord,
    /// Evidence of a country that writes the day first.
    DayFirst,
    MonthFirst,
    /// A label of the amount to pay.
    Payable,
    /// A label of the total including tax.
    GrossTotal,
    Total,
    NetPay,
    Premium,
    Fare,
    /// A word that makes a total a subtotal, a count or a discount.
    Partial,
    Tax,
    Including,
    Tendered,
    Card,
    Change,
    LegalForm,
    /// A word in the name of a firm or an authority.
    Organization,
    Street,
    Country,
    SellerLabel,
    BuyerLabel,
    /// A label of a party that is neither the issuer nor the recipient.
    OtherPartyLabel,
    /// A label of a name, which belongs to the party in the heading above it.
    NameLabel,
    /// What precedes a shop's name in a sentence, such as `welcome to`.
    IssuerLead,
    Honorific,
    /// A title that, unlike an honorific, people also put before their own name.
    AcademicTitle,
    Salutation,
    Closing,
    SubjectLabel,
    /// A label of a telephone number or an internet address.
    Contact,
    /// A label of a registration, a tax number or a board.
    Register,
    BankDetail,
    /// A label in a reference block.
    Reference,
    NumberLabel,
    /// A stamp, a greeting or a column header, which is neither a name nor a subject.
    Noise,
    /// An article, a pronoun or a preposition that no personal name contains.
    FunctionWord,
    /// A word such as `van` in a surname.
    Particle,
    Conjunction,
    /// A kitchen measure.
    Measure,
    /// The label of a paper's abstract or keywords.
    Abstract,
    /// The heading of a first section.
    Opening,
    /// The heading of a list of references.
    References,
    Affiliation,
    /// A word in the citation of a journal or a conference.
    Venue,
    Published,
    Received,
    /// What precedes an author's name.
    AuthorLead,
    /// What precedes the name of an editor, a translator or a supervisor.
    ContributorLead,
    /// A common word near a byline that no personal name contains.
    NonName,
    /// A phrase on a repository's cover page, or in a download stamp.
    Repository,
    /// A file name that describes nothing.
    GenericFileName,
}

const FIRST_MONTH_BIT: usize = TERM_NAMES.len();
const FIRST_HEADING_BIT: usize = FIRST_MONTH_BIT + 12;
const FIRST_CUE_BIT: usize = FIRST_HEADING_BIT + DocumentType::ALL.len();
const _: () = assert!(FIRST_CUE_BIT + DocumentType::ALL.len() <= u128::BITS as usize);

/// A set of [`Term`]s, months, and headings and cues of document types.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TermSet(u128);

impl TermSet {
    pub const MONTHS: Self = Self(0xfff << FIRST_MONTH_BIT);
    pub const HEADINGS: Self = Self(((1 << DocumentType::ALL.len()) - 1) << FIRST_HEADING_BIT);
    pub const CUES: Self = Self(((1 << DocumentType::ALL.len()) - 1) << FIRST_CUE_BIT);

    /// The words with which a document of `document_type` names itself.
    pub fn from_heading(document_type: DocumentType) -> Self {
        Self(1 << (FIRST_HEADING_BIT + document_type as usize))
    }

    /// The phrases that are typical of the text of `document_type`.
    pub fn from_cue(document_type: DocumentType) -> Self {
        Self(1 << (FIRST_CUE_BIT + document_type as usize))
    }

    /// Parses a class name of a vocabulary file: `Street`, `Month.3`, `Heading.invoice` or `Cue.invoice`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name.split_once('.') {
            Some(("Month", number)) => Some(Self(1 << (FIRST_MONTH_BIT + number.parse::<usize>().ok()? - 1))),
            Some(("Heading", type_name)) => type_name.parse().ok().map(Self::from_heading),
            Some(("Cue", type_name)) => type_name.parse().ok().map(Self::from_cue),
            _ => TERM_NAMES.iter().position(|term_name| *term_name == name).map(|bit| Self(1 << bit)),
        }
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn intersects(self, other: impl Into<Self>) -> bool {
        self.0 & other.into().0 != 0
    }

    pub fn union(self, other: impl Into<Self>) -> Self {
        Self(self.0 | other.into().0)
    }

    /// Adds the terms that a compound inherits from its affixes. Its own heading overrides theirs.
    pub fn add_inherited(self, inherited: Self) -> Self {
        Self(
            self.0
                | if self.intersects(Self::HEADINGS) { inherited.0 & !Self::HEADINGS.0 } else { inherited.0 },
        )
    }

    /// Returns the number of the first month in the set, from 1.
    pub fn get_month(self) -> Option<i8> {
        let months = (self.0 & Self::MONTHS.0) >> FIRST_MONTH_BIT;
        (months != 0).then(|| months.trailing_zeros() as i8 + 1)
    }
}

impl From<Term> for TermSet {
    fn from(term: Term) -> Self {
        Self(1 << term as usize)
    }
}

impl<const N: usize> From<[Term; N]> for TermSet {
    fn from(terms: [Term; N]) -> Self {
        terms.into_iter().fold(Self::default(), Self::union)
    }
}
