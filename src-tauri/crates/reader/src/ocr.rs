//! Runs the `tesseract` program on one page at a time, and detects the page's language and orientation.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;

use crate::heuristics::is_cjk;
use crate::layout::Line;
use crate::{Cause, Crash, Defect, Error, Result};

/// The mean confidence, out of 100, at which a page is accepted without orientation detection.
const MIN_PAGE_CONFIDENCE: f32 = 70.0;
/// A line with a lower confidence is an image, a stain or handwriting.
const MIN_LINE_CONFIDENCE: f32 = 45.0;

/// The language codes for each script that Tesseract's script detection reports.
const SCRIPT_LANGUAGES: [(&str, &[&str]); 10] = [
    ("Cyrillic", &["rus", "ukr", "bul", "srp"]),
    ("Greek", &["ell"]),
    ("Arabic", &["ara", "fas"]),
    ("Hebrew", &["heb"]),
    ("Han", &["chi_sim", "chi_tra", "jpn"]),
    ("Japanese", &["jpn"]),
    ("Korean", &["kor"]),
    ("Hangul", &["kor"]),
    ("Thai", &["tha"]),
    ("Devanagari", &["hin"]),
];

pub fn is_ocr_available() -> bool {
    find_tesseract().is_some()
}

/// Returns the path in `CATCHWORD_TESSERACT`, or else searches `PATH` and the installers' directories. An
/// app that is started from its icon lacks the shell's `PATH`.
fn find_tesseract() -> Option<PathBuf> {
    if let Some(configured_path) = std::env::var_os("CATCHWORD_TESSERACT") {
        return Some(PathBuf::from(configured_path)).filter(|configured_path| configured_path.is_file());
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    let directories = std::env::split_paths(&path)
        .filter(|directory| directory.is_absolute())
        .chain(platform::programs::TESSERACT_DIRECTORIES.iter().map(PathBuf::from));
    directories
        .map(|directory| directory.join(format!("tesseract{}", std::env::consts::EXE_SUFFIX)))
        .find(|program| program.is_file())
}

/// The OCR state of one document, whose pages probably share a language.
pub struct Ocr {
    program: PathBuf,
    language_codes: Vec<String>,
    language: String,
}

#[derive(Default)]
struct OcrResult {
    lines: Vec<Line>,
    confidence: f32,
}

impl Ocr {
    /// Chooses the initial language from `known_text`, the text of the unscanned pages. Returns `None` if
    /// Tesseract is not installed.
    pub fn new(known_text: &str) -> Option<Self> {
        let mut ocr =
            Self { program: find_tesseract()?, language_codes: Vec::new(), language: String::new() };
        ocr.language_codes =
            ocr.run_tesseract(&["--list-langs"], &[]).ok()?.lines().skip(1).map(String::from).collect();
        let any_language =
            || ocr.language_codes.iter().find(|language_code| *language_code != "osd").cloned();
        ocr.language = ocr
            .detect_language(known_text)
            .or_else(|| ocr.find_installed_language(&["eng"]))
            .or_else(any_language)?;
        Some(ocr)
    }

    /// Returns the lines on page `page_index` (from 0) of `image`.
    pub fn recognize_page(&mut self, image: &[u8], page_index: u32) -> Result<Vec<Line>> {
        let page_option = format!("tessedit_page_number={page_index}");
        let recognize = |ocr: &Self, language: &str, mode: &str| {
            let options =
                ["-", "-", "-l", language, "--psm", mode, "-c", &page_option, "-c", "tessedit_create_tsv=1"];
            ocr.run_tesseract(&options, image).map(|tsv| parse_tsv(&tsv))
        };
        // Segmentation mode 1 is mode 3 plus orientation detection, which takes 50% longer.
        let (mut mode, mut language) = ("3", self.language.clone());
        let mut best = recognize(self, &language, mode)?;
        if best.confidence < MIN_PAGE_CONFIDENCE
            && let Ok(detection_output) = self.run_tesseract(
                &["-", "-", "--psm", "0", "-c", &page_option, "-c", "min_characters_to_try=10"],
                image,
            )
        {
            let get_field =
                |name| detection_output.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
            let script_entry = SCRIPT_LANGUAGES.iter().find(|(script, _)| *script == get_field("Script: "));
            let language_code = self
                .find_installed_language(script_entry.map_or(&["eng"], |(_, language_codes)| language_codes))
                .unwrap_or(language.clone());
            if get_field("Rotate: ") != "0" || language_code != language {
                let reoriented = recognize(self, &language_code, "1")?;
                if reoriented.confidence > best.confidence {
                    (best, mode, language) = (reoriented, "1", language_code);
                }
            }
        }
        let text = best.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
        if let Some(language_code) =
            self.detect_language(&text).filter(|language_code| *language_code != language)
        {
            let detected_language_result = recognize(self, &language_code, mode)?;
            // A wrong language scores a word without its accents as high as the right language does with
            // them.
            if detected_language_result.confidence + 3.0 > best.confidence {
                (best, language) = (detected_language_result, language_code);
            }
        }
        self.language = language;
        Ok(best.lines)
    }

    fn find_installed_language(&self, candidates: &[&str]) -> Option<String> {
        candidates
            .iter()
            .map(|language_code| language_code.to_string())
            .find(|language_code| self.language_codes.contains(language_code))
    }

    fn detect_language(&self, text: &str) -> Option<String> {
        let sample = &text[..text.floor_char_boundary(4000)];
        match whatlang::detect(sample).filter(|detection| detection.confidence() > 0.2)?.lang().code() {
            "cmn" => self.find_installed_language(&["chi_sim", "chi_tra"]),
            "nob" => self.find_installed_language(&["nor"]),
            "pes" => self.find_installed_language(&["fas"]),
            code => self.find_installed_language(&[code]),
        }
    }

    /// Tesseract treats input that is not an image as a list of paths and URLs, so `image` must be empty or
    /// start with an image signature.
    fn run_tesseract(&self, options: &[&str], image: &[u8]) -> Result<String> {
        let mut command = Command::new(&self.program);
        // OpenMP threads are a net loss, and the library already runs one page per core.
        command
            .args(options)
            .env("OMP_THREAD_LIMIT", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        platform::process::hide_console_window(&mut command);
        let mut process = command.spawn().map_err(|_| Error::NeedsOcr)?;
        let mut input = process.stdin.take().expect("stdin is piped");
        let output = thread::scope(|scope| {
            scope.spawn(move || input.write_all(image));
            process.wait_with_output()
        })?;
        match output.status.code() {
            Some(0) => Ok(String::from_utf8_lossy_owned(output.stdout)),
            Some(_) => Err(Defect::ImageRejectedByOcr.into()),
            None => Err(Error::Crashed(Crash::Tesseract(Cause(output.status.to_string())))),
        }
    }
}

/// A word in Tesseract's TSV output.
struct Word<'a> {
    /// The numbers of its block, paragraph and line.
    line_id: [&'a str; 3],
    /// Left, top, width and height.
    bounds: [f32; 4],
    confidence: f32,
    text: &'a str,
}

fn parse_tsv(tsv: &str) -> OcrResult {
    let words: Vec<Word> = tsv.lines().filter_map(parse_word).collect();
    let median_height = compute_median(words.iter().map(|word| word.bounds[3].min(word.bounds[2] * 2.0)));
    let mut lines = Vec::new();
    for paragraph in words.chunk_by(|a, b| a.line_id[..2] == b.line_id[..2]) {
        // A word's height depends on its letters, so only a large difference indicates another font size.
        let height = compute_median(paragraph.iter().map(|word| word.bounds[3].min(word.bounds[2] * 2.0)));
        let size =
            1.3 * if (0.65..1.45).contains(&(height / median_height)) { median_height } else { height };
        let confident_lines = paragraph
            .chunk_by(|a, b| a.line_id == b.line_id)
            .filter(|words| compute_mean_confidence(words) >= MIN_LINE_CONFIDENCE);
        lines.extend(confident_lines.map(|words| build_line(words, size)));
    }
    // On a low-confidence page, short lines are false positives.
    lines
        .retain(|line: &Line| compute_mean_confidence(&words) >= MIN_LINE_CONFIDENCE || line.text.len() > 25);
    OcrResult { lines, confidence: compute_mean_confidence(&words) }
}

fn parse_word(row: &str) -> Option<Word<'_>> {
    let ["5", _, block, paragraph, line, _, left, top, width, height, confidence, text] =
        row.split('\t').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let bounds = [left, top, width, height].map(|number| number.parse().unwrap_or(0.0));
    let confidence = confidence.parse().ok()?;
    (!text.trim().is_empty()).then_some(Word { line_id: [block, paragraph, line], bounds, confidence, text })
}

fn build_line(words: &[Word], size: f32) -> Line {
    let mut line = Line { size, left: f32::MAX, ..Line::default() };
    line.baseline = compute_median(words.iter().map(|word| word.bounds[1] + word.bounds[3]));
    for Word { bounds: [left, _, width, _], text, .. } in words {
        if !(line.text.is_empty() || line.text.ends_with(is_cjk) && text.starts_with(is_cjk)) {
            let is_gap = left - line.right > size * 2.5;
            line.text.push(if is_gap { '\t' } else { ' ' });
            line.gaps.extend(is_gap.then_some((line.right, *left)));
        }
        line.text.push_str(text);
        (line.left, line.right) = (line.left.min(*left), line.right.max(left + width));
    }
    line
}

fn compute_mean_confidence(words: &[Word]) -> f32 {
    let length: usize = words.iter().map(|word| word.text.len()).sum();
    words.iter().map(|word| word.confidence * word.text.len() as f32).sum::<f32>() / length.max(1) as f32
}

fn compute_median(values: impl Iterator<Item = f32>) -> f32 {
    crate::layout::compute_quantile(values, 0.5).unwrap_or(0.0)
}
