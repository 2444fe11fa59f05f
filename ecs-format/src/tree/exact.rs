//! Exact spellings: objects of one entry that state a value's type, such as `{"$entity": "3v1"}`.
//!
//! Under `flatten` and in tagged and untagged enums, serde reads a value without saying what type it wants, and goes by
//! what it finds. Plain text can mislead it: `"3v1"` may be an entity or a string. An exact spelling gives it the same
//! as the binary encoding would.
//!
//! In format 1 all but `$some` are ordinary objects. So the parser leaves them as they are, and the caller, who knows
//! the file's version, calls [`Node::resolve_exact_spellings`].

use super::node::{Entry, Kind, Node};
use crate::text::number::read_whole;

/// Defines [`ExactType`] from each type's key, and what a message calls a value of it.
macro_rules! exact_types {
    ($($Type:ident $key:literal $description:literal,)*) => {
        /// The type that a [`Kind::Exact`] states.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ExactType {
            $(#[doc = concat!("`", $key, "`: ", $description, ".")] $Type,)*
        }

        impl ExactType {
            /// The only key of the object that spells it.
            pub(crate) fn key(self) -> &'static str {
                match self {
                    $(Self::$Type => $key,)*
                }
            }

            pub(crate) fn of_key(key: &str) -> Option<Self> {
                match key {
                    $($key => Some(Self::$Type),)*
                    _ => None,
                }
            }

            pub(crate) fn describe(self) -> &'static str {
                match self {
                    $(Self::$Type => $description,)*
                }
            }
        }
    };
}

exact_types! {
    Entity "$entity" "an entity",
    Text "$text" "text",
    Char "$char" "a char",
    Bytes "$bytes" "bytes",
    None "$none" "an option",
    Some "$some" "an option",
    Map "$map" "a map",
    U8 "$u8" "a u8",
    U16 "$u16" "a u16",
    U32 "$u32" "a u32",
    U64 "$u64" "a u64",
    U128 "$u128" "a u128",
    I8 "$i8" "an i8",
    I16 "$i16" "an i16",
    I32 "$i32" "an i32",
    I64 "$i64" "an i64",
    I128 "$i128" "an i128",
    F32 "$f32" "an f32",
    F64 "$f64" "an f64",
}

impl Node {
    /// The node as a [`Kind::Exact`] of this type, at the same place.
    pub fn stating(self, exact_type: ExactType) -> Self {
        Self { place: self.place, kind: Kind::Exact(exact_type, Box::new(self)) }
    }

    /// Turns each object in the tree that is an exact spelling into a [`Kind::Exact`].
    ///
    /// One whose value does not suit its key stays an object.
    pub fn resolve_exact_spellings(&mut self) {
        match &mut self.kind {
            Kind::Map(entries) | Kind::Struct(entries) => {
                for (key, value) in entries {
                    key.resolve_exact_spellings();
                    value.resolve_exact_spellings();
                }
            }
            Kind::List(items) | Kind::Tuple(items) => items.iter_mut().for_each(Self::resolve_exact_spellings),
            Kind::Some(inner) | Kind::Named(_, inner) | Kind::Exact(_, inner) => inner.resolve_exact_spellings(),
            _ => {}
        }
        if let Kind::Map(entries) = &mut self.kind
            && let [(key, value)] = &mut entries[..]
            && let Some(exact_type) = key.word().and_then(ExactType::of_key)
            && let Some(kind) = take_content(exact_type, value)
        {
            self.kind = Kind::Exact(exact_type, Box::new(Self { place: value.place, kind }));
        }
    }

    /// The key of an exact spelling that has not been resolved, if the tree has one.
    pub fn find_unresolved_spelling(&self) -> Option<&Self> {
        let mut found = None;
        self.for_each_key(&mut Vec::new(), &mut |(key, _), _| {
            if key.word().and_then(ExactType::of_key).is_some() {
                found.get_or_insert(key);
            }
        });
        found
    }
}

/// What `value` stands for under the key of `exact_type`. If that is `None`, `value` is as it was.
fn take_content(exact_type: ExactType, value: &mut Node) -> Option<Kind> {
    match (exact_type, &mut value.kind) {
        (ExactType::Entity | ExactType::Text, Kind::Str(text)) => Some(Kind::Str(std::mem::take(text))),
        (ExactType::Char, Kind::Str(text)) if text.chars().count() == 1 => Some(Kind::Char(std::mem::take(text))),
        (ExactType::Bytes, Kind::List(items)) => bytes_of(items).map(|bytes| Kind::Bytes(bytes.into())),
        (ExactType::None, Kind::Null) => Some(Kind::None),
        (ExactType::Map, Kind::List(pairs)) if pairs.iter().all(is_pair) => {
            Some(Kind::Map(pairs.drain(..).filter_map(into_entry).collect()))
        }
        (_, Kind::Number(number)) if exact_type.is_number() => Some(Kind::Number(std::mem::take(number))),
        _ => None,
    }
}

impl ExactType {
    pub(crate) fn is_number(self) -> bool {
        self as u8 >= Self::U8 as u8
    }
}

/// The bytes that a list spells, if each item is a number from 0 to 255.
pub(super) fn bytes_of(items: &[Node]) -> Option<Vec<u8>> {
    let byte = |item: &Node| if let Kind::Number(number) = &item.plain().kind { read_whole(number) } else { None };
    items.iter().map(byte).collect()
}

pub(super) fn is_pair(item: &Node) -> bool {
    item.items().is_some_and(|pair| pair.len() == 2)
}

fn into_entry(pair: Node) -> Option<Entry> {
    let (Kind::List(items) | Kind::Tuple(items)) = pair.kind else { return None };
    <[Node; 2]>::try_from(items).ok().map(Entry::from)
}
