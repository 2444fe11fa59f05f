//! Moving entities to another world, and saving a part of one.

use std::collections::BTreeMap;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{A, B, Drops, Position, Recorder, assert_error};

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Retinue {
    #[entity_link]
    first: Option<Entity>,
    #[entity_link]
    ranks: BTreeMap<Entity, u8>,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Liege(#[entity_link] Entity);

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[required(Liege)]
struct Sworn;

type Ids = BTreeMap<Entity, Entity>;

/// A way to bring entities into a world. Its ids differ from those of any other here.
type Carry = fn(&mut World, &mut World, &[Entity]) -> Result<Ids, Error>;

fn through(format: Format, from: &mut World, to: &mut World, entities: &[Entity]) -> Result<Ids, Error> {
    let mut bytes = Vec::new();
    from.save_entities(entities.iter().copied(), &mut bytes, format)?;
    to.merge(&bytes[..], format)
}

/// Calls `check` with each way, an empty world, and one that has other entities.
fn each_way(check: impl Fn(Carry, &mut World, &mut World)) {
    let ways: [Carry; 4] = [
        |from, to, entities| from.move_to(to, entities.iter().copied()),
        |from, to, entities| through(Format::Binary, from, to, entities),
        |from, to, entities| through(Format::Json, from, to, entities),
        |from, to, entities| through(Format::Ron, from, to, entities),
    ];
    for carry in ways {
        let (mut from, mut to) = (World::new(), World::new());
        to.spawn_batch([(); 2]);
        check(carry, &mut from, &mut to);
        assert_eq!((from.__check_invariants(), to.__check_invariants()), (Ok(()), Ok(())));
    }
}

#[test]
fn links_within_the_group_hold() {
    each_way(|carry, from, to| {
        let [knight, page, groom] = [1, 2, 3].map(|number| from.spawn(A(number)));
        from.insert(knight, Retinue { first: Some(page), ranks: [(page, 1), (groom, 2)].into() }).unwrap();
        from.insert(page, (ChildOf(knight), Liege(knight), Sworn)).unwrap();
        // With an observer, a link to the dead is emptied at once.
        from.on(|_: &OnLink<Retinue>, _, _| {});
        let ids = carry(from, to, &[page, groom, knight]).unwrap();
        let [knight, page, groom] = [knight, page, groom].map(|old| ids[&old]);
        assert_eq!(to.get(knight), Some(&Retinue { first: Some(page), ranks: [(page, 1), (groom, 2)].into() }));
        assert_eq!((to.get(page), to.get(groom)), (Some(&Liege(knight)), Some(&A(3))));
        to.despawn(knight).unwrap();
        assert!(!to.is_alive(page));
    });
}

#[test]
fn a_link_that_leaves_the_group_is_treated_as_take_does() {
    each_way(|carry, from, to| {
        let [king, queen, page] = [(); 3].map(|()| from.spawn(()));
        let retinue = Retinue { first: Some(king), ranks: [(king, 1), (queen, 2), (page, 3)].into() };
        let knight = from.spawn((A(1), retinue, ChildOf(king), Liege(king), Sworn));
        from.disable::<Sworn>(knight).unwrap();
        let ids = carry(from, to, &[knight, page]).unwrap();
        assert_eq!(crate::support::names(to, ids[&knight]), ["A", "Retinue"]);
        assert_eq!(to.get(ids[&knight]), Some(&Retinue { first: None, ranks: [(ids[&page], 3)].into() }));
    });
}

#[test]
fn children_keep_their_order_and_components_stay_disabled() {
    each_way(|carry, from, to| {
        let [parent, first, second, third] = [0, 1, 2, 3].map(|number| from.spawn((A(number), B(0))));
        for child in [third, first, second] {
            from.insert(child, ChildOf(parent)).unwrap();
        }
        from.insert(first, Retinue::default()).unwrap();
        from.disable::<B>(second).unwrap();
        let ids = carry(from, to, &[parent, first, second, third]).unwrap();
        assert!(to.sources::<ChildOf>(ids[&parent]).eq([third, first, second].map(|old| ids[&old])));
        assert_eq!([first, second, third].map(|old| to.is_enabled::<B>(ids[&old])), [true, false, true]);
    });
}

#[test]
fn an_entity_that_is_disabled_as_a_whole_stays_so() {
    each_way(|carry, from, to| {
        let pair = [1, 2].map(|number| from.spawn(A(number)));
        from.disable_entity(pair[1]).unwrap();
        let ids = carry(from, to, &pair).unwrap();
        assert_eq!(pair.map(|old| to.is_entity_enabled(ids[&old])), [true, false]);
    });
}

#[test]
fn only_the_listed_entities_go_and_each_once() {
    each_way(|carry, from, to| {
        let all: Vec<_> = from.spawn_batch((0..9).map(|number| (A(number), B(-number)))).collect();
        let ids = carry(from, to, &[all[7], all[2], all[3], all[7], all[5]]).unwrap();
        let values: Vec<_> =
            ids.values().map(|&new| (to.get::<A>(new).unwrap().0, to.get::<B>(new).unwrap().0)).collect();
        assert_eq!((values, to.len()), (vec![(2, -2), (3, -3), (5, -5), (7, -7)], 6));
        assert_eq!(carry(from, to, &[]), Ok(Ids::new()));
    });
}

#[test]
fn a_taken_unique_value_or_a_dead_entity_leaves_both_worlds_as_they_were() {
    each_way(|carry, from, to| {
        let parent = from.spawn(StableId(1));
        let child = from.spawn((StableId(2), ChildOf(parent)));
        to.spawn(StableId(2));
        let (despawns, spawns) = (Recorder::new(from, |_: &OnDespawn, _| ()), Recorder::new(to, |_: &OnSpawn, _| ()));
        let before = (from.checksum(), to.checksum());
        assert_error(carry(from, to, &[parent, child]), "`StableId` is unique");
        assert_error(carry(from, to, &[parent, Entity::DANGLING]), "is not alive");
        assert_eq!((from.checksum(), to.checksum()), before);
        assert!(despawns.take().is_empty() && spawns.take().is_empty());
    });
}

#[test]
fn a_unique_link_is_checked_as_it_will_be_after_the_move() {
    #[derive(Component, Clone, PartialEq, Eq, Hash)]
    #[component(unique)]
    struct Heir(#[entity_link(on_dead = remove)] Option<Entity>);
    let [mut from, mut to] = [World::new(), World::new()];
    let [(lord, heir), _] = [&mut from, &mut to].map(|world| {
        let lord = world.spawn(());
        (lord, world.spawn(Heir(Some(lord))))
    });
    let stays = from.spawn(());
    let pair = [from.spawn(Heir(Some(stays))), from.spawn(Heir(None))];
    assert_error(from.move_to(&mut to, pair), "`Heir` is unique");
    assert_eq!(from.len(), 5);
    let ids = from.move_to(&mut to, [lord, heir]).unwrap();
    assert_eq!(to.find(&Heir(Some(ids[&lord]))), Some(ids[&heir]));
}

#[test]
fn a_move_needs_no_traits_and_drops_nothing() {
    let ([mut from, mut to], drops) = ([World::new(), World::new()], Drops::default());
    let entity = from.spawn((Position(4), drops.value::<0>()));
    let ids = from.move_to(&mut to, [entity]).unwrap();
    assert_eq!((to.get(ids[&entity]), from.len(), drops.count()), (Some(&Position(4)), 0, 0));
    drop(to);
    assert_eq!(drops.count(), 1);
}

#[test]
fn to_those_left_behind_the_moved_have_died() {
    let [mut from, mut to] = [World::new(), World::new()];
    let knight = from.spawn(());
    let (page, king) = (from.spawn(ChildOf(knight)), from.spawn(Retinue { first: Some(knight), ..Retinue::default() }));
    let despawns = Recorder::new(&mut from, |event: &OnDespawn, _| event.entity);
    let spawns = Recorder::new(&mut to, |event: &OnSpawn, _| event.entity);
    let ids = from.move_to(&mut to, [knight]).unwrap();
    assert_eq!((despawns.take(), spawns.take()), (vec![knight, page], vec![ids[&knight]]));
    assert_eq!(from.get(king), Some(&Retinue::default()));
}

#[test]
fn a_link_that_was_just_written_moves_too() {
    let [mut from, mut to] = [World::new(), World::new()];
    let [knight, page] = [(); 2].map(|()| from.spawn(Retinue::default()));
    from.get_mut::<Retinue>(knight).unwrap().first = Some(page);
    let ids = from.move_to(&mut to, [page, knight]).unwrap();
    assert!(to.sources::<Retinue>(ids[&page]).eq([ids[&knight]]));
}

#[test]
fn a_part_needs_traits_only_of_its_own_entities_and_leaves_the_world_alone() {
    #[derive(Resource)]
    struct Unsaveable;
    let mut world = World::new();
    world.insert_resource(Unsaveable);
    let (plain, other, mut bytes) = (world.spawn(A(1)), world.spawn(Position(0)), Vec::new());
    assert_error(world.save_entities([plain, other], &mut bytes, Format::Json), "`Position` needs");
    assert!(bytes.is_empty());
    world.save_entities([plain], &mut bytes, Format::Json).unwrap();
    assert!(world.len() == 2 && !String::from_utf8(bytes).unwrap().contains("Position"));
}

#[test]
fn a_part_cannot_be_loaded_in_place_of_a_world() {
    let (mut world, mut bytes) = (World::new(), Vec::new());
    let [entity, _] = [1, 2].map(|number| world.spawn(A(number)));
    world.save_entities([entity], &mut bytes, Format::Binary).unwrap();
    assert_error(world.load(&bytes[..], Format::Binary), "read it with `merge`");
    assert_eq!(world.len(), 2);
}
