//! Tests of sentence-transformers model directories.

use std::assert_matches;
use std::fs;

use catchword_embedder::{DEFAULT_MODEL, Error, Model, ModelError, similarity};
use libtest_mimic::Trial;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};

use crate::support::{
    SENTENCES, TestModelDirectory, assert_similar, embed_all, generate_texts, load_embedder,
};

pub fn list_trials() -> Vec<Trial> {
    trials![
        max_seq_length_is_applied,
        pooling_modes_are_applied,
        dense_module_is_applied,
        do_lower_case_is_applied,
        vectors_are_independent_of_thread_count,
        id_depends_on_content_and_not_on_path,
        id_is_pinned,
        invalid_directory_is_rejected_with_its_cause,
        error_keeps_its_source,
        file_or_unknown_name_is_rejected
    ]
}

fn build_modules_json(names: &[&str]) -> String {
    let module = |name| json!({"path": name, "type": format!("sentence_transformers.models.{name}")});
    Value::from_iter(names.iter().map(module)).to_string()
}

fn read_tokenizer_json(directory: &TestModelDirectory) -> Value {
    serde_json::from_slice(&fs::read(directory.get_file_path("tokenizer.json")).unwrap()).unwrap()
}

fn normalize(vector: Vec<f32>) -> Vec<f32> {
    let norm = similarity(&vector, &vector).sqrt();
    vector.into_iter().map(|value| value / norm).collect()
}

fn max_seq_length_is_applied() {
    let directory = TestModelDirectory::new();
    directory.write("sentence_bert_config.json", r#"{"max_seq_length": 5}"#);
    let vectors =
        embed_all(&directory.load(), &["the old house burned", "the old house stands", "the old ship"]);
    assert_eq!(vectors[0], vectors[1]);
    assert_ne!(vectors[0], vectors[2]);
}

fn pooling_modes_are_applied() {
    let directory = TestModelDirectory::new();
    let mean = embed_all(&directory.load(), &SENTENCES[..1]);
    directory.write(
        "1_Pooling/config.json",
        r#"{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}"#,
    );
    let cls = embed_all(&directory.load(), &SENTENCES[..1]);
    assert!(similarity(&cls[0], &mean[0]) < 0.9);

    directory.write("1_Pooling/config.json", r#"{"pooling_mode": ["cls", "mean"]}"#);
    let concatenated = embed_all(&directory.load(), &SENTENCES[..1]).remove(0);
    let halves: Vec<_> = concatenated.chunks(384).map(|half| normalize(half.to_vec())).collect();
    assert_similar(&halves, &[cls, mean].concat(), 0.9999);
}

fn dense_module_is_applied() {
    let directory = TestModelDirectory::new();
    let pooled = embed_all(&directory.load(), &SENTENCES[..1]).remove(0);
    // The three outputs are the first three inputs, times 1, -2 and 3.
    let mut weights = vec![0.0_f32; 3 * 384];
    (weights[0], weights[384 + 1], weights[2 * 384 + 2]) = (1.0, -2.0, 3.0);
    let weights = TensorView::new(Dtype::F32, vec![3, 384], bytemuck::cast_slice(&weights)).unwrap();
    directory.write(
        "Dense/model.safetensors",
        safetensors::serialize([("linear.weight", weights)], None).unwrap(),
    );
    directory.write("Dense/config.json", r#"{"activation_function": "torch.nn.modules.linear.Identity"}"#);
    directory.write("modules.json", build_modules_json(&["Transformer", "Pooling", "Dense", "Normalize"]));
    let embedder = directory.load();
    assert_eq!(embedder.dimensions(), 3);
    let expected = normalize(vec![pooled[0], -2.0 * pooled[1], 3.0 * pooled[2]]);
    assert_similar(&embed_all(&embedder, &SENTENCES[..1]), &[expected], 0.9999);
}

fn do_lower_case_is_applied() {
    let directory = TestModelDirectory::new();
    let mut tokenizer = read_tokenizer_json(&directory);
    tokenizer["normalizer"]["lowercase"] = false.into();
    directory.write("tokenizer.json", tokenizer.to_string());
    for lowercase in [false, true] {
        directory.write("sentence_bert_config.json", json!({"do_lower_case": lowercase}).to_string());
        let embedder = directory.load();
        assert_eq!(embed_all(&embedder, &["HOUSE"]) == embed_all(&embedder, &["house"]), lowercase);
    }
}

fn vectors_are_independent_of_thread_count() {
    let (directory, texts) = (TestModelDirectory::new(), generate_texts(1..40));
    assert!(
        embed_all(&load_embedder(directory.path(), 3).unwrap(), &texts)
            == embed_all(&directory.load(), &texts)
    );
}

fn id_depends_on_content_and_not_on_path() {
    let (directory, copy) = (TestModelDirectory::new(), TestModelDirectory::new());
    assert_eq!(directory.id(), copy.id());
    assert_ne!(directory.id(), Model::find(DEFAULT_MODEL).unwrap().id());
    copy.write("1_Pooling/config.json", r#"{"pooling_mode": "cls"}"#);
    assert_ne!(directory.id(), copy.id());

    let original_id = directory.id();
    let mut network = fs::read(directory.get_file_path("onnx/model.onnx")).unwrap();
    network[12_000_000..12_150_000].reverse();
    directory.write("onnx/model.onnx", network);
    assert_ne!(directory.id(), original_id);
}

/// Libraries store the id, so a change would invalidate their vectors.
fn id_is_pinned() {
    let directory = TestModelDirectory::new();
    directory.write(
        "1_Pooling/config.json",
        r#"{"pooling_mode": ["cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken"]}"#,
    );
    fs::remove_file(directory.get_file_path("sentence_bert_config.json")).unwrap();
    assert_eq!(directory.id(), "folder@42056b274d07eece");
    assert_eq!(Model::find("all-MiniLM-L6-v2").unwrap().id(), "all-MiniLM-L6-v2@751bff37");
}

fn error_keeps_its_source() {
    let directory = TestModelDirectory::new();
    directory.write("config.json", "{");
    let error = Model::find(directory.path().to_str().unwrap()).unwrap_err();
    assert!(std::error::Error::source(&error).is_some());
    assert_matches!(error, Error::InvalidModel { source: ModelError::Json(_), .. });
}

fn invalid_directory_is_rejected_with_its_cause() {
    let mut invalid_network = fs::read(TestModelDirectory::new().get_file_path("onnx/model.onnx")).unwrap();
    for start in 0..invalid_network.len() {
        if invalid_network[start..].starts_with(b"token_type_ids") {
            invalid_network[start..][..14].copy_from_slice(b"image_features");
        }
    }
    let mut oversized_tokenizer = read_tokenizer_json(&TestModelDirectory::new());
    oversized_tokenizer["model"]["vocab"]["catchword"] = 30_522.into();
    let oversized_tokenizer = oversized_tokenizer.to_string();
    let (static_model, missing_dense) =
        (build_modules_json(&["StaticEmbedding"]), build_modules_json(&["Transformer", "Dense"]));
    let cases: [(&str, Option<&[u8]>, &str); 10] = [
        ("onnx/model.onnx", None, "export the model to ONNX"),
        ("onnx/model.onnx", Some(b"version 1\noid sha256:0\n"), "model.onnx cannot be used"),
        ("onnx/model.onnx", Some(&invalid_network), "unknown input, image_features"),
        ("tokenizer.json", None, "tokenizer.json is missing"),
        ("tokenizer.json", Some(b"{}"), "tokenizer.json cannot be used"),
        ("tokenizer.json", Some(oversized_tokenizer.as_bytes()), "vocabulary is smaller"),
        ("config.json", Some(b"{"), "config.json cannot be used"),
        ("1_Pooling/config.json", Some(br#"{"pooling_mode": "median"}"#), "\"median\" is not supported"),
        ("modules.json", Some(static_model.as_bytes()), "StaticEmbedding module is not supported"),
        ("modules.json", Some(missing_dense.as_bytes()), "model.safetensors is missing"),
    ];
    for (file, content, expected) in cases {
        let directory = TestModelDirectory::new();
        match content {
            Some(content) => directory.write(file, content),
            None => fs::remove_file(directory.get_file_path(file)).unwrap(),
        }
        let message = load_embedder(directory.path(), 1).err().unwrap().to_string();
        assert!(
            message.contains(expected) && message.contains(directory.path().to_str().unwrap()),
            "{message}"
        );
    }
}

fn file_or_unknown_name_is_rejected() {
    let get_error_message = |name: &str| Model::find(name).unwrap_err().to_string();
    assert!(get_error_message("no-such-model").contains(DEFAULT_MODEL));
    assert!(
        get_error_message(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")).contains("the path is a file")
    );
}
