//! Recognizes values by their form, within one line.

pub mod address;
pub mod amount;
pub mod date;
pub mod identifier;
pub mod organization;
pub mod person;
