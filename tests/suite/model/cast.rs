//! The components, families and observers of the random histories.

use std::collections::BTreeSet;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::{checks, steps};

#[derive(Clone)]
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    /// Usually a living entity, and sometimes one that has died.
    pub fn entity(&mut self, living: &[Entity]) -> Entity {
        match living.get(self.below(living.len() + 1)) {
            Some(&entity) => entity,
            None => {
                living.iter().find_map(|entity| Entity::from_bits(entity.to_bits() - 1)).unwrap_or(Entity::DANGLING)
            }
        }
    }
}

#[derive(Component, Clone, Debug, Serialize, Deserialize, Default)]
pub struct Eyes {
    #[entity_link]
    pub target: Option<Entity>,
    #[entity_link]
    pub seen: Vec<Entity>,
    #[entity_link(on_dead = despawn)]
    pub host: Option<Entity>,
}

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[required(Vigour = Vigour(1))]
pub struct Leash(#[entity_link] pub Entity);

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[required(Leash)]
pub struct Collar;

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Spouse(#[entity_link(exclusive)] pub Option<Entity>);

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[component(tracked)]
pub struct Vigour(pub i32);

#[derive(Component, Clone, Debug, Serialize, Deserialize, PartialEq, Eq, Hash)]
#[component(index)]
pub struct Clan(pub usize);

#[derive(Family)]
#[family(none(Collar), filter = |vigour: &Vigour| vigour.0 <= 0)]
pub struct Spent;

#[derive(Family)]
#[family(any(Clan, Vigour), filter = |eyes: &Eyes, spouse: Option<&Spouse>| eyes.target.is_none() || spouse.is_some_and(|spouse| spouse.0.is_some()))]
pub struct Content;

/// A component's name, the source, the field and the target.
pub type OpenLink = (&'static str, Entity, &'static str, Entity);

/// What the observers have been told.
#[derive(Resource, Clone)]
#[resource(transient)]
pub struct Journal {
    pub lines: Vec<String>,
    #[entity_link(skip)]
    pub open: BTreeSet<OpenLink>,
    #[entity_link(skip)]
    pub inside: BTreeSet<(&'static str, Entity)>,
    pub mischief: bool,
    dice: Dice,
    reading: bool,
}

pub fn name<T>() -> &'static str {
    std::any::type_name::<T>()
}

#[observer]
fn note_link<C: Component>(event: &OnLink<C>, mut journal: ResMut<Journal>) {
    journal.lines.push(format!("{event:?}"));
    let link = |target| (name::<C>(), event.source, event.field, target);
    let is_sound = match event.change {
        LinkChange::Established { target } => journal.open.insert(link(target)),
        LinkChange::Changed { old, new } => journal.open.remove(&link(old)) && journal.open.insert(link(new)),
        LinkChange::Killed { target } => journal.open.remove(&link(target)),
        // A link that is born dead was never established.
        LinkChange::TargetDead { target } => {
            journal.open.remove(&link(target));
            true
        }
    };
    assert!(is_sound, "{event:?} does not follow from the events before it");
}

#[observer]
fn note_entry<F: Family>(event: &OnEnter<F>, mut journal: ResMut<Journal>) {
    journal.lines.push(format!("enter {event:?}"));
    assert!(journal.inside.insert((name::<F>(), event.entity)), "{event:?} twice");
}

#[observer]
fn note_exit<F: Family>(event: &OnExit<F>, mut journal: ResMut<Journal>) {
    journal.lines.push(format!("exit {event:?}"));
    assert!(journal.inside.remove(&(name::<F>(), event.entity)), "{event:?} twice");
}

/// Now and then, answers an event with a plain write or a command of its own.
#[observer]
fn meddle<E: Event>(
    _: &E,
    all: Query<Entity>,
    mut values: Query<(Option<&mut Eyes>, Option<&mut Leash>, Option<&mut Vigour>)>,
    mut journal: ResMut<Journal>,
    mut commands: Commands,
) {
    let (living, mischief, dice) = (all.iter().collect::<Vec<_>>(), journal.mischief, &mut journal.dice);
    match dice.below(24) {
        0 | 1 if mischief => {
            values.get_mut(dice.entity(&living)).into_iter().for_each(|row| steps::write(row, &living, dice))
        }
        2 if mischief => steps::command(&mut commands, living, dice),
        _ => {}
    }
}

#[observer]
fn peek<E: Event>(_: &E, world: &World, journal: Res<Journal>) {
    if journal.reading {
        checks::derived_state_equals_a_scan(world);
    }
}

pub fn install(world: &mut World, seed: u64, reading: bool) {
    let (open, inside) = (BTreeSet::new(), BTreeSet::new());
    world.insert_resource(Journal { lines: Vec::new(), open, inside, mischief: true, dice: Dice(!seed), reading });
    let observers = Schedule::builder()
        .with::<(note_link<Eyes>, note_link<Leash>, note_link<Spouse>, note_link<ChildOf>)>()
        .with::<(note_entry<Spent>, note_exit<Spent>, note_entry<Content>, note_exit<Content>)>();
    // Half the histories have no meddling, so that the paths without it are covered too.
    let meddlers = observers.with::<(peek<OnLink<Eyes>>, peek<OnEnter<Spent>>, peek<OnDespawn>, peek<OnAnyAdd>)>();
    let meddlers = if seed.is_multiple_of(2) {
        meddlers.with::<(
            meddle<OnLink<Eyes>>,
            meddle<OnAnyRemove>,
            meddle<OnAnyAdd>,
            meddle<OnEnter<Spent>>,
            meddle<OnExit<Content>>,
        )>()
    } else {
        meddlers
    };
    meddlers.build(world).unwrap();
}
