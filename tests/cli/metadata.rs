use library::api::{Edit, MetadataField};
use serde_json::{Value, json};

use crate::support::*;

fn format_bill(issuer: &str, date: &str, amount: &str) -> String {
    format!(
        "{issuer}\nAm Wehr 4\n34117 Kassel\n\nFrau\nIda Brandt\nLindenweg 9\n34119 Kassel\n\n\
         Rechnungsdatum: {date}\nKundennummer: 48113\n\nIhre Wasserrechnung\n\nSehr geehrte Frau Brandt, lieber Ole,\n\
         für das gelieferte Trinkwasser und die Miete des Zählers berechnen wir Ihnen den folgenden Betrag.\n\n\
         Rechnungsbetrag: {amount} EUR\n\nMit freundlichen Grüßen\n{issuer}\n"
    )
}

fn create_environment() -> TestEnvironment {
    TestEnvironment::with_files(&[
        ("a.txt", &format_bill("Fuldatal Wasser GmbH", "14.03.2022", "84,20")),
        ("b.txt", &format_bill("Fuldatal Wasser GmbH", "15.06.2023", "100,00")),
        ("c.txt", &format_bill("FULDATAL WASSER GmbH", "13.09.2023", "1.249,50")),
        ("Canoe trip.md", "## Packing\n\nPaddles, a tarp and matches.\n"),
    ])
}

fn get_fields<const N: usize>(env: &TestEnvironment, name: &str, fields: [&str; N]) -> Value {
    let row = env.get_row(name);
    fields.iter().map(|field| row[field].clone()).collect()
}

#[test]
fn list_text_and_search_give_the_same_metadata() {
    let env = create_environment();
    let rows = [
        env.get_row("a.txt"),
        env.run_json(&["text", "a.txt"]).remove(0),
        env.run_json(&["search", "year:2022"])[0]["results"][0].clone(),
    ];
    for row in rows {
        let actual =
            ["title", "date", "date_source", "type", "issuer", "amount", "currency"].map(|field| &row[field]);
        assert_eq!(
            actual,
            [
                "Ihre Wasserrechnung",
                "2022-03-14",
                "content",
                "invoice",
                "Fuldatal Wasser GmbH",
                "84.20",
                "EUR"
            ]
        );
    }
    assert_eq!(env.get_row("c.txt")["issuer"], "Fuldatal Wasser GmbH");
    assert_eq!(
        get_fields(&env, "Canoe trip.md", ["title", "date_source", "issuer"]),
        json!(["Canoe trip", "file", null])
    );
}

#[test]
fn metadata_fields_filter() {
    let env = create_environment();
    let cases: [(&str, &[&str]); 9] = [
        ("from:fuldatal year:2023 type:invoice", &["b.txt", "c.txt"]),
        ("year:2021..2022", &["a.txt"]),
        ("amount:>100", &["c.txt"]),
        ("amount:84,20 OR amount:100", &["a.txt", "b.txt"]),
        ("type:md", &["Canoe trip.md"]),
        ("to:brandt before:2023", &["a.txt"]),
        ("from:brandt", &[]),
        ("added:>2020 -from:wasser folder:docs", &["Canoe trip.md"]),
        ("added:<2020", &[]),
    ];
    for (query, expected) in cases {
        assert_eq!(env.search_exact(query), expected, "{query}");
    }
}

#[test]
fn a_letters_boilerplate_is_searchable_but_in_no_keyphrase_or_snippet() {
    let env = create_environment();
    env.run(["update"]);
    assert_eq!(env.search_exact("Lindenweg").len(), 3);
    let shown = [
        env.get_row("a.txt")["keyphrases"].to_string(),
        env.run_json(&["extract", "a.txt"])[0]["keyphrases"].to_string(),
        env.run_json(&["search", "year:2022"])[0]["results"][0]["snippet"].to_string(),
    ];
    for text in shown {
        assert!(
            text.contains("Trinkwasser")
                && ["Lindenweg", "Kassel", "geehrte", "Grüßen"].iter().all(|word| !text.contains(word)),
            "{text}"
        );
    }
}

#[test]
fn corrections_are_searchable_and_outlast_edits_and_rebuilds() {
    let env = create_environment();
    let corrections = [
        ("title", "Zeppelin bill", "title:zeppelin"),
        ("date", "1960", "year:1960"),
        ("type", "Receipt", "type:receipt"),
        ("amount", "-7,50 CHF", "amount:<0"),
        ("authors", "Ada Byron; Kurt Gödel", "author:godel"),
        ("issuer", "Harbour Office", "from:harbour office"),
        ("note", "Disputed\nby telephone", "note:disputed telephone"),
    ];
    for (field, value, _) in corrections {
        env.run(["metadata", "set", field, value, "a.txt"]);
    }
    let changes: [fn(&TestEnvironment); 3] = [
        |_| {},
        |env| {
            env.write_file("a.txt", env.read_file("a.txt") + "\nBezahlt.");
            env.update_index();
        },
        |env| std::fs::write(env.get_database_path(), "damaged").unwrap(),
    ];
    for apply_change in changes {
        apply_change(&env);
        for (_, _, query) in corrections {
            assert_eq!(env.search_exact(query), ["a.txt"], "{query}");
        }
        let expected = json!(["1960", "user", "-7.50", "CHF", ["Ada Byron", "Kurt Gödel"]]);
        assert_eq!(
            get_fields(&env, "a.txt", ["date", "date_source", "amount", "currency", "authors"]),
            expected
        );
    }
    env.run(["metadata", "reset", "title", "a.txt"]);
    env.run(["metadata", "set", "amount", "", "a.txt", "b.txt"]);
    assert_eq!(
        (env.search_exact("zeppelin"), env.search_exact("amount:..9999")),
        (vec![], vec!["c.txt".into()])
    );
    for (field, value) in [("date", "03/04/2021"), ("type", "bill of fare"), ("amount", "much")] {
        assert!(env.run_expecting_failure(&["metadata", "set", field, value, "a.txt"]).contains(value));
    }
}

#[test]
fn a_renamed_issuer_holds_for_later_documents_and_can_be_undone() {
    let env = create_environment();
    let list_issuers = || {
        ["a.txt", "c.txt", "later.txt"].map(|name| env.get_row(name)["issuer"].as_str().unwrap().to_owned())
    };
    env.run(["metadata", "set", "issuer", "Fuldatal", "a.txt"]);
    env.write_file("later.txt", format_bill("Fuldatal Wasser GmbH", "15.01.2024", "12,00"));
    env.update_index();
    assert_eq!(list_issuers(), ["Fuldatal"; 3]);

    let library = env.open_library();
    library.apply_edit(&Edit::RenameIssuer { old: "fuldatal".into(), new: "Water".into() }).unwrap();
    assert_eq!(list_issuers(), ["Water"; 3]);
    library.undo().unwrap();
    assert_eq!(list_issuers(), ["Fuldatal"; 3]);
    let documents = vec![library.find_document(&env.get_path("a.txt")).unwrap().0];
    library.apply_edit(&Edit::ResetField { field: MetadataField::Issuer, documents }).unwrap();
    assert_eq!(list_issuers(), ["Fuldatal Wasser GmbH"; 3]);
}

#[test]
fn tags_in_files_follow_merges_removals_and_edits() {
    let note = "---\ntags: [family/recipes, quick]\n---\nLentil soup for #winter evenings.\n";
    let env = TestEnvironment::with_files(&[("a.md", note), ("b.md", "More #winter soup.")]);
    assert_eq!(env.list_tags("a.md", "file"), ["family/recipes", "quick", "winter"]);
    env.run(["tag", "rename", "family", "home"]);
    env.run(["tag", "rename", "home/recipes", "cooking"]);
    env.run(["tag", "remove", "winter", "a.md"]);
    env.write_file("a.md", note.replace("quick", "slow"));
    env.update_index();
    assert_eq!(
        (env.list_tags("a.md", "file"), env.search_exact("tag:winter")),
        (vec!["cooking".into(), "slow".into()], vec!["b.md".into()])
    );
    env.run(["tag", "hide", "winter"]);
    assert!(env.run_json(&["tags"]).iter().all(|tag| tag["source"] == "file" && tag["name"] != "winter"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_file_managers_tags_are_read_where_the_file_system_has_them() {
    let env = TestEnvironment::with_files(&[("a.txt", "Text.")]);
    let is_supported = xattr::set(env.get_path("a.txt"), "user.xdg.tags", b"tax 2024,Home/flat").is_ok();
    env.update_index();
    env.rename_file("a.txt", "b.txt");
    env.update_index();
    assert_eq!(env.list_tags("b.txt", "file"), ["Home/flat", "tax 2024"][..if is_supported { 2 } else { 0 }]);
    xattr::remove(env.get_path("b.txt"), "user.xdg.tags").ok();
    env.update_index();
    assert_eq!(env.list_tags("b.txt", "file"), NO_NAMES);
}

#[test]
fn a_bibtex_parser_reads_back_any_text_under_stable_keys() {
    use biblatex::{Bibliography, ChunksExt};
    let env = create_environment();
    let (title, name) = ("50% of R&D_costs in $ and #1 Größe", "odd } name; 1.txt");
    env.rename_file("b.txt", name);
    for (field, value) in [
        ("title", title),
        ("authors", "Kurt Gödel; John von Neumann"),
        ("doi", "https://doi.org/10.1000/a_b"),
    ] {
        env.run(["metadata", "set", field, value, "a.txt"]);
    }
    env.run(["metadata", "set", "title", "} , x = {\\input{secret}\n@misc{", name]);
    env.run(["tag", "add", "to read", "a.txt"]);
    env.run(["export", "../all.bib"]);
    env.run(["export", "../all.bib"]);
    let all = Bibliography::parse(&env.read_file("../all.bib")).unwrap();
    let one =
        Bibliography::parse(&env.run(["export", "-", "--format", "bib", "--query", "year:2022"])).unwrap();
    assert_eq!((all.len(), one.len()), (4, 1));
    let entry = all.get(one.keys().next().unwrap()).unwrap();
    assert!(entry.key.starts_with("godel2022"), "{}", entry.key);
    assert_eq!(entry.title().unwrap().format_verbatim(), title);
    assert_eq!(
        entry.author().unwrap().iter().map(|person| &person.name).collect::<Vec<_>>(),
        ["Gödel", "Neumann"]
    );
    assert_eq!(
        (entry.doi().unwrap(), entry.keywords().unwrap().format_verbatim()),
        ("10.1000/a_b".into(), "to read".into())
    );
    assert_eq!(entry.file().unwrap(), env.get_path("a.txt").to_str().unwrap());

    let ris = env.run(["export", "-", "--format", "ris"]);
    assert!(ris.lines().skip(1).all(|line| line.is_empty() || line[2..].starts_with("  - ")), "{ris}");
    assert!(ris.matches("TY  - ").count() == 4 && ris.contains("AU  - von Neumann, John\r\n"), "{ris}");
}
