//! Reads one value again and again, each time past one more fault, until an attempt succeeds.
//!
//! Another attempt follows a fault only if that fault brings a new workaround. Their number is limited, so it ends.

use super::layers::ValueType;
use super::node::Node;
use super::reader::{Context, locate};
use super::state::{Coercions, ReadState};
use crate::fault::{Cause, Fault};
use crate::message::clipped;

/// What to try, in this order, when an attempt without coercions fails.
const COERCIONS: [Coercions; 3] = [
    Coercions { unquote_keys: true, whole_floats_as_integers: false },
    Coercions { unquote_keys: false, whole_floats_as_integers: true },
    Coercions { unquote_keys: true, whole_floats_as_integers: true },
];

/// The attempts to read one value from its layers.
pub(super) struct Attempts<'a, T> {
    pub(super) value_type: T,
    /// Nearest first, and at least one.
    pub(super) layers: &'a [&'a Node],
    pub(super) state: ReadState,
}

impl<T: ValueType> Attempts<'_, T> {
    /// Makes attempts until one adds a value to `values` or none can get further, and gives the faults to report.
    pub(super) fn read_finding_faults(&mut self, values: &mut T::Values) -> Vec<Fault> {
        let mut faults = Vec::new();
        loop {
            let Err(mut fault) = self.attempt_with_coercions(values) else {
                if self.state.met_untyped_object.get() {
                    self.report_ignored(values, &mut faults);
                }
                break;
            };
            self.hint_at_struct_name(&mut fault);
            let can_go_on = self.state.work_around(&fault);
            faults.push(fault);
            if !can_go_on {
                break;
            }
        }
        remove_consequences(&mut faults);
        faults
    }

    /// Deserialises the value once, with the workarounds and coercions that the state has.
    pub(super) fn attempt(&self, values: &mut T::Values) -> Result<(), Fault> {
        let context = Context { state: &self.state, depth: 0, is_flattened: false };
        let reader = context.reader(self.layers[0], self.layers[1..].to_vec());
        let node = reader.node;
        self.value_type.read(reader, values).map_err(|fault| locate(fault, node))
    }

    /// Makes an attempt, and if that fails, one with each set of coercions. The set that succeeds stays in the state.
    /// If none does, the fault is that of the first attempt.
    fn attempt_with_coercions(&mut self, values: &mut T::Values) -> Result<(), Fault> {
        let Err(fault) = self.attempt(values) else { return Ok(()) };
        if self.state.met_untyped_object.get() {
            for coercions in COERCIONS {
                self.state.coercions = coercions;
                if self.attempt(values).is_ok() {
                    return Ok(());
                }
            }
        }
        self.state.coercions = Coercions::default();
        Err(fault)
    }

    /// Adds a hint if the missing field is inside a `Name(..)` that was taken for a variant.
    fn hint_at_struct_name(&mut self, fault: &mut Fault) {
        let Cause::Missing(name) = fault.cause else { return };
        let variants = self.state.assumed_variants.get_mut();
        if let Some(variant) = variants.iter().find(|variant| variant.fields.iter().any(|field| field == name)) {
            fault.message += &format!(" (if `{}` is a struct, leave out its name)", clipped(&variant.name));
        }
    }
}

/// Removes the faults that are no mistakes of their own. A misspelled field is unknown and missing, but one mistake.
fn remove_consequences(faults: &mut Vec<Fault>) {
    let meant_field = |fault: &Fault| match &fault.cause {
        Cause::Unknown(_, meant) => meant.clone(),
        _ => None,
    };
    let misspelled: Vec<_> = faults.iter().filter_map(meant_field).collect();
    faults.retain(|fault| match fault.cause {
        Cause::Missing(name) => !misspelled.iter().any(|meant| meant == name),
        Cause::Silent => false,
        _ => true,
    });
}
