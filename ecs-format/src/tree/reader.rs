//! A node that is about to be deserialised, with the layers below it, and the forms in which it can be read.
//!
//! Only the type knows a struct from a map or a variant, so the layers are merged as it asks: a struct's fields come
//! from the nearest layer that has them, and anything else from the nearest layer alone.
//!
//! A [`Context`] goes with every reader. It applies the workarounds, and limits the depth to [`MAX_DEPTH`].

use std::str::FromStr;

use serde::de::{self, DeserializeSeed, Expected, Unexpected, Visitor};

use super::access::{Items, Variant};
use super::fields::Fields;
use super::node::{Kind, Node, Place};
use super::state::{Action, BLANK, ReadState, Workaround};
use crate::binary::{MAX_DEPTH, too_deep};
use crate::fault::{Cause, Fault};
use crate::message::{clipped, describe_expected};
use crate::text::number::{normalise, read_whole};

/// A serde `Deserializer` for one value in layers of trees. [`ValueType::read`](crate::ValueType::read) is given one.
pub struct TreeReader<'a> {
    /// The value in the nearest layer that has it.
    pub(super) node: &'a Node,
    /// What it overrides, nearest first.
    pub(super) below: Vec<&'a Node>,
    pub(super) context: Context<'a>,
    /// Whether it is the key of a map. JSON puts a key in quotes, whatever its type.
    pub(super) is_key: bool,
}

/// What a value passes on to its parts during an attempt.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) state: &'a ReadState,
    pub(super) depth: usize,
    /// Whether this is within a struct that has a `flatten`, where serde does not tell the types.
    pub(super) is_flattened: bool,
}

impl<'a> Context<'a> {
    /// A reader of `node`, or of what a workaround puts in its place.
    pub(super) fn reader(self, node: &'a Node, below: Vec<&'a Node>) -> TreeReader<'a> {
        TreeReader { node: self.state.substitute(node), below, context: self, is_key: false }
    }

    /// The context one level deeper, unless that passes the depth limit.
    pub(super) fn deeper(self) -> Result<Self, Fault> {
        if self.depth == MAX_DEPTH { Err(too_deep()) } else { Ok(Self { depth: self.depth + 1, ..self }) }
    }
}

impl<'a> TreeReader<'a> {
    /// Deserialises the node, and gives any fault a place.
    pub(super) fn read<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Fault> {
        let node = self.node;
        seed.deserialize(self).map_err(|fault| locate(fault, node))
    }

    /// A reader of what `open` finds inside each layer. The layers end before the first in which it finds nothing.
    pub(super) fn unwrap_layers(self, open: &dyn Fn(&'a Node) -> Option<&'a Node>) -> Result<Self, Fault> {
        let below = self.below.into_iter().map_while(open).collect();
        Ok(Self { node: open(self.node).unwrap_or(self.node), below, context: self.context.deeper()?, ..self })
    }

    /// The fault for a node that is not what the type expects.
    #[cold]
    pub(super) fn mismatch(&self, expected: &dyn Expected) -> Fault {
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
        Fault::new(format_args!("expected {}, found {found}", describe_expected(expected)))
    }

    /// The number that `parse` makes of the node's text.
    pub(super) fn number<T>(&self, parse: fn(&str) -> Option<T>, expected: &dyn Expected) -> Result<T, Fault> {
        match &self.node.kind {
            Kind::Number(text) => parse(text).ok_or_else(|| {
                let expects_float = is_expecting(expected, "f");
                if expects_float {
                    Fault::new(format_args!("`{}` is too large for an {expected}", clipped(text)))
                } else {
                    self.mismatch(expected)
                }
            }),
            Kind::Str(text) if self.is_key => normalise(text).and_then(|text| parse(&text)).ok_or_else(|| {
                let expected = describe_expected(expected);
                Fault::new(format_args!("expected {expected} as a key, found \"{}\"", clipped(text)))
            }),
            // Not 0, so that it fits the `NonZero` types too.
            Kind::Blank => parse("1").ok_or_else(|| self.mismatch(expected)),
            _ => Err(self.mismatch(expected)),
        }
    }

    /// The number for a visitor that has not said its type, if it counts as an integer.
    pub(super) fn integer<T: FromStr>(&self, text: &str) -> Option<T> {
        if self.context.state.coercions.whole_floats_as_integers { read_whole(text) } else { text.parse().ok() }
    }

    /// The items of a list or a tuple. A blank node has `blank_len` blank items.
    fn items(&self, blank_len: usize, expected: &dyn Expected) -> Result<Items<'a>, Fault> {
        if self.node.kind == Kind::Blank {
            return Ok(Items::new(&[], blank_len, self.context.deeper()?));
        }
        let items = self.node.items().ok_or_else(|| self.mismatch(expected))?;
        Ok(Items::new(items, 0, self.context.deeper()?))
    }

    /// Gives the visitor the [`items`](Self::items), all of which it must take.
    pub(super) fn visit_items<V: Visitor<'a>>(self, blank_len: usize, visitor: V) -> Result<V::Value, Fault> {
        let mut items = self.items(blank_len, &visitor)?;
        let value = visitor.visit_seq(&mut items)?;
        items.finish()?;
        Ok(value)
    }

    /// The merged fields of the struct `name`. The layers end before the first that is no object.
    ///
    /// `known` lists the fields of the type, if serde has told them.
    pub(super) fn fields(
        self,
        name: &str,
        known: Option<&'static [&'static str]>,
        expected: &dyn Expected,
    ) -> Result<Fields<'a>, Fault> {
        let node = without_name(self.node, name);
        if node.entries().is_none() {
            return Err(match known {
                Some([]) => self.mismatch(&"`{}`"),
                Some(known) => self.mismatch(&&*format!("an object of `{}`", known.join("`, `"))),
                None => self.mismatch(expected),
            });
        }
        let below = self.below.iter().map_while(|layer| without_name(layer, name).entries());
        Fields::new(node, below, known, self.context.deeper()?)
    }

    /// The variant that the node spells: `Name`, `Name(..)` or `{"Name": ..}`.
    pub(super) fn variant(&self, variants: &'static [&'static str]) -> Result<Variant<'a>, Fault> {
        let (name, data) = match &self.node.kind {
            Kind::Str(name) | Kind::Name(name) => (&**name, None),
            Kind::Named(name, data) => (&**name, Some(&**data)),
            Kind::Map(entries) if entries.len() == 1 => (entries[0].0.word().unwrap_or("?"), Some(&entries[0].1)),
            // The parser takes these two names for those of an `Option`, but any enum may have them.
            Kind::Null if variants.contains(&"None") => ("None", None),
            Kind::Some(data) if variants.contains(&"Some") => ("Some", Some(&**data)),
            Kind::Blank => (variants.first().copied().unwrap_or_default(), Some(&BLANK)),
            _ => return Err(self.mismatch(&&*format!("one of `{}`", variants.join("`, `")))),
        };
        Ok(Variant { name, data, context: self.context.deeper()? })
    }

    /// Prepares to read an object for a visitor that has not said what type it wants. The layers below are dropped,
    /// except under a `flatten`, where an object is merged like a struct unless it seems to be an enum.
    pub(super) fn for_untyped_object(mut self, visitor: &dyn Expected) -> Self {
        self.context.state.met_untyped_object.set(true);
        if !self.context.is_flattened || looks_like_variant(self.node) || is_expecting(visitor, "internally tagged") {
            self.below.clear();
        }
        self
    }
}

/// Completes a fault that came from reading `node`.
///
/// If it has no place yet, it gets one in `node`, and unless it has a workaround, that of reading `node` as blank. A
/// fault in a node that is blank already is no mistake in the file, and has no workaround.
#[cold]
pub(super) fn locate(mut fault: Fault, node: &Node) -> Fault {
    if node.kind == Kind::Blank {
        fault.cause = Cause::Silent;
        fault.workaround = None;
    } else if fault.place.is_none() {
        let detail = &mut *fault;
        detail.place = find_cause(&detail.cause, node, &mut detail.path);
        detail.workaround.get_or_insert(Workaround::new(node, Action::ReadAsBlank));
    }
    fault.at(node.place)
}

/// Searches `node` for the word or number that `cause` names, and adds the keys above that to `path`.
///
/// Under `flatten` and in tagged enums, serde buffers a whole object before it checks the values. So their faults come
/// from the object, and only a search can tell which value is meant.
fn find_cause(cause: &Cause, node: &Node, path: &mut Vec<String>) -> Option<Place> {
    let (Cause::Word(word) | Cause::Number(word) | Cause::Unknown(word, _)) = cause else { return None };
    let is_number = matches!(cause, Cause::Number(_));
    let is_cause = |node: &Node| node.word() == Some(word) && matches!(node.kind, Kind::Number(_)) == is_number;
    node.find(&is_cause, path).map(|found| found.place)
}

/// Whether the visitor's description of what it expects starts with `words`. Nothing else tells apart some kinds of
/// type that serde derives, such as a struct with a `flatten` and a map.
pub(super) fn is_expecting(visitor: &dyn Expected, words: &str) -> bool {
    visitor.to_string().starts_with(words)
}

/// Whether it is an object whose only key starts with a capital.
fn looks_like_variant(node: &Node) -> bool {
    let Some([(key, _)]) = node.entries() else { return false };
    key.word().is_some_and(|word| word.starts_with(char::is_uppercase))
}

/// The `(..)` of RON's `Name(..)`, or `()` for a bare `Name`, if that is `name`. Otherwise the node itself.
pub(super) fn without_name<'a>(node: &'a Node, name: &str) -> &'a Node {
    static UNIT: Node = Node::new(Kind::Unit);
    match &node.kind {
        Kind::Named(given, data) if **given == *name => data,
        Kind::Name(given) if **given == *name => &UNIT,
        _ => node,
    }
}

/// The `a` of a newtype `(a)`. Otherwise the node itself.
pub(super) fn without_newtype(node: &Node) -> &Node {
    if let Kind::Tuple(items) = &node.kind
        && let [only] = &items[..]
    {
        only
    } else {
        node
    }
}
