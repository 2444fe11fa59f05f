//! The checks that run under `cargo check`.
//!
//! Bundles are checked by the trait solver, because a generic call such as `spawn` is all that the
//! compiler sees of them: `answer`, `type_hash`, `set` and `verdict`. Systems are checked by
//! constant evaluation, which can write a whole sentence: `term`, `overlap`, `signature`, `order`.
//!
//! Both know a type by a hash, which is blind to generic arguments. They refuse only what is
//! certainly wrong, and the world checks everything again by type, so safety never rests on them.

pub(crate) mod answer;
pub(crate) mod order;
pub(crate) mod overlap;
pub(crate) mod set;
pub(crate) mod signature;
pub(crate) mod term;
pub(crate) mod text;
pub(crate) mod type_hash;
pub(crate) mod verdict;

/// A `for` loop over a slice, which a `const fn` cannot otherwise write.
macro_rules! const_for {
    ($item:pat in $slice:expr => $body:block) => {{
        let mut rest: &[_] = $slice;
        while let [$item, tail @ ..] = rest {
            rest = tail;
            $body
        }
    }};
}
pub(crate) use const_for;
