//! How the user's decisions rename, hide, pin and colour tags.

use language::{Language, fold_text, make_phrase_key};
use rustc_hash::FxHashMap;

use super::{FacetField, list_facets};
use crate::connection::sql;
use crate::decisions::{DecisionKind, HIDE_ALL, TAG_ADDED, make_subject};
use crate::encoding::encode_json;
use crate::{AutomaticTagId, Connection, Result};

/// Where several decisions name one automatic tag, the greatest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    /// The name appears in a removal, or is hidden, pinned or coloured.
    Mentioned,
    /// The user wrote the name.
    Written,
    /// The name has an alias.
    Renamed,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NameRule {
    precedence: Precedence,
    name: String,
    effective_name: String,
}

#[derive(Debug, PartialEq, sqlx::FromRow)]
pub struct EffectiveName {
    #[sqlx(rename = "effective_name")]
    pub name: String,
    /// Only the user's names nest: "TCP/IP" in a document has no parent.
    pub is_nested: bool,
    pub is_hidden: bool,
}

/// What the decisions say about one subject.
#[derive(Default)]
pub struct TagAttributes {
    /// The spelling under which the user added it, or a child of it.
    pub spelling: Option<String>,
    pub colour: Option<String>,
    pub is_pinned: bool,
    pub hides_automatic: bool,
    pub hides_all: bool,
}

/// The distinct decisions about tags. Loading them costs their number, not that of their documents.
#[derive(Default)]
pub struct TagNames {
    /// Ascending.
    rules: Vec<NameRule>,
    rule_by_subject: FxHashMap<String, usize>,
    rule_by_key: FxHashMap<Language, FxHashMap<String, usize>>,
    attributes: FxHashMap<String, TagAttributes>,
}

impl TagNames {
    pub fn load(db: &mut Connection) -> Result<Self> {
        let rows: Vec<(DecisionKind, String, String)> = db
            .fetch_json_rows(sql!("SELECT json_group_array(json_array(kind, name, value)) FROM tag_names"))?;
        let mut names = Self::default();
        for (kind, name, value) in rows {
            names.add_decision(kind, &name, value);
        }
        names.rules.sort_unstable();
        names.rule_by_subject = names.rules.iter().map(|rule| make_subject(&rule.name)).zip(0..).collect();
        Ok(names)
    }

    fn add_decision(&mut self, kind: DecisionKind, name: &str, value: String) {
        let mut add_rule = |precedence, name: &str, effective_name: &str| {
            self.rules.push(NameRule {
                precedence,
                name: name.into(),
                effective_name: effective_name.into(),
            });
        };
        let is_added = kind == DecisionKind::Tag && value == TAG_ADDED;
        if kind == DecisionKind::Alias {
            add_rule(Precedence::Renamed, name, &value);
            add_rule(Precedence::Written, &value, &value);
        } else {
            add_rule(if is_added { Precedence::Written } else { Precedence::Mentioned }, name, name);
        }
        for level in list_levels(name).filter(|_| is_added) {
            self.attributes
                .entry(make_subject(level))
                .or_default()
                .spelling
                .get_or_insert_with(|| level.into());
        }
        let attributes = self.attributes.entry(make_subject(name)).or_default();
        match kind {
            DecisionKind::Hidden => {
                (attributes.hides_automatic, attributes.hides_all) = (true, value == HIDE_ALL)
            }
            DecisionKind::Pinned => attributes.is_pinned = true,
            DecisionKind::Colour => attributes.colour = Some(value),
            _ => {}
        }
    }

    pub fn get_attributes(&self, subject: &str) -> &TagAttributes {
        const DEFAULT: &TagAttributes = &TagAttributes {
            spelling: None,
            colour: None,
            is_pinned: false,
            hides_automatic: false,
            hides_all: false,
        };
        self.attributes.get(subject).unwrap_or(DEFAULT)
    }

    /// Returns the name under which a file's or a rule's tag shows, after the merges of it and its ancestors.
    pub fn resolve_declared(&self, name: &str) -> String {
        let (mut name, mut applied) = (name.to_owned(), Vec::new());
        // A child that a merge has given a new parent can be merged again.
        while let Some((index, length)) = list_levels(&name)
            .filter_map(|level| Some((*self.rule_by_subject.get(&make_subject(level))?, level.len())))
            .filter(|(index, _)| {
                self.rules[*index].precedence == Precedence::Renamed && !applied.contains(index)
            })
            .last()
        {
            name.replace_range(..length, &self.rules[index].effective_name);
            applied.push(index);
        }
        name
    }

    /// A decision matches an automatic tag by any spelling of its phrase, so that it outlasts a change in
    /// the most common one.
    pub fn resolve_automatic(
        &mut self,
        name: &str,
        variants: &[String],
        language: Language,
    ) -> EffectiveName {
        let make_keys =
            || self.rules.iter().map(|rule| make_phrase_key(&rule.name, language)).zip(0..).collect();
        let rule_by_key = self.rule_by_key.entry(language).or_insert_with(make_keys);
        let by_variant = variants.iter().filter_map(|key| rule_by_key.get(key));
        let rule = by_variant
            .chain(self.rule_by_subject.get(&make_subject(name)))
            .max()
            .map(|&index| &self.rules[index]);
        let name = rule.map_or(name, |rule| &rule.effective_name);
        EffectiveName {
            name: name.to_owned(),
            is_nested: rule.is_some_and(|rule| rule.precedence > Precedence::Mentioned),
            is_hidden: self.get_attributes(&make_subject(name)).hides_automatic,
        }
    }
}

/// Lists the names of the ancestors of `name`, then `name`.
pub fn list_levels(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(slash, _)| &name[..slash]).chain([name])
}

/// Applies the decisions whose names are stale to the automatic and the effective tags.
pub fn refresh_tag_names(db: &mut Connection) -> Result<()> {
    let stale: Vec<(DecisionKind, String, String)> =
        db.fetch_all(sql!("DELETE FROM stale_tag_names RETURNING kind, name, value"))?;
    if stale.is_empty() {
        return Ok(());
    }
    let mut stale_names = Vec::new();
    for (kind, name, value) in &stale {
        stale_names.push(&**name);
        match kind {
            DecisionKind::Alias => stale_names.push(value),
            DecisionKind::Hidden => mark_subtree_stale(db, &make_subject(name))?,
            _ => {}
        }
    }
    if stale.iter().any(|(kind, ..)| matches!(kind, DecisionKind::Alias | DecisionKind::Hidden)) {
        db.execute(sql!(
            "INSERT INTO stale_contents (content_id) SELECT DISTINCT content_id FROM declared_tags"
        ))?;
    }
    let mut names = TagNames::load(db)?;
    refresh_automatic_tags(db, &mut names, &stale_names)?;
    let rows = stale_names.iter().flat_map(|name| list_levels(name)).map(make_subject).map(|subject| {
        let TagAttributes { spelling, colour, is_pinned, .. } = names.get_attributes(&subject);
        (subject, spelling.as_deref(), spelling.as_deref().map(fold_text), colour.as_deref(), *is_pinned)
    });
    db.execute_with_rows(
        "UPDATE tags SET name = ifnull(column2, name), folded_name = ifnull(column3, folded_name), colour = column4,
             is_pinned = column5 FROM ($ROWS) WHERE subject = column1",
        rows,
    )
}

/// Marks the contents that have, or would have, the tag with `subject` or one of its children.
fn mark_subtree_stale(db: &mut Connection, subject: &str) -> Result<()> {
    // '0' follows '/', so the range holds the subject and its children, and at worst some harmless others.
    db.execute(sql!(
        "INSERT INTO stale_contents (content_id)
         SELECT contents.id FROM decisions JOIN contents USING (document_id)
         WHERE kind = 'tag' AND subject >= ?1 AND subject < ?1 || '0' UNION ALL
         SELECT content_id FROM automatic_tags JOIN automatic_taggings ON tag_id = id
         WHERE effective_subject >= ?1 AND effective_subject < ?1 || '0'",
        subject
    ))
    .map(drop)
}

fn refresh_automatic_tags(db: &mut Connection, names: &mut TagNames, stale_names: &[&str]) -> Result<()> {
    #[derive(sqlx::FromRow)]
    struct Row {
        id: AutomaticTagId,
        name: String,
        language: String,
        variants: String,
        #[sqlx(flatten)]
        effective: EffectiveName,
    }
    let mut keys = Vec::new();
    for facet in list_facets(db, FacetField::Language)? {
        keys.extend(stale_names.iter().map(|name| make_phrase_key(name, Language::from_code(&facet.value))));
    }
    let rows: Vec<Row> = db.fetch_all(sql!(
        "SELECT id, name, language, effective_name, is_nested, is_hidden,
             (SELECT json_group_array(key) FROM automatic_tag_variants WHERE tag_id = id) AS variants
         FROM automatic_tags WHERE subject IN (SELECT value FROM json_each(?1))
         OR effective_subject IN (SELECT value FROM json_each(?1))
         OR id IN (SELECT tag_id FROM automatic_tag_variants WHERE key IN (SELECT value FROM json_each(?2)))",
        encode_json(&stale_names.iter().map(|name| make_subject(name)).collect::<Vec<_>>()),
        encode_json(&keys),
    ))?;
    for row in rows {
        let variants: Vec<String> = crate::encoding::decode_json(&row.variants)?;
        let effective = names.resolve_automatic(&row.name, &variants, Language::from_code(&row.language));
        if effective != row.effective {
            db.execute(sql!(
                "UPDATE automatic_tags SET effective_name = ?2, effective_subject = ?3, is_nested = ?4, is_hidden = ?5
                 WHERE id = ?1",
                row.id,
                &effective.name,
                make_subject(&effective.name),
                effective.is_nested,
                effective.is_hidden,
            ))?;
        }
    }
    Ok(())
}
