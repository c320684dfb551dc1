//! Tests of LMRank, PhraseRank and theme selection with the real default model.

use std::sync::LazyLock;

use catchword_keyphrases::lmrank::{self, SetUp};
use catchword_keyphrases::themes::Strategy;
use catchword_keyphrases::{Extraction, Method, Options, extract};
use embedder::{DEFAULT_MODEL, Device, Embedder, Model, similarity};
use text::{BlockKind, Text};

static EMBEDDER: LazyLock<Embedder> = LazyLock::new(|| {
    Embedder::load(&Model::find(DEFAULT_MODEL).unwrap(), Device::Cpu, 1, &mut |_, _| {}).unwrap()
});

const BEES: &str = "Honey bees live in large colonies. Honey bees collect nectar from wild flowers, and they \
    store honey in wax combs. A honey bee colony has one queen. The honey bee dance points to distant flowers. \
    Our neighbour sold a tractor on the motorway. Varroa mites weaken honey bees in winter, so beekeepers \
    treat the hive with oxalic acid.";

fn parse_paragraphs(text: &str) -> Text {
    text.split("\n\n").map(|block| (BlockKind::Paragraph, block)).collect()
}

fn make_lmrank_options(set_up: SetUp) -> Options {
    Options { method: Method::LmRank, top: 100, lmrank: lmrank::Options { set_up }, ..Options::default() }
}

fn make_phraserank_options() -> Options {
    Options { method: Method::PhraseRank, top: 100, ..Options::default() }
}

fn list_method_options() -> [Options; 2] {
    [make_lmrank_options(SetUp::default()), make_phraserank_options()]
}

fn run_extraction(text: &str, options: &Options) -> Extraction {
    extract(&parse_paragraphs(text), &EMBEDDER, options).unwrap()
}

fn extract_phrases(text: &str, options: &Options) -> Vec<String> {
    run_extraction(text, options)
        .keyphrases
        .into_iter()
        .map(|keyphrase| keyphrase.text.to_lowercase())
        .collect()
}

fn extract_sorted(text: &str, options: &Options) -> String {
    let mut phrases = extract_phrases(text, options);
    phrases.sort();
    phrases.join("|")
}

#[test]
fn main_topic_ranks_first_and_an_unrelated_phrase_ranks_low() {
    for options in list_method_options() {
        let actual = extract_phrases(BEES, &options);
        assert!(actual[0].contains("bee"), "{actual:?}");
        assert!(actual.iter().position(|phrase| phrase == "motorway").unwrap() > 5, "{actual:?}");
    }
}

#[test]
fn conjunction_separates_two_keyphrases() {
    for options in list_method_options() {
        let actual = extract_sorted("carbonator float switch and pressure relief valve", &options);
        assert_eq!(actual, "carbonator float switch|pressure relief valve");
    }
}

#[test]
fn adjacent_phrases_without_punctuation_are_not_merged() {
    let text = "Caching in delivery networks Content servers hold the content. On one occasion Beethoven \
        left early. We met the quantum Hall effect.";
    for options in list_method_options() {
        let actual = extract_phrases(text, &options);
        for phrase in ["delivery networks", "content servers", "beethoven", "quantum hall effect"] {
            assert!(actual.contains(&phrase.to_owned()), "{actual:?}");
        }
    }
}

#[test]
fn long_text_is_processed_in_full() {
    let sentence = "Bees dance. ";
    let filler = "It is so, and that is how it has been and how it will be for all of us. ".repeat(40);
    let text = parse_paragraphs(&format!("{filler}{sentence}\n\n").repeat(40));
    let actual = extract(&text, &EMBEDDER, &make_phraserank_options()).unwrap();
    assert_eq!(actual.keyphrases[0].occurrences.len(), 40);
}

#[test]
fn list_without_delimiters_is_not_a_keyphrase() {
    let text = format!("We keep honey bees.\n\n{}", "hive comb wax nectar pollen ".repeat(300));
    for options in list_method_options() {
        let actual = extract_phrases(&text, &options);
        assert!(actual.contains(&"honey bees".to_owned()), "{actual:?}");
        assert!(actual.iter().all(|phrase| phrase.split(' ').count() <= 6), "{actual:?}");
    }
}

#[test]
fn phraserank_excludes_single_generic_words() {
    let text = "Abstract\n\nOur approach is a spectral method for x, with good results on road maps.";
    assert_eq!(extract_sorted(text, &make_phraserank_options()), "road maps|spectral method");
}

#[test]
fn lmrank_filters_stop_words_pronouns_short_chunks_and_numbers() {
    let text = "They fed the ox. Their tractor pulled 12 wagons. Nobody met Marie Curie. We sell the frozen \
        peas of two farms. Bring a ladder.";
    let any_words = extract_sorted(text, &make_lmrank_options(SetUp::Deduplicate));
    assert_eq!(any_words, "frozen peas|ladder|marie curie|two farms");
    let nouns_adjs = extract_sorted(text, &make_lmrank_options(SetUp::NounsAdjs));
    assert!(nouns_adjs.contains("ladder|marie curie") && !nouns_adjs.contains("two"), "{nouns_adjs}");
}

#[test]
fn lmrank_can_drop_near_duplicates() {
    let text = "Machine learning programs need data. We teach machine learning.";
    assert_eq!(
        extract_sorted(text, &make_lmrank_options(SetUp::NounsAdjs)),
        "data|machine learning|machine learning programs"
    );
    assert_eq!(
        extract_sorted(text, &make_lmrank_options(SetUp::DeduplicateNounsAdjs)),
        "data|machine learning"
    );
}

#[test]
fn lmrank_score_is_cosine_times_position_weight() {
    let text = "Tractors pass the hives of honey bees .";
    let [plain, weighted] = [SetUp::NounsAdjs, SetUp::NounsAdjsPos]
        .map(|set_up| run_extraction(text, &make_lmrank_options(set_up)));
    for (phrase, position) in [("Tractors", 0.0), ("hives", 3.0), ("honey bees", 5.0)] {
        let score = |actual: &Extraction| {
            actual.keyphrases.iter().find(|keyphrase| keyphrase.text == phrase).unwrap().score
        };
        let vectors = EMBEDDER.embed(&[phrase, text]).unwrap();
        assert!((score(&plain) - similarity(&vectors[0], &vectors[1])).abs() < 0.02, "{phrase}");
        let weight = (1.0_f32 / (position + 1.0) - 1.0).exp();
        assert!((score(&weighted) - weight * score(&plain)).abs() < 1e-4, "{phrase}");
    }
}

#[test]
fn the_vector_covers_text_beyond_the_models_length_limit() {
    let bees = "Honey bees collect nectar from flowers. ".repeat(80);
    let ships = "Container ships unload freight at the harbour. ".repeat(80);
    for options in list_method_options() {
        let actual = run_extraction(&format!("{bees}{ships}"), &Options { top: 6, ..options });
        let [bees, ships] = [&bees, &ships].map(|half| run_extraction(half, &options).vector);
        assert!(similarity(&bees, &ships) < 0.3);
        assert!(similarity(&bees, &actual.vector) > 0.5 && similarity(&ships, &actual.vector) > 0.5);
        let has_keyphrase_with =
            |word: &str| actual.keyphrases.iter().any(|keyphrase| keyphrase.text.contains(word));
        assert!(has_keyphrase_with("bees") && has_keyphrase_with("ships"), "{:?}", actual.keyphrases);
    }
}

#[test]
fn phraserank_takes_adjectives_followed_by_nouns() {
    let actual = extract_sorted(
        "The quick brown fox jumps over the lazy dog, which is very old.",
        &make_phraserank_options(),
    );
    assert_eq!(actual, "lazy dog|quick brown fox");
}

#[test]
fn phraserank_gives_the_graph_of_its_keyphrases() {
    let actual = run_extraction(BEES, &Options { top: 5, diversity: 0.7, ..make_phraserank_options() });
    let graph = actual.graph.unwrap();
    assert!(
        actual
            .keyphrases
            .iter()
            .all(|keyphrase| graph.nodes.contains(&(keyphrase.text.clone(), keyphrase.score)))
    );
    assert!(graph.edges.len() > graph.nodes.len());
    assert!(
        graph
            .edges
            .iter()
            .all(|&(a, b, weight)| a != b && (a.max(b) as usize) < graph.nodes.len() && weight > 0.0)
    );
}

#[test]
fn diversity_replaces_similar_phrases() {
    let count_bee_phrases = |diversity: f32| {
        let actual =
            extract_phrases(BEES, &Options { top: 4, diversity, ..make_lmrank_options(SetUp::default()) });
        actual.iter().filter(|phrase| phrase.contains("bee")).count()
    };
    assert!(count_bee_phrases(0.0) >= 3 && count_bee_phrases(0.8) == 1);
}

#[test]
fn other_languages_give_their_noun_phrases() {
    for (text, expected) in [
        (
            "Die gesetzliche Krankenversicherung zahlt für die Behandlung im Krankenhaus. Wer angestellt ist, \
             wird Mitglied in einer Krankenkasse. Die gesetzliche Krankenversicherung schützt auch die Kinder.",
            "gesetzliche krankenversicherung",
        ),
        (
            "Le réchauffement climatique menace les glaciers des Alpes. Selon les chercheurs, le réchauffement \
             climatique est plus rapide dans les montagnes que dans la plaine.",
            "réchauffement climatique",
        ),
        (
            "Центральный банк повысил ставку. Инфляция остаётся высокой, и центральный банк не исключает нового \
             повышения в этом году.",
            "центральный банк",
        ),
        ("数据库保存大量数据。我们使用数据库来查询订单，数据库的索引可以加快查询。", "数据库"),
        ("データベースは大量のデータを保存します。データベースの索引は検索を速くします。", "データベース"),
        (
            "Förnybar energi är viktig för Sverige. Regeringen vill att förnybar energi ska ersätta olja och kol, \
             och därför bygger vi mer vindkraft i hela landet.",
            "förnybar energi",
        ),
    ] {
        for options in list_method_options() {
            let actual = extract_phrases(text, &Options { top: 3, ..options });
            assert!(actual.iter().any(|phrase| phrase == expected), "{expected}: {actual:?}");
        }
    }
}

#[test]
fn code_and_boilerplate_blocks_are_ignored() {
    let (first, second) = BEES.split_once(" Our").unwrap();
    let clean = [(BlockKind::Paragraph, first), (BlockKind::Paragraph, second)];
    let noisy =
        [(BlockKind::Boilerplate, "Café Weekly"), clean[0], (BlockKind::Code, "let hive = 1;"), clean[1]];
    for options in list_method_options() {
        let [clean, noisy] = [Text::from_iter(clean), Text::from_iter(noisy)].map(|text| {
            let actual = extract(&text, &EMBEDDER, &options).unwrap();
            (
                actual
                    .keyphrases
                    .into_iter()
                    .map(|keyphrase| (keyphrase.text, keyphrase.score))
                    .collect::<Vec<_>>(),
                actual.vector,
            )
        });
        assert_eq!(clean, noisy);
    }
}

#[test]
fn random_text_gives_valid_results() {
    let fragments: Vec<&str> =
        "the|of|bees|honey|C++|U.S.|,|.|\t|\n\n|数据|é|\u{200b}|\u{ad}|(|HB|)|42|🙂|fresh"
            .split('|')
            .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let random_texts = (0..40)
        .map(|length| (0..length).map(|_| *rng.choice(&fragments).unwrap()).collect::<Vec<_>>().join(" "));
    let texts: Vec<String> =
        ["?!", "the of and", "bees", "\u{200b}"].map(String::from).into_iter().chain(random_texts).collect();
    for (index, text) in texts.iter().enumerate() {
        for options in [make_lmrank_options(SetUp::ALL[index % 4]), make_phraserank_options()] {
            let text = parse_paragraphs(text);
            let options = Options { themes: Strategy::ALL[index / 4 % 4], ..options };
            let actual = extract(&text, &EMBEDDER, &options).unwrap();
            assert!((similarity(&actual.vector, &actual.vector) - 1.0).abs() < 1e-3, "{text:?}");
            assert!(actual.keyphrases.is_sorted_by(|a, b| a.score >= b.score));
            assert_eq!(actual.themes.len(), actual.keyphrases.len().min(3));
            for keyphrase in actual.keyphrases {
                assert!(
                    (0.0..=1.0).contains(&keyphrase.score) && !keyphrase.text.contains(','),
                    "{keyphrase:?}"
                );
                assert!(
                    keyphrase
                        .occurrences
                        .iter()
                        .all(|occurrence| !text.content[occurrence.clone()].contains(['\t', '\n']))
                );
            }
        }
    }
}

#[test]
fn each_strategy_selects_themes_by_its_criterion() {
    let text = "Sourdough bread needs patience.\n\nThe bakery keeps hens. Flour, water, salt and yeast go in. \
        The oven is lit early, and the oven stays hot, so that no one must wait long for the oven.";
    let themes =
        |themes: Strategy| run_extraction(text, &Options { themes, ..make_phraserank_options() }).themes;
    assert_eq!(themes(Strategy::KeySentence)[0], "Sourdough bread");
    assert_eq!(themes(Strategy::Frequent)[0], "oven");
    assert!(["water", "salt", "yeast"].contains(&&*themes(Strategy::Central)[0]));
}

#[test]
fn k_means_gives_one_theme_per_topic() {
    let text = "We saw tigers, lions and leopards. We played violins, cellos and violas. We visited Norway, \
        Sweden and Denmark.";
    let themes =
        run_extraction(text, &Options { themes: Strategy::KMeans, ..make_phraserank_options() }).themes;
    for sentence in text.split_inclusive('.') {
        assert_eq!(themes.iter().filter(|theme| sentence.contains(*theme)).count(), 1, "{themes:?}");
    }
}

#[test]
fn themes_are_deterministic_and_a_subset_of_the_keyphrases() {
    for method in [Method::Catchword, Method::LmRank, Method::PhraseRank] {
        for themes in Strategy::ALL {
            let options = Options { method, themes, ..Options::default() };
            let actual = run_extraction(BEES, &options);
            assert_eq!(
                actual.keyphrases.iter().filter(|keyphrase| actual.themes.contains(&keyphrase.text)).count(),
                3
            );
            assert_eq!(actual, run_extraction(BEES, &options));
        }
    }
}

#[test]
fn options_parse_and_display_their_documented_names() {
    assert_eq!(
        Strategy::ALL.map(|name| name.to_string()),
        ["key-sentence", "central", "frequent", "k-means"]
    );
    for name in ["deduplicate", "deduplicate_nouns_adjs", "nouns_adjs", "nouns_adjs_pos"] {
        assert_eq!(name.parse::<SetUp>().unwrap().to_string(), name.replace('_', "-"));
    }
}
