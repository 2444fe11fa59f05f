//! Reads a tree into a type that the caller names.

use std::any::type_name;
use std::marker::PhantomData;

use serde::de::{self, DeserializeOwned, Deserializer, Visitor};

use super::attempt::Attempts;
use super::layers::ValueType;
use super::node::Node;
use super::reader::TreeReader;
use crate::fault::Fault;
use crate::text::file::Dialect;

/// The value of `V` that `tree` spells. `Of` says how entities are spelled. Fields that `V` lacks are left out.
///
/// A type that takes anything gets the tree as JSON. Any other gets that only if it cannot read the
/// tree itself, so that a number can be read from a newtype or a `Some` around one.
pub fn read_as<V: DeserializeOwned, Of: ValueType>(tree: &Node) -> Result<V, Fault> {
    if takes_anything::<V>()
        && let Ok(value) = read::<V, Of>(&tree.as_json())
    {
        return Ok(value);
    }
    read::<V, Of>(tree).or_else(|fault| {
        let mut json = tree.as_json();
        json.resolve_as_saved();
        read::<V, Of>(&json).map_err(|_| fault)
    })
}

/// [`read_part`] for a tree that is in no file, with only the first fault.
fn read<V: DeserializeOwned, Of: ValueType>(tree: &Node) -> Result<V, Fault> {
    read_part::<V, Of>(tree, &[])
        .map_err(|faults| faults.into_iter().next().unwrap_or_else(|| Fault::new("it is of another type")))
}

/// [`read_layers`](crate::read_layers) for one tree of which `V` may want only a part, so that a field which it lacks is no
/// fault. `Of` says how entities are spelled.
pub fn read_part<V: DeserializeOwned, Of: ValueType>(tree: &Node, dialects: &[Dialect]) -> Result<V, Vec<Fault>> {
    let (layers, mut value) = ([tree], None);
    let mut attempts = Attempts::new(Typed::<V, Of>(PhantomData), &layers, dialects);
    attempts.state.allows_unknown_fields = true;
    let faults = attempts.read_finding_faults(&mut value);
    value.filter(|_| faults.is_empty()).ok_or(faults)
}

struct Typed<V, Of>(PhantomData<fn() -> (V, Of)>);

impl<V, Of> Clone for Typed<V, Of> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V, Of> Copy for Typed<V, Of> {}

impl<V: DeserializeOwned, Of: ValueType> ValueType for Typed<V, Of> {
    type Values = Option<V>;

    fn read(self, reader: TreeReader<'_>, value: &mut Option<V>) -> Result<(), Fault> {
        V::deserialize(reader).map(|read| *value = Some(read))
    }

    fn count(self, value: &Option<V>) -> usize {
        usize::from(value.is_some())
    }

    fn last_as_tree(self, _: &Option<V>) -> Option<Node> {
        None
    }

    fn entity_bits(text: &str) -> Option<u64> {
        Of::entity_bits(text)
    }
}

/// Whether `V` makes itself straight from whatever it finds. A tagged or an untagged enum also asks for anything, but
/// to fill a buffer of serde's.
fn takes_anything<V: DeserializeOwned>() -> bool {
    let mut made = None;
    _ = V::deserialize(FirstRequest(&mut made));
    made == Some(type_name::<V>())
}

/// Notes the type that a visitor of anything would make, and refuses every request.
struct FirstRequest<'a>(&'a mut Option<&'static str>);

/// Defines methods of `Deserializer` that refuse.
macro_rules! refusals {
    ($($method:ident($($Type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $Type,)* _: V) -> Result<V::Value, Refused> {
            Err(Refused)
        }
    )*};
}

impl<'de> Deserializer<'de> for FirstRequest<'_> {
    type Error = Refused;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Refused> {
        *self.0 = Some(type_name::<V::Value>());
        Err(Refused)
    }

    refusals! {
        deserialize_bool() deserialize_char() deserialize_str() deserialize_string() deserialize_identifier()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128() deserialize_f32()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128() deserialize_f64()
        deserialize_bytes() deserialize_byte_buf() deserialize_option() deserialize_unit() deserialize_seq()
        deserialize_map() deserialize_ignored_any() deserialize_tuple(usize) deserialize_unit_struct(&'static str)
        deserialize_newtype_struct(&'static str) deserialize_tuple_struct(&'static str, usize)
        deserialize_struct(&'static str, &'static [&'static str])
        deserialize_enum(&'static str, &'static [&'static str])
    }
}

/// An error that costs nothing to make.
#[derive(Debug)]
struct Refused;

impl std::fmt::Display for Refused {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("refused")
    }
}

impl std::error::Error for Refused {}

impl de::Error for Refused {
    fn custom<T: std::fmt::Display>(_: T) -> Self {
        Self
    }
}
