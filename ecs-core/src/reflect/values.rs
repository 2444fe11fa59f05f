//! Reads a part of a value, and makes new values from trees. Components and resources share this.
//!
//! Nothing here changes a world, so a refusal has changed nothing.

use std::cell::Cell;

use ecs_format::{
    BinaryReader, BinaryWriter, Cause, Fault, Format, IfAbsent, LONG_VALUE, Node, Place, Precision, read_as,
    read_layers, read_written,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::path::FieldPath;
use crate::component::codec::{Codec, Encoder};
use crate::component::optional_traits::OptionalTraits;
use crate::entity::id::Entity;
use crate::error::kinds::{Error, MissingTraits};
use crate::persist::text::values::Speller;
use crate::util::erased::{ErasedSlice, ErasedVec};

/// A registered component or resource.
#[derive(Clone, Copy)]
pub(super) struct ReflectedType {
    pub(super) name: &'static str,
    pub(super) traits: &'static OptionalTraits,
}

/// The tree of a value that is to be written at `path`.
pub(super) fn given_tree(path: &FieldPath<'_>, value: impl Serialize) -> Result<Node, Error> {
    let tree = with_speller(|speller| {
        speller.encoded.bytes.clear();
        value.serialize(&mut speller.encoded)?;
        resolved_tree(&speller.encoded)
    });
    tree.map_err(|fault| path.cannot_set(fault))
}

/// Lends a speller that has the field names of the thread's earlier calls. Learning those is much of a small value's cost.
fn with_speller(spell: impl FnOnce(&mut Speller) -> Result<Node, Fault>) -> Result<Node, Fault> {
    thread_local!(static SPARE: Cell<Option<Box<Speller>>> = const { Cell::new(None) });
    // It is out of the cell meanwhile, so a fault or a panic drops it, and a `Serialize` may make such a call itself.
    let spare = SPARE.try_with(Cell::take).ok().flatten();
    let mut speller = spare.unwrap_or_else(|| Box::new(Speller::new(Format::Json)));
    let tree = spell(&mut speller)?;
    if speller.encoded.bytes.capacity() <= LONG_VALUE {
        _ = SPARE.try_with(|spare| spare.set(Some(speller)));
    }
    Ok(tree)
}

fn resolved_tree(writer: &BinaryWriter) -> Result<Node, Fault> {
    let mut tree = BinaryReader::new(&writer.bytes, writer.shapes()).precise_node(Precision::Kinds, &Entity::spell)?;
    tree.resolve_as_saved();
    Ok(tree)
}

impl ReflectedType {
    pub(super) fn encoder(self) -> Result<Encoder, Error> {
        self.traits.encode.ok_or_else(|| Error::missing_traits(self.name, MissingTraits::SERIALIZE))
    }

    pub(super) fn cannot_write(self, fault: Fault) -> Error {
        Error::cannot_write(self.name, fault)
    }

    /// The tree that a save would hold, which reads back as the value.
    fn saved_tree(self, value: ErasedSlice<'_>) -> Result<Node, Error> {
        let codec = self.traits.codec(self.name)?;
        with_speller(|speller| speller.tree(codec, value)).map_err(|fault| self.cannot_write(fault))
    }

    /// The saved tree, or the plain one of a value that cannot be read back.
    fn tree(self, value: ErasedSlice<'_>) -> Result<Node, Error> {
        let plain = |_| self.encoder()?.tree(value, &Entity::spell).map_err(|fault| self.cannot_write(fault));
        self.saved_tree(value).or_else(plain)
    }

    pub(super) fn read<V: DeserializeOwned>(self, value: ErasedSlice<'_>, path: &FieldPath<'_>) -> Result<V, Error> {
        let mut tree = self.tree(value)?;
        read_as::<V, Codec>(path.find_in(&mut tree, IfAbsent::Refuse)?).map_err(|fault| path.cannot_read(fault))
    }

    /// A new value that is `old` with `given` at the end of `path`.
    pub(super) fn edited(self, old: ErasedSlice<'_>, path: &FieldPath<'_>, given: Node) -> Result<ErasedVec, Error> {
        if path.is_whole() {
            return self.deserialize(&[&given], path);
        }
        let mut tree = self.saved_tree(old)?;
        *path.find_in(&mut tree, IfAbsent::Add)? = given;
        self.deserialize(&[&tree], path)
    }

    /// A new value that has the fields of `given`, and otherwise those of its `Default`.
    pub(super) fn over_default(self, path: &FieldPath<'_>, given: &Node) -> Result<ErasedVec, Error> {
        if given.is_null() {
            // `()` and JSON's `null` are serialised alike, and the second may be a value of the type.
            return self.deserialize(&[given], path).or_else(|error| self.traits.default_value().ok_or(error));
        }
        let Some(default) = self.traits.default_value() else { return self.deserialize(&[given], path) };
        if given.is_empty() {
            return Ok(default);
        }
        let default_tree = self.tree(default.slice())?;
        // If a local's destructor panics, what is being returned leaks.
        drop(default);
        self.deserialize(&[given, &default_tree], path)
    }

    fn deserialize(self, layers: &[&Node], path: &FieldPath<'_>) -> Result<ErasedVec, Error> {
        let (codec, mut values) = (self.traits.codec(self.name)?, ErasedVec::default());
        let faults = read_layers(codec, layers, &[], &mut values);
        let Some(fault) = faults.first() else {
            return if values.slice().len() == 1 { Ok(values) } else { Err(path.cannot_set("the value does not fit")) };
        };
        let is_unknown = |fault: &Fault| matches!(fault.cause, Cause::Unknown(..));
        if let Some(fault) = faults.iter().find(|fault| is_unknown(fault) && fault.place == Some(Place::ON_PATH)) {
            return Err(path.invalid(&fault.message));
        }
        // A value that has been read by name may have a field that its type writes and does not read.
        values.clear();
        if faults.iter().all(is_unknown) && read_written(codec, layers[0], &[], &mut values).is_empty() {
            return Ok(values);
        }
        Err(match (&fault.cause, fault.path.first()) {
            (Cause::Repeated(name), _) if !path.is_whole() => {
                path.invalid(format_args!("a path takes no alias of a field; write `{name}`"))
            }
            (_, Some(innermost)) if path.ends_with(innermost) => path.cannot_set(&fault.message),
            _ => path.cannot_set(fault),
        })
    }
}
