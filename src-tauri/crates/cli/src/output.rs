//! Terminal output. No document, name or query can send a control sequence to the terminal.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use anyhow::Result;
use serde_json::Value;

pub struct Output {
    pub is_json: bool,
    is_styled: bool,
    stdout: BufWriter<StdoutLock<'static>>,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        let is_styled = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        Self { is_json, is_styled, stdout: BufWriter::new(io::stdout().lock()) }
    }

    pub fn write_json(&mut self, value: &Value) -> Result<()> {
        // JSON does not escape these, but terminals interpret them and line readers split at them.
        let needs_escape = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
        let mut line = value.to_string();
        if line.contains(needs_escape) {
            line = line
                .chars()
                .map(|c| if needs_escape(c) { format!("\\u{:04x}", c as u32) } else { c.into() })
                .collect();
        }
        self.write_raw(&(line + "\n"))
    }

    pub fn write_line(&mut self, line: impl Display) -> Result<()> {
        self.write_raw(&sanitize_text(&line.to_string()))?;
        self.write_raw("\n")
    }

    /// Writes `spans` as one line. Those paired with `true` are bold, or enclosed in `delimiter` if the
    /// output is not styled.
    pub fn write_spans<'a>(
        &mut self,
        spans: impl IntoIterator<Item = (&'a str, bool)>,
        delimiter: &str,
    ) -> Result<()> {
        let (prefix, suffix) = if self.is_styled { ("\x1b[1m", "\x1b[0m") } else { (delimiter, delimiter) };
        let format_span = |(text, is_bold)| {
            if is_bold {
                format!("{prefix}{}{suffix}", sanitize_text(text))
            } else {
                sanitize_text(text).into_owned()
            }
        };
        self.write_raw(&(spans.into_iter().map(format_span).collect::<String>() + "\n"))
    }

    pub fn write_heading(&mut self, text: &str) -> Result<()> {
        self.write_spans([(text, true)], "")
    }

    /// Writes `text` unsanitized, so it must not come from a document or the user.
    pub fn write_raw(&mut self, text: &str) -> Result<()> {
        Ok(self.stdout.write_all(text.as_bytes())?)
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(self.stdout.flush()?)
    }
}

/// Prints `message` on standard error.
pub fn print_message(message: impl Display) {
    writeln!(io::stderr(), "{}", sanitize_text(&message.to_string())).ok();
}

fn sanitize_text(text: &str) -> Cow<'_, str> {
    const DIRECTION_OVERRIDES: [char; 2] = ['\u{202d}', '\u{202e}'];
    let needs_replacement = |c: char| c.is_control() && c != '\t';
    if text.contains(|c| needs_replacement(c) || DIRECTION_OVERRIDES.contains(&c)) {
        text.replace(DIRECTION_OVERRIDES, "").replace(needs_replacement, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// Formats `count` with `noun` in the singular or plural: "1 document", "2 documents".
pub fn format_count(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Rounds `score` to six decimals, since widening to `f64` adds spurious digits to the JSON.
pub fn round_score(score: f32) -> f64 {
    (f64::from(score) * 1e6).round() / 1e6
}
