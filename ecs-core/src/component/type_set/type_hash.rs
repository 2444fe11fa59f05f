//! A type's identity as a list of hexadecimal digits, which the trait solver can compare.
//!
//! The solver cannot tell that two types differ, but it can compare digits, since each has an impl of its own. The
//! derive hashes the type's path and position, and spells 32 bits of that as nested [`Digit`]s. The list ends in
//! [`Exact`], or in [`Generic`] if the hash leaves generic arguments out.

use std::marker::PhantomData;

use super::answer::{Answer, Maybe, No, Yes};

/// The digits of four bytes of a hash, and then `End`. The derive gives bytes and not digits, because each
/// is a constant that lengthens the user's build.
pub type Hashed<const A: u8, const B: u8, const C: u8, const D: u8, End = Exact> =
    Digits<A, Digits<B, Digits<C, Digits<D, End>>>>;

type Digits<const N: u8, Rest> = <Byte<N> as Split>::Before<Rest>;

/// The byte `N`.
pub struct Byte<const N: u8>;

/// Splits a [`Byte`] into two digits. There is an impl for each byte, since a type cannot compute with a generic
/// constant.
pub trait Split {
    /// Its two digits, followed by `Rest`.
    type Before<Rest>;
}

macro_rules! bytes {
    ($($high:literal: $($byte:literal)*;)*) => {
        $(bytes!(@row $high: $($byte)*; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);)*
    };
    (@row $high:literal: $($byte:literal)*; $($low:literal)*) => {$(
        impl Split for Byte<$byte> {
            type Before<Rest> = Digit<$high, Digit<$low, Rest>>;
        }
    )*};
}

bytes! {
    0: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15;
    1: 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31;
    2: 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47;
    3: 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63;
    4: 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79;
    5: 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95;
    6: 96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111;
    7: 112 113 114 115 116 117 118 119 120 121 122 123 124 125 126 127;
    8: 128 129 130 131 132 133 134 135 136 137 138 139 140 141 142 143;
    9: 144 145 146 147 148 149 150 151 152 153 154 155 156 157 158 159;
    10: 160 161 162 163 164 165 166 167 168 169 170 171 172 173 174 175;
    11: 176 177 178 179 180 181 182 183 184 185 186 187 188 189 190 191;
    12: 192 193 194 195 196 197 198 199 200 201 202 203 204 205 206 207;
    13: 208 209 210 211 212 213 214 215 216 217 218 219 220 221 222 223;
    14: 224 225 226 227 228 229 230 231 232 233 234 235 236 237 238 239;
    15: 240 241 242 243 244 245 246 247 248 249 250 251 252 253 254 255;
}

/// The digit `N`, followed by `Rest`.
pub struct Digit<const N: u8, Rest>(PhantomData<Rest>);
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
