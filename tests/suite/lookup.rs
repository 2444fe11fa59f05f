use std::cell::Cell;
use std::hash::{Hash, Hasher};

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[component(index)]
enum Team {
    Red,
    Blue,
}

#[derive(Component, Clone, Debug, PartialEq, Eq, Hash)]
#[component(unique)]
struct Callsign<T>(T);

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(unique)]
struct Player;

#[test]
fn a_group_follows_inserts_removals_and_despawns_in_entity_order() {
    let mut world = World::new();
    assert_eq!(world.lookup(&Team::Red).len(), 0);
    let all: Vec<_> = world.spawn_batch([Team::Blue, Team::Red, Team::Red, Team::Red, Team::Red]).collect();
    world.insert(all[0], Team::Red).unwrap();
    world.insert(all[0], (Team::Red, Marker)).unwrap();
    world.remove::<Team>(all[1]).unwrap();
    world.despawn(all[2]).unwrap();
    world.disable::<Team>(all[3]).unwrap();
    world.exchange::<Team>(all[4], Team::Blue).unwrap();
    assert!(world.lookup(&Team::Red).eq([all[0], all[3]]) && world.lookup(&Team::Blue).eq([all[4]]));
}

#[test]
fn a_duplicate_unique_value_is_refused_and_nothing_changes() {
    let (mut world, drops) = (World::new(), Drops::default());
    let (ada, bob) = (world.spawn((Callsign("Ada"), Player)), world.spawn((Callsign("Bob"), A(1))));
    let spawns = Recorder::new(&mut world, |event: &OnAnyAdd, _| event.entity);
    let text = "`Callsign<&str>` is unique, and entity 0v1 has this value";
    assert_error(world.try_spawn((Team::Red, Callsign("Ada"), drops.value::<0>())), text);
    assert_error(world.exchange::<A>(bob, Callsign("Ada")), text);
    assert!(panic_of(|| world.spawn((Callsign("Eve"), Player))).contains("`Player` is unique"));

    assert_eq!((world.len(), spawns.take(), drops.count(), world.get(bob)), (2, vec![], 1, Some(&A(1))));
    assert_eq!(["Ada", "Bob", "Eve"].map(|name| world.find(&Callsign(name))), [Some(ada), Some(bob), None]);
    assert_eq!(world.spawn(()).to_string(), "2v1");
}

#[test]
fn a_unique_value_can_be_kept_and_passed_on() {
    let mut world = World::new();
    let [first, second] = [world.spawn(Player), world.spawn(())];
    world.insert(first, Player).unwrap();
    world.remove::<Player>(first).unwrap();
    world.insert(second, Player).unwrap();
    assert_eq!(world.find(&Player), Some(second));
}

#[test]
fn a_batch_with_a_duplicate_spawns_nothing() {
    let mut world = World::new();
    world.spawn(StableId(1));
    assert_error(world.try_spawn_batch([2, 3, 2].map(StableId)), "another bundle of the batch has this value");
    assert_error(world.try_spawn_batch([2, 1].map(StableId)), "entity 0v1 has this value");
    assert_eq!(world.len(), 1);
    let spawned = world.spawn_batch([2, 3].map(|id| (StableId(id), Slot(id.to_string()))));
    assert_eq!(world.find(&StableId(3)), spawned.get(1));
}

#[test]
fn a_default_is_indexed_like_a_given_value() {
    #[derive(Component)]
    #[required(StableId = StableId::random())]
    struct Saved;
    let mut world = World::new();
    for entity in world.spawn_batch([Saved, Saved, Saved]) {
        assert_eq!(world.find(world.get::<StableId>(entity).unwrap()), Some(entity));
    }
}

#[test]
fn a_system_looks_up_by_value() {
    #[system]
    fn roll_call(teams: Lookup<Team>, players: Lookup<Player>, mut log: ResMut<Log>) {
        log.add(format!("{} {:?}", teams.lookup(&Team::Red).len(), players.find(&Player)));
    }
    let mut world = logging_world();
    world.spawn(Team::Red);
    world.spawn((Team::Red, Player));
    assert_eq!(log_of_frame::<roll_call>(&mut world), "2 Some(1v1)");
}

#[test]
fn emptying_a_link_moves_its_holder_to_another_group() {
    #[derive(Component, Clone, PartialEq, Eq, Hash)]
    #[component(index)]
    struct Owner(#[entity_link] Option<Entity>);
    let mut world = World::new();
    let owner = world.spawn(());
    let sword = world.spawn(Owner(Some(owner)));
    world.despawn(owner).unwrap();
    assert_eq!((world.find(&Owner(None)), world.find(&Owner(Some(owner)))), (Some(sword), None));
}

#[test]
fn a_hash_that_panics_at_any_call_leaves_the_index_true() {
    thread_local!(static FUSE: Cell<i32> = const { Cell::new(-1) });
    #[derive(Component, Clone, PartialEq, Eq)]
    #[component(unique)]
    struct Touchy(u8);
    impl Hash for Touchy {
        fn hash<H: Hasher>(&self, state: &mut H) {
            assert!(FUSE.replace(FUSE.get() - 1) != 0, "hash");
            self.0.hash(state);
        }
    }
    for fuse in 0..30 {
        let mut world = World::new();
        let all = [(); 6].map(|()| world.spawn(()));
        FUSE.set(fuse);
        for step in 0..18 {
            let mut insert = || world.insert(all[step % 6], Touchy(step as u8 * 5 % 8));
            _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(&mut insert));
        }
        assert!(FUSE.replace(-1) < 0);
        for value in (0..8).map(Touchy) {
            assert!(world.lookup(&value).eq(all.into_iter().filter(|&entity| world.get(entity) == Some(&value))));
            assert!(world.lookup(&value).len() <= 1);
        }
    }
}

#[test]
fn a_batch_that_is_refused_for_a_default_leaves_nothing() {
    #[derive(Component, Default, Clone, PartialEq, Eq, Hash)]
    #[component(unique)]
    struct Rank(u8);

    #[derive(Component)]
    #[required(Rank = default)]
    struct Hero;

    let mut world = World::new();
    assert!(matches!(world.try_spawn_batch([Hero, Hero]), Err(Error::DuplicateValue { .. })));
    assert_eq!(world.len(), 0);
}
