//! Inputs at and past the stated limits.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Output, Stdio};
use std::time::UNIX_EPOCH;

use serde_json::json;

use crate::support::*;

/// Runs a command that reads the file `input` as its standard input, and that must exit with code 1.
fn run_failing_with_stdin(env: &TestEnvironment, arguments: &[&str], input: &[u8]) -> (String, String) {
    env.write_file("../input", input);
    let stdin = File::open(env.get_path("../input")).unwrap();
    let Output { status, stdout, stderr } = env.build_command(arguments).stdin(stdin).output().unwrap();
    let stderr = String::from_utf8(stderr).unwrap();
    assert_eq!(status.code(), Some(1), "{stderr}");
    (String::from_utf8(stdout).unwrap(), stderr)
}

#[test]
fn an_oversize_file_is_refused_without_being_hashed() {
    let env = TestEnvironment::new();
    for name in ["a.txt", "b.txt"] {
        env.write_file(name, generate_text(1, 99));
        let file = File::options().write(true).open(env.get_path(name)).unwrap();
        file.set_len(300 << 20).unwrap();
        file.set_modified(UNIX_EPOCH).unwrap();
    }
    env.run(["add", ".", "--until", "text"]);
    // Hashing would have found them to be one document.
    assert_eq!(env.run_json(&["status"])[0]["failed"], 2);
    assert_eq!(env.get_row("a.txt")["reason"], "the file is too large: its size exceeds 256 MB");
}

#[test]
fn a_text_past_the_memory_limits_fails_alone() {
    let distinct_words: String = (0..2_100_000).map(|number| format!("{number} ")).collect();
    let long_text = generate_text(1, 1_000).repeat(1_250);
    let env = TestEnvironment::with_files(&[
        ("distinct.txt", &distinct_words),
        ("long.txt", &long_text),
        ("paragraphs.txt", &"a\n\n".repeat(2_000_001)),
        ("short.txt", "A lighthouse."),
    ]);
    for name in ["distinct.txt", "long.txt", "paragraphs.txt"] {
        assert!(env.get_row(name)["reason"].to_string().contains("500 MB"), "{}", env.get_row(name));
    }
    assert_eq!(env.search_exact("lighthouse"), ["short.txt"]);
}

#[cfg(target_os = "linux")]
#[test]
fn large_files_on_many_threads_take_at_most_500_megabytes() {
    let env = TestEnvironment::new();
    let text = format!("{}\n\n", NOUNS.join(" ")).repeat(100_000);
    for index in 0..12 {
        env.write_file(format!("{index}.txt"), format!("{text} lighthouse{index}"));
    }
    let mut child = env.build_command(["add", ".", "--until", "text", "--threads", "12"]).spawn().unwrap();
    let mut peak_kilobytes = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        if let Some(value) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
            peak_kilobytes = value.trim_end_matches("kB").trim().parse().unwrap();
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!((1..500_000).contains(&peak_kilobytes), "{peak_kilobytes} kB");
    assert_eq!(env.search_exact("lighthouse").len(), 12);
}

#[test]
fn a_query_past_the_limits_fails_alone() {
    let env = TestEnvironment::with_files(&[("a.txt", "A lighthouse.")]);
    let long_phrase = format!("\"{}\"", "word ".repeat(5_001));
    assert!(env.run_expecting_failure(&["search", &long_phrase]).contains("5000 words"));
    let input = format!("{long_phrase}\n{}\nlighthouse", "a".repeat(3 << 20));
    let (stdout, stderr) =
        run_failing_with_stdin(&env, &["search", "-", "--json", "--exact"], input.as_bytes());
    let responses = parse_json_lines(&stdout);
    let summary: Vec<_> =
        responses.iter().map(|it| (it["error"].is_string(), it["total"].as_u64())).collect();
    assert_eq!(summary, [(true, None), (true, None), (false, Some(1))]);
    assert!(stderr.contains("line 2: the line is longer than 1 MB"), "{stderr}");
}

#[test]
fn an_invalid_jsonl_line_fails_alone() {
    let create_line = |id: u32, text: &str| json!({"id": id, "text": text}).to_string().into_bytes();
    let lines = [
        create_line(1, "A lighthouse."),
        br#"{"id": 2, "text": "cut"#.to_vec(),
        b"{\"id\": 3, \"text\": \"caf\xe9\"}".to_vec(),
        br#"{"id": 4}"#.to_vec(),
        create_line(5, &"a".repeat(9 << 20)),
        create_line(6, "A windmill."),
    ];
    let env = TestEnvironment::new();
    let (stdout, stderr) = run_failing_with_stdin(&env, &["extract", "--jsonl", "-"], &lines.join(&b'\n'));
    let ids: Vec<_> = parse_json_lines(&stdout).iter().map(|row| row["id"].clone()).collect();
    assert_eq!(ids, [1, 6]);
    for expected in ["line 2:", "line 3:", "line 4:", "line 5: the line is longer than 8 MB", "4 lines"] {
        assert!(stderr.contains(expected), "{stderr}");
    }
}

#[test]
fn jsonl_may_start_with_a_byte_order_mark() {
    let line = format!("\u{feff}{}\r\n", json!({"id": "é", "text": ""}));
    for input in [line.encode_utf16().flat_map(u16::to_le_bytes).collect(), line.into_bytes()] {
        let stdout = TestEnvironment::new().run_with_stdin(&["extract", "--jsonl", "-"], input);
        assert_eq!(parse_json_lines(&stdout)[0]["id"], "é");
    }
}

#[test]
fn endless_standard_input_is_refused() {
    let env = TestEnvironment::new();
    let mut command = env.build_command(["text", "-"]);
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, block) = (child.stdin.take().unwrap(), "word ".repeat(1 << 18));
    let block_count = (0..300).take_while(|_| stdin.write_all(block.as_bytes()).is_ok()).count();
    drop(stdin);
    let stderr = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(block_count < 210 && stderr.contains("256 MB"), "{block_count} blocks: {stderr}");
}

#[test]
fn a_kill_leaves_no_copy_of_standard_input() {
    let (env, directory) = (TestEnvironment::new(), tempfile::tempdir().unwrap());
    let mut command = env.build_command(["text", "-"]);
    command.env("TMPDIR", directory.path()).env("TMP", directory.path());
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the copy exists when the write returns.
    child.stdin.as_mut().unwrap().write_all(&vec![b'a'; 4 << 20]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 0);
}
