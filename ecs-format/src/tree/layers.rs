//! Reads a typed value from layers of trees, and reports all its faults at once.
//!
//! The caller need not know the type: a [`ValueType`] deserialises it, into a list that the caller owns. One call
//! adds at most one value to that list.

use std::cell::RefCell;

use foldhash::HashSet;

use super::attempt::Attempts;
use super::ignored::written_keys;
use super::node::{Node, Place};
use super::reader::TreeReader;
use crate::fault::{Cause, Fault};
use crate::text::file::Dialect;

/// Stands for a type that can be read from trees, into a list of its values.
pub trait ValueType: Copy {
    /// The list of values. Its default is empty.
    type Values: Default;

    /// Deserialises one value, and adds it to `values`. After a fault it adds nothing.
    ///
    /// It may be called many times for one value.
    fn read(self, reader: TreeReader<'_>, values: &mut Self::Values) -> Result<(), Fault>;

    /// How many values the list has.
    fn count(self, values: &Self::Values) -> usize;

    /// The tree that the last of the values serialises to. `None` if there is no value, or it cannot be serialised.
    fn last_as_tree(self, values: &Self::Values) -> Option<Node>;

    /// The bits of the [entity](crate::ENTITY) that `text` spells, if it spells one.
    fn entity_bits(text: &str) -> Option<u64>;
}

/// Reads one value from `layers`, adds it to `values`, and gives the faults that it finds.
///
/// The layers are nearest first. A struct's field comes from the nearest layer that has it, and that goes on into
/// nested structs, newtypes and `Some`. Lists, tuples, maps and variants come from the nearest layer alone. Under
/// `flatten`, serde does not tell a map from a struct, so there a map is merged like one.
///
/// `dialects` has that of each file, by the number that it was parsed under.
///
/// After a fault there may be no new value, or one that has dummies for its wrong parts. The search for faults ends
/// after about 100, or at one that it cannot get past.
///
/// # Panics
///
/// If `layers` is empty.
pub fn read_layers<T: ValueType>(
    value_type: T,
    layers: &[&Node],
    dialects: &[Dialect],
    values: &mut T::Values,
) -> Vec<Fault> {
    Attempts::new(value_type, layers, dialects).read_finding_faults(values)
}

/// The places of the keys in `layers` that [`read_layers`] reads as the fields of a struct.
///
/// That leaves out all that is inside a value which a nearer layer has replaced. `None` if the layers give no value,
/// not even one with dummies.
///
/// # Panics
///
/// If `layers` is empty.
pub fn merged_keys<T: ValueType>(value_type: T, layers: &[&Node], dialects: &[Dialect]) -> Option<HashSet<Place>> {
    let mut attempts = Attempts::new(value_type, layers, dialects);
    // This finds the workarounds, so that one more attempt can collect the keys from start to end.
    attempts.read_finding_faults(&mut T::Values::default());
    attempts.state.merged_keys = Some(RefCell::default());
    attempts.attempt(&mut T::Values::default()).ok()?;
    attempts.state.merged_keys.map(RefCell::into_inner)
}

/// [`read_layers`] for one tree that a program wrote, where a field that the type writes and does not read is no fault.
pub fn read_written<T: ValueType>(
    value_type: T,
    node: &Node,
    dialects: &[Dialect],
    values: &mut T::Values,
) -> Vec<Fault> {
    let (count_before, layers) = (value_type.count(values), [node]);
    let mut attempts = Attempts::new(value_type, &layers, dialects);
    attempts.state.skipped_names = Some(Vec::new());
    let mut faults = attempts.read_finding_faults(values);
    if !faults.is_empty() && value_type.count(values) > count_before {
        let written = written_keys(value_type, values);
        faults.retain(|fault| match &fault.cause {
            Cause::Unknown(name, _) => written.iter().all(|key| key.name != *name),
            _ => true,
        });
    }
    faults
}
