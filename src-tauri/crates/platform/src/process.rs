//! Child processes, priority and memory.

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};

/// Starts `command` in its own process group, so that [`kill_process_group`] reaches its children and
/// the terminal's Ctrl-C does not.
pub fn use_own_process_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

/// Keeps Windows from opening a console window for `command`.
pub fn hide_console_window(command: &mut Command) -> &mut Command {
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
    }
    command
}

/// Kills `child` and, on Unix, its process group. `child` must not have been waited for, since its id
/// could then belong to another process.
pub fn kill_process_group(child: &mut Child) -> io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal};
        rustix::process::kill_process_group(Pid::from_child(child), Signal::KILL).ok();
    }
    child.kill()
}

/// Ends this process and, on Unix, the process group that it leads.
pub fn exit_process_group() -> ! {
    #[cfg(unix)]
    rustix::process::kill_process_group(rustix::process::getpid(), rustix::process::Signal::KILL).ok();
    std::process::exit(0)
}

/// Lowers the priority of this thread and of those that it starts. Only Linux has per-thread niceness.
pub fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
}

/// Returns freed heap memory to the system, which glibc does not do by itself.
pub fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` takes no pointer and is thread-safe.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Whether this process runs as the Unix superuser. Always `false` on Windows.
pub fn is_root_user() -> bool {
    cfg_select! {
        unix => rustix::process::geteuid().is_root(),
        _ => false,
    }
}

/// Returns the path of the running executable. macOS reports the symbolic link that started it, which
/// is resolved.
pub fn get_executable_path() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    if cfg!(target_os = "macos") { path.canonicalize() } else { Ok(path) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_executable_path_is_an_absolute_file_path() {
        let path = get_executable_path().unwrap();
        assert!(path.is_absolute() && path.is_file(), "{path:?}");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn lowering_the_priority_affects_only_the_calling_thread() {
        const MAX_NICENESS: i32 = 19;
        let get_niceness = || rustix::process::getpriority_process(None).unwrap();
        let initial_niceness = get_niceness();
        let thread = std::thread::spawn(move || {
            lower_thread_priority();
            get_niceness()
        });
        assert_eq!(thread.join().unwrap(), MAX_NICENESS.min(initial_niceness + 10));
        assert_eq!(get_niceness(), initial_niceness);
    }

    #[cfg(unix)]
    mod process_groups {
        use std::io::{BufRead, BufReader};
        use std::process::Stdio;

        use super::*;

        /// Prints `started`. Then its subshell, unless it is killed, prints `survived` after 20 seconds.
        const SCRIPT: &str = "(echo started; sleep 20; echo survived) & wait";
        const LEADER_VARIABLE: &str = "CATCHWORD_TEST_GROUP_LEADER";

        #[test]
        fn killing_a_process_group_kills_grandchildren() {
            let mut command = Command::new("sh");
            command.args(["-c", SCRIPT]).stdout(Stdio::piped());
            let mut child = use_own_process_group(&mut command).spawn().unwrap();
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
            assert_eq!(lines.next().as_deref(), Some("started"));
            kill_process_group(&mut child).unwrap();
            assert!(!child.wait().unwrap().success());
            assert_eq!(lines.next(), None);
        }

        /// Runs itself in a child process, which starts `SCRIPT` and exits.
        #[test]
        fn exiting_a_process_group_kills_its_members() {
            if std::env::var_os(LEADER_VARIABLE).is_some() {
                let _member = Command::new("sh").args(["-c", SCRIPT]).spawn();
                println!("spawned");
                exit_process_group();
            }
            let mut command = Command::new(get_executable_path().unwrap());
            command.args(["--nocapture", "exiting_a_process_group"]).env(LEADER_VARIABLE, "1");
            let output = use_own_process_group(&mut command).output().unwrap();
            let stdout = String::from_utf8_lossy(&output.stdout);
            assert!(stdout.contains("spawned") && !stdout.contains("survived"), "{stdout}");
        }
    }
}
