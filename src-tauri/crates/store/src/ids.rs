//! Row ids, as distinct types.

macro_rules! define_ids {
    ($($(#[$attribute:meta])* $name:ident),* $(,)?) => {$(
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, sqlx::Type, ts_rs::TS)]
        #[sqlx(transparent)]
        pub struct $name(pub u32);

        impl $name {
            /// Returns the id as an index into a dense array.
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            pub const fn from_index(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl std::str::FromStr for $name {
            type Err = std::num::ParseIntError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    )*};
}

define_ids! {
    /// Stable through moves and edits.
    DocumentId,
    /// One version of a document's text. The read model and the derived files are keyed by it.
    ContentId,
    DirectoryId,
    LocationId,
    /// A cluster, or a topic of the user's that no cluster continues. Unsorted is 0.
    TopicId,
    /// An effective tag. It is valid within one revision.
    TagId,
    AutomaticTagId,
    /// A facet value. It is valid within one revision.
    FacetId,
    CacheKeyId,
}

impl TopicId {
    pub const UNSORTED: Self = Self(0);
}
