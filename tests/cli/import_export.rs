use std::fs;
use std::path::Path;

use crate::support::*;

#[test]
fn import_restores_every_decision_at_other_paths_before_or_after_indexing() {
    let source = TestEnvironment::with_samples();
    let [renamed_tag, hidden_tag] =
        [0, 1].map(|index| source.run_json(&["tags"])[index]["name"].as_str().unwrap().to_owned());
    let topic_id = source.get_row("Kitchen/rye-bread.html")["topics"][0].to_string();
    let decisions: [&[&str]; 8] = [
        &["tag", "add", "mine/old", "Kitchen/focaccia.txt", "Garden/crop-rotation.pdf"],
        &["tag", "colour", "mine/old", "green"],
        &["tag", "pin", "mine"],
        &["tag", "rename", &renamed_tag, "Renamed"],
        &["tag", "hide", &hidden_tag],
        &["topic", "rename", &topic_id, "Baking"],
        &["topic", "move", &topic_id, "House/energy-bills.txt"],
        &["searches", "save", "Rye", "rye -flour"],
    ];
    for decision in decisions {
        source.run(decision);
    }
    source.run(["export", "../export.json"]);
    let export_path = source.root.join("export.json");

    for is_import_first in [true, false] {
        let target = TestEnvironment::new();
        target.copy_directory(Path::new(SAMPLES_DIRECTORY), "Other place".as_ref());
        let edited_file = "Other place/Kitchen/focaccia.txt";
        target.write_file(edited_file, target.read_file(edited_file) + "\nServe it warm.");
        let mut steps = [["import", export_path.to_str().unwrap()], ["add", "."]];
        steps.rotate_left(usize::from(!is_import_first));
        for step in steps {
            target.run(step);
        }
        assert_eq!(target.search_exact("tag:mine"), ["Other place/Garden/crop-rotation.pdf", edited_file]);
        assert_eq!(target.run_json(&["tags"])[0], source.run_json(&["tags"])[0]);
        assert!(
            !target.search_exact("tag:renamed").is_empty()
                && target.search_exact(&format!("tag:\"{hidden_tag}\"")).is_empty()
        );
        assert_eq!(target.search_exact("topic:baking name:rye OR name:energy").len(), 2);
        assert_eq!(target.run_json(&["searches"]), source.run_json(&["searches"]));
    }
}

/// Every later release must still import `export-1.json`.
#[test]
fn export_format_1_is_imported_and_a_newer_format_is_rejected() {
    let env =
        TestEnvironment::with_files(&[("note.txt", "The lighthouse keeper painted the lantern room.\n")]);
    let export = include_str!("export-1.json");
    env.write_file("../export.json", format!("\u{feff}{}", export.replace('\n', "\r\n")));
    env.run(["import", "../export.json"]);
    assert_eq!((env.search_exact("tag:coast/lights").len(), env.run_json(&["searches"]).len()), (1, 1));
    env.write_file("../export.json", export.replace("\"catchword\": 1", "\"catchword\": 99"));
    assert!(env.run_expecting_failure(&["import", "../export.json"]).contains("newer Catchword"));
    assert!(env.run_expecting_failure(&["import", "note.txt"]).contains("not an export"));
}

#[test]
fn csv_export_escapes_formulas() {
    let titles = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "Café; \"=so\", it is"];
    let env = TestEnvironment::new();
    for (index, title) in titles.iter().enumerate() {
        env.write_file(
            format!("{index}.html"),
            format!("<meta charset=utf-8><title>{title}</title><p>Some words."),
        );
    }
    env.run(["add", ".", "--until", "text"]);
    env.run(["tag", "add", "=HYPERLINK(1)", "0.html"]);
    env.run(["export", "../all.CSV"]);
    let bytes = fs::read(env.root.join("all.CSV")).unwrap();
    let rows: Vec<_> = csv::Reader::from_reader(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap())
        .into_records()
        .map(Result::unwrap)
        .collect();
    assert!(rows.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
    assert_eq!((rows.len(), &rows[0][8], &rows[4][1]), (5, "'=HYPERLINK(1)", titles[4]));
}

#[test]
fn import_gives_the_same_result_before_and_after_indexing() {
    let texts: Vec<_> = (0..4).map(|seed| generate_text(seed, 12)).collect();
    let source =
        TestEnvironment::with_files(&[("a.txt", &texts[0]), ("b.txt", &texts[1]), ("c.txt", &texts[2])]);
    source.run(["add", ".", "--exclude", "secret*", "--until", "text"]);
    source.run(["tag", "add", "mine", "a.txt", "b.txt", "c.txt"]);
    source.run(["searches", "save", "Inside", &format!("path:{}", source.get_path("inner/").display())]);
    let export = source.run(["export", "-"]);
    for is_import_first in [true, false] {
        let env = TestEnvironment::new();
        env.write_file("../export.json", &export);
        env.write_file("inner/renamed.txt", format!("{}One more line.", texts[0]));
        env.write_file(
            "b.txt",
            format!("{}Pay 7 EUR.", texts[1].replacen(|c: char| c.is_ascii_digit(), "0", 3)),
        );
        env.write_file("secret.txt", &texts[3]);
        let mut steps = [["import", "../export.json"], ["add", "."]];
        steps.rotate_left(usize::from(!is_import_first));
        let messages =
            steps.map(|step| String::from_utf8(env.build_command(step).output().unwrap().stderr).unwrap());
        let expected =
            if is_import_first { "on 0 documents; those on 3 " } else { "on 1 document; those on 2 " };
        assert!(messages.concat().contains(expected), "{messages:?}");
        env.update_index();
        assert_eq!(env.search_exact("tag:mine"), ["inner/renamed.txt"]);
        assert_eq!(
            env.search_exact(env.run_json(&["searches"])[0]["query"].as_str().unwrap()),
            ["inner/renamed.txt"]
        );
        assert_eq!(env.run_json(&["tag", "suggest", "--versions"]).len(), 1);
        for _ in 0..2 {
            assert_eq!(env.list_files(), ["b.txt", "inner/renamed.txt"]);
            env.run(["remove", "."]);
            env.run(["add", ".", "--until", "text"]);
        }
    }
}

#[test]
fn an_import_past_the_limit_is_refused() {
    let env = TestEnvironment::new();
    fs::File::create(env.get_path("film.json")).unwrap().set_len(256_000_001).unwrap();
    let decision = r#"{"kind": "pinned", "subject": "a", "name": "a", "value": ""},"#;
    env.write_file("many.json", format!(r#"{{"catchword": 1, "decisions": [{}"#, decision.repeat(500_001)));
    for name in ["film.json", "many.json"] {
        assert!(env.run_expecting_failure(&["import", name]).contains("past the limit"), "{name}");
    }
}

#[test]
fn an_export_replaces_only_an_export_unless_forced() {
    let env =
        TestEnvironment::with_files(&[("accounts.csv", "path,title\n1,2\n"), ("../own.json", "{\"a\": 1}")]);
    for name in ["accounts.csv", "../own.json"] {
        let content = env.read_file(name);
        assert!(env.run_expecting_failure(&["export", name]).contains("--force"));
        assert_eq!(env.read_file(name), content);
        env.run(["export", name, "--force"]);
        env.run(["export", name]);
        assert_eq!(
            env.read_file(name),
            env.run(["export", "-", "--format", name.rsplit('.').next().unwrap()])
        );
    }
}

#[cfg(unix)]
#[test]
fn an_export_goes_through_links_and_pipes() {
    let env = TestEnvironment::with_files(&[("a.txt", "Text.")]);
    for (link, target) in [("../to-document", "docs/a.txt"), ("../to-new", "new.json")] {
        std::os::unix::fs::symlink(target, env.get_path(link)).unwrap();
    }
    env.run_expecting_failure(&["export", "../to-document"]);
    for _ in 0..2 {
        env.run(["export", "../to-new"]);
    }
    assert!(env.get_path("../to-new").is_symlink());
    assert_eq!(
        (env.read_file("a.txt"), env.read_file("../new.json")),
        ("Text.".into(), env.run(["export", "/dev/stdout"]))
    );
}
