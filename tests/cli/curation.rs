use std::path::Path;

use library::api::{Edit, TagSource};
use serde_json::Value;

use crate::support::*;

/// Lists the four most frequent automatic tags, each with its files.
fn list_top_tags(env: &TestEnvironment) -> Vec<(String, Vec<String>)> {
    let tags = env.run_json(&["tags"]).into_iter().take(4);
    tags.map(|tag| {
        (tag["name"].as_str().unwrap().to_owned(), env.search_exact(&format!("tag:{}", tag["name"])))
    })
    .collect()
}

fn list_tag_names(env: &TestEnvironment) -> Vec<String> {
    env.run_json(&["tags"]).iter().map(|tag| tag["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn removals_merges_and_hiding_persist_across_edits_and_new_documents() {
    let env = TestEnvironment::with_samples();
    let [(merged, merged_files), (target, target_files), (hidden, _), (rejected, rejected_files)] =
        &list_top_tags(&env)[..]
    else {
        panic!("expected four tags")
    };
    let file = &rejected_files[0];
    env.run(["tag", "merge", merged, target]);
    env.run(["tag", "rename", target, "Shelf/Mine"]);
    env.run(["tag", "hide", hidden]);
    env.run(["tag", "remove", rejected, file]);
    for name in [merged, hidden] {
        let text = env.run(["text", if name == merged { &merged_files[0] } else { file }]);
        env.write_file(format!("later {name}.txt"), format!("{name}\n\nMore on {name}. {text}"));
    }
    env.run(["update"]);

    let (names, renamed_files) = (list_tag_names(&env), env.search_exact("tag:shelf"));
    assert!(!names.contains(merged) && !names.contains(target) && !names.contains(hidden), "{names:?}");
    assert!(
        renamed_files.contains(&format!("later {merged}.txt")) && renamed_files.contains(&target_files[0]),
        "{renamed_files:?}"
    );
    assert_eq!(env.search_exact(&format!("tag:\"{merged}\"")), renamed_files);
    assert!(!env.list_tags(file, "auto").contains(rejected));
    env.run(["tag", "unhide", hidden]);
    assert_ne!(env.search_exact(&format!("tag:\"{hidden}\"")), NO_NAMES);
    assert!(env.run_expecting_failure(&["tag", "rename", "no such tag", "x"]).contains("not in the library"));
}

#[test]
fn user_tags_nest_and_edits_apply_to_their_children() {
    let env = TestEnvironment::with_files(&[("a.txt", "One."), ("b.txt", "Two."), ("c.txt", "Three.")]);
    env.run(["tag", "add", " Finance / Tax ", "a.txt"]);
    env.run(["tag", "add", "finance/tax", "b.txt"]);
    env.run(["tag", "add", "finances", "c.txt"]);
    env.run(["tag", "colour", "finance/tax", "red"]);
    assert_eq!(list_tag_names(&env), ["Finance", "Finance/Tax", "finances"]);
    env.run(["tag", "rename", "finance", "Money"]);
    assert_eq!(list_tag_names(&env), ["Money", "Money/Tax", "finances"]);
    assert_eq!(
        (env.search_exact("tag:money").len(), &env.run_json(&["tags"])[1]["colour"]),
        (2, &Value::from("red"))
    );
    env.run(["tag", "rename", "money", "money"]);
    env.run(["tag", "pin", "finances"]);
    assert_eq!(list_tag_names(&env), ["finances", "money", "money/Tax"]);

    // An earlier removal of the target does not undo a merge into it.
    env.run(["tag", "remove", "money/tax", "c.txt"]);
    env.run(["tag", "merge", "finances", "money/tax"]);
    assert_eq!(env.search_exact("tag:money/tax").len(), 3);
    env.run(["tag", "hide", "money/tax"]);
    assert_eq!(list_tag_names(&env), NO_NAMES);
}

/// Runs a command that must succeed, and returns its message.
fn get_message(env: &TestEnvironment, arguments: &[&str]) -> String {
    let output = env.build_command(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn hiding_covers_children_and_outlasts_additions_and_renames() {
    let env = TestEnvironment::with_files(&[("a.txt", "One."), ("b.txt", "Two.")]);
    env.run(["tag", "add", "money/tax", "a.txt"]);
    env.run(["tag", "add", "shown", "a.txt"]);
    env.run(["tag", "hide", "money"]);
    assert!(get_message(&env, &["tag", "add", "money", "b.txt"]).contains("unhide “money”"));
    env.run(["tag", "add", "money/bank", "b.txt"]);
    env.run(["tag", "rename", "money", "cash"]);
    env.run(["tag", "rename", "cash/bank", "bank"]);
    assert_eq!(list_tag_names(&env), ["shown"]);
    assert!(env.run_expecting_failure(&["tag", "merge", "cash", "shown"]).contains("unhide it first"));
    assert!(env.run_expecting_failure(&["tag", "unhide", "cash/tax"]).contains("parent tag"));
    env.run(["tag", "unhide", "cash"]);
    assert_eq!(list_tag_names(&env), ["cash", "cash/tax", "shown"]);
}

#[test]
fn renaming_back_leaves_no_merge_and_a_merge_can_be_undone() {
    let env = TestEnvironment::with_samples();
    let [(automatic, automatic_files), (target, target_files), ..] = &list_top_tags(&env)[..] else {
        panic!()
    };
    env.run(["tag", "add", "mine/old", "Kitchen/focaccia.txt", &target_files[0]]);
    env.run(["tag", "remove", automatic, &automatic_files[0]]);
    // Another spelling of an automatic tag's phrase.
    let plural = format!("{}s", list_tag_names(&env).iter().rfind(|name| name.ends_with('r')).unwrap());
    env.run(["tag", "add", &plural, "Kitchen/focaccia.txt"]);
    let list_all_tags = || env.run_json(&["list"]).iter().map(|row| row["tags"].clone()).collect::<Vec<_>>();
    let expected = list_all_tags();
    for name in ["mine", automatic, &plural] {
        for (old, new) in [(name, "second"), ("second", "third"), ("third", name)] {
            env.run(["tag", "rename", old, new]);
        }
        assert_eq!((env.run(["tag", "merges"]), &list_all_tags()), (String::new(), &expected), "{name}");
        env.run(["tag", "merge", name, target]);
        assert_eq!(env.run(["tag", "merges"]), format!("{name} -> {target}\n"));
        env.run(["tag", "unmerge", name]);
        assert_eq!((env.run(["tag", "merges"]), &list_all_tags()), (String::new(), &expected), "{name}");
    }
}

#[test]
fn a_rename_neither_exceeds_the_name_limit_nor_nests_a_tag_under_itself() {
    let env = TestEnvironment::with_files(&[("a.txt", "One.")]);
    env.run(["tag", "add", &format!("a/{}", "b".repeat(190)), "a.txt"]);
    let expected = list_tag_names(&env);
    assert!(env.run_expecting_failure(&["tag", "rename", "a", "a longer name"]).contains("at most 200"));
    assert!(env.run_expecting_failure(&["tag", "rename", "a", "A/child"]).contains("under itself"));
    assert_eq!(list_tag_names(&env), expected);
}

#[test]
fn a_removal_counts_the_documents_that_had_the_tag() {
    let env = TestEnvironment::with_files(&[("a.txt", "One."), ("b.txt", "Two.")]);
    env.run(["tag", "add", "mine", "a.txt"]);
    for expected in ["from 1 document\n", "from 0 documents\n"] {
        assert!(get_message(&env, &["tag", "remove", "mine", "a.txt", "b.txt"]).ends_with(expected));
    }
}

#[test]
fn forgetting_a_directory_leaves_no_word_or_file_name() {
    let env = TestEnvironment::new();
    for index in 0..8 {
        let treatment = "The zanzibarquux treatment was given. The zanzibarquux treatment helps the patient.";
        env.write_file(
            format!("../old/{index}.txt"),
            format!("Zanzibarquux treatment\n\n{treatment} Visit {index}."),
        );
        env.write_file(
            format!("{index}.txt"),
            format!("Sourdough bread\n\nBake the sourdough bread hot. Loaf {index}."),
        );
    }
    env.write_file("../old/zanzibarquux.txt", "Deleted early.");
    env.run(["add", ".", "../old"]);
    let topic_id = env.get_row("../old/0.txt")["topics"][0].to_string();
    env.run(["tag", "add", "zanzibarquux/own", "../old/zanzibarquux.txt"]);
    env.run(["tag", "pin", "zanzibarquux"]);
    env.run(["tag", "rename", &env.list_tags("../old/0.txt", "auto").pop().unwrap(), "Health"]);
    env.run(["topic", "move", &topic_id, "0.txt"]);
    env.run(["searches", "save", "Saved", &format!("topic:{topic_id}")]);
    env.run(["tag", "add", "kept", "0.txt"]);
    env.delete_file("../old/zanzibarquux.txt");
    env.update_index();
    env.rename_file("../old", "../new");
    env.run(["move", "../old", "../new"]);
    env.run(["remove", "../new", "--forget-tags"]);
    assert!(!any_file_contains(&env.root.join("library"), b"anzibarquux"));
    assert_eq!(env.search_exact("tag:kept"), ["0.txt"]);
}

#[test]
fn every_edit_can_be_undone_and_redone() {
    let env = TestEnvironment::with_samples();
    let library = env.open_library();
    let documents = library.list_matches(&Default::default()).unwrap();
    let [first_tag, second_tag] = [0, 1].map(|index| library.list_tags().unwrap()[index].name.clone());
    let topic = library.list_topics().unwrap()[0].id;
    let edits = [
        Edit::AddTag { name: "mine".into(), documents: documents[..9].to_vec() },
        Edit::RemoveTag { name: first_tag.clone(), documents: documents.clone() },
        Edit::ColourTags { names: vec![second_tag.clone()], colour: Some("blue".into()) },
        Edit::MergeTags { names: vec![second_tag, "mine".into()], into: "both".into() },
        Edit::PinTags { names: vec!["both".into()], pinned: true },
        Edit::HideTags { names: vec!["both".into()], hidden: true },
        Edit::RenameTopic { topic, name: "Renamed".into() },
        Edit::MoveToTopic { topic, documents: documents[..20].to_vec() },
        Edit::TopicToTag { topic, name: "from topic".into() },
        Edit::SaveSearch { name: "saved".into(), query: "rye".into() },
    ];
    let get_state = || {
        (library.list_tags().unwrap(), library.list_topics().unwrap(), library.list_saved_searches().unwrap())
    };
    let mut states = vec![get_state()];
    for edit in &edits {
        library.apply_edit(edit).unwrap();
        assert_ne!(Some(&get_state()), states.last(), "{edit:?}");
        states.push(get_state());
    }
    for expected in states.iter().rev().skip(1) {
        assert!(library.undo().unwrap().is_some());
        assert_eq!(get_state(), *expected);
    }
    assert_eq!(library.undo().unwrap(), None);
    for expected in &states[1..] {
        assert!(library.redo().unwrap().is_some());
        assert_eq!(get_state(), *expected);
    }
}

#[test]
fn topic_id_name_and_moves_persist_across_reclustering() {
    let env = TestEnvironment::new();
    for directory in ["Kitchen", "Money", "Garden"] {
        env.copy_directory(&Path::new(SAMPLES_DIRECTORY).join(directory), directory.as_ref());
    }
    env.run(["add", "."]);
    let get_topic_id = |file: &str| env.get_row(file)["topics"][0].clone();
    let id = get_topic_id("Kitchen/rye-bread.html");
    env.run(["topic", "rename", &id.to_string(), "Baking"]);
    env.run(["topic", "move", &id.to_string(), "Money/emergency-fund.txt"]);
    env.copy_directory(&Path::new(SAMPLES_DIRECTORY).join("Research"), "Research".as_ref());
    env.run(["update"]);
    assert_eq!(["Kitchen/rye-bread.html", "Money/emergency-fund.txt"].map(get_topic_id), [id.clone(), id]);
    for name in env.search_exact("topic:baking ext:txt OR ext:md OR ext:html") {
        env.write_file(&name, env.read_file(&name) + "\nEdited.\n");
    }
    env.run(["update"]);
    assert_eq!(get_topic_id("Money/emergency-fund.txt"), get_topic_id("Kitchen/rye-bread.html"));
    let topic_files = env.search_exact("topic:baking");
    assert!(
        topic_files.len() > 2 && topic_files.iter().all(|name| !name.starts_with("Research")),
        "{topic_files:?}"
    );
}

#[test]
fn suggestions_are_listed_and_never_applied() {
    let env = TestEnvironment::with_samples();
    env.run(["tag", "add", "bread making", "Kitchen/rye-bread.html", "Kitchen/focaccia.txt"]);
    env.run(["tag", "add", "making bread", "Kitchen/country-loaf.docx"]);
    env.run(["tag", "remove", "bread making", "Kitchen/sourdough-starter.md"]);
    let library = env.open_library();
    let tags_before = library.list_tags().unwrap();
    let suggestions = library.suggest_for_tag("bread making").unwrap();
    assert!(
        suggestions.documents[0].path.contains("Kitchen")
            && suggestions.related.iter().all(|tag| tag.source == TagSource::Auto)
    );
    assert!(
        suggestions
            .documents
            .iter()
            .all(|hit| !hit.path.contains("sourdough-starter") && !hit.path.contains("focaccia"))
    );
    let is_merge_suggested =
        || library.suggest_merges().unwrap().iter().any(|merge| merge.tag.name == "making bread");
    assert!(is_merge_suggested());
    library
        .apply_edit(&Edit::DismissMerge { name: "making bread".into(), into: "bread making".into() })
        .unwrap();
    assert!(!is_merge_suggested() && library.list_tags().unwrap() == tags_before);
}
