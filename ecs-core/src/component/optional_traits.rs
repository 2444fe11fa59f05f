//! Which optional traits a concrete type has, and how it is saved. The macros find that out, as generic code cannot.

#[cfg(feature = "serde")]
use super::codec::Codec;
use super::codec::{Decoder, Encoder};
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
    /// `Default`, which adds one value.
    pub default: Option<fn(&mut ErasedVec)>,
    /// `Serialize`.
    pub encode: Option<Encoder>,
    /// `DeserializeOwned`.
    pub decode: Option<Decoder>,
}

#[cfg(feature = "serde")]
impl OptionalTraits {
    pub(crate) fn codec(&self, name: &'static str) -> Result<Codec, Error> {
        let codec = self.encode.zip(self.decode).map(|(encoder, decoder)| Codec { encoder, decoder });
        let missing =
            MissingTraits { clone: false, serialize: self.encode.is_none(), deserialize: self.decode.is_none() };
        codec.ok_or_else(|| Error::missing_traits(name, missing))
    }
}

/// What `#[component(..)]` and `#[resource(..)]` say about a type's name and its saves.
#[derive(Clone, Copy)]
pub struct SaveOptions {
    /// Without generic arguments.
    pub name: &'static str,
    /// The `alias` options.
    pub aliases: &'static [&'static str],
    /// Whether it is never copied, saved or summed.
    pub transient: bool,
    /// The version of its shape, from 1.
    pub version: u32,
    /// The `from` option: how to read each earlier version.
    pub earlier: &'static [(u32, Decoder)],
}

impl SaveOptions {
    /// No options.
    pub const fn named(name: &'static str) -> Self {
        Self { name, aliases: &[], transient: false, version: 1, earlier: &[] }
    }
}
