//! The operations of a history, and how the dice choose them.

use ecs_core::Entity;

use super::keeping::{MOST_KEPT, SNAPSHOT};
use super::recipe::Recipe;
use super::reference::Reference;
use super::shapes::{EXCHANGERS, SPAWNERS};
use super::terms::{Field, KINDS, Kind, Value};
use crate::dice::Dice;

/// What can be a call or a command. A `usize` is a place in `SPAWNERS` or `EXCHANGERS`.
#[derive(Clone, Debug)]
pub enum Edit {
    Spawn(usize, Vec<Value>),
    SpawnBuilt(Vec<Value>),
    SpawnTemplate(Vec<Value>),
    Clone(Entity),
    Exchange(Entity, usize, Vec<Value>),
    RemoveByName(Entity, Kind),
    RemoveIfPresent(Entity, Kind),
    Switch(Entity, Kind, bool),
    Later(Entity, Option<Kind>),
    Despawn(Entity),
    SetMode(i32),
    /// Inserts the `Score`, or removes it.
    SetScore(Option<i32>),
    Send(i32),
    Trigger(i32),
}

/// The ways to write one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    GetMut,
    Mut,
    /// Takes a `Mut`, and only reads through it.
    Unwritten,
}

/// The ways to write every value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    ForEach,
    Parallel,
    Chunks,
    /// Through `Mut`, and only where the value comes out different.
    Sparing,
}

/// The ways to give `Chosen` a value.
#[derive(Clone, Copy, Debug)]
pub enum Handing {
    Write,
    Insert,
    /// By `resource_scope`, within which this entity is despawned.
    Scope(Entity),
}

/// The ways to write a value by name.
#[derive(Clone, Copy, Debug)]
pub enum Naming {
    Set,
    Insert,
    /// Reads the present value as JSON, and writes that back.
    Echo,
}

/// The ways to run a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    Whole,
    Stepped,
    /// With the first system held off by `set_enabled`.
    FirstHeldOff,
}

/// The ways for a program to go back to what it has kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Return {
    InPlace,
    /// In place, and a newly built schedule then replaces the old.
    Rebuilding,
    /// In a new world, that has its schedule, families and observers first.
    BuildThenLoad,
    LoadThenBuild,
}

#[derive(Clone, Debug)]
pub enum Op {
    Edit(Edit),
    Batch(usize, Vec<Vec<Value>>),
    Take(Entity),
    Clear,
    Update,
    /// A run of the schedule, in which a system sends this bell.
    Frame(Option<i32>, Pace),
    Ask,
    /// Bells that reach the world through a `Mediator`.
    Relay(Vec<i32>),
    /// Adds a family and an observer, or takes them away again.
    Visit,
    Write(Entity, Value, Reach),
    /// Negates every enabled `Mass`, and forgets the last that each enabled `Eyes` has seen.
    Sweep(Stroke),
    Choose(Vec<Entity>, Handing),
    /// Inserts the `Leader` and the `Cursor`.
    Appoint(Entity, Entity),
    Commands(u64),
    Template(Recipe),
    /// One of the three formats, or a snapshot.
    Keep(usize),
    /// To one of the kept, counted from the newest.
    GoBack(usize, Return),
    /// Builds the schedule again: to take the old one's place if it is named, and otherwise to be dropped.
    Rebuild,
    /// `forget_schedule`, which finds none if the schedule has no name.
    Forget,
    Shrink,
    Merge(u64),
    ByName(Entity, Value, Naming),
    /// Saves these as a part, and then moves them to a new world.
    MoveOut(Vec<Entity>),
    /// Against one of the kept, counted from the newest.
    Diff(usize),
}

#[derive(Clone)]
pub struct Chooser {
    pub dice: Dice,
    pub living: Vec<Entity>,
    dead: Entity,
    /// A link that is born dead may cause a sync in the middle of a call, at a point that is left open. So
    /// while a write waits for one, only writes make such links.
    links_to_dead: bool,
    pub has_transients: bool,
}

impl Chooser {
    pub fn new(seed: u64, reference: &Reference) -> Self {
        let mut dice = Dice(seed);
        let recent = reference.dead.iter().rev().nth(dice.below(8));
        Self {
            dice,
            living: reference.rows.keys().copied().collect(),
            dead: recent.copied().unwrap_or(Entity::DANGLING),
            links_to_dead: !reference.is_written,
            has_transients: reference.has_transients,
        }
    }

    /// Lets later commands name an entity that may never come alive.
    pub fn learn_of(&mut self, promised: Entity) {
        self.living.extend([promised; 4].into_iter().filter(|_| self.links_to_dead));
    }

    pub fn entity(&mut self) -> Entity {
        if self.living.is_empty() || self.dice.one_in(16) { self.dead } else { self.dice.pick(&self.living) }
    }

    pub fn target(&mut self) -> Entity {
        if self.links_to_dead { self.entity() } else { self.dice.pick(&self.living) }
    }

    pub fn value(&mut self, kind: Kind) -> Value {
        let number = match kind {
            Kind::Mass => self.dice.below(4) as i32 - 1,
            Kind::Clan | Kind::Tenant | Kind::Outlaw | Kind::Glow => self.dice.below(3) as i32,
            Kind::Wide | Kind::Text | Kind::Name | Kind::StableId => self.dice.below(16) as i32,
            _ => 0,
        };
        let chances: &[_] = match kind {
            Kind::Eyes => &[
                (Field::Target, 2),
                (Field::Seen, 2),
                (Field::Seen, 2),
                (Field::Seen, 3),
                (Field::Host, 5),
                (Field::Last, 2),
                (Field::Maker, 2),
            ],
            Kind::Beam => &[(Field::Target, 2), (Field::Anchor, 1)],
            Kind::Spouse if self.dice.one_in(5) => &[],
            Kind::Spouse | Kind::Leash | Kind::Seat | Kind::ChildOf => &[(Field::Only, 1)],
            _ => &[],
        };
        let mut links = Vec::new();
        for &(field, odds) in chances {
            links.extend(self.dice.one_in(odds).then(|| (field, self.target())));
        }
        Value { kind, number, links }
    }

    pub fn values(&mut self, kinds: &[Kind]) -> Vec<Value> {
        kinds.iter().map(|&kind| self.value(kind)).collect()
    }

    /// Values of different kinds, but for those that are `barred`.
    pub fn assortment(&mut self, most: usize, barred: &[Kind]) -> Vec<Value> {
        let mut kinds = Vec::new();
        for _ in 0..self.dice.below(most + 1) {
            let kind = if self.dice.one_in(4) { self.dice.pick(&[Kind::Mass, Kind::Eyes]) } else { self.kind() };
            kinds.extend((!kinds.contains(&kind) && !barred.contains(&kind)).then_some(kind));
        }
        self.values(&kinds)
    }

    /// The place of one of `choices` whose kinds this history may use.
    fn usable<T>(&mut self, choices: &[T], kinds: impl Fn(&T) -> &[Kind]) -> usize {
        let is_lasting = |kind: &Kind| !kind.is_transient() && *kind != Kind::Lamp;
        let mut places = std::iter::repeat_with(|| self.dice.below(choices.len()));
        places.find(|&place| self.has_transients || kinds(&choices[place]).iter().all(is_lasting)).unwrap()
    }

    fn kind(&mut self) -> Kind {
        KINDS[self.usable(&KINDS, std::slice::from_ref)]
    }

    /// Mostly one that the entity has.
    fn kind_of(&mut self, entity: Entity, reference: &Reference) -> Kind {
        let row = reference.rows.get(&entity);
        let own = row.and_then(|row| row.values.keys().nth(self.dice.below(row.values.len() + 1)));
        own.copied().unwrap_or_else(|| self.kind())
    }

    fn spawn(&mut self) -> Edit {
        let shape = self.usable(&SPAWNERS, |spawner| &spawner.given);
        match self.dice.below(12) {
            0..4 => Edit::SpawnBuilt(self.assortment(6, &[])),
            4 => Edit::SpawnTemplate(self.assortment(4, &[Kind::Car])),
            // A copy of a value that was just written may have a link that is born dead.
            5..8 if self.links_to_dead => Edit::Clone(self.entity()),
            _ => Edit::Spawn(shape, self.values(&SPAWNERS[shape].given)),
        }
    }

    pub fn edit(&mut self, reference: &Reference) -> Edit {
        let entity = self.entity();
        match self.dice.below(24) {
            0 | 1 => self.spawn(),
            2 | 3 => Edit::Despawn(entity),
            4 => Edit::RemoveByName(entity, self.kind_of(entity, reference)),
            5..8 => Edit::Switch(entity, self.kind_of(entity, reference), self.dice.one_in(2)),
            8 => Edit::Later(entity, (!self.dice.one_in(4)).then(|| self.kind_of(entity, reference))),
            9 if self.dice.one_in(2) => Edit::SetMode(self.dice.below(3) as i32),
            9 => Edit::Trigger(self.dice.below(4) as i32),
            10 => Edit::Send(self.dice.below(4) as i32),
            11 => Edit::RemoveIfPresent(entity, self.kind_of(entity, reference)),
            12 if self.dice.one_in(2) => Edit::SetScore(self.dice.pick(&[None, Some(1), Some(2)])),
            _ => {
                let shape = self.usable(&EXCHANGERS, |exchanger| &exchanger.given);
                Edit::Exchange(entity, shape, self.values(&EXCHANGERS[shape].given))
            }
        }
    }

    fn write(&mut self, reference: &Reference) -> Op {
        let kind = self.dice.pick(&[Kind::Eyes, Kind::Eyes, Kind::Mass, Kind::Mass, Kind::Leash, Kind::Text]);
        self.links_to_dead = true;
        let (first, second) = (self.entity(), self.entity());
        let entity = if reference.value(first, kind).is_some() { first } else { second };
        Op::Write(
            entity,
            self.value(kind),
            self.dice.pick(&[Reach::GetMut, Reach::GetMut, Reach::Mut, Reach::Mut, Reach::Unwritten]),
        )
    }

    /// Transient components show little until several share a target, on entities that live through a restore.
    fn flicker(&mut self, reference: &Reference) -> Op {
        let entity = self.entity();
        match self.dice.below(12) {
            0 => Op::Keep(SNAPSHOT),
            1 => Op::GoBack(0, Return::InPlace),
            2 | 3 => {
                let kind = if reference.value(entity, Kind::Beam).is_some() { Kind::Beam } else { Kind::Glow };
                Op::Edit(Edit::Switch(entity, kind, false))
            }
            _ => {
                let shape =
                    EXCHANGERS.iter().position(|exchanger| exchanger.given == [Kind::Beam, Kind::Mass]).unwrap();
                Op::Edit(Edit::Exchange(entity, shape, self.values(&EXCHANGERS[shape].given)))
            }
        }
    }

    fn choose(&mut self) -> Op {
        let mut chosen: Vec<_> = self.living.iter().copied().filter(|_| self.dice.one_in(3)).collect();
        let handing = [Handing::Write, Handing::Insert, Handing::Scope(self.entity())][self.dice.below(3)];
        chosen.extend((matches!(handing, Handing::Write) && !self.living.is_empty()).then(|| self.entity()));
        Op::Choose(chosen, handing)
    }

    /// `crowd` is about how many entities the world should have.
    pub fn op(&mut self, reference: &Reference, crowd: usize) -> Op {
        // With nobody alive, every link is born dead.
        self.links_to_dead |= self.living.is_empty();
        let has_room = self.living.len() < crowd;
        match self.dice.below(400) {
            0..60 => self.write(reference),
            60..66 => Op::Sweep(self.dice.pick(&[Stroke::ForEach, Stroke::Parallel, Stroke::Chunks, Stroke::Sparing])),
            66..74 => Op::Update,
            74..86 => Op::Frame(
                self.dice.one_in(3).then(|| self.dice.below(4) as i32),
                self.dice.pick(&[Pace::Whole, Pace::Whole, Pace::Stepped, Pace::FirstHeldOff]),
            ),
            86..92 => Op::Take(self.entity()),
            92..112 => Op::Commands(self.dice.roll()),
            112..114 => Op::Keep(self.dice.below(6)),
            114 if self.dice.one_in(3) => Op::Clear,
            115..119 => {
                use Return::*;
                Op::GoBack(
                    self.dice.below(MOST_KEPT),
                    self.dice.pick(&[InPlace, InPlace, InPlace, Rebuilding, BuildThenLoad, LoadThenBuild]),
                )
            }
            396..398 => Op::Rebuild,
            398..400 => Op::Shrink,
            119 if has_room => Op::Merge(self.dice.roll()),
            120..140 if has_room => Op::Template(self.recipe()),
            140..150 if has_room => {
                let shape = self.usable(&SPAWNERS, |spawner| &spawner.given);
                Op::Batch(shape, (0..self.dice.below(5)).map(|_| self.values(&SPAWNERS[shape].given)).collect())
            }
            150..192 if has_room => Op::Edit(self.spawn()),
            192..198 => Op::Ask,
            198 => Op::Relay((0..self.dice.below(4)).map(|_| self.dice.below(4) as i32).collect()),
            199 => Op::Visit,
            200..202 if !self.living.is_empty() => {
                Op::Appoint(self.dice.pick(&self.living), self.dice.pick(&self.living))
            }
            202..206 => self.choose(),
            206..246 if self.has_transients => self.flicker(reference),
            379 => Op::Forget,
            380..392 => {
                let entity = self.entity();
                let kind = self.kind_of(entity, reference);
                Op::ByName(entity, self.value(kind), self.dice.pick(&[Naming::Set, Naming::Insert, Naming::Echo]))
            }
            392..395 => Op::MoveOut((0..self.dice.below(5)).map(|_| self.entity()).collect()),
            395 => Op::Diff(self.dice.below(MOST_KEPT)),
            _ => Op::Edit(self.edit(reference)),
        }
    }
}
