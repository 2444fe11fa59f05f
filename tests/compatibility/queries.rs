//! Query data, filters and methods.

use ecs_core::query::{Chunk, Chunks, ChunksMut, Item, Iter, IterMut, SharedChunk, SharedItem};

use crate::*;

#[derive(QueryData)]
struct Patient<'a> {
    entity: Entity,
    health: &'a mut Health,
    position: Option<&'a Position>,
    frozen: Has<Frozen>,
}

/// A healthy entity with a position, and a dying one that is frozen.
fn pair() -> (World, Entity, Entity) {
    let mut world = World::new();
    let (well, ill) = (world.spawn((Health(5), Position::default())), world.spawn((Health(0), Frozen)));
    (world, well, ill)
}

#[test]
fn a_query_reads() {
    let (world, well, ill) = pair();
    let query: Query<'_, (Entity, &Health, Option<&Frozen>, Has<Position>)> = world.query();
    gives::<(Entity, &Health, Option<&Frozen>, bool)>(
        query.iter(),
        &[(well, &Health(5), None, true), (ill, &Health(0), Some(&Frozen), false)],
    );
    is::<(usize, bool, bool)>((query.count(), query.is_empty(), query.contains(ill)), (2, false, true));

    // What is only read outlives the query.
    let frozen: Query<'_, &Health, With<Frozen>> = world.query::<&Health>().filtered::<With<Frozen>>();
    let (got, single) = (world.query::<&Health>().get(well), frozen.single());
    is::<[Outcome<&Health>; 2]>([got, single], [Ok(&Health(5)), Ok(&Health(0))]);
    let rows: Iter<'_, '_, &Health> = frozen.iter();
    let chunks: Chunks<'_, '_, &Health> = frozen.chunks();
    gives::<SharedItem<'_, '_, &Health>>(rows, &[&Health(0)]);
    gives::<SharedChunk<'_, '_, &Health>>(chunks, &[&[Health(0)][..]]);
    let _: Query<'_, &Health, (With<Frozen>, Without<Position>)> = frozen.filtered::<Without<Position>>();
}

#[test]
fn a_query_writes() -> Outcome {
    let (mut world, well, ill) = pair();
    let mut query: Query<'_, &mut Health, ()> = world.query_mut::<&mut Health>();
    let rows: IterMut<'_, &mut Health> = query.iter_mut();
    rows.for_each(|health: Item<'_, &mut Health>| health.0 += 1);
    let chunks: ChunksMut<'_, &mut Health> = query.chunks_mut();
    chunks.for_each(|chunk: Chunk<'_, &mut Health>| <[Health]>::fill(&mut chunk[1..], Health(0)));
    let () = query.for_each(|health: &mut Health| health.0 += 1);
    let () = query.par_for_each(|health: &mut Health| health.0 += 1);
    for health in &mut query {
        health.0 += 1;
    }
    gives::<&Health>((&query).into_iter(), &[&Health(9), &Health(4)]);
    is::<Outcome<&Health>>(query.get(ill), Ok(&Health(4)));
    is::<Outcome<&mut Health>>(query.get_mut(ill), Ok(&mut Health(4)));
    is::<Outcome<[&mut Health; 2]>>(query.get_many_mut([ill, well]), Ok([&mut Health(4), &mut Health(9)]));
    let shorter: Query<'_, &mut Health> = query.reborrow();
    is::<Outcome<&mut Health>>(shorter.filtered::<With<Frozen>>().single_mut(), Ok(&mut Health(4)));
    gives::<&mut Health>(query.into_iter(), &[&mut Health(9), &mut Health(4)]);
    Ok(())
}

#[test]
fn data_can_be_named_and_sliced() {
    let (mut world, well, ill) = pair();
    for Patient { entity, health, position, frozen } in world.query_mut::<Patient>() {
        assert_eq!((*frozen, position.is_some()), (entity == ill, entity == well));
        health.0 = 1;
    }
    let mut patients = world.query_mut::<Patient>();
    gives::<&Health>(patients.iter().map(|patient| patient.health), &[&Health(1); 2]);
    gives::<&mut [Health]>(patients.chunks_mut().map(|chunk| chunk.health), &[&mut [Health(1)], &mut [Health(1)]]);
    let query = world.query::<(Entity, Option<&Frozen>, Has<Frozen>)>();
    gives::<(&[Entity], Option<&[Frozen]>, bool)>(
        query.chunks(),
        &[(&[well], None, false), (&[ill], Some(&[Frozen]), true)],
    );
    assert!(*Has::<Frozen>::from(true));
}

#[test]
fn filters_narrow() -> Outcome {
    fn passing<F: QueryFilter>(world: &World) -> Vec<Entity> {
        world.query::<Entity>().filtered::<F>().into_iter().collect()
    }
    let (mut world, well, ill) = pair();
    assert_eq!(passing::<(Added<Health>, Or<(With<Position>, In<Dying>)>)>(&world), [well, ill]);
    world.update()?;
    world.disable::<Frozen>(ill)?;
    assert_eq!((passing::<Without<Frozen>>(&world), passing::<Disabled<Frozen>>(&world)), (vec![well], vec![ill]));
    for health in world.query_mut::<Mut<Health>>() {
        let mut health: Mut<'_, Health> = health;
        if health.0 == 0 {
            health.0 = 1;
            is::<&mut Health>(health.into_inner(), &mut Health(1));
        }
    }
    assert_eq!((passing::<Changed<Health>>(&world), passing::<Added<Health>>(&world)), (vec![ill], vec![]));
    Ok(())
}

#[test]
fn tuples_have_up_to_sixteen_parts() {
    type Sixteen<T> = (T, T, T, T, T, T, T, T, T, T, T, T, T, T, T, T);
    let mut world = World::new();
    world.spawn(((), (), (), (), (), (), (), (), (), (), (), (), (), (), (), Frozen));
    assert_eq!(world.query::<Sixteen<&Frozen>>().filtered::<Sixteen<With<Frozen>>>().count(), 1);
    assert_eq!(world.query::<Entity>().filtered::<Or<Sixteen<With<Frozen>>>>().count(), 1);
    assert!(Schedule::builder().with::<Sixteen<()>>().build(&mut world).is_ok());
}
