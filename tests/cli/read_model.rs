//! The stored read model, the files derived from the database, and read-only access.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use library::api::{Edit, SearchRequest, Sort};
use library::{Config, Library};
use serde_json::Value;

use crate::support::*;

fn generate_edit(rng: &mut Rng, library: &Library) -> Edit {
    let tags = library.list_tags().unwrap();
    let existing = tags[rng.usize(..tags.len().min(12))].name.clone();
    let own = ["mine", "Mine/Tax", "mine/tax/2024", "other"][rng.usize(..4)].to_owned();
    let name = if rng.bool() { existing.clone() } else { own };
    let documents = rng.choose_multiple(library.list_matches(&SearchRequest::default()).unwrap(), 6);
    let topics = library.list_topics().unwrap();
    let topic = topics[rng.usize(..topics.len())].id;
    match rng.u8(..9) {
        0 | 1 => Edit::AddTag { name, documents },
        2 => Edit::RemoveTag { name, documents },
        3 => Edit::MergeTags { names: vec![existing], into: format!("merged/{}", rng.u8(..3)) },
        4 => Edit::HideTags { names: vec![name], hidden: true },
        5 => Edit::PinTags { names: vec![name], pinned: true },
        6 => Edit::ColourTags { names: vec![name], colour: Some("blue".into()) },
        7 => Edit::MoveToTopic { topic, documents },
        _ => Edit::TopicToTag { topic, name },
    }
}

/// Returns what the listing, the tags and the topics show, as commands print it.
fn describe_library(env: &TestEnvironment, library: &str) -> [Vec<Value>; 3] {
    ["list", "tags", "topics"].map(|command| env.run_json(&[command, "--library", library]))
}

#[test]
fn incremental_edits_equal_applying_all_decisions_at_once() {
    let env = TestEnvironment::with_samples();
    env.copy_directory(&env.root.join("library"), Path::new("../unedited"));
    let (library, mut rng) = (env.open_library(), Rng::with_seed(13));
    for round in 0..8 {
        for _ in 0..6 {
            library.apply_edit(&generate_edit(&mut rng, &library)).unwrap();
            if rng.u8(..4) == 0 {
                library.undo().unwrap();
            }
        }
        let reference = format!("../reference-{round}");
        env.copy_directory(&env.root.join("unedited"), Path::new(&reference));
        library
            .export_to_file(&env.root.join("export.json"), library::api::ExportFormat::Json.into(), false)
            .unwrap();
        env.run(["import", "../export.json", "--library", &reference]);
        assert_eq!(describe_library(&env, "../library"), describe_library(&env, &reference), "round {round}");
        // The stored counters, the columns and the rows must agree.
        let counts = library.search(&SearchRequest::default()).unwrap().counts.unwrap();
        assert_eq!(
            (counts.tags, counts.topics),
            (library.list_tags().unwrap(), library.list_topics().unwrap())
        );
        for tag in library.list_tags().unwrap() {
            let request = SearchRequest { query: tag.filter, limit: 0, ..SearchRequest::default() };
            assert_eq!(library.search(&request).unwrap().total, tag.documents, "{}", tag.name);
        }
    }
}

/// The library spans two column blocks, and many documents share a date and the start of their title.
#[test]
fn pages_of_a_large_result_are_the_whole_result_in_order() {
    let env = TestEnvironment::new();
    for number in 0..2_300 {
        env.write_file(
            format!("{}/monthly statement {}.txt", number % 9, number % 700),
            format!("harbour {number}."),
        );
    }
    env.run(["add", ".", "--until", "text"]);
    let library = env.open_library();
    for sort in [Sort::Relevance, Sort::Date, Sort::Title] {
        let request = SearchRequest {
            query: "harbour".into(),
            sort,
            exact: true,
            limit: 170,
            ..SearchRequest::default()
        };
        let get_page = |offset| library.search(&SearchRequest { offset, ..request.clone() }).unwrap().hits;
        let paged: Vec<_> = (0..2_400).step_by(170).flat_map(get_page).map(|hit| hit.id).collect();
        assert_eq!(paged.len(), 2_300);
        assert!(paged == library.list_matches(&request).unwrap(), "{sort:?}");
    }
    // An open library catches up with another process.
    fs::remove_dir_all(env.get_path("3")).unwrap();
    env.write_file("0/new.txt", "harbour lighthouse.");
    env.update_index();
    let results = library
        .search(&SearchRequest { query: "harbour".into(), exact: true, ..Default::default() })
        .unwrap();
    let counts: BTreeMap<_, _> =
        results.counts.unwrap().folders.into_iter().map(|it| (it.name, it.documents)).collect();
    assert_eq!((results.total, counts.len(), counts["0"]), (2_300 - 256 + 1, 8, 257));
}

#[test]
fn a_snippet_comes_from_the_chunk_that_has_the_words_together() {
    let mut paragraphs: Vec<_> = (0..6_000).map(|seed| generate_text(seed, 1)).collect();
    paragraphs[10] = "A zeppelin was seen.".into();
    paragraphs[2_000] = "A lighthouse was built.".into();
    paragraphs[4_000] = "The co-worker came late.".into();
    paragraphs[5_500] = "The zeppelin passed the lighthouse.".into();
    for separator in ["\n\n", " "] {
        let env = TestEnvironment::with_files(&[(
            "book.txt",
            &paragraphs.iter().map(|it| it.trim()).collect::<Vec<_>>().join(separator),
        )]);
        for (query, expected) in
            [("zeppelin lighthouse", "passed"), ("\"zeppelin pass*\"", "passed"), ("coworker", "came late")]
        {
            let snippet = env.run_json(&["search", "--exact", query])[0]["results"][0]["snippet"].clone();
            assert!(snippet.as_str().unwrap().contains(expected), "{query}: {snippet}");
        }
    }
}

fn list_derived_files(directory: &Path) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(directory).unwrap().chain(fs::read_dir(directory.join("library.index")).unwrap());
    let is_derived = |path: &PathBuf| {
        ["library.index", "library.vectors"].iter().any(|it| path.to_str().unwrap().contains(it))
    };
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file() && is_derived(path)).collect()
}

fn search_by_meaning(env: &TestEnvironment, options: &[&str]) -> Value {
    env.run_json(&[&["search", "keeping the heat pump quiet"], options].concat())[0]["results"].clone()
}

#[test]
fn a_missing_or_truncated_derived_file_changes_no_result() {
    let env = TestEnvironment::with_samples();
    let (directory, expected) = (env.root.join("library"), search_by_meaning(&env, &[]));
    env.copy_directory(&directory, Path::new("../intact"));
    for path in list_derived_files(&directory) {
        for is_deleted in [false, true] {
            let bytes = fs::read(&path).unwrap();
            if is_deleted { fs::remove_file(&path) } else { fs::write(&path, &bytes[..bytes.len() / 2]) }
                .unwrap();
            assert_eq!(search_by_meaning(&env, &["--read-only"]), expected, "{}", path.display());
            assert_eq!(search_by_meaning(&env, &[]), expected, "{}", path.display());
            env.run(["update"]);
            fs::remove_dir_all(&directory).unwrap();
            env.copy_directory(&env.root.join("intact"), Path::new("../library"));
        }
    }
}

#[test]
fn the_search_index_follows_a_database_that_is_older_or_newer() {
    let env = TestEnvironment::with_files(&[("a.txt", "A lighthouse."), ("b.txt", "A windmill.")]);
    env.copy_directory(&env.root.join("library"), Path::new("../older"));
    env.delete_file("a.txt");
    env.write_file("c.txt", "A viaduct.");
    env.update_index();
    let [newer_database, older_database] =
        ["library", "older"].map(|name| env.root.join(name).join("library.sqlite"));
    let (newer_bytes, older_bytes) = (fs::read(&newer_database).unwrap(), fs::read(&older_database).unwrap());
    fs::write(newer_database, older_bytes).unwrap();
    fs::write(older_database, newer_bytes).unwrap();
    for (library, expected) in [("../library", ["a.txt", "b.txt"]), ("../older", ["b.txt", "c.txt"])] {
        let response =
            &env.run_json(&["search", "--exact", "lighthouse OR windmill OR viaduct", "--library", library])
                [0];
        assert_eq!(BTreeSet::from_iter(env.list_hit_paths(response)), expected.map(String::from).into());
    }
}

#[test]
fn a_read_only_library_sees_changes_and_makes_none() {
    let env = TestEnvironment::with_files(&[("a.txt", "A lighthouse.")]);
    let config = Config { directory: env.root.join("library"), is_read_only: true, ..Config::default() };
    let library = Library::open(config.clone()).unwrap();
    let request = SearchRequest { query: "lighthouse".into(), ..SearchRequest::default() };
    let documents = library.list_matches(&request).unwrap();
    assert_eq!(
        library.apply_edit(&Edit::AddTag { name: "mine".into(), documents }).unwrap_err().code(),
        "read-only"
    );
    env.write_file("b.txt", "Another lighthouse.");
    env.update_index();
    assert_eq!(library.search(&request).unwrap().total, 2);
    assert!(Library::open(Config { directory: env.root.join("absent"), ..config }).is_err());
    assert!(!env.root.join("absent").exists());
}

#[test]
fn new_terms_or_clustering_keys_extract_nothing_again() {
    let env = TestEnvironment::with_samples();
    let (counters, expected) = (env.get_work_counters(), describe_library(&env, "../library"));
    env.execute_sql("UPDATE clustering SET key = 'earlier'; UPDATE clusters SET name = 'earlier'");
    env.execute_sql("UPDATE contents SET terms_key = 999; UPDATE extractions SET terms = x''");
    env.run(["update"]);
    assert_eq!((env.get_work_counters(), describe_library(&env, "../library")), (counters, expected));
}

#[test]
fn a_file_that_joins_a_large_library_is_tagged_and_moves_no_other() {
    let env = TestEnvironment::new();
    let subjects = ["sourdough starter", "heat pump", "coral reef", "pension fund"];
    let generate_note = |number: usize| {
        let subject = subjects[number % subjects.len()];
        format!("The {subject} needs attention. A {subject} is described in note {number}.")
    };
    for number in 0..1_010 {
        env.write_file(format!("{number}.txt"), generate_note(number));
    }
    env.run(["add", "."]);
    let before = env.run_json(&["list"]);
    env.write_file("new.txt", generate_note(5_001));
    let output = env.build_command(["update", "-v"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("action=Append"), "{output:?}");
    let (added, similar) = (env.get_row("new.txt"), env.get_row("1.txt"));
    assert_ne!(list_row_tags(&added, "auto"), NO_NAMES);
    assert_eq!(added["topics"][0], similar["topics"][0]);
    assert!(env.run_json(&["list"])[..1_010] == before);
}

#[test]
fn the_log_is_bounded_and_holds_no_text_name_or_query() {
    let env = TestEnvironment::new();
    env.write_file("zymurgist/quokka.txt", "The lighthouse keeper paints the lighthouse.");
    env.write_file("zymurgist/wombat.pdf", "%PDF-1.4 lighthouse");
    env.run(["status"]);
    let log_path = env.root.join("library/catchword.log");
    fs::write(&log_path, "old line\n".repeat(200_000)).unwrap();
    let mut logs = Vec::new();
    for arguments in [
        &["add", "zymurgist"][..],
        &["tag", "add", "numbat", "zymurgist/quokka.txt"],
        &["search", "lighthouse"],
    ] {
        let stderr = env.build_command([&["-vv"], arguments].concat()).output().unwrap().stderr;
        logs.extend(
            String::from_utf8(stderr)
                .unwrap()
                .lines()
                .filter(|line| line.contains(" catchword_"))
                .map(String::from),
        );
    }
    assert!(logs.iter().any(|line| line.contains("stage=Text")), "{logs:?}");
    let log = fs::read_to_string(log_path).unwrap();
    assert!(log.contains("stage=Text") && !log.contains("old line"), "{} bytes", log.len());
    for secret in ["zymurgist", "quokka", "wombat", "lighthouse", "numbat"] {
        assert!(!log.contains(secret) && !logs.concat().contains(secret), "{secret}");
    }
}
