//! `Serialize` and `Deserialize` for [`Entity`], and translating the entities of a value as it is read.
//!
//! Serde passes no state to a field, so the current [`EntityMapping`] is kept in a thread-local for the duration of
//! [`EntityMapping::apply`]. It reaches every entity in a value, whether or not it is a link.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::num::NonZeroU32;
use std::rc::Rc;

use ecs_format::{ENTITY, is_literal_text};
use foldhash::HashMap;
use serde::de::{self, Deserialize, Deserializer, Unexpected, Visitor};
use serde::{Serialize, Serializer};

use super::id::Entity;
use crate::util::panics::Panics;

/// How each entity that is deserialised is translated.
#[derive(Default)]
pub(crate) enum EntityMapping {
    /// It stays as it is.
    #[default]
    Unchanged,
    /// It becomes the entity that the map gives, or `DANGLING` if it is not in the map.
    Renumbered(HashMap<Entity, Entity>, Rc<Outsiders>),
    /// A template's `"@name"` is added to `names`, and becomes a placeholder for its index there. An actual entity
    /// other than `DANGLING` is refused, unless `takes_ids`.
    Placeholders { names: Vec<Box<str>>, takes_ids: bool },
    /// A placeholder becomes the entity at its index.
    Resolved(Vec<Entity>),
}

/// The entities that a [`Renumbered`](EntityMapping::Renumbered) mapping has met, and does not have.
#[derive(Default)]
pub(crate) struct Outsiders {
    first: Cell<Option<Entity>>,
    has_second: Cell<bool>,
}

impl Outsiders {
    /// Whether two that differed have become the same.
    pub(crate) fn are_several(&self) -> bool {
        self.has_second.get()
    }

    #[cold]
    fn translate(&self, entity: Entity) -> Entity {
        match self.first.get() {
            None => self.first.set(Some(entity)),
            Some(first) if first != entity => self.has_second.set(true),
            Some(_) => {}
        }
        Entity::DANGLING
    }
}

thread_local! {
    static MAPPING: RefCell<EntityMapping> = RefCell::default();
}

impl EntityMapping {
    /// Runs `read` with this as the thread's mapping, and then puts the previous mapping back.
    pub(crate) fn apply<R>(&mut self, read: impl FnOnce() -> R) -> R {
        let swap = |own: &mut Self| MAPPING.with_borrow_mut(|current| std::mem::swap(own, current));
        swap(self);
        Panics::finally(self, |_| read(), swap)
    }

    /// The names of the placeholders that have been read, by index.
    pub(crate) fn into_placeholders(self) -> Vec<Box<str>> {
        if let Self::Placeholders { names, .. } = self { names } else { Vec::new() }
    }

    /// `None` if this mapping refuses the entity.
    fn translate(&mut self, entity: Entity) -> Option<Entity> {
        Some(match self {
            // An exact spelling has made this placeholder before serde got to the field.
            Self::Placeholders { names, .. } if entity.placeholder().is_some_and(|index| index < names.len()) => entity,
            Self::Placeholders { takes_ids: false, .. } if entity != Entity::DANGLING => return None,
            Self::Unchanged | Self::Placeholders { .. } => entity,
            Self::Renumbered(map, outsiders) => {
                map.get(&entity).copied().unwrap_or_else(|| outsiders.translate(entity))
            }
            Self::Resolved(entities) => {
                entity.placeholder().and_then(|index| entities.get(index).copied()).unwrap_or(entity)
            }
        })
    }

    fn new_placeholder(&mut self, name: &str) -> Option<Entity> {
        let Self::Placeholders { names, .. } = self else { return None };
        names.push(name.into());
        Some(Entity::new(u32::MAX, NonZeroU32::new(names.len() as u32)?))
    }
}

impl Entity {
    /// If it is a placeholder, the index of its name. Placeholders use the last slot, which no living entity has.
    pub(crate) fn placeholder(self) -> Option<usize> {
        (self.slot() == u32::MAX && self != Self::DANGLING).then(|| self.generation() as usize - 1)
    }

    /// Reads what `Display` prints.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if text == "DANGLING" {
            return Some(Self::DANGLING);
        }
        let (slot, generation) = text.split_once('v')?;
        Some(Self::new(slot.parse().ok()?, generation.parse().ok()?))
    }

    /// The bits that stand for the entity which `text` spells, before they are translated.
    pub(crate) fn bits_of_text(text: &str) -> Option<u64> {
        let entity = match text.strip_prefix('@') {
            Some(name) => MAPPING.with_borrow_mut(|mapping| mapping.new_placeholder(name)),
            None => Self::parse(text).or_else(|| Self::from_bits(text.parse().ok()?)),
        };
        entity.map(Self::to_bits)
    }

    /// How a template file spells the entity that has these bits. `placeholders` has their names.
    pub(crate) fn spell_among(bits: u64, placeholders: &[Box<str>]) -> String {
        let name = Self::from_bits(bits).and_then(|entity| placeholders.get(entity.placeholder()?));
        name.map_or_else(|| Self::spell(bits), |name| format!("@{name}"))
    }

    /// How a save spells the entity that has these bits.
    pub(crate) fn spell(bits: u64) -> String {
        Self::from_bits(bits).unwrap_or(Self::DANGLING).to_string()
    }
}

/// As its [bits](Entity::to_bits). The library's own text files spell it as it prints, such as `"3v1"`.
impl Serialize for Entity {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(ENTITY, &self.to_bits())
    }
}

impl<'de> Deserialize<'de> for Entity {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(ENTITY, EntityVisitor)
    }
}

#[inline]
fn translated(bits: u64) -> Option<Entity> {
    Entity::from_bits(bits).and_then(|entity| MAPPING.with_borrow_mut(|mapping| mapping.translate(entity)))
}

struct EntityVisitor;

impl<'de> Visitor<'de> for EntityVisitor {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MAPPING.with_borrow(|mapping| match mapping {
            EntityMapping::Placeholders { .. } => "an entity: \"@owner\", \"@root\", or \"@\" and a child's name",
            _ => "an entity, such as \"3v1\"",
        }))
    }

    #[inline]
    fn visit_u64<E: de::Error>(self, bits: u64) -> Result<Entity, E> {
        translated(bits).ok_or_else(|| E::invalid_value(Unexpected::Unsigned(bits), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Entity, E> {
        let bits = if is_literal_text(text) { None } else { Entity::bits_of_text(text) };
        let entity = bits.and_then(translated);
        entity.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }

    /// By default it would go to `visit_str`, where a digit is an entity's bits.
    fn visit_char<E: de::Error>(self, character: char) -> Result<Entity, E> {
        Err(E::invalid_type(Unexpected::Char(character), &self))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Entity, D::Error> {
        // Serde may have buffered the value, as it does for an untagged enum. It can then be a string or a number, and
        // only `deserialize_any` accepts both.
        if inner.is_human_readable() { inner.deserialize_any(self) } else { inner.deserialize_u64(self) }
    }
}
