//! Links in tuples and in a map's values.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(EntityLinks, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Grudges(#[entity_link] VecDeque<(u8, Entity)>);

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Mind {
    #[entity_link]
    threats: Vec<(Entity, i32)>,
    #[entity_link]
    slots: HashMap<String, Entity>,
    #[entity_link]
    squads: BTreeMap<u8, Vec<Entity>>,
    #[entity_link]
    seats: BTreeMap<u8, Option<Entity>>,
    #[entity_link]
    queue: BTreeSet<(i32, Entity)>,
    #[entity_link]
    pairs: HashSet<(Entity, Entity)>,
    #[entity_link(name = Favourite)]
    favourite: Option<(Entity, f32)>,
    #[entity_link]
    hands: [(Option<Entity>, u8); 2],
    #[entity_link]
    grudges: Grudges,
}

fn mind(a: Entity, b: Entity) -> Mind {
    Mind {
        threats: vec![(a, 1), (b, 2), (a, 3)],
        slots: [("head".into(), a), ("feet".into(), b)].into(),
        squads: [(1, vec![a]), (2, vec![b, a])].into(),
        seats: [(1, Some(a)), (2, Some(b))].into(),
        queue: [(5, a), (4, b)].into(),
        pairs: [(a, b), (b, b)].into(),
        favourite: Some((a, 0.5)),
        hands: [(Some(a), 1), (Some(b), 2)],
        grudges: Grudges([(1, a), (2, b)].into()),
    }
}

#[test]
fn what_cannot_lose_a_dead_target_goes_whole() {
    let mut world = World::new();
    let [a, b] = [1, 2].map(|number| world.spawn(A(number)));
    let owner = world.spawn(mind(a, b));
    assert_eq!(world.query::<Via<Favourite, &A>>().single().unwrap().0, 1);
    for field in ["threats", "slots", "squads", "seats", "queue", "pairs", "favourite", "hands", "grudges"] {
        assert!(world.sources_by::<Mind>(a, field).eq([owner]), "{field}");
    }
    world.despawn(a).unwrap();
    let left = Mind {
        threats: vec![(b, 2)],
        slots: [("feet".into(), b)].into(),
        squads: [(1, vec![]), (2, vec![b])].into(),
        seats: [(1, None), (2, Some(b))].into(),
        queue: [(4, b)].into(),
        pairs: [(b, b)].into(),
        favourite: None,
        hands: [(None, 1), (Some(b), 2)],
        grudges: Grudges([(2, b)].into()),
    };
    assert_eq!(world.get(owner), Some(&left));
}

#[test]
fn plain_writes_are_followed_and_an_element_takes_its_other_links_along() {
    let mut world = World::new();
    let [a, b, owner] = [(); 3].map(|()| world.spawn(Mind::default()));
    world.get_mut::<Mind>(owner).unwrap().pairs.insert((a, b));
    assert!(world.sources::<Mind>(b).eq([owner]));
    world.despawn(a).unwrap();
    assert_eq!((world.sources::<Mind>(b).count(), world.get(owner)), (0, Some(&Mind::default())));
}

#[test]
fn a_merge_gives_them_the_new_ids() {
    for format in [Format::Json, Format::Ron, Format::Binary] {
        let (mut world, mut save) = (World::new(), Vec::new());
        let [a, b] = [1, 2].map(|number| world.spawn(A(number)));
        let owner = world.spawn(mind(a, b));
        world.save(&mut save, format).unwrap();
        let ids = world.merge(&save[..], format).unwrap();
        assert_eq!(world.get(ids[&owner]), Some(&mind(ids[&a], ids[&b])));
    }
}

#[test]
fn resources_generic_types_and_bare_tuples_have_them_too() {
    #[derive(Resource)]
    struct Names(#[entity_link] BTreeMap<&'static str, Entity>);
    #[derive(Component)]
    struct Ranked<T: Send + Sync + 'static>(#[entity_link] Vec<(Entity, T)>);
    #[derive(Component)]
    struct Tether(#[entity_link] (Entity, f32));

    let mut world = World::new();
    let target = world.spawn(());
    let owner = world.spawn((Ranked(vec![(target, 'a')]), Tether((target, 1.0))));
    world.insert_resource(Names([("target", target), ("owner", owner)].into()));
    world.despawn(target).unwrap();
    assert_eq!(world.resource::<Names>().unwrap().0, [("owner", owner)].into());
    assert!(world.get::<Ranked<char>>(owner).unwrap().0.is_empty() && !world.has::<Tether>(owner));
}
