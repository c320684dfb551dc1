//! Seeded random histories of files and edits, checked against a reference model.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::*;

const ROUND_COUNT: usize = 8;

/// `CATCHWORD_HISTORIES` sets the number of histories.
#[test]
fn every_document_has_exactly_the_decisions_that_it_was_given() {
    for seed in 0..std::env::var("CATCHWORD_HISTORIES").map_or(3, |count| count.parse().unwrap()) {
        let env = TestEnvironment::with_files(&[("anchor.txt", "Keeps the directory from being empty.")]);
        let mut model = Model { rng: Rng::with_seed(seed), env, state: State::default() };
        for round in 0..ROUND_COUNT {
            model.state.changed_lineages.clear();
            for _ in 0..model.rng.usize(3..8) {
                model.change_files();
            }
            model.env.run(["update"]);
            model.compare_with_fresh_library(round);
            model.check_decisions(&format!("seed {seed}, round {round}"));
            model.make_decisions();
        }
    }
}

/// What a file's edits, moves and copies share.
type Lineage = u64;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Prose,
    /// Differs from every other bill only in its numbers.
    Bill,
    ShortNote,
}

#[derive(Default)]
struct State {
    files: BTreeMap<String, Lineage>,
    kinds: BTreeMap<Lineage, Kind>,
    tags: BTreeMap<Lineage, BTreeSet<String>>,
    /// The name of the topic to which each was moved.
    topics: BTreeMap<Lineage, String>,
    deleted_documents: Vec<(Lineage, String)>,
    /// An update sees only the sum of several changes, which can be ambiguous.
    changed_lineages: BTreeSet<Lineage>,
}

struct Model {
    rng: Rng,
    env: TestEnvironment,
    state: State,
}

impl Model {
    fn generate_words(&mut self, count: usize) -> String {
        (0..count * 7).map(|index| if index % 7 == 6 { ' ' } else { self.rng.lowercase() }).collect()
    }

    fn create_file(&mut self, name: String, kind: Kind) {
        let lineage = self.rng.u64(..);
        let text = match kind {
            Kind::Prose => generate_text(lineage, 20),
            Kind::Bill => {
                format!("Invoice {lineage}\n\nDue: {} EUR\n\n{}", lineage % 97, generate_text(0, 20))
            }
            Kind::ShortNote => self.generate_words(4),
        };
        self.state.kinds.insert(lineage, kind);
        self.write_file(name, lineage, &text);
    }

    fn write_file(&mut self, name: String, lineage: Lineage, text: &str) {
        self.env.write_file(&name, text);
        self.state.files.insert(name, lineage);
        self.state.changed_lineages.insert(lineage);
    }

    fn delete_file(&mut self, name: &str) {
        self.env.delete_file(name);
        self.state.changed_lineages.extend(self.state.files.remove(name));
    }

    fn change_files(&mut self) {
        let new_name = format!("{}/{}.txt", self.rng.u8(..3), self.rng.u32(..));
        let unchanged =
            self.state.files.iter().filter(|(_, lineage)| !self.state.changed_lineages.contains(lineage));
        let (operation, existing) = (self.rng.u8(..11), self.rng.choice(unchanged.collect::<Vec<_>>()));
        let Some((name, lineage)) =
            existing.filter(|_| operation < 8).map(|(name, &lineage)| (name.clone(), lineage))
        else {
            match self.state.deleted_documents.pop_if(|_| self.rng.bool()) {
                Some((lineage, text)) => self.write_file(new_name, lineage, &text),
                None => {
                    let kind = [Kind::Prose, Kind::Bill, Kind::ShortNote][self.rng.usize(..3)];
                    self.create_file(new_name, kind);
                }
            }
            return;
        };
        let (text, kind) = (self.env.read_file(&name), self.state.kinds[&lineage]);
        let is_only_copy = self.state.files.values().filter(|&&other| other == lineage).count() == 1;
        match operation {
            0 => {
                self.env.rename_file(&name, &new_name);
                self.state.files.remove(&name);
                self.state.files.insert(new_name, lineage);
                self.state.changed_lineages.insert(lineage);
            }
            1 => self.write_file(new_name, lineage, &text),
            // Saved in place, by overwriting or by replacing.
            2 | 3 if is_only_copy => {
                let edited = if kind == Kind::ShortNote {
                    self.generate_words(4)
                } else {
                    text + &generate_text(self.rng.u64(..), 1)
                };
                if operation == 3 {
                    self.delete_file(&name);
                }
                self.write_file(name, lineage, &edited);
            }
            4 if is_only_copy && kind != Kind::ShortNote => {
                let edited = text + &self.generate_words(3);
                self.delete_file(&name);
                self.write_file(new_name, lineage, &edited);
            }
            // A copy with other numbers, beside its original.
            5 if kind == Kind::Bill => self.create_file(new_name, Kind::Bill),
            _ => {
                self.state.deleted_documents.extend(is_only_copy.then_some((lineage, text)));
                self.delete_file(&name);
                if operation == 7 && kind != Kind::ShortNote {
                    self.create_file(name, Kind::Prose);
                }
            }
        }
    }

    /// Checks that incremental updates equal a new library, which may then take over with an import.
    fn compare_with_fresh_library(&mut self, round: usize) {
        let (env, fresh) = (&self.env, format!("../fresh-{round}"));
        env.run(["export", "../export.json"]);
        let mut steps = [["import", "../export.json"], ["add", "."]];
        steps.rotate_left(self.rng.usize(..2));
        for step in steps {
            env.run([&step[..], &["--library", &fresh]].concat());
        }
        let take_snapshot = |library: &str| {
            let summarize = |row: &Value| {
                json!([
                    row["path"],
                    row["title"],
                    row["state"],
                    row["keyphrases"],
                    list_row_tags(row, "user")
                ])
            };
            let rows: Vec<_> = env.run_json(&["list", "--library", library]).iter().map(summarize).collect();
            let arguments = ["search", "-", "--json", "--exact", "--limit", "99", "--library", library];
            let responses = parse_json_lines(&env.run_with_stdin(&arguments, NOUNS.join("\n")));
            assert_eq!(responses.len(), NOUNS.len());
            (rows, responses.iter().map(|it| BTreeSet::from_iter(env.list_hit_paths(it))).collect::<Vec<_>>())
        };
        assert_eq!(take_snapshot("../library"), take_snapshot(&fresh), "round {round}");
        match self.rng.u8(..4) {
            0 => {
                std::fs::remove_dir_all(env.root.join("library")).unwrap();
                env.rename_file(&fresh, "../library");
            }
            1 => std::fs::write(env.get_database_path(), "damaged").unwrap(),
            _ => {}
        }
    }

    fn check_decisions(&self, context: &str) {
        let (rows, topics) = (self.env.run_json(&["list"]), self.env.run_json(&["topics"]));
        assert_eq!(rows.len(), self.state.files.len() + 1, "{context}");
        let export: Value = serde_json::from_str(&self.env.run(["export", "-"])).unwrap();
        for row in rows {
            let name = self.env.get_relative_path(&row["path"]);
            let lineage = self.state.files.get(&name).unwrap_or(&0);
            let expected = Vec::from_iter(self.state.tags.get(lineage).cloned().unwrap_or_default());
            assert_eq!(list_row_tags(&row, "user"), expected, "{context}, {name}");
            match self.state.topics.get(lineage) {
                Some(expected) => {
                    let topic = topics
                        .iter()
                        .find(|topic| Some(&topic["id"]) == row["topics"].as_array().unwrap().last());
                    assert_eq!(topic.unwrap()["name"], **expected, "{context}, {name}");
                }
                None => {
                    let documents = export["documents"].as_array().unwrap().iter();
                    let own = documents.filter(|it| it["path"] == row["path"] && it["absence"].is_null());
                    let mut decisions = own.flat_map(|it| it["decisions"].as_array().unwrap());
                    assert!(decisions.all(|decision| decision["kind"] != "move"), "{context}, {name}");
                }
            }
        }
    }

    fn make_decisions(&mut self) {
        let topic = self.rng.choice(self.env.run_json(&["topics"])).unwrap();
        let (topic_id, mut topic_name) =
            (topic["id"].to_string(), topic["name"].as_str().unwrap().to_owned());
        if topic_id != "0" && !topic_name.starts_with("Own") {
            topic_name = format!("Own {}", self.rng.u32(..));
            self.env.run(["topic", "rename", &topic_id, &topic_name]);
        }
        for (name, &lineage) in &self.state.files {
            match self.rng.u8(..8) {
                0 => {
                    self.env.run(["topic", "move", &topic_id, name]);
                    self.state.topics.insert(lineage, topic_name.clone());
                }
                1..=4 => {
                    let (tag, tags) =
                        (format!("own{}", self.rng.u8(..3)), self.state.tags.entry(lineage).or_default());
                    let action =
                        if tags.remove(&tag) || !tags.insert(tag.clone()) { "remove" } else { "add" };
                    self.env.run(["tag", action, &tag, name]);
                }
                _ => {}
            }
        }
    }
}
