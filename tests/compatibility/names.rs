//! The paths of the public items, the traits that they implement, and `crate = path` on every macro.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::FusedIterator;
use std::ops::{Deref, DerefMut};

use ecs_core::query::{Ancestors, Chunks, ChunksMut, Descendants, Group, Iter, IterMut, MemberIter, Sources};
use ecs_core::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Dying, Health, Mode, Outcome, Ping, SECOND, Score};

/// Each of these is at the root and in the prelude.
macro_rules! in_both {
    ($($name:ident)*) => {
        mod root { use ecs_core::{$($name),*}; }
        mod prelude { use ecs_core::prelude::{$($name),*}; }
    };
}

in_both! {
    Added Archetype Bundle Changed ChildOf Commands Component CpuPath Deferred DespawnOnExit Disabled Entities Entity
    EntityBuilder EntityLinks Error Event EventReader EventWriter Family FamilyId Format Has In Indexed LinkChange Links
    LoadOptions Local Lookup Matcher Mediator Members Mistake Mut Mutable MutableData NonSend NonSendMut Observer
    ObserverId OnAdd OnAnyAdd OnAnyRemove OnDespawn OnEnter OnExit OnLink OnRemove OnReplace OnRestore OnSpawn
    OnStateEnter OnStateExit Or ParamSet Plugin Query QueryData QueryFilter Registry Res ResMut Resource Schedule
    ScheduleBuilder Snapshot Spawnable StableId Stage State System SystemSet Template Templates Time Tracked With Without
    World behaviour handler observer register_component register_event register_resource system
}

/// Compiles only if each type has the traits before it.
macro_rules! implement {
    ($([$($bounds:tt)*] $($Type:ty),*;)*) => {$(
        const _: () = {
            const fn check<T: $($bounds)*>() {}
            $(check::<$Type>();)*
        };
    )*};
}

implement! {
    [Copy + Debug + Eq + Hash + Send + Sync]
        Entity, ChildOf, StableId, CpuPath, Format, Stage, LinkChange, FamilyId, ObserverId, SubscriptionId;
    [Copy + Debug + Send + Sync]
        Field, Time, Has<Health>, Res<Score>, Links<ChildOf>, Members<Dying>, Lookup<StableId>;
    [Event + Copy + Debug]
        OnSpawn, OnDespawn, OnAdd<Health>, OnReplace<Health>, OnRemove<Health>, OnAnyAdd, OnAnyRemove, OnLink<ChildOf>,
        OnEnter<Dying>, OnExit<Dying>, OnRestore;
    [Event + Clone + Debug + PartialEq] OnStateEnter<Mode>, OnStateExit<Mode>, OnRestore;
    [Clone + Debug + Eq + Send + Sync]
        Error, Mistake, Field, Inspection, InspectedComponent, InspectedLink, Stats, LoadReport, DespawnOnExit<u8>;
    [Clone + Debug + Default + Send + Sync] Entities, Matcher, Template, Templates, Mediator, LoadOptions, Time, Stage;
    [Debug + Default + Send + Sync] World, EntityBuilder, Snapshot;
    [Debug + Send + Sync] ComponentInfo, Registry, Registration, Query<&Health>, Query<&mut Health>;
    [Debug + Send] Schedule, Config;
    [Debug] ScheduleBuilder, Commands, Deferred, Issued, ParamSet<(Res<Score>,)>;
    [Display] Entity, Error, Mistake, CpuPath, Inspection, Stats;
    [std::error::Error + 'static] Error;
    [Eq] ComponentInfo;
    [PartialEq] Time;
    [Ord] Entity, StableId, Stage;
    [Serialize + DeserializeOwned] Entity, ChildOf, StableId, DespawnOnExit<Mode>;
    [Deref<Target = Score> + Debug] Res<Score>, NonSend<Score>;
    [DerefMut<Target = Score> + Debug] ResMut<Score>, NonSendMut<Score>, Local<Score>, Mut<Score>;

    [FusedIterator<Item = Entity> + Clone + Send + Sync] MemberIter, Sources, Descendants, Ancestors;
    [FusedIterator<Item = Entity> + ExactSizeIterator + Clone + Debug + Send + Sync] Entities, EntitiesIter, Group;
    [DoubleEndedIterator] Entities, EntitiesIter;
    [Default] Sources, Group;
    [FusedIterator] Iter<Entity>, IterMut<&mut Health>;
    [Clone] Iter<Entity>;
    [Iterator] Chunks<&Health>, ChunksMut<&mut Health>;

    [Component + CloneBundle + Spawnable] ChildOf, StableId, DespawnOnExit<Mode>;
    [Mutable] DespawnOnExit<Mode>;
    [Resource] Time, Mediator, Templates, Mode;
    [SystemParam] Entity, &Health, Query<&Health>, Commands, EventReader<Ping>, EventWriter<Ping>, &mut World;
    [SystemOutput] (), Result<(), String>;
    [System + Systems + Ordered] renamed::advance;
    [Observer + Systems] renamed::notice;
    [SystemSet + Systems + Ordered] renamed::Everyone;
    [Systems + Ordered] renamed::Walker, renamed::Steps;
}

/// What each trait implies, for generic code.
fn supertraits<C: Component, R: Resource, E: Event, S: State, A: Archetype, P: ValueFilter<P0>, P0>(
    filter: P,
) -> Matcher {
    fn shared<T: Send + Sync + 'static>() {}
    fn state<T: Resource + Clone + PartialEq>() {}
    let _ = (shared::<(C, R, E, A)>, state::<S>);
    A::matcher().all::<(C, A)>().filter(filter)
}

/// A user who reaches the library through another crate, and imports nothing.
mod renamed {
    mod engine {
        pub use ::ecs_core as ecs;
    }
    use engine::ecs;

    #[derive(ecs::Component, Default)]
    #[component(crate = engine::ecs)]
    pub struct Walker;

    #[derive(ecs::Resource)]
    #[resource(crate = engine::ecs)]
    pub struct Steps(pub u32);

    #[derive(ecs::State, Clone, PartialEq)]
    #[state(crate = engine::ecs)]
    enum Gait {
        Slow,
    }

    #[derive(ecs::Event)]
    #[event(crate = engine::ecs)]
    pub struct Stepped;

    #[derive(ecs::Bundle)]
    #[bundle(crate = engine::ecs)]
    struct Kit(Walker);

    #[derive(ecs::Archetype)]
    #[archetype(crate = engine::ecs)]
    pub struct Hiker {
        walker: Walker,
    }

    #[derive(ecs::EntityLinks)]
    #[entity_links(crate = engine::ecs)]
    struct Goal(ecs::Entity);

    #[derive(ecs::Family)]
    #[family(crate = engine::ecs, all(Walker))]
    pub struct Walkers;

    #[derive(ecs::QueryData)]
    #[query_data(crate = engine::ecs)]
    pub struct Walking<'a> {
        walker: &'a Walker,
    }

    #[derive(ecs::SystemSet)]
    #[system_set(crate = engine::ecs)]
    pub struct Everyone;

    #[ecs::system(crate = engine::ecs, set = Everyone, filter = ecs::In<Walkers>)]
    pub fn advance(_: Walking, mut commands: ecs::Commands) {
        commands.trigger(Stepped);
    }

    #[ecs::observer(crate = engine::ecs)]
    pub fn notice(_: &Stepped, mut steps: ecs::ResMut<Steps>) {
        steps.0 += 1;
    }

    #[ecs::behaviour(crate = engine::ecs)]
    impl Walker {
        fn on_update(&self, mut steps: ecs::ResMut<Steps>) {
            steps.0 += 10;
        }
    }

    #[ecs::handler(crate = engine::ecs)]
    impl Steps {
        fn tick(&mut self) {
            self.0 += 100;
        }
    }
}

#[test]
fn every_macro_takes_the_path_of_the_library() -> Outcome {
    let mut world = World::new();
    world.insert_resource(renamed::Steps(0));
    world.spawn(renamed::Hiker::new());
    Schedule::discover(&mut world, "compatibility::names::renamed")?.run(&mut world, SECOND)?;
    assert_eq!(world.resource::<renamed::Steps>().unwrap().0, 111);
    Ok(())
}
