//! End-to-end tests of the `catchword` executable, with the real model and database, on generated files.

mod commands;
mod curation;
mod directories;
mod downloads;
mod faults;
mod histories;
mod identity;
mod import_export;
mod limits;
mod metadata;
mod migration;
mod properties;
mod read_model;
mod recovery;
mod rules;
mod saved_searches;
mod search;
mod support;
mod views;
mod watching;
