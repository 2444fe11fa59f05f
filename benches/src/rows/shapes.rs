//! The `iter_10k` loop in the shapes that games give it, each beside the same query in hecs.

use ecs_core::prelude::*;
use glam::Vec3;

use super::iterate::integrate;
use super::{dt, filled, run_frame, scheduled};
use crate::data::{Position, Velocity, checksum, mover};
use crate::race::Entrant;
use crate::race::Library::{Hecs, Ours};

pub const ENTITIES: usize = 10_000;

/// The entrants for one shape. `$spawn` fills either library's world, `$Query` and `$body` are the loop for hecs, and
/// `$floats` reads a position for the checksum.
macro_rules! beside_hecs {
    ($system:ty, |$world:ident| $spawn:expr, $Query:ty, $body:expr, |$position:ident: &$Position:ty| $floats:expr) => {{
        let hecs_world = || filled(|$world: &mut hecs::World| _ = $spawn);
        let floats = |$position: &$Position| $floats;
        let hecs_sum =
            move |world: &mut hecs::World| checksum(world.query_mut::<&$Position>().into_iter().flat_map(floats));
        let body = hecs_body::<$Query, _>($body);
        vec![
            Ours.enter(
                "#[system]",
                scheduled::<$system>(filled(|$world: &mut World| $spawn)),
                run_frame,
                move |(world, _)| checksum(world.query::<&$Position>().iter().flat_map(floats)),
            ),
            Hecs.enter(
                "for",
                hecs_world(),
                move |world| {
                    let dt = dt();
                    for item in world.query_mut::<$Query>() {
                        body(item, dt);
                    }
                },
                hecs_sum,
            ),
            Hecs.enter(
                "for_each",
                hecs_world(),
                move |world| {
                    let dt = dt();
                    world.query_mut::<$Query>().into_iter().for_each(|item| body(item, dt));
                },
                hecs_sum,
            ),
        ]
    }};
}

/// Tells a closure the type of its item.
fn hecs_body<Q: hecs::Query, F: Fn(Q::Item<'_>, f32)>(body: F) -> F {
    body
}

fn movers<B>(bundle: impl Fn([f32; 3], [f32; 3]) -> B) -> impl ExactSizeIterator<Item = B> {
    (0..ENTITIES).map(mover).map(move |(position, velocity)| bundle(position.0, velocity.0))
}

#[derive(Component)]
struct GlamPosition(Vec3);
#[derive(Component)]
struct GlamVelocity(Vec3);

#[system]
fn glam_system(position: &mut GlamPosition, velocity: &GlamVelocity, time: Res<Time>) {
    position.0 += velocity.0 * time.delta_secs();
}

pub fn glam_vectors() -> Vec<Entrant> {
    beside_hecs!(
        glam_system,
        |world| world
            .spawn_batch(movers(|position, velocity| (GlamPosition(position.into()), GlamVelocity(velocity.into())))),
        (&mut GlamPosition, &GlamVelocity),
        |(position, velocity), dt| position.0 += velocity.0 * dt,
        |position: &GlamPosition| position.0.to_array()
    )
}

#[derive(Component)]
struct Place {
    x: f32,
    y: f32,
    z: f32,
}

#[derive(Component)]
struct Pace {
    x: f32,
    y: f32,
    z: f32,
}

#[inline]
fn advance(place: &mut Place, pace: &Pace, dt: f32) {
    place.x += pace.x * dt;
    place.y += pace.y * dt;
    place.z += pace.z * dt;
}

#[system]
fn named_system(place: &mut Place, pace: &Pace, time: Res<Time>) {
    advance(place, pace, time.delta_secs());
}

pub fn named_fields() -> Vec<Entrant> {
    beside_hecs!(
        named_system,
        |world| world.spawn_batch(movers(|[x, y, z], [dx, dy, dz]| (Place { x, y, z }, Pace { x: dx, y: dy, z: dz }))),
        (&mut Place, &Pace),
        |(place, pace), dt| advance(place, pace, dt),
        |place: &Place| [place.x, place.y, place.z]
    )
}

#[derive(Component)]
struct Frozen;

#[system(filter = Without<Frozen>)]
fn filtered_system(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    integrate(position, velocity, time.delta_secs());
}

/// As many again are frozen, and are not counted.
pub fn filtered() -> Vec<Entrant> {
    beside_hecs!(
        filtered_system,
        |world| {
            _ = world.spawn_batch((0..ENTITIES).map(mover));
            _ = world.spawn_batch(movers(|position, velocity| (Position(position), Velocity(velocity), Frozen)));
        },
        hecs::Without<(&mut Position, &Velocity), &Frozen>,
        |(position, velocity), dt| integrate(position, velocity, dt),
        |position: &Position| position.0
    )
}

pub fn other_crate() -> Vec<Entrant> {
    use other_crate::{Position, Velocity};
    beside_hecs!(
        other_crate::integrate,
        |world| world.spawn_batch(movers(|position, velocity| (Position(position), Velocity(velocity)))),
        (&mut Position, &Velocity),
        |(position, velocity), dt| (0..3).for_each(|axis| position.0[axis] += velocity.0[axis] * dt),
        |position: &Position| position.0
    )
}

fn on_plain_movers<S: ecs_core::Systems>() -> Vec<Entrant> {
    beside_hecs!(
        S,
        |world| world.spawn_batch((0..ENTITIES).map(mover)),
        (&mut Position, &Velocity),
        |(position, velocity), dt| integrate(position, velocity, dt),
        |position: &Position| position.0
    )
}

#[system]
fn for_each_system(mut movers: Query<(&mut Position, &Velocity)>, time: Res<Time>) {
    movers.for_each(|(position, velocity)| integrate(position, velocity, time.delta_secs()));
}

pub fn for_each() -> Vec<Entrant> {
    on_plain_movers::<for_each_system>()
}

#[system]
fn for_loop_system(mut movers: Query<(&mut Position, &Velocity)>, time: Res<Time>) {
    for (position, velocity) in &mut movers {
        integrate(position, velocity, time.delta_secs());
    }
}

pub fn for_loop() -> Vec<Entrant> {
    on_plain_movers::<for_loop_system>()
}

#[derive(Component)]
struct Haste(f32);

#[inline]
fn hasten(position: &mut Position, velocity: &Velocity, haste: Option<&Haste>, dt: f32) {
    integrate(position, velocity, haste.map_or(dt, |haste| haste.0 * dt));
}

#[system]
fn optional_system(position: &mut Position, velocity: &Velocity, haste: Option<&Haste>, time: Res<Time>) {
    hasten(position, velocity, haste, time.delta_secs());
}

/// Half have the optional component.
pub fn optional() -> Vec<Entrant> {
    let hasty = || movers(|position, velocity| (Position(position), Velocity(velocity), Haste(1.5)));
    beside_hecs!(
        optional_system,
        |world| {
            _ = world.spawn_batch((0..ENTITIES / 2).map(mover));
            _ = world.spawn_batch(hasty().skip(ENTITIES / 2));
        },
        (&mut Position, &Velocity, Option<&Haste>),
        |(position, velocity, haste), dt| hasten(position, velocity, haste, dt),
        |position: &Position| position.0
    )
}
