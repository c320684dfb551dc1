use std::fs;
use std::io::Write;
use std::time::Duration;

use crate::support::*;

#[cfg(unix)]
#[test]
fn files_of_any_name_are_indexed_and_can_be_tagged() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    let names: [&[u8]; 6] =
        [b"caf\xe9.txt", b"[a] #1 100%.txt", b"it's \"so\".txt", b"two\nlines.txt", b"LOUD.TXT", b"-dash.md"];
    let env = TestEnvironment::new();
    for (seed, name) in (0..).zip(names) {
        env.write_file(OsStr::from_bytes(name), format!("Lighthouse. {}", generate_text(seed, 3)));
    }
    env.run(["add", ".", "--until", "text"]);
    for name in names {
        env.run([
            OsStr::new("tag"),
            "add".as_ref(),
            "odd".as_ref(),
            env.get_path(OsStr::from_bytes(name)).as_os_str(),
        ]);
    }
    assert_eq!(env.search_exact("lighthouse tag:odd").len(), names.len());
    let library = env.open_library();
    assert!(
        library
            .list_matches(&Default::default())
            .unwrap()
            .into_iter()
            .all(|id| library.get_path(id).unwrap().is_file())
    );
}

#[cfg(unix)]
#[test]
fn symlinks_and_nested_source_directories_index_each_file_once() {
    let env = TestEnvironment::new();
    env.write_file("inner/a.txt", generate_text(1, 3));
    env.write_file("b.txt", generate_text(2, 3));
    std::os::unix::fs::symlink(env.get_path(""), env.get_path("inner/loop")).unwrap();
    std::os::unix::fs::symlink(env.get_path("b.txt"), env.get_path("link.txt")).unwrap();
    fs::hard_link(env.get_path("b.txt"), env.get_path("hard.txt")).unwrap();
    env.run(["add", "inner", ".", "inner/loop", "--until", "text"]);
    assert_eq!(env.list_files(), ["b.txt", "hard.txt", "inner/a.txt"]);
    assert_eq!(env.run_json(&["status"])[0]["documents"], 2);
    env.run(["remove", "inner"]);
    assert_eq!(env.list_files().len(), 3);
}

#[test]
fn default_and_user_exclusion_patterns_are_applied() {
    let names = [
        ".git/a.txt",
        "node_modules/a/b.md",
        "~$draft.docx",
        "a.pdf.crdownload",
        "a.pdf.part",
        ".a.pdf.icloud",
        "photo.jpg",
        "drafts/a.txt",
        "kept.txt",
    ];
    let env = TestEnvironment::with_files(&names.map(|name| (name, name)));
    assert_eq!(env.list_files(), ["drafts/a.txt", "kept.txt"]);
    env.run(["add", ".", "--exclude", "drafts/", "--until", "text"]);
    env.run(["add", ".", "--until", "text"]);
    assert_eq!(env.list_files(), ["kept.txt"]);
    env.run(["add", ".", "--exclude", "", "--pictures", "--until", "text"]);
    assert_eq!(env.list_files(), ["drafts/a.txt", "kept.txt", "photo.jpg"]);
}

#[test]
fn the_format_of_a_file_without_an_extension_is_detected_from_its_content() {
    let env = TestEnvironment::new();
    let pdf = fs::read(format!("{SAMPLES_DIRECTORY}/Kitchen/why-loaves-fail.pdf")).unwrap();
    let names = ["Dr. Smith's letter", "Scan 2021.03.04", "download"];
    let temporary_names = ["loaves.pdf.part", "loaves.pdf.!qB", "loaves.pdf.bc!", "loaves.pdf~"];
    for name in names.iter().chain(&temporary_names) {
        env.write_file(name, &pdf);
    }
    env.write_file("Makefile", "all: loaves");
    env.run(["add", ".", "--until", "text"]);
    assert_eq!(
        (env.list_files(), env.search_exact("underproofed").len()),
        (names.map(String::from).to_vec(), 1)
    );
}

#[test]
fn a_file_that_is_still_being_written_is_read_after_the_last_write() {
    let env = TestEnvironment::new();
    let mut file = fs::File::create(env.get_path("growing.txt")).unwrap();
    writeln!(file, "{}", generate_text(1, 2)).unwrap();
    let mut child = env.build_command(["add", ".", "--until", "text"]).spawn().unwrap();
    for seed in 0..20 {
        writeln!(file, "{}", generate_text(seed, 2)).unwrap();
        std::thread::sleep(Duration::from_millis(20));
    }
    writeln!(file, "Lighthouse.").unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(env.search_exact("lighthouse"), ["growing.txt"]);
}

/// Returns an environment that follows `disk`, whose one file has the tag `mine`.
fn create_followed_disk() -> TestEnvironment {
    let env = TestEnvironment::new();
    env.write_file("disk/a.txt", "The lighthouse keeper.");
    env.run(["add", "disk"]);
    env.run(["tag", "add", "mine", "disk/a.txt"]);
    env
}

#[test]
fn a_directory_that_is_missing_or_on_another_volume_is_offline_and_not_deleted() {
    let env = create_followed_disk();
    let counters_before = env.get_work_counters();
    // What is created at the path from now on is on another volume than the recorded one.
    env.execute_sql("UPDATE directories SET root_volume_id = root_volume_id + 1");
    env.rename_file("disk", "unplugged");
    let create_mount_point = || fs::create_dir(env.get_path("disk")).unwrap();
    let transitions: [&dyn Fn(); 3] =
        [&|| {}, &create_mount_point, &|| env.write_file("disk/other.txt", "Another disk.")];
    for apply_transition in transitions {
        apply_transition();
        env.run(["update"]);
        assert_eq!(env.search_exact("lighthouse is:offline tag:mine"), ["disk/a.txt"]);
        assert_eq!(env.list_files().len(), 1);
    }
    fs::remove_dir_all(env.get_path("disk")).unwrap();
    env.rename_file("unplugged", "disk");
    env.run(["update"]);
    assert_eq!((env.search_exact("is:ready tag:mine").len(), env.get_work_counters()), (1, counters_before));
}

#[test]
fn a_directory_that_is_emptied_or_created_again_on_its_volume_is_online() {
    let env = create_followed_disk();
    let assert_online_with = |expected: &[&str]| {
        env.update_index();
        assert_eq!(env.run_json(&["status"])[0]["folders"][0]["offline"], false);
        assert_eq!(env.list_files(), expected);
    };
    env.delete_file("disk/a.txt");
    assert_online_with(&[]);
    env.write_file("disk/b.txt", "A windmill.");
    assert_online_with(&["disk/b.txt"]);
    fs::remove_dir_all(env.get_path("disk")).unwrap();
    env.update_index();
    assert_eq!(env.search_exact("is:offline"), ["disk/b.txt"]);
    env.write_file("disk/c.txt", "The lighthouse keeper.");
    assert_online_with(&["disk/c.txt"]);
    assert_eq!(env.list_tags("disk/c.txt", "user"), ["mine"]);
}

#[test]
fn files_of_a_volume_inside_a_directory_are_offline_until_it_returns_or_is_excluded() {
    let env = TestEnvironment::with_files(&[("disk/a.txt", "A lighthouse."), ("b.txt", "A windmill.")]);
    let unmount_volume = || {
        env.execute_sql("UPDATE locations SET nested_volume_id = 1 WHERE CAST(path AS TEXT) LIKE '%a.txt'");
        env.rename_file("disk", "../unplugged");
        env.update_index();
        assert_eq!(env.search_exact("lighthouse is:offline"), ["disk/a.txt"]);
    };
    let counters_before = env.get_work_counters();
    env.delete_file("b.txt");
    unmount_volume();
    assert_eq!(env.list_files(), ["disk/a.txt"]);
    env.rename_file("../unplugged", "disk");
    env.update_index();
    assert_eq!(env.search_exact("lighthouse -is:offline"), ["disk/a.txt"]);
    assert_eq!(env.get_work_counters(), counters_before);
    unmount_volume();
    env.run(["add", ".", "--exclude", "disk/", "--until", "text"]);
    assert_eq!(env.list_files(), NO_NAMES);
}

#[cfg(target_os = "linux")]
#[test]
fn an_unreadable_directory_is_listed_and_keeps_its_documents() {
    use std::os::unix::fs::PermissionsExt;

    use serde_json::json;

    let env = TestEnvironment::with_files(&[("taxes/a.txt", "A lighthouse."), ("b.txt", "A windmill.")]);
    let update_with_mode = |mode| {
        fs::set_permissions(env.get_path("taxes"), fs::Permissions::from_mode(mode)).unwrap();
        let mut command = env.build_command(NO_NAMES);
        if platform::process::is_root_user() {
            // Without these capabilities, permissions bind the superuser too.
            command = std::process::Command::new("setpriv");
            command.args(["--bounding-set=-dac_override,-dac_read_search", EXECUTABLE_PATH]);
        }
        command.args(["update", "--until", "text", "--library"]).arg(env.root.join("library"));
        let output = command.output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{stderr}");
        stderr
    };
    assert!(update_with_mode(0).contains("taxes: skipped"));
    let expected = json!({"path": env.get_path("taxes"), "reason": "unreadable"});
    assert_eq!(env.run_json(&["list", "--skipped"]), [expected]);
    assert_eq!(env.run_json(&["status"])[0]["skipped"], json!({"unreadable": 1}));
    assert_eq!(env.search_exact("lighthouse"), ["taxes/a.txt"]);

    assert!(!update_with_mode(0o755).contains("kipped"));
    assert_eq!(env.run(["list", "--skipped"]), "");
    assert_eq!(env.run_json(&["status"])[0]["skipped"], json!({}));
}

#[test]
fn updating_one_file_does_not_wait_for_another_that_is_being_written() {
    let env = TestEnvironment::with_files(&[("a.txt", "A lighthouse.")]);
    env.write_file("new.txt", "A windmill.");
    let (library, growing_file) = (env.open_library(), fs::File::create(env.get_path("log.txt")).unwrap());
    // Each scan is reported just before it starts, and so finds a file that has just been written to.
    library
        .update_files(&[env.get_path("new.txt")], &|_| writeln!(&growing_file, "A line.").unwrap())
        .unwrap();
    assert_eq!(env.list_files(), ["a.txt", "new.txt"]);
    library.update_files(&[env.get_path("log.txt")], &|_| {}).unwrap();
    assert_eq!(env.search_exact("line"), ["log.txt"]);
}

#[test]
fn move_changes_the_path_of_a_source_directory() {
    let env = TestEnvironment::new();
    env.write_file("old/a.txt", generate_text(1, 5));
    env.run(["add", "old"]);
    env.run(["tag", "add", "mine", "old/a.txt"]);
    let counters_before = env.get_work_counters();
    env.rename_file("old", "new");
    env.run(["update"]);
    env.run(["move", "old", "new"]);
    assert_eq!(
        (env.search_exact("tag:mine is:ready"), env.list_files().len(), env.get_work_counters()),
        (vec!["new/a.txt".into()], 1, counters_before)
    );
}

#[test]
fn removing_a_directory_purges_its_text_and_retains_user_tags() {
    let env = TestEnvironment::new();
    env.write_file("kept/a.txt", generate_text(1, 5));
    for seed in 0..3 {
        env.write_file(
            format!("private/{seed}.txt"),
            format!("Zymurgist fees\n\nThe zymurgist was paid. {}", generate_text(seed + 2, 2)),
        );
    }
    let library_directory = env.root.join("library");
    for (remove_arguments, expected_tags) in
        [(&["remove", "private"][..], &["mine"][..]), (&["remove", "private", "--forget-tags"], &[])]
    {
        env.run(["add", "kept", "private"]);
        env.run(["tag", "add", "mine", "private/0.txt"]);
        assert!(any_file_contains(&library_directory, b"ymurgist"));
        env.run(remove_arguments);
        assert!(
            !any_file_contains(&library_directory, b"ymurgist")
                && !any_file_contains(&library_directory, b"3zym")
                && !any_file_contains(&library_directory, b"1zym")
        );
        assert_eq!(env.list_files(), ["kept/a.txt"]);
        env.run(["add", "private", "--until", "text"]);
        assert_eq!(env.list_tags("private/0.txt", "user"), expected_tags);
    }
}

#[test]
fn a_directory_is_purged_when_the_model_is_unavailable() {
    let env = TestEnvironment::with_samples();
    for seed in 0..3 {
        env.write_file(format!("../private/{seed}.txt"), format!("Zymurgist fees, part {seed}."));
    }
    env.run(["add", "../private"]);
    assert_success(env.run_without_model(&["remove", "../private"]));
    assert!(!any_file_contains(&env.root.join("library"), b"ymurgist"));
    env.run(["update"]);
    assert!(!env.run_json(&["tags"]).is_empty());
}

#[cfg(unix)]
#[test]
fn library_files_are_accessible_only_to_their_owner() {
    use std::os::unix::fs::PermissionsExt;
    let env = TestEnvironment::with_files(&[("a.txt", "A secret.")]);
    let _library = env.open_library();
    let directory = env.root.join("library");
    for path in
        fs::read_dir(&directory).unwrap().map(|entry| entry.unwrap().path()).chain([directory.clone()])
    {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}
