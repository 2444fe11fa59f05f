//! Hands the parts of a node to a visitor.

use std::{slice, vec};

use foldhash::{HashMap, HashMapExt, HashSet};
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::amends::{Amend, BLANK, NodeId, Remedy};
use super::node::{Entry, Kind, Node, Place};
use super::reading::{Context, Reading, locate, unwrapped};
use crate::format::fault::{Cause, Fault, clipped};
use crate::format::kind::Format;
use crate::format::text::print::Printer;

fn read_name<'a, S: DeserializeSeed<'a>>(name: &'a str, seed: S) -> Result<S::Value, Fault> {
    seed.deserialize(BorrowedStrDeserializer::new(name))
}

pub(super) struct Items<'a> {
    items: &'a [Node],
    taken: usize,
    blanks: usize,
    context: Context<'a>,
}

impl<'a> Items<'a> {
    pub(super) fn new(items: &'a [Node], blanks: usize, context: Context<'a>) -> Self {
        Self { items, taken: 0, blanks, context }
    }

    pub(super) fn finish(self) -> Result<(), Fault> {
        let (taken, found) = (self.taken, self.items.len());
        if taken >= found { Ok(()) } else { Err(Fault::new(format_args!("expected {taken} values, found {found}"))) }
    }
}

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Fault> {
        let index = self.taken;
        let Some(item) = self.items.get(index).or((index < self.blanks).then_some(&BLANK)) else { return Ok(None) };
        self.taken += 1;
        self.context.reading(item, Vec::new()).read(seed).map(Some).map_err(|fault| fault.within(index))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len().max(self.blanks) - self.taken)
    }
}

/// The entries of a map, which is spelled as an object or as a list of pairs.
pub(super) struct Pairs<'a> {
    entries: slice::Iter<'a, Entry>,
    pairs: slice::Iter<'a, Node>,
    /// A variant that is being passed off as a map.
    variant: Option<&'a str>,
    /// The key that was read last, and its value.
    current: (&'a str, &'a Node),
    context: Context<'a>,
}

impl<'a> Pairs<'a> {
    pub(super) fn new(node: &'a Node, context: Context<'a>) -> Option<Self> {
        let is_pair = |item: &Node| item.items().is_some_and(|pair| pair.len() == 2);
        let (entries, pairs) = match &node.kind {
            Kind::List(items) if items.iter().all(is_pair) => (&[][..], &items[..]),
            Kind::Blank => (&[][..], &[][..]),
            _ => (node.entries()?, &[][..]),
        };
        Some(Self { entries: entries.iter(), pairs: pairs.iter(), variant: None, current: ("", &BLANK), context })
    }

    pub(super) fn named(name: &'a str, data: &'a Node, context: Context<'a>) -> Self {
        Self { entries: [].iter(), pairs: [].iter(), variant: Some(name), current: (name, data), context }
    }

    /// Refuses a key that comes twice. The parser has done so for those of an object that are words.
    pub(super) fn without_repeats(self) -> Result<Self, Fault> {
        let compound = self.entries.clone().map(|(key, _)| key).filter(|key| key.word().is_none());
        let mut seen = HashSet::default();
        for key in compound.chain(self.pairs.clone().filter_map(|pair| pair.items()?.first())) {
            let mut printer = Printer::new(Format::Ron);
            printer.value(key);
            if let Some(text) = seen.replace(printer.text) {
                return Err(Fault::new(format_args!("`{}` is given twice; remove one", clipped(&text))).at(key.place));
            }
        }
        Ok(self)
    }

    fn next_key(&mut self) -> Option<Reading<'a>> {
        let pair = || self.pairs.next()?.items().map(|pair| (&pair[0], &pair[1]));
        let (key, value) = self.entries.next().map(|(key, value)| (key, value)).or_else(pair)?;
        self.current = (key.word().unwrap_or("?"), value);
        Some(Reading { is_key: true, ..self.context.reading(key, Vec::new()) })
    }
}

impl<'de> de::MapAccess<'de> for Pairs<'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        match self.variant.take() {
            Some(name) => read_name(name, seed).map(Some),
            None => self.next_key().map(|key| key.read(seed)).transpose(),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let (name, value) = self.current;
        self.context.reading(value, Vec::new()).read(seed).map_err(|fault| fault.within(name))
    }
}

struct Field<'a> {
    name: &'a str,
    key: &'a Node,
    value: &'a Node,
    below: Vec<&'a Node>,
    /// The nearest layer that has it.
    layer: usize,
}

/// The fields of a struct, gathered from its layers.
pub(super) struct Fields<'a> {
    node: &'a Node,
    left: vec::IntoIter<Field<'a>>,
    current: Option<Field<'a>>,
    /// The keys that come from a layer below.
    inherited: Vec<&'a Node>,
    is_typed: bool,
    context: Context<'a>,
}

impl<'a> Fields<'a> {
    pub(super) fn new(
        node: &'a Node,
        below: impl Iterator<Item = &'a [Entry]>,
        known: Option<&'static [&'static str]>,
        context: Context<'a>,
    ) -> Result<Self, Fault> {
        let (mut fields, mut positions) = (Vec::<Field<'a>>::new(), HashMap::new());
        let mut layers = node.entries().into_iter().chain(below).enumerate().peekable();
        while let Some((layer, entries)) = layers.next() {
            for (key, value) in
                entries.iter().filter(|(key, _)| !context.amends.of(key).any(|remedy| remedy == Remedy::Skip))
            {
                let name = key.word().unwrap_or("?");
                if let Some(known) = known.filter(|known| !known.contains(&name)) {
                    // A type may write a field that it does not read.
                    if key.place == Place::NOWHERE
                        || context.amends.unread.iter().flatten().any(|unread| unread == name)
                    {
                        continue;
                    }
                    let mut fault = Fault::unknown(name, known.iter().copied()).at(key.place).within(name);
                    fault.amend = Some(Amend(NodeId::of(key), Remedy::Skip));
                    return Err(fault);
                }
                context.amends.merged.iter().for_each(|merged| _ = merged.borrow_mut().insert(key.place));
                match positions.get(name).map(|&position: &usize| &mut fields[position]) {
                    Some(field) => field.below.push(value),
                    None => {
                        positions.extend(layers.peek().map(|_| (name, fields.len())));
                        fields.push(Field { name, key, value, below: Vec::new(), layer });
                    }
                }
            }
        }
        for remedy in context.amends.of(node) {
            if let Remedy::Supply(name) = remedy {
                fields.push(Field { name, key: &BLANK, value: &BLANK, below: Vec::new(), layer: 0 });
            }
        }
        let inherited = fields.iter().filter(|field| field.layer > 0).map(|field| field.key).collect();
        Ok(Self { node, left: fields.into_iter(), current: None, inherited, is_typed: known.is_some(), context })
    }

    pub(super) fn visit<V: Visitor<'a>>(mut self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_map(&mut self).map_err(|fault| self.explain(fault))
    }

    #[cold]
    fn explain(&self, mut fault: Fault) -> Fault {
        match fault.cause {
            _ if fault.place.is_some() => return fault,
            Cause::Missing(name) => {
                fault.amend = self.is_typed.then_some(Amend(NodeId::of(self.node), Remedy::Supply(name)));
                return fault.at(self.node.place).within(name);
            }
            // An alias overrides what a layer below gives under another name.
            Cause::Repeated(name) => {
                let named = || self.inherited.iter().copied().find(|key| key.word() == Some(name));
                let last = self.current.as_ref().map(|field| Some(field.key).filter(|_| field.layer > 0));
                if let Some(key) = last.unwrap_or_else(named) {
                    (fault.cause, fault.amend) = (Cause::Silent, Some(Amend(NodeId::of(key), Remedy::Skip)));
                }
            }
            _ => {}
        }
        locate(fault, self.node)
    }
}

impl<'de> de::MapAccess<'de> for Fields<'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        self.current = self.left.next();
        let Some(Field { name, .. }) = self.current else { return Ok(None) };
        let is_bare = self.context.amends.guess.bare_keys && !self.is_typed;
        match is_bare.then(|| (name.parse::<u64>(), name.parse::<i64>(), name.parse::<bool>())) {
            Some((Ok(unsigned), ..)) => seed.deserialize(unsigned.into_deserializer()),
            Some((_, Ok(signed), _)) => seed.deserialize(signed.into_deserializer()),
            Some((.., Ok(flag))) => seed.deserialize(flag.into_deserializer()),
            _ => read_name(name, seed),
        }
        .map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let Field { name, value, below, .. } = self.current.take().ok_or_else(|| Fault::new("a value has no key"))?;
        self.context.reading(value, below).read(seed).map_err(|fault| fault.within(name))
    }
}

pub(super) struct Variant<'a> {
    pub(super) name: &'a str,
    pub(super) data: Option<&'a Node>,
    pub(super) context: Context<'a>,
}

impl<'a> Variant<'a> {
    fn read<T>(self, open: fn(&Node) -> &Node, read: impl FnOnce(Reading<'a>) -> Result<T, Fault>) -> Result<T, Fault> {
        let data = self.data.ok_or_else(|| Fault::new(format_args!("the variant `{}` needs its values", self.name)))?;
        let reading = self.context.reading(open(data), Vec::new());
        let node = reading.node;
        read(reading).map_err(|fault| locate(fault, node).within(self.name))
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'de> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self), Fault> {
        Ok((read_name(self.name, seed)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'de> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        if self.data.is_none() { Ok(()) } else { self.read(|data| data, de::Deserialize::deserialize) }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Fault> {
        self.read(unwrapped, |reading| seed.deserialize(reading))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.read(|data| data, |reading| reading.deserialize_tuple(len, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Fault> {
        self.read(|data| data, |reading| reading.deserialize_struct("", fields, visitor))
    }
}
