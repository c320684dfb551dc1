//! A loaded model: tokenizes texts and dispatches them to the CPU or the GPU.

use std::ops::Range;
use std::thread;
use std::time::Instant;

use crate::config::ModelConfig;
use crate::device::Device;
use crate::embed::Embed;
use crate::encoder::{Encoder, Output};
use crate::error::{Error, ModelError, Result};
use crate::gpu::Gpu;
use crate::model::{Model, Source};
use crate::token_vectors::TokenVectors;
use crate::tokenizer::Tokenizer;

/// Attention takes quadratic time, which outweighs the benefit of a longer context.
const MAX_CONTEXT_TOKENS: usize = 512;

/// A loaded model. Any number of threads may call it concurrently, and they share its weights.
pub struct Embedder {
    tokenizer: Tokenizer,
    cpu: Encoder,
    gpu: Gpu,
    model_name: String,
    config: ModelConfig,
}

impl Embedder {
    /// Loads `model`. Missing files are downloaded, which `observer` follows and can cancel.
    /// Inference uses up to `thread_count` threads, fewer while other calls are running.
    ///
    /// # Errors
    /// Fails if the download fails, the model is invalid, or `device` is [`Device::Gpu`] and no GPU works.
    pub fn load(
        model: &Model,
        device: Device,
        thread_count: usize,
        observer: &mut dyn assets::DownloadObserver,
    ) -> Result<Self> {
        let start_time = Instant::now();
        let gpu = Gpu::new(model, device, thread_count, observer)?;
        let [tokenizer_path, weights_path] = match &model.0 {
            Source::Known(known) => {
                assets::models::ensure_downloaded([known.tokenizer, known.weights], observer)?
            }
            Source::Directory(directory) => {
                [directory.tokenizer_path.clone(), directory.network_path.clone()]
            }
        };
        let config = model.get_config();
        let (tokenizer, cpu) = thread::scope(|scope| {
            let tokenizer = scope.spawn(|| Tokenizer::load(&tokenizer_path, config.lowercase));
            let cpu = Encoder::load_on_cpu(model, &weights_path, thread_count);
            (tokenizer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), cpu)
        });
        let (tokenizer, cpu) = (tokenizer?, cpu?);
        if let Source::Directory(_) = model.0
            && let Err(source) = cpu.encode(&[vec![tokenizer.get_max_id()]], Output::Pooled)
        {
            return Err(Error::invalid_model(&weights_path, ModelError::VocabularyMismatch(source.into())));
        }
        // The id is logged because the name of a model directory is its path.
        tracing::info!(model = model.id(), %device, thread_count, elapsed = ?start_time.elapsed(), "model loaded");
        Ok(Self { tokenizer, cpu, gpu, model_name: model.name().into(), config })
    }

    /// Returns the device in use: `cpu`, or `gpu` with its execution provider.
    pub fn device(&self) -> String {
        self.gpu.get_description()
    }

    pub fn dimensions(&self) -> usize {
        self.cpu.head.dimensions()
    }

    /// Returns the length at which [`Embedder::embed`] truncates a text, including special tokens.
    pub fn max_tokens(&self) -> usize {
        self.config.max_tokens
    }

    pub fn is_multilingual(&self) -> bool {
        self.config.multilingual
    }

    /// Returns one unit vector for each of `texts`. Pass the texts of one document per call: with a
    /// quantized network from a model directory, the texts of a call affect each other's vectors slightly.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let ids = texts.iter().map(|text| self.tokenizer.encode_ids(text, self.max_tokens()));
        let ids = ids.collect::<Result<Vec<_>>>()?;
        self.encode(&ids, Output::Pooled)
    }

    /// Splits `text` into byte ranges of at most `max_tokens` tokens, including special tokens. It prefers
    /// sentence boundaries, and then word boundaries.
    pub fn split(&self, text: &str, max_tokens: usize) -> Result<Vec<Range<usize>>> {
        let (mut chunks, mut start) = (Vec::new(), 0);
        while let Some(chunk) = self.tokenizer.find_first_chunk(&text[start..], max_tokens)? {
            let end = text.ceil_char_boundary(start + chunk.end.max(1));
            chunks.push(start + chunk.start..end);
            start = end;
        }
        Ok(chunks)
    }

    fn encode(&self, texts: &[Vec<u32>], output: Output) -> Result<Vec<Vec<f32>>> {
        match self.gpu.encode(texts, output, &self.cpu) {
            Some(vectors) => Ok(vectors),
            None => self.cpu.encode(texts, output),
        }
    }
}

impl Embed for Embedder {
    fn model_name(&self) -> &str {
        &self.model_name
    }

    fn is_multilingual(&self) -> bool {
        Embedder::is_multilingual(self)
    }

    fn max_tokens(&self) -> usize {
        Embedder::max_tokens(self)
    }

    fn context_tokens(&self) -> usize {
        self.config.max_positions.min(MAX_CONTEXT_TOKENS)
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        Embedder::embed(self, texts)
    }

    fn embed_tokens(&self, texts: &[&str], max_tokens: usize) -> Result<Vec<TokenVectors>> {
        let max_tokens = max_tokens.min(self.context_tokens());
        let encodings = texts.iter().map(|text| self.tokenizer.encode_with_offsets(text, max_tokens));
        let (ids, ranges): (Vec<_>, Vec<_>) = encodings.collect::<Result<_>>()?;
        let head = &self.cpu.head;
        let to_token_vectors = |(mut vectors, ranges): (Vec<f32>, _)| {
            let pooled = head.pool(&vectors);
            vectors.drain(..self.tokenizer.prefix_ids.len() * head.hidden_size);
            TokenVectors { ranges, pooled, vectors, head: head.clone() }
        };
        Ok(self.encode(&ids, Output::Tokens)?.into_iter().zip(ranges).map(to_token_vectors).collect())
    }

    fn split(&self, text: &str, max_tokens: usize) -> Result<Vec<Range<usize>>> {
        Embedder::split(self, text, max_tokens)
    }
}
