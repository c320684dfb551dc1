use crate::support::*;

/// Returns an environment in which `a.txt` is tagged "mine", and the text of that file.
fn create_tagged_environment() -> (TestEnvironment, String) {
    let text = generate_text(1, 12);
    let env = TestEnvironment::with_files(&[("a.txt", &text), ("other.txt", &generate_text(2, 12))]);
    env.run(["tag", "add", "mine", "a.txt"]);
    (env, text)
}

/// Returns `text` with another sentence, and the same dates and numbers.
fn edit_text(text: &str) -> String {
    format!("{text}Remember the receipt.\n")
}

fn format_bill(month: u32, amount: u32) -> String {
    format!(
        "Invoice 10{month}\nDate 03.{month:02}.2024\nAmount due {amount}.50 EUR\n{}",
        generate_text(5, 12)
    )
}

/// Returns a PDF with the lines of `text`, on a page that is turned by `rotation` degrees.
fn create_pdf(text: &str, rotation: u32) -> String {
    let lines: String = text.lines().map(|line| format!("({line}) ' ")).collect();
    let drawing = format!("BT /F 10 Tf 14 TL 50 800 Td {lines}ET");
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        "<</Type/Pages/Kids[3 0 R]/Count 1>>".to_owned(),
        format!(
            "<</Type/Page/Parent 2 0 R/Rotate {rotation}/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>"
        ),
        format!("<</Length {}>>stream\n{drawing}\nendstream", drawing.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".to_owned(),
    ];
    let (mut pdf, mut table) = ("%PDF-1.4\n".to_owned(), "xref\n0 6\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{pdf}{table}trailer<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", pdf.len())
}

/// Tags the first of `versions`, saves each in its place, and returns which of the others have the tag.
fn save_in_place(name: &str, versions: &[&str]) -> Vec<bool> {
    let env = TestEnvironment::with_files(&[(name, versions[0])]);
    env.run(["tag", "add", "mine", name]);
    let save_version = |content: &&str| {
        env.write_file(name, content);
        env.update_index();
        !env.list_tags(name, "user").is_empty()
    };
    versions[1..].iter().map(save_version).collect()
}

fn list_waiting_paths(env: &TestEnvironment) -> Vec<String> {
    env.run_json(&["tag", "waiting"]).iter().map(|row| env.get_relative_path(&row["path"])).collect()
}

#[test]
fn a_document_keeps_its_id_and_tags_through_moves_and_edits() {
    type Change = fn(&TestEnvironment, &str);
    let changes: [(&str, Change); 7] = [
        ("b.txt", |env, _| env.rename_file("a.txt", "b.txt")),
        ("deep/er/a.txt", |env, _| env.rename_file("a.txt", "deep/er/a.txt")),
        ("a.txt", |env, text| env.write_file("a.txt", edit_text(text))),
        ("a.txt", |env, text| {
            env.write_file("a.txt.tmp", edit_text(text));
            env.rename_file("a.txt.tmp", "a.txt");
        }),
        ("moved/b.txt", |env, text| {
            env.rename_file("a.txt", "moved/b.txt");
            env.write_file("moved/b.txt", edit_text(text));
        }),
        ("moved/b.md", |env, text| {
            env.write_file("moved/b.md", edit_text(text));
            env.delete_file("a.txt");
        }),
        ("other.txt", |env, _| {
            env.rename_file("a.txt", "swap");
            env.rename_file("other.txt", "a.txt");
            env.rename_file("swap", "other.txt");
        }),
    ];
    for (expected_path, apply_change) in changes {
        let (env, text) = create_tagged_environment();
        let id = env.get_row("a.txt")["id"].clone();
        apply_change(&env, &text);
        env.update_index();
        assert_eq!(
            (env.search_exact("tag:mine"), env.list_files().len()),
            (vec![expected_path.to_owned()], 2)
        );
        assert_eq!(env.get_row(expected_path)["id"], id, "{expected_path}");
    }
}

#[test]
fn a_move_between_directories_and_a_copy_cause_no_extraction() {
    let (env, text) = create_tagged_environment();
    env.write_file("../second/b.txt", generate_text(3, 3));
    env.run(["add", "../second"]);
    let counters_before = env.get_work_counters();
    env.rename_file("a.txt", "../second/a.txt");
    env.write_file("copy.txt", text);
    env.run(["update"]);
    assert_eq!(env.get_work_counters(), counters_before);
    assert_eq!([env.list_tags("../second/a.txt", "user"), env.list_tags("copy.txt", "user")], [["mine"]; 2]);
    assert_eq!((env.search_exact("is:duplicate").len(), env.list_files().len()), (1, 4));
}

#[test]
fn an_edited_copy_is_only_suggested_while_the_original_exists() {
    let (env, text) = create_tagged_environment();
    env.write_file("a (2).txt", edit_text(&text));
    env.update_index();
    assert_eq!(env.search_exact("tag:mine"), ["a.txt"]);
    assert_eq!(
        env.get_relative_path(&env.run_json(&["tag", "suggest", "mine"])[0]["documents"][0]["path"]),
        "a (2).txt"
    );
    let suggestion = &env.run_json(&["tag", "suggest", "--versions"])[0];
    env.run(["tag", "attach", &suggestion["source"]["id"].to_string(), suggestion["path"].as_str().unwrap()]);
    assert_eq!(env.search_exact("tag:mine"), ["a (2).txt", "a.txt"]);
    assert_eq!(env.run(["tag", "suggest", "--versions"]), "");
}

#[test]
fn an_editable_file_keeps_its_tags_unless_both_versions_are_long_and_unrelated() {
    let (long, unrelated, template) = (generate_text(1, 12), generate_text(2, 12), format_bill(1, 80));
    assert_eq!(
        save_in_place("a.md", &["Buy stamps", "买牛奶", "ซื้อนม", "?", "\n", "", "Call Ida", ""]),
        [true; 7]
    );
    assert_eq!(save_in_place("a.txt", &[&template, &format_bill(2, 90)]), [true]);
    // Neither a blank version in between, nor the tag's absence from the last one, changes that.
    assert_eq!(
        save_in_place("a.txt", &[&long, "", &unrelated, "", &edit_text(&unrelated), &long]),
        [true, false, false, false, true]
    );
}

#[test]
fn a_pdf_or_message_keeps_its_tags_unless_its_dates_or_numbers_change() {
    let (january, february) = (format_bill(1, 80), format_bill(2, 80));
    let [original, turned, annotated, next] =
        [(&*january, 0), (&january, 90), (&format!("{january}Paid on 9.1.2024"), 0), (&february, 0)]
            .map(|(text, rotation)| create_pdf(text, rotation));
    let versions = [&*original, &turned, &annotated, &original[..200], &next, &original];
    assert_eq!(save_in_place("bill.pdf", &versions), [true, true, true, false, true]);
    let [original, flagged, next] = [("", &january), ("X-Flag: seen\n", &january), ("", &format_bill(1, 81))]
        .map(|(header, text)| format!("From: a@example.org\nSubject: Bill\n{header}\n{text}"));
    assert_eq!(save_in_place("bill.eml", &[&original, &flagged, &next]), [true, false]);
}

#[test]
fn a_replaced_scan_is_compared_once_ocr_has_read_it() {
    let scan =
        std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../reader/tests/fixtures/scan.png")).unwrap();
    let env = TestEnvironment::new();
    env.write_file("saved again.png", &scan);
    env.write_file("other.pdf", create_pdf(&format_bill(1, 80), 0));
    env.run(["add", ".", "--pictures"]);
    env.run(["tag", "add", "mine", "saved again.png", "other.pdf"]);
    // Both get the same text, and either may be read first.
    for name in ["saved again.png", "other.pdf"] {
        env.write_file(name, [&scan, name.as_bytes()].concat());
    }
    env.run(["update"]);
    assert_eq!(env.search_exact("tag:mine"), ["saved again.png"]);
    assert_eq!(list_waiting_paths(&env), ["other.pdf"]);
}

#[test]
fn a_moved_file_inherits_only_as_the_single_match_with_the_same_figures() {
    let text = format_bill(1, 80);
    let (edited, edited_again) = (edit_text(&text), edit_text(&edit_text(&text)));
    let cases: [(&[&str], usize); 4] = [
        (&[&edited], 1),
        (&[&edited, &format_bill(2, 80)], 1),
        (&[&format_bill(1, 81)], 0),
        (&[&edited, &edited_again], 0),
    ];
    for (arrivals, expected_count) in cases {
        let env = TestEnvironment::with_files(&[("a.txt", &text)]);
        env.run(["tag", "add", "paid", "a.txt"]);
        env.delete_file("a.txt");
        for (index, text) in arrivals.iter().enumerate() {
            env.write_file(format!("{index}/a.txt"), text);
        }
        env.update_index();
        assert_eq!(env.search_exact("tag:paid"), ["0/a.txt"][..expected_count]);
        assert_eq!(list_waiting_paths(&env), ["a.txt"][expected_count..]);
        env.write_file("restored.txt", &text);
        env.update_index();
        assert_eq!(env.list_tags("restored.txt", "user"), ["paid"]);
    }
}

#[test]
fn each_of_many_moved_bills_from_one_template_finds_its_own_tags() {
    let env = TestEnvironment::new();
    let names: Vec<_> = (0..40).map(|amount| format!("{amount}.txt")).collect();
    for (amount, name) in (0..).zip(&names) {
        env.write_file(name, format_bill(1, amount));
    }
    env.run(["add", ".", "--until", "text"]);
    env.run(["tag", "add", "paid"].into_iter().chain(names[..30].iter().map(String::as_str)));
    for name in &names {
        env.write_file(format!("new/{name}"), edit_text(&env.read_file(name)));
        env.delete_file(name);
    }
    env.update_index();
    let mut expected: Vec<_> = names[..30].iter().map(|name| format!("new/{name}")).collect();
    expected.sort();
    assert_eq!(env.search_exact("tag:paid"), expected);
}

#[test]
fn waiting_decisions_can_be_attached_and_the_attachment_undone() {
    let (env, _) = create_tagged_environment();
    env.delete_file("a.txt");
    env.update_index();
    let library = env.open_library();
    let waiting = library.list_waiting_documents(u32::MAX).unwrap();
    let document = library.find_document(&env.get_path("other.txt")).unwrap().0;
    library.apply_edit(&library::api::Edit::AttachDecisions { source: waiting[0].id, document }).unwrap();
    env.update_index();
    assert_eq!((env.search_exact("tag:mine"), list_waiting_paths(&env)), (vec!["other.txt".into()], vec![]));
    library.undo().unwrap();
    assert_eq!(
        (env.search_exact("tag:mine"), library.list_waiting_documents(u32::MAX).unwrap()),
        (vec![], waiting)
    );
}

#[test]
fn blank_files_are_separate_documents() {
    for content in ["", "\n", "\u{feff}\r\n"] {
        let env = TestEnvironment::with_files(&[("a.txt", content), ("b.txt", content)]);
        env.run(["tag", "add", "mine", "a.txt"]);
        env.rename_file("a.txt", "moved.txt");
        env.update_index();
        env.write_file("a.txt", content);
        env.update_index();
        assert_eq!(
            (env.search_exact("tag:mine"), env.list_files().len()),
            (vec!["moved.txt".into()], 3),
            "{content:?}"
        );
    }
}

#[test]
fn a_changed_extension_gives_a_new_reading() {
    const NOTE: &str = "---\ntitle: Flat lease\n---\nThe rent is due.\n";
    let changes: [fn(&TestEnvironment); 3] = [
        |env| env.rename_file("a.txt", "a.md"),
        |env| {
            env.write_file("a.md", NOTE);
            env.delete_file("a.txt");
        },
        |env| {
            env.write_file("a.md", NOTE);
            env.update_index();
            env.delete_file("a.txt");
        },
    ];
    for apply_change in changes {
        let env = TestEnvironment::with_files(&[("a.txt", NOTE)]);
        env.run(["tag", "add", "mine", "a.txt"]);
        apply_change(&env);
        env.update_index();
        let row = env.get_row("a.md");
        assert_eq!((&row["title"], list_row_tags(&row, "user")), (&"Flat lease".into(), vec!["mine".into()]));
    }
}

#[test]
fn tags_are_restored_when_a_deleted_or_overwritten_document_reappears() {
    let removals: [fn(&TestEnvironment); 2] =
        [|env| env.delete_file("a.txt"), |env| env.write_file("a.txt", generate_text(7, 12))];
    for remove in removals {
        let (env, text) = create_tagged_environment();
        remove(&env);
        env.update_index();
        env.update_index();
        assert_eq!(env.search_exact("tag:mine"), NO_NAMES);
        env.write_file("back.txt", text);
        env.update_index();
        assert_eq!(env.search_exact("tag:mine"), ["back.txt"]);
    }
}

#[test]
fn tags_persist_when_a_partially_written_file_is_indexed() {
    let document = std::fs::read(format!("{SAMPLES_DIRECTORY}/Kitchen/country-loaf.docx")).unwrap();
    for (name, content) in [("a.docx", document), ("a.txt", generate_text(1, 30).into_bytes())] {
        let env = TestEnvironment::new();
        env.write_file(name, &content);
        env.run(["add", ".", "--until", "text"]);
        env.run(["tag", "add", "mine", name]);
        for length in [content.len() / 20, content.len() / 2, content.len()] {
            env.write_file(name, &content[..length]);
            env.update_index();
        }
        assert_eq!(env.list_tags(name, "user"), ["mine"]);
    }
}

#[test]
fn tags_persist_when_a_save_truncates_the_file_first() {
    let (env, text) = create_tagged_environment();
    for content in [String::new(), edit_text(&text)] {
        env.write_file("a.txt", content);
        env.update_index();
    }
    assert_eq!(env.search_exact("tag:mine"), ["a.txt"]);
}

#[test]
fn a_tag_applies_to_the_current_content_of_a_file() {
    let (env, _) = create_tagged_environment();
    env.write_file("other.txt", generate_text(8, 12));
    env.write_file("new.txt", generate_text(9, 12));
    env.run(["tag", "add", "fresh", "other.txt", "new.txt"]);
    env.update_index();
    assert_eq!(env.search_exact("tag:fresh"), ["new.txt", "other.txt"]);
    assert!(env.run_expecting_failure(&["tag", "add", "x", "absent.txt"]).contains("not in the library"));
}
