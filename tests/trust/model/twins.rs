//! Histories that the reference cannot predict, because observers answer events with writes and commands of their own.
//!
//! Two worlds play each, and must tell the same events in the same order. One is left in peace. The other has its
//! derived state read at every step and within observers, and is kept, led astray and brought back.

use std::collections::BTreeSet;
use std::sync::MutexGuard;

use ecs_core::prelude::*;

use super::cast::*;
use super::edits::{call, queue};
use super::frames::{alone, take_seen};
use super::journal::Pages;
use super::keeping::Medium;
use super::ops::{Chooser, Edit, Op};
use super::pair::{Real, Watch};
use super::reference::{Reference, Row};
use super::terms::{Circle, Field, KINDS, Kind, Value};
use super::views::Views;
use super::writes::{sweep, write};
use crate::dice::Dice;

const HISTORY: usize = 200;
const CROWD: usize = 10;

/// A reference that has the world's values, and knows nothing of their past.
fn scan(world: &World) -> Reference {
    let row = |entity| {
        let values = KINDS.into_iter().filter_map(|kind| Some((kind, value_of(world, entity, kind)?)));
        let mut row = Row { values: values.collect(), ..Row::default() };
        row.disabled.extend(row.values.keys().filter(|&&kind| !typed!(kind, T => world.is_enabled::<T>(entity))));
        (entity, row)
    };
    Reference { rows: world.query::<Entity>().iter().map(row).collect(), ..Reference::default() }
}

#[derive(Resource, Clone)]
#[resource(transient)]
struct Mischief {
    dice: Dice,
    /// An event is answered once in so many.
    odds: usize,
}

type Writable<'a> = (Entity, Option<&'a mut Eyes>, Option<&'a mut Leash>, Option<&'a mut Mass>);

/// Queues some edits, and then writes values, which may link to entities that are pending or will never be alive.
fn stir(seed: u64, mut rows: Query<Writable>, mut commands: Commands) {
    let mut chooser = Chooser::new(seed, &Reference::default());
    chooser.living.extend(rows.iter().map(|row| row.0));
    for _ in 0..chooser.dice.below(3) {
        let edit = chooser.edit(&Reference::default());
        queue(&mut commands, &edit).into_iter().for_each(|promised| chooser.learn_of(promised));
    }
    for kind in [Kind::Eyes, Kind::Leash, Kind::Mass] {
        let value = chooser.value(kind);
        match (kind, rows.get_mut(chooser.entity())) {
            (Kind::Eyes, Ok((_, Some(eyes), ..))) => *eyes = Eyes::make(&value),
            (Kind::Leash, Ok((_, _, Some(leash), _))) => *leash = Leash::make(&value),
            (Kind::Mass, Ok((.., Some(mass)))) => *mass = Mass::make(&value),
            _ => {}
        }
    }
}

#[system(manual)]
fn act(mut mischief: ResMut<Mischief>, rows: Query<Writable>, commands: Commands) {
    stir(mischief.dice.roll(), rows, commands);
}

#[observer]
fn meddle<E: Event>(_: &E, mut mischief: ResMut<Mischief>, rows: Query<Writable>, commands: Commands) {
    let Mischief { dice, odds } = &mut *mischief;
    if dice.one_in(*odds) {
        stir(dice.roll(), rows, commands);
    }
}

fn read_all(world: &World, free: FamilyId, turn: usize) {
    Views { world, reference: &scan(world), families: &[free], knows_ages: false }.compare(turn);
}

struct Twin {
    real: Real,
    is_read: bool,
}

impl Twin {
    fn new(mischief: Mischief, is_read: bool) -> Self {
        let mut real = Real::new(Watch::Observers, false);
        let (world, free) = (&mut real.world, real.free.unwrap());
        world.insert_resource(mischief);
        world.observe::<meddle<OnLink<Eyes>>>();
        world.observe::<meddle<OnAnyAdd>>();
        world.observe::<meddle<OnAnyRemove>>();
        world.observe::<meddle<OnEnter<Spent>>>();
        world.observe::<meddle<OnExit<Idle>>>();
        let peek = move |world: &World| is_read.then(|| read_all(world, free, world.len()));
        world.on(move |_: &OnLink<Eyes>, world, _| _ = peek(world));
        world.on(move |_: &OnEnter<Spent>, world, _| _ = peek(world));
        world.on(move |_: &OnAdd<Mass>, world, _| _ = peek(world));
        world.on(move |_: &OnDespawn, world, _| _ = peek(world));
        Self { real, is_read }
    }

    fn pages(&self) -> MutexGuard<'_, Pages> {
        self.real.journal.as_ref().unwrap().pages()
    }

    /// Takes a step, and gives all that came of it.
    fn step(&mut self, seed: u64) -> String {
        let before = scan(&self.real.world);
        let (world, op) = (&mut self.real.world, Chooser::new(seed, &before).op(&before, CROWD));
        let (mut outcome, mut is_sync) = (String::new(), true);
        match op {
            Op::Edit(ref edit) => {
                let result = call(world, edit);
                (outcome, is_sync) = (format!("{result:?}"), result.is_ok() && matches!(edit, Edit::Despawn(_)));
            }
            Op::Write(entity, ref value, reach) => {
                write(world, entity, value, reach);
                is_sync = false;
            }
            Op::Sweep(stroke) => {
                sweep(world, stroke);
                is_sync = false;
            }
            Op::Take(entity) => is_sync = world.take(entity).is_ok(),
            Op::Clear => world.clear(),
            Op::Shrink => {
                world.shrink_to_fit();
                is_sync = false;
            }
            // The failures that it reports are not compared, since a save does not hold them.
            Op::Update | Op::Frame(..) => {
                let failures = world.update().err();
                assert!(!failures.iter().flat_map(Error::iter).any(|error| matches!(error, Error::CascadeCut { .. })));
            }
            Op::Ask => outcome = format!("{:?} {:?}", world.run_system::<alone>(), take_seen(world)),
            _ => outcome = format!("{:?}", world.run_system::<act>()),
        }
        if self.is_read {
            read_all(world, self.real.free.unwrap(), seed as u16 as usize);
        }
        if is_sync {
            self.check_synced();
        }
        format!("{op:?} gave {outcome}, with {:?}", std::mem::take(&mut self.pages().told))
    }

    /// The rules hold, nothing dangles and all is announced. It reads no derived state.
    fn check_synced(&self) {
        let (now, pages) = (scan(&self.real.world), self.pages());
        let links = BTreeSet::from_iter(now.current_links());
        assert!(links.iter().all(|link| now.is_alive(link.target)), "{links:?}");
        assert_eq!(links, pages.links.iter().copied().filter(|link| link.field != Field::Last).collect());
        let members = |circle| now.those(|row| row.is_in(circle)).into_iter().map(move |entity| (entity, circle));
        assert_eq!(pages.inside, Circle::ALL.into_iter().flat_map(members).collect());
        for (&entity, row) in &now.rows {
            let values: Vec<Value> = row.values.values().cloned().collect();
            assert_eq!(now.plan(Some(entity), &[], &values).as_ref(), Ok(&values), "{entity}");
            let is_claim = |value: &&Value| matches!(value.kind, Kind::Spouse | Kind::Seat) && !value.links.is_empty();
            assert!(values.iter().filter(is_claim).all(|claim| now.holders(claim).count() == 1), "{entity}");
        }
    }

    fn stray_and_return(&mut self, dice: &mut Dice) {
        let (medium, pages) = (Medium::new(&self.real.world, dice.below(4), None), self.pages().clone());
        let mischief = self.real.world.resource::<Mischief>().unwrap().clone();
        (0..dice.below(10)).for_each(|_| _ = self.step(dice.roll()));
        if dice.one_in(3) {
            *self = Self::new(mischief.clone(), self.is_read);
        }
        medium.bring_back(&mut self.real.world);
        self.real.world.insert_resource(mischief);
        *self.pages() = pages;
    }

    /// Every entity in the order of iteration, with its links in theirs.
    fn portrait(&self) -> (u64, Vec<String>) {
        let world = &self.real.world;
        let inspect = |entity| world.inspect(entity).unwrap().to_string();
        (world.checksum().unwrap(), world.query::<Entity>().iter().map(inspect).collect())
    }
}

pub fn play(seed: u64) {
    let mut dice = Dice(!seed);
    let mischief = Mischief { dice: Dice(dice.roll()), odds: dice.pick(&[8, 8, 24, usize::MAX]) };
    let [mut quiet, mut troubled] = [false, true].map(|is_read| Twin::new(mischief.clone(), is_read));
    for step in 1..=HISTORY {
        if dice.one_in(30) {
            troubled.stray_and_return(&mut dice);
        }
        let seed = dice.roll();
        assert_eq!(troubled.step(seed), quiet.step(seed), "at step {step}");
    }
    assert_eq!(troubled.portrait(), quiet.portrait());
}
