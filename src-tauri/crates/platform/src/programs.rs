//! The names and locations of external programs.

use std::env::{self, consts::EXE_SUFFIX};

pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
/// The interpreter's path inside a Python virtual environment.
pub const VENV_PYTHON: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };

pub const TESSERACT_INSTALL_COMMAND: &str = cfg_select! {
    target_os = "macos" => "brew install tesseract",
    windows => "winget install UB-Mannheim.TesseractOCR",
    _ => "sudo apt install tesseract-ocr",
};

/// Where installers put Tesseract. An app that is started from its icon may lack them in `PATH`.
pub const TESSERACT_DIRECTORIES: &[&str] = cfg_select! {
    target_os = "macos" => &["/opt/homebrew/bin", "/usr/local/bin"],
    windows => &[r"C:\Program Files\Tesseract-OCR"],
    _ => &[],
};

/// Whether a directory in `PATH` contains the executable `name`, which is given without `.exe`.
pub fn is_on_path(name: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|directory| directory.join(format!("{name}{EXE_SUFFIX}")).is_file())
}

#[cfg(test)]
mod tests {
    use super::is_on_path;

    #[test]
    fn only_installed_programs_are_on_the_path() {
        assert!(is_on_path(if cfg!(windows) { "cmd" } else { "sh" }));
        assert!(!is_on_path("catchword-no-such-program"));
    }
}
