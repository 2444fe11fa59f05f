//! A template's value as a tree, and copies of it in which each placeholder has become an entity.

use ecs_format::{BinaryReader, BinaryWriter, Fault, Format, Node, Precision, Purpose, find_repeated_key};
use foldhash::HashMap;

use super::value::{SkippedFields, TemplateValue};
use crate::component::codec::Codec;
use crate::component::round_trip::{EntitySpelling, RoundTrip};
use crate::entity::id::Entity;
use crate::entity::mapping::EntityMapping;
use crate::error::kinds::Error;
use crate::util::erased::ErasedVec;
use crate::world::by_id::ErasedValue;

impl TemplateValue {
    fn cannot_write(&self, fault: Fault) -> Error {
        Error::cannot_write(self.erased.info().name(), fault)
    }

    /// The way from the value to a file of this format and back. With `None` it is to a tree that code may edit.
    pub(super) fn round_trip(&self, format: Option<Format>) -> Result<RoundTrip<'_>, Error> {
        let entities = EntitySpelling::Placeholders { names: &self.placeholders, takes_ids: format.is_none() };
        Ok(RoundTrip { codec: self.erased.info().codec()?, format, entities })
    }

    /// The value's plain tree, with its placeholders by name.
    pub(super) fn plain_tree(&self) -> Result<Node, Error> {
        self.round_trip(None)?.tree(self.erased.slice(), Precision::Plain).map_err(|fault| self.cannot_write(fault))
    }

    /// The value's tree, as precise as its [round trip](Self::round_trip) needs. If no tree reads back by itself,
    /// it is plain: the caller may add what the type does not write.
    pub(super) fn to_tree(&self, format: Option<Format>) -> Result<Node, Error> {
        self.round_trip(format)?.faithful_tree(self.erased.slice()).or_else(|_| self.plain_tree())
    }

    /// The one value in `deserialized`, with clones of this value's `#[serde(skip)]` fields.
    pub(super) fn restore_skipped_fields(&self, deserialized: ErasedVec) -> ErasedValue {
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
        let trip = RoundTrip { codec, format: None, entities: EntitySpelling::Ids };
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
