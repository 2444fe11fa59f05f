//! Reads one value again and again, each time past one more fault, until an attempt succeeds.
//!
//! Another attempt follows a fault only if that fault brings a new workaround. Their number is limited, so it ends.

use super::coercion::Coercions;
use super::layers::ValueType;
use super::node::Node;
use super::reader::{Context, locate};
use super::state::{MAX_FAULTS, ReadState};
use crate::entity::LiteralScope;
use crate::fault::{Cause, Fault};
use crate::message::clipped;
use crate::text::file::Dialect;

/// How many attempts with coercions one value gets in all. A value with no mistake needs at most 63.
const MAX_COERCED_ATTEMPTS: usize = 3 * MAX_FAULTS;

/// The attempts to read one value from its layers.
pub(super) struct Attempts<'a, T> {
    pub(super) value_type: T,
    /// Nearest first, and at least one.
    pub(super) layers: &'a [&'a Node],
    dialects: &'a [Dialect],
    pub(super) state: ReadState,
    coerced_attempts: usize,
}

impl<'a, T: ValueType> Attempts<'a, T> {
    pub(super) fn new(value_type: T, layers: &'a [&'a Node], dialects: &'a [Dialect]) -> Self {
        Self { value_type, layers, dialects, state: ReadState::new(T::entity_bits), coerced_attempts: 0 }
    }

    /// Makes attempts until one adds a value to `values` or none can get further, and gives the faults to report.
    pub(super) fn read_finding_faults(&mut self, values: &mut T::Values) -> Vec<Fault> {
        let mut faults = Vec::new();
        loop {
            let Err(mut fault) = self.attempt_with_coercions(values) else {
                if self.state.met_untyped_object.get() && !self.state.allows_unknown_fields {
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
        let _scope = LiteralScope::enter();
        let context = Context { state: &self.state, dialects: self.dialects, depth: 0, is_flattened: false };
        let reader = context.reader(self.layers[0], self.layers[1..].to_vec());
        let node = reader.node;
        self.value_type.read(reader, values).map_err(|fault| locate(fault, node))
    }

    /// Makes an attempt, and if that fails, one with each set of coercions. The set that succeeds stays in the state.
    /// If none does, the fault is that of the first attempt.
    fn attempt_with_coercions(&mut self, values: &mut T::Values) -> Result<(), Fault> {
        let Err(fault) = self.attempt(values) else { return Ok(()) };
        while self.coerced_attempts < MAX_COERCED_ATTEMPTS && self.state.coercions.advance() {
            self.coerced_attempts += 1;
            if self.attempt(values).is_ok() {
                return Ok(());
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
