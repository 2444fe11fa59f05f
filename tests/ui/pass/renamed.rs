//! Every macro works with no prelude, through another path, and beside clashing names.
#![no_implicit_prelude]
#![deny(warnings)]

// Makes `::ecs_core` lead nowhere.
extern crate ecs_core as real;
extern crate std as ecs_core;

mod engine {
    pub(crate) use crate::real as ecs;
}

#[allow(dead_code)]
mod game {
    struct Option;
    struct Vec;
    struct Default;

    use crate::engine::ecs;

    #[derive(ecs::Component, ::core::default::Default)]
    #[component(crate = crate::engine::ecs)]
    pub struct Position;

    #[derive(ecs::Component)]
    #[component(crate = ecs)]
    #[required(Position = default)]
    pub struct Lift;

    #[derive(ecs::Bundle)]
    #[bundle(crate = ecs)]
    pub struct Kit(pub Lift);

    #[derive(ecs::Archetype)]
    #[archetype(crate = ecs)]
    pub struct Platform {
        #[archetype(default = Kit(Lift))]
        kit: Kit,
        position: Position,
    }

    #[derive(ecs::Component)]
    #[component(crate = ecs, version = 2, from(1 = ()))]
    pub struct Versioned;

    impl ::core::convert::From<()> for Versioned {
        fn from((): ()) -> Self {
            Self
        }
    }

    #[derive(ecs::Resource)]
    #[resource(crate = ecs)]
    pub struct Count(pub u32);

    #[derive(ecs::QueryData)]
    #[query_data(crate = ecs)]
    pub struct Row<'a>(&'a Position);

    #[derive(ecs::EntityLinks)]
    #[entity_links(crate = ecs)]
    pub struct Stop(ecs::Entity);

    #[derive(ecs::Component)]
    #[component(crate = ecs, tracked)]
    pub struct Route(#[entity_link(exclusive)] Stop, #[entity_link(policy = check_source)] ecs::Entity);

    #[derive(ecs::Family)]
    #[family(crate = ecs, any(Lift), filter = |_: &Position| true)]
    pub struct Placed;

    #[ecs::observer(crate = ecs, field = 0)]
    pub fn watch(_event: &ecs::OnLink<Route>, _placed: ecs::Members<Placed>) {}

    #[derive(ecs::Event)]
    #[event(crate = ecs)]
    pub struct Boom;

    #[derive(ecs::State, ::core::clone::Clone, ::core::cmp::PartialEq)]
    #[state(crate = ecs)]
    pub enum Mode {
        Playing,
    }

    #[derive(ecs::SystemSet)]
    #[system_set(crate = ecs)]
    pub struct Physics;

    #[ecs::behaviour(crate = ecs, set = Physics, in_state = Mode::Playing)]
    impl Lift {
        fn on_added(&self, _position: &Position) {}
        fn on_update(&mut self) {}
        #[action]
        fn stop(&self, #[arg] _hard: bool) {}
    }

    #[ecs::handler(crate = ecs, listens(Lift))]
    impl Count {
        fn register(&mut self, _event: &ecs::OnAnyAdd) {}
        #[observer]
        fn duck(&self, _event: &Boom) {}
    }

    #[ecs::system(crate = ecs, rate = 1, filter = ecs::With<Lift>)]
    pub fn count(_row: Row, mut count: ecs::ResMut<Count>) {
        count.0 += 1;
    }
}

fn main() {
    let mut world = crate::real::World::new();
    world.spawn(game::Kit(game::Lift));
    world.insert_resource(game::Count(0));
    world.run_system::<game::count>().unwrap();
    ::core::assert_eq!(world.resource::<game::Count>().unwrap().0, 1);
}
