use ecs_core::prelude::*;

#[derive(Component)]
struct Player;

#[derive(Component, Default)]
struct Tagged<T: 'static>(std::marker::PhantomData<T>);

#[derive(Archetype)]
struct Unit<'a: 'static> {
    tag: Tagged<&'a str>,
}

fn main() {}
