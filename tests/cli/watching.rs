use std::fs;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use library::api::{Event, SearchRequest};

use crate::support::*;

#[test]
fn watch_indexes_changes_while_other_commands_run() {
    let env =
        TestEnvironment::with_files(&[("a.txt", &generate_text(1, 8)), ("stays.txt", &generate_text(2, 8))]);
    env.write_file("meanwhile.txt", "A zeppelin.");
    let _watch = ChildGuard(env.build_command(["watch"]).stderr(Stdio::null()).spawn().unwrap());
    let wait_for_results =
        |query: &str, expected: &[&str]| wait_until(query, || env.search_exact(query) == expected);
    wait_for_results("zeppelin", &["meanwhile.txt"]);
    env.run(["tag", "add", "mine", "a.txt"]);
    env.write_file("new/deep/b.txt", "A lighthouse.");
    wait_for_results("lighthouse is:ready", &["new/deep/b.txt"]);
    env.rename_file("new", "renamed");
    wait_for_results("lighthouse", &["renamed/deep/b.txt"]);
    env.write_file("renamed/deep/b.txt", "A windmill.");
    wait_for_results("windmill", &["renamed/deep/b.txt"]);
    env.write_file("a.tmp", env.read_file("a.txt") + "An aqueduct.");
    env.rename_file("a.tmp", "a.txt");
    wait_for_results("aqueduct tag:mine", &["a.txt"]);
    fs::remove_dir_all(env.get_path("renamed")).unwrap();
    wait_for_results("windmill OR lighthouse", &[]);

    env.write_file("../disk/c.txt", "A viaduct.");
    env.run(["add", "../disk", "--until", "text"]);
    env.rename_file("../disk", "../unplugged");
    wait_for_results("viaduct is:offline", &["disk/c.txt"]);
    env.rename_file("../unplugged", "../disk");
    env.write_file("../disk/d.txt", "A causeway.");
    wait_for_results("causeway OR viaduct -is:offline", &["disk/c.txt", "disk/d.txt"]);
}

#[test]
fn a_paused_library_indexes_nothing_until_it_is_resumed() {
    let env = TestEnvironment::with_files(&[("a.txt", &generate_text(1, 3))]);
    let (library, (sender, events)) = (env.open_library(), mpsc::channel());
    let _indexer = library.start_background_indexer(move |event| drop(sender.send(event)));
    let wait_for_event = |expected: Event| while events.recv_timeout(WAIT_TIMEOUT).unwrap() != expected {};
    wait_for_event(Event::Idle);
    assert_eq!(library.get_status().unwrap().ready, 1);

    library.pause_indexing();
    env.write_file("b.txt", "A lighthouse.");
    std::thread::sleep(Duration::from_millis(700));
    let status = library.get_status().unwrap();
    assert_eq!((status.paused, status.documents), (true, 1));
    library.resume_indexing();
    let request =
        SearchRequest { query: "lighthouse is:ready".into(), exact: true, ..SearchRequest::default() };
    while library.search(&request).unwrap().total == 0 {
        wait_for_event(Event::Changed);
    }
}

fn start_watch(env: &TestEnvironment) -> ChildGuard {
    let watch = ChildGuard(env.build_command(["watch"]).stderr(Stdio::null()).spawn().unwrap());
    wait_until("the first pass", || env.search_exact("is:pending").is_empty());
    watch
}

#[test]
fn a_file_that_was_saved_while_writes_failed_is_indexed_without_another_change() {
    let env = TestEnvironment::with_files(&[("a.txt", "A lighthouse.")]);
    let library = env.open_library();
    let _indexer = library.start_background_indexer(|_| {});
    wait_until("the first pass", || library.get_status().unwrap().ready == 1);
    env.execute_sql("CREATE TRIGGER fail BEFORE INSERT ON locations BEGIN SELECT RAISE(FAIL, 'failed'); END");
    env.write_file("b.txt", "A zeppelin.");
    wait_until("the failure", || library.get_status().unwrap().failure.is_some());
    env.execute_sql("DROP TRIGGER fail");
    wait_until("the retry", || library.get_status().is_ok_and(|it| it.ready == 2 && it.failure.is_none()));
}

#[test]
fn a_cancelled_file_is_indexed_at_the_next_change() {
    let env = TestEnvironment::with_files(&[("a.txt", "A lighthouse.")]);
    let library = env.open_library();
    let _indexer = library.start_background_indexer(|_| {});
    wait_until("the first pass", || library.get_status().unwrap().ready == 1);
    library.pause_indexing();
    env.write_file("cancelled.txt", "A zeppelin.");
    // Lets the notification arrive before the cancellation.
    std::thread::sleep(Duration::from_millis(300));
    library.cancel_indexing();
    env.write_file("next.txt", "A windmill.");
    wait_until("all files", || library.get_status().unwrap().ready == 3);
}

#[test]
fn a_directory_that_is_created_again_is_watched_again() {
    let env = TestEnvironment::new();
    env.write_file("inner/a.txt", "A lighthouse.");
    env.run(["add", "inner", "--until", "text"]);
    let _watch = start_watch(&env);
    fs::remove_dir_all(env.get_path("inner")).unwrap();
    env.write_file("inner/b.txt", "A windmill.");
    wait_until("the new directory", || env.list_files() == ["inner/b.txt"]);
    env.write_file("inner/c.txt", "A zeppelin.");
    wait_until("a later file", || env.list_files() == ["inner/b.txt", "inner/c.txt"]);
}

#[cfg(target_os = "linux")]
#[test]
fn changes_are_found_during_and_after_an_inotify_overflow() {
    let env = TestEnvironment::with_files(&[("a.txt", "A lighthouse.")]);
    let watch = start_watch(&env);
    let send_signal = |name: &str| {
        let script = format!("kill -{name} {}", watch.0.id());
        assert_success(std::process::Command::new("sh").args(["-c", &script]).output().unwrap());
    };
    let queue_size = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    send_signal("STOP");
    for _ in 0..queue_size.trim().parse::<u32>().unwrap() {
        fs::write(env.get_path("ignored.bin"), "").unwrap();
    }
    env.write_file("new/during.txt", "A windmill.");
    send_signal("CONT");
    wait_until("the lost event", || env.search_exact("windmill") == ["new/during.txt"]);
    env.write_file("new/after.txt", "A zeppelin.");
    wait_until("a later event", || env.search_exact("zeppelin") == ["new/after.txt"]);
}
