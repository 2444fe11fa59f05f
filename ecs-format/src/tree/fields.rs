//! Merges the fields of a struct from its layers, and hands them to a visitor.
//!
//! A name that several layers have becomes one field. Its value is that of the nearest layer, and the others are the
//! layers below that value, so that a nested struct is merged in turn. The fields of nearer layers come first.

use std::vec;

use foldhash::{HashMap, HashMapExt};
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

use super::access::read_name;
use super::node::{Entry, Node, Place};
use super::reader::{Context, locate};
use super::state::{Action, BLANK, ReadState, Workaround};
use crate::fault::{Cause, Fault};

struct Field<'a> {
    name: &'a str,
    key: &'a Node,
    value: &'a Node,
    /// The values that `value` overrides, nearest first.
    below: Vec<&'a Node>,
    /// Whether the nearest layer lacks it, so that it comes from one below.
    is_inherited: bool,
}

/// The fields of a struct, gathered from its layers.
pub(super) struct Fields<'a> {
    /// The struct in the nearest layer.
    node: &'a Node,
    remaining: vec::IntoIter<Field<'a>>,
    /// The field whose key the visitor has read, until it reads the value.
    current: Option<Field<'a>>,
    inherited_keys: Vec<&'a Node>,
    /// Whether serde has told which fields the type has.
    is_typed: bool,
    context: Context<'a>,
}

impl<'a> Fields<'a> {
    /// Merges the entries of `node` with those `below`. If the type's fields are `known`, it refuses any other.
    pub(super) fn new(
        node: &'a Node,
        below: impl Iterator<Item = &'a [Entry]>,
        known: Option<&'static [&'static str]>,
        context: Context<'a>,
    ) -> Result<Self, Fault> {
        let mut fields = merge(node.entries().into_iter().chain(below), known, context.state)?;
        for action in context.state.actions_for(node) {
            if let Action::AddBlankField(name) = action {
                fields.push(Field { name, key: &BLANK, value: &BLANK, below: Vec::new(), is_inherited: false });
            }
        }
        let inherited_keys = fields.iter().filter(|field| field.is_inherited).map(|field| field.key).collect();
        let is_typed = known.is_some();
        Ok(Self { node, remaining: fields.into_iter(), current: None, inherited_keys, is_typed, context })
    }

    pub(super) fn visit<V: Visitor<'a>>(mut self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_map(&mut self).map_err(|fault| self.complete_fault(fault))
    }

    /// Gives a place and a workaround to a fault that the struct's own visitor has made.
    #[cold]
    fn complete_fault(&self, mut fault: Fault) -> Fault {
        // It comes from the value of a field, and is complete.
        if fault.place.is_some() {
            return fault;
        }
        if let Cause::Missing(name) = fault.cause {
            fault.workaround = self.is_typed.then_some(Workaround::new(self.node, Action::AddBlankField(name)));
            return fault.at(self.node.place).within(name);
        }
        // A field may override one that a layer below gives under another of its names. That is no mistake.
        if let Cause::Repeated(name) = fault.cause
            && let Some(key) = self.overridden_key(name)
        {
            fault.cause = Cause::Silent;
            fault.workaround = Some(Workaround::new(key, Action::SkipField));
        }
        locate(fault, self.node)
    }

    /// The key by which a layer below repeats the field `name`, if it is a layer below that does.
    fn overridden_key(&self, name: &str) -> Option<&'a Node> {
        match &self.current {
            // Serde has stopped at the key that repeats it.
            Some(field) => field.is_inherited.then_some(field.key),
            // Serde has buffered all the fields first, so only the name tells which key it was.
            None => self.inherited_keys.iter().copied().find(|key| key.word() == Some(name)),
        }
    }
}

/// Makes one field of each name in `layers`, which are nearest first.
fn merge<'a>(
    layers: impl Iterator<Item = &'a [Entry]>,
    known: Option<&'static [&'static str]>,
    state: &ReadState,
) -> Result<Vec<Field<'a>>, Fault> {
    let mut fields = Vec::<Field<'a>>::new();
    let mut index_by_name = HashMap::<&str, usize>::new();
    let mut layers = layers.enumerate().peekable();
    while let Some((layer, entries)) = layers.next() {
        for (key, value) in entries {
            let name = key.word().unwrap_or("?");
            if state.skips_key(key) {
                continue;
            }
            if let Some(known) = known
                && !known.contains(&name)
            {
                // A type may write a field that it does not read, so one in a tree that it wrote is no mistake.
                if key.place == Place::NOWHERE || state.skips_name(name) {
                    continue;
                }
                return Err(unknown_field(key, name, known));
            }
            state.note_merged_key(key);
            if let Some(&index) = index_by_name.get(name) {
                fields[index].below.push(value);
                continue;
            }
            // Only a later layer looks a name up, so a struct with one layer never fills the map.
            if layers.peek().is_some() {
                index_by_name.insert(name, fields.len());
            }
            fields.push(Field { name, key, value, below: Vec::new(), is_inherited: layer > 0 });
        }
    }
    Ok(fields)
}

/// The fault for a key that the type does not have. Its workaround is to leave the field out.
fn unknown_field(key: &Node, name: &str, known: &[&str]) -> Fault {
    let mut fault = Fault::unknown(name, known.iter().copied()).at(key.place).within(name);
    fault.workaround = Some(Workaround::new(key, Action::SkipField));
    fault
}

/// Deserialises a key as the integer or the boolean that it spells, or else as a name.
fn read_unquoted<'de, K: DeserializeSeed<'de>>(name: &'de str, seed: K) -> Result<K::Value, Fault> {
    if let Ok(unsigned) = name.parse::<u64>() {
        seed.deserialize(unsigned.into_deserializer())
    } else if let Ok(signed) = name.parse::<i64>() {
        seed.deserialize(signed.into_deserializer())
    } else if let Ok(flag) = name.parse::<bool>() {
        seed.deserialize(flag.into_deserializer())
    } else {
        read_name(name, seed)
    }
}

impl<'de> de::MapAccess<'de> for Fields<'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        self.current = self.remaining.next();
        let Some(Field { name, .. }) = self.current else { return Ok(None) };
        if self.context.state.coercions.unquote_keys && !self.is_typed {
            read_unquoted(name, seed).map(Some)
        } else {
            read_name(name, seed).map(Some)
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let Field { name, value, below, .. } = self.current.take().ok_or_else(|| Fault::new("a value has no key"))?;
        self.context.reader(value, below).read(seed).map_err(|fault| fault.within(name))
    }
}
