//! Integration tests that parse files in real worker processes. `fixtures/make.py` generates the binary
//! fixtures.

mod corruption;
mod details;
mod encodings;
mod formats;
#[cfg(unix)]
mod isolation;
mod limits;
mod pdf;
mod pdf_builder;
mod scans;
mod structure;
mod support;
