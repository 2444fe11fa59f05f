//! `Via`, `Nearest`, `down` and `up`, and links in tuples and in a map's values.

use std::collections::{BTreeMap, HashMap};

use crate::*;

#[derive(Component)]
struct Cannon {
    #[entity_link(name = AimsAt)]
    target: Option<Entity>,
    #[entity_link]
    mount: Entity,
}

#[test]
fn a_system_writes_through_a_named_link() -> Outcome {
    #[system]
    fn fire(position: &Position, mut victim: Via<AimsAt, &mut Health, With<Frozen>>) {
        victim.0 -= position.x
    }
    let mut world = World::new();
    let (mount, victim) = (world.spawn(Health(50)), world.spawn((Health(10), Frozen)));
    let cannons = [Some(victim), Some(mount), None].map(|target| (Cannon { target, mount }, Position { x: 3, y: 0 }));
    world.spawn_batch(cannons);
    world.run_system::<fire>()?;
    let aimed = world.query::<Option<Via<AimsAt, &Health>>>();
    let aimed: Vec<Option<Via<AimsAt, &Health>>> = aimed.iter().collect();
    gives::<&Health>(aimed.into_iter().flatten().map(Via::into_inner), &[&Health(7), &Health(50)]);
    Ok(())
}

/// A body, an arm and a hand, each spawned before its parent.
fn limb(world: &mut World) -> Outcome<[Entity; 3]> {
    let [hand, arm, body] = [1, 10, 100].map(|x| world.spawn((Position { x, y: 0 }, Health(0))));
    world.insert(hand, ChildOf(arm))?;
    world.insert(arm, ChildOf(body))?;
    Ok([body, arm, hand])
}

#[test]
fn a_system_goes_down_or_up() -> Outcome {
    #[system(down = ChildOf)]
    fn place(placed: &mut Health, offset: &Position, parent: Option<Via<ChildOf, &Health>>) {
        placed.0 = parent.map_or(0, |parent| parent.0) + offset.x;
    }
    #[system(up = ChildOf)]
    fn gather(own: &Position, mut parent: Via<ChildOf, &mut Position>) {
        parent.x += own.x;
    }
    let mut world = World::new();
    let [body, _, hand] = limb(&mut world)?;
    world.run_system::<place>()?;
    world.run_system::<gather>()?;
    assert_eq!((world.get(hand), world.get(body)), (Some(&Health(111)), Some(&Position { x: 111, y: 0 })));
    Ok(())
}

#[test]
fn a_behaviour_goes_down() -> Outcome {
    #[derive(Component)]
    struct Depth(u8);

    #[behaviour(down = ChildOf)]
    impl Depth {
        fn on_update(&mut self, parent: Option<Via<ChildOf, &Depth>>) {
            self.0 = parent.map_or(0, |parent| parent.0 + 1);
        }
    }
    let mut world = World::new();
    let parts = limb(&mut world)?;
    parts.iter().rev().try_for_each(|&part| world.insert(part, Depth(0)))?;
    Schedule::builder().with::<Depth>().build(&mut world)?.run(&mut world, SECOND)?;
    assert_eq!(parts.map(|part| world.get::<Depth>(part).unwrap().0), [0, 1, 2]);
    Ok(())
}

#[test]
fn a_query_takes_two_hops_or_climbs() -> Outcome {
    fn two_up<L: SingleLink<Holder = ChildOf>>(world: &World, entity: Entity) -> Outcome<i32> {
        Ok(world.query::<Via<L, Via<L, &Position>>>().get(entity)?.x)
    }
    #[system]
    fn inherit(health: &mut Health, frozen: Nearest<ChildOf, &Position, With<Frozen>>) {
        health.0 = frozen.x;
    }
    let mut world = World::new();
    let [body, arm, hand] = limb(&mut world)?;
    assert_eq!(two_up::<ChildOf>(&world, hand)?, 100);
    is::<Entity>(world.query::<Nearest<ChildOf, Entity>>().get(hand)?.into_inner(), arm);
    world.insert(body, Frozen)?;
    world.run_system::<inherit>()?;
    assert_eq!([body, arm, hand].map(|part| world.get::<Health>(part).unwrap().0), [0, 100, 100]);
    Ok(())
}

#[test]
fn a_tuple_or_an_entry_goes_with_its_target() -> Outcome {
    #[derive(Component, Debug, PartialEq)]
    struct Grudges(
        #[entity_link] Vec<(Entity, i32)>,
        #[entity_link] BTreeMap<u8, Entity>,
        #[entity_link] HashMap<u8, Entity>,
    );
    let mut world = World::new();
    let (dead, living) = (world.spawn(()), world.spawn(()));
    let entries = [(0, dead), (1, living)];
    let orc = world.spawn(Grudges(vec![(dead, 5), (living, 6)], entries.into(), entries.into()));
    world.despawn(dead)?;
    assert_eq!(world.get(orc), Some(&Grudges(vec![(living, 6)], [(1, living)].into(), [(1, living)].into())));
    Ok(())
}
