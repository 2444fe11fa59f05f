//! Values as a file spells them, and reading a type from layers of those.
//!
//! A *tree* of [nodes](node) is a value whose type is not known yet. *Layers* are trees for the same value, nearest
//! first, of which each overrides those below it. No tree is changed by being read.
//!
//! Serde stops at the first fault, so a value is read in *attempts*. From the outside in:
//!
//! | Module | Job |
//! |---|---|
//! | [`layers`] | The public functions |
//! | [`attempt`], [`state`], [`coercion`] | Repeats the attempts; what one leaves for the next; second readings |
//! | [`ignored`] | Finds the unknown fields that serde drops without a fault |
//! | [`reader`], [`deserialize`] | One attempt at one node |
//! | [`object`], [`serde_types`] | Whether an object is a struct, a map or a variant |
//! | [`access`], [`fields`] | The parts of a node |
//!
//! [`exact`] has the spellings that state a value's type, and [`compare`] tells whether a value is unchanged.
//! For tools, [`path`] finds a part of a tree, [`difference`] the parts in which two differ, and [`typed`] and [`json`]
//! read one into any type.

mod access;
mod attempt;
mod coercion;
pub(crate) mod compare;
mod deserialize;
pub(crate) mod difference;
pub(crate) mod exact;
mod fields;
mod ignored;
mod json;
pub(crate) mod layers;
pub(crate) mod node;
mod object;
pub(crate) mod path;
pub(crate) mod reader;
pub(crate) mod serde_types;
pub(crate) mod state;
pub(crate) mod typed;
