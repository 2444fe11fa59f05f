//! A system that goes `down` or `up` a link: the usual loop, over spans in another order.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::description::{Description, Identity};
use super::output::SystemOutput;
use super::runner::{Function, Run, Runner};
use super::validate::Params;
use crate::check::term::NamedLink;
use crate::component::single_link::SingleLink;
use crate::error::kinds::Error;
use crate::query::filter::QueryFilter;
use crate::query::hierarchy::ParentsFirst;
use crate::query::plan_cache::QueryType;
use crate::query::spans::Spans;
use crate::system::param::source::{ParamContext, ParamList};

struct OrderedFunction<P: ParamList, F, Call, L, const UP: bool> {
    function: Function<P, F, Call, false>,
    order: ParentsFirst,
    link: PhantomData<fn() -> L>,
}

impl<P, F, Call, R, L, const UP: bool> Runner for OrderedFunction<P, F, Call, L, UP>
where
    P: ParamList,
    F: QueryFilter,
    Call: Fn(P::Item<'_>) -> R + Send + Sync,
    R: SystemOutput,
    L: SingleLink,
{
    fn rows(&self) -> Option<QueryType> {
        Some(QueryType::of::<P::Row, F>())
    }

    unsafe fn skip(&mut self, context: ParamContext<'_>) {
        // SAFETY: the function was made for the context's world, and the caller has claimed its needs.
        unsafe { self.function.skip(context) };
    }

    unsafe fn run(&mut self, run: &mut Run<'_>, rows: Option<&mut Spans<'_>>) -> Result<(), Error> {
        let Some(rows) = rows else { return Ok(()) };
        P::refresh(&mut self.function.state, run.context.env.world);
        rows.plan().begin_use::<P::Row>();
        // The system's access has the link's holder on every entity.
        self.order.arrange::<L>(rows);
        let spans = self.order.spans();
        // SAFETY: the caller has the needs, and the state has just been refreshed. The spans have each row of this
        // runner's plan once, and keep its cuts.
        unsafe {
            if UP {
                self.function.visit::<_, true>(run, || (rows.state::<P::Row>(), spans.rev()))?;
            } else {
                self.function.visit::<_, false>(run, || (rows.state::<P::Row>(), spans))?;
            }
        }
        P::finish(&self.function.state);
        Ok(())
    }
}

/// The option's word, and its link.
pub(super) const fn order_option<L: SingleLink, const UP: bool>() -> (&'static str, &'static NamedLink) {
    (if UP { "up" } else { "down" }, NamedLink::of::<L>())
}

/// [`Description::new`] for such a system.
pub(super) fn describe_ordered<
    L: SingleLink,
    const UP: bool,
    P: ParamList + 'static,
    F: QueryFilter,
    R: SystemOutput + 'static,
>(
    identity: Identity,
    param_names: &'static [&'static str],
    call: impl Fn(P::Item<'_>) -> R + Send + Sync + 'static,
) -> Description {
    let params = Params { order: Some(order_option::<L, UP>()), ..Params::of::<P, F>(param_names) };
    Description::of_runner(
        identity,
        params,
        Box::new(|world| {
            let function = Function::new(call, world);
            Box::new(OrderedFunction::<P, F, _, L, UP> { function, order: ParentsFirst::default(), link: PhantomData })
        }),
    )
}
