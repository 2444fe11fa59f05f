//! Links that never dangle: a component that goes with its target, a turret that retargets, and a
//! ship that takes its crew with it.
//!
//! `cargo run --example fleet`

use std::time::Duration;

use ecs_core::prelude::*;

#[derive(Component)]
struct Name(&'static str);

#[derive(Component)]
struct Hostile;

#[derive(Component)]
struct Scale(f32);

/// A bare `Entity` cannot be emptied, so the whole component goes when the target dies.
#[derive(Component)]
#[required(Scale = Scale(1.0))]
struct InheritScale {
    #[entity_link]
    target: Entity,
}

/// An `Option` is emptied.
#[derive(Component)]
struct Turret {
    #[entity_link]
    target: Option<Entity>,
}

#[system]
fn inherit(scale: &mut Scale, link: &InheritScale, others: Query<&Scale, Without<InheritScale>>) -> Result<(), Error> {
    // The target is alive, or this component would not be here.
    scale.0 = others.get(link.target)?.0;
    Ok(())
}

#[observer(field = target)]
fn retarget(
    event: &OnLink<Turret>,
    mut turrets: Query<&mut Turret>,
    hostiles: Query<(Entity, &Name), With<Hostile>>,
) -> Result<(), Error> {
    match (event.change, hostiles.iter().next()) {
        (LinkChange::TargetDead { .. }, Some((next, Name(name)))) => {
            println!("The turret turns to {name}.");
            turrets.get_mut(event.source)?.target = Some(next);
        }
        (LinkChange::TargetDead { .. }, None) => println!("The turret has nothing left to shoot."),
        _ => {}
    }
    Ok(())
}

#[observer]
fn mourn(event: &OnRemove<Name>, names: Query<&Name>) -> Result<(), Error> {
    println!("{} is destroyed.", names.get(event.entity)?.0);
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let mut schedule = Schedule::discover(&mut world, module_path!())?;
    debug_assert_eq!(schedule.warnings(), Vec::<String>::new());

    let raider = world.spawn((Name("Raider"), Hostile));
    let corsair = world.spawn((Name("Corsair"), Hostile, Scale(2.0)));
    world.spawn_batch(["Ada", "Bob"].map(|name| (Name(name), ChildOf(corsair))));
    let shield = world.spawn(InheritScale { target: corsair });
    world.spawn(Turret { target: Some(raider) });
    println!("The turret takes aim at Raider.");

    for ship in [raider, corsair] {
        world.despawn(ship)?;
        schedule.run(&mut world, Duration::from_millis(16))?;
        let (scale, follows) = world.query::<(&Scale, Has<InheritScale>)>().get(shield)?;
        println!("The shield has scale {} and follows Corsair: {follows}.", scale.0);
    }
    Ok(())
}
