//! Tags, topics, related documents and the map, on libraries whose subjects are known.

mod fixtures;
mod household;
mod incremental_tags;
mod similarity;
mod tags;
mod topics;
