//! Fixtures and assertions.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use assets::models::{MINILM_INT8, MINILM_TOKENIZER, ensure_downloaded};
use catchword_embedder::{DEFAULT_MODEL, Device, Embedder, Model, Result, similarity};
use tempfile::TempDir;

pub static EMBEDDER: LazyLock<Embedder> = LazyLock::new(|| load_embedder(DEFAULT_MODEL, 1).unwrap());

pub const SENTENCES: [&str; 5] = [
    "The heat pump warms the house in winter.",
    "A boiler heats the home when it is cold.",
    "Coral reefs bleach as the sea gets warmer.",
    "sourdough starter",
    "Größe und Préis: 東京",
];

pub fn load_embedder(model: impl AsRef<Path>, thread_count: usize) -> Result<Embedder> {
    Embedder::load(&Model::find(model.as_ref().to_str().unwrap())?, Device::Cpu, thread_count, &mut |_, _| {})
}

/// Generates one deterministic text for each of `word_counts`.
pub fn generate_texts(word_counts: impl IntoIterator<Item = usize>) -> Vec<String> {
    let words: Vec<_> = SENTENCES[..4].iter().flat_map(|sentence| sentence.split(' ')).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let text =
        |word_count| (0..word_count).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" ");
    word_counts.into_iter().map(text).collect()
}

pub fn embed_all(embedder: &Embedder, texts: &[impl AsRef<str>]) -> Vec<Vec<f32>> {
    embedder.embed(&texts.iter().map(AsRef::as_ref).collect::<Vec<_>>()).unwrap()
}

#[track_caller]
pub fn assert_similar(vectors: &[Vec<f32>], expected: &[Vec<f32>], min_cosine: f32) {
    assert_eq!(vectors.len(), expected.len());
    for (index, (vector, expected)) in vectors.iter().zip(expected).enumerate() {
        let cosine = similarity(vector, expected);
        assert_eq!(vector.len(), expected.len(), "text {index}");
        assert!(cosine >= min_cosine, "text {index}: cosine {cosine}");
    }
}

/// A temporary model directory with the default model's published ONNX graph, which ONNX Runtime runs
/// unchanged.
pub struct TestModelDirectory(TempDir);

impl TestModelDirectory {
    pub fn new() -> Self {
        let directory = Self(TempDir::new().unwrap());
        let [tokenizer, network] =
            ensure_downloaded([MINILM_TOKENIZER, MINILM_INT8], &mut |_, _| {}).unwrap();
        directory.write("tokenizer.json", fs::read(tokenizer).unwrap());
        directory.write("onnx/model.onnx", fs::read(network).unwrap());
        directory.write("sentence_bert_config.json", r#"{"max_seq_length": 256}"#);
        directory
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn get_file_path(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.get_file_path(name).parent().unwrap()).unwrap();
        fs::write(self.get_file_path(name), content).unwrap();
    }

    pub fn load(&self) -> Embedder {
        load_embedder(self.path(), 1).unwrap()
    }

    pub fn id(&self) -> String {
        Model::find(self.path().to_str().unwrap()).unwrap().id()
    }
}
