//! The things that a random history does.

use ecs_core::prelude::*;

use super::cast::*;

pub fn write(
    (eyes, leash, vigour): (Option<&mut Eyes>, Option<&mut Leash>, Option<&mut Vigour>),
    living: &[Entity],
    dice: &mut Dice,
) {
    let other = dice.entity(living);
    match (dice.below(9), eyes, leash, vigour) {
        (0 | 1, Some(eyes), ..) => eyes.target = Some(other),
        (2, Some(eyes), ..) => (eyes.target, _) = (None, eyes.seen.pop()),
        (3 | 4, Some(eyes), ..) => eyes.seen.push(other),
        (5, Some(eyes), ..) => eyes.host = (dice.below(4) == 0).then_some(other),
        (6, _, Some(leash), _) => leash.0 = other,
        (.., Some(vigour)) => vigour.0 = 1 - vigour.0,
        _ => {}
    }
}

fn newcomer(living: &[Entity], dice: &mut Dice) -> EntityBuilder {
    let eyes =
        Eyes { target: Some(dice.entity(living)), seen: vec![dice.entity(living), dice.entity(living)], host: None };
    let builder = EntityBuilder::new().with(eyes);
    match dice.below(4) {
        0 => builder.with(Leash(dice.entity(living))),
        1 => builder.with((ChildOf(dice.entity(living)), Clan(dice.below(3)))),
        _ => builder.with((Vigour(dice.below(2) as i32), Spouse(Some(dice.entity(living))))),
    }
}

/// A structural change, which may well be refused.
fn reshape(world: &mut World, entity: Entity, other: Entity, choice: usize) -> Result<(), Error> {
    match choice % 14 {
        0 => world.insert(entity, Eyes { target: Some(other), ..Eyes::default() }),
        1 => world.insert(entity, (Leash(other), Collar)),
        2 => world.insert(entity, ChildOf(other)),
        3 | 4 => world.insert(entity, Spouse(Some(other))),
        5 => world.insert(entity, (Clan(choice % 3), Vigour(choice as i32 % 2))),
        6 => world.exchange::<Eyes>(entity, Eyes { seen: vec![other], ..Eyes::default() }).map(drop),
        7 => world.remove::<Eyes>(entity).map(drop),
        8 => world.remove::<Collar>(entity).map(drop),
        9 => world.remove_bundle::<(ChildOf, Clan)>(entity).map(drop),
        10 => world.disable::<Vigour>(entity),
        11 => world.enable::<Vigour>(entity),
        12 => world.disable::<Eyes>(entity),
        _ => world.enable::<Eyes>(entity),
    }
}

pub fn command(commands: &mut Commands, mut living: Vec<Entity>, dice: &mut Dice) {
    if dice.below(3) == 0 {
        living.push(commands.spawn_built(newcomer(&living, dice)));
    }
    let (entity, other, choice) = (dice.entity(&living), dice.entity(&living), dice.below(84));
    match dice.below(4) {
        0 => commands.despawn(entity),
        _ => commands.queue(move |world| _ = reshape(world, entity, other, choice)),
    }
}

#[derive(Resource)]
#[resource(transient)]
struct Seed(u64);

/// Queues commands, and links by plain writes to entities that are still pending or never will be alive.
#[system(manual)]
fn frame(seed: Res<Seed>, all: Query<Entity>, mut eyes: Query<&mut Eyes>, mut commands: Commands) {
    let (living, dice) = (all.iter().collect::<Vec<_>>(), &mut Dice(seed.0));
    for _ in 0..3 {
        command(&mut commands, living.clone(), dice);
        if let Ok(eyes) = eyes.get_mut(dice.entity(&living)) {
            eyes.target = Some(if dice.below(4) == 0 { commands.try_spawn(Collar) } else { commands.spawn(Clan(0)) });
        }
    }
}

/// Takes a step, and tells whether it ended with a sync.
pub fn take_one(world: &mut World, dice: &mut Dice) -> bool {
    let living: Vec<_> = world.query::<Entity>().iter().collect();
    let (entity, other) = (dice.entity(&living), dice.entity(&living));
    let expect_only_refusals = |result: Result<(), Error>| {
        let text = result.err().map(|error| error.to_string()).unwrap_or_default();
        assert!(!text.contains("chain of observers"), "{text}");
        true
    };
    match dice.below(if living.len() > 24 { 22 } else { 27 }) {
        0..6 => world
            .query_mut::<(Option<&mut Eyes>, Option<&mut Leash>, Option<&mut Vigour>)>()
            .get_mut(entity)
            .into_iter()
            .for_each(|row| write(row, &living, dice)),
        6 | 7 => write((world.get_mut(entity), None, None), &living, dice),
        8 => world
            .query_mut::<(&mut Eyes, Option<&mut Vigour>)>()
            .for_each(|(eyes, vigour)| write((Some(eyes), None, vigour), &living, dice)),
        9..16 => _ = reshape(world, entity, other, dice.below(84)),
        16 | 17 => return world.despawn(entity).is_ok(),
        18 => return world.take(entity).is_ok(),
        19 => world.remove_later::<Leash>(entity),
        20 => return expect_only_refusals(world.update()),
        21 => {
            world.insert_resource(Seed(dice.below(1 << 30) as u64));
            return expect_only_refusals(world.run_system::<frame>());
        }
        _ => _ = world.spawn_built(newcomer(&living, dice)),
    }
    false
}
