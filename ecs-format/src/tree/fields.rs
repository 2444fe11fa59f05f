//! Merges the fields of a struct from its layers, and hands them to a visitor.
//!
//! A name that several layers have becomes one field. Its value is that of the nearest layer, and the others are the
//! layers below that value, so that a nested struct is merged in turn. The fields of nearer layers come first.

use std::vec;

use foldhash::{HashMap, HashMapExt};
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Visitor};

use super::coercion::Coercion;
use super::node::{Entry, Node, Place};
use super::reader::{Context, TreeReader, locate};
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

    /// Moves to the next field, and gives its name.
    pub(super) fn next_key(&mut self) -> Option<FieldName<'a>> {
        self.current = self.remaining.next();
        let name = self.current.as_ref()?.name;
        let unquoted = if self.is_typed { None } else { FieldName::unquoted(name) };
        Some(unquoted.filter(|_| self.context.coerces(Coercion::UnquoteKeys)).unwrap_or(FieldName::Text(name)))
    }

    /// The name of the field whose key was read last, and a reader of its value.
    pub(super) fn value(&mut self) -> Option<(&'a str, TreeReader<'a>)> {
        let Field { name, value, below, .. } = self.current.take()?;
        Some((name, self.context.reader(value, below)))
    }

    /// Gives a place and a workaround to a fault that the struct's own visitor has made.
    #[cold]
    pub(super) fn complete_fault(&self, mut fault: Fault) -> Fault {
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
                && !state.allows_unknown_fields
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

/// A `Deserializer` of a field's name.
#[derive(Clone, Copy)]
pub(super) enum FieldName<'a> {
    Text(&'a str),
    Unsigned(u64),
    Signed(i64),
    Bool(bool),
}

impl FieldName<'_> {
    /// The integer or the boolean that `name` spells.
    fn unquoted(name: &str) -> Option<Self> {
        let integer = name.parse().map(Self::Unsigned).or_else(|_| name.parse().map(Self::Signed));
        integer.ok().or_else(|| name.parse().ok().map(Self::Bool))
    }
}

impl<'de> de::Deserializer<'de> for FieldName<'de> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self {
            Self::Text(name) => visitor.visit_borrowed_str(name),
            Self::Unsigned(number) => visitor.visit_u64(number),
            Self::Signed(number) => visitor.visit_i64(number),
            Self::Bool(value) => visitor.visit_bool(value),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self {
            Self::Text(name) => visitor.visit_enum(BorrowedStrDeserializer::new(name)),
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
