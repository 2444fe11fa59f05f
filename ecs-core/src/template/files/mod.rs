//! Templates from files: texts become definitions, mods patch those, and resolving makes templates.

mod definition;
mod export;
mod order;
mod resolve;
mod resolved;
pub(crate) mod set;
mod source;
