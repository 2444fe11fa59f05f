//! The data of both versions. Each version declares its own links.

use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};

use glam::Vec3;

/// Defines the components, and a checksum of them all for each library.
macro_rules! components {
    ($($(#[$doc:meta])* struct $Name:ident $(($($field:ty),*))?;)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, ecs_core::Component, bevy_ecs::component::Component)]
            pub struct $Name $(($(pub $field),*))?;
        )*

        pub fn our_digest(world: &ecs_core::World) -> u64 {
            digest([$(digest(world.query::<&$Name>().iter())),*])
        }

        pub fn bevy_digest(world: &mut bevy_ecs::world::World) -> u64 {
            digest([$(digest(world.query::<&$Name>().iter(world))),*])
        }
    };
}

components! {
    /// A unit's place in the roster.
    struct Slot(usize);
    struct Seed(u32);
    struct Team(usize);
    struct Position(Vec3);
    struct Velocity(Vec3);
    struct Heading(Vec3);
    struct Facing(Vec3);
    struct Speed(f32);
    struct Radius(f32);
    /// The low corner and the high one.
    struct Bounds(Vec3, Vec3);
    struct Visible(bool);
    struct Sprite(u32);
    struct Health(i32);
    struct Hunger(i32);
    struct Stamina(f32);
    /// Frames until it can fire.
    struct Weapon(u32);
    struct Armour(i32);
    struct Shield(i32);
    struct Mana(u32);
    struct Regeneration(i32);
    struct Flying;
    /// Frames left.
    struct Burning(u32);
    /// Frames left.
    struct Stunned(u32);
    /// Where gear sits on its unit.
    struct Offset(Vec3);
    struct HealthBar(f32);
    /// Frames until a missile strikes.
    struct Fuse(u32);
    struct Damage(i32);
    /// Frames left to a spark.
    struct Lifetime(u32);
    struct Drag(f32);
    struct Opacity(f32);
}

macro_rules! resources {
    ($($item:item)*) => {$(
        #[derive(Debug, Default, ecs_core::Resource, bevy_ecs::resource::Resource)]
        $item
    )*};
}

resources! {
    pub struct Frame(pub u32);
    pub struct Wind(pub Vec3);
    pub struct Camera(pub Vec3);
    pub struct Losses(pub [u32; 2]);
    /// Each team's total health.
    pub struct Strength(pub [i32; 2]);
}

#[derive(ecs_core::Event, bevy_ecs::message::Message)]
pub struct Died {
    pub slot: Slot,
    pub team: Team,
}

/// A sum of hashes, which does not depend on the order of the values.
pub fn digest(values: impl IntoIterator<Item = impl Debug>) -> u64 {
    let hashes = values.into_iter().map(|value| {
        let mut hasher = DefaultHasher::new();
        format!("{value:?}").hash(&mut hasher);
        hasher.finish()
    });
    hashes.fold(0, u64::wrapping_add)
}
