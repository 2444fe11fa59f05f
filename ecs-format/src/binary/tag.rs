//! The byte that starts each value and says what follows. These numbers are in users' saves, and never change.

/// Ends a list, a tuple or a map.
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
/// This and the next two are followed by a `u32` length, and that many bytes.
pub(super) const CHAR: u8 = 16;
pub(super) const STR: u8 = 17;
pub(super) const BYTES: u8 = 18;
pub(super) const NONE: u8 = 19;
pub(super) const SOME: u8 = 20;
/// This and the next two are followed by values, and then `END`. In a map, keys and values take turns.
pub(super) const LIST: u8 = 21;
pub(super) const TUPLE: u8 = 22;
pub(super) const MAP: u8 = 23;
/// Followed by a shape in 3 bytes, and a value for each of its names.
pub(super) const STRUCT: u8 = 24;
/// Followed by the shape of the variant's name in 3 bytes.
pub(super) const UNIT_VARIANT: u8 = 25;
/// Followed by the shape of the variant's name in 3 bytes, and one value.
pub(super) const VARIANT: u8 = 26;
/// Followed by a `u64`.
pub(super) const ENTITY: u8 = 27;
/// Written only for `Purpose::Text`, since RON shows newtypes.
pub(super) const NEWTYPE: u8 = 28;

/// What a message calls a value with this tag. `None` for a byte that is no tag in a save.
pub(super) fn describe(tag: u8) -> Option<&'static str> {
    Some(match tag {
        END => "nothing more",
        UNIT => "a unit",
        FALSE | TRUE => "a bool",
        U8 => "a u8",
        U16 => "a u16",
        U32 => "a u32",
        U64 => "a u64",
        U128 => "a u128",
        I8 => "an i8",
        I16 => "an i16",
        I32 => "an i32",
        I64 => "an i64",
        I128 => "an i128",
        F32 => "an f32",
        F64 => "an f64",
        CHAR => "a char",
        STR => "a string",
        BYTES => "bytes",
        NONE | SOME => "an option",
        LIST => "a list",
        TUPLE => "a tuple",
        MAP => "a map",
        STRUCT => "a struct",
        UNIT_VARIANT | VARIANT => "an enum",
        ENTITY => "an entity",
        _ => return None,
    })
}
