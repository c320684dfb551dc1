//! One progress bar on standard error, shown only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use library::api::{Progress, Stage};

pub struct ProgressDisplay(ProgressBar);

impl ProgressDisplay {
    pub fn new() -> Self {
        Self(ProgressBar::no_length().with_finish(ProgressFinish::AndClear))
    }

    pub fn show_progress(&self, progress: Progress) {
        let Progress { stage, done, total, seconds_left } = progress;
        let label = match stage {
            Stage::Scan => "Looking for changes",
            Stage::Text => "Reading",
            Stage::Download => "Downloading the model",
            Stage::Tags => "Finding keyphrases",
            Stage::Topics => "Finding tags and topics",
            Stage::Ocr => "Reading scans",
            Stage::Passages => "Embedding passages",
        };
        let is_new_stage = self.0.prefix() != label || self.0.length() != Some(total.into());
        if is_new_stage {
            // Each setter redraws, and would show this stage's counts under the previous stage's label.
            self.clear();
            self.0.set_length(total.into());
            self.0.set_prefix(label);
        }
        self.0.set_position(done.into());
        let format_remaining = |seconds| {
            if seconds < 90 { format!("{seconds} s left") } else { format!("{} min left", seconds / 60) }
        };
        self.0.set_message(seconds_left.map_or_default(format_remaining));
        if is_new_stage {
            let template = match (stage, total) {
                (_, 0) => "{prefix}…",
                (Stage::Download, _) => "{prefix} {bar:30} {decimal_bytes} of {decimal_total_bytes}",
                _ => "{prefix} {bar:30} {human_pos} of {human_len} {msg}",
            };
            self.0.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
            self.0.force_draw();
        }
    }

    pub fn show_count(&self, stage: Stage, done: impl TryInto<u32>, total: impl TryInto<u32>) {
        let (done, total) = (done.try_into().unwrap_or(u32::MAX), total.try_into().unwrap_or(u32::MAX));
        self.show_progress(Progress { stage, done, total, seconds_left: None });
    }

    /// Hides the bar until the next update, so that other output can be printed.
    pub fn clear(&self) {
        self.0.set_style(ProgressStyle::with_template("").expect("the template is valid"));
        self.0.set_prefix("");
        self.0.force_draw();
    }
}
