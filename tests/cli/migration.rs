//! The library and the export that release 0.1.0 wrote, in `tests/fixtures/format-1`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use serde_json::{Value, json};

use crate::support::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/fixtures/format-1");
const ORIGINAL_DIRECTORY: &str = "/srv/documents";

fn get_fixture(name: &str) -> PathBuf {
    Path::new(FIXTURES).join(name)
}

fn install_library(env: &TestEnvironment) {
    fs::remove_dir_all(env.root.join("library")).ok();
    env.copy_directory(&get_fixture("library"), Path::new("../library"));
}

/// Asserts that the library gives every field of the listing that release 0.1.0 printed for it.
fn assert_listing_is_whole(env: &TestEnvironment) {
    let expected = parse_json_lines(&fs::read_to_string(get_fixture("list.jsonl")).unwrap());
    let actual = env.run_json(&["list"]);
    assert_eq!(actual.len(), expected.len());
    for (actual, expected) in actual.iter().zip(&expected) {
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(&actual[field], value, "{field} of {}", expected["path"]);
        }
    }
    let response = &env.run_json(&["search", "--exact", "tag:finance pension"])[0];
    assert_eq!(response["results"][0]["path"], "/srv/documents/Money/pension-review.pdf");
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn assert_decisions_apply(env: &TestEnvironment) {
    assert_eq!(
        env.search_exact("tag:finance"),
        ["Money/pension-review.pdf", "Money/tax-return-checklist.md"]
    );
    assert_eq!(env.list_tags("House/energy-bills.txt", "user"), ["Steuer ✓"]);
    assert!(env.search_exact("topic:\"My allotment\"").contains(&"House/solar-panels.html".to_owned()));
    assert!(!env.list_tags("Kitchen/focaccia.txt", "auto").contains(&"sourdough starter".to_owned()));
    assert_eq!(env.search_exact("tag:dough"), NO_NAMES);
    assert_eq!(env.run_json(&["tags"])[0]["name"], "finance/tax 2024");
    assert_eq!(env.run_json(&["searches"]), [json!({"name": "Tax", "query": "tag:finance pension"})]);
}

#[test]
fn a_format_1_library_opens_whole() {
    let env = TestEnvironment::new();
    install_library(&env);
    assert_listing_is_whole(&env);
    env.run(["export", "../export.json"]);
    let mut actual = read_json(&env.root.join("export.json"));
    // The migration adds figures to each document, and a fingerprint to those that only anchor a topic.
    for document in actual["documents"].as_array_mut().unwrap() {
        assert!(document.as_object_mut().unwrap().remove("figures").is_some(), "{document}");
        if document["decisions"].as_array().unwrap().iter().all(|decision| decision["kind"] == "anchor") {
            document["sketch"].take();
        }
    }
    assert_eq!(actual, read_json(&get_fixture("export.json")));
    let related = &env.run_json(&["search", "keeping a house warm in winter"])[0];
    assert!(related["results"][0]["path"].as_str().unwrap().contains("House"), "{related}");
    assert!(env.root.join("library/copies/version-1-1/library.sqlite").exists());
}

#[test]
fn a_migrated_library_keeps_its_results_and_decisions_through_an_update() {
    let env = TestEnvironment::new();
    install_library(&env);
    env.copy_directory(&get_fixture("documents"), Path::new(""));
    let topics = env.run(["topics"]);
    let counters = env.get_work_counters();
    // Without a model, any extraction or naming of topics would fail.
    assert_success(env.run_without_model(&["move", ORIGINAL_DIRECTORY, "."]));
    assert_eq!((env.get_work_counters(), env.run(["topics"])), (counters, topics));
    assert_eq!(env.search_exact("is:ready").len(), 30);
    assert_decisions_apply(&env);
}

#[test]
fn a_format_1_export_imports_whole() {
    let env = TestEnvironment::new();
    env.copy_directory(&get_fixture("documents"), Path::new(""));
    env.run(["add", "."]);
    env.run([Path::new("import"), &get_fixture("export.json")]);
    assert_decisions_apply(&env);
}

#[test]
fn a_migration_that_is_killed_at_any_point_resumes() {
    const KILL_COUNT: u32 = 24;
    let env = TestEnvironment::new();
    install_library(&env);
    let started = Instant::now();
    env.run(["status"]);
    let duration = started.elapsed();
    for step in 0..KILL_COUNT {
        install_library(&env);
        let mut child = env.build_command(["status"]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(duration * step / KILL_COUNT);
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(env.execute_sql("PRAGMA integrity_check"), ["ok"]);
        assert_listing_is_whole(&env);
    }
}

/// The state between the migration's two transactions, which a timed kill may miss.
#[test]
fn a_migration_that_ended_after_the_schema_change_resumes() {
    let env = TestEnvironment::new();
    install_library(&env);
    env.execute_sql("CREATE TRIGGER fail BEFORE DELETE ON state BEGIN SELECT RAISE(ABORT, 'injected'); END");
    assert!(env.run_expecting_failure(&["status"]).contains("injected"));
    assert_eq!(
        env.execute_sql("SELECT name FROM sqlite_schema WHERE name = 'format1_texts'"),
        ["format1_texts"]
    );
    env.execute_sql("DROP TRIGGER fail");
    assert_listing_is_whole(&env);
}

#[test]
fn a_format_1_library_is_not_migrated_read_only() {
    let env = TestEnvironment::new();
    install_library(&env);
    assert!(env.run_expecting_failure(&["--read-only", "status"]).contains("read-only"));
    assert!(
        fs::read(env.get_database_path()).unwrap()
            == fs::read(get_fixture("library/library.sqlite")).unwrap()
    );
}
