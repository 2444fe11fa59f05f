//! A system's function, joined to its parameters and its loop.
//!
//! All that need not know their types is left to the instance. That code is shared, so it stays in
//! the cache from one small system to the next, and is compiled once.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::output::{Outbox, SystemOutput};
use crate::check::term::is_loop;
use crate::entity::location::Location;
use crate::error::kinds::Error;
use crate::query::fetch::Fetch;
use crate::query::filter::QueryFilter;
use crate::query::plan_cache::QueryType;
use crate::query::row_filter::Span;
use crate::query::run_loop::run_loop;
use crate::query::spans::{Spans, SplitSpans};
use crate::system::param::source::{ParamContext, ParamList};
use crate::util::panics::Panics;
use crate::world::state::World;

/// Gives a function its state in a world.
pub(super) type Prepare<T> = Box<dyn FnOnce(&mut World) -> Box<T> + Send>;

/// One run of a system, or of one piece of its loop.
pub(super) struct Run<'w> {
    pub(super) system: &'static str,
    pub(super) context: ParamContext<'w>,
    pub(super) failures: &'w mut Vec<Error>,
}

pub(super) trait Runner: Send {
    /// The query of its loop, if it has one.
    fn rows(&self) -> Option<QueryType>;

    /// # Errors
    /// If the function could not be called. Its own failures go to `run`.
    ///
    /// # Safety
    /// The world of `run` is the one that the runner was made for. The needs of its parameters have
    /// passed `validate`, and are the caller's until this returns. `rows` are from a current plan of
    /// [`Self::rows`] in that world.
    unsafe fn run(&mut self, run: &mut Run<'_>, rows: Option<&mut Spans<'_>>) -> Result<(), Error>;

    /// Notes that a condition has held it off.
    ///
    /// # Safety
    /// The context's world is the one that the runner was made for, and the needs of its parameters are the caller's.
    unsafe fn skip(&mut self, context: ParamContext<'_>);
}

pub(super) struct Function<P: ParamList, F, Call, const PARALLEL: bool> {
    call: Call,
    pub(super) state: P::State,
    filter: PhantomData<fn() -> F>,
}

impl<P, F, Call, R, const PARALLEL: bool> Function<P, F, Call, PARALLEL>
where
    P: ParamList,
    F: QueryFilter,
    Call: Fn(P::Item<'_>) -> R + Send + Sync,
    R: SystemOutput,
{
    pub(super) fn new(call: Call, world: &mut World) -> Self {
        world.track_families_in(QueryType::of::<P::Row, F>().term);
        Self { call, state: P::init(world), filter: PhantomData }
    }

    /// Runs the loop over the spans that `open` gives.
    ///
    /// # Safety
    /// The conditions of [`Runner::run`] hold, and the parameters' state has been refreshed.
    /// `open` gives the state and spans of the plan of the rows, with each row once, and no other thread has any of them.
    #[inline(always)]
    pub(super) unsafe fn visit<'w, S: Iterator<Item = Span>, const BACKWARDS: bool>(
        &self,
        run: &mut Run<'_>,
        open: impl FnOnce() -> (<P::Row as Fetch>::State<'w>, S),
    ) -> Result<(), Error> {
        // SAFETY: the state is this world's and is refreshed. The needs are validated and claimed, and cover the rows,
        // whose plan is current. Each row is lent once, and the function takes its parameters for any lifetime, so no item
        // outlives its call.
        unsafe {
            let mut held = P::hold(&self.state, run.context)?;
            run_loop::<P::Row, S, true, BACKWARDS>(
                open,
                #[inline(always)]
                move |columns, row, first| {
                    let output = (self.call)(P::lend(&mut held, (columns, row)));
                    if const { R::CAN_FAIL }
                        && let Some(message) = output.failure()
                    {
                        run.fail_at(first, row, message);
                    }
                },
            );
        }
        Ok(())
    }

    /// Runs the loop in pieces, each with parameters of its own.
    ///
    /// # Safety
    /// The conditions of [`Runner::run`] hold, and the parameters' state has been refreshed. They were validated as those
    /// of a `parallel` loop.
    unsafe fn visit_in_pieces(&self, run: &mut Run<'_>, rows: &Spans<'_>) -> Result<(), Error> {
        struct Shared<T>(T);
        // SAFETY: `validate` lets a parallel loop take only parameters whose state threads can share.
        unsafe impl<T> Sync for Shared<T> {}

        // A missing resource is reported here, once.
        // SAFETY: the state is this world's and is refreshed, and the needs are validated and claimed.
        drop(unsafe { P::hold(&self.state, run.context)? });
        let (this, pieces) = (&Shared(self), SplitSpans::new(rows.clone()));
        run.split(pieces.positions(), &|piece, positions| {
            let Shared(this) = this;
            // SAFETY: the plan is that of the rows. The pieces share no row, and only parameters that can be shared.
            _ = unsafe { this.visit::<_, false>(piece, || (rows.state::<P::Row>(), pieces.within(positions))) };
        });
        Ok(())
    }
}

impl Run<'_> {
    /// [`call_once`] for a system, whose failure it notes.
    ///
    /// # Safety
    /// As that function, with this run's context.
    #[inline(always)]
    pub(super) unsafe fn call_once<P: ParamList, R: SystemOutput>(
        &mut self,
        state: &mut P::State,
        call: impl FnOnce(P::Item<'_>) -> R,
    ) -> Result<(), Error> {
        // SAFETY: the state is for this run's world, the needs are validated and claimed, and none is of a row.
        let output = unsafe { call_once::<P, R>(state, self.context, call)? };
        if let Some(message) = output.failure() {
            self.failures.push(Error::SystemFailed { system: self.system, entity: None, message });
        }
        Ok(())
    }

    /// Notes that the function has failed on the entity `offset` rows after `first`.
    #[cold]
    fn fail_at(&mut self, first: &Location, offset: usize, message: String) {
        let entity = Some(self.context.env.world.entity_at(first.table, first.row as usize + offset));
        self.failures.push(Error::SystemFailed { system: self.system, entity, message });
    }

    /// Shares out `rows` positions. Each piece has an outbox of its own, and those are merged in order.
    fn split(&mut self, rows: usize, visit: &(dyn Fn(&mut Run<'_>, Range<usize>) + Sync)) {
        let (system, ParamContext { env, since, .. }) = (self.system, self.context);
        let (outboxes, mut panics) = (Mutex::new(Vec::new()), Panics::default());
        let piece = |positions: Range<usize>| {
            let start = positions.start;
            Panics::finally(
                &mut Outbox::default(),
                |Outbox { queue, failures }| {
                    visit(&mut Run { system, context: ParamContext { env, queue, since }, failures }, positions)
                },
                |outbox| {
                    if !outbox.is_empty() {
                        outboxes.lock().unwrap_or_else(PoisonError::into_inner).push((start, std::mem::take(outbox)));
                    }
                },
            );
        };
        panics.catch(|| env.workers.split(rows, &piece));
        let mut outboxes = outboxes.into_inner().unwrap_or_else(PoisonError::into_inner);
        outboxes.sort_unstable_by_key(|(start, _)| *start);
        for (_, Outbox { queue, failures }) in &mut outboxes {
            self.context.queue.borrow_mut().append(queue.get_mut());
            self.failures.append(failures);
        }
        panics.resume();
    }
}

impl<P, F, Call, R, const PARALLEL: bool> Runner for Function<P, F, Call, PARALLEL>
where
    P: ParamList,
    F: QueryFilter,
    Call: Fn(P::Item<'_>) -> R + Send + Sync,
    R: SystemOutput,
{
    fn rows(&self) -> Option<QueryType> {
        const { if is_loop(P::NEEDS) { Some(QueryType::of::<P::Row, F>()) } else { None } }
    }

    unsafe fn skip(&mut self, context: ParamContext<'_>) {
        // SAFETY: the state was made for the context's world, and the caller has claimed the needs.
        unsafe { P::skip(&self.state, context) };
    }

    unsafe fn run(&mut self, run: &mut Run<'_>, rows: Option<&mut Spans<'_>>) -> Result<(), Error> {
        // Constant conditions, so that only the branch that is taken is compiled.
        if const { is_loop(P::NEEDS) } {
            let Some(rows) = rows else { return Ok(()) };
            P::refresh(&mut self.state, run.context.env.world);
            rows.plan().begin_use::<P::Row>();
            // SAFETY: the caller has the needs, the rows are from this runner's plan, and the state has just been
            // refreshed. `Description::new` gives validation the same `PARALLEL`.
            unsafe {
                if PARALLEL {
                    self.visit_in_pieces(run, rows)?;
                } else {
                    self.visit::<_, false>(
                        run,
                        #[inline(always)]
                        move || (rows.state::<P::Row>(), rows.for_loop()),
                    )?;
                }
            }
            P::finish(&self.state);
            Ok(())
        } else {
            // SAFETY: the state is for the run's world, and the needs are validated and claimed, as `Runner::run`
            // requires. It is no loop, so no parameter takes anything from a row.
            unsafe { run.call_once::<P, R>(&mut self.state, &self.call) }
        }
    }
}

/// Calls a function that has no loop, with its parameters.
///
/// # Safety
/// `state` was made for the context's world. The needs have passed validation, and the caller has claimed them until this
/// returns. No parameter takes anything from a row.
#[inline(always)]
pub(super) unsafe fn call_once<P: ParamList, R>(
    state: &mut P::State,
    context: ParamContext<'_>,
    call: impl FnOnce(P::Item<'_>) -> R,
) -> Result<R, Error> {
    P::refresh(state, context.env.world);
    // SAFETY: the state is this world's and has just been refreshed, and the needs are validated and claimed. `lend` reads
    // nothing through the empty columns.
    let output = unsafe {
        let mut held = P::hold(state, context)?;
        call(P::lend(&mut held, (&P::Row::NONE, 0)))
    };
    P::finish(state);
    Ok(output)
}
