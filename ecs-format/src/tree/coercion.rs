//! Second readings of a spelling that can mean two things.
//!
//! A visitor can be called only once, so the reader cannot offer it one reading and then another. It gives the first,
//! and notes that there was a choice. If the attempt fails, the next ones try the second readings, in each combination.

use std::cell::Cell;

/// A set of second readings. Earlier ones are tried first.
#[derive(Clone, Copy)]
pub(super) enum Coercion {
    /// As JSON has them: a `char` is text, bytes are a list, `None` is a unit, and `Some(a: b)` is a variant.
    AsInJson,
    /// A key such as `"1"` or `"true"` is a number or a boolean, since JSON quotes every key.
    UnquoteKeys,
    /// `1.0` is an integer, which will do for a float too.
    WholeFloats,
    /// As `ron` or `serde_json` has them: `(a)` is a tuple, `null` and `Infinity` are names, and text is bytes.
    AsInOtherCrates,
    /// The opposite of what the file says about `unwrap_newtypes`. `ron` can have it on without writing that.
    UnwrapNewtypes,
    /// The same for `unwrap_variant_newtypes`.
    UnwrapVariants,
}

const COMBINATIONS: u8 = 1 << (Coercion::UnwrapVariants as u8 + 1);

/// Which coercions are on, and which have had a choice to decide. Each has a bit.
#[derive(Default)]
pub(super) struct Coercions {
    on: u8,
    asked: Cell<u8>,
}

impl Coercions {
    /// Whether to give the second reading. Ask only where that would differ from the first.
    pub(super) fn apply(&self, coercion: Coercion) -> bool {
        let bit = 1 << coercion as u8;
        self.asked.set(self.asked.get() | bit);
        self.on & bit != 0
    }

    /// Turns on the next combination that could make a difference. If none is left, it turns all off and gives `false`.
    pub(super) fn advance(&mut self) -> bool {
        let asked = self.asked.get();
        self.on = (self.on + 1..COMBINATIONS).find(|combination| combination & !asked == 0).unwrap_or(0);
        self.on != 0
    }
}
