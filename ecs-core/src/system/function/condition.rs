//! The functions that `run_if` names.
//!
//! A [`Condition`] is such a function with its type erased. The bounds here let it take only read-only parameters, and
//! those are validated with its system's.
#![allow(unsafe_code)]

use super::runner::{Prepare, call_once};
use super::validate::{NUMBERED_NAMES, Params};
use crate::component::resource::ResourceInfo;
use crate::error::kinds::Error;
use crate::system::param::source::{ParamContext, ParamSource, ReadOnlyParams, ReadOnlySource, SystemParam};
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
    pub(super) params: Params,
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
            params: Params::of::<P, ()>(&NUMBERED_NAMES),
            states: None,
            start: Box::new(|world| Box::new(ConditionFunction::<P, _> { call, state: P::init(world) })),
        }
    }
}

/// A `run_if` function with its state, without their types.
pub(super) trait ConditionRunner: Send {
    /// Calls the function.
    ///
    /// # Safety
    /// The context's world is the one that the condition was made for. The needs of its parameters have
    /// passed validation, and the caller has claimed them until this returns.
    unsafe fn passes(&mut self, context: ParamContext<'_>) -> Result<bool, Error>;

    /// Tells its parameters that it will not be called this time, because an earlier condition was false.
    ///
    /// # Safety
    /// The context's world is the one that the condition was made for, and the caller has claimed the needs of its
    /// parameters until this returns.
    unsafe fn skip(&mut self, context: ParamContext<'_>);
}

struct ConditionFunction<P: ReadOnlyParams, Call> {
    call: Call,
    state: P::State,
}

impl<P: ReadOnlyParams, Call: Fn(P::Item<'_>) -> bool + Send> ConditionRunner for ConditionFunction<P, Call> {
    unsafe fn passes(&mut self, context: ParamContext<'_>) -> Result<bool, Error> {
        // SAFETY: the state was made for this world, and the needs are validated and claimed, as `passes` requires.
        // Read-only parameters take nothing from a row.
        unsafe { call_once::<P, bool>(&mut self.state, context, &self.call) }
    }

    unsafe fn skip(&mut self, context: ParamContext<'_>) {
        // SAFETY: the state was made for this world and the needs are claimed, as `ConditionRunner::skip` requires.
        unsafe { P::skip(&self.state, context) };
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
