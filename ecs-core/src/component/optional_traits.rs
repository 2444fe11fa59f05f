//! Which optional traits a concrete type has, and how it is saved.
//!
//! Generic code cannot ask whether a type implements `Clone` or `Serialize`. The macros can, where the type is
//! concrete, and they record each answer here.

use std::mem::discriminant;

#[cfg(feature = "serde")]
use super::codec::Codec;
use super::codec::{Decoder, Encoder, SameVariant};
#[cfg(feature = "serde")]
use crate::error::kinds::{Error, MissingTraits};
use crate::util::erased::{CloneToVec, Cloner, ErasedVec};

/// A type's optional traits, as functions.
#[derive(Clone, Copy)]
pub struct OptionalTraits {
    /// `Clone`, for a component.
    pub clone: Option<Cloner>,
    /// `Clone`, for a resource.
    pub clone_to_vec: Option<CloneToVec>,
    /// `Debug`.
    pub debug: bool,
    /// `Default`, as a function that appends one default value.
    pub default: Option<fn(&mut ErasedVec)>,
    /// `Serialize`.
    pub encode: Option<Encoder>,
    /// `DeserializeOwned`.
    pub decode: Option<Decoder>,
}

#[cfg(feature = "serde")]
impl OptionalTraits {
    /// A vector with the type's `Default`, if it has one.
    pub(crate) fn default_value(&self) -> Option<ErasedVec> {
        let mut values = ErasedVec::default();
        self.default?(&mut values);
        Some(values)
    }

    pub(crate) fn codec(&self, name: &'static str) -> Result<Codec, Error> {
        match (self.encode, self.decode) {
            (Some(encoder), Some(decoder)) => Ok(Codec { encoder, decoder, same_variant: None }),
            (encode, decode) => {
                let missing =
                    MissingTraits { clone: false, serialize: encode.is_none(), deserialize: decode.is_none() };
                Err(Error::missing_traits(name, missing))
            }
        }
    }
}

/// What `#[component(..)]` and `#[resource(..)]` say about a type's name and its saves.
#[derive(Clone, Copy)]
pub struct SaveOptions {
    /// The type's name, without generic arguments.
    pub name: &'static str,
    /// The `alias` options.
    pub aliases: &'static [&'static str],
    /// Whether it is left out of snapshots, saves and checksums.
    pub transient: bool,
    /// The version of its shape, from 1.
    pub version: u32,
    /// The `from` option: how to read each earlier version.
    pub earlier: &'static [(u32, Decoder)],
    /// For an untagged enum, whose variants may be written alike.
    pub same_variant: Option<SameVariant>,
}

impl SaveOptions {
    /// No options.
    pub const fn named(name: &'static str) -> Self {
        Self { name, aliases: &[], transient: false, version: 1, earlier: &[], same_variant: None }
    }

    /// The `same_variant` of the enum `T`.
    pub const fn same_variant<T: 'static>() -> Option<SameVariant> {
        Some(|a, b| discriminant(&a.typed::<T>()[0]) == discriminant(&b.typed::<T>()[0]))
    }
}
