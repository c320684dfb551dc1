//! No kill, damage or full disk loses a decision.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Seek, SeekFrom, Write};
use std::process::Stdio;
use std::time::Instant;

use crate::support::*;

/// Returns an environment with `file_count` files named by their index, which all have the tag "mine".
fn create_tagged_environment(file_count: u64) -> TestEnvironment {
    let env = TestEnvironment::new();
    let names: Vec<_> = (0..file_count).map(|index| format!("{index}.txt")).collect();
    for (seed, name) in (0..).zip(&names) {
        env.write_file(name, generate_text(seed, 20));
    }
    env.run(["add", ".", "--until", "text"]);
    env.run(["tag", "add", "mine"].into_iter().chain(names.iter().map(String::as_str)));
    env
}

fn destroy_database(env: &TestEnvironment) {
    fs::write(env.get_database_path(), "damaged").unwrap();
}

fn get_count_from_environment(variable: &str, default: usize) -> usize {
    std::env::var(variable).map_or(default, |value| value.parse().unwrap())
}

/// `CATCHWORD_KILLS` sets the number of kills. The backup of the larger library has a journal.
#[test]
fn a_kill_amid_tag_edits_loses_no_acknowledged_decision() {
    let mut rng = fastrand::Rng::with_seed(3);
    for env in [2, 300].map(create_tagged_environment) {
        let start_time = Instant::now();
        env.run(["tag", "add", "timed", "1.txt"]);
        let (edit_duration, mut acknowledged) = (start_time.elapsed(), BTreeSet::new());
        for index in 0..get_count_from_environment("CATCHWORD_KILLS", 20) {
            let name = format!("acknowledged{index}");
            env.run(["tag", "add", &name, "0.txt"]);
            acknowledged.insert(name);
            let mut child = env
                .build_command(["tag", "add", &format!("killed{index}"), "0.txt"])
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(edit_duration.mul_f32(rng.f32()));
            child.kill().unwrap();
            acknowledged.extend(child.wait().unwrap().success().then(|| format!("killed{index}")));
        }
        assert_eq!(env.execute_sql("PRAGMA integrity_check"), ["ok"]);
        let before_rebuild = BTreeSet::from_iter(env.list_tags("0.txt", "user"));
        assert!(before_rebuild.is_superset(&acknowledged) && !env.root.join("library/copies").exists());
        destroy_database(&env);
        assert_eq!(BTreeSet::from_iter(env.list_tags("0.txt", "user")), before_rebuild);
    }
}

/// `CATCHWORD_DAMAGED_TREES` sets how many tables and indexes are damaged; those of the decisions come first.
#[test]
fn damage_to_any_table_or_index_loses_no_decision_while_watch_runs() {
    let template = create_tagged_environment(6);
    template.run(["update"]);
    let mut trees =
        template.execute_sql("SELECT rootpage || ' ' || name FROM sqlite_schema WHERE rootpage > 0");
    fastrand::Rng::with_seed(4).shuffle(&mut trees);
    trees.sort_by_key(|tree| !tree.contains(" decisions"));
    trees.truncate(get_count_from_environment("CATCHWORD_DAMAGED_TREES", 5));
    fs::rename(template.root.join("library"), template.root.join("template")).unwrap();
    let (env, page_size) = (template, 8_192);
    // Zeros at a page's end leave it well-formed, and can pass for missing rows.
    let damages = [(0, vec![0xff; page_size]), (page_size - 512, vec![0; 512])];
    for (tree, (offset, bytes)) in
        trees.iter().flat_map(|tree| damages.iter().map(move |damage| (tree, damage)))
    {
        env.copy_directory(&env.root.join("template"), "../library".as_ref());
        let mut watch = ChildGuard(env.build_command(["watch"]).stderr(Stdio::piped()).spawn().unwrap());
        // Its first message follows the opening of the library.
        std::io::Read::read_exact(watch.0.stderr.as_mut().unwrap(), &mut [0]).unwrap();
        let page: usize = tree.split(' ').next().unwrap().parse().unwrap();
        let mut file = fs::File::options().write(true).open(env.get_database_path()).unwrap();
        file.seek(SeekFrom::Start(((page - 1) * page_size + offset) as u64)).unwrap();
        file.write_all(bytes).unwrap();

        env.write_file("new.txt", "A zeppelin.");
        env.run(["tag", "add", "later", "0.txt", "new.txt"]);
        env.update_index();
        env.write_file("newer.txt", "A lighthouse.");
        wait_until(tree, || env.search_exact("lighthouse") == ["newer.txt"]);
        assert_eq!(env.run(["export", "-"]).matches("\"name\": \"mine\"").count(), 6, "{tree}");
        assert_eq!(
            (env.search_exact("tag:mine").len(), env.search_exact("tag:later").len()),
            (6, 2),
            "{tree}"
        );
        drop(watch);
        destroy_database(&env);
        assert_eq!(
            (env.search_exact("tag:mine").len(), env.search_exact("tag:later").len()),
            (6, 2),
            "{tree}"
        );
        fs::remove_dir_all(env.root.join("library")).unwrap();
        env.delete_file("new.txt");
        env.delete_file("newer.txt");
    }
}

#[test]
fn a_changed_byte_in_a_decision_is_noticed() {
    let env = create_tagged_environment(1);
    let mut bytes = fs::read(env.get_database_path()).unwrap();
    let position = bytes.windows(13).position(|window| window == b"minemineadded").unwrap();
    bytes[position + 4] = b'n';
    fs::write(env.get_database_path(), bytes).unwrap();
    assert!(env.run(["export", "-"]).contains("\"name\": \"mine\""));
}

#[test]
fn a_missing_stale_or_unreadable_backup_is_written_again() {
    let env = create_tagged_environment(1);
    let (path, stale) = (env.root.join("library/decisions.json"), env.read_file("../library/decisions.json"));
    env.run(["tag", "add", "newer", "0.txt"]);
    for content in [None, Some(&*stale), Some("{")] {
        content.map_or_else(|| fs::remove_file(&path), |content| fs::write(&path, content)).unwrap();
        env.run(["status"]);
        destroy_database(&env);
        assert_eq!(env.list_tags("0.txt", "user"), ["mine", "newer"]);
    }
}

#[test]
fn an_older_database_takes_the_decisions_of_a_newer_backup() {
    let env = create_tagged_environment(1);
    let older = fs::read(env.get_database_path()).unwrap();
    env.run(["tag", "add", "newer", "0.txt"]);
    fs::write(env.get_database_path(), older).unwrap();
    assert_eq!(env.list_tags("0.txt", "user"), ["mine", "newer"]);
}

#[test]
fn an_edit_of_a_large_library_only_appends_to_the_backup() {
    let env = create_tagged_environment(300);
    let snapshot = env.read_file("../library/decisions.json");
    env.run(["tag", "add", "first", "0.txt", "1.txt"]);
    env.run(["tag", "rename", "first", "second"]);
    env.run(["tag", "remove", "mine", "2.txt"]);
    assert!(env.read_file("../library/decisions.json") == snapshot);
    assert!(env.read_file("../library/decisions.journal").len() < snapshot.len() / 10);
    let expected = env.run(["export", "-"]);
    destroy_database(&env);
    let sort_lines = |export: &str| {
        export.lines().map(|line| line.trim_end_matches(',').to_owned()).collect::<BTreeSet<_>>()
    };
    assert_eq!(sort_lines(&env.run(["export", "-"])), sort_lines(&expected));
    assert_eq!((env.search_exact("tag:mine").len(), env.search_exact("tag:second").len()), (299, 2));
}

#[test]
fn an_undecodable_value_is_computed_again_without_a_rebuild() {
    let env = create_tagged_environment(3);
    env.run(["add", ".", "--exclude", "*.csv"]);
    let get_state =
        || (env.search_exact("is:ready harbour"), env.run_json(&["status"])[0]["folders"].clone());
    let expected = get_state();
    for statement in [
        "UPDATE text_chunks SET data = x'04000000ff' WHERE rowid = (SELECT min(rowid) FROM text_chunks)",
        "UPDATE extractions SET keyphrases = x'ff'",
        "UPDATE vectors SET data = x'ff'",
        "UPDATE directories SET options = '[7'",
        "UPDATE state SET value = '?' WHERE name NOT IN ('backup', 'restored')",
    ] {
        env.execute_sql(statement);
        env.run(["search", "harbour"]);
        env.run(["related", "0.txt"]);
        env.run(["update"]);
        assert_eq!(get_state(), expected, "{statement}");
        assert!(!env.root.join("library/copies").exists(), "{statement}");
    }
}

/// A file size limit makes writes fail as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_allows_search_and_export_and_reports_edits_truly() {
    let env = create_tagged_environment(3);
    let run_limited = |block_count: u32, arguments: &str| {
        let script =
            format!("trap '' XFSZ; ulimit -f {block_count}; exec \"$0\" {arguments} --library ../library");
        std::process::Command::new("sh")
            .args(["-c", &script, EXECUTABLE_PATH])
            .current_dir(env.get_path(""))
            .output()
            .unwrap()
    };
    assert_eq!(assert_success(run_limited(0, "export -")), env.run(["export", "-"]));
    assert!(assert_success(run_limited(0, "search --exact tag:mine")).contains("2.txt"));
    for block_count in [0, 8, 64, 128, 256, 4_096] {
        let name = format!("tag{block_count}");
        let is_acknowledged = run_limited(block_count, &format!("tag add {name} 0.txt")).status.success();
        assert_eq!(env.list_tags("0.txt", "user").contains(&name), is_acknowledged, "{name}");
        assert_eq!(env.read_file("../library/decisions.json").contains(&name), is_acknowledged, "{name}");
    }
}

#[test]
fn a_failed_purge_blocks_no_indexing_and_is_finished_later() {
    let env = create_tagged_environment(1);
    env.write_file("../secret/a.txt", "Zanzibarquux");
    env.run(["add", "../secret", "--until", "text"]);
    // A directory cannot be replaced by the snapshot that a purge writes.
    env.delete_file("../library/decisions.json");
    let library = env.open_library();
    env.delete_file("../library/decisions.json");
    env.write_file("../library/decisions.json/obstacle", "");
    assert!(library.remove_directory_at(&env.root.join("secret"), false).is_err());
    env.write_file("new.txt", "A zeppelin.");
    library.update(library::api::Stage::Text, &|_| {}).unwrap();
    drop(library);
    fs::remove_dir_all(env.root.join("library/decisions.json")).unwrap();
    env.run(["remove", "../secret"]);
    assert_eq!(env.search_exact("zeppelin"), ["new.txt"]);
    assert!(!any_file_contains(&env.root.join("library"), b"anzibarquux"));
}
