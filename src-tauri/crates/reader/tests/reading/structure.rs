//! Title detection, and the separation of body and boilerplate.

use text::BlockKind::*;

use crate::support::*;

#[test]
fn byline_licence_and_references_are_boilerplate() {
    let paper = format!(
        "Silt in tidal channels\n\nA. Author* and B. Author\n\nDepartment of Hydrography\n\nNorth Quay\n\nMarch 9, 2021\n\nAbstract\n\n{PROSE}\n\n\
         Copyright 2021 by the authors. All rights reserved.\n\n1. Introduction\n\nFirst, {PROSE}\n\nReferences\n\n\
         [1] A. Author. Mud. Tide Press, 1999, pp. 1-9.\n\n[2] B. Author. Sand. Tide Press, 2004, pp. 3-7.\n\n\
         Appendix\n\nLastly, {PROSE}\n"
    );
    let text = extract_text("a.txt", paper);
    assert_eq!(text.title.as_deref(), Some("Silt in tidal channels"));
    assert_eq!(
        [text.author.as_deref(), text.date.as_deref()],
        [Some("A. Author, B. Author"), Some("2021-03-09")]
    );
    let boilerplate =
        ["B. Author", "Hydrography", "rights reserved", "Mud.", "Sand."].map(|phrase| (phrase, Boilerplate));
    assert_kinds(&text, &boilerplate);
    assert_kinds(&text, &[("Introduction", Heading), ("First,", Paragraph), ("Lastly,", Paragraph)]);
}

#[test]
fn site_menus_and_comments_are_boilerplate() {
    let links: String =
        (0..20).map(|number| format!("<li><a href='/{number}'>Section {number}</a>")).collect();
    let page = format!(
        "<html><title>Dredging starts | Quay News</title><ul>{links}</ul><div class='cookie-banner'>We use cookies.</div>\
         <article><h1>Dredging starts</h1><p>{PROSE}</article><div id='comments'><p>About time! {PROSE}</div>"
    );
    let text = extract_text("a.html", page);
    assert_eq!(
        (text.title.as_deref(), get_body_texts(&text)),
        (Some("Dredging starts"), vec!["Dredging starts", PROSE])
    );
    assert_kinds(&text, &[("Section 19", Boilerplate), ("About time", Boilerplate)]);
}

#[test]
fn table_of_contents_is_boilerplate() {
    let text = extract_text(
        "a.txt",
        format!("Dredging\n\nCONTENTS\n\nTides ...... 3\nSpoil ...... 9\n\nTIDES\n\n{PROSE}\n"),
    );
    assert_eq!(get_body_texts(&text), ["Dredging", "TIDES", PROSE]);
}

#[test]
fn boilerplate_only_file_uses_it_as_body() {
    let text =
        extract_text("a.html", "<ul><li><a href='/a'>Tide tables</a><li><a href='/b'>Harbour dues</a></ul>");
    assert_eq!(get_body_texts(&text), ["Tide tables", "Harbour dues"]);
}

#[test]
fn letter_has_no_title() {
    assert_eq!(
        extract_text("a.txt", format!("Dear committee,\n\n{PROSE}\n\nYours,\nThe pilot\n")).title,
        None
    );
}

#[test]
fn cells_items_and_address_lines_are_separated() {
    let text = extract_text(
        "a.html",
        "<p>Port Office<br>Quay Street<ul><li>rope<li>tar</ul><table><tr><td>oak<td>elm</table>",
    );
    assert_eq!(get_block_texts(&text), ["Port Office", "Quay Street", "rope", "tar", "oak\telm"]);
}

#[test]
fn html_author_and_date_are_found_in_every_metadata_form() {
    let metadata_variants = [
        r#"<meta property="article:published_time" content="2021-03-09T10:00"><meta name="byl" content="By Port Office">"#,
        r#"<script type="application/ld+json">{"@graph": [{"author": [{"name": "Port Office"}], "datePublished": "2021-03-09"}]}</script>"#,
        r#"<meta name="author" content="Port Office"><div id="comments"><time datetime="2022-01-01"></time></div><time datetime="2021-03-09"></time>"#,
    ];
    for metadata in metadata_variants {
        let text = extract_text("a.html", format!("<html>{metadata}<p>{PROSE}"));
        assert_eq!(
            [text.author.as_deref(), text.date.as_deref()],
            [Some("Port Office"), Some("2021-03-09")],
            "{metadata}"
        );
    }
}

#[test]
fn gutenberg_header_gives_title_and_licence_is_boilerplate() {
    let header = "A Project Gutenberg book\n\nTitle: The Quay\n\nAuthor: Port Office\n\n*** START OF THE PROJECT GUTENBERG EBOOK ***";
    let footer = "*** END OF THE PROJECT GUTENBERG EBOOK ***";
    let small_print = "A term of use is given here.\n\n".repeat(150) + "*END*THE SMALL PRINT!";
    let files = [
        ("before.txt", format!("{header}\n\n{small_print}\n\nQUAY\n\n{PROSE}")),
        ("after.txt", format!("{header}\n\nQUAY\n\n{PROSE}\n\n{footer}\n\n{small_print}")),
        ("a.txt", format!("{header}\n\nQUAY\n\n{PROSE}\n\n{footer}\n\nTerms of use.")),
        ("a.html", format!("<html><pre>{header}</pre><h1>QUAY</h1><p>{PROSE}<p>{footer}<p>Terms of use.")),
    ];
    for (name, source) in files {
        let text = extract_text(name, source);
        assert_eq!([text.title.as_deref(), text.author.as_deref()], [Some("The Quay"), Some("Port Office")]);
        assert_eq!(get_body_texts(&text), ["QUAY", PROSE]);
    }
}
