//! Owns a child process, and kills it when a timeout expires. That closes its pipes, which unblocks the
//! thread that is reading or writing them.

use std::process::{Child, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

/// Timeouts are counted in ticks and not by the clock, so that a suspended job does not time out.
pub const TICK_INTERVAL: Duration = Duration::from_millis(100);

pub struct Watchdog {
    state: Arc<Mutex<State>>,
    thread: Thread,
}

struct State {
    child: Child,
    /// Set once `child` has been waited for. Its id may then belong to another process.
    exit_status: Option<ExitStatus>,
    timer: Timer,
}

#[derive(Clone, Copy)]
enum Timer {
    Disarmed,
    Armed { remaining: Duration },
    Expired,
    Dropped,
}

impl Watchdog {
    pub fn new(child: Child) -> Self {
        let state = Arc::new(Mutex::new(State { child, exit_status: None, timer: Timer::Disarmed }));
        let thread_state = Arc::clone(&state);
        let thread = thread::spawn(move || run_timer(&thread_state)).thread().clone();
        Self { state, thread }
    }

    /// Starts the timer. It expires after `timeout`, and at most two ticks later.
    pub fn arm(&self, timeout: Duration) {
        // The first tick may already be almost over.
        lock(&self.state).timer = Timer::Armed { remaining: timeout.saturating_add(TICK_INTERVAL) };
        self.thread.unpark();
    }

    /// Stops the timer, and returns whether it had expired.
    pub fn disarm(&self) -> bool {
        matches!(std::mem::replace(&mut lock(&self.state).timer, Timer::Disarmed), Timer::Expired)
    }

    pub fn is_child_running(&self) -> bool {
        let mut state = lock(&self.state);
        let Ok(exit_status) = state.child.try_wait() else { return false };
        state.exit_status = exit_status;
        exit_status.is_none()
    }

    /// Kills the child's process group and waits for the child. One that has exited keeps its status.
    pub fn kill_child(&self) -> Option<ExitStatus> {
        lock(&self.state).kill_child()
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.kill_child();
        lock(&self.state).timer = Timer::Dropped;
        self.thread.unpark();
    }
}

impl State {
    fn kill_child(&mut self) -> Option<ExitStatus> {
        if self.exit_status.is_none() {
            platform::process::kill_process_group(&mut self.child).ok()?;
            self.exit_status = self.child.wait().ok();
        }
        self.exit_status
    }
}

fn run_timer(state: &Mutex<State>) {
    loop {
        thread::sleep(TICK_INTERVAL);
        let mut state = lock(state);
        match state.timer {
            Timer::Armed { remaining } if remaining > TICK_INTERVAL => {
                state.timer = Timer::Armed { remaining: remaining - TICK_INTERVAL };
            }
            Timer::Armed { .. } => {
                state.timer = Timer::Expired;
                state.kill_child();
            }
            Timer::Disarmed | Timer::Expired => {
                drop(state);
                thread::park();
            }
            Timer::Dropped => return,
        }
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
