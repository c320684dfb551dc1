use library::api::Edit;
use serde_json::json;

use crate::support::*;

fn create_environment() -> TestEnvironment {
    TestEnvironment::with_files(&[
        ("a.txt", "A lighthouse."),
        ("b.txt", "Another lighthouse."),
        ("c.txt", "A windmill."),
    ])
}

#[test]
fn a_rule_tags_present_and_later_matches_except_removals() {
    let env = create_environment();
    env.run(["rule", "add", "coast/lights", "lighthouse"]);
    assert_eq!(env.list_tags("a.txt", "rule"), ["coast/lights"]);
    env.run(["tag", "remove", "coast/lights", "b.txt"]);
    env.run(["tag", "rename", "coast", "sea"]);
    env.write_file("a.txt", "No longer.");
    env.write_file("later.txt", "A new lighthouse.");
    env.update_index();
    env.run(["metadata", "set", "note", "Near the lighthouse", "c.txt"]);
    assert_eq!(env.search_exact("tag:sea"), ["c.txt", "later.txt"]);
    assert_eq!(
        env.run_json(&["rules"]),
        [json!({"tag": "sea/lights", "query": "lighthouse", "documents": 2})]
    );

    std::fs::write(env.get_database_path(), "damaged").unwrap();
    assert_eq!(env.search_exact("tag:sea"), ["c.txt", "later.txt"]);
    env.run(["tag", "add", "sea/lights", "c.txt"]);
    env.run(["rule", "remove", "sea/lights"]);
    assert_eq!(env.search_exact("tag:sea"), ["c.txt"]);
    assert!(env.run_expecting_failure(&["rule", "remove", "sea/lights"]).contains("no rule"));
}

#[test]
fn a_rule_does_not_see_the_tags_of_rules() {
    let env = create_environment();
    env.run(["tag", "add", "done", "a.txt"]);
    env.run(["rule", "add", "inbox", "is:untagged"]);
    env.run(["rule", "add", "done", "-tag:done name:b"]);
    for _ in 0..2 {
        env.update_index();
        assert_eq!(
            [env.search_exact("tag:inbox"), env.search_exact("tag:done")],
            [["b.txt", "c.txt"], ["a.txt", "b.txt"]]
        );
    }
}

#[test]
fn rules_apply_in_the_background_and_can_be_undone() {
    let env = create_environment();
    let library = env.open_library();
    library.apply_edit(&Edit::AddRule { tag: "mills".into(), query: "windmill".into() }).unwrap();
    let _indexer = library.start_background_indexer(|_| {});
    env.write_file("later.txt", "Another windmill.");
    wait_until("the new file's tag", || env.search_exact("tag:mills") == ["c.txt", "later.txt"]);
    library.undo().unwrap();
    assert_eq!(env.search_exact("tag:mills"), NO_NAMES);
}
