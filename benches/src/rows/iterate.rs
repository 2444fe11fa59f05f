//! One loop over one table.

use ecs_core::{Res, Time, system};
use shipyard::{IntoIter, View, ViewMut};

use super::{dt, filled, run_frame, scheduled};
use crate::data::*;
#[cfg(feature = "flecs")]
use crate::flecs::{self, *};
use crate::race::Entrant;
use crate::race::Library::*;

#[inline]
pub fn integrate(position: &mut Position, velocity: &Velocity, dt: f32) {
    for axis in 0..3 {
        position.0[axis] += velocity.0[axis] * dt;
    }
}

#[inline]
fn bounce(position: &mut Position, velocity: &mut Velocity, dt: f32) {
    const TOP_SPEED: f32 = 50.0;
    const WALL: f32 = 60.0;
    let [x, y, z] = velocity.0;
    let speed = (x * x + y * y + z * z).sqrt();
    let scale = if speed > TOP_SPEED { TOP_SPEED / speed } else { 1.0 };
    for axis in 0..3 {
        let pace = velocity.0[axis] * scale;
        position.0[axis] += pace * dt;
        velocity.0[axis] = if position.0[axis].abs() > WALL { -pace } else { pace };
    }
}

#[system]
pub fn integrate_system(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    integrate(position, velocity, time.delta_secs());
}

#[system]
fn bounce_system(position: &mut Position, velocity: &mut Velocity, time: Res<Time>) {
    bounce(position, velocity, time.delta_secs());
}

/// The velocity again, as a behaviour.
#[derive(ecs_core::Component)]
#[required(Position)]
struct Mover(Velocity);

#[ecs_core::behaviour]
impl Mover {
    fn on_update(&self, position: &mut Position, time: Res<Time>) {
        integrate(position, &self.0, time.delta_secs());
    }
}

/// The same work as a behaviour and as a system, which the "Plain" column is for here.
pub fn behaving(entities: usize) -> Vec<Entrant> {
    let movers = || (0..entities).map(mover);
    let plain = filled(|world: &mut ecs_core::World| world.spawn_batch(movers()));
    let behaving = filled(|world: &mut ecs_core::World| {
        world.spawn_batch(movers().map(|(position, velocity)| (position, Mover(velocity))))
    });
    vec![
        Ours.enter("#[behaviour]", scheduled::<Mover>(behaving), run_frame, |(world, _)| our_positions(world)),
        Plain
            .enter("our #[system]", scheduled::<integrate_system>(plain), run_frame, |(world, _)| our_positions(world)),
    ]
}

/// Every entrant for `$body`, which borrows the velocity as `&` or as `&mut`. The rest spell that borrow for each peer.
macro_rules! entrants {
    (
        $entities:expr, $system:ty, $body:ident, [$($mut:tt)?],
        $View:ident, $field:ident, $as_slice:ident, |$column:ident| $bevy_slice:expr
    ) => {{
        let movers = || (0..$entities).map(mover);
        let hecs_world = || filled(|world: &mut hecs::World| drop(world.spawn_batch(movers())));
        let bevy_world = || {
            let mut world = filled(|world: &mut bevy_ecs::world::World| drop(world.spawn_batch(movers())));
            (world.query::<(&mut Position, &$($mut)? Velocity)>(), world)
        };
        let sparsey_world = || {
            let mut world = sparsey::World::builder().add_group::<(Position, Velocity)>().build();
            world.extend(movers());
            world
        };
        let shipyard_world = || filled(|world: &mut shipyard::World| _ = world.bulk_add_entity(movers()));
        #[cfg(feature = "flecs")]
        let flecs_world = || Queried::<(&mut Position, &$($mut)? Velocity)>::new(flecs::movers($entities).0);
        let over_slices = |positions: &mut [Position], velocities: &$($mut)? [Velocity]| {
            let dt = dt();
            positions.iter_mut().zip(velocities).for_each(|(position, velocity)| $body(position, velocity, dt));
        };
        vec![
            Ours.enter(
                "#[system]",
                scheduled::<$system>(filled(|world: &mut ecs_core::World| world.spawn_batch(movers()))),
                run_frame,
                |(world, _)| our_positions(world),
            ),
            Plain.enter(
                "two vectors",
                movers().unzip::<_, _, Vec<_>, Vec<_>>(),
                move |(positions, velocities)| over_slices(positions, velocities),
                |(positions, _)| plain_positions(positions),
            ),
            Hecs.enter(
                "query_mut",
                hecs_world(),
                |world| {
                    let dt = dt();
                    for (position, velocity) in world.query_mut::<(&mut Position, &$($mut)? Velocity)>() {
                        $body(position, velocity, dt);
                    }
                },
                hecs_positions,
            ),
            Hecs.enter(
                "for_each",
                hecs_world(),
                |world| {
                    let (dt, pairs) = (dt(), world.query_mut::<(&mut Position, &$($mut)? Velocity)>().into_iter());
                    pairs.for_each(|(position, velocity)| $body(position, velocity, dt));
                },
                hecs_positions,
            ),
            Hecs.enter(
                "archetype columns",
                hecs_world(),
                move |world| {
                    for table in world.archetypes() {
                        if let (Some(mut positions), Some($($mut)? velocities)) =
                            (table.get::<&mut Position>(), table.get::<&$($mut)? Velocity>())
                        {
                            over_slices(&mut positions, &$($mut)? velocities);
                        }
                    }
                },
                hecs_positions,
            ),
            Bevy.enter(
                "for_each",
                bevy_world(),
                |(query, world)| {
                    let dt = dt();
                    query.iter_mut(world).for_each(|(mut position, $($mut)? velocity)| {
                        $body(&mut position, &$($mut)? *velocity, dt)
                    });
                },
                |(_, world)| bevy_positions(world),
            ),
            Bevy.enter(
                "contiguous_iter_mut, without change detection",
                bevy_world(),
                move |(query, world)| {
                    for (mut positions, $($mut)? $column) in query.contiguous_iter_mut(world).unwrap() {
                        over_slices(positions.bypass_change_detection(), $bevy_slice);
                    }
                },
                |(_, world)| bevy_positions(world),
            ),
            #[cfg(feature = "flecs")]
            Flecs.enter(
                "each",
                flecs_world(),
                |state| {
                    let dt = dt();
                    state.query.each(|(position, velocity)| $body(position, velocity, dt));
                },
                |state| flecs::positions(&mut state.world),
            ),
            #[cfg(feature = "flecs")]
            Flecs.enter(
                "run, over fields",
                flecs_world(),
                move |state| {
                    state.query.run(|mut table| {
                        while table.next() {
                            let $($mut)? velocities = table.$field::<Velocity>(1);
                            over_slices(table.field_mut::<Position>(0).as_mut_slice(), velocities.$as_slice());
                        }
                    })
                },
                |state| flecs::positions(&mut state.world),
            ),
            Sparsey.enter(
                "for_each on a group",
                sparsey_world(),
                |world| {
                    let dt = dt();
                    world.for_each::<(&mut Position, &$($mut)? Velocity)>(|(position, velocity)| {
                        $body(position, velocity, dt)
                    });
                },
                sparsey_positions,
            ),
            Sparsey.enter(
                "slices of a group",
                sparsey_world(),
                move |world| {
                    let mut query = world.query_all::<(&mut Position, &$($mut)? Velocity)>();
                    let (positions, velocities) = query.slice().unwrap();
                    over_slices(positions, velocities);
                },
                sparsey_positions,
            ),
            Shipyard.enter(
                "for_each",
                shipyard_world(),
                |world| {
                    world.run(|mut positions: ViewMut<Position>, $($mut)? velocities: $View<Velocity>| {
                        let (dt, pairs) = (dt(), (&mut positions, &$($mut)? velocities).iter());
                        pairs.for_each(|(position, velocity)| $body(position, velocity, dt));
                    })
                },
                shipyard_positions,
            ),
            Shipyard.enter(
                "two storages zipped, trusting their order",
                shipyard_world(),
                |world| {
                    world.run(|mut positions: ViewMut<Position>, $($mut)? velocities: $View<Velocity>| {
                        let (dt, pairs) = (dt(), (&mut positions).iter().zip((&$($mut)? velocities).iter()));
                        pairs.for_each(|(position, velocity)| $body(position, velocity, dt));
                    })
                },
                shipyard_positions,
            ),
        ]
    }};
}

pub fn integrating(entities: usize) -> Vec<Entrant> {
    entrants!(entities, integrate_system, integrate, [], View, field, as_slice, |column| column)
}

pub fn bouncing(entities: usize) -> Vec<Entrant> {
    entrants!(entities, bounce_system, bounce, [mut], ViewMut, field_mut, as_mut_slice, |column| {
        column.bypass_change_detection()
    })
}
