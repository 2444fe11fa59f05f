//! `#[entity_link]`, its options and its events.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use ecs_core::query::{Ancestors, Descendants, Sources};

use crate::*;

#[derive(Component, Debug, Default, PartialEq)]
struct Containers(
    #[entity_link] [Option<Entity>; 1],
    #[entity_link] Box<Option<Entity>>,
    #[entity_link] Vec<Entity>,
    #[entity_link] VecDeque<Entity>,
    #[entity_link] BTreeSet<Entity>,
    #[entity_link] HashSet<Entity>,
    #[entity_link] BTreeMap<Entity, u8>,
    #[entity_link] HashMap<Entity, u8>,
    #[entity_link] Vec<Waypoint<Entity>>,
    #[entity_link] ByHand,
);

#[derive(EntityLinks, Debug, PartialEq)]
struct Waypoint<T>(Entity, #[entity_link] T, #[entity_link(skip)] Entity, u8);

#[derive(Debug, Default, PartialEq)]
struct ByHand(Option<Entity>);

impl EntityLinks for ByHand {
    const SINGLE: bool = true;
    const CLEARABLE: bool = true;

    fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
        self.0.for_each_link(visit);
    }

    fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        self.0.update_links(update)
    }
}

#[derive(Component, Debug, PartialEq)]
enum Tie {
    Cleared(#[entity_link(on_dead = clear, policy = check_source_and_targets)] Option<Entity>),
    Removed(#[entity_link(on_dead = remove)] Option<Entity>),
    Despawned(#[entity_link(on_dead = despawn)] Entity),
    Kept(
        #[entity_link(policy = check_source)] Entity,
        #[entity_link(policy = skip)] Entity,
        #[entity_link(skip)] Entity,
    ),
}

#[derive(Component)]
struct Follows(#[entity_link(acyclic, exclusive)] Entity);

#[derive(Component)]
struct Turret {
    #[entity_link]
    target: Option<Entity>,
}

#[derive(Resource)]
struct Selected(#[entity_link] Option<Entity>, #[entity_link(skip)] Entity);

#[derive(Resource)]
struct Camera(#[entity_link(on_dead = remove, policy = check_source_and_targets)] Entity);

#[test]
fn every_container_drops_the_dead() -> Outcome {
    let mut world = World::new();
    let e = world.spawn(());
    let holder = world.spawn(Containers(
        [Some(e)],
        Box::new(Some(e)),
        [e].into(),
        [e].into(),
        [e].into(),
        [e].into(),
        [(e, 0)].into(),
        [(e, 0)].into(),
        vec![Waypoint(e, e, e, 0)],
        ByHand(Some(e)),
    ));
    world.despawn(e)?;
    assert_eq!(world.get(holder), Some(&Containers::default()));
    Ok(())
}

#[test]
fn a_death_does_what_the_options_say() -> Outcome {
    let mut world = World::new();
    let e = world.spawn(());
    let ties = [Tie::Cleared(Some(e)), Tie::Removed(Some(e)), Tie::Despawned(e), Tie::Kept(e, e, e)];
    let [cleared, removed, despawned, kept] = ties.map(|tie| world.spawn(tie));
    world.insert_resource(Selected(Some(e), e));
    world.insert_resource(Camera(e));
    world.despawn(e)?;
    assert_eq!((world.get(cleared), world.get(kept)), (Some(&Tie::Cleared(None)), Some(&Tie::Kept(e, e, e))));
    assert!(world.is_alive(removed) && !world.has::<Tie>(removed) && !world.is_alive(despawned));
    assert!(world.resource::<Selected>().unwrap().0.is_none() && world.resource::<Camera>().is_none());
    Ok(())
}

#[test]
fn the_other_side_is_kept() {
    let mut world = World::new();
    let root = world.spawn(());
    let child = world.spawn((ChildOf(root), Follows(root)));
    let leaf = world.spawn((ChildOf(child), Follows(root)));
    assert!(!world.has::<Follows>(child) && world.insert(root, Follows(leaf)).is_err());
    is::<Entity>(world.get::<ChildOf>(leaf).unwrap().0, child);

    let (all, by_field): (Sources<'_>, Sources<'_>) =
        (world.sources::<ChildOf>(root), world.sources_by::<ChildOf>(root, "0"));
    let (down, up): (Descendants<'_>, Ancestors<'_>) =
        (world.descendants::<ChildOf>(root), world.ancestors::<ChildOf>(leaf));
    gives::<Entity>(all.chain(by_field), &[child, child]);
    gives::<Entity>(down.chain(up), &[child, leaf, child, root]);
}

#[test]
fn a_link_announces_its_changes() -> Outcome {
    #[observer(field = target)]
    fn watch(event: &OnLink<Turret>, mut log: ResMut<Log>) {
        let OnLink { source, field, change, .. } = *event;
        let (_, field, change): (Entity, &'static str, LinkChange) = (source, field, change);
        // With no `_` and no `..`: these are all that there will ever be.
        log.add(match change {
            LinkChange::Established { target } => format!("{field}+{}", Entity::slot(target)),
            LinkChange::Changed { old, new } => format!("{}>{}", Entity::slot(old), Entity::slot(new)),
            LinkChange::TargetDead { target } => format!("dead{}", Entity::slot(target)),
            LinkChange::Killed { target } => format!("killed{}", Entity::slot(target)),
        });
    }
    let mut world = logging_world();
    world.observe::<watch>();
    let (first, second) = (world.spawn(()), world.spawn(()));
    let turret = world.spawn(Turret { target: Some(first) });
    world.get_mut::<Turret>(turret).unwrap().target = Some(second);
    world.update()?;
    world.despawn(second)?;
    world.insert(turret, Turret { target: Some(first) })?;
    world.despawn(turret)?;
    assert_eq!(logged(&mut world), "target+0 0>1 dead1 target+0 killed0");
    Ok(())
}
