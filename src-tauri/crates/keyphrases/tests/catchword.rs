//! Tests of the default method with the real default model.

use std::sync::LazyLock;

use catchword_keyphrases::{Extraction, Keyphrase, Options, extract};
use embedder::{DEFAULT_MODEL, Device, Embedder, Model, similarity};
use text::{BlockKind, Text};

static EMBEDDER: LazyLock<Embedder> = LazyLock::new(|| {
    Embedder::load(&Model::find(DEFAULT_MODEL).unwrap(), Device::Cpu, 1, &mut |_, _| {}).unwrap()
});

const REEFS: &str = "Coral bleaching on warm reefs\n\n\
    Coral bleaching follows marine heatwaves. When the sea temperature stays high, corals expel their \
    symbiotic algae and turn white. A coral reef can recover from mild coral bleaching, but repeated marine \
    heatwaves kill the coral colonies. Without symbiotic algae, coral polyps starve. Reef fish then lose their \
    shelter, and coastal villages lose income from tourism and fishing. Ocean acidification slows the growth \
    of the coral skeleton, and farm fertiliser feeds the seaweed that smothers the coral reef.";

fn extract_and_validate(text: &Text, top: usize) -> Extraction {
    let extraction = extract(text, &EMBEDDER, &Options { top, ..Options::default() }).unwrap();
    let scores: Vec<_> = extraction.keyphrases.iter().map(|keyphrase| keyphrase.score).collect();
    assert!(scores.is_sorted_by(|a, b| a >= b), "{scores:?}");
    assert!(scores.iter().all(|score| (0.0..=1.0).contains(score)), "{scores:?}");
    assert!(extraction.vector.iter().all(|value| value.is_finite()));
    for Keyphrase { text: phrase, occurrences, .. } in &extraction.keyphrases {
        let matches_surface_form = |occurrence: &std::ops::Range<usize>| {
            text.content[occurrence.clone()].split_whitespace().eq(phrase.split(' '))
        };
        assert!(
            occurrences.iter().any(matches_surface_form),
            "{phrase} is not a surface form in the document"
        );
    }
    extraction
}

fn extract_top(text: &Text, top: usize) -> Vec<String> {
    extract_and_validate(text, top).keyphrases.into_iter().map(|keyphrase| keyphrase.text).collect()
}

/// Returns all keyphrases of `text`, in lowercase.
fn extract_all(text: &str) -> Vec<String> {
    extract_top(&reader::parse_plain_text(text), usize::MAX)
        .iter()
        .map(|phrase| phrase.to_lowercase())
        .collect()
}

#[track_caller]
fn assert_contains_all(actual: &[String], expected: &[&str]) {
    for phrase in expected {
        assert!(actual.iter().any(|other| other == phrase), "{phrase:?} is not in {actual:?}");
    }
}

#[track_caller]
fn assert_no_substring(actual: &[String], fragments: &[&str]) {
    let matches: Vec<_> =
        actual.iter().filter(|phrase| fragments.iter().any(|fragment| phrase.contains(fragment))).collect();
    assert!(!actual.is_empty(), "no keyphrases were extracted");
    assert!(matches.is_empty(), "{matches:?} in {actual:?}");
}

/// Generates about `words` words of deterministic sentences. Earlier elements of `phrases` occur more often.
fn generate_text(phrases: &[&str], words: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(4);
    let templates = [
        "We saw that the % affects the %. ",
        "Nobody had compared the % with the %. ",
        "The % depends on the %.\n\n",
    ];
    let mut text = String::new();
    for _ in 0..words / 10 {
        let mut sentence = templates[rng.usize(..templates.len())].to_owned();
        for _ in 0..2 {
            let index = rng.usize(..phrases.len()).min(rng.usize(..phrases.len()));
            sentence = sentence.replacen('%', phrases[index], 1);
        }
        text += &sentence;
    }
    text
}

const BEES: [&str; 12] = [
    "honey bee",
    "queen cell",
    "varroa mite",
    "nectar flow",
    "wax comb",
    "pollen basket",
    "brood chamber",
    "waggle dance",
    "royal jelly",
    "winter cluster",
    "hive entrance",
    "drone larva",
];
const TAXES: [&str; 12] = [
    "income tax",
    "pension fund",
    "mortgage rate",
    "capital gain",
    "bond yield",
    "dividend payment",
    "savings account",
    "credit rating",
    "stock option",
    "inheritance law",
    "payroll audit",
    "currency risk",
];

#[test]
fn main_topic_ranks_highest() {
    let extraction = extract_and_validate(&reader::parse_plain_text(REEFS), 3);
    let subject = extraction.keyphrases.iter().find(|keyphrase| keyphrase.text == "coral bleaching");
    assert_eq!(subject.map(|subject| subject.occurrences.len()), Some(3), "{:?}", extraction.keyphrases);
    assert_contains_all(
        &extract_top(&reader::parse_plain_text(REEFS), 8),
        &["marine heatwaves", "symbiotic algae"],
    );
    let [near, far] = ["dying reefs", "income tax"].map(|text| EMBEDDER.embed(&[text]).unwrap().remove(0));
    assert!(similarity(&extraction.vector, &near) > similarity(&extraction.vector, &far) + 0.3);
}

#[test]
fn smaller_top_gives_a_prefix_of_the_list() {
    let text = reader::parse_plain_text(REEFS);
    assert_eq!(extract_and_validate(&text, 5).keyphrases, extract_and_validate(&text, 15).keyphrases[..5]);
    assert_eq!(extract_and_validate(&text, 0).keyphrases, []);
}

#[test]
fn both_segments_of_a_two_topic_document_have_keyphrases() {
    let actual = extract_top(
        &reader::parse_plain_text(&format!(
            "Beekeeping\n\n{}\n\n{}",
            generate_text(&BEES, 10_000),
            generate_text(&TAXES, 10_000)
        )),
        10,
    );
    for subject in [BEES, TAXES] {
        assert!(actual.iter().filter(|phrase| subject.contains(&phrase.as_str())).count() >= 3, "{actual:?}");
    }
}

#[test]
fn sampled_document_reports_all_occurrences() {
    let text = reader::parse_plain_text(&generate_text(&BEES, 100_000));
    let extraction = extract_and_validate(&text, 5);
    assert_eq!(extraction.keyphrases.len(), 5);
    for keyphrase in extraction.keyphrases {
        assert_eq!(
            keyphrase.occurrences.len(),
            text.content.matches(&keyphrase.text).count(),
            "{}",
            keyphrase.text
        );
        assert!(keyphrase.occurrences.is_sorted_by(|a, b| a.end <= b.start));
    }
}

#[test]
fn short_text_gives_only_its_content_words() {
    for input in ["", " \n\t", "?!... --- ***", "the of and to it was", "12 + 30 = 42", "\u{301}\u{fe0f}"] {
        assert_eq!(extract_all(input), [""; 0], "{input:?}");
    }
    assert_eq!(extract_all("photosynthesis"), ["photosynthesis"]);
    assert_eq!(extract_all("The glacier has a moraine.").len(), 2);
}

#[test]
fn no_phrase_crosses_a_stop_word_punctuation_cell_or_block() {
    let text = Text::from_iter([
        (BlockKind::Heading, "Garden tools"),
        (
            BlockKind::Paragraph,
            "Compost feeds tomatoes, cucumbers and pumpkins in the greenhouse. Slugs like lettuce",
        ),
        (BlockKind::Row, "seed tray\twater barrel"),
        (BlockKind::Row, "bamboo cane\ttwine"),
    ]);
    let actual: Vec<_> = extract_top(&text, 100).iter().map(|phrase| phrase.to_lowercase()).collect();
    assert_contains_all(&actual, &["garden tools", "seed tray", "water barrel", "tomatoes", "cucumbers"]);
    assert_no_substring(
        &actual,
        &["tools ", "tomatoes ", ",", " and ", "greenhouse ", ".", "lettuce ", "tray ", "barrel "],
    );
}

#[test]
fn words_with_punctuation_are_not_split() {
    let text = "Our state-of-the-art compiler for C++ runs on .NET in the U.S. and abroad. During COVID-19, \
        O'Brien ported it to .NET. O'Brien says that COVID-19 changed the U.S. for good.";
    let expected = ["state-of-the-art compiler", "C++", ".NET", "COVID-19", "U.S.", "O'Brien"];
    assert_contains_all(&extract_top(&reader::parse_plain_text(text), 10), &expected);
}

#[test]
fn surface_forms_of_one_phrase_are_merged() {
    let text = "A Support Vector Machine (SVM) classifies earthquakes. SVMs need a data set. The SVM found each \
        earthquake in our datasets. Support vector machines are fast on a large data-set. Earthquakes are not.";
    let actual = extract_and_validate(&reader::parse_plain_text(text), 100).keyphrases;
    let find_unique = |predicate: &dyn Fn(&str) -> bool| {
        let entries: Vec<_> =
            actual.iter().filter(|keyphrase| predicate(&keyphrase.text.to_lowercase())).collect();
        assert_eq!(entries.len(), 1, "{entries:?}");
        entries[0]
    };
    let machine = find_unique(&|phrase| phrase.contains("svm") || phrase.contains("vector"));
    assert_eq!((machine.acronym.as_deref(), machine.occurrences.len()), (Some("SVM"), 5));
    assert_eq!(find_unique(&|phrase| phrase.starts_with("earthquake")).occurrences.len(), 3);
    assert_eq!(
        find_unique(&|phrase| phrase.starts_with("data") && phrase.contains("set")).occurrences.len(),
        3
    );
}

#[test]
fn subphrase_is_listed_only_if_it_occurs_standalone() {
    let text = "Stem cells repair the bone marrow. Doctors draw stem cells from the bone marrow, and the \
        division of labour helps them. The division of labour is strict. The needle goes into a bone.";
    let actual = extract_all(text);
    assert_contains_all(&actual, &["stem cells", "bone marrow", "bone"]);
    let find_rank = |expected: &str| actual.iter().position(|phrase| phrase == expected);
    for (subphrase, superphrase) in
        [("cells", "stem cells"), ("marrow", "bone marrow"), ("labour", "division of labour")]
    {
        assert!(
            find_rank(subphrase).is_none() || find_rank(subphrase) < find_rank(superphrase),
            "{actual:?}"
        );
    }
}

#[test]
fn name_is_listed_once_in_full() {
    let actual = extract_all(
        "Martin Luther King spoke of Apollo 11. King thanked South Sudan. \
        Martin Luther King left for Sudan after Apollo 11, and Sudan thanked King.",
    );
    assert_contains_all(&actual, &["sudan", "south sudan"]);
    assert_eq!(extract_all("They admire Ludwig van Beethoven."), ["ludwig van beethoven"]);
    assert_eq!(
        actual.iter().filter(|phrase| phrase.contains("king") || phrase.contains("luther")).count(),
        1
    );
    assert_contains_all(
        &extract_all("The crew of Apollo 11 came home. Millions watched Apollo 11 on television."),
        &["apollo 11"],
    );
}

#[test]
fn paper_boilerplate_gives_no_keyphrases() {
    let paper = "Coral bleaching on warm reefs\n\nA. Smith, B. Jones\n\
        Department of Marine Biology, University of Queensland, Brisbane, Australia\n\nAbstract\n\
        Coral bleaching follows marine heatwaves (Hughes et al., 2017). Figure 2 shows the sea temperature, and \
        Table 1 lists the reefs; see https://example.org/atlas and Fig. 3. In Figure 2 and Experiment 1, coral \
        bleaching kills symbiotic algae (Baker, 2008; Ruiz and Chen, 2011). Experiment 1 and Experiment 2 agree, \
        and Experiment 2 was longer.\n\nReferences\n\
        Hughes, T. et al. (2017). Global warming and recurrent mortality. Nature 543, 373-377.\n\
        Baker, A. et al. (2008). Climate change. Estuarine Science 80, 435-471.\n\n\
        This article is licensed under a Creative Commons Attribution 4.0 International License.";
    let boilerplate = [
        "smith",
        "department",
        "queensland",
        "hughes",
        "et al",
        "fig",
        "table",
        "atlas",
        "baker",
        "ruiz",
        "chen",
        "experiment ",
        "warming",
        "estuarine",
        "commons",
        "licens",
        "abstract",
        "references",
    ];
    assert_no_substring(&extract_all(paper), &boilerplate);
}

#[test]
fn author_keywords_are_boosted() {
    for list in ["Keywords: thermal stress, tourism", "Index Terms\n\nthermal stress; tourism"] {
        let actual = extract_top(&reader::parse_plain_text(&format!("{REEFS}\n\n{list}")), 5);
        assert_contains_all(&actual, &["thermal stress", "tourism"]);
    }
    assert_no_substring(
        &extract_top(&reader::parse_plain_text(&format!("{REEFS}\n\nSee also: thermal stress, tourism")), 4),
        &["tourism"],
    );
}

#[test]
fn boilerplate_and_code_blocks_are_ignored() {
    let mut text = reader::parse_plain_text(REEFS);
    for _ in 0..20 {
        text.push(BlockKind::Boilerplate, None, "Journal of Marine Ecology");
        text.push(BlockKind::Code, None, "sensor buffer = read sensor buffer");
    }
    assert_eq!(extract_top(&text, 100), extract_top(&reader::parse_plain_text(REEFS), 100));
}

#[test]
fn quantities_are_excluded_from_phrases() {
    let actual = extract_all(
        "Hummus\n\n2 cups chickpeas\n\n3 tablespoons olive oil\n\n1/2 teaspoon baking soda\n\n\
        2 cloves garlic\n\nBlend the chickpeas with the olive oil and the garlic.",
    );
    assert_contains_all(&actual, &["hummus", "chickpeas", "olive oil", "garlic"]);
    assert_no_substring(&actual, &["cup", "spoon", "clove", "2"]);
}

#[test]
fn diversity_lowers_pairwise_similarity() {
    let text = reader::parse_plain_text(REEFS);
    let sum_similarities = |diversity| {
        let options = Options { top: 6, diversity, ..Options::default() };
        let actual = extract(&text, &EMBEDDER, &options).unwrap().keyphrases;
        assert_eq!((actual.len(), &actual[0]), (6, &extract_and_validate(&text, 1).keyphrases[0]));
        let vectors =
            EMBEDDER.embed(&actual.iter().map(|keyphrase| &*keyphrase.text).collect::<Vec<_>>()).unwrap();
        vectors.iter().flat_map(|a| vectors.iter().map(|b| similarity(a, b))).sum::<f32>()
    };
    assert!(sum_similarities(0.9) < sum_similarities(0.0) - 1.0);
    let options = Options { diversity: 1.0, ..Options::default() };
    assert_eq!(extract(&Text::default(), &EMBEDDER, &options).unwrap().keyphrases, []);
}

#[test]
fn each_language_gives_its_expected_surface_forms() {
    // Each case has five lines: language code, expected phrases, forbidden substrings, title and body.
    for case in include_str!("languages.txt").split("\n\n") {
        let [code, expected, forbidden, title, body] = case.lines().collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let text = reader::parse_plain_text(&format!("{title}\n\n{body}"));
        assert_eq!(extract_and_validate(&text, 10).language.code(), code);
        assert_contains_all(&extract_top(&text, 10), &expected.split("; ").collect::<Vec<_>>());
        assert_no_substring(&extract_top(&text, 10), &forbidden.split("; ").collect::<Vec<_>>());
    }
}

#[test]
fn random_text_gives_a_valid_result() {
    let fragments = [
        "the",
        "cell",
        "Cell",
        "of",
        "de",
        "à",
        "(",
        ")",
        "SVM",
        ".",
        ",",
        "\t",
        "\n\n",
        "2",
        "'s",
        "et",
        "学习",
        "の",
        "データ",
        "und",
        "Haus",
        "дом",
        "-",
        "van",
        "learning",
        "XVI",
        "\u{301}",
    ];
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let words: Vec<_> = (0..rng.usize(..30)).filter_map(|_| rng.choice(fragments)).collect();
        extract_and_validate(&Text::from_iter([(BlockKind::Paragraph, words.join(" "))]), 20);
    }
}
