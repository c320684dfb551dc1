//! Runs external commands, with a nonzero exit status as an error.

use std::ffi::OsStr;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub trait CommandExt {
    /// Runs the command with inherited standard streams.
    fn run(&mut self) -> Result<()>;

    /// Runs the command, and returns its standard output.
    fn read_stdout(&mut self) -> Result<String>;
}

impl CommandExt for Command {
    fn run(&mut self) -> Result<()> {
        self.stdout(Stdio::inherit()).read_stdout().map(drop)
    }

    fn read_stdout(&mut self) -> Result<String> {
        let command_line = format_command(self);
        let output = self.stdin(Stdio::inherit()).stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("could not start `{command_line}`"))?;
        ensure!(output.status.success(), "`{command_line}` failed with {}", output.status);
        String::from_utf8(output.stdout).with_context(|| format!("`{command_line}` printed invalid UTF-8"))
    }
}

/// Returns the program and arguments of `command`, separated by spaces.
pub fn format_command(command: &Command) -> String {
    let arguments = [command.get_program()].into_iter().chain(command.get_args());
    arguments.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}
