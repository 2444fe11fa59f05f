//! Closures as systems.
//!
//! No macro has seen a closure, so its parameters are checked only by the world, when its schedule is built.
#![allow(unsafe_code)]

use super::description::{Description, Identity};
use super::output::SystemOutput;
use super::runner::{Run, Runner};
use super::validate::{NUMBERED_NAMES, Params};
use crate::error::kinds::Error;
use crate::query::plan_cache::QueryType;
use crate::query::spans::Spans;
use crate::system::param::source::{ParamContext, ParamList, ParamSource, SystemParam};
use crate::util::tuples::for_each_tuple;

/// A closure or a plain function that takes the system parameters `Params`, for
/// [`ScheduleBuilder::with_fn`](crate::ScheduleBuilder::with_fn).
#[diagnostic::on_unimplemented(
    message = "`with_fn` takes a `Send + 'static` closure whose parameters are system parameters, each with its type written out",
    label = "not such a closure",
    note = "it returns nothing or a `Result<(), E>`, and takes what it captures by `move`"
)]
pub trait SystemFn<Params, Output> {
    #[doc(hidden)]
    fn describe(self, name: &'static str) -> Description;
}

struct Closure<P: ParamList, Call> {
    call: Call,
    state: P::State,
}

impl<P: ParamList, Call: FnMut(P::Item<'_>) -> R + Send, R: SystemOutput> Runner for Closure<P, Call> {
    fn rows(&self) -> Option<QueryType> {
        None
    }

    unsafe fn run(&mut self, run: &mut Run<'_>, _: Option<&mut Spans<'_>>) -> Result<(), Error> {
        // SAFETY: the state is for the run's world, and the needs are validated and claimed, as `Runner::run` requires.
        // Validation refuses a closure that takes anything from a row.
        unsafe { run.call_once::<P, R>(&mut self.state, &mut self.call) }
    }

    unsafe fn skip(&mut self, context: ParamContext<'_>) {
        // SAFETY: the state is for the context's world, and the caller has the needs.
        unsafe { P::skip(&self.state, context) };
    }
}

fn describe<P: ParamList + 'static, R: SystemOutput + 'static>(
    name: &'static str,
    call: impl FnMut(P::Item<'_>) -> R + Send + 'static,
) -> Description {
    let params = Params::of::<P, ()>(&NUMBERED_NAMES);
    let start = Box::new(|world: &mut _| Box::new(Closure::<P, _> { call, state: P::init(world) }) as Box<dyn Runner>);
    Description { is_closure: true, ..Description::of_runner(Identity::named(name, ""), params, start) }
}

macro_rules! system_fn {
    ($($T:ident $t:ident),*) => {
        // The first `FnMut` bound lets the compiler infer the parameters' types. The second, which holds for any lifetime,
        // is the one through which the closure is called. They are on a reference so that an `impl FnMut` fits too.
        #[diagnostic::do_not_recommend]
        impl<Call, Output, $($T: SystemParam<Source: 'static>),*> SystemFn<($($T,)*), Output> for Call
        where
            for<'f> &'f mut Call: FnMut($($T),*) -> Output,
            for<'f, 'a> &'f mut Call: FnMut($(<$T::Source as ParamSource>::Item<'a>),*) -> Output,
            Call: Send + 'static,
            Output: SystemOutput + 'static,
        {
            fn describe(mut self, name: &'static str) -> Description {
                // Picks the second bound. Calling `self` directly would be ambiguous.
                #[allow(clippy::too_many_arguments)]
                fn call<Output, $($T),*>(mut closure: impl FnMut($($T),*) -> Output, $($t: $T),*) -> Output {
                    closure($($t),*)
                }
                describe::<($($T::Source,)*), Output>(name, move |($($t,)*)| call(&mut self, $($t),*))
            }
        }
    };
}
for_each_tuple!(system_fn);
