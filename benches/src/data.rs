//! The components that every library stores, and the arithmetic that every one runs.

/// Defines components for all the libraries at once.
macro_rules! components {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, ecs_core::Component, bevy_ecs::component::Component, shipyard::Component)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "flecs", derive(flecs_ecs::macros::Component))]
        $item
    )*};
}
pub(crate) use components;

components! {
    pub struct Position(pub [f32; 3]);
    pub struct Velocity(pub [f32; 3]);
    pub struct Rotation( pub [f32; 3]);
    pub struct Transform(pub [[f32; 4]; 4]);
    pub struct Health(pub f32);
    /// What a visit to the entity adds to a total, so that a checksum tells which entities were visited.
    pub struct Bounty(pub u32);
}

pub type Body = (Transform, Position, Rotation, Velocity);

pub fn mover(index: usize) -> (Position, Velocity) {
    // Bounded and unrelated, so that branches on them are as hard to predict as in a game.
    let value = |salt: u32| {
        ((index as u32 ^ salt).wrapping_mul(0x9e37_79b1).rotate_left(13).wrapping_mul(0x85eb_ca6b) >> 20) as f32 / 32.0
            - 64.0
    };
    (
        Position([value(1 << 24), value(2 << 24), value(3 << 24)]),
        Velocity([value(4 << 24), value(5 << 24), value(6 << 24)]),
    )
}

/// As cheap to make as possible, so that the spawn rows time the library.
#[inline]
pub fn body(index: usize) -> Body {
    let value = index as f32;
    (Transform([[value; 4]; 4]), Position([value; 3]), Rotation([1.0; 3]), Velocity([2.0; 3]))
}

/// Healths from 0 to 99 in a random order, so that 1% of the fighters have each.
pub fn fighters(count: usize) -> Vec<(Health, Bounty)> {
    shuffled((0..count).map(|index| (Health((index % 100) as f32), Bounty(index as u32))).collect())
}

/// Takes a point of health, or starts again from 99, so that 1% of the `fighters` are at zero in every frame.
#[inline]
pub fn wear_down(health: &mut Health) {
    health.0 = if health.0 <= 0.0 { 99.0 } else { health.0 - 1.0 };
}

/// A sum of bits, which does not depend on the order of the entities.
pub fn checksum(values: impl IntoIterator<Item = f32>) -> u64 {
    values.into_iter().map(|value| u64::from(value.to_bits())).fold(0, u64::wrapping_add)
}

pub fn our_positions(world: &ecs_core::World) -> u64 {
    checksum(world.query::<&Position>().iter().flat_map(|position| position.0))
}

pub fn hecs_positions(world: &mut hecs::World) -> u64 {
    checksum(world.query_mut::<&Position>().into_iter().flat_map(|position| position.0))
}

pub fn bevy_positions(world: &mut bevy_ecs::world::World) -> u64 {
    checksum(world.query::<&Position>().iter(world).flat_map(|position| position.0))
}

pub fn sparsey_positions(world: &mut sparsey::World) -> u64 {
    plain_positions(world.borrow::<Position>().as_slice())
}

pub fn shipyard_positions(world: &mut shipyard::World) -> u64 {
    world.run(|positions: shipyard::View<Position>| plain_positions(positions.as_slice()))
}

pub fn plain_positions(positions: &[Position]) -> u64 {
    checksum(positions.iter().flat_map(|position| position.0))
}

/// A sparsey world that knows these components, in no group.
macro_rules! sparsey_world {
    ($($Component:ty),*) => { sparsey::World::builder()$(.register::<$Component>())*.build() };
}
pub(crate) use sparsey_world;

/// The same order on every run.
pub fn shuffled<T>(mut items: Vec<T>) -> Vec<T> {
    let mut seed = 0x2545_f491_4f6c_dd1d_u64;
    for last in (1..items.len()).rev() {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        items.swap(last, (seed >> 33) as usize % (last + 1));
    }
    items
}
