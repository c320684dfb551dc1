use serde_json::json;

use crate::support::*;

const NOTE_TEXT: &str = "Sourdough starter\n\nFeed the sourdough starter with rye flour every day. \
    A healthy sourdough starter doubles in six hours, and rye flour ferments fastest.";

#[test]
fn add_tags_every_sample_and_is_idempotent() {
    let env = TestEnvironment::with_samples();
    let file_rows = env.run_json(&["list"]);
    assert_eq!(file_rows.len(), 30);
    for row in &file_rows {
        assert_eq!((&row["state"], &row["language"]), (&json!("ready"), &json!("en")), "{row}");
        assert!(["keyphrases", "themes", "tags"].iter().all(|field| row[field] != json!([])), "{row}");
    }
    let topics = env.run_json(&["topics"]);
    let root_topics = topics.iter().filter(|topic| topic["parent"].is_null());
    assert_eq!(root_topics.map(|topic| topic["paths"].as_array().unwrap().len()).sum::<usize>(), 30);
    let tag = &env.run_json(&["tags"])[0];
    assert_eq!(env.search_exact(&format!("tag:{}", tag["name"])).len() as u64, tag["documents"]);
    let related = env.list_hit_paths(&env.run_json(&["related", "Kitchen/rye-bread.html"])[0]);
    assert!(related[0].starts_with("Kitchen"), "{related:?}");
    let status = &env.run_json(&["status"])[0];
    assert_eq!((&status["documents"], &status["model"]), (&json!(30), &json!(embedder::DEFAULT_MODEL)));

    let counters_before = env.get_work_counters();
    env.run(["add", "."]);
    assert_eq!(
        (env.get_work_counters(), env.run_json(&["list"]), env.run_json(&["topics"])),
        (counters_before, file_rows, topics)
    );
}

#[test]
fn extract_returns_equal_keyphrases_for_file_stdin_and_jsonl_with_every_method() {
    let env = TestEnvironment::new();
    env.write_file("note.txt", NOTE_TEXT);
    let utf16: Vec<u8> = format!("\u{feff}{NOTE_TEXT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for method in ["catchword", "lmrank", "phraserank"] {
        let arguments = ["extract", "--json", "--top", "3", "--themes", "central", "--method", method];
        let file_row = &parse_json_lines(&env.run([&arguments[..], &["note.txt"]].concat()))[0];
        let stdin_row = &parse_json_lines(&env.run_with_stdin(&[&arguments[..], &["-"]].concat(), &utf16))[0];
        let lines =
            format!("{}\r\n\r\n{}", json!({"id": 7, "text": NOTE_TEXT}), json!({"id": "blank", "text": ""}));
        let lines =
            parse_json_lines(&env.run_with_stdin(&[&arguments[..], &["--jsonl", "-"]].concat(), lines));
        assert_eq!(env.get_relative_path(&file_row["path"]), "note.txt");
        assert!(
            file_row["keyphrases"].to_string().to_lowercase().contains("sourdough starter"),
            "{file_row}"
        );
        assert_ne!(file_row["themes"], json!([]));
        assert_eq!([&stdin_row["keyphrases"], &lines[0]["keyphrases"]], [&file_row["keyphrases"]; 2]);
        assert_eq!([&lines[0]["id"], &lines[1]["keyphrases"]], [&json!(7), &json!([])]);
    }
    assert!(!env.root.join("library").exists());
}

#[test]
fn evaluate_scores_a_gold_set() {
    let env = TestEnvironment::new();
    env.write_file(
        "gold.jsonl",
        json!({"id": 1, "text": NOTE_TEXT, "keyphrases": ["sourdough starters", "absent"]}).to_string(),
    );
    assert_eq!(env.run_json(&["evaluate", "gold.jsonl"])[0]["scores"][1]["recall"], 50.0);
}

#[test]
fn an_unreadable_file_is_reported_with_its_cause_and_others_are_indexed() {
    let env = TestEnvironment::with_files(&[
        ("good.txt", NOTE_TEXT),
        ("empty.txt", ""),
        ("cut.pdf", "%PDF-1.4\n1 0 obj\n<<"),
    ]);
    assert_eq!(env.search_exact("is:failed"), ["cut.pdf", "empty.txt"]);
    assert_eq!(env.get_row("empty.txt")["reason"], "the file is empty");
    assert_eq!(env.search_exact("sourdough"), ["good.txt"]);
    assert!(env.run_expecting_failure(&["text", "empty.txt"]).contains("empty"));
    let output = env.build_command(["extract", "--json", "cut.pdf", "good.txt"]).output().unwrap();
    assert_eq!(
        (output.status.code(), parse_json_lines(str::from_utf8(&output.stdout).unwrap()).len()),
        (Some(1), 1)
    );
    env.write_file("empty.txt", "Written at last.");
    env.update_index();
    assert_eq!(env.search_exact("is:failed"), ["cut.pdf"]);
}

#[test]
fn keyword_search_works_without_the_model_and_the_error_gives_a_remedy() {
    let env = TestEnvironment::new();
    env.write_file("note.txt", NOTE_TEXT);
    let output = env.run_without_model(&["add", "."]);
    assert!(
        !output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("Connect to the internet")
    );
    assert_eq!(
        parse_json_lines(&assert_success(env.run_without_model(&["search", "--json", "rye"])))[0]["total"],
        1
    );
    assert_eq!(env.get_row("note.txt")["state"], "pending");
    env.run(["update"]);
    assert_eq!(env.get_row("note.txt")["state"], "ready");
}

#[test]
fn the_method_is_persisted_and_a_change_applies_to_existing_documents() {
    let env = TestEnvironment::with_files(&[("note.txt", NOTE_TEXT)]);
    env.run(["tag", "add", "mine", "note.txt"]);
    for method in ["phraserank", "catchword"] {
        env.run(["update", "--method", method]);
        env.run(["update"]);
        let extracted = &env.run_json(&["extract", "--method", method, "note.txt"])[0];
        assert_eq!(env.get_row("note.txt")["keyphrases"][0], extracted["keyphrases"][0]);
        assert_eq!(env.list_tags("note.txt", "user"), ["mine"]);
    }
    assert!(env.run_expecting_failure(&["update", "--model", "."]).starts_with("error"));
    assert_eq!(env.run_json(&["status"])[0]["model"], embedder::DEFAULT_MODEL);
}

#[cfg(unix)]
#[test]
fn control_sequences_in_names_text_and_queries_are_not_printed() {
    let name = "bell\x07\x1b[2J\u{9b}.txt";
    let env = TestEnvironment::with_files(&[(name, "\x1b]0;title\x07 The harbour \u{9b}31m is red.")]);
    let commands: [&[&str]; 5] =
        [&["list"], &["list", name], &["search", "harbour \x1b"], &["text", name], &["extract", name, name]];
    for command in commands {
        for output in [env.run(command), env.run([command, &["--json"]].concat())] {
            assert!(!output.is_empty() && !output.contains(['\x1b', '\x07', '\u{9b}']), "{output:?}");
        }
    }
}
