use serde_json::{Value, json};

use crate::support::*;

fn list_highlights(hit: &Value) -> Vec<String> {
    let snippet: Vec<char> = hit["snippet"].as_str().unwrap().chars().collect();
    let get_offset = |mark: &Value, index: usize| mark[index].as_u64().unwrap() as usize;
    hit["marks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|mark| snippet[get_offset(mark, 0)..get_offset(mark, 1)].iter().collect())
        .collect()
}

#[test]
fn spelling_variants_are_matched_and_highlighted() {
    let cases = [
        ("resume", "Her Résumé is here.", "Résumé"),
        ("coworker", "Ask a co-worker first.", "co-worker"),
        ("e-mail", "Send an email today.", "email"),
        ("2207", "Order part K-2207/C now.", "2207"),
        ("4410", "Order part QX4410 now.", "QX4410"),
        ("snake", "Call snake_case twice.", "snake"),
        ("studies", "One study was enough for us.", "study"),
        ("mouse", "There are mice in the house again.", "mice"),
        ("\"stem cell\"", "We grew the stem cells well.", "stem cells"),
        ("c++", "We write C++ here.", "C++"),
        ("l'eau'", "Il faut boire de l’eau.", "l’eau"),
        ("debian 12.5", "Install Debian 12.5 first.", "Debian"),
        ("b12.4 - anaemia", "Code B12.4 means anaemia.", "B12.4"),
        ("\"unclosed", "An unclosed door.", "unclosed"),
        (r"C:\Letters", r"It is in C:\Letters\2020 now.", r"C:\Letters"),
        ("https://example.org/a?b=1", "See https://example.org/a?b=1 too.", "https://example.org/a?b=1"),
        ("photo*", "A photograph hung there.", "photograph"),
        (
            "Haus",
            "Die alten Häuser stehen noch immer am Rand der Stadt, und niemand will sie kaufen.",
            "Häuser",
        ),
        ("strasse", "Eine breite Straße.", "Straße"),
        ("oeuvre", "Une belle œuvre.", "œuvre"),
        ("大学", "我在北京大学读书。", "大学"),
        ("タワー", "昨日東京タワーに行った。", "タワー"),
    ];
    let env = TestEnvironment::new();
    for (index, (_, text, _)) in cases.iter().enumerate() {
        env.write_file(format!("{index}x.txt"), text);
    }
    env.write_file("decoy.txt", "We write C here, a cell on a stem. 学校很大。");
    env.run(["add", ".", "--until", "text"]);
    let queries = cases.map(|(query, ..)| query).join("\r\n");
    let responses = parse_json_lines(&env.run_with_stdin(&["search", "-", "--json", "--exact"], queries));
    assert_eq!(responses.len(), cases.len());
    for (index, (response, (query, _, expected_highlight))) in responses.iter().zip(cases).enumerate() {
        assert_eq!(env.list_hit_paths(response), [format!("{index}x.txt")], "{query}");
        assert_eq!(list_highlights(&response["results"][0])[0], expected_highlight);
    }
    assert_eq!(env.search_exact("大学 OR 東京 -北京"), ["21x.txt"]);
    assert_eq!((env.search_exact("*").len(), env.search_exact("?!").len()), (cases.len() + 1, 0));
}

#[test]
fn each_field_filters_and_can_be_negated() {
    let lease = "---\ntitle: Flat lease\nauthor: Housing Office\ndate: 2021-03-04\n---\nThe rent is due on the first day of each month.";
    let letter = "Die Miete ist am ersten Tag des Monats zu zahlen, und die Wohnung muss sauber sein.";
    let env = TestEnvironment::with_files(&[
        ("My papers/2021.md", lease),
        ("brief.txt", letter),
        ("kopie.txt", letter),
    ]);
    env.run(["tag", "add", "home/rent paid", "My papers/2021.md"]);
    let filters = [
        "title:lease",
        "author:housing",
        "name:2021",
        "path:\"my papers\"",
        "ext:MD",
        "lang:en",
        "lang:english",
        "after:2021",
        "after:2021-03-04",
        "-before:2021-03",
        "-is:duplicate",
        "-is:untagged",
        "tag:home",
        "tag:\"HOME/rent paid\"",
        "paid",
        "title:(nothing OR flat)",
    ];
    for filter in filters {
        let negated_filter = filter.strip_prefix('-').map_or(format!("-{filter}"), str::to_owned);
        assert_eq!(
            [env.search_exact(filter), env.search_exact(&negated_filter)],
            [["My papers/2021.md"], ["brief.txt"]],
            "{filter}"
        );
    }
    assert_eq!(env.search_exact("title:rent OR after:soon OR is:nothing OR tag:hom"), NO_NAMES);
}

#[test]
fn title_file_name_and_proximity_matches_rank_higher() {
    let padding = generate_text(1, 3);
    let env = TestEnvironment::with_files(&[
        ("a.md", &format!("# Notes\n\n{padding}A solar eclipse, then a panel of judges.")),
        ("b.md", &format!("# Notes\n\n{padding}A solar panel, then an eclipse of judges.")),
        ("c.md", &format!("---\ndate: 2031-01-01\n---\n# Eclipse\n\n{padding}")),
        ("judges.md", &format!("---\ndate: 2030-01-01\n---\n# Notes\n\n{padding}")),
    ]);
    let get_top_hit = |query| env.list_hit_paths(&env.run_json(&["search", query])[0]).remove(0);
    assert_eq!(
        ["eclipse", "judge", "solar panel", "solar eclipse"].map(get_top_hit),
        ["c.md", "judges.md", "b.md", "a.md"]
    );
    let list_sorted_hits = |order| {
        env.list_hit_paths(
            &env.run_json(&["search", "", "--sort", order, "--offset", "1", "--limit", "2"])[0],
        )
    };
    assert_eq!(
        [list_sorted_hits("title"), list_sorted_hits("date")],
        [["a.md", "b.md"], ["judges.md", "a.md"]]
    );
}

#[test]
fn related_results_rank_after_keyword_matches_and_respect_filters() {
    let env = TestEnvironment::with_samples();
    let run_search = |query| env.run_json(&["search", query, "--counts"]).remove(0);
    let question_response = run_search("why can I not fall asleep at night in my bedroom?");
    assert!(env.list_hit_paths(&question_response)[0].starts_with("Research/Sleep"), "{question_response}");
    assert_eq!(question_response["total"], question_response["related"]);
    // No sample contains this word.
    assert!(env.list_hit_paths(&run_search("bakery"))[0].starts_with("Kitchen"));

    let mixed_response = run_search("rye flour");
    let is_related: Vec<_> =
        mixed_response["results"].as_array().unwrap().iter().map(|hit| hit["match"] == "related").collect();
    assert!(is_related.is_sorted() && !is_related[0] && is_related[is_related.len() - 1], "{mixed_response}");
    let type_counts = mixed_response["counts"]["types"]
        .as_array()
        .unwrap()
        .iter()
        .map(|count| count["documents"].as_u64().unwrap());
    assert_eq!(type_counts.sum::<u64>(), mixed_response["total"]);

    let allowed_files = env.search_exact("-rye -ext:pdf \"flour\"");
    let filtered_files = env.list_hit_paths(&run_search("bakery -rye -ext:pdf \"flour\""));
    assert!(
        !filtered_files.is_empty() && filtered_files.iter().all(|name| allowed_files.contains(name)),
        "{filtered_files:?}"
    );
    for query in ["xqzjvw", "asdkjh qwpoeiru zzkx", "the blorptak of snurfle", "\"flour bakery\""] {
        assert_eq!(run_search(query)["total"], 0, "{query}");
    }
}

#[test]
fn a_misspelt_word_is_corrected_to_the_nearest_indexed_word() {
    let env = TestEnvironment::with_files(&[("a.txt", "The mortgage and the pension.")]);
    for (query, expected_correction) in [
        ("morgage -x", json!("mortgage -x")),
        ("bension", json!("pension")),
        ("pension", Value::Null),
        ("zebra", Value::Null),
    ] {
        assert_eq!(env.run_json(&["search", query])[0]["correction"], expected_correction);
    }
}

#[test]
fn the_passages_stage_extends_semantic_search_to_the_middle_of_a_book() {
    let generate_chapter = |seed| generate_text(seed, 6).replace('\n', " ") + "\n\n";
    let passage =
        "When a dog is overheated it pants, since its paws hardly sweat. Give the puppy water and shade. ";
    let book: String = (0..40)
        .map(|seed| if seed == 27 { passage.repeat(8) + "\n\n" } else { generate_chapter(seed) })
        .collect();
    let env = TestEnvironment::with_files(&[("book.txt", &book), ("other.txt", &generate_chapter(99))]);
    env.run(["update", "--until", "passages"]);
    let response = &env.run_json(&["search", "canine heatstroke"])[0];
    assert_eq!(env.list_hit_paths(response), ["book.txt"]);
    assert!(response["results"][0]["snippet"].as_str().unwrap().contains("pants"), "{response}");
}
