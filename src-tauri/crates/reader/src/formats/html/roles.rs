//! Classifies HTML elements by their names and attributes.

#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    Inline,
    /// Has no content and no end tag.
    Void,
    Hidden,
    /// Closed implicitly by the start of a block or of another element of its kind.
    Paragraph,
    Item,
    Cell,
    Row,
    Table,
    Heading,
    Code,
    Block,
}

pub fn classify_element(name: &[u8]) -> Element {
    match name {
        b"p" => Element::Paragraph,
        b"li" | b"dt" | b"dd" | b"option" => Element::Item,
        b"td" | b"th" => Element::Cell,
        b"tr" => Element::Row,
        b"table" => Element::Table,
        [b'h', b'1'..=b'6'] => Element::Heading,
        b"pre" | b"xmp" => Element::Code,
        b"br" | b"hr" | b"img" | b"meta" | b"link" | b"input" | b"wbr" | b"col" | b"area" | b"base"
        | b"source" | b"track" | b"embed" | b"param" => Element::Void,
        b"script" | b"style" | b"noscript" | b"template" | b"iframe" | b"noembed" | b"rt" | b"rp"
        | b"xml" | b"annotation" | b"annotation-xml" | b"defs" | b"metadata" => Element::Hidden,
        b"div" | b"section" | b"article" | b"main" | b"body" | b"ul" | b"ol" | b"dl" | b"blockquote"
        | b"figure" | b"figcaption" | b"caption" | b"nav" | b"aside" | b"header" | b"footer" | b"form"
        | b"fieldset" | b"legend" | b"address" | b"center" | b"details" | b"summary" | b"hgroup"
        | b"menu" | b"dialog" | b"select" | b"button" | b"textarea" | b"title" | b"svg" | b"text"
        | b"video" | b"audio" => Element::Block,
        _ => Element::Inline,
    }
}

/// Ordered by the confidence that an element is boilerplate.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Role {
    #[default]
    Plain,
    /// Boilerplate, unless it contains most of the page's prose.
    LikelyBoilerplate,
    /// Boilerplate even if it is longer than the article, as user comments can be.
    Discussion,
    /// Boilerplate that the markup of a book or message declares explicitly.
    Ancillary,
}

pub fn get_element_role(name: &[u8]) -> Role {
    match name {
        b"nav" | b"select" | b"button" | b"dialog" | b"video" | b"audio" => Role::Ancillary,
        b"aside" | b"header" | b"footer" | b"form" | b"menu" | b"svg" => Role::LikelyBoilerplate,
        _ => Role::Plain,
    }
}

pub fn get_attribute_role(name: &[u8], value: &str) -> Role {
    let contains_any =
        |words: &[&str]| value.split(' ').any(|word| words.contains(&word.trim_start_matches("doc-")));
    match name {
        b"class" | b"id" => value.split_ascii_whitespace().map(get_class_role).max().unwrap_or_default(),
        b"epub:type" | b"role" if contains_any(&ANCILLARY_BOOK_SECTIONS) => Role::Ancillary,
        b"role"
            if contains_any(&[
                "navigation",
                "banner",
                "contentinfo",
                "complementary",
                "search",
                "dialog",
                "menu",
                "alert",
            ]) =>
        {
            Role::LikelyBoilerplate
        }
        b"hidden" => Role::LikelyBoilerplate,
        b"aria-hidden" if value == "true" => Role::LikelyBoilerplate,
        b"style" if value.contains("display:none") || value.contains("display: none") => {
            Role::LikelyBoilerplate
        }
        _ => Role::Plain,
    }
}

const ANCILLARY_BOOK_SECTIONS: [&str; 13] = [
    "toc",
    "landmarks",
    "page-list",
    "loi",
    "lot",
    "index",
    "bibliography",
    "imprint",
    "colophon",
    "copyright-page",
    "titlepage",
    "halftitlepage",
    "acknowledgments",
];

fn get_class_role(class: &str) -> Role {
    if matches!(
        class,
        "gmail_signature"
            | "moz-signature"
            | "Signature"
            | "pg-boilerplate"
            | "toc"
            | "references"
            | "reflist"
    ) {
        return Role::Ancillary;
    }
    // These classes describe the page's features or categories, and not the element.
    if ["has-", "with-", "no-", "tag-", "category-"].iter().any(|prefix| class.starts_with(prefix)) {
        return Role::Plain;
    }
    let is_same_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    class
        .as_bytes()
        .chunk_by(is_same_word)
        .filter(|word| (2..=16).contains(&word.len()))
        .map(get_word_role)
        .max()
        .unwrap_or_default()
}

fn get_word_role(word: &[u8]) -> Role {
    let mut lowercase = [0; 16];
    let lowercase = &mut lowercase[..word.len()];
    lowercase.copy_from_slice(word);
    lowercase.make_ascii_lowercase();
    match &*lowercase {
        b"comments" | b"comment" | b"commentlist" | b"disqus" | b"respond" | b"kommentare"
        | b"comentarios" => Role::Discussion,
        b"nav" | b"navbar" | b"navigation" | b"navbox" | b"menu" | b"submenu" | b"breadcrumb"
        | b"breadcrumbs" | b"sidebar" | b"footer" | b"masthead" | b"banner" | b"cookie" | b"cookies"
        | b"consent" | b"share" | b"sharing" | b"social" | b"related" | b"recommended" | b"promo"
        | b"advert" | b"advertisement" | b"ad" | b"ads" | b"sponsor" | b"sponsored" | b"newsletter"
        | b"subscribe" | b"signup" | b"login" | b"popup" | b"modal" | b"pagination" | b"pager"
        | b"toolbar" | b"byline" | b"author" | b"meta" | b"metadata" | b"tags" | b"credit" | b"credits"
        | b"copyright" | b"disclaimer" | b"teaser" | b"trending" | b"popular" | b"skip" | b"hidden"
        | b"hatnote" | b"catlinks" | b"printfooter" | b"noprint" | b"timestamp" | b"dateline"
        | b"feedback" | b"paywall" | b"outbrain" | b"taboola" => Role::LikelyBoilerplate,
        _ => Role::Plain,
    }
}

/// Whether an inline element is a footnote marker, a page number or an edit link, any of which would split
/// its sentence.
pub fn is_inline_marker(name: &[u8], value: &str) -> bool {
    const MARKER_NAMES: [&str; 11] = [
        "noteref",
        "doc-noteref",
        "pagebreak",
        "doc-pagebreak",
        "backlink",
        "pagenum",
        "fnanchor",
        "footnote-ref",
        "headerlink",
        "mw-editsection",
        "footnote-definition-label",
    ];
    matches!(name, b"class" | b"epub:type" | b"role")
        && value.split(' ').any(|word| MARKER_NAMES.contains(&word))
}
