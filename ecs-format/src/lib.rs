//! Turns values into JSON, RON and bytes, and back, through serde. It knows nothing of worlds.
//!
//! | From | To | With |
//! |---|---|---|
//! | A value | The binary encoding | [`BinaryWriter`] |
//! | The binary encoding | A value | [`BinaryReader`] |
//! | The binary encoding | A tree of [`Node`]s | [`BinaryReader::node`] |
//! | A tree | JSON or RON | [`Printer`] |
//! | The binary encoding | JSON or RON | [`BinaryReader::print`] |
//! | JSON or RON | A tree | [`TextFile`] |
//! | Trees that override each other | A value | [`read_layers`] |
//!
//! Every value is written in the binary encoding first, and text is printed from that. So a type's `Serialize` is
//! compiled once, and says the same in every format.
//!
//! ```
//! use ecs_format::{BinaryReader, BinaryWriter, Format, Printer, Purpose};
//! use serde::Serialize;
//!
//! let mut writer = BinaryWriter::new(Purpose::Text);
//! ("sword", Some(3)).serialize(&mut writer)?;
//! let tree = BinaryReader::new(&writer.bytes, writer.shapes()).node(&|entity| entity.to_string())?;
//!
//! let mut printer = Printer::new(Format::Ron);
//! printer.value(&tree);
//! assert_eq!(printer.text, r#"("sword", Some(3))"#);
//! # Ok::<(), ecs_format::Fault>(())
//! ```
//!
//! The parser gives the place of each value, keeps RON's variant names and a number's digits, and goes on after some
//! mistakes. Every error is a [`Fault`].
#![forbid(unsafe_code)]

mod binary;
mod entity;
mod fault;
mod format;
mod forward;
mod message;
mod text;
mod tree;

pub use crate::binary::print::LONG_VALUE;
pub use crate::binary::reader::BinaryReader;
pub use crate::binary::untyped::Precision;
pub use crate::binary::writer::{BinaryWriter, Purpose};
pub use crate::entity::{ENTITY, is_literal_text};
pub use crate::fault::{Cause, Fault};
pub use crate::format::Format;
pub use crate::message::{advice, clipped, nearest};
pub use crate::text::file::{Dialect, TextFile};
pub use crate::text::number::read_whole;
pub use crate::text::print::Printer;
pub use crate::tree::compare::{find_change, find_repeated_key, is_same_value};
pub use crate::tree::difference::{PartDifference, differences};
pub use crate::tree::exact::ExactType;
pub use crate::tree::layers::{ValueType, merged_keys, read_layers, read_written};
pub use crate::tree::node::{Entry, Kind, Node, Place};
pub use crate::tree::path::{IfAbsent, Step, parse_steps};
pub use crate::tree::reader::TreeReader;
pub use crate::tree::typed::{read_as, read_part};
