//! Standard input and line-based files, each read within a stated limit.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use platform::temporary::AnonymousFile;
use serde::Deserialize;
use serde_json::Value;

use crate::output::{format_count, print_message};

const MAX_JSONL_LINE_BYTES: usize = 8 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Copies standard input to a file that cannot outlive this process. Stops reading at the size limit.
pub fn copy_stdin() -> Result<AnonymousFile, reader::Error> {
    let mut copy = AnonymousFile::create()?;
    if io::copy(&mut io::stdin().take(reader::MAX_TEXT_BYTES + 1), &mut copy.file)? > reader::MAX_TEXT_BYTES {
        return Err(reader::Error::TooLarge(reader::ExceededLimit::FileSize));
    }
    copy.file.rewind()?;
    Ok(copy)
}

#[derive(Debug, thiserror::Error)]
#[error("the line is longer than {} MB", max_bytes >> 20)]
pub struct LineTooLong {
    max_bytes: usize,
}

/// Reads lines of UTF-8, or of UTF-16 after a byte order mark, and buffers at most `max_bytes` of each.
pub struct LineReader {
    input: BufReader<Box<dyn Read>>,
    max_bytes: usize,
    /// The rest of a refused line is skipped by the next call, so that the refusal does not wait for it.
    is_inside_line: bool,
    /// That of the last line, from 1.
    pub line_number: usize,
}

impl LineReader {
    pub fn new(input: impl Read + 'static, max_bytes: usize) -> Self {
        let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self { input: BufReader::new(Box::new(decoder)), max_bytes, is_inside_line: false, line_number: 0 }
    }

    /// Returns the next line without its terminator, or `None` at the end of the input.
    pub fn read_line(&mut self) -> io::Result<Option<Result<Vec<u8>, LineTooLong>>> {
        if self.is_inside_line {
            self.input.skip_until(b'\n')?;
        }
        let (mut line, max_bytes) = (Vec::new(), self.max_bytes);
        if self.input.by_ref().take((max_bytes + "\r\n".len()) as u64).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        self.line_number += 1;
        let is_terminated = line.pop_if(|byte| *byte == b'\n').is_some();
        line.pop_if(|byte| *byte == b'\r');
        self.is_inside_line = !is_terminated && line.len() > max_bytes;
        Ok(Some(if line.len() > max_bytes { Err(LineTooLong { max_bytes }) } else { Ok(line) }))
    }
}

/// One line of a JSON Lines input.
#[derive(Deserialize)]
pub struct InputRecord {
    #[serde(default)]
    pub id: Value,
    pub text: String,
    pub keyphrases: Option<Vec<String>>,
}

/// Reads [`InputRecord`]s. It reports each invalid line on standard error, and continues.
pub struct RecordReader {
    path: PathBuf,
    lines: LineReader,
    requires_keyphrases: bool,
    failure_count: usize,
}

impl RecordReader {
    pub fn open(path: &Path) -> Result<Self> {
        let lines = if is_stdin(path) {
            LineReader::new(io::stdin(), MAX_JSONL_LINE_BYTES)
        } else {
            LineReader::new(
                File::open(path).with_context(|| path.display().to_string())?,
                MAX_JSONL_LINE_BYTES,
            )
        };
        Ok(Self { path: path.to_owned(), lines, requires_keyphrases: false, failure_count: 0 })
    }

    pub fn require_keyphrases(self) -> Self {
        Self { requires_keyphrases: true, ..self }
    }

    /// Returns up to `max_count` records, and fewer if they are long. It is empty at the end of the input.
    pub fn read_batch(&mut self, max_count: usize) -> Result<Vec<InputRecord>> {
        let (mut records, mut batch_bytes) = (Vec::new(), 0);
        while records.len() < max_count
            && batch_bytes < MAX_JSONL_LINE_BYTES
            && let Some(line) = self.lines.read_line().with_context(|| self.path.display().to_string())?
        {
            let result = match line {
                Ok(line) if line.trim_ascii().is_empty() => continue,
                Ok(line) => self.parse_record(&line).inspect(|_| batch_bytes += line.len()),
                Err(error) => Err(error.into()),
            };
            match result {
                Ok(record) => records.push(record),
                Err(error) => {
                    self.failure_count += 1;
                    print_message(format!(
                        "{}, line {}: {error:#}",
                        self.path.display(),
                        self.lines.line_number
                    ));
                }
            }
        }
        Ok(records)
    }

    fn parse_record(&self, line: &[u8]) -> Result<InputRecord> {
        let record: InputRecord =
            serde_json::from_slice(line).context(r#"expected {"id", "text"} in UTF-8"#)?;
        ensure!(
            !self.requires_keyphrases || record.keyphrases.is_some(),
            r#"the field "keyphrases" is missing"#
        );
        Ok(record)
    }

    /// Fails if any line was invalid.
    pub fn check_failures(&self) -> Result<()> {
        ensure!(self.failure_count == 0, "{} could not be read", format_count(self.failure_count, "line"));
        Ok(())
    }
}
