//! Part-of-speech tagging in each language that has a tagger.

use catchword_language::{Language, PartOfSpeech, detect_language, split_sentences};

/// Returns the words of `text` that are tagged with one of `selected_tags`, joined by spaces.
fn select_words(text: &str, selected_tags: &[PartOfSpeech]) -> String {
    let language = detect_language(text);
    let words: Vec<_> = language.tokenize(text).collect();
    let mut start = 0;
    let sentences = split_sentences(&words).map(|sentence| {
        start += sentence.len();
        start - sentence.len()..start
    });
    let tokens: Vec<_> = words.iter().map(|word| word.text).collect();
    let parts_of_speech = language.tag_parts_of_speech(&tokens, &sentences.collect::<Vec<_>>());
    assert_eq!(parts_of_speech.len(), tokens.len());
    let selected = tokens
        .iter()
        .zip(parts_of_speech)
        .filter(|(_, part_of_speech)| selected_tags.contains(part_of_speech));
    selected.map(|(token, _)| *token).collect::<Vec<_>>().join(" ")
}

#[test]
fn nouns_are_distinguished_from_verbs_and_stop_words() {
    for (text, nouns) in [
        ("The landlord repairs the roof of the house.", "landlord roof house"),
        ("Der Vermieter repariert das Dach, wenn die Mieter es verlangen.", "Vermieter Dach Mieter"),
        ("Le propriétaire doit réparer le toit de la maison.", "propriétaire toit maison"),
        ("El dueño debe reparar el tejado de la casa.", "dueño tejado casa"),
        ("O senhorio deve reparar o telhado da casa, que não é dele.", "senhorio telhado casa"),
        ("Il proprietario deve riparare il tetto della casa.", "proprietario tetto casa"),
        ("De verhuurder moet het dak van het huis herstellen.", "verhuurder dak huis"),
        ("Хозяин должен отремонтировать крышу и окна, если это нужно.", "Хозяин крышу окна"),
        ("房东和房客都在厨房里。", "房东 房客 厨房"),
        ("大家は屋根とドアを直します。", "大家 屋根 ドア"),
    ] {
        assert_eq!(select_words(text, &[PartOfSpeech::Noun, PartOfSpeech::ProperNoun]), nouns);
    }
}

#[test]
fn addresses_and_amounts_are_not_nouns() {
    let text = "Send the invoice to pay@example.org or https://example.org/pay with 200g of report_final.pdf";
    assert_eq!(select_words(text, &[PartOfSpeech::Noun, PartOfSpeech::ProperNoun]), "invoice");
}

#[test]
fn upper_case_stop_word_is_a_name() {
    assert_eq!(select_words("Doctors at the WHO know who is ill.", &[PartOfSpeech::ProperNoun]), "WHO");
}

#[test]
fn random_text_gives_valid_token_ranges() {
    let alphabet: Vec<_> = "aZé1 .-'’&/+#@:\t\n的はカЖ\u{301}\u{ad}𝑥".chars().collect();
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..2_000 {
        let text: String = (0..rng.usize(..24)).filter_map(|_| rng.choice(&alphabet)).collect();
        for code in ["en", "de", "fr", "nl", "ru", "zh", "ja", "und"] {
            let language = Language::from_code(code);
            let words: Vec<_> = language.tokenize(&text).collect();
            assert!(words.iter().all(|word| !word.text.is_empty() && text[word.range.clone()] == *word.text));
            assert!(words.is_sorted_by(|a, b| a.range.end <= b.range.start), "{text:?}");
            let tokens: Vec<_> = words.iter().map(|word| word.text).collect();
            let sentence = (!tokens.is_empty()).then_some(0..tokens.len());
            assert_eq!(language.tag_parts_of_speech(&tokens, sentence.as_slice()).len(), tokens.len());
        }
    }
}
