//! Bundles that are complete, however they are put together.
#![deny(warnings)]
#![forbid(unsafe_code, unused_imports)]
#![allow(dead_code)]

use ecs_core::prelude::*;

mod parts {
    use ecs_core::prelude::*;

    #[derive(Component, Default)]
    struct Hidden;

    /// A public type whose rule names a private one.
    #[derive(Component)]
    #[required(Hidden = default)]
    pub struct Car;

    #[derive(Bundle, Default)]
    pub struct Kit {
        hidden: Hidden,
    }

    #[derive(QueryData)]
    pub struct Peek<'a> {
        pub entity: Entity,
        _hidden: &'a mut Hidden,
    }
}

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[derive(Component)]
#[required(Position = Position)]
struct Placed;

#[derive(Component, Default)]
#[required(Yang = default)]
struct Yin;

#[derive(Component, Default)]
#[required(Yin = default)]
struct Yang;

#[derive(Component)]
struct Handle<T, const N: usize = 0>(T);

#[derive(Component)]
#[required(Handle<T>)]
struct Reader<T>(std::marker::PhantomData<fn() -> T>);

/// Types that mention `Entity` without holding one.
#[derive(Component)]
struct Hooks(fn(Entity), Box<dyn Fn(Entity) + Send + Sync>, Box<[u8]>, Box<str>);

#[derive(Bundle)]
struct Partial {
    lift: Lift,
}

fn any<B: Spawnable>(world: &mut World, bundle: B) {
    world.spawn(bundle);
}

fn placed<B>(world: &mut World, bundle: B)
where
    (B, Position): Spawnable,
{
    world.spawn((bundle, Position));
}

fn give<T: Component>(world: &mut World, entity: Entity, value: T) -> Result<(), Error> {
    world.insert(entity, value)
}

#[system]
fn peek(_: parts::Peek) {}

/// Writes types that have one name and one place in the source.
macro_rules! teams {
    ($($team:ident)*) => {$(
        mod $team {
            #[derive(ecs_core::Component)]
            pub struct Member;
        }
    )*};
}
teams!(red blue);

macro_rules! local_tag {
    () => {{
        #[derive(Component)]
        struct Tag;
        Tag
    }};
}

fn main() {
    let world = &mut World::new();
    world.spawn((Lift, Placed));
    world.spawn(((), (Partial { lift: Lift }, (Position,))));
    world.spawn((parts::Car, parts::Kit::default(), Yin));
    world.spawn((Handle::<_>(1_u8), Handle::<_>(1_i8), Handle::<_, 1>(1_u8)));
    world.spawn((red::Member, blue::Member, local_tag!(), local_tag!()));
    any(world, (Lift, Position));
    placed(world, Lift);
    let car = world.spawn(parts::Car);
    give(world, car, Position).unwrap();
    world.run_system::<peek>().unwrap();
    assert!(world.query_mut::<parts::Peek>().iter_mut().any(|row| row.entity == car));
}
