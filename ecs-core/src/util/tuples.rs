//! Implements a trait for tuples. Bundles, query data, filters and parameters share its limit of 16 elements.

/// Calls `$each!(T0 t0, T1 t1, ..)` for every length from 0 to 16, with a type name and a value name for each element.
macro_rules! for_each_tuple {
    ($each:ident) => {
        $crate::util::tuples::for_each_tuple!(@ $each []
            T0 t0, T1 t1, T2 t2, T3 t3, T4 t4, T5 t5, T6 t6, T7 t7,
            T8 t8, T9 t9, T10 t10, T11 t11, T12 t12, T13 t13, T14 t14, T15 t15);
    };
    (@ $each:ident [$($T:ident $t:ident)*]) => { $each!($($T $t),*); };
    (@ $each:ident [$($T:ident $t:ident)*] $Next:ident $next:ident $(, $Rest:ident $rest:ident)*) => {
        $each!($($T $t),*);
        $crate::util::tuples::for_each_tuple!(@ $each [$($T $t)* $Next $next] $($Rest $rest),*);
    };
}
pub(crate) use for_each_tuple;
