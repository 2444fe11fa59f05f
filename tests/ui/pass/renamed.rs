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
