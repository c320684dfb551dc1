//! Rules: saved queries whose matches get a tag.

use store::catalog::TagNames;
use store::decisions::{self, Decision, DecisionKind, make_subject};
use store::declared_tags::count_rule_taggings;
use store::names::normalize_tag_name;

use crate::edits::Planner;
use crate::{Curator, Error, Result, Rule};

impl Planner<'_> {
    /// Lists the rules that give the tag `name`, under it or under a name that was merged into it.
    fn list_rules_for(&mut self, name: &str) -> store::Result<Vec<Decision>> {
        let (names, mut rules) =
            (TagNames::load(self.db)?, decisions::list_decisions_of_kind(self.db, DecisionKind::Rule)?);
        rules.retain(|rule| {
            [&rule.name, &names.resolve_declared(&rule.name)]
                .map(|it| make_subject(it))
                .contains(&make_subject(name))
        });
        Ok(rules)
    }

    /// A tag has one rule, which this replaces.
    pub fn add_rule(&mut self, name: &str, query: &str) -> Result<String> {
        if query.trim().is_empty() {
            return Err(Error::BlankRule);
        }
        let name = normalize_tag_name(name)?;
        let previous = self.list_rules_for(&name)?;
        let verb = if previous.is_empty() { "Added a" } else { "Replaced the" };
        self.replace_queries(previous, Some(Decision::new(DecisionKind::Rule, &name, query)))?;
        Ok(format!("{verb} rule for “{name}”{}", self.describe_hiding(&name)?))
    }

    pub fn remove_rule(&mut self, name: &str) -> Result<String> {
        let name = normalize_tag_name(name)?;
        let previous = self.list_rules_for(&name)?;
        if previous.is_empty() {
            return Err(Error::RuleNotFound(name));
        }
        self.replace_queries(previous, None)?;
        Ok(format!("Removed the rule for “{name}”"))
    }
}

impl Curator {
    /// Lists the rules with their present tags and ids, each with the decision that stores it.
    pub fn list_rules(&self) -> Result<Vec<(Rule, Decision)>> {
        Ok(self.store.read(|db| {
            let decisions = decisions::list_decisions_of_kind(db, DecisionKind::Rule)?;
            let names = if decisions.is_empty() { TagNames::default() } else { TagNames::load(db)? };
            let describe = |decision: Decision| {
                let tag = names.resolve_declared(&decision.name);
                let documents = count_rule_taggings(db, &decision, &tag)?;
                let rule = Rule { tag, query: self.resolve_query(db, &decision.value)?, documents };
                Ok((rule, decision))
            };
            decisions.into_iter().map(describe).collect()
        })?)
    }
}
