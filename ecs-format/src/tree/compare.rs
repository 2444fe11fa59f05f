//! Compares the tree of a value with the tree of what it was read back as.
//!
//! Both must have [`Precision::Numbers`](crate::Precision::Numbers). The order of a list's items and of a map's entries
//! does not count, since a hashed container has a new one each time.

use std::hash::{BuildHasher, Hash};
use std::mem::discriminant;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use super::attempt::Attempts;
use super::exact::ExactType;
use super::ignored::written_keys;
use super::layers::ValueType;
use super::node::{Entry, Kind, Node};
use super::state::NodeId;
use crate::fault::Fault;
use crate::message::clipped;

/// Whether the two trees are of equal values.
pub fn is_same_value(a: &Node, b: &Node) -> bool {
    a == b || digest(a) == digest(b)
}

/// The first part of `written` that has come back as another kind of value, or with other fields.
///
/// That is what happens when serde takes a value for an earlier variant of an untagged enum. What a type does to its
/// own values is no such change: another number or text, `None` for `Some`, or anything in a field that it does not
/// read.
pub fn find_change<T: ValueType>(value_type: T, written: &Node, read_back: &Node) -> Option<Fault> {
    let layers = [written];
    let mut is_unread = |node: &Node| {
        let (mut attempts, mut values) = (Attempts::new(value_type, &layers, &[]), T::Values::default());
        attempts.attempt(&mut values).is_ok()
            && attempts.is_ignored(NodeId::of(node), &written_keys(value_type, &values))
    };
    Comparison { is_unread: &mut is_unread, unread_keys: Vec::new() }.change(written, read_back)
}

/// A fault for the first map in the tree that has a key twice, with the path to that map.
pub fn find_repeated_key(tree: &Node) -> Option<Fault> {
    match &tree.kind {
        Kind::Map(entries) | Kind::Struct(entries) => {
            let mut seen = HashSet::default();
            entries.iter().find_map(|(key, value)| {
                if !seen.insert(key) {
                    return Some(Fault::new("two keys of the map become the same"));
                }
                Some(find_repeated_key(value)?.within(key.inner().word().unwrap_or("?")))
            })
        }
        _ => tree.unnamed_parts().iter().find_map(find_repeated_key),
    }
}

struct Comparison<'c, 'n> {
    /// Whether the type never looks at this part of the written tree.
    is_unread: &'c mut dyn FnMut(&Node) -> bool,
    /// The keys whose values have been found unread. A long list repeats them, and each test reads the whole value.
    unread_keys: Vec<&'n Node>,
}

impl<'n> Comparison<'_, 'n> {
    fn change(&mut self, written: &'n Node, read: &Node) -> Option<Fault> {
        if is_same_value(written, read) {
            return None;
        }
        if describe(written) != describe(read) {
            return Some(Fault::new(format_args!("{} would load as {}", describe(written), describe(read))));
        }
        match (&written.plain().kind, &read.plain().kind) {
            (Kind::Some(written), Kind::Some(read)) => self.change(written, read),
            (Kind::Named(name, written), Kind::Named(other, read)) if name == other => {
                self.change(written, read).map(|fault| fault.within(name))
            }
            (Kind::Tuple(written), Kind::Tuple(read)) => {
                written.iter().zip(read).find_map(|(written, read)| self.change(written, read))
            }
            (Kind::List(written), Kind::List(read)) => self.change_of_item(written, read),
            (Kind::Map(written) | Kind::Struct(written), Kind::Map(read) | Kind::Struct(read)) => {
                self.change_of_entry(written, read)
            }
            _ => None,
        }
    }

    /// Compares, in order, the items that have no equal in the other list.
    fn change_of_item(&mut self, written: &'n [Node], read: &[Node]) -> Option<Fault> {
        let mut pairs = unmatched(written, read).zip(unmatched(read, written));
        pairs.find_map(|((index, written), (_, read))| self.change(written, read).map(|fault| fault.within(index)))
    }

    fn change_of_entry(&mut self, written: &'n [Entry], read: &[Entry]) -> Option<Fault> {
        let mut unseen: HashMap<_, _> = read.iter().map(|entry| (digest(&entry.0), entry)).collect();
        let name = |key: &Node| clipped(key.inner().word().unwrap_or("?"));
        for (key, value) in written {
            let Some((_, read_value)) = unseen.remove(&digest(key)) else {
                return Some(Fault::new(format_args!("it would load without `{}`", name(key))));
            };
            if self.unread_keys.contains(&key) {
                continue;
            }
            match self.change(value, read_value) {
                Some(_) if (self.is_unread)(value) => self.unread_keys.push(key),
                Some(fault) => return Some(fault.within(name(key))),
                None => {}
            }
        }
        let (added, _) = read.iter().find(|(key, _)| unseen.contains_key(&digest(key)))?;
        Some(Fault::new(format_args!("it would load with a `{}` that it does not have", name(added))))
    }
}

/// Each of `items` that is left when the equal of each of `others` has been taken away, with its index.
fn unmatched<'a>(items: &'a [Node], others: &[Node]) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
    let mut counts = HashMap::<u64, usize>::default();
    for other in others {
        *counts.entry(digest(other)).or_default() += 1;
    }
    items.iter().enumerate().filter(move |(_, item)| {
        let count = counts.entry(digest(item)).or_default();
        let is_left = *count == 0;
        *count = count.saturating_sub(1);
        is_left
    })
}

/// What a message calls its kind of value.
fn describe(node: &Node) -> &'static str {
    match &node.kind {
        Kind::Exact(exact_type, _) => exact_type.describe(),
        Kind::Blank | Kind::Unit | Kind::Null => "a unit",
        Kind::None | Kind::Some(_) => ExactType::Some.describe(),
        Kind::Bool(_) => "a bool",
        Kind::Number(_) => "a number",
        Kind::Str(_) => ExactType::Text.describe(),
        Kind::Char(_) => ExactType::Char.describe(),
        Kind::Bytes(_) => ExactType::Bytes.describe(),
        Kind::List(_) | Kind::ShortTuple(_) => "a list",
        Kind::Tuple(items) if items.len() == 1 => "a newtype",
        Kind::Tuple(_) => "a tuple",
        Kind::Map(_) => ExactType::Map.describe(),
        Kind::Struct(_) | Kind::Range(..) => "a struct",
        Kind::Name(_) | Kind::Named(..) => "a variant",
    }
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// A hash in which the order of items and entries does not count.
fn digest(node: &Node) -> u64 {
    let content = match &node.kind {
        Kind::List(items) => items.iter().map(digest).fold(0, u64::wrapping_add),
        Kind::Map(entries) | Kind::Struct(entries) => {
            entries.iter().map(|(key, value)| hash((digest(key), digest(value)))).fold(0, u64::wrapping_add)
        }
        Kind::Tuple(items) => items.iter().fold(0, |earlier, item| hash((earlier, digest(item)))),
        Kind::Some(inner) => digest(inner),
        Kind::Named(name, data) => hash((name, digest(data))),
        Kind::Exact(exact_type, value) => hash((exact_type, digest(value))),
        kind => hash(kind),
    };
    hash((discriminant(&node.kind), content))
}
