use std::collections::BTreeMap;
use std::path::Path;

use crate::support::*;

fn run_saved_searches(env: &TestEnvironment) -> BTreeMap<String, Vec<String>> {
    let run_search = |search: &serde_json::Value| {
        (search["name"].as_str().unwrap().to_owned(), env.search_exact(search["query"].as_str().unwrap()))
    };
    env.run_json(&["searches"]).iter().map(run_search).collect()
}

#[test]
fn saved_searches_follow_renames_imports_and_rebuilds() {
    let env = TestEnvironment::new();
    // In two steps, so that ids differ from those of a library that is built at once.
    for directories in [["Money", "Kitchen"], ["Garden", "House"]] {
        for directory in directories {
            env.copy_directory(&Path::new(SAMPLES_DIRECTORY).join(directory), directory.as_ref());
        }
        env.run(["add", "."]);
    }
    env.run(["tag", "add", "home/old bills", "House/energy-bills.txt"]);
    let row = env.get_row("Kitchen/rye-bread.html");
    let topic = env.run_json(&["topics"]).into_iter().find(|topic| topic["id"] == row["topics"][0]).unwrap();
    let queries = [
        format!("topic:\"{}#{}\" name:rye", topic["name"].as_str().unwrap(), topic["id"]),
        format!("id:{}", row["id"]),
        "tag:(\"home/old bills\" OR other)".into(),
    ];
    for (index, query) in queries.iter().enumerate() {
        env.run(["searches", "save", &index.to_string(), query]);
    }
    let expected = run_saved_searches(&env);
    assert!(expected.values().all(|paths| paths.len() == 1), "{expected:?}");

    env.run(["tag", "rename", "home", "flat"]);
    env.run(["topic", "rename", &topic["id"].to_string(), "Baking"]);
    assert_eq!(run_saved_searches(&env), expected);
    std::fs::write(env.get_database_path(), "damaged").unwrap();
    assert_eq!(run_saved_searches(&env), expected);
    env.run(["export", "../export.json"]);
    std::fs::remove_dir_all(env.root.join("library")).unwrap();
    env.run(["add", "."]);
    env.run(["import", "../export.json"]);
    assert_eq!(run_saved_searches(&env), expected);
}

#[test]
fn a_saved_search_follows_a_moved_directory() {
    let env = TestEnvironment::new();
    env.write_file("../old/inner/a.txt", "One.");
    env.write_file("../old/b.txt", "Two.");
    env.run(["add", "../old", "--until", "text"]);
    env.run(["searches", "save", "Inner", &format!("path:{}", env.root.join("old/inner/").display())]);
    env.rename_file("../old", "../new place");
    env.run(["move", "../old", "../new place", "--until", "text"]);
    assert_eq!(run_saved_searches(&env)["Inner"], ["new place/inner/a.txt"]);
}

#[test]
fn ids_in_an_export_of_the_first_release_select_nothing_else() {
    let env = TestEnvironment::with_samples();
    let (topics, export) = (env.run_json(&["topics"]), include_str!("export-1.json"));
    let mut export: serde_json::Value = serde_json::from_str(export).unwrap();
    let name = topics[0]["name"].as_str().unwrap();
    let queries = [
        format!("topic:\"{name}#{}\"", topics[1]["id"]),
        format!("topic:e#{}", topics[1]["id"]),
        "id:1,2".into(),
    ];
    let to_decision = |(index, query)| serde_json::json!({"kind": "search", "subject": index, "name": index, "value": query});
    export["decisions"] = ["a", "b", "c"].into_iter().zip(queries).map(to_decision).collect();
    env.write_file("../export.json", export.to_string());
    env.run(["import", "../export.json"]);
    let expected = [env.search_exact(&format!("topic:{}", topics[0]["id"])), vec![], vec![]];
    assert_eq!(Vec::from_iter(run_saved_searches(&env).into_values()), expected);
}
