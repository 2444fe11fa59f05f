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
//! | [`attempt`], [`state`] | Repeats the attempts; what one leaves for the next |
//! | [`ignored`] | Finds the unknown fields that serde drops without a fault |
//! | [`reader`], [`deserialize`] | One attempt at one node |
//! | [`access`], [`fields`] | The parts of a node |

mod access;
mod attempt;
mod deserialize;
mod fields;
mod ignored;
pub(crate) mod layers;
pub(crate) mod node;
pub(crate) mod reader;
pub(crate) mod state;
