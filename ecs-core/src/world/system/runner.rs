//! A system's function, joined to its parameters and its loop.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use super::output::{Outbox, SystemOutput};
use crate::base::panics::Panics;
use crate::identity::checks::term::Need;
use crate::identity::error::Error;
use crate::storage::marks::Tick;
use crate::view::query::fetch::Fetch;
use crate::view::query::filter::QueryFilter;
use crate::view::query::plan::{Plan, QueryType};
use crate::view::query::stretches::{Pieces, Stretch, Stretches, run_loop};
use crate::world::param::source::{Context, Frame, Sources};
use crate::world::state::World;

/// Gives a function its state in a world.
pub(super) type Start<T> = Box<dyn FnOnce(&mut World) -> Box<T> + Send>;

pub(super) trait Runner: Send {
    /// # Errors
    /// If the function could not be called. Its own failures go to `outbox`.
    ///
    /// # Safety
    /// The frame's world is the one that the runner was made for. The needs of its parameters have
    /// passed `validate`, and are the caller's until this returns.
    unsafe fn run(&mut self, frame: Frame<'_>, since: Tick, outbox: &mut Outbox) -> Result<(), Error>;

    /// Notes that a condition has held it off.
    ///
    /// # Safety
    /// As `run`.
    unsafe fn skip(&mut self, context: Context<'_>);
}

pub(super) const fn is_loop(needs: &[Need]) -> bool {
    crate::identity::checks::const_for!(need in needs => {
        if matches!(need, Need::Row(_)) {
            return true;
        }
    });
    false
}

pub(super) struct Function<P: Sources, F, Call, const PARALLEL: bool> {
    name: &'static str,
    call: Call,
    state: P::State,
    /// The entities that the loop visits, if there is one.
    rows: Plan,
    filter: PhantomData<fn() -> F>,
}

impl<P, F, Call, R, const PARALLEL: bool> Function<P, F, Call, PARALLEL>
where
    P: Sources,
    F: QueryFilter,
    Call: Fn(P::Item<'_>) -> R + Send + Sync,
    R: SystemOutput,
{
    pub(super) fn new(name: &'static str, call: Call, world: &mut World) -> Self {
        world.track_families_in(&F::TERM);
        Self { name, call, state: P::init(world), rows: Plan::new(QueryType::of::<P::Row, F>()), filter: PhantomData }
    }

    /// Runs the loop over `stretches`.
    ///
    /// # Safety
    /// As `run`, after refreshing. No other thread has any of these rows.
    #[inline(always)]
    unsafe fn visit(
        &self,
        frame: Frame<'_>,
        since: Tick,
        stretches: impl Iterator<Item = Stretch>,
        Outbox { queue, failures }: &mut Outbox,
    ) -> Result<(), Error> {
        let (system, call) = (self.name, &self.call);
        // SAFETY: the caller has the needs, which cover the rows, and each row is lent once.
        unsafe {
            let mut held = P::hold(&self.state, Context { frame, queue, since })?;
            let storage = &frame.world().viewed.storage;
            run_loop::<P::Row>(
                self.rows.state::<P::Row>(storage),
                stretches,
                #[inline(always)]
                move |columns, row, first| {
                    let output = call(P::lend(&mut held, (columns, row)));
                    if const { R::CAN_FAIL }
                        && let Some(message) = output.failure()
                    {
                        let entity = storage.table(first.table).entities()[first.row as usize + row];
                        failures.push(Error::SystemFailed { system, entity: Some(entity), message });
                    }
                },
            );
        }
        Ok(())
    }

    /// Runs the loop in pieces, each with parameters and an outbox of its own.
    ///
    /// # Safety
    /// As `run`, after refreshing.
    unsafe fn visit_in_pieces(
        &self,
        frame: Frame<'_>,
        since: Tick,
        rows: Pieces,
        outbox: &mut Outbox,
    ) -> Result<(), Error> {
        struct Shared<T>(T);
        // SAFETY: `validate` lets a parallel loop take only parameters whose state threads can share.
        unsafe impl<T> Sync for Shared<T> {}

        // SAFETY: the caller has the needs. A missing resource is reported here, once.
        drop(unsafe { P::hold(&self.state, Context { frame, queue: &outbox.queue, since })? });
        let (this, pieces) = (&Shared(self), Mutex::new(Vec::new()));
        let mut panics = Panics::default();
        panics.catch(|| {
            frame.workers.split(rows.rows(), &|positions| {
                let (Shared(this), mut piece) = (this, Outbox::default());
                Panics::finally(
                    &mut piece,
                    // SAFETY: the pieces share no row, and only parameters that can be shared.
                    |piece| _ = unsafe { this.visit(frame, since, rows.within(positions.clone()), piece) },
                    |piece| keep(&pieces, positions.start, piece),
                );
            });
        });
        merge(pieces.into_inner().unwrap_or_else(PoisonError::into_inner), outbox);
        panics.resume();
        Ok(())
    }
}

fn keep(pieces: &Mutex<Vec<(usize, Outbox)>>, start: usize, piece: &mut Outbox) {
    if !piece.is_empty() {
        pieces.lock().unwrap_or_else(PoisonError::into_inner).push((start, std::mem::take(piece)));
    }
}

fn merge(mut pieces: Vec<(usize, Outbox)>, outbox: &mut Outbox) {
    pieces.sort_unstable_by_key(|(start, _)| *start);
    for (_, piece) in &mut pieces {
        outbox.append(piece);
    }
}

impl<P, F, Call, R, const PARALLEL: bool> Runner for Function<P, F, Call, PARALLEL>
where
    P: Sources,
    F: QueryFilter,
    Call: Fn(P::Item<'_>) -> R + Send + Sync,
    R: SystemOutput,
{
    unsafe fn skip(&mut self, context: Context<'_>) {
        // SAFETY: the caller has the needs.
        unsafe { P::skip(&self.state, context) };
    }

    unsafe fn run(&mut self, frame: Frame<'_>, since: Tick, outbox: &mut Outbox) -> Result<(), Error> {
        // SAFETY: this reads no component, and ends before a `&mut World` parameter is held.
        let world = unsafe { frame.world() };
        P::refresh(&mut self.state, world);
        // Constant conditions, so that only the branch that is taken is compiled.
        if const { is_loop(P::NEEDS) } {
            self.rows.refresh(&world.viewed.storage);
            // SAFETY: the caller's promise, and everything has been refreshed.
            unsafe {
                let mut stretches = Stretches::new(&world.viewed, &self.rows, since);
                if PARALLEL {
                    self.visit_in_pieces(frame, since, Pieces::new(stretches), outbox)
                } else {
                    self.visit(frame, since, stretches.feed(), outbox)
                }
            }
        } else {
            // SAFETY: the caller's promise. No parameter takes anything from a row.
            let output = unsafe {
                let mut held = P::hold(&self.state, Context { frame, queue: &outbox.queue, since })?;
                (self.call)(P::lend(&mut held, (P::Row::NONE, 0)))
            };
            let failure =
                output.failure().map(|message| Error::SystemFailed { system: self.name, entity: None, message });
            outbox.failures.extend(failure);
            Ok(())
        }
    }
}
