//! A type's identity as a list of hexadecimal digits, which the trait solver can compare.

use std::marker::PhantomData;

use super::answer::{Answer, Maybe, No, Yes};
use super::const_for;

/// Hashes a type's path and place in the source (FNV-1a, with the high bits folded down).
pub const fn hash(text: &str) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    const_for!(byte in text.as_bytes() => {
        hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
    });
    hash ^ (hash >> 32)
}

/// The digit `N`, followed by `Rest`.
pub struct Digit<const N: u64, Rest>(PhantomData<Rest>);
/// Ends the hash of a type that has no generic arguments.
pub struct Exact;
/// Ends the hash of a generic type: equal digits may still be different types.
pub struct Generic;

/// Comparing is double dispatch: the left side picks the question "do you start with my digit?",
/// and only the right side's impl for that digit goes on to compare the rest.
macro_rules! digits {
    ($($digit:literal $StartsWith:ident)*) => {
        /// A list of [`Digit`]s.
        pub trait TypeHash {
            /// Whether the two hashes name the same type.
            type Equals<Other: TypeHash>: Answer;
            /// Whether this equals [`Exact`].
            type IsEnd: Answer;
            $(
                #[doc = concat!("Whether this equals `Digit<", $digit, ", Rest>`.")]
                type $StartsWith<Rest: TypeHash>: Answer;
            )*
        }

        impl TypeHash for Exact {
            type Equals<Other: TypeHash> = Other::IsEnd;
            type IsEnd = Yes;
            $(type $StartsWith<Rest: TypeHash> = No;)*
        }

        impl TypeHash for Generic {
            type Equals<Other: TypeHash> = Maybe;
            type IsEnd = Maybe;
            $(type $StartsWith<Rest: TypeHash> = No;)*
        }

        digits!(@each [] $($digit $StartsWith)*);
    };
    (@each [$($Lower:ident)*]) => {};
    (@each [$($Lower:ident)*] $digit:literal $StartsWith:ident $($higher:literal $Higher:ident)*) => {
        impl<Tail: TypeHash> TypeHash for Digit<$digit, Tail> {
            type Equals<Other: TypeHash> = Other::$StartsWith<Tail>;
            type IsEnd = No;
            type $StartsWith<Rest: TypeHash> = Tail::Equals<Rest>;
            $(type $Lower<Rest: TypeHash> = No;)*
            $(type $Higher<Rest: TypeHash> = No;)*
        }

        digits!(@each [$($Lower)* $StartsWith] $($higher $Higher)*);
    };
}

digits! {
    0 StartsWith0 1 StartsWith1 2 StartsWith2 3 StartsWith3
    4 StartsWith4 5 StartsWith5 6 StartsWith6 7 StartsWith7
    8 StartsWith8 9 StartsWith9 10 StartsWithA 11 StartsWithB
    12 StartsWithC 13 StartsWithD 14 StartsWithE 15 StartsWithF
}
