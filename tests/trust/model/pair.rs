//! Does each operation in both worlds, and compares what they answer.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ecs_core::prelude::*;

use super::cast::*;
use super::edits::{call, predict};
use super::frames;
use super::journal::Journal;
use super::keeping::Kept;
use super::ops::Op;
use super::reference::Reference;
use super::shapes::SPAWNERS;
use super::terms::{KINDS, Kind, Refusal, Verdict};

/// Who watches the world, which decides the paths that it takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Watch {
    Nobody,
    Families,
    Observers,
}

/// A family and an observer that come and go.
pub struct Visitor {
    pub family: FamilyId,
    observer: ObserverId,
    is_gone: Arc<AtomicBool>,
}

pub struct Real {
    pub world: World,
    pub schedule: Schedule,
    pub is_named: bool,
    pub visitor: Option<Visitor>,
    pub free: Option<FamilyId>,
    pub journal: Option<Journal>,
}

impl Real {
    pub fn new(watch: Watch, is_named: bool) -> Self {
        Self::around(watch, is_named, |_| {})
    }

    /// `load` comes before anything is built, tracked or observed.
    pub fn around(watch: Watch, is_named: bool, load: impl FnOnce(&mut World)) -> Self {
        let mut world = World::new();
        world.insert_resource(frames::Notes::default());
        world.insert_resource(Chosen(Vec::new()));
        world.insert_resource(Cursor(None));
        load(&mut world);
        let schedule = frames::schedule(&mut world, is_named);
        let free = (watch != Watch::Nobody).then(|| {
            world.track_family::<Spent>();
            world.track_family::<Idle>();
            world.track_family::<Lit>();
            world.add_family(free())
        });
        let journal = free.filter(|_| watch == Watch::Observers).map(|free| Journal::install(&mut world, free));
        Self { world, schedule, is_named, visitor: None, free, journal }
    }
}

pub struct Pair {
    pub watch: Watch,
    pub real: Real,
    pub reference: Reference,
    pub kept: Vec<Kept>,
}

/// Checks that both accept or both refuse, and gives what they gave.
#[track_caller]
pub fn agree<A: Debug, B: Debug>(real: Result<A, Error>, predicted: Verdict<B>) -> Option<(A, B)> {
    match (real, predicted) {
        (Ok(real), Ok(predicted)) => Some((real, predicted)),
        (Err(error), Err(broken)) if broken.contains(&Refusal::of(&error)) => None,
        (real, predicted) => panic!("the world gives {real:?}, and the reference {predicted:?}"),
    }
}

pub fn failures(result: &Result<(), Error>) -> usize {
    result.as_ref().map_or_else(|error| error.iter().count(), |()| 0)
}

impl Pair {
    pub fn new(watch: Watch, has_transients: bool, is_named: bool) -> Self {
        let reference = Reference { has_transients, reacts: watch == Watch::Observers, ..Reference::default() };
        Self { watch, real: Real::new(watch, is_named), reference, kept: Vec::new() }
    }

    /// Gives `None` if the operation was refused, or had nothing to work on.
    pub fn apply(&mut self, op: &Op) -> Option<()> {
        let (world, reference) = (&mut self.real.world, &mut self.reference);
        match *op {
            Op::Edit(ref edit) => {
                let real = call(world, edit);
                let predicted = predict(reference, edit, real.as_ref().ok().and_then(|gave| gave.0));
                let ((_, real), predicted) = agree(real, predicted)?;
                assert_eq!(real, predicted);
            }
            Op::Batch(shape, ref rows) => {
                let (entities, plans) = agree((SPAWNERS[shape].batch)(world, rows), reference.plan_group(rows))?;
                assert_eq!(entities.len(), plans.len());
                entities.zip(plans).for_each(|(entity, planned)| reference.spawn(entity, planned, BTreeSet::new()));
            }
            Op::Take(entity) => {
                let read = |taken: EntityBuilder| -> Vec<_> {
                    KINDS.into_iter().filter_map(|kind| typed!(kind, T => taken.get::<T>().map(T::read))).collect()
                };
                let (real, predicted) = agree(world.take(entity).map(read), reference.take(entity))?;
                assert_eq!(real, predicted);
            }
            Op::Clear => {
                world.clear();
                reference.clear();
            }
            Op::Update => {
                let result = world.update();
                assert_eq!(failures(&result), reference.update(), "{result:?}");
            }
            Op::Frame(bell, pace) => self.frame(bell, pace),
            Op::Ask => self.ask(),
            Op::Rebuild if self.real.is_named => self.real.schedule = frames::schedule(world, true),
            Op::Rebuild => drop(frames::schedule(world, false)),
            Op::Forget => {
                assert_eq!(world.forget_schedule("game"), self.real.is_named);
                self.real.is_named.then(|| reference.calendar.forget_schedule())?;
            }
            Op::Shrink => world.shrink_to_fit(),
            Op::Relay(ref bells) => {
                let mut mediator = Mediator::new();
                bells.iter().for_each(|&bell| mediator.queue(Bell(bell)));
                mediator.tick_into(world);
                bells.iter().for_each(|&bell| reference.trigger(bell));
            }
            Op::Visit => self.visit(),
            Op::Write(entity, ref value, reach) => self.write(entity, value, reach)?,
            Op::Sweep(stroke) => self.sweep(stroke),
            Op::Choose(ref entities, handing) => self.choose(entities, handing),
            Op::Appoint(leader, cursor) => {
                world.insert_resource(Leader(leader));
                world.insert_resource(Cursor(Some(cursor)));
                (reference.leader, reference.cursor) = (Some(leader), Some(cursor));
            }
            Op::Commands(seed) => self.commands(seed),
            Op::Template(ref recipe) => self.instantiate(recipe)?,
            Op::Keep(way) => self.keep(way),
            Op::GoBack(choice, way) => self.go_back(choice, way)?,
            Op::Merge(choice) => self.merge(choice)?,
            Op::ByName(entity, ref value, naming) => self.write_by_name(entity, value, naming)?,
            Op::MoveOut(ref group) => self.move_out(group)?,
            Op::Diff(age) => self.diff(age)?,
        }
        Some(())
    }

    fn visit(&mut self) {
        let world = &mut self.real.world;
        if let Some(Visitor { family, observer, is_gone }) = self.real.visitor.take() {
            world.remove_family(family).unwrap();
            world.unobserve(observer).unwrap();
            is_gone.store(true, Ordering::Relaxed);
            assert!(world.try_members_of(family).is_err() && world.unobserve(observer).is_err());
        } else {
            let is_gone = Arc::new(AtomicBool::new(false));
            let flag = is_gone.clone();
            let observer = world.on(move |_: &OnAnyAdd, _, _| assert!(!flag.load(Ordering::Relaxed)));
            self.real.visitor = Some(Visitor { family: world.add_family(free()), observer, is_gone });
        }
    }
}
