use std::fs;
use std::process::Stdio;
use std::time::Instant;

use serde_json::{Value, json};

use crate::support::*;

fn create_environment(file_count: u64) -> TestEnvironment {
    let env = TestEnvironment::new();
    for seed in 0..file_count {
        env.write_file(format!("{}/{seed}.txt", seed % 7), generate_text(seed, 4));
    }
    env
}

/// Returns the library's user-visible state, without ids and dates.
fn take_snapshot(env: &TestEnvironment) -> Vec<Value> {
    let summarize_file = |row: &Value| {
        json!([env.get_relative_path(&row["path"]), row["state"], row["keyphrases"], row["tags"]])
    };
    let summarize_topic = |row: &Value| json!([row["name"], row["documents"]]);
    let search_results = NOUNS[..2].iter().map(|noun| json!(env.search_exact(noun)));
    env.run_json(&["list"])
        .iter()
        .map(summarize_file)
        .chain(env.run_json(&["topics"]).iter().map(summarize_topic))
        .chain(search_results)
        .collect()
}

/// `CATCHWORD_KILLS` sets the number of kills.
#[test]
fn a_kill_at_any_time_leaves_a_consistent_library_that_resumes() {
    let kill_count = std::env::var("CATCHWORD_KILLS").map_or(10, |value| value.parse().unwrap());
    let env = create_environment(80);
    let start_time = Instant::now();
    env.run(["add", "."]);
    let (run_duration, expected) = (start_time.elapsed(), take_snapshot(&env));
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..kill_count {
        fs::remove_dir_all(env.root.join("library")).unwrap();
        let mut child = env.build_command(["add", "."]).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(run_duration.mul_f32(rng.f32()));
        child.kill().unwrap();
        child.wait().unwrap();
        if env.get_database_path().exists() {
            assert_eq!(env.execute_sql("PRAGMA integrity_check"), ["ok"]);
        }
        env.run(["add", "."]);
        let actual = take_snapshot(&env);
        assert_eq!(actual.iter().zip(&expected).find(|(actual, expected)| actual != expected), None);
        assert_eq!(actual.len(), expected.len());
    }
}

#[test]
fn concurrent_commands_give_the_same_result_as_one() {
    let env = create_environment(40);
    env.run(["add", ".", "--threads", "1"]);
    let expected = take_snapshot(&env);
    fs::remove_dir_all(env.root.join("library")).unwrap();
    let children = [(); 3].map(|()| env.build_command(["add", "."]).stderr(Stdio::null()).spawn().unwrap());
    assert_eq!(children.map(|mut child| child.wait().unwrap().success()), [true; 3]);
    assert_eq!(take_snapshot(&env), expected);
}

/// A file size limit makes writes fail as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_is_reported_and_loses_nothing() {
    let env = TestEnvironment::with_files(&[("a.txt", &generate_text(1, 5))]);
    env.run(["tag", "add", "mine", "a.txt"]);
    env.write_file("long.txt", generate_text(2, 40_000));
    let script = "trap '' XFSZ; ulimit -f 1000; exec \"$0\" update --until text --library ../library";
    let output = std::process::Command::new("sh")
        .args(["-c", script, EXECUTABLE_PATH])
        .current_dir(env.get_path(""))
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("free some disk space"), "{output:?}");
    assert_eq!(
        (env.execute_sql("PRAGMA integrity_check"), env.list_files()),
        (vec!["ok".into()], vec!["a.txt".into()])
    );
    env.update_index();
    assert_eq!((env.search_exact("tag:mine").len(), env.list_files().len()), (1, 2));
}

#[test]
fn a_corrupted_database_is_quarantined_and_rebuilt_with_user_decisions() {
    let env = TestEnvironment::with_files(&[
        ("a.txt", &format!("Zymurgist. {}", generate_text(1, 9))),
        ("b.txt", &generate_text(2, 9)),
    ]);
    env.run(["tag", "add", "mine", "a.txt"]);
    env.run(["searches", "save", "Boats", "harbour"]);
    assert!(!fs::read_to_string(env.root.join("library/decisions.json")).unwrap().contains("ymurgist"));
    let corruptions: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes[..100].fill(7),
        |bytes| bytes.truncate(bytes.len() / 3),
        |bytes| bytes[8192..].fill(0xff),
        |bytes| bytes.clear(),
    ];
    for (corrupt, attempt) in corruptions.into_iter().zip(1..) {
        let mut bytes = fs::read(env.get_database_path()).unwrap();
        corrupt(&mut bytes);
        fs::write(env.get_database_path(), &bytes).unwrap();
        env.update_index();
        assert_eq!(env.search_exact("tag:mine zymurgist"), ["a.txt"]);
        assert_eq!(env.run_json(&["searches"]), [json!({"name": "Boats", "query": "harbour"})]);
        let quarantined = fs::read(env.root.join(format!("library/copies/damaged-{attempt}/library.sqlite")));
        assert!(bytes.is_empty() || quarantined.unwrap() == bytes);
    }
}

#[test]
fn a_library_from_a_newer_version_is_rejected_and_not_modified() {
    let env = TestEnvironment::with_files(&[("a.txt", "Text.")]);
    env.execute_sql("INSERT INTO _sqlx_migrations SELECT 9999, 'later', installed_on, 1, x'00', 0 FROM _sqlx_migrations LIMIT 1");
    let bytes_before = fs::read(env.get_database_path()).unwrap();
    assert!(env.run_expecting_failure(&["update"]).contains("newer Catchword"));
    assert!(fs::read(env.get_database_path()).unwrap() == bytes_before);
}

#[test]
fn indexing_truncated_and_corrupt_files_finishes_with_a_cause_for_each_failure() {
    let (env, mut rng) = (TestEnvironment::new(), fastrand::Rng::with_seed(5));
    let fixtures = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../reader/tests/fixtures")).unwrap();
    let fixtures: std::collections::BTreeSet<_> = fixtures.map(|entry| entry.unwrap().path()).collect();
    for path in fixtures.iter().filter(|path| reader::Format::from_path(path).is_some()) {
        let (name, mut bytes) = (path.file_name().unwrap().display(), fs::read(path).unwrap());
        env.write_file(format!("cut-{name}"), &bytes[..rng.usize(..bytes.len())]);
        let length = bytes.len();
        for _ in 0..20 {
            bytes[rng.usize(..length)] = rng.u8(..);
        }
        env.write_file(format!("corrupt-{name}"), bytes);
    }
    env.run(["add", "."]);
    let file_rows = env.run_json(&["list"]);
    let (failed, others): (Vec<_>, Vec<_>) = file_rows.iter().partition(|row| row["state"] == "failed");
    assert!(
        failed.len() > 5 && failed.iter().all(|row| row["reason"].is_string() && row["tags"] == json!([]))
    );
    assert!(others.len() > 5 && others.iter().all(|row| row["state"] == "ready"), "{others:?}");
}

#[test]
fn failed_files_are_read_again_after_a_reader_upgrade_or_a_retry() {
    let env = TestEnvironment::with_files(&[("a.txt", "A lighthouse."), ("b.txt", "A windmill.")]);
    env.run(["update"]);
    let counters_before = env.get_work_counters();
    for (statement, arguments) in [
        (
            "UPDATE contents SET error_code = 'damaged', error_message = 'old', reader_key = 0",
            &["update"][..],
        ),
        ("UPDATE contents SET error_code = 'damaged', error_message = 'old'", &["update", "--retry"]),
    ] {
        env.execute_sql(statement);
        // Any write refreshes the read model.
        env.run(["searches", "save", "any", "query"]);
        assert_eq!(env.search_exact("is:failed").len(), 2);
        env.run(arguments);
        // Unchanged text is not extracted again.
        assert_eq!(
            (env.search_exact("is:ready").len(), env.get_work_counters()),
            (2, counters_before.clone())
        );
    }
}

#[test]
fn a_scan_fails_without_tesseract_and_is_read_once_it_is_installed() {
    let env = TestEnvironment::new();
    let scan_path = concat!(env!("CARGO_MANIFEST_DIR"), "/../reader/tests/fixtures/scan.png");
    env.write_file("scan.png", fs::read(scan_path).unwrap());
    let run_without_tesseract = |arguments: &[&str]| {
        assert_success(
            env.build_command(arguments)
                .env("CATCHWORD_TESSERACT", env.get_path("missing"))
                .output()
                .unwrap(),
        )
    };
    run_without_tesseract(&["add", ".", "--pictures"]);
    let row = &parse_json_lines(&run_without_tesseract(&["list", "--json"]))[0];
    assert!(row["state"] == "failed" && row["reason"].as_str().unwrap().contains("install"), "{row}");
    env.run(["update"]);
    let row = env.get_row("scan.png");
    assert_eq!(env.search_exact(&format!("is:ready {}", row["keyphrases"][0]["text"])), ["scan.png"]);
}

/// Each worker blocks until a second one starts, which never happens if files are read sequentially.
#[cfg(unix)]
#[test]
fn one_slow_file_does_not_block_the_others() {
    use std::os::unix::fs::PermissionsExt;
    let env = create_environment(2);
    let (worker_path, marker_directory) = (env.root.join("worker.sh"), env.root.join("started"));
    fs::create_dir(&marker_directory).unwrap();
    let script = format!(
        "#!/bin/sh\ncd {marker_directory:?}; touch $$\nuntil [ $(ls | wc -l) -gt 1 ]; do sleep 0.1; done\nexec {EXECUTABLE_PATH:?} \"$@\"\n"
    );
    // `cp` writes the script, since executing a file that this process wrote can fail with ETXTBSY.
    fs::write(env.root.join("worker.sh.tmp"), script).unwrap();
    std::process::Command::new("cp").arg(env.root.join("worker.sh.tmp")).arg(&worker_path).status().unwrap();
    fs::set_permissions(&worker_path, fs::Permissions::from_mode(0o700)).unwrap();
    let config = library::Config {
        directory: env.root.join("library"),
        threads: 2.try_into().ok(),
        device: None,
        program: worker_path,
        is_read_only: false,
    };
    let library = library::Library::open(config).unwrap();
    library.add_directory(&env.get_path("")).unwrap();
    library.update(library::api::Stage::Text, &|_| {}).unwrap();
    assert_eq!((env.list_files().len(), env.search_exact("is:failed").len()), (2, 0));
}
