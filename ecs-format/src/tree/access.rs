//! Hands the parts of a list, a map or a variant to a visitor.
//!
//! These are never merged, so their parts have no layers below. A fault inside an item, a map's value or a variant's
//! data gets the index, the key or the name added to its path.

use std::slice;

use foldhash::HashSet;
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use super::node::{Entry, Kind, Node};
use super::reader::{Context, TreeReader, locate, without_newtype};
use super::state::BLANK;
use crate::fault::Fault;
use crate::format::Format;
use crate::message::clipped;
use crate::text::print::Printer;

/// Deserialises the name of a field or a variant.
pub(super) fn read_name<'a, S: DeserializeSeed<'a>>(name: &'a str, seed: S) -> Result<S::Value, Fault> {
    seed.deserialize(BorrowedStrDeserializer::new(name))
}

/// The items of a list or a tuple.
pub(super) struct Items<'a> {
    items: &'a [Node],
    taken: usize,
    /// How many blank items to give, if this stands for a blank node.
    blank_len: usize,
    context: Context<'a>,
}

impl<'a> Items<'a> {
    pub(super) fn new(items: &'a [Node], blank_len: usize, context: Context<'a>) -> Self {
        Self { items, taken: 0, blank_len, context }
    }

    /// Refuses items that the visitor has not taken.
    pub(super) fn finish(self) -> Result<(), Fault> {
        let (taken, found) = (self.taken, self.items.len());
        if taken >= found { Ok(()) } else { Err(Fault::new(format_args!("expected {taken} values, found {found}"))) }
    }
}

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Fault> {
        let index = self.taken;
        let item = match self.items.get(index) {
            Some(item) => item,
            None if index < self.blank_len => &BLANK,
            None => return Ok(None),
        };
        self.taken += 1;
        self.context.reader(item, Vec::new()).read(seed).map(Some).map_err(|fault| fault.within(index))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len().max(self.blank_len) - self.taken)
    }
}

/// The entries of a map, which is spelled as an object or as a list of pairs.
pub(super) struct MapEntries<'a> {
    /// What is left of an object.
    entries: slice::Iter<'a, Entry>,
    /// What is left of a list of pairs.
    pairs: slice::Iter<'a, Node>,
    /// If this is a variant that is read as a map of one entry, its name, until that has been read as the key.
    variant: Option<&'a str>,
    /// The key that was read last, and its value.
    current: (&'a str, &'a Node),
    context: Context<'a>,
}

impl<'a> MapEntries<'a> {
    /// `None` if the node is no map.
    pub(super) fn new(node: &'a Node, context: Context<'a>) -> Option<Self> {
        let is_pair = |item: &Node| item.items().is_some_and(|pair| pair.len() == 2);
        let (entries, pairs) = match &node.kind {
            Kind::List(items) if items.iter().all(is_pair) => (&[][..], &items[..]),
            Kind::Blank => (&[][..], &[][..]),
            _ => (node.entries()?, &[][..]),
        };
        Some(Self { entries: entries.iter(), pairs: pairs.iter(), variant: None, current: ("", &BLANK), context })
    }

    /// A map of one entry, from a variant's name to its data.
    pub(super) fn of_variant(name: &'a str, data: &'a Node, context: Context<'a>) -> Self {
        Self { entries: [].iter(), pairs: [].iter(), variant: Some(name), current: (name, data), context }
    }

    /// Refuses a key that comes twice. The parser has done so for those of an object that are words.
    pub(super) fn refuse_repeated_keys(self) -> Result<Self, Fault> {
        let compound_keys = self.entries.clone().map(|(key, _)| key).filter(|key| key.word().is_none());
        let pair_keys = self.pairs.clone().filter_map(|pair| pair.items()?.first());
        let mut seen = HashSet::default();
        for key in compound_keys.chain(pair_keys) {
            // Keys are compared as text, since nodes at different places are never equal.
            let mut printer = Printer::new(Format::Ron);
            printer.value(key);
            if let Some(text) = seen.replace(printer.text) {
                return Err(Fault::new(format_args!("`{}` is given twice; remove one", clipped(&text))).at(key.place));
            }
        }
        Ok(self)
    }

    fn next_key(&mut self) -> Option<TreeReader<'a>> {
        let (key, value) = match self.entries.next() {
            Some((key, value)) => (key, value),
            None => {
                let pair = self.pairs.next()?.items()?;
                (&pair[0], &pair[1])
            }
        };
        self.current = (key.word().unwrap_or("?"), value);
        Some(TreeReader { is_key: true, ..self.context.reader(key, Vec::new()) })
    }
}

impl<'de> de::MapAccess<'de> for MapEntries<'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        match self.variant.take() {
            Some(name) => read_name(name, seed).map(Some),
            None => self.next_key().map(|key| key.read(seed)).transpose(),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let (name, value) = self.current;
        self.context.reader(value, Vec::new()).read(seed).map_err(|fault| fault.within(name))
    }
}

/// A variant of an enum.
pub(super) struct Variant<'a> {
    pub(super) name: &'a str,
    /// `None` if the file gives only the name.
    pub(super) data: Option<&'a Node>,
    pub(super) context: Context<'a>,
}

impl<'a> Variant<'a> {
    /// Calls `read` with a reader of the node that `open` finds in the data.
    fn read<T>(
        self,
        open: fn(&Node) -> &Node,
        read: impl FnOnce(TreeReader<'a>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let data = self.data.ok_or_else(|| Fault::new(format_args!("the variant `{}` needs its values", self.name)))?;
        let reader = self.context.reader(open(data), Vec::new());
        let node = reader.node;
        read(reader).map_err(|fault| locate(fault, node).within(self.name))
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
        self.read(without_newtype, |reader| seed.deserialize(reader))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.read(|data| data, |reader| reader.deserialize_tuple(len, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Fault> {
        self.read(|data| data, |reader| reader.deserialize_struct("", fields, visitor))
    }
}
