//! How paths and structures are encoded in columns.

use std::path::{Path, PathBuf};

use platform::fs::{path_from_bytes, path_to_bytes};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Error, Result};

pub fn encode_postcard<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    postcard::to_vec(value).expect("plain data is serializable")
}

pub fn decode_postcard<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(Error::undecodable)
}

pub fn encode_json<T: Serialize + ?Sized>(value: &T) -> String {
    serde_json::to_string(value).expect("plain data is serializable")
}

pub fn decode_json<T: DeserializeOwned>(json: impl AsRef<[u8]>) -> Result<T> {
    serde_json::from_slice(json.as_ref()).map_err(Error::undecodable)
}

/// Deserializes `CAST(path AS TEXT)` from JSON, which carries the bytes whether or not they are UTF-8.
pub fn deserialize_path<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
    Ok(path_from_bytes(serde_bytes::ByteBuf::deserialize(deserializer)?.into_vec()))
}

/// Deserializes SQLite's 0 or 1.
pub fn deserialize_flag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Ok(u8::deserialize(deserializer)? != 0)
}

/// Returns the exclusive bounds between which the paths inside `directory` sort.
pub fn get_descendant_bounds(directory: &Path) -> (Vec<u8>, Vec<u8>) {
    let lower = path_to_bytes(&directory.join("")).to_vec();
    let mut upper = lower.clone();
    if let Some(separator) = upper.last_mut() {
        *separator += 1;
    }
    (lower, upper)
}

/// Returns a hash that fits an integer column and is the same in every release.
pub fn hash_to_i64(bytes: &[u8]) -> i64 {
    i64::from_le_bytes(blake3::hash(bytes).as_bytes().as_chunks().0[0])
}
