//! A node that is about to be deserialised, with the layers below it, and the forms in which it can be read.
//!
//! Only the type knows a struct from a map or a variant, so the layers are merged as it asks: a struct's fields come
//! from the nearest layer that has them, and anything else from the nearest layer alone.
//!
//! A [`Context`] goes with every reader. It applies the workarounds, and limits the depth to [`MAX_DEPTH`].

use std::slice;

use serde::de::{self, DeserializeSeed, Expected, Unexpected};

use super::access::{Sequence, Variant};
use super::coercion::Coercion;
use super::fields::Fields;
use super::node::{Kind, Node, Place};
use super::state::{Action, BLANK, ReadState, Workaround};
use crate::binary::{MAX_DEPTH, too_deep};
use crate::fault::{Cause, Fault};
use crate::message::{clipped, describe_expected};
use crate::text::file::Dialect;
use crate::text::number::{is_finite, normalise};

/// A serde `Deserializer` for one value in layers of trees. [`ValueType::read`](crate::ValueType::read) is given one.
pub struct TreeReader<'a> {
    /// The value in the nearest layer that has it.
    pub(super) node: &'a Node,
    /// What it overrides, nearest first.
    pub(super) below: Vec<&'a Node>,
    pub(super) context: Context<'a>,
    /// Whether it is the key of a map. JSON puts a key in quotes, whatever its type.
    pub(super) is_key: bool,
    /// Whether it is the `a` of `Variant(a)` or `Some(a)`. `unwrap_variant_newtypes` makes those parentheses its own.
    pub(super) is_in_parentheses: bool,
}

/// What a value passes on to its parts during an attempt.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) state: &'a ReadState,
    /// By the number of a file.
    pub(super) dialects: &'a [Dialect],
    pub(super) depth: usize,
    /// Whether this is within a struct that has a `flatten`, where serde does not tell the types.
    pub(super) is_flattened: bool,
}

impl<'a> Context<'a> {
    /// A reader of `node`, or of what a workaround puts in its place.
    pub(super) fn reader(self, node: &'a Node, below: Vec<&'a Node>) -> TreeReader<'a> {
        TreeReader { node: self.state.substitute(node), below, context: self, is_key: false, is_in_parentheses: false }
    }

    pub(super) fn coerces(self, coercion: Coercion) -> bool {
        self.state.coercions.apply(coercion)
    }

    /// That of the file that has the node.
    pub(super) fn dialect(self, node: &Node) -> Dialect {
        self.dialects.get(node.place.file as usize).copied().unwrap_or_default()
    }

    /// What is inside the newtype struct `name`, which RON may spell `Name(a)`, `(a)` or just `a`.
    pub(super) fn newtype_content(self, node: &'a Node, name: &str) -> &'a Node {
        let (content, dialect) = (without_newtype(without_name(node, name)), self.dialect(node));
        let has_choice = dialect.is_ron && !std::ptr::eq(content, node);
        if has_choice && dialect.unwraps_newtypes != self.coerces(Coercion::UnwrapNewtypes) { node } else { content }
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

    /// A reader of what `open` finds inside each layer.
    pub(super) fn unwrap_layers(self, open: &dyn Fn(&'a Node) -> &'a Node) -> Result<Self, Fault> {
        let (below, context) = (self.below.into_iter().map(open).collect(), self.context.deeper()?);
        Ok(Self { node: open(self.node), below, context, is_key: self.is_key, is_in_parentheses: false })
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
            Kind::Blank | Kind::Unit | Kind::Null | Kind::None => "no value".to_owned(),
            Kind::Some(_) => "`Some(..)`".to_owned(),
            Kind::Bytes(_) => "bytes".to_owned(),
            Kind::Range(type_name, _) => format!("a `{type_name}`"),
            Kind::Exact(exact_type, _) => exact_type.describe().to_owned(),
            Kind::List(_) => "a list".to_owned(),
            Kind::Tuple(_) | Kind::ShortTuple(_) => "`(..)` with no field names".to_owned(),
            Kind::Map(_) | Kind::Struct(_) => "an object".to_owned(),
        };
        Fault::new(format_args!("expected {}, found {found}", describe_expected(expected)))
    }

    /// The number that `parse` makes of the node's text. `float_name` is that of its type, if it is a float.
    pub(super) fn number<T>(
        &self,
        parse: fn(&str) -> Option<T>,
        float_name: Option<&str>,
        expected: &dyn Expected,
    ) -> Result<T, Fault> {
        match &self.node.plain().kind {
            Kind::Number(text) => parse(text).ok_or_else(|| match float_name {
                Some(name) => Fault::new(format_args!("`{}` is too large for an {name}", clipped(text))),
                None => self.mismatch(expected),
            }),
            Kind::Str(text) | Kind::Name(text) if self.is_key => {
                normalise(text).and_then(|text| parse(&text)).ok_or_else(|| {
                    let expected = describe_expected(expected);
                    Fault::new(format_args!("expected {expected} as a key, found \"{}\"", clipped(text)))
                })
            }
            // Not 0, so that it fits the `NonZero` types too.
            Kind::Blank => parse("1").ok_or_else(|| self.mismatch(expected)),
            _ => Err(self.mismatch(expected)),
        }
    }

    /// The items of a list or a tuple. A blank node has `blank_len` blank items.
    pub(super) fn sequence(&self, blank_len: usize, expected: &dyn Expected) -> Result<Sequence<'a>, Fault> {
        match &self.node.plain().kind {
            Kind::Blank => Ok(Sequence::Blank(blank_len)),
            Kind::Bytes(bytes) => Ok(Sequence::Bytes(bytes)),
            _ => self.node.items().map(Sequence::Nodes).ok_or_else(|| self.mismatch(expected)),
        }
    }

    /// The items of the tuple struct `name`, which has `len`.
    pub(super) fn tuple(mut self, name: &str, len: usize, expected: &dyn Expected) -> Result<Sequence<'a>, Fault> {
        if len == 1 && self.shares_parentheses() {
            return Ok(Sequence::Nodes(slice::from_ref(self.node)));
        }
        self.node = without_name(self.node, name);
        self.sequence(len, expected)
    }

    /// Whether `unwrap_variant_newtypes` has left out the value's own parentheses.
    pub(super) fn shares_parentheses(&self) -> bool {
        let dialect = self.context.dialect(self.node);
        self.is_in_parentheses
            && dialect.is_ron
            && dialect.unwraps_variants != self.context.coerces(Coercion::UnwrapVariants)
    }

    /// The merged fields of what `open` finds in each layer. The layers end before the first that is no object.
    ///
    /// `known` lists the fields of the type, if serde has told them.
    pub(super) fn fields(
        self,
        open: &dyn Fn(&'a Node) -> &'a Node,
        known: Option<&'static [&'static str]>,
    ) -> Result<Fields<'a>, Fault> {
        let below = self.below.iter().map_while(|layer| open(layer).entries());
        Fields::new(open(self.node), below, known, self.context.deeper()?)
    }

    /// The variant that the node spells: `Name`, `Name(..)` or `{"Name": ..}`.
    pub(super) fn variant(&self, variants: &'static [&'static str]) -> Result<Variant<'a>, Fault> {
        let among = |name: &str| variants.iter().copied().find(|&variant| variant == name);
        let (name, data) = match &self.node.plain().kind {
            Kind::Str(name) | Kind::Name(name) => (&**name, None),
            Kind::Named(name, data) => (&**name, Some(&**data)),
            Kind::Map(entries) if entries.len() == 1 => (entries[0].0.word().unwrap_or("?"), Some(&entries[0].1)),
            // The parser takes these words for values, but any enum may have them as names.
            Kind::Null if let Some(name) = among("null") => (name, None),
            Kind::Null | Kind::None if let Some(name) = among("None") => (name, None),
            Kind::Some(data) if let Some(name) = among("Some") => (name, Some(&**data)),
            Kind::Bool(_) if let Some(name) = self.node.word().and_then(among) => (name, None),
            Kind::Number(number) if let Some(name) = variant_like(number, variants) => (name, None),
            Kind::Blank => (variants.first().copied().unwrap_or_default(), Some(&BLANK)),
            _ => return Err(self.mismatch(&&*format!("one of `{}`", variants.join("`, `")))),
        };
        Ok(Variant { name, data, context: self.context.deeper()? })
    }
}

/// The variant whose name the parser has taken for this infinity or NaN.
fn variant_like(number: &str, variants: &'static [&'static str]) -> Option<&'static str> {
    let candidates = variants.iter().copied().filter(|_| !is_finite(number));
    let spells_it = |name: &&str| normalise(name).is_some_and(|its| its == number);
    candidates.clone().find(|&name| name == number).or_else(|| candidates.clone().find(spells_it))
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

/// The `(..)` of RON's `Name(..)`, or `()` for a bare `Name`, if that is `name`. Otherwise the node itself.
pub(super) fn without_name<'a>(node: &'a Node, name: &str) -> &'a Node {
    static UNIT: Node = Node::new(Kind::Unit);
    match &node.kind {
        Kind::Named(given, data) if **given == *name => data,
        Kind::Range(given, fields) if *given == name => fields,
        Kind::Name(given) | Kind::Number(given) if **given == *name => &UNIT,
        _ => node,
    }
}

/// [`without_name`] for a struct whose name serde does not tell. Before fields, any name will do, as it does for `ron`.
pub(super) fn without_any_name<'a>(node: &'a Node, likely_name: &str) -> &'a Node {
    if let Kind::Named(_, data) = &node.kind { data } else { without_name(node, likely_name) }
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
