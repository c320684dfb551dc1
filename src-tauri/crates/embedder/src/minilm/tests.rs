//! Compares the float32 encoder with sentence-transformers, and the int8 encoder with the float32 one.

use assets::models::{MINILM_FLOAT, MINILM_INT8, MINILM_TOKENIZER, ModelFile, ensure_downloaded};
use fearless_simd::Level;

use super::checkpoint::{Checkpoint, MAX_QUANTIZED_WEIGHT};
use super::dimensions::{HIDDEN_SIZE, INTERMEDIATE_SIZE};
use super::float32::Float32Encoder;
use super::int8::Int8Encoder;
use crate::batching::ThreadBudget;
use crate::pooling::{Pooling, PoolingHead};
use crate::runtime::{Network, Provider};
use crate::tokenizer::Tokenizer;
use crate::vector::similarity;

/// Texts, with the first components of their embeddings from sentence-transformers 5.3.
const REFERENCE_VECTORS: [(&str, [f32; 6]); 3] = [
    ("The heat pump warms the house in winter.", [-0.04558, 0.05423, 0.02481, 0.04953, 0.04373, -0.01279]),
    ("sourdough starter", [-0.04846, -0.00741, -0.0077, -0.02907, 0.01807, 0.05657]),
    ("Größe und Préis: 東京", [0.05955, 0.09673, 0.05807, -0.04506, -0.08735, 0.03158]),
];

fn open_checkpoint(file: ModelFile) -> Checkpoint {
    Checkpoint::open(&ensure_downloaded([file], &mut |_, _| {}).unwrap()[0]).unwrap()
}

fn tokenize(text: &str) -> Vec<u32> {
    let [path] = ensure_downloaded([MINILM_TOKENIZER], &mut |_, _| {}).unwrap();
    Tokenizer::load(&path, false).unwrap().encode_ids(text, 512).unwrap()
}

#[test]
fn float32_encoder_matches_sentence_transformers() {
    let network = Float32Encoder::load(&open_checkpoint(MINILM_FLOAT), Provider::Cpu).unwrap();
    let head = PoolingHead::new(HIDDEN_SIZE, vec![Pooling::Mean]);
    for (text, expected) in REFERENCE_VECTORS {
        let vector = head.pool(&network.run(&[&tokenize(text)]).unwrap());
        assert_eq!(vector.len(), HIDDEN_SIZE, "{text}");
        assert!(
            vector.iter().zip(expected).all(|(value, expected)| (value - expected).abs() < 1e-4),
            "{text}"
        );
    }
}

#[test]
fn int8_encoder_matches_float32_at_native_and_baseline_simd_levels() {
    let long_text = tokenize(&REFERENCE_VECTORS.map(|(text, _)| text).join(" ").repeat(3));
    let texts = [&*long_text, &tokenize("sourdough starter"), &tokenize(""), &long_text[..33]];
    // Float weights are quantized at load time, as the multilingual model's are.
    for checkpoint in [open_checkpoint(MINILM_INT8), open_checkpoint(MINILM_FLOAT)] {
        let expected = Float32Encoder::load(&checkpoint, Provider::Cpu).unwrap().run(&texts).unwrap();
        let network = Int8Encoder::load(&checkpoint, &ThreadBudget::new(1)).unwrap();
        for level in [Level::new(), Level::baseline()] {
            let vectors = network.run_with_simd_level(level, &texts).unwrap();
            assert_eq!(vectors.len(), expected.len());
            for (token, (a, b)) in vectors.chunks(HIDDEN_SIZE).zip(expected.chunks(HIDDEN_SIZE)).enumerate() {
                let cosine = similarity(a, b) / (similarity(a, a) * similarity(b, b)).sqrt();
                assert!(cosine > 0.95, "token {token} with {level:?}: cosine {cosine}");
            }
        }
    }
}

#[test]
fn quantized_weights_cannot_saturate_without_vnni() {
    for checkpoint in [open_checkpoint(MINILM_INT8), open_checkpoint(MINILM_FLOAT)] {
        assert_eq!(checkpoint.iter_layer_names().count(), 6);
        let attention = ["self.query", "self.key", "self.value", "output.dense"];
        let modules = attention.map(|module| (format!("attention.{module}"), HIDDEN_SIZE)).into_iter();
        for (module, input_size) in modules
            .chain([("intermediate.dense".into(), HIDDEN_SIZE), ("output.dense".into(), INTERMEDIATE_SIZE)])
        {
            for layer in checkpoint.iter_layer_names() {
                let (values, _) = checkpoint
                    .read_quantized_matrix(&format!("{layer}.{module}.weight"), input_size)
                    .unwrap();
                assert!(
                    values.iter().all(|&value| (-MAX_QUANTIZED_WEIGHT..=MAX_QUANTIZED_WEIGHT).contains(&(value as i8)))
                );
            }
        }
    }
}
