//! A component value that a template clones for each entity.
//!
//! Where the value names an entity by a placeholder, it holds a *stand-in*: an id that is never alive, and that encodes
//! an index into [`TemplateValue::placeholders`]. Only deserialising makes stand-ins or replaces them, so without the
//! `serde` feature there are none.

use crate::component::bundle::{Bundle, Unpack};
use crate::component::info::Component;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::erased::{Cloner, ErasedMut};
use crate::world::by_id::ErasedValue;

pub(super) struct TemplateValue {
    pub(super) erased: ErasedValue,
    pub(super) cloner: Cloner,
    /// Whether each clone starts disabled.
    pub(super) is_disabled: bool,
    /// The placeholder that each stand-in in the value is for, without its `@`.
    pub(super) placeholders: Vec<Box<str>>,
    /// Once it has been copied with its placeholders resolved: its tree, if the binary encoding would change it.
    #[cfg(feature = "serde")]
    pub(super) tree_to_copy: std::sync::OnceLock<Option<Box<ecs_format::Node>>>,
}

impl TemplateValue {
    pub(super) fn new(erased: ErasedValue, cloner: Cloner) -> Self {
        Self {
            erased,
            cloner,
            is_disabled: false,
            placeholders: Vec::new(),
            #[cfg(feature = "serde")]
            tree_to_copy: std::sync::OnceLock::new(),
        }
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

type Swap = Box<dyn Fn(ErasedMut<'_>, ErasedMut<'_>) + Send + Sync>;

/// Swaps the `#[serde(skip)]` fields of two values, so that a round trip through serde need not lose them.
pub struct SkippedFields(
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "no value makes a round trip"))] Swap,
);

impl SkippedFields {
    /// Those of `T`.
    pub fn of<T: Component>(swap: fn(&mut T, &mut T)) -> Self {
        Self(Box::new(move |a, b| swap(a.typed(), b.typed())))
    }

    #[cfg(feature = "serde")]
    pub(crate) fn swap(&self, a: ErasedMut<'_>, b: ErasedMut<'_>) {
        self.0(a, b);
    }
}

#[cfg(feature = "serde")]
mod through_serde {
    use ecs_format::{BinaryReader, BinaryWriter, Fault, Format, Node, Precision, Purpose, find_repeated_key};
    use foldhash::HashMap;

    use super::*;
    use crate::component::codec::Codec;
    use crate::component::round_trip::{Entities, RoundTrip};
    use crate::entity::mapping::EntityMapping;
    use crate::util::erased::ErasedVec;

    impl TemplateValue {
        fn cannot_write(&self, fault: Fault) -> Error {
            Error::cannot_write(self.erased.info().name(), fault)
        }

        /// The way from the value to a file of this format and back. With `None` it is to a tree that code may edit.
        pub(in crate::template) fn round_trip(&self, format: Option<Format>) -> Result<RoundTrip<'_>, Error> {
            let entities = Entities::Placeholders { names: &self.placeholders, takes_ids: format.is_none() };
            Ok(RoundTrip { codec: self.erased.info().codec()?, format, entities })
        }

        /// The value's plain tree, with its placeholders by name.
        pub(in crate::template) fn plain_tree(&self) -> Result<Node, Error> {
            self.round_trip(None)?.tree(self.erased.slice(), Precision::Plain).map_err(|fault| self.cannot_write(fault))
        }

        /// The value's tree, as precise as its [round trip](Self::round_trip) needs. If no tree reads back by itself,
        /// it is plain: the caller may add what the type does not write.
        pub(in crate::template) fn to_tree(&self, format: Option<Format>) -> Result<Node, Error> {
            self.round_trip(format)?.faithful_tree(self.erased.slice()).or_else(|_| self.plain_tree())
        }

        /// The one value in `deserialized`, with clones of this value's `#[serde(skip)]` fields.
        pub(in crate::template) fn restore_skipped_fields(&self, deserialized: ErasedVec) -> ErasedValue {
            let info = self.erased.info();
            let mut value = ErasedValue::each_of(info, deserialized).pop().expect("a value was read");
            if let Some(skipped) = info.declaration.extra::<SkippedFields>() {
                skipped.swap(value.as_mut(), self.clone_erased().as_mut());
            }
            value
        }

        /// A copy with one of `entities` for each placeholder. It is serialised and read back, since only serde can
        /// reach every entity in a value.
        pub(super) fn copy_with_entities(&self, entities: Vec<Entity>) -> Result<ErasedValue, Error> {
            let codec = self.erased.info().codec()?;
            self.check_keys_stay_distinct(codec, &entities)?;
            let tree = self.tree_to_copy.get_or_init(|| self.tree_if_bytes_mislead(codec));
            let copy = EntityMapping::Resolved(entities).apply(|| match tree {
                Some(tree) => {
                    let mut copy = ErasedVec::default();
                    ecs_format::read_written(codec, tree, &[], &mut copy).into_iter().next().map_or(Ok(copy), Err)
                }
                None => self.copy_through_bytes(codec),
            });
            Ok(self.restore_skipped_fields(copy.map_err(|fault| self.cannot_write(fault))?))
        }

        fn copy_through_bytes(&self, codec: Codec) -> Result<ErasedVec, Fault> {
            let (mut writer, mut copy) = (BinaryWriter::new(Purpose::Binary), ErasedVec::default());
            codec.encoder.write(self.erased.slice(), &mut writer)?;
            codec.decoder.read(&mut BinaryReader::new(&writer.bytes, writer.shapes()), 1, &mut copy)?;
            Ok(copy)
        }

        /// In bytes an entity is a number, which an untagged enum may take for one of its other variants.
        fn tree_if_bytes_mislead(&self, codec: Codec) -> Option<Box<Node>> {
            let trip = RoundTrip { codec, format: None, entities: Entities::Ids };
            let copy = EntityMapping::Unchanged.apply(|| self.copy_through_bytes(codec));
            if copy.and_then(|copy| trip.check_unchanged(self.erased.slice(), copy.slice())).is_ok() {
                return None;
            }
            trip.faithful_tree(self.erased.slice()).ok().map(Box::new)
        }

        /// Refuses a map that would lose a value, because two of its keys are names for one entity.
        fn check_keys_stay_distinct(&self, codec: Codec, entities: &[Entity]) -> Result<(), Error> {
            if entities.len() < 2 {
                return Ok(());
            }
            let mut names = HashMap::default();
            let mut named = entities.iter().zip(&self.placeholders);
            if named.all(|(entity, name)| *names.entry(entity).or_insert(name) == name) {
                return Ok(());
            }
            let resolve = |bits| entities.get(Entity::from_bits(bits)?.placeholder()?);
            let spell = |bits| resolve(bits).map_or_else(|| Entity::spell(bits), Entity::to_string);
            let tree = codec.encoder.precise_tree(self.erased.slice(), Precision::Numbers, &spell);
            let Some(fault) = find_repeated_key(&tree.map_err(|fault| self.cannot_write(fault))?) else {
                return Ok(());
            };
            let name = self.erased.info().name();
            let reason = format!("in `{name}`, {fault}, since their `@` names are of one entity; remove one");
            Err(Error::InvalidTemplate { reason })
        }
    }
}
