//! Templates from JSON and RON files.
//!
//! A set is made of *file groups*: the first defines templates, and each later one is a *mod* that patches them. Every
//! change to a set runs these steps on all its groups, and the set takes the result only if there is no mistake.
//!
//! | Module | Step |
//! |---|---|
//! | [`disk`] | Finds and reads a group's files |
//! | [`version`] | Reads each file as the version of its format says |
//! | [`definition`] | Reads what the files say of one template, and patches that with a mod |
//! | [`order`] | Gathers the definitions, and sorts each after those that it uses |
//! | [`resolve`] | Adds what each inherits, and deserialises its values |
//! | [`resolved`] | Finds what keeps the result from being spawned |
//!
//! [`set`] has the public calls, [`meta`] merges and reads the game's own values, and [`export`] writes a set out
//! again.

mod definition;
mod disk;
mod export;
mod meta;
mod order;
mod resolve;
mod resolved;
pub(crate) mod set;
mod version;
