//! Finds the unknown fields that serde drops without a fault, as it does under `flatten` and in tagged enums.
//!
//! It runs after an attempt has succeeded. A field counts as unknown if the value does not write it when serialised,
//! and if another attempt, with an invalid node in that field, gives a value that writes the same keys. Only the
//! nearest layer is searched, and the caller's list of values is not changed.

use std::collections::BTreeSet;

use super::attempt::Attempts;
use super::layers::ValueType;
use super::node::{Node, Place};
use super::state::{Action, AssumedVariant, MAX_FAULTS, NodeId, Workaround};
use crate::fault::Fault;
use crate::message::clipped;

/// A key in a tree, with the key that it is directly under.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) name: String,
    /// Empty for a key at the top.
    parent: String,
}

impl Key {
    fn new(key: &Node, above: &[&str]) -> Self {
        Self {
            name: key.word().unwrap_or_default().to_owned(),
            parent: above.last().copied().unwrap_or_default().to_owned(),
        }
    }
}

/// Each key that the last of the values has when it is serialised.
pub(super) fn written_keys<T: ValueType>(value_type: T, values: &T::Values) -> BTreeSet<Key> {
    let mut keys = BTreeSet::new();
    if let Some(tree) = value_type.last_as_tree(values) {
        tree.for_each_key(&mut Vec::new(), &mut |(key, _), above| {
            keys.insert(Key::new(key, above));
        });
    }
    keys
}

impl<T: ValueType> Attempts<'_, T> {
    /// Adds faults for what was ignored in reading the last of `values`.
    pub(super) fn report_ignored(&mut self, values: &T::Values, faults: &mut Vec<Fault>) {
        let written = written_keys(self.value_type, values);
        let mut assumed_variants = self.state.assumed_variants.take();
        let has_unread_field = self.report_ignored_fields(&written, faults);
        if faults.is_empty() && !has_unread_field && !assumed_variants.is_empty() {
            // A variant that the value writes is no struct, though it may stand in a field that is not read.
            let tree = self.value_type.last_as_tree(values);
            assumed_variants.retain(|variant| tree.as_ref().is_none_or(|tree| !tree.has_variant(&variant.name)));
            faults.extend(self.find_ignored_struct(&assumed_variants, &written));
        }
    }

    /// Tells whether it has met a field that the type writes and does not read. In a tree that a program wrote, such a
    /// field may hold anything.
    fn report_ignored_fields(&mut self, written: &BTreeSet<Key>, faults: &mut Vec<Fault>) -> bool {
        let is_written_by_program = self.state.skipped_names.is_some();
        let mut has_unread_field = false;
        // The value under each of the keys above.
        let mut enclosing = Vec::new();
        let mut attempts_left = MAX_FAULTS;
        // The path of the field that was reported last. What is inside it needs no fault of its own.
        let mut last_ignored: Option<Vec<&str>> = None;
        self.layers[0].for_each_key(&mut Vec::new(), &mut |(key, value), above| {
            enclosing.truncate(above.len());
            enclosing.push(NodeId::of(value));
            if attempts_left == 0 || key.place == Place::NOWHERE {
                return;
            }
            let is_inside_ignored = last_ignored.as_ref().is_some_and(|path| above.starts_with(path));
            let is_reported = faults.iter().any(|fault| fault.place == Some(key.place));
            if is_inside_ignored || is_reported || written.contains(&Key::new(key, above)) {
                return;
            }
            attempts_left -= 1;
            if !self.is_ignored(NodeId::of(value), written) {
                return;
            }
            let mut fields_above = enclosing[..above.len()].iter().filter(|_| is_written_by_program);
            if let Some(depth) = fields_above.position(|&field| self.is_ignored(field, written)) {
                has_unread_field = true;
                last_ignored = Some(above[..=depth].to_vec());
            } else {
                faults.push(unknown_field(key, above, written));
                last_ignored = Some(above.iter().copied().chain(key.word()).collect());
            }
        });
        has_unread_field
    }

    /// Finds a `Name(a: b)` that was dropped whole. That happens if it is a struct whose fields all have defaults:
    /// serde takes its name for an unknown field, and misses nothing.
    fn find_ignored_struct(&mut self, assumed_variants: &[AssumedVariant], written: &BTreeSet<Key>) -> Option<Fault> {
        let ignored = assumed_variants.iter().find(|variant| self.is_ignored(variant.data, written))?;
        let message = format!("a struct cannot give its name here; leave out `{}`", clipped(&ignored.name));
        Some(Fault::new(message).at(ignored.place))
    }

    /// Whether the value can still be read, and has the `written` keys, with an invalid node in place of `node`.
    pub(super) fn is_ignored(&mut self, node: NodeId, written: &BTreeSet<Key>) -> bool {
        let mut values = T::Values::default();
        self.state.workarounds.push(Workaround { node, action: Action::ReadAsInvalid });
        let outcome = self.attempt(&mut values);
        self.state.workarounds.pop();
        outcome.is_ok() && written_keys(self.value_type, &values) == *written
    }
}

/// The fault for an ignored key. The keys that the value writes under the same parent serve as the known fields.
fn unknown_field(key: &Node, above: &[&str], written: &BTreeSet<Key>) -> Fault {
    let Key { name, parent } = Key::new(key, above);
    let siblings = written.iter().filter(|other| other.parent == parent).map(|other| other.name.as_str());
    let fault = Fault::unknown(&name, siblings).at(key.place).within(&name);
    above.iter().rev().fold(fault, Fault::within)
}
