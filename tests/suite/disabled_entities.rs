//! Disabling an entity as a whole.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Family)]
#[family(none(Marker))]
struct Unmarked;

#[derive(Component)]
#[component(transient)]
struct Scratch;

fn visible(world: &World) -> Vec<Entity> {
    world.query::<Entity>().iter().collect()
}

#[test]
fn it_is_hidden_from_queries_and_families_and_keeps_its_row() {
    let mut world = World::new();
    let all = [1, 2, 3].map(|number| world.spawn(A(number)));
    let changes = Recorder::new(&mut world, |event: &OnExit<Unmarked>, _| (event.entity, false));
    changes.add(&mut world, |event: &OnEnter<Unmarked>, _| (event.entity, true));
    (0..2).for_each(|_| world.disable_entity(all[1]).unwrap());

    assert_eq!((visible(&world), all_a(&world)), (vec![all[0], all[2]], vec![1, 3]));
    assert!(!world.query::<Option<&A>>().contains(all[1]) && !Matcher::new().matches(&world, all[1]));
    assert_eq!(world.members::<Unmarked>().count(), 2);
    assert_eq!((world.get(all[1]), world.len(), world.is_entity_enabled(all[1])), (Some(&A(2)), 3, false));
    assert!(world.inspect(all[1]).unwrap().to_string().starts_with("entity 1v1 (disabled)"));

    world.enable_entity(all[1]).unwrap();
    assert_eq!((all_a(&world), changes.take()), (vec![1, 2, 3], vec![(all[1], false), (all[1], true)]));
    assert!(world.disable_entity(Entity::DANGLING).is_err());
}

#[test]
fn only_a_query_that_asks_for_nothing_enabled_finds_it() {
    let mut world = World::new();
    let entity = world.spawn((A(1), B(2)));
    world.disable::<B>(entity).unwrap();
    world.disable_entity(entity).unwrap();
    assert!(world.query::<(Entity, EvenDisabled<&A>)>().contains(entity));
    assert!(world.query::<(Entity, Option<EvenDisabled<&A>>)>().contains(entity));
    assert!(world.query::<EvenDisabled<Entity>>().contains(entity));
    assert!(!world.query::<(&A, EvenDisabled<&B>)>().contains(entity));
    assert!(world.query::<Entity>().filtered::<Disabled<B>>().is_empty());
    world.enable_entity(entity).unwrap();
    assert_eq!((world.is_enabled::<A>(entity), world.is_enabled::<B>(entity)), (true, false));
}

#[test]
fn it_stays_disabled_through_moves_and_a_new_entity_in_its_place_is_not() {
    #[system(manual)]
    fn park(entity: Entity, a: &A, mut commands: Commands) {
        if a.0 == 3 {
            commands.disable_entity(entity);
        }
    }
    let mut world = World::new();
    let all = [1, 2, 3].map(|number| world.spawn(A(number)));
    world.run_system::<park>().unwrap();
    world.despawn(all[0]).unwrap();
    assert_eq!(all_a(&world), [2]);
    world.insert(all[2], B(0)).unwrap();
    world.remove_bundle::<(A, B)>(all[2]).unwrap();
    assert_eq!(visible(&world), [all[1]]);
    world.despawn(all[2]).unwrap();
    assert_eq!([world.spawn(()), world.spawn(A(4))].map(|new| world.is_entity_enabled(new)), [true; 2]);
}

#[test]
fn snapshots_saves_merges_and_checksums_hold_it() {
    let mut world = World::new();
    let [hidden, shown] = [1, 2].map(|number| world.spawn((A(number), Scratch)));
    let plain_sum = world.checksum().unwrap();
    world.disable_entity(hidden).unwrap();
    let (snapshot, sum) = (world.snapshot().unwrap(), world.checksum().unwrap());
    assert_ne!(sum, plain_sum);
    for format in [Format::Json, Format::Ron, Format::Binary] {
        let (mut save, mut loaded) = (Vec::new(), World::new());
        world.save(&mut save, format).unwrap();
        loaded.load(&save[..], format).unwrap();
        assert_eq!(loaded.checksum(), Ok(sum));
        loaded.merge(&save[..], format).unwrap();
        assert_eq!((all_a(&loaded), loaded.len()), (vec![2, 2], 4));
    }
    world.enable_entity(hidden).unwrap();
    world.disable_entity(shown).unwrap();
    world.restore(&snapshot).unwrap();
    assert_eq!((visible(&world), world.checksum()), (vec![shown], Ok(sum)));
}

#[test]
fn a_move_keeps_it_and_a_diff_shows_it() {
    let [mut world, mut twin, mut other] = [(); 3].map(|()| World::new());
    let (entity, _) = (world.spawn(A(1)), twin.spawn(A(1)));
    world.disable_entity(entity).unwrap();
    assert_eq!(world.diff(&twin).unwrap()[0].to_string(), "entity 0v1, `(enabled)`: false against true");
    world.move_to(&mut other, [entity]).unwrap();
    assert_eq!((other.len(), visible(&other)), (1, vec![]));
}

#[test]
fn it_still_ends_with_its_state() {
    #[derive(State, Clone, PartialEq, Serialize, Deserialize)]
    struct Round(u8);

    let mut world = World::new();
    world.set_state(Round(1));
    world.update().unwrap();
    let pooled = world.spawn(DespawnOnExit(Round(1)));
    world.disable_entity(pooled).unwrap();
    world.set_state(Round(2));
    world.update().unwrap();
    assert!(world.is_empty());
}
