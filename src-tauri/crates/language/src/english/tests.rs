use super::*;

fn split_tokens(sentence: &str) -> Vec<&str> {
    sentence.split_whitespace().collect()
}

fn get_tag(word: &str, sentence: &str) -> Tag {
    let words = split_tokens(sentence);
    tag_sentence(&words)[words.iter().position(|other| *other == word).unwrap()]
}

fn find_chunk_texts(sentence: &str) -> Vec<String> {
    let words = split_tokens(sentence);
    let tags = tag_sentence(&words);
    find_noun_chunks(&tags, &parse_sentence(&words, &tags))
        .into_iter()
        .map(|chunk| words[chunk].join(" "))
        .collect()
}

#[test]
fn context_disambiguates_tags() {
    for (word, sentence, expected) in [
        ("book", "Please book a table for two .", Tag::Infinitive),
        ("book", "She wrote a book about bees .", Tag::Noun),
        ("controls", "This gene controls the growth of roots .", Tag::Verb),
        ("controls", "The controls were matched for age .", Tag::PluralNoun),
        ("measured", "We measured the pressure .", Tag::Verb),
        ("measured", "The pressure was measured twice .", Tag::Participle),
    ] {
        assert_eq!(get_tag(word, sentence), expected, "{sentence}");
    }
}

#[test]
fn unknown_words_are_tagged_by_shape_and_context() {
    use Tag::*;
    let words = split_tokens("The florbous snarkles were glimbly trondled by Vexmoor .");
    let expected = [Determiner, Adjective, PluralNoun, Auxiliary, Adverb, Participle, Adposition, ProperNoun];
    assert_eq!(tag_sentence(&words)[..8], expected);
}

#[test]
fn typography_does_not_affect_tags() {
    let expected = tag_sentence(&split_tokens("Ada 's \" well-known \" engine does n't run ."));
    assert_eq!(tag_sentence(&split_tokens("Ada ’s “ well‐known ” engine does n’t run .")), expected);
}

#[test]
fn parser_returns_universal_dependencies() {
    let words = split_tokens("The old pump moves water into the tank .");
    let arcs = parse_sentence(&words, &tag_sentence(&words));
    let arcs = arcs
        .iter()
        .map(|arc| format!("{}:{}", arc.relation.universal_label(), arc.head.map_or("", |head| words[head])));
    let expected = "det:pump amod:pump nsubj:moves root: obj:moves case:tank det:tank obl:moves punct:moves";
    assert_eq!(arcs.collect::<Vec<_>>(), split_tokens(expected));
}

#[test]
fn chunks_end_at_conjunctions_prepositions_and_verbs() {
    for (sentence, expected) in [
        (
            "carbonator float switch and pressure relief valve",
            "carbonator float switch|pressure relief valve",
        ),
        ("The quick brown fox jumps over the lazy dog .", "The quick brown fox|the lazy dog"),
        ("We isolated stem cells from bone marrow .", "We|stem cells|bone marrow"),
        ("Marie Curie shared her first prize .", "Marie Curie|her first prize"),
        ("Neural Networks for Speech Recognition", "Neural Networks|Speech Recognition"),
    ] {
        assert_eq!(find_chunk_texts(sentence).join("|"), expected);
    }
}

#[test]
fn chunks_exclude_prepositions_after_a_parse_error() {
    let tags = [Tag::Noun, Tag::Participle, Tag::Adposition, Tag::Adjective, Tag::Noun];
    let make_modifier = |head| Dependency { head: Some(head), relation: Relation::AdjectivalModifier };
    let root = Dependency { head: None, relation: Relation::Root };
    assert_eq!(
        find_noun_chunks(
            &tags,
            &[make_modifier(1), make_modifier(4), make_modifier(1), make_modifier(4), root]
        ),
        [0..1, 3..5]
    );
}

#[test]
fn random_words_give_one_projective_tree_and_ordered_chunks() {
    let mut vocabulary =
        split_tokens("the of and cells grow , . ( ) 's Paris very old 3.5 naïve 数据 🙂 - to that");
    vocabulary.push("");
    let mut rng = fastrand::Rng::with_seed(1);
    for length in (0..200).map(|case| case / 4).chain([1_000]) {
        let words: Vec<&str> = (0..length).map(|_| *rng.choice(&vocabulary).unwrap()).collect();
        let tags = tag_sentence(&words);
        let tree = parse_sentence(&words, &tags);
        assert_eq!(tree.iter().filter(|arc| arc.head.is_none()).count(), length.min(1));
        let iter_ancestors =
            |word: usize| std::iter::successors(Some(word), |&word| tree[word].head).take(length);
        for (word, arc) in tree.iter().enumerate() {
            assert_eq!(arc.head.is_none(), arc.relation == Relation::Root);
            assert_eq!(tree[iter_ancestors(word).last().unwrap()].head, None, "a cycle in {words:?}");
            let head = arc.head.unwrap_or(word);
            let mut between = word.min(head)..word.max(head);
            assert!(
                between.all(|inner| iter_ancestors(inner).any(|ancestor| ancestor == head)),
                "arcs cross in {words:?}"
            );
        }
        let chunks = find_noun_chunks(&tags, &tree);
        assert!(chunks.array_windows().all(|[first, next]| first.end <= next.start));
    }
}

#[test]
fn models_fit_in_eight_megabytes() {
    assert!([LEXICON, TAGGER, PARSER, LABELLER].concat().len() <= 8_000_000);
}
