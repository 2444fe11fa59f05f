//! Families: the living and the dead, a quest that opens and closes, and finding entities by value.
//!
//! `cargo run --example quest`

use std::time::Duration;

use ecs_core::prelude::*;

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(unique)]
struct Name(&'static str);

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(index)]
enum Team {
    Red,
    Blue,
}

/// A unique unit struct is a tag.
#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(unique)]
struct Leader;

#[derive(Component)]
#[component(tracked)]
struct Health(i32);

#[derive(Component)]
struct Poison(i32);

#[derive(Component)]
struct Key;

#[derive(Component)]
struct Torch;

#[derive(Component)]
struct Lantern;

#[derive(Component)]
struct Cursed;

#[derive(Family)]
#[family(filter = |health: &Health| health.0 > 0)]
struct Living;

#[derive(Family)]
#[family(filter = |health: &Health| health.0 <= 0)]
struct Dead;

/// The quest opens to whoever has the key, a light of either kind, and no curse.
#[derive(Family)]
#[family(all(Key), any(Torch, Lantern), none(Cursed))]
struct Worthy;

/// A plain write is all that it takes to move an entity from one family to the other.
#[system(filter = In<Living>)]
fn sicken(health: &mut Health, poison: &Poison) {
    health.0 -= poison.0;
}

fn anyone_hurt(hurt: Query<(), Changed<Health>>) -> bool {
    !hurt.is_empty()
}

#[system(stage = Last, run_if = anyone_hurt)]
fn report(living: Members<Living>, dead: Members<Dead>, names: Query<&Name>, time: Res<Time>) {
    let list = |members: &mut dyn Iterator<Item = Entity>| {
        let names: Vec<_> = members.filter_map(|member| Some(names.get(member).ok()?.0)).collect();
        if names.is_empty() { "nobody".to_owned() } else { names.join(", ") }
    };
    println!("Turn {}: living {}; dead {}.", time.frame(), list(&mut living.iter()), list(&mut dead.iter()));
}

#[observer]
fn fall(event: &OnEnter<Dead>, names: Query<&Name>) -> Result<(), Error> {
    println!("{} falls.", names.get(event.entity)?.0);
    Ok(())
}

#[observer]
fn open(event: &OnEnter<Worthy>, names: Query<&Name>) -> Result<(), Error> {
    println!("{} may enter the crypt.", names.get(event.entity)?.0);
    Ok(())
}

#[observer]
fn close(event: &OnExit<Worthy>, names: Query<&Name>) -> Result<(), Error> {
    println!("The crypt closes to {}.", names.get(event.entity)?.0);
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let mut schedule = Schedule::discover(&mut world, module_path!())?;
    debug_assert_eq!(schedule.warnings(), Vec::<String>::new());
    let ada = world.spawn((Name("Ada"), Team::Red, Leader, Health(10), Key));
    world.spawn((Name("Bob"), Team::Red, Health(5), Poison(3)));
    world.spawn((Name("Cy"), Team::Blue, Health(10), Key, Lantern, Cursed));

    // Nobody is hurt in the third turn, so it has no report.
    for _ in 0..3 {
        schedule.run(&mut world, Duration::from_secs(1))?;
    }

    world.insert(ada, Torch)?;
    println!("The curse on Cy is lifted.");
    world.remove::<Cursed>(world.find(&Name("Cy")).expect("Cy was spawned"))?;
    println!("Ada hides the key.");
    world.disable::<Key>(ada)?;

    let leader = world.find(&Leader).and_then(|leader| world.get::<Name>(leader)).map_or("nobody", |name| name.0);
    println!("The leader is {leader}, and the Red team has {}.", world.lookup(&Team::Red).len());
    world.update()
}
