//! The observers: they write down every event, and answer three of them with commands.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};

use ecs_core::prelude::*;

use super::cast::*;
use super::terms::{Circle, Field, KINDS, Kind, LINKING, Link, Told};

#[derive(Clone, Default)]
pub struct Pages {
    pub told: Vec<Told>,
    pub links: BTreeSet<Link>,
    pub inside: BTreeSet<(Entity, Circle)>,
}

/// Knows only what its handler is told, through restores and loads too.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct Census(#[entity_link(skip)] pub BTreeSet<(Entity, &'static str)>);

#[handler(listens(Mass, Glow))]
impl Census {
    fn register(&mut self, event: &OnAnyAdd) {
        assert!(self.0.insert((event.entity, event.component.name())), "{event:?} twice");
    }

    fn unregister(&mut self, event: &OnAnyRemove) {
        assert!(self.0.remove(&(event.entity, event.component.name())), "{event:?} was not registered");
    }
}

#[derive(Clone, Default)]
pub struct Journal(Arc<Mutex<Pages>>);

impl Journal {
    pub fn pages(&self) -> MutexGuard<'_, Pages> {
        self.0.lock().unwrap()
    }

    /// Checks that the event fits those before it, and the world as the observer sees it.
    fn note(&self, told: Told, world: &World) {
        let pages = &mut *self.pages();
        // A `check_source` link is announced without a look at its target.
        let is_named_rightly = |link: Link| world.is_alive(link.target) || link.field == Field::Last;
        let is_true = match told {
            Told::Spawn(entity) | Told::Despawn(entity) => world.is_alive(entity),
            Told::Add(entity, kind)
            | Told::Replace(entity, kind)
            | Told::Remove(entity, kind)
            | Told::Insert(entity, kind)
            | Told::Discard(entity, kind) => {
                let is_there = |kind| value_of(world, entity, kind).is_some();
                is_there(kind) && kind.requires().iter().all(|need| is_there(need.0))
            }
            Told::Established(link) => is_named_rightly(link) && pages.links.insert(link),
            Told::Changed(old, target) => pages.links.remove(&old) && pages.links.insert(Link { target, ..old }),
            Told::Killed(link) => is_named_rightly(link) && pages.links.remove(&link),
            Told::TargetDead(link) => {
                // One that is born dead was never established.
                pages.links.remove(&link);
                !world.is_alive(link.target)
            }
            Told::Enter(entity, circle) => pages.inside.insert((entity, circle)),
            Told::Exit(entity, circle) => pages.inside.remove(&(entity, circle)),
            Told::LeaveMode(mode) | Told::EnterMode(mode) => mode_of(world) == Some(mode),
            Told::Bell(_) | Told::Restore => true,
        };
        assert!(is_true, "{told:?} cannot be so, after {:?}", pages.told);
        pages.told.push(told);
    }

    fn follow<E: Event>(&self, world: &mut World, describe: impl Fn(&E) -> Told + Send + 'static) {
        let journal = self.clone();
        world.on(move |event: &E, world, _| journal.note(describe(event), world));
    }

    fn follow_component<T: Piece>(&self, world: &mut World) {
        self.follow(world, |event: &OnAdd<T>| Told::Add(event.entity, T::KIND));
        self.follow(world, |event: &OnReplace<T>| Told::Replace(event.entity, T::KIND));
        self.follow(world, |event: &OnRemove<T>| Told::Remove(event.entity, T::KIND));
        self.follow(world, |event: &OnInsert<T>| Told::Insert(event.entity, T::KIND));
        self.follow(world, |event: &OnDiscard<T>| Told::Discard(event.entity, T::KIND));
    }

    fn follow_links<T: Piece>(&self, world: &mut World) {
        self.follow(world, |event: &OnLink<T>| {
            let field = Field::ANNOUNCED.into_iter().find(|field| field.name() == event.field).unwrap();
            let link = |target| Link { source: event.source, kind: T::KIND, field, target };
            match event.change {
                LinkChange::Established { target } => Told::Established(link(target)),
                LinkChange::Changed { old, new } => Told::Changed(link(old), new),
                LinkChange::TargetDead { target } => Told::TargetDead(link(target)),
                LinkChange::Killed { target } => Told::Killed(link(target)),
            }
        });
    }

    fn follow_family<F: Family>(&self, world: &mut World, circle: Circle) {
        self.follow(world, move |event: &OnEnter<F>| Told::Enter(event.entity, circle));
        self.follow(world, move |event: &OnExit<F>| Told::Exit(event.entity, circle));
    }

    pub fn install(world: &mut World, free: FamilyId) -> Self {
        let journal = Self::default();
        journal.follow(world, |event: &OnSpawn| Told::Spawn(event.entity));
        journal.follow(world, |event: &OnDespawn| Told::Despawn(event.entity));
        for kind in KINDS {
            typed!(kind, T => journal.follow_component::<T>(world));
        }
        for kind in LINKING {
            typed!(kind, T in [Eyes Leash Spouse Seat ChildOf Beam] => journal.follow_links::<T>(world));
        }
        journal.follow_family::<Spent>(world, Circle::Spent);
        journal.follow_family::<Idle>(world, Circle::Idle);
        journal.follow_family::<Lit>(world, Circle::Lit);
        journal.follow(world, |event: &Bell| Told::Bell(event.0));
        journal.follow(world, |event: &OnStateExit<Mode>| Told::LeaveMode(event.state as i32));
        journal.follow(world, |event: &OnStateEnter<Mode>| Told::EnterMode(event.state as i32));
        journal.follow(world, |_: &OnRestore| Told::Restore);
        let (entries, exits) = (journal.clone(), journal.clone());
        world
            .on_enter(free, move |event, world, _| entries.note(Told::Enter(event.entity, Circle::Free), world))
            .unwrap();
        world.on_exit(free, move |event, world, _| exits.note(Told::Exit(event.entity, Circle::Free), world)).unwrap();

        world.on(|event: &OnAdd<Wreck>, _, commands| _ = commands.insert(event.entity, Mass(1)));
        world.on(|event: &OnEnter<Spent>, _, commands| commands.despawn(event.entity));
        world.on(|event: &Bell, _, commands| {
            if event.0 == 0 {
                commands.send(Bell(1));
            }
        });
        world.insert_resource(Census::default());
        Schedule::builder().with::<Census>().build(world).unwrap();
        journal
    }
}
