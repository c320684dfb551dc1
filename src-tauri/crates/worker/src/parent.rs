//! The parent's handle to a worker process.

use std::io::{self, BufReader, ErrorKind};
use std::marker::PhantomData;
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::admission::admit_response;
use crate::framing::{decode_payload, read_frame_header, read_payload, write_frame};
use crate::watchdog::{TICK_INTERVAL, Watchdog};

/// The capacity of a Linux pipe.
const READ_BUFFER_BYTES: usize = 64 << 10;

/// A running worker process. Dropping it, or any error, kills the process and its process group.
pub struct Worker<Request, Response> {
    watchdog: Watchdog,
    marker: &'static str,
    process_id: u32,
    input: ChildStdin,
    /// `None` after a failed [`Self::receive_cancellable`].
    output: Option<BufReader<ChildStdout>>,
    message_types: PhantomData<fn(Request) -> Response>,
}

impl<Request: Serialize, Response: DeserializeOwned> Worker<Request, Response> {
    /// Starts `program` with `marker` as its only argument, and with the variables in `environment` added
    /// to the inherited ones. Its standard error is discarded.
    pub fn spawn(program: &Path, marker: &'static str, environment: &[(&str, &str)]) -> Result<Self, Error> {
        let mut command = Command::new(program);
        command.arg(marker).envs(environment.iter().copied());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // The worker's children are killed with it, and Ctrl-C does not look like a crash.
        platform::process::use_own_process_group(&mut command);
        platform::process::hide_console_window(&mut command);
        let mut child = command.spawn().map_err(|source| {
            tracing::warn!(marker, error = %source, "worker process failed to start");
            Error::Spawn { program: program.to_owned(), source }
        })?;
        let process_id = child.id();
        tracing::debug!(marker, process_id, "worker process started");

        let input = child.stdin.take().expect("stdin is piped");
        let output = child.stdout.take().expect("stdout is piped");
        Ok(Self {
            watchdog: Watchdog::new(child),
            marker,
            process_id,
            input,
            output: Some(BufReader::with_capacity(READ_BUFFER_BYTES, output)),
            message_types: PhantomData,
        })
    }

    pub fn process_id(&self) -> u32 {
        self.process_id
    }

    /// Returns `false` if the process has exited, for example while it was idle.
    pub fn is_running(&self) -> bool {
        self.watchdog.is_child_running()
    }

    /// Sends `request` and returns the next response. `timeout` applies to each of the two steps.
    pub fn send_request(&mut self, request: &Request, timeout: Duration) -> Result<Response, Error> {
        self.send(request, timeout)?;
        self.receive(timeout)
    }

    /// Sends `request`. `timeout` matters only if the request exceeds the pipe's capacity.
    pub fn send(&mut self, request: &Request, timeout: Duration) -> Result<(), Error> {
        self.watchdog.arm(timeout);
        let result = write_frame(&mut self.input, request);
        self.finish_operation(result, timeout)
    }

    /// Blocks until the next response arrives, for at most `timeout`. A long task avoids the timeout by
    /// reporting progress with [`crate::send_response`].
    ///
    /// Where the worker's own children can outlive it and hold its output open, as on Windows, use
    /// [`Self::receive_cancellable`], which does not wait for them.
    pub fn receive(&mut self, timeout: Duration) -> Result<Response, Error> {
        let payload_length = self.read_output(timeout, read_frame_header)?;
        self.receive_payload(payload_length, timeout)
    }

    fn receive_payload(&mut self, payload_length: usize, timeout: Duration) -> Result<Response, Error> {
        if !admit_response(payload_length) {
            self.watchdog.kill_child();
            return Err(Error::Cancelled);
        }
        self.read_output(timeout, |output| decode_payload(&read_payload(output, payload_length)?))
    }

    fn read_output<T>(
        &mut self,
        timeout: Duration,
        read: impl FnOnce(&mut BufReader<ChildStdout>) -> io::Result<T>,
    ) -> Result<T, Error> {
        self.watchdog.arm(timeout);
        let result = self.output.as_mut().map_or_else(|| Err(ErrorKind::BrokenPipe.into()), read);
        self.finish_operation(result, timeout)
    }

    /// Like [`Self::receive`], but calls `should_continue` ten times a second while it waits, and fails with
    /// [`Error::Cancelled`] if that returns `false`. Each call starts a thread.
    pub fn receive_cancellable(
        &mut self,
        timeout: Duration,
        should_continue: &mut dyn FnMut() -> bool,
    ) -> Result<Response, Error> {
        let Some(mut output) = self.output.take() else { return self.receive(timeout) };
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send((read_frame_header(&mut output), output)).ok());
        let mut elapsed = Duration::ZERO;
        let header = loop {
            match receiver.recv_timeout(TICK_INTERVAL) {
                Ok((header, output)) => {
                    self.output = Some(output);
                    break header;
                }
                Err(RecvTimeoutError::Timeout) => elapsed += TICK_INTERVAL,
                Err(RecvTimeoutError::Disconnected) => break Err(ErrorKind::BrokenPipe.into()),
            }
            if !should_continue() {
                self.watchdog.kill_child();
                return Err(Error::Cancelled);
            }
            if elapsed > timeout {
                return Err(self.handle_timeout(timeout));
            }
        };
        let payload_length = header.map_err(|source| self.handle_io_error(source))?;
        self.receive_payload(payload_length, timeout)
    }

    /// Disarms the watchdog. An expired timeout overrides `result`, because the process has been killed.
    fn finish_operation<T>(&self, result: io::Result<T>, timeout: Duration) -> Result<T, Error> {
        if self.watchdog.disarm() {
            return Err(self.handle_timeout(timeout));
        }
        result.map_err(|source| self.handle_io_error(source))
    }

    fn handle_timeout(&self, timeout: Duration) -> Error {
        self.watchdog.kill_child();
        tracing::warn!(
            marker = self.marker,
            process_id = self.process_id,
            ?timeout,
            "worker process timed out"
        );
        Error::Timeout { timeout }
    }

    fn handle_io_error(&self, source: io::Error) -> Error {
        let status = self.watchdog.kill_child();
        let error = match source.kind() {
            ErrorKind::InvalidData => Error::InvalidMessage { source },
            _ => Error::Crashed { status, source },
        };
        tracing::warn!(marker = self.marker, process_id = self.process_id, %error, "worker process failed");
        error
    }
}
