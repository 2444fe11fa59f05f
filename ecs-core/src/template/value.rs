//! A component value that a template clones for each entity.
//!
//! Where the value names an entity by a placeholder, it holds a *stand-in*: an id that is never alive, and that encodes
//! an index into [`TemplateValue::placeholders`]. Only deserialising makes stand-ins or replaces them, so without the
//! `serde` feature there are none.

use crate::component::bundle::{Bundle, Unpack};
use crate::component::info::Component;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::erased::Cloner;
use crate::world::by_id::ErasedValue;

pub(super) struct TemplateValue {
    pub(super) erased: ErasedValue,
    pub(super) cloner: Cloner,
    /// Whether each clone starts disabled.
    pub(super) is_disabled: bool,
    /// The placeholder that each stand-in in the value is for, without its `@`.
    pub(super) placeholders: Vec<Box<str>>,
}

impl TemplateValue {
    pub(super) fn new(erased: ErasedValue, cloner: Cloner) -> Self {
        Self { erased, cloner, is_disabled: false, placeholders: Vec::new() }
    }

    fn clone_erased(&self) -> ErasedValue {
        ErasedValue::cloned(self.erased.info(), self.erased.slice(), self.cloner)
    }

    /// Adds a copy to the `values` of a new entity. `resolve` gives the entity that a placeholder names.
    #[cfg_attr(not(feature = "serde"), expect(unused_variables, reason = "there are no placeholders"))]
    pub(super) fn copy_into(
        &self,
        values: &mut Vec<ErasedValue>,
        resolve: impl Fn(&str) -> Result<Entity, Error>,
    ) -> Result<(), Error> {
        #[cfg(feature = "serde")]
        if !self.placeholders.is_empty() {
            let entities = self.placeholders.iter().map(|placeholder| resolve(placeholder));
            values.push(self.copy_with_entities(entities.collect::<Result<_, _>>()?)?);
            return Ok(());
        }
        values.push(self.clone_erased());
        Ok(())
    }
}

/// The bundle's components, in order.
pub(super) fn erase_bundle(bundle: impl Bundle) -> Vec<ErasedValue> {
    let mut values = Vec::new();
    bundle.put(&mut values);
    values
}

type Swap = Box<dyn Fn(&mut ErasedValue, &mut ErasedValue) + Send + Sync>;

/// Swaps the `#[serde(skip)]` fields of two values, so that a round trip through serde need not lose them.
pub struct SkippedFields(
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "no value makes a round trip"))] Swap,
);

impl SkippedFields {
    /// Those of `T`.
    pub fn of<T: Component>(swap: fn(&mut T, &mut T)) -> Self {
        Self(Box::new(move |a, b| {
            if let (Some(a), Some(b)) = (a.get_mut(), b.get_mut()) {
                swap(a, b);
            }
        }))
    }
}

#[cfg(feature = "serde")]
mod through_serde {
    use ecs_format::{BinaryReader, BinaryWriter, Fault, Node, Purpose};

    use super::*;
    use crate::entity::mapping::EntityMapping;
    use crate::util::erased::ErasedVec;

    impl TemplateValue {
        fn cannot_write(&self, fault: Fault) -> Error {
            Error::cannot_write(self.erased.info().name(), fault)
        }

        /// The value as a file would have it, with its placeholders by name.
        pub(in crate::template) fn to_tree(&self) -> Result<Node, Error> {
            let placeholder = |bits| self.placeholders.get(Entity::from_bits(bits)?.placeholder()?);
            let spell = |bits| placeholder(bits).map_or_else(|| Entity::spell(bits), |name| format!("@{name}"));
            let encoder = self.erased.info().codec()?.encoder;
            encoder.tree(self.erased.slice(), &spell).map_err(|fault| self.cannot_write(fault))
        }

        /// The one value in `deserialized`, with clones of this value's `#[serde(skip)]` fields.
        pub(in crate::template) fn restore_skipped_fields(&self, deserialized: ErasedVec) -> ErasedValue {
            let info = self.erased.info();
            let mut value = ErasedValue::each_of(info, deserialized).pop().expect("a value was read");
            if let Some(SkippedFields(swap)) = info.declaration.extra() {
                swap(&mut value, &mut self.clone_erased());
            }
            value
        }

        /// A copy with one of `entities` for each placeholder. It is serialised and read back, since only serde can
        /// reach every entity in a value.
        pub(super) fn copy_with_entities(&self, entities: Vec<Entity>) -> Result<ErasedValue, Error> {
            let codec = self.erased.info().codec()?;
            let mut writer = BinaryWriter::new(Purpose::Binary);
            codec.encoder.write(self.erased.slice(), &mut writer).map_err(|fault| self.cannot_write(fault))?;

            let mut reader = BinaryReader::new(&writer.bytes, writer.shapes());
            let mut deserialized = ErasedVec::default();
            EntityMapping::Resolved(entities)
                .apply(|| codec.decoder.read(&mut reader, 1, &mut deserialized))
                .map_err(|fault| self.cannot_write(fault))?;
            Ok(self.restore_skipped_fields(deserialized))
        }
    }
}
