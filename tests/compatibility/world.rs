//! Entities, bundles, builders and resources.

use ecs_core::{ComponentInfo, EntitiesIter, InspectedComponent, InspectedLink, Inspection, Stats};

use crate::*;

#[derive(Bundle)]
struct Body<T: Component> {
    position: Position,
    extra: T,
}

#[test]
fn an_entity_is_eight_bytes() {
    const BITS: u64 = Entity::DANGLING.to_bits();
    const PARTS: (Option<Entity>, u32, u32) =
        (Entity::from_bits(BITS), Entity::DANGLING.slot(), Entity::DANGLING.generation());
    let mut world = World::default();
    let (first, second): (Entity, Entity) = (world.spawn(()), world.spawn(()));
    assert_eq!((size_of::<Entity>(), size_of::<Option<Entity>>(), PARTS.0), (8, 8, Some(Entity::DANGLING)));
    assert_eq!((second.slot(), second.generation(), second.to_string()), (1, 1, "1v1".to_owned()));
    assert_eq!(
        (second.to_bits(), Entity::from_bits(1 << 32 | 1), Entity::from_bits(0)),
        (1 << 32 | 1, Some(second), None)
    );
    assert!(first < second && !world.is_alive(Entity::DANGLING));
}

#[test]
fn components_come_and_go() -> Outcome {
    let mut world = World::new();
    let entity = world.spawn((Body { position: Position::default(), extra: Health(1) }, ()));
    is::<Option<&Health>>(world.get::<Health>(entity), Some(&Health(1)));
    is::<Option<&mut Health>>(world.get_mut::<Health>(entity), Some(&mut Health(1)));
    is::<Outcome<Health>>(world.exchange::<Health>(entity, Frozen), Ok(Health(1)));
    is::<Outcome<Frozen>>(world.remove::<Frozen>(entity), Ok(Frozen));
    is::<Outcome>(world.insert(entity, (Health(2), Frozen)), Ok(()));
    is::<Outcome<(Health, Frozen)>>(world.remove_bundle::<(Health, Frozen)>(entity), Ok((Health(2), Frozen)));
    gives::<&'static ComponentInfo>(world.components(entity)?, &[ComponentInfo::of::<Position>()]);

    is::<Outcome>(world.disable::<Position>(entity), Ok(()));
    is::<(bool, bool)>((world.has::<Position>(entity), world.is_enabled::<Position>(entity)), (true, false));
    is::<Outcome>(world.enable::<Position>(entity), Ok(()));
    is::<Outcome>(world.remove_by_name(entity, "Position"), Ok(()));
    is::<Outcome>(world.despawn(entity), Ok(()));
    is::<(bool, usize, bool)>((world.is_alive(entity), world.len(), world.is_empty()), (false, 0, true));
    Ok(())
}

#[test]
fn removals_can_wait() -> Outcome {
    let mut world = World::new();
    let spawned: Outcome<Entity> = world.try_spawn(Frozen);
    let (thawed, doomed) = (spawned?, world.spawn(()));
    let ((), ()) = (world.remove_later::<Frozen>(thawed), world.despawn_later(doomed));
    assert!(world.has::<Frozen>(thawed) && world.is_alive(doomed));
    is::<Outcome>(world.update(), Ok(()));
    assert!(!world.has::<Frozen>(thawed) && !world.is_alive(doomed));
    let () = world.clear();
    assert!(world.is_empty());
    Ok(())
}

#[test]
fn a_batch_lists_its_entities() -> Outcome {
    let mut world = World::new();
    let batch: Entities = world.spawn_batch((0..3).map(Health));
    let borrowed: EntitiesIter<'_> = batch.iter();
    let all: Vec<Entity> = borrowed.collect();
    is::<(usize, bool, Option<Entity>)>((batch.len(), batch.is_empty(), batch.get(1)), (3, false, Some(all[1])));
    gives::<Entity>((&batch).into_iter(), &all);
    gives::<Entity>(batch.rev(), &[all[2], all[1], all[0]]);
    let tried: Outcome<Entities> = world.try_spawn_batch([Frozen]);
    assert_eq!((tried?.count(), world.len()), (1, 4));
    Ok(())
}

#[test]
fn a_builder_is_an_entity_outside_a_world() -> Outcome {
    let mut builder: EntityBuilder = EntityBuilder::new().with(Health(1));
    let () = builder.insert(Frozen);
    is::<Option<&mut Health>>(builder.get_mut::<Health>(), Some(&mut Health(1)));
    is::<Option<Frozen>>(builder.remove::<Frozen>(), Some(Frozen));
    is::<(bool, Outcome)>((builder.has::<Frozen>(), builder.check()), (false, Ok(())));
    gives::<&'static ComponentInfo>(builder.components(), &[ComponentInfo::of::<Health>()]);

    let mut world = World::new();
    let spawned: Outcome<Entity> = world.spawn_built(builder);
    let taken: Outcome<EntityBuilder> = world.take(spawned?);
    is::<Option<&Health>>(taken?.get::<Health>(), Some(&Health(1)));
    Ok(())
}

#[test]
fn a_world_has_a_resource_once() {
    let mut world = World::new();
    let () = world.insert_resource(Score(1));
    is::<Option<&Score>>(world.resource::<Score>(), Some(&Score(1)));
    is::<Option<&mut Score>>(world.resource_mut::<Score>(), Some(&mut Score(1)));
    is::<Outcome<i32>>(world.resource_scope::<Score, i32>(|_: &mut World, score: &mut Score| score.0), Ok(1));
    is::<Option<Score>>(world.remove_resource::<Score>(), Some(Score(1)));
}

#[test]
fn a_world_can_be_inspected() -> Outcome {
    let mut world = World::new();
    world.track_family::<Dying>();
    let parent = world.spawn(Health(0));
    let child = world.spawn(ChildOf(parent));

    let Inspection { entity, components, links, linked_from, families, .. } = world.inspect(parent)?;
    is::<(Entity, Vec<InspectedLink>, Vec<String>)>((entity, links, families), (parent, vec![], vec!["Dying".into()]));
    let (components, linked_from): (Vec<InspectedComponent>, Vec<InspectedLink>) = (components, linked_from);
    let InspectedComponent { info, value, enabled, .. } = components[0].clone();
    is::<&'static ComponentInfo>(info, ComponentInfo::of::<Health>());
    is::<(Option<String>, bool)>((value, enabled), (Some("Health(0)".into()), true));
    let InspectedLink { component, field, other, .. } = linked_from[0].clone();
    is::<(&'static ComponentInfo, &'static str, Entity)>(
        (component, field, other),
        (ComponentInfo::of::<ChildOf>(), "0", child),
    );

    let Stats { entities, tables, components, component_bytes, resources, families, observers, queued_events, .. } =
        world.stats();
    let (_, components): ([usize; 3], Vec<(&'static ComponentInfo, usize)>) =
        ([tables, component_bytes, resources], components);
    is::<[usize; 4]>([entities, families, observers, queued_events], [2, 1, 0, 0]);
    assert!(components.contains(&(info, 1)));
    Ok(())
}
