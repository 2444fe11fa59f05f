//! The operations of a history, and how the dice choose them.

use ecs_core::Entity;

use super::reference::Reference;
use super::shapes::{EXCHANGERS, SPAWNERS};
use super::terms::{Field, KINDS, Kind, Value};
use crate::dice::Dice;

/// What can be a call or a command. A `usize` is a place in `SPAWNERS` or `EXCHANGERS`.
#[derive(Clone, Debug)]
pub enum Edit {
    Spawn(usize, Vec<Value>),
    SpawnBuilt(Vec<Value>),
    Exchange(Entity, usize, Vec<Value>),
    RemoveByName(Entity, Kind),
    Switch(Entity, Kind, bool),
    Later(Entity, Option<Kind>),
    Despawn(Entity),
}

#[derive(Clone, Debug)]
pub struct Recipe {
    pub inherited: Vec<Value>,
    pub own: Vec<Value>,
    pub without: Option<Kind>,
    pub child: Option<Vec<Value>>,
    /// The override of `spawn_with`, or else a batch.
    pub mass: Option<i32>,
    pub count: usize,
}

#[derive(Clone, Debug)]
pub enum Op {
    Edit(Edit),
    Batch(usize, Vec<Vec<Value>>),
    Take(Entity),
    Clear,
    Update,
    /// By `get_mut`, or else through a query.
    Write(Entity, Value, bool),
    /// Negates every enabled `Mass`, and forgets the last that each enabled `Eyes` has seen.
    Sweep,
    Choose(Vec<Entity>),
    Commands(u64),
    Template(Recipe),
    Clone(Entity),
    /// One of the three formats, or a snapshot.
    Keep(usize),
    /// Into a new world, or the same.
    GoBack(u64, bool),
    Merge(u64),
}

pub struct Chooser {
    pub dice: Dice,
    pub living: Vec<Entity>,
    dead: Entity,
    /// A link that is born dead may cause a sync in the middle of a call, at a point that is left open. So
    /// while a write waits for one, only writes make such links.
    links_to_dead: bool,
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
        }
    }

    /// Lets later commands name an entity that may never come alive.
    pub fn learn_of(&mut self, promised: Entity) {
        self.living.extend([promised; 4].into_iter().filter(|_| self.links_to_dead));
    }

    fn entity(&mut self) -> Entity {
        if self.living.is_empty() || self.dice.one_in(16) { self.dead } else { self.dice.pick(&self.living) }
    }

    fn target(&mut self) -> Entity {
        if self.links_to_dead { self.entity() } else { self.dice.pick(&self.living) }
    }

    fn value(&mut self, kind: Kind) -> Value {
        let number = match kind {
            Kind::Mass => self.dice.below(4) as i32 - 1,
            Kind::Clan => self.dice.below(3) as i32,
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
                (Field::Maker, 2),
            ],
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

    fn values(&mut self, kinds: &[Kind]) -> Vec<Value> {
        kinds.iter().map(|&kind| self.value(kind)).collect()
    }

    /// Values of different kinds, but for those that are `barred`.
    fn assortment(&mut self, most: usize, barred: &[Kind]) -> Vec<Value> {
        let mut kinds = Vec::new();
        for _ in 0..self.dice.below(most + 1) {
            let kind = if self.dice.one_in(4) { self.dice.pick(&[Kind::Mass, Kind::Eyes]) } else { self.kind() };
            kinds.extend((!kinds.contains(&kind) && !barred.contains(&kind)).then_some(kind));
        }
        self.values(&kinds)
    }

    fn kind(&mut self) -> Kind {
        self.dice.pick(&KINDS)
    }

    /// Mostly one that the entity has.
    fn kind_of(&mut self, entity: Entity, reference: &Reference) -> Kind {
        let row = reference.rows.get(&entity);
        let own = row.and_then(|row| row.values.keys().nth(self.dice.below(row.values.len() + 1)));
        own.copied().unwrap_or_else(|| self.kind())
    }

    fn spawn(&mut self) -> Edit {
        if self.dice.one_in(2) {
            return Edit::SpawnBuilt(self.assortment(6, &[]));
        }
        let shape = self.dice.below(SPAWNERS.len());
        Edit::Spawn(shape, self.values(&SPAWNERS[shape].given))
    }

    pub fn edit(&mut self, reference: &Reference) -> Edit {
        let entity = self.entity();
        match self.dice.below(20) {
            0 | 1 => self.spawn(),
            2 | 3 => Edit::Despawn(entity),
            4 => Edit::RemoveByName(entity, self.kind_of(entity, reference)),
            5..8 => Edit::Switch(entity, self.kind_of(entity, reference), self.dice.one_in(2)),
            8 => Edit::Later(entity, (!self.dice.one_in(4)).then(|| self.kind_of(entity, reference))),
            _ => {
                let shape = self.dice.below(EXCHANGERS.len());
                Edit::Exchange(entity, shape, self.values(&EXCHANGERS[shape].given))
            }
        }
    }

    fn recipe(&mut self) -> Recipe {
        // Which of these two supplies a default depends on an order that templates do not promise.
        let barred = self.dice.pick(&[Kind::Car, Kind::Driver]);
        Recipe {
            inherited: self.assortment(3, &[barred]),
            own: self.assortment(3, &[barred]),
            without: self.dice.one_in(2).then(|| self.dice.pick(&[Kind::Mass, Kind::Eyes])),
            child: self.dice.one_in(3).then(|| self.assortment(3, &[barred, Kind::ChildOf])),
            mass: self.dice.one_in(2).then(|| self.dice.below(3) as i32),
            count: self.dice.below(4),
        }
    }

    fn write(&mut self, reference: &Reference) -> Op {
        let kind = self.dice.pick(&[Kind::Eyes, Kind::Eyes, Kind::Mass, Kind::Mass, Kind::Leash, Kind::Text]);
        self.links_to_dead = true;
        let (first, second) = (self.entity(), self.entity());
        let entity = if reference.value(first, kind).is_some() { first } else { second };
        Op::Write(entity, self.value(kind), self.dice.one_in(2))
    }

    /// `crowd` is about how many entities the world should have.
    pub fn op(&mut self, reference: &Reference, crowd: usize) -> Op {
        // With nobody alive, every link is born dead.
        self.links_to_dead |= self.living.is_empty();
        let has_room = self.living.len() < crowd;
        match self.dice.below(400) {
            0..60 => self.write(reference),
            60..66 => Op::Sweep,
            66..86 => Op::Update,
            86..92 => Op::Take(self.entity()),
            92..112 => Op::Commands(self.dice.roll()),
            112..114 => Op::Choose(self.living.iter().copied().filter(|_| self.dice.one_in(3)).collect()),
            114 if self.dice.one_in(3) => Op::Clear,
            115..117 => Op::Keep(self.dice.below(5)),
            117..119 => Op::GoBack(self.dice.roll(), self.dice.one_in(4)),
            119 if has_room => Op::Merge(self.dice.roll()),
            120..132 if has_room => Op::Template(self.recipe()),
            // A copy of a value that was just written may have a link that is born dead.
            132..148 if has_room && !reference.is_written => Op::Clone(self.entity()),
            148..158 if has_room => {
                let shape = self.dice.below(SPAWNERS.len());
                Op::Batch(shape, (0..self.dice.below(5)).map(|_| self.values(&SPAWNERS[shape].given)).collect())
            }
            158..190 if has_room => Op::Edit(self.spawn()),
            _ => Op::Edit(self.edit(reference)),
        }
    }
}
