//! The functions that `run_if` names.
#![allow(unsafe_code)]

use super::runner::Start;
use crate::base::tuples::for_each_tuple;
use crate::identity::checks::term::Need;
use crate::identity::error::Error;
use crate::view::query::fetch::Fetch;
use crate::world::param::source::{Context, Reader, Source, Sources, SystemParam};

/// A function of the read-only system parameters `Params` that returns `bool`.
#[diagnostic::on_unimplemented(
    message = "`run_if` names a function of read-only system parameters that returns `bool`",
    label = "not such a function"
)]
pub trait IntoCondition<Params> {
    /// Forgets its type.
    fn into_condition(self) -> Condition;
}

/// A condition that belongs to no world yet.
pub struct Condition {
    pub(super) needs: &'static [Need],
    pub(super) start: Start<dyn Test>,
}

pub(super) trait Test: Send {
    /// # Safety
    /// The world is the one that the test was made for, and its needs are the caller's.
    unsafe fn passes(&mut self, context: Context<'_>) -> Result<bool, Error>;

    /// Notes that an earlier condition has failed.
    ///
    /// # Safety
    /// As `passes`.
    unsafe fn skip(&mut self, context: Context<'_>);
}

struct Function<P: Sources, Call> {
    call: Call,
    state: P::State,
}

impl<P: Sources, Call: Fn(P::Item<'_>) -> bool + Send> Test for Function<P, Call> {
    unsafe fn passes(&mut self, context: Context<'_>) -> Result<bool, Error> {
        // SAFETY: the caller has the needs. Readers take nothing from a row, and never conflict.
        unsafe {
            P::refresh(&mut self.state, context.frame.world());
            let mut held = P::hold(&self.state, context)?;
            Ok((self.call)(P::lend(&mut held, (&P::Row::NONE, 0))))
        }
    }

    unsafe fn skip(&mut self, context: Context<'_>) {
        // SAFETY: the caller has the needs.
        unsafe { P::skip(&self.state, context) };
    }
}

impl Condition {
    /// Every source in `P` is a `Reader`.
    fn new<P: Sources + 'static>(call: impl Fn(P::Item<'_>) -> bool + Send + 'static) -> Self {
        Self { needs: P::NEEDS, start: Box::new(|world| Box::new(Function::<P, _> { call, state: P::init(world) })) }
    }
}

macro_rules! condition {
    ($($T:ident $t:ident),*) => {
        // The first `Fn` bound finds the parameters' types, and the second is the one that is used.
        impl<Call, $($T: SystemParam<Source: Reader + 'static>),*> IntoCondition<($($T,)*)> for Call
        where
            Call: Fn($($T),*) -> bool + for<'a> Fn($(<$T::Source as Source>::Item<'a>),*) -> bool + Send + 'static,
        {
            fn into_condition(self) -> Condition {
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
