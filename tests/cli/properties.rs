//! Seeded random queries, each checked against a reference model.

use std::collections::BTreeSet;

use fastrand::Rng;
use library::api::SearchRequest;

use crate::support::*;

/// Returns a random boolean query, and whether it matches each of `documents`.
fn generate_query(rng: &mut Rng, documents: &[Vec<&str>], depth: u8) -> (String, Vec<bool>) {
    let scan_documents =
        |predicate: &dyn Fn(&[&str]) -> bool| documents.iter().map(|words| predicate(words)).collect();
    let [a, b] = [(); 2].map(|()| NOUNS[rng.usize(..12)]);
    match rng.u8(..if depth == 0 { 4 } else { 8 }) {
        0 => (a.to_owned(), scan_documents(&|words| words.contains(&a))),
        1 => (format!("\"{a} {b}\""), scan_documents(&|words| words.windows(2).any(|pair| pair == [a, b]))),
        2 => (format!("{}*", &a[..1]), scan_documents(&|words| words.iter().any(|word| word[..1] == a[..1]))),
        3 => {
            let is_match = |pair: &[&str]| pair[0] == a && pair[1][..1] == b[..1];
            (format!("\"{a} {}*\"", &b[..1]), scan_documents(&|words| words.windows(2).any(is_match)))
        }
        4 => {
            let (query, matches) = generate_query(rng, documents, depth - 1);
            (format!("-({query})"), matches.into_iter().map(|matches| !matches).collect())
        }
        operation => {
            let [(left, left_matches), (right, right_matches)] =
                [(); 2].map(|()| generate_query(rng, documents, depth - 1));
            let matches = left_matches
                .into_iter()
                .zip(right_matches)
                .map(|(left, right)| if operation == 5 { left && right } else { left || right });
            (format!("({left}{}{right})", if operation == 5 { " " } else { " OR " }), matches.collect())
        }
    }
}

#[test]
fn boolean_queries_agree_with_a_linear_scan() {
    let (mut rng, env) = (Rng::with_seed(8), TestEnvironment::new());
    let documents: Vec<Vec<_>> =
        (0..60).map(|_| (0..rng.usize(1..12)).map(|_| NOUNS[rng.usize(..12)]).collect()).collect();
    for (index, words) in documents.iter().enumerate() {
        env.write_file(format!("{index}.rst"), format!("{} {index}.", words.join(" ")));
    }
    env.run(["add", ".", "--until", "text"]);
    let (queries, expected): (Vec<_>, Vec<_>) =
        (0..500).map(|_| generate_query(&mut rng, &documents, 3)).unzip();
    let responses = parse_json_lines(
        &env.run_with_stdin(&["search", "-", "--json", "--exact", "--limit", "99"], queries.join("\n")),
    );
    assert_eq!(responses.len(), queries.len());
    for ((query, expected), response) in queries.iter().zip(expected).zip(responses) {
        let expected = expected
            .iter()
            .enumerate()
            .filter(|(_, matches)| **matches)
            .map(|(index, _)| format!("{index}.rst"));
        assert_eq!(BTreeSet::from_iter(env.list_hit_paths(&response)), expected.collect(), "{query}");
    }
}

#[test]
fn any_string_is_a_valid_query() {
    let fragments = [
        " ",
        " ",
        "\"",
        "(",
        ")",
        "-",
        "*",
        ":",
        "OR",
        "AND",
        "NOT",
        "NEAR(",
        "tag:",
        "topic:",
        "title:",
        "after:",
        "id:",
        "path:",
        "is:",
        "harbour",
        "har",
        "é",
        "\u{301}",
        "大学",
        "\0",
        "\n",
        "'",
        "\\",
        "^",
        "+",
        "#",
        "~2",
        "%",
        "“",
        "İ",
        "ß",
        "½",
        "ﷺ",
        "😀",
        "12.5",
        "99999999999",
        "\u{ad}",
        "{body}",
        ";--",
    ];
    let env = TestEnvironment::with_files(&[
        ("a.txt", &(fragments.concat().replace('\0', "") + &generate_text(1, 20))),
        ("b.txt", &generate_text(2, 20)),
    ]);
    env.run(["update"]);
    let (library, mut rng) = (env.open_library(), Rng::with_seed(9));
    let random_queries =
        (0..1500).map(|_| (0..rng.usize(..10)).map(|_| fragments[rng.usize(..fragments.len())]).collect());
    let long_queries = ["(", "-(a ", "harbour OR ", "a-", "大"].map(|fragment| fragment.repeat(5_000));
    for (index, query) in random_queries.chain(long_queries).enumerate() {
        let request =
            SearchRequest { query, typing: index % 2 == 0, exact: index % 8 > 1, ..SearchRequest::default() };
        assert!(library.search(&request).unwrap().total <= 2, "{request:?}");
        library.complete_query(&request.query).unwrap();
    }
    library.warm_up().join().unwrap().unwrap();
}
