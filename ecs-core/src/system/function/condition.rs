//! The functions that `run_if` names.
//!
//! A [`Condition`] is such a function with its type erased. Its parameters must all be read-only, which the bounds here
//! enforce, so they cannot conflict with each other.

use super::call_once::{ConditionFunction, ConditionRunner};
use super::runner::Prepare;
use crate::check::term::Need;
use crate::component::resource::ResourceInfo;
use crate::system::param::source::{ParamSource, ReadOnlyParams, ReadOnlySource, SystemParam};
use crate::util::erased::{ErasedSlice, ErasedVec};
use crate::util::tuples::for_each_tuple;

/// A function of the read-only system parameters `Params` that returns `bool`.
#[diagnostic::on_unimplemented(
    message = "`run_if` names a function of read-only system parameters that returns `bool`",
    label = "not such a function"
)]
pub trait IntoCondition<Params> {
    /// Erases the function's type.
    fn into_condition(self) -> Condition;
}

/// A condition that belongs to no world yet.
pub struct Condition {
    pub(super) needs: &'static [Need],
    pub(super) start: Prepare<dyn ConditionRunner>,
    /// For an `in_state`, the states in which it holds.
    pub(crate) states: Option<AllowedStates>,
}

/// Values of one state type.
pub(crate) struct AllowedStates {
    pub(crate) info: &'static ResourceInfo,
    pub(crate) values: ErasedVec,
    /// Whether some value is in each of these lists, which are of this type.
    pub(crate) have_one_in_common: fn(&[ErasedSlice<'_>]) -> bool,
}

impl Condition {
    fn new<P: ReadOnlyParams + 'static>(call: impl Fn(P::Item<'_>) -> bool + Send + 'static) -> Self {
        Self {
            needs: P::NEEDS,
            states: None,
            start: Box::new(|world| Box::new(ConditionFunction::<P, _>::new(call, world))),
        }
    }
}

macro_rules! condition {
    ($($T:ident $t:ident),*) => {
        // The first `Fn` bound lets the compiler infer the parameters' types. The second, which holds for any lifetime,
        // is the one through which the function is called.
        impl<Call, $($T: SystemParam<Source: ReadOnlySource + 'static>),*> IntoCondition<($($T,)*)> for Call
        where
            Call: Fn($($T),*) -> bool + for<'a> Fn($(<$T::Source as ParamSource>::Item<'a>),*) -> bool + Send + 'static,
        {
            fn into_condition(self) -> Condition {
                // Picks the second bound. Calling `self` directly would be ambiguous.
                #[allow(clippy::too_many_arguments)]
                fn call<$($T),*>(function: impl Fn($($T),*) -> bool, $($t: $T),*) -> bool {
                    function($($t),*)
                }
                Condition::new::<($($T::Source,)*)>(move |($($t,)*)| call(&self, $($t),*))
            }
        }
    };
}
for_each_tuple!(condition);
