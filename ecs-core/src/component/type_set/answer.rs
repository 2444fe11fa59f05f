//! Three-valued logic, in types.
//!
//! A trait bound that does not hold is an error, so the solver cannot branch on one. An [`Answer`] is a type instead,
//! and its associated types are the branches.

use super::set::{Both, Edges, Identified, One, Set, Unknown};
use super::verdict::{Valid, Verdict};

/// Certainly.
pub struct Yes;
/// Certainly not.
pub struct No;
/// It depends on generic arguments, and is left to the world.
pub struct Maybe;

/// One of [`Yes`], [`No`] and [`Maybe`], with the branches that can be taken on it.
pub trait Answer {
    /// This answer, or if it is `No`, the other.
    type Or<Other: Answer>: Answer;
    /// `Broken` on a `Yes`, and otherwise `Valid`.
    type IfYes<Broken: Verdict>: Verdict;
    /// `Broken` on a `No`, and otherwise `Valid`.
    type IfNo<Broken: Verdict>: Verdict;
    /// Given the answer to "is `C` in `Seen`?", adds it and walks on from it if it is not.
    type Visit<C: Identified, E: Edges, Seen: Set>: Set;
}

impl Answer for Yes {
    type Or<Other: Answer> = Yes;
    type IfYes<Broken: Verdict> = Broken;
    type IfNo<Broken: Verdict> = Valid;
    type Visit<C: Identified, E: Edges, Seen: Set> = Seen;
}

impl Answer for Maybe {
    type Or<Other: Answer> = Maybe;
    type IfYes<Broken: Verdict> = Valid;
    type IfNo<Broken: Verdict> = Valid;
    // What this instance would have added is unknown, so from here on anything may be present.
    type Visit<C: Identified, E: Edges, Seen: Set> = Both<Seen, Unknown>;
}

impl Answer for No {
    type Or<Other: Answer> = Other;
    type IfYes<Broken: Verdict> = Valid;
    type IfNo<Broken: Verdict> = Broken;
    type Visit<C: Identified, E: Edges, Seen: Set> = E::From<C, Both<One<C>, Seen>>;
}
