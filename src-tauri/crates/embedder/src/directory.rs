//! Reads the directory of a sentence-transformers model that was exported to ONNX.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::config::ModelConfig;
use crate::dense::DenseConfig;
use crate::error::{Error, ModelError, Result};
use crate::pooling::Pooling;

/// In order of preference.
const NETWORK_PATHS: [&str; 4] =
    ["onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx"];
/// English vocabularies have 30,000 to 50,000 entries, multilingual ones 105,000 or more.
const MIN_MULTILINGUAL_VOCABULARY_SIZE: u64 = 100_000;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ModelDirectory {
    pub name: String,
    pub network_path: PathBuf,
    pub tokenizer_path: PathBuf,
    pub config: ModelConfig,
    pub fingerprint: String,
}

impl ModelDirectory {
    pub fn open(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path).map_err(|source| Error::invalid_model(path, source))?;
        let to_error = |source: ModelError| Error::invalid_model(&path, source);
        if !path.is_dir() {
            return Err(to_error(ModelError::NotADirectory));
        }
        let network_path = find_network(&path).ok_or_else(|| to_error(ModelError::MissingNetwork))?;
        let tokenizer_path = path.join("tokenizer.json");
        if !tokenizer_path.is_file() {
            return Err(to_error(ModelError::MissingFile("tokenizer.json")));
        }
        let config = read_config(&path)?;
        let fingerprint = compute_fingerprint(&network_path, &tokenizer_path, &config)
            .map_err(|source| to_error(source.into()))?;
        Ok(Self {
            name: path.to_string_lossy().into_owned(),
            network_path,
            tokenizer_path,
            config,
            fingerprint,
        })
    }
}

fn find_network(directory: &Path) -> Option<PathBuf> {
    let standard_path = NETWORK_PATHS.iter().map(|name| directory.join(name)).find(|path| path.is_file());
    standard_path.or_else(|| {
        let files = list_files(directory).chain(list_files(&directory.join("onnx")));
        files.filter(|path| path.extension().is_some_and(|extension| extension == "onnx")).min()
    })
}

fn list_files(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn read_config(directory: &Path) -> Result<ModelConfig> {
    let config = read_json(&directory.join("config.json"))?;
    let parse_length = |value: &Value| value.as_u64().map(|length| length as usize);
    // RoBERTa and MPNet declare 514 positions and reserve two for padding.
    let declared_positions = parse_length(&config["max_position_embeddings"]).unwrap_or(512);
    let max_positions = if declared_positions % 8 == 2 { declared_positions - 2 } else { declared_positions };
    let sentence_config = read_json(&directory.join("sentence_bert_config.json"))?;
    let lowercase = sentence_config["do_lower_case"] == true;
    let max_tokens = parse_length(&sentence_config["max_seq_length"])
        .or(parse_length(&read_json(&directory.join("tokenizer_config.json"))?["model_max_length"]))
        .map_or(max_positions, |limit| limit.min(max_positions));

    let (mut pooling_directory, mut dense, mut is_normalized) =
        (directory.join("1_Pooling"), Vec::new(), false);
    for module in read_json(&directory.join("modules.json"))?.as_array().into_iter().flatten() {
        let path = directory.join(module["path"].as_str().unwrap_or_default());
        match module["type"].as_str().unwrap_or_default().rsplit('.').next().unwrap_or_default() {
            "Transformer" => {}
            "Pooling" => pooling_directory = path,
            "Dense" if !is_normalized => {
                dense.push(DenseConfig::new(&path, &read_json(&path.join("config.json"))?)?);
            }
            "Normalize" => is_normalized = true,
            other => {
                return Err(Error::invalid_model(directory, ModelError::UnsupportedModule(other.to_owned())));
            }
        }
    }
    let pooling = Pooling::from_config(&read_json(&pooling_directory.join("config.json"))?)
        .map_err(|source| Error::invalid_model(directory, source))?;
    let multilingual =
        config["vocab_size"].as_u64().is_some_and(|size| size >= MIN_MULTILINGUAL_VOCABULARY_SIZE);
    Ok(ModelConfig { max_tokens, max_positions, lowercase, pooling, dense, multilingual })
}

/// Parses the file at `path`. Returns `Value::Null` if it does not exist.
fn read_json(path: &Path) -> Result<Value> {
    match fs::read(path) {
        Ok(content) => serde_json::from_slice(&content).map_err(|source| Error::invalid_model(path, source)),
        Err(source) if source.kind() == io::ErrorKind::NotFound => Ok(Value::Null),
        Err(source) => Err(Error::invalid_model(path, source)),
    }
}

/// Hashes `config` and evenly spaced samples of the files, because hashing a gigabyte would slow every
/// command. Fine-tuning changes all weights, so samples distinguish models.
fn compute_fingerprint(
    network_path: &Path,
    tokenizer_path: &Path,
    config: &ModelConfig,
) -> io::Result<String> {
    const SAMPLE_COUNT: u64 = 256;
    const SAMPLE_BYTES: u64 = 1024;
    // Large networks store their weights externally, in model.onnx_data or model.onnx.data.
    let name = network_path.to_string_lossy();
    let weight_paths = ["_data", ".data"].map(|suffix| PathBuf::from(format!("{name}{suffix}")));
    let ModelConfig { max_tokens, lowercase, pooling, dense, .. } = config;
    let activations = dense.iter().map(|module| module.has_tanh.to_string()).collect::<Vec<_>>().join(", ");
    let pooling = pooling.iter().map(|mode| mode.fingerprint_name()).collect::<Vec<_>>().join(", ");
    let mut content = format!("{max_tokens} {lowercase} [{pooling}] [{activations}]").into_bytes();
    let weight_paths = weight_paths
        .iter()
        .filter(|path| path.exists())
        .chain(dense.iter().map(|module| &module.weights_path));
    for path in [network_path, tokenizer_path].into_iter().chain(weight_paths.map(PathBuf::as_path)) {
        let mut file = File::open(path)?;
        let length = file.metadata()?.len();
        content.extend(length.to_le_bytes());
        for sample in 0..SAMPLE_COUNT {
            file.seek(SeekFrom::Start(length * sample / SAMPLE_COUNT))?;
            (&file).take(SAMPLE_BYTES).read_to_end(&mut content)?;
        }
    }
    assets::compute_sha256(&*content)
}
