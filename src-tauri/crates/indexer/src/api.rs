//! What indexing reports.

use store::Failure;

text::api_types! {
    /// What indexing does, in order. Each stage is usable as soon as it is done.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "lowercase")]
    pub enum Stage { Scan, Text, Download, Tags, Topics, Ocr, Passages }

    /// `done` and `total` count files, or bytes of a download, or pages of a dropped scan.
    pub struct Progress {
        pub stage: Stage,
        pub done: u32,
        pub total: u32,
        pub seconds_left: Option<u32>,
    }

    #[serde(tag = "type", rename_all = "lowercase")]
    pub enum Event {
        Progress { progress: Progress },
        /// Documents, tags or topics have changed, or semantic search has become available.
        Changed,
        /// Indexing has nothing to do, or is paused.
        Idle,
        /// Indexing has stopped. It is retried after a delay, at the next change, or by `resume_indexing`.
        Failed { failure: Failure },
    }
}

impl Progress {
    /// Creates a report without an estimate of the time left.
    pub fn new(stage: Stage, done: u32, total: u32) -> Self {
        Self { stage, done, total, seconds_left: None }
    }

    pub fn for_download(done_bytes: u64, total_bytes: u64) -> Self {
        Self::new(Stage::Download, done_bytes as u32, total_bytes as u32)
    }
}
