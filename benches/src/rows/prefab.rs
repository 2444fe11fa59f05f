//! Many copies of one entity, into a new world.

use std::hint::black_box;
use std::iter::repeat_n;

use bevy_ecs::world::World as BevyWorld;
use ecs_core::{Format, Template, Templates};

use crate::data::*;
use crate::race::Library::*;
use crate::race::{Entrant, Library};

pub const COPIES: usize = 10_000;

type Original = (Transform, Position, Rotation, Velocity, Health);
type Columns = (Vec<Transform>, Vec<Position>, Vec<Rotation>, Vec<Velocity>, Vec<Health>);

/// Hidden from the optimiser, as a prefab that was loaded would be.
fn original() -> Original {
    let (transform, position, rotation, velocity) = body(7);
    black_box((transform, position, rotation, velocity, Health(100.0)))
}

fn copies() -> impl ExactSizeIterator<Item = Original> {
    repeat_n(original(), COPIES)
}

fn plain_columns(columns: &mut Columns) {
    let parts = original();
    *columns = (
        vec![parts.0; COPIES],
        vec![parts.1; COPIES],
        vec![parts.2; COPIES],
        vec![parts.3; COPIES],
        vec![parts.4; COPIES],
    );
}

fn hecs_columns(world: &mut hecs::World) {
    fn fill<T: hecs::Component + Copy>(batch: &hecs::ColumnBatchBuilder, value: T) {
        let mut writer = batch.writer::<T>().unwrap();
        (0..COPIES).for_each(|_| _ = writer.push(value));
    }
    let mut kind = hecs::ColumnBatchType::new();
    kind.add_bundle::<Original>();
    let (batch, parts) = (kind.into_batch(COPIES as u32), original());
    fill(&batch, parts.0);
    fill(&batch, parts.1);
    fill(&batch, parts.2);
    fill(&batch, parts.3);
    fill(&batch, parts.4);
    world.spawn_column_batch(batch.build().unwrap());
}

fn of_template(library: Library, template: Template) -> Entrant {
    let spawn = move |world: &mut ecs_core::World| _ = template.spawn_batch(world, COPIES).unwrap();
    library.enter_afresh("Template::spawn_batch", ecs_core::World::new, spawn, |world| our_positions(world))
}

pub fn from_file() -> Vec<Entrant> {
    let (Transform(transform), Position(position), Rotation(rotation), Velocity(velocity), Health(health)) = original();
    let path = "ecs_benches::data";
    let text = format!(
        r#"{{ "base": {{ "components": {{ "{path}::Transform": {transform:?}, "{path}::Position": {position:?}, "{path}::Rotation": {rotation:?} }} }},
              "unit": {{ "parent": "base", "components": {{ "{path}::Velocity": {velocity:?}, "{path}::Health": {health} }} }} }}"#
    );
    let loaded = Templates::parse(&text, Format::Json).unwrap().get("unit").unwrap().clone();
    vec![of_template(Ours, loaded), of_template(Plain, Template::new().with(original()))]
}

pub fn entrants() -> Vec<Entrant> {
    vec![
        of_template(Ours, Template::new().with(original())),
        Plain
            .enter_afresh("a column at a time", Columns::default, plain_columns, |columns| plain_positions(&columns.1)),
        Hecs.enter_afresh("spawn_batch", hecs::World::new, |world| _ = world.spawn_batch(copies()), hecs_positions),
        Hecs.enter_afresh("spawn_column_batch", hecs::World::new, hecs_columns, hecs_positions),
        Bevy.enter_afresh("spawn_batch", BevyWorld::new, |world| _ = world.spawn_batch(copies()), bevy_positions),
        #[cfg(feature = "flecs")]
        flecs_prefab("is_a", |world, prefab| (0..COPIES).for_each(|_| _ = world.entity().is_a(prefab))),
        #[cfg(feature = "flecs")]
        flecs_prefab("entity_bulk of a prefab", |world, prefab| {
            world.entity_bulk(COPIES as u32).add_id((flecs_ecs::core::flecs::IsA, prefab)).build();
        }),
        #[cfg(feature = "flecs")]
        flecs_columns(),
        Sparsey.enter_afresh(
            "extend",
            || sparsey_world!(Transform, Position, Rotation, Velocity, Health),
            |world| _ = world.extend(copies()),
            sparsey_positions,
        ),
        Shipyard.enter_afresh(
            "bulk_add_entity",
            shipyard::World::new,
            |world| _ = world.bulk_add_entity(copies()),
            shipyard_positions,
        ),
    ]
}

/// Each instance gets its own copy of each component, which is the default.
#[cfg(feature = "flecs")]
fn flecs_prefab(api: &'static str, spawn: fn(&crate::flecs::World, crate::flecs::Entity)) -> Entrant {
    use crate::flecs;

    let fresh = || {
        let (world, parts) = (flecs::World::new(), original());
        let prefab = *world.prefab().set(parts.0).set(parts.1).set(parts.2).set(parts.3).set(parts.4);
        (world, prefab)
    };
    Flecs.enter_afresh(api, fresh, move |(world, prefab)| spawn(world, *prefab), |(world, _)| flecs::positions(world))
}

#[cfg(feature = "flecs")]
fn flecs_columns() -> Entrant {
    use crate::flecs;

    Flecs.enter_afresh(
        "entity_bulk of columns made off the clock",
        || (flecs::world!(Transform, Position, Rotation, Velocity, Health), super::filled(plain_columns)),
        |(world, parts)| {
            world
                .entity_bulk(COPIES as u32)
                .set(&parts.0)
                .set(&parts.1)
                .set(&parts.2)
                .set(&parts.3)
                .set(&parts.4)
                .build();
        },
        |(world, _)| flecs::positions(world),
    )
}
