use super::*;

fn nearest(world: &World, entity: Entity) -> Option<i32> {
    world.query::<Nearest<ChildOf, &Health>>().get(entity).ok().map(|health| health.0)
}

#[test]
fn it_is_the_closest_ancestor_that_matches_and_never_the_entity_itself() {
    let mut world = World::new();
    let all = chain(&mut world, 5, false);
    world.insert(all[0], Health(1)).unwrap();
    world.insert(all[2], Health(-3)).unwrap();
    let found = |world: &World| all.iter().map(|&entity| nearest(world, entity).unwrap_or(0)).collect::<Vec<_>>();
    assert_eq!(found(&world), [0, 1, 1, -3, -3]);
    assert_eq!(world.query::<Nearest<ChildOf, &Health, Without<ChildOf>>>().get(all[4]).unwrap().0, 1);
    world.disable_entity(all[2]).unwrap();
    assert_eq!(found(&world), [0, 1, 0, 1, 1]);
    world.disable::<ChildOf>(all[1]).unwrap();
    assert_eq!(found(&world), [0; 5]);
}

#[test]
fn it_climbs_past_ancestors_whose_values_or_links_do_not_match() {
    let mut world = World::new();
    let (all, alien) = (chain(&mut world, 40, false), world.spawn(Health(9)));
    world.insert(all[0], (Health(-1), aiming_at(alien))).unwrap();
    world.insert(all[20], (Health(5), Turret { target: None, mount: None })).unwrap();
    assert_eq!(world.query::<Nearest<ChildOf, &Health, In<Dying>>>().get(all[39]).unwrap().0, -1);
    assert_eq!(world.query::<Nearest<ChildOf, Via<AimsAt, &Health>>>().get(all[39]).unwrap().0, 9);
}

/// Climbing the whole chain for each entity would take hours.
#[test]
fn a_deep_chain_is_climbed_once_and_afresh_for_each_use() {
    #[system(manual)]
    fn pay(a: &A, mut lord: Nearest<ChildOf, &mut Health>) {
        lord.0 += a.0;
    }
    for children_first in [false, true] {
        let mut world = World::new();
        let (all, mut game) = (chain(&mut world, DEEP, children_first), schedule::<pay>(&mut world));
        assert_eq!(world.query::<Nearest<ChildOf, &Health>>().count(), 0);
        world.insert(all[0], Health(0)).unwrap();
        game.run(&mut world, FRAME).unwrap();
        world.insert(all[10], Health(0)).unwrap();
        game.run(&mut world, FRAME).unwrap();
        assert_eq!(
            [nearest(&world, all[10]), nearest(&world, all[DEEP - 1])],
            [Some(DEEP as i32 + 9), Some(DEEP as i32 - 11)]
        );
    }
}
