//! The binary encoding: each value is a tag and its bytes. `docs/save-format.md` lists them.
//!
//! It describes itself, so that a changed type is noticed, and `flatten` and tagged enums work.
//! Field names are kept once, as *shapes*: shape 0 has no names, and each other adds one to an earlier.

pub(crate) mod bare;
pub(crate) mod reader;
mod skim;
pub(crate) mod writer;

/// How deep values may nest. Reading recurses, and so writing refuses what reading would.
pub(crate) const MOST_DEPTH: usize = 100;

/// The name of the newtype as which an `Entity` is serialised.
pub(crate) const ENTITY: &str = "EcsCoreEntity";

/// These numbers are in users' saves, and never change.
mod tag {
    pub(super) const END: u8 = 0;
    pub(super) const UNIT: u8 = 1;
    pub(super) const FALSE: u8 = 2;
    pub(super) const TRUE: u8 = 3;
    pub(super) const U8: u8 = 4;
    pub(super) const U16: u8 = 5;
    pub(super) const U32: u8 = 6;
    pub(super) const U64: u8 = 7;
    pub(super) const U128: u8 = 8;
    pub(super) const I8: u8 = 9;
    pub(super) const I16: u8 = 10;
    pub(super) const I32: u8 = 11;
    pub(super) const I64: u8 = 12;
    pub(super) const I128: u8 = 13;
    pub(super) const F32: u8 = 14;
    pub(super) const F64: u8 = 15;
    pub(super) const CHAR: u8 = 16;
    pub(super) const STR: u8 = 17;
    pub(super) const BYTES: u8 = 18;
    pub(super) const NONE: u8 = 19;
    pub(super) const SOME: u8 = 20;
    pub(super) const LIST: u8 = 21;
    pub(super) const TUPLE: u8 = 22;
    pub(super) const MAP: u8 = 23;
    pub(super) const STRUCT: u8 = 24;
    pub(super) const UNIT_VARIANT: u8 = 25;
    pub(super) const VARIANT: u8 = 26;
    pub(super) const ENTITY: u8 = 27;
    /// Only on a tape that is to be printed, since RON shows newtypes.
    pub(super) const NEWTYPE: u8 = 28;
}
