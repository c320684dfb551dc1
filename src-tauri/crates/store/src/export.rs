//! Decisions as a JSON file: an export, or the backup. docs/library.md describes the format.
//!
//! The file holds no text of any document.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use encoding_rs_io::DecodeReaderBytesBuilder;
use platform::fs::{path_from_bytes, path_to_bytes};
use serde::{Deserialize, Deserializer, Serialize};

use crate::connection::sql;
use crate::decisions::{self, Decision};
use crate::directories::{self, DirectoryOptions};
use crate::documents::{self, Absence, ContentHash};
use crate::encoding::{decode_postcard, encode_postcard};
use crate::fingerprint::{Fingerprint, MinHashSignature};
use crate::settings::Settings;
use crate::state::get_state;
use crate::{Connection, DocumentId, Error, Result};

const EXPORT_FORMAT: u32 = 1;
/// Within both limits, an import needs less than 500 MB. A record is a document or a decision.
pub const MAX_IMPORT_BYTES: u64 = 256_000_000;
pub const MAX_IMPORT_RECORDS: usize = 500_000;
const NEWER_FORMAT_MESSAGE: &str = "newer format";

#[derive(Serialize, Deserialize)]
pub struct Export {
    /// It comes first, so that a file's first bytes identify an export.
    #[serde(rename = "catchword", deserialize_with = "deserialize_format")]
    pub(crate) format: u32,
    /// In the backup: the number of the last transaction that it includes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) sequence: Option<u64>,
    pub(crate) settings: Settings,
    #[serde(rename = "folders")]
    pub directories: Vec<ExportedDirectory>,
    /// Those on the whole library.
    pub decisions: Vec<Decision>,
    pub documents: Vec<ExportedDocument>,
}

fn deserialize_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let format = u32::deserialize(deserializer)?;
    if format > EXPORT_FORMAT { Err(serde::de::Error::custom(NEWER_FORMAT_MESSAGE)) } else { Ok(format) }
}

#[derive(Serialize, Deserialize)]
pub struct ExportedDirectory {
    pub path: ExportedPath,
    pub options: DirectoryOptions,
}

#[derive(Serialize, Deserialize)]
pub struct ExportedDocument {
    pub path: ExportedPath,
    pub(crate) hash: ExportedHash,
    #[serde(rename = "sketch")]
    signature: Option<ExportedSignature>,
    /// Postcard in Base64.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    figures: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absence: Option<Absence>,
    pub decisions: Vec<Decision>,
}

/// Selects [`DocumentRow`]s.
macro_rules! select_documents {
    ($rest:literal) => {
        concat!(
            "SELECT id, hash, signature, figures, absence,
                 coalesce((SELECT min(+path) FROM locations WHERE document_id = documents.id), last_path, x'') AS path
             FROM documents ",
            $rest
        )
    };
}

#[derive(sqlx::FromRow)]
struct DocumentRow {
    id: DocumentId,
    hash: Vec<u8>,
    signature: Option<Vec<u8>>,
    figures: Option<Vec<u8>>,
    absence: Option<Absence>,
    path: Vec<u8>,
}

impl ExportedDocument {
    fn from_row(row: DocumentRow, decisions: Vec<Decision>) -> Result<Self> {
        let fingerprint = documents::decode_fingerprint(row.signature, row.figures);
        let figures = fingerprint.as_ref().and_then(|fingerprint| fingerprint.figures.as_ref());
        Ok(Self {
            path: ExportedPath::new(&path_from_bytes(row.path)),
            hash: ExportedHash(row.hash[..].try_into().map_err(Error::corrupted)?),
            figures: figures.map(|figures| BASE64_STANDARD.encode(encode_postcard(figures))),
            signature: fingerprint.map(|fingerprint| ExportedSignature(fingerprint.signature)),
            absence: row.absence,
            decisions,
        })
    }

    /// Describes the documents that `backup_changes` names, without their decisions.
    pub(crate) fn list_changed(db: &mut Connection) -> Result<Vec<Self>> {
        let rows =
            db.fetch_all(sql!(select_documents!("WHERE hash IN (SELECT hash FROM backup_changes)")))?;
        rows.into_iter().map(|row| Self::from_row(row, Vec::new())).collect()
    }

    /// Returns the document with this hash, and whether it was inserted to hold the decisions.
    pub fn upsert(&self, db: &mut Connection) -> Result<(DocumentId, bool)> {
        let (id, is_new) =
            documents::upsert_absent_document(db, &self.hash.0, &self.path.to_path(), self.absence)?;
        if let Some(ExportedSignature(signature)) = self.signature.clone().filter(|_| is_new) {
            let figures = self
                .figures
                .as_ref()
                .and_then(|text| decode_postcard(&BASE64_STANDARD.decode(text).ok()?).ok());
            documents::set_fingerprint(db, id, &Fingerprint { signature, figures })?;
        }
        Ok((id, is_new))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum ExportedPath {
    Text(String),
    Bytes(Vec<u8>),
}

impl ExportedPath {
    fn new(path: &Path) -> Self {
        String::from_utf8(path_to_bytes(path).to_vec())
            .map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }

    pub fn to_path(&self) -> PathBuf {
        match self {
            Self::Text(text) => text.into(),
            Self::Bytes(bytes) => path_from_bytes(bytes.clone()),
        }
    }
}

/// Serialized in hexadecimal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct ExportedHash(pub ContentHash);

impl TryFrom<String> for ExportedHash {
    type Error = blake3::HexError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        Ok(Self(blake3::Hash::from_hex(hex)?.into()))
    }
}

impl From<ExportedHash> for String {
    fn from(hash: ExportedHash) -> Self {
        blake3::Hash::from(hash.0).to_string()
    }
}

/// Serialized as little-endian 32-bit hashes in Base64.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct ExportedSignature(MinHashSignature);

impl TryFrom<String> for ExportedSignature {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let bytes = BASE64_STANDARD.decode(text)?;
        Ok(Self(MinHashSignature(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())))
    }
}

impl From<ExportedSignature> for String {
    fn from(ExportedSignature(signature): ExportedSignature) -> Self {
        BASE64_STANDARD.encode(signature.0.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
    }
}

/// Ends early once an import's limit is passed, which for a pipe is not known in advance.
struct LimitedReader {
    inner: File,
    byte_count: u64,
    /// Every record is a JSON object, and few other bytes open a brace.
    record_count: usize,
}

impl LimitedReader {
    fn is_past_limit(&self) -> bool {
        self.byte_count > MAX_IMPORT_BYTES || self.record_count > MAX_IMPORT_RECORDS
    }
}

impl Read for LimitedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = if self.is_past_limit() { 0 } else { self.inner.read(buffer)? };
        self.byte_count += length as u64;
        self.record_count += buffer[..length].iter().filter(|&&byte| byte == b'{').count();
        Ok(length)
    }
}

impl Export {
    /// Returns the settings and the directories, without any decision.
    pub(crate) fn load_header(db: &mut Connection) -> Result<Self> {
        let directories = directories::list_directories(db)?.into_iter().map(|directory| ExportedDirectory {
            path: ExportedPath::new(&directory.path),
            options: directory.options,
        });
        Ok(Self {
            format: EXPORT_FORMAT,
            sequence: None,
            settings: get_state(db)?,
            directories: directories.collect(),
            decisions: Vec::new(),
            documents: Vec::new(),
        })
    }

    /// Returns whatever the database yields. [`crate::Store::export_decisions`] also checks that it is all.
    pub(crate) fn load_unchecked(db: &mut Connection) -> Result<Self> {
        let mut by_document = BTreeMap::<_, Vec<_>>::new();
        for decision in decisions::list_decisions(db)? {
            by_document.entry(decision.document_id).or_default().push(decision);
        }
        let mut export =
            Self { decisions: by_document.remove(&None).unwrap_or_default(), ..Self::load_header(db)? };
        let rows = sql!(select_documents!(
            "WHERE id IN (SELECT +document_id FROM decisions NOT INDEXED) ORDER BY path"
        ));
        db.for_each_row(rows, |row: DocumentRow| {
            let decisions = by_document.remove(&Some(row.id)).unwrap_or_default();
            export.documents.push(ExportedDocument::from_row(row, decisions)?);
            Ok(())
        })?;
        Ok(export)
    }

    /// Reads a file that the user has chosen, up to [`MAX_IMPORT_BYTES`] and [`MAX_IMPORT_RECORDS`].
    pub fn read(path: &Path) -> Result<Self> {
        if path.metadata().map_err(Error::with_path(path))?.len() > MAX_IMPORT_BYTES {
            return Err(Error::ImportTooLarge(path.to_owned()));
        }
        let mut file = LimitedReader {
            inner: File::open(path).map_err(Error::with_path(path))?,
            byte_count: 0,
            record_count: 0,
        };
        let result = Self::parse(&mut file, path);
        if file.is_past_limit() { Err(Error::ImportTooLarge(path.to_owned())) } else { result }
    }

    /// `path` names `file` in errors.
    pub(crate) fn parse(file: impl Read, path: &Path) -> Result<Self> {
        // An editor or a shell may have saved it with a byte order mark, or in UTF-16.
        let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        serde_json::from_reader(BufReader::new(decoder)).map_err(|source| match source {
            _ if source.is_io() => Error::Io { path: path.into(), source: source.into() },
            _ if source.to_string().starts_with(NEWER_FORMAT_MESSAGE) => Error::NewerFormat(path.into()),
            _ => Error::InvalidExport { path: path.into(), source: source.into() },
        })
    }

    pub fn write(&self, output: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *output, self)?;
        writeln!(output)
    }
}
