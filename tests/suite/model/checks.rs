//! The naive model: every answer is worked out by looking at every entity.

use std::collections::BTreeSet;

use ecs_core::prelude::*;

use super::cast::*;

fn living(world: &World) -> BTreeSet<Entity> {
    world.query::<Entity>().iter().collect()
}

fn scan_links(world: &World) -> BTreeSet<OpenLink> {
    let mut links = BTreeSet::new();
    for source in living(world) {
        let mut add = |component, field, targets: &[Entity]| {
            links.extend(targets.iter().map(|&target| (component, source, field, target)))
        };
        if let Some(eyes) = world.get::<Eyes>(source) {
            add(name::<Eyes>(), "target", eyes.target.as_slice());
            add(name::<Eyes>(), "seen", &eyes.seen);
            add(name::<Eyes>(), "host", eyes.host.as_slice());
        }
        add(name::<Leash>(), "0", world.get::<Leash>(source).map(|leash| leash.0).as_slice());
        add(name::<Spouse>(), "0", world.get::<Spouse>(source).and_then(|spouse| spouse.0).as_slice());
        add(name::<ChildOf>(), "0", world.get::<ChildOf>(source).map(|parent| parent.0).as_slice());
    }
    links
}

fn enabled<T: Component>(world: &World, entity: Entity) -> Option<&T> {
    world.get(entity).filter(|_| world.is_enabled::<T>(entity))
}

fn scan(world: &World, is_wanted: impl Fn(Entity) -> bool) -> Vec<Entity> {
    living(world).into_iter().filter(|&entity| is_wanted(entity)).collect()
}

fn scan_spent(world: &World) -> Vec<Entity> {
    scan(world, |entity| {
        !world.has::<Collar>(entity) && enabled::<Vigour>(world, entity).is_some_and(|vigour| vigour.0 <= 0)
    })
}

fn scan_content(world: &World) -> Vec<Entity> {
    scan(world, |entity| {
        let is_married = enabled::<Spouse>(world, entity).is_some_and(|spouse| spouse.0.is_some());
        (world.has::<Clan>(entity) || world.is_enabled::<Vigour>(entity))
            && enabled::<Eyes>(world, entity).is_some_and(|eyes| eyes.target.is_none() || is_married)
    })
}

fn sorted(entities: impl Iterator<Item = Entity>) -> Vec<Entity> {
    let mut entities: Vec<_> = entities.collect();
    entities.sort();
    entities
}

fn check_sources<C: Component>(world: &World, links: &BTreeSet<OpenLink>) {
    for target in living(world) {
        let mut scanned: Vec<_> =
            links.iter().filter(|link| link.3 == target && link.0 == name::<C>()).map(|link| link.1).collect();
        scanned.dedup();
        assert_eq!(sorted(world.sources::<C>(target)), scanned, "{} to {target}", name::<C>());
    }
}

pub fn derived_state_equals_a_scan(world: &World) {
    let links = scan_links(world);
    for check in [check_sources::<Eyes>, check_sources::<Leash>, check_sources::<Spouse>, check_sources::<ChildOf>] {
        check(world, &links);
    }
    assert_eq!(world.members::<Spent>().collect::<Vec<_>>(), scan_spent(world));
    assert_eq!(world.members::<Content>().collect::<Vec<_>>(), scan_content(world));
    assert_eq!(sorted(world.query::<Entity>().filtered::<In<Spent>>().into_iter()), scan_spent(world));
    assert_eq!(
        sorted(world.query::<Entity>().filtered::<With<Eyes>>().into_iter()),
        scan(world, |entity| world.is_enabled::<Eyes>(entity))
    );
    for clan in (0..3).map(Clan) {
        assert_eq!(world.lookup(&clan).collect::<Vec<_>>(), scan(world, |entity| world.get(entity) == Some(&clan)));
    }
}

/// Reads no derived state, so that it can run in a history that must not.
pub fn nothing_dangles_and_all_is_announced(world: &World) {
    let (links, journal) = (scan_links(world), world.resource::<Journal>().unwrap());
    assert!(links.iter().all(|link| world.is_alive(link.3)), "{links:?}");
    assert_eq!(journal.open, links);

    let spouses: Vec<_> = links.iter().filter(|link| link.0 == name::<Spouse>()).map(|link| link.3).collect();
    assert_eq!(spouses.iter().collect::<BTreeSet<_>>().len(), spouses.len());
    for entity in living(world) {
        let parents = std::iter::successors(Some(entity), |&child| world.get::<ChildOf>(child).map(|parent| parent.0));
        assert!(parents.take(world.len() + 1).count() <= world.len());
        assert!(!world.has::<Collar>(entity) || world.has::<Leash>(entity));
    }

    let families = [(name::<Spent>(), scan_spent(world)), (name::<Content>(), scan_content(world))];
    let inside =
        families.into_iter().flat_map(|(family, members)| members.into_iter().map(move |member| (family, member)));
    assert_eq!(journal.inside, inside.collect());
}

pub fn link_order(world: &World) -> Vec<String> {
    living(world).into_iter().map(|target| format!("{:?}", world.sources::<Eyes>(target).collect::<Vec<_>>())).collect()
}
