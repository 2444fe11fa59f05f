//! Deserialises a node that lies over others. Only the type knows a struct from a map or a variant, so
//! the layers are merged as it asks: a struct's fields come from the nearest layer that has them, and
//! anything else from the nearest layer alone.

use std::str::FromStr;

use serde::de::{self, DeserializeSeed, Expected, Unexpected, Visitor};

use super::access::{Fields, Items, Pairs, Variant};
use super::amends::{Amend, Amends, BLANK, NodeId, Remedy};
use super::node::{Kind, Node};
use crate::format::fault::{Cause, Fault, clipped, plainly};
use crate::format::tape::reader::alike;
use crate::format::tape::writer::too_deep;
use crate::format::tape::{ENTITY, MOST_DEPTH};
use crate::format::text::number::{normalise, read_f32, read_f64, read_whole};

/// A value that is about to be deserialised.
pub struct Reading<'a> {
    pub(super) node: &'a Node,
    /// What it overrides, nearest first.
    pub(super) below: Vec<&'a Node>,
    pub(super) context: Context<'a>,
    /// JSON puts a key in quotes, whatever its type.
    pub(super) is_key: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) amends: &'a Amends,
    pub(super) depth: usize,
    /// Within a struct that has a `flatten`, where serde does not tell the types.
    pub(super) flattened: bool,
}

impl<'a> Context<'a> {
    pub(super) fn reading(self, node: &'a Node, below: Vec<&'a Node>) -> Reading<'a> {
        Reading { node: self.amends.value(node), below, context: self, is_key: false }
    }

    fn deeper(self) -> Result<Self, Fault> {
        if self.depth == MOST_DEPTH { Err(too_deep()) } else { Ok(Self { depth: self.depth + 1, ..self }) }
    }
}

/// Gives a fault that has no place yet the place of `node`.
#[cold]
pub(super) fn locate(mut fault: Fault, node: &Node) -> Fault {
    let detail = &mut *fault;
    if node.kind == Kind::Blank {
        (detail.cause, detail.amend) = (Cause::Silent, None);
    } else if detail.place.is_none() {
        // What serde has buffered fails far from where it was read.
        if let Cause::Word(word) | Cause::Number(word) | Cause::Unknown(word, _) = &detail.cause {
            let is_number = matches!(detail.cause, Cause::Number(_));
            let is_it = |node: &Node| node.word() == Some(word) && matches!(node.kind, Kind::Number(_)) == is_number;
            detail.place = node.find(&is_it, &mut detail.path).map(|found| found.place);
        }
        detail.amend.get_or_insert(Amend(NodeId::of(node), Remedy::Blank));
    }
    fault.at(node.place)
}

/// Serde's derive tells these kinds of type apart only in its words.
fn is_expecting(visitor: &dyn Expected, words: &str) -> bool {
    visitor.to_string().starts_with(words)
}

/// Looks through RON's `Name(..)`.
fn unnamed<'a>(node: &'a Node, name: &str) -> &'a Node {
    static UNIT: Node = Node::new(Kind::Unit);
    match &node.kind {
        Kind::Named(given, data) if **given == *name => data,
        Kind::Name(given) if **given == *name => &UNIT,
        _ => node,
    }
}

pub(super) fn unwrapped(node: &Node) -> &Node {
    if let Kind::Tuple(items) = &node.kind
        && let [only] = &items[..]
    {
        only
    } else {
        node
    }
}

impl<'a> Reading<'a> {
    pub(super) fn read<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Fault> {
        let node = self.node;
        seed.deserialize(self).map_err(|fault| locate(fault, node))
    }

    /// What is inside a wrapper, in the layers down to the first that has none.
    fn inside(self, open: &dyn Fn(&'a Node) -> Option<&'a Node>) -> Result<Self, Fault> {
        let below = self.below.into_iter().map_while(open).collect();
        Ok(Self { node: open(self.node).unwrap_or(self.node), below, context: self.context.deeper()?, ..self })
    }

    #[cold]
    fn refuse(&self, expected: &dyn Expected) -> Fault {
        let found = match &self.node.kind {
            Kind::Str(text) | Kind::Char(text) => return de::Error::invalid_type(Unexpected::Str(text), expected),
            Kind::Name(word) if ["true", "false", "null", "none"].contains(&&*word.to_lowercase()) => {
                format!("`{word}`; upper and lower case matter")
            }
            Kind::Name(word) => format!("the word `{}`", clipped(word)),
            Kind::Number(number) => format!("`{}`", clipped(number)),
            Kind::Bool(value) => format!("`{value}`"),
            Kind::Named(name, _) => format!("`{}(..)`", clipped(name)),
            Kind::Blank | Kind::Unit | Kind::Null => "no value".to_owned(),
            Kind::Some(_) => "`Some(..)`".to_owned(),
            Kind::List(_) => "a list".to_owned(),
            Kind::Tuple(_) => "`(..)` with no field names".to_owned(),
            Kind::Map(_) | Kind::Struct(_) => "an object".to_owned(),
        };
        Fault::new(format_args!("expected {}, found {found}", plainly(expected)))
    }

    fn number<T>(&self, read: fn(&str) -> Option<T>, expected: &dyn Expected) -> Result<T, Fault> {
        match &self.node.kind {
            Kind::Number(text) => read(text).ok_or_else(|| match expected.to_string().starts_with('f') {
                true => Fault::new(format_args!("`{}` is too large for an {expected}", clipped(text))),
                false => self.refuse(expected),
            }),
            Kind::Str(text) if self.is_key => normalise(text).and_then(|text| read(&text)).ok_or_else(|| {
                Fault::new(format_args!("expected {} as a key, found \"{}\"", plainly(expected), clipped(text)))
            }),
            Kind::Blank => read("1").ok_or_else(|| self.refuse(expected)),
            _ => Err(self.refuse(expected)),
        }
    }

    /// The number for a visitor that has not said its type, if it counts as an integer.
    fn integer<T: FromStr>(&self, text: &str) -> Option<T> {
        if self.context.amends.guess.wholes { read_whole(text) } else { text.parse().ok() }
    }

    fn items(&self, blanks: usize, expected: &dyn Expected) -> Result<Items<'a>, Fault> {
        let items = if self.node.kind == Kind::Blank { Some(&[][..]) } else { self.node.items() };
        let blanks = if self.node.kind == Kind::Blank { blanks } else { 0 };
        Ok(Items::new(items.ok_or_else(|| self.refuse(expected))?, blanks, self.context.deeper()?))
    }

    fn visit_items<V: Visitor<'a>>(self, blanks: usize, visitor: V) -> Result<V::Value, Fault> {
        let mut items = self.items(blanks, &visitor)?;
        let value = visitor.visit_seq(&mut items)?;
        items.finish().map(|()| value)
    }

    /// The fields of all the layers, down to the first that is no object.
    fn fields(
        self,
        name: &str,
        known: Option<&'static [&'static str]>,
        expected: &dyn Expected,
    ) -> Result<Fields<'a>, Fault> {
        let node = unnamed(self.node, name);
        if node.entries().is_none() {
            return Err(match known {
                Some([]) => self.refuse(&"`{}`"),
                Some(known) => self.refuse(&&*format!("an object of `{}`", known.join("`, `"))),
                None => self.refuse(expected),
            });
        }
        let below = self.below.iter().map_while(|layer| unnamed(layer, name).entries());
        Fields::new(node, below, known, self.context.deeper()?)
    }

    fn variant(&self, variants: &'static [&'static str]) -> Result<Variant<'a>, Fault> {
        let (name, data) = match &self.node.kind {
            Kind::Str(name) | Kind::Name(name) => (&**name, None),
            Kind::Named(name, data) => (&**name, Some(&**data)),
            Kind::Map(entries) if entries.len() == 1 => (entries[0].0.word().unwrap_or("?"), Some(&entries[0].1)),
            Kind::Null if variants.contains(&"None") => ("None", None),
            Kind::Some(data) if variants.contains(&"Some") => ("Some", Some(&**data)),
            Kind::Blank => (variants.first().copied().unwrap_or_default(), Some(&BLANK)),
            _ => return Err(self.refuse(&&*format!("one of `{}`", variants.join("`, `")))),
        };
        Ok(Variant { name, data, context: self.context.deeper()? })
    }

    /// Readies an object for a visitor that has not said what it is. Under a `flatten` it is merged like a
    /// struct, unless it looks like a variant.
    fn opaque(mut self, visitor: &dyn Expected) -> Self {
        self.context.amends.met_opaque.set(true);
        let is_variant = matches!(self.node.entries(), Some([(key, _)]) if key.word().is_some_and(|word| word.starts_with(char::is_uppercase)));
        if !self.context.flattened || is_variant || is_expecting(visitor, "internally tagged") {
            self.below.clear();
        }
        self
    }
}

macro_rules! numbers {
    ($($method:ident $visit:ident $read:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            let number = self.number($read, &visitor)?;
            visitor.$visit(number)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reading<'de> {
    type Error = Fault;

    numbers! {
        deserialize_u8 visit_u8 read_whole, deserialize_u16 visit_u16 read_whole, deserialize_u32 visit_u32 read_whole,
        deserialize_u64 visit_u64 read_whole, deserialize_u128 visit_u128 read_whole, deserialize_i8 visit_i8 read_whole,
        deserialize_i16 visit_i16 read_whole, deserialize_i32 visit_i32 read_whole, deserialize_i64 visit_i64 read_whole,
        deserialize_i128 visit_i128 read_whole, deserialize_f32 visit_f32 read_f32, deserialize_f64 visit_f64 read_f64,
    }

    alike! {
        deserialize_str: deserialize_string() deserialize_char();
        deserialize_any: deserialize_identifier() deserialize_bytes() deserialize_byte_buf();
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.node.kind {
            Kind::Blank | Kind::Unit | Kind::Null => visitor.visit_unit(),
            Kind::Some(_) => self.deserialize_option(visitor),
            Kind::Bool(value) => visitor.visit_bool(*value),
            Kind::Str(text) | Kind::Char(text) | Kind::Name(text) => visitor.visit_borrowed_str(text),
            Kind::Number(text) => match (self.integer(text), self.integer(text)) {
                (_, Some(0)) if text.starts_with('-') => visitor.visit_f64(-0.0),
                (Some(unsigned), _) => visitor.visit_u64(unsigned),
                (_, Some(signed)) => visitor.visit_i64(signed),
                _ if text.starts_with("NaN_") && text.len() == 12 => self.deserialize_f32(visitor),
                _ => self.deserialize_f64(visitor),
            },
            Kind::Tuple(items) if items.len() == 1 => {
                self.inside(&|node| Some(unwrapped(node)))?.deserialize_any(visitor)
            }
            Kind::List(_) | Kind::Tuple(_) => self.visit_items(0, visitor),
            Kind::Named(name, data) if visitor_name(&visitor) == **name => {
                Self { node: data, ..self }.deserialize_any(visitor)
            }
            Kind::Named(name, data) => {
                self.context.amends.presume(name, self.node.place, data);
                visitor.visit_map(Pairs::named(name, data, self.context.deeper()?))
            }
            Kind::Map(entries) if entries.iter().any(|(key, _)| !matches!(key.kind, Kind::Str(_) | Kind::Name(_))) => {
                self.deserialize_map(visitor)
            }
            Kind::Map(_) | Kind::Struct(_) => self.opaque(&visitor).fields("", None, &visitor)?.visit(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.node.kind {
            Kind::Bool(value) => visitor.visit_bool(*value),
            Kind::Str(text) if self.is_key && text.parse::<bool>().is_ok() => visitor.visit_bool(&**text == "true"),
            Kind::Blank => visitor.visit_bool(false),
            _ => Err(self.refuse(&visitor)),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match (&self.node.kind, self.node.word()) {
            (Kind::Str(text) | Kind::Char(text), _) => visitor.visit_borrowed_str(text),
            (_, Some(word)) if self.is_key => visitor.visit_borrowed_str(word),
            (Kind::Blank, _) => visitor.visit_borrowed_str("?"),
            _ => Err(self.refuse(&visitor)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let content = |node: &'de Node| match &node.kind {
            Kind::Null | Kind::Blank => None,
            Kind::Some(inner) => Some(&**inner),
            _ => Some(node),
        };
        if content(self.node).is_none() { visitor.visit_none() } else { visitor.visit_some(self.inside(&content)?) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_unit_struct("", visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        let node = unnamed(self.node, name);
        if node.is_empty() || matches!(node.kind, Kind::Null | Kind::Blank) {
            visitor.visit_unit()
        } else {
            Err(self.refuse(&"`{}`, since it has no fields"))
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        match &self.node.kind {
            Kind::Str(text) if name == ENTITY => visitor.visit_borrowed_str(text),
            Kind::Blank if name == ENTITY => visitor.visit_borrowed_str("DANGLING"),
            _ if name == ENTITY => Err(self.refuse(&visitor)),
            _ => visitor.visit_newtype_struct(self.inside(&|node| Some(unwrapped(unnamed(node, name))))?),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.visit_items(0, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.visit_items(len, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        Self { node: unnamed(self.node, name), ..self }.visit_items(len, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Fault> {
        if is_expecting(&visitor, "struct ") {
            self.context.amends.met_opaque.set(true);
            self.context.flattened = true;
            let name = visitor_name(&visitor);
            return self.fields(&name, None, &visitor)?.visit(visitor);
        }
        let pairs = Pairs::new(self.node, self.context.deeper()?).ok_or_else(|| self.refuse(&visitor))?;
        visitor.visit_map(pairs.without_repeats()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if self.node.kind == Kind::Blank {
            return self.visit_items(fields.len(), visitor);
        }
        if !self.below.is_empty() && is_expecting(&visitor, "adjacently tagged") {
            self.below.clear();
        }
        self.context.flattened = false;
        self.fields(name, Some(fields), &visitor)?.visit(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(self.variant(variants)?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }
}

/// `Stats` for a visitor that expects `struct Stats`, and `Go` for `struct variant Order::Go`.
fn visitor_name(visitor: &dyn Expected) -> String {
    visitor.to_string().rsplit([' ', ':']).next().unwrap_or_default().to_owned()
}
