use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use LinkChange::{Changed, Established, Killed, TargetDead};
use ecs_core::prelude::*;

use crate::support::*;

#[derive(Component, Default, Debug, PartialEq)]
struct Aim(#[entity_link] Option<Entity>);

#[derive(Component, Default, Debug, PartialEq)]
struct Turret {
    #[entity_link]
    target: Option<Entity>,
    #[entity_link]
    seen: Vec<Entity>,
    #[entity_link(policy = check_source)]
    last: Option<Entity>,
    #[entity_link(skip)]
    built_by: Option<Entity>,
}

#[derive(Component)]
struct Follow(#[entity_link] Entity);

#[derive(Component)]
#[required(Follow)]
struct Formation;

#[derive(Component)]
struct Bound(#[entity_link(on_dead = despawn)] Entity);

fn spawn<const N: usize>(world: &mut World) -> [Entity; N] {
    [(); N].map(|()| world.spawn(()))
}

fn link_events<C: Component>(world: &mut World) -> Recorder<(&'static str, LinkChange)> {
    Recorder::new(world, |event: &OnLink<C>, _| (event.field, event.change))
}

fn sources<C: Component>(world: &World, target: Entity) -> Vec<Entity> {
    world.sources::<C>(target).collect()
}

#[test]
fn every_field_shape_drops_the_dead_and_keeps_the_rest() {
    #[derive(EntityLinks, Debug, PartialEq)]
    struct Stop {
        at: Entity,
        wait: u8,
        #[entity_link(skip)]
        note: Entity,
    }
    #[derive(EntityLinks, Debug, PartialEq)]
    enum Plan<T> {
        Idle,
        Chase(#[entity_link] T),
    }
    type Target = Option<Entity>;
    #[derive(Component, Debug, PartialEq)]
    struct Shapes(
        #[entity_link] Target,
        #[entity_link] [Option<Entity>; 2],
        #[entity_link] Vec<Entity>,
        #[entity_link] VecDeque<Entity>,
        #[entity_link] HashSet<Entity>,
        #[entity_link] BTreeSet<Entity>,
        #[entity_link] HashMap<Entity, u8>,
        #[entity_link] BTreeMap<Entity, u8>,
        #[entity_link] Vec<Stop>,
        #[entity_link] Box<[Plan<Target>; 2]>,
    );
    let mut world = World::new();
    let [dead, a, b] = spawn(&mut world);
    let shapes = |doomed: Target| {
        let all = || [Some(b), doomed, Some(a), doomed].into_iter().flatten();
        let (pairs, stops) = (|| all().map(|e| (e, e.slot() as u8)), all().map(|at| Stop { at, wait: 1, note: dead }));
        let plans = Box::new([Plan::Idle, Plan::Chase(doomed)]);
        let (sets, maps) = ((all().collect(), all().collect()), (pairs().collect(), pairs().collect()));
        Shapes(
            doomed,
            [doomed, Some(a)],
            all().collect(),
            all().collect(),
            sets.0,
            sets.1,
            maps.0,
            maps.1,
            stops.collect(),
            plans,
        )
    };
    let holder = world.spawn(shapes(Some(dead)));
    assert_eq!(sources::<Shapes>(&world, dead), [holder]);
    world.despawn(dead).unwrap();
    assert_eq!(world.get(holder), Some(&shapes(None)));
}

#[test]
fn containers_can_be_remapped() {
    let [a, b] = spawn(&mut World::new());
    let mut map = BTreeMap::from([(a, 1), (b, 2)]);
    assert!(map.update_links(&mut |entity| Some(if entity == a { b } else { a })));
    assert_eq!(map, BTreeMap::from([(a, 2), (b, 1)]));
}

#[test]
fn the_fields_of_enum_variants_are_links() {
    #[derive(Component, Debug, PartialEq)]
    enum Errand {
        Attack {
            #[entity_link]
            target: Option<Entity>,
        },
        Escort(u8, #[entity_link] Entity),
    }
    let mut world = World::new();
    let [target] = spawn(&mut world);
    let [attacker, escort] =
        [Errand::Attack { target: Some(target) }, Errand::Escort(1, target)].map(|order| world.spawn(order));
    assert!(
        world.sources_by::<Errand>(target, "target").eq([attacker])
            && world.sources_by::<Errand>(target, "1").eq([escort])
    );
    world.despawn(target).unwrap();
    assert_eq!((world.get(attacker), world.has::<Errand>(escort)), (Some(&Errand::Attack { target: None }), false));
}

#[test]
fn a_bare_link_takes_its_component_and_those_that_require_it() {
    let mut world = World::new();
    let [leader] = spawn(&mut world);
    let wingman = world.spawn((Follow(leader), Formation, A(1)));
    world.despawn(leader).unwrap();
    assert_eq!(names(&world, wingman), ["A"]);
}

#[test]
fn the_strongest_action_wins_and_each_field_is_announced() {
    #[derive(Component)]
    struct Mixed(
        #[entity_link] Option<Entity>,
        #[entity_link(on_dead = remove)] Option<Entity>,
        #[entity_link(on_dead = despawn)] Vec<Entity>,
    );
    let mut world = World::new();
    let [target] = spawn(&mut world);
    let [removed, despawned] = [vec![], vec![target]].map(|last| world.spawn(Mixed(Some(target), Some(target), last)));
    let events = link_events::<Mixed>(&mut world);
    world.despawn(target).unwrap();
    assert_eq!((names(&world, removed), world.is_alive(despawned)), (vec![], false));
    assert_eq!(events.take(), ["0", "1", "0", "1", "2"].map(|field| (field, TargetDead { target })));
}

#[test]
fn unfollowed_links_are_left_alone() {
    let mut world = World::new();
    let ([old, new], events) = (spawn(&mut world), link_events::<Turret>(&mut world));
    let turret = world.spawn(Turret { last: Some(old), built_by: Some(old), ..Turret::default() });
    world.despawn(old).unwrap();
    assert_eq!(world.get(turret), Some(&Turret { last: Some(old), built_by: Some(old), ..Turret::default() }));
    world.get_mut::<Turret>(turret).unwrap().last = Some(new);
    world.update().unwrap();
    assert_eq!(sources::<Turret>(&world, new), []);
    world.despawn(turret).unwrap();
    assert_eq!(events.take(), [("last", Established { target: old }), ("last", Killed { target: old })]);
}

#[test]
fn a_links_life_is_announced() {
    let mut world = World::new();
    let ([a, b, c], events) = (spawn(&mut world), link_events::<Turret>(&mut world));
    let turret = world.spawn(Turret { target: Some(a), seen: vec![a, a], ..Turret::default() });
    assert_eq!(events.take(), [("target", Established { target: a }), ("seen", Established { target: a })]);

    *world.get_mut(turret).unwrap() = Turret { target: Some(b), seen: vec![c], ..Turret::default() };
    assert_eq!(events.take(), []);
    world.update().unwrap();
    let expected =
        [("target", Changed { old: a, new: b }), ("seen", Killed { target: a }), ("seen", Established { target: c })];
    assert_eq!(events.take(), expected);

    world.despawn(b).unwrap();
    world.remove::<Turret>(turret).unwrap();
    assert_eq!(events.take(), [("target", TargetDead { target: b }), ("seen", Killed { target: c })]);
}

#[test]
fn a_link_that_changes_and_changes_back_keeps_its_place_and_says_nothing() {
    let mut world = World::new();
    let [a, b] = spawn(&mut world);
    let ([first, second], events) = ([(); 2].map(|()| world.spawn(Aim(Some(a)))), link_events::<Aim>(&mut world));
    world.get_mut::<Aim>(first).unwrap().0 = Some(b);
    assert_eq!((sources::<Aim>(&world, a), sources::<Aim>(&world, b)), (vec![second], vec![first]));
    world.get_mut::<Aim>(first).unwrap().0 = Some(a);
    world.update().unwrap();
    assert_eq!((sources::<Aim>(&world, a), events.take()), (vec![first, second], vec![]));
}

#[test]
fn sources_come_oldest_first_and_plain_writes_rank_by_source() {
    let mut world = World::new();
    let [target] = spawn(&mut world);
    let [low, middle, high] = [(); 3].map(|()| world.spawn(Aim(None)));
    world.insert(high, Aim(Some(target))).unwrap();
    for source in [middle, low] {
        world.get_mut::<Aim>(source).unwrap().0 = Some(target);
        assert!(sources::<Aim>(&world, target).contains(&source));
    }
    assert_eq!(sources::<Aim>(&world, target), [high, low, middle]);
    world.update().unwrap();
    assert_eq!(sources::<Aim>(&world, target), [high, low, middle]);
}

#[test]
fn writes_through_queries_are_seen_even_after_rows_have_moved() {
    let mut world = World::new();
    let [target] = spawn(&mut world);
    let all: Vec<_> = world.spawn_batch((0..5).map(|_| Aim(None))).collect();
    world.query_mut::<&mut Aim>().for_each(|aim| aim.0 = Some(target));
    world.insert(all[0], Marker).unwrap();
    assert_eq!(sources::<Aim>(&world, target), all);
    world.despawn(target).unwrap();
    assert!(world.query::<&Aim>().iter().all(|aim| aim.0.is_none()));
}

#[test]
fn a_system_sees_the_links_that_an_earlier_one_wrote() {
    #[system(parallel)]
    fn aim(aim: &mut Aim, targets: Query<Entity, With<Marker>>) {
        aim.0 = targets.single().ok();
    }
    #[system]
    fn count(target: Entity, _: &Marker, links: Links<Aim>, mut log: ResMut<Log>) {
        log.add(links.sources(target).count());
    }
    let mut world = logging_world();
    world.spawn(Marker);
    world.spawn_batch((0..50_000).map(|_| Aim(None)));
    assert_eq!(log_of_frame::<(aim, count)>(&mut world), "50000");
}

#[test]
fn a_link_that_is_born_dead_dies_at_once() {
    let mut world = World::new();
    let ([dead, alive], events) = (spawn(&mut world), link_events::<Aim>(&mut world));
    world.despawn(dead).unwrap();
    let (aimer, follower, bound) =
        (world.spawn(Aim(Some(dead))), world.spawn(Follow(dead)), world.spawn(Bound(Entity::DANGLING)));
    assert_eq!(
        (world.get(aimer), world.has::<Follow>(follower), world.is_alive(bound)),
        (Some(&Aim(None)), false, false)
    );
    assert_eq!(events.take(), [("0", TargetDead { target: dead })]);

    world.insert(aimer, Aim(Some(alive))).unwrap();
    world.get_mut::<Aim>(aimer).unwrap().0 = Some(dead);
    world.update().unwrap();
    assert_eq!(world.get(aimer), Some(&Aim(None)));
    assert_eq!(events.take()[1..], [("0", Killed { target: alive }), ("0", TargetDead { target: dead })]);
}

#[test]
fn self_links_and_loops_across_types_end_without_fuss() {
    let mut world = World::new();
    let [a, b, c, selfish] = spawn(&mut world);
    world.insert(selfish, (Bound(selfish), Aim(Some(selfish)))).unwrap();
    world.insert(a, ChildOf(b)).unwrap();
    world.insert(b, Bound(c)).unwrap();
    world.insert(c, Bound(b)).unwrap();
    world.insert(c, ChildOf(a)).unwrap();
    assert!(world.descendants::<Bound>(b).eq([c]) && world.ancestors::<Bound>(b).eq([c]));
    assert_eq!(world.descendants::<Bound>(selfish).chain(world.ancestors::<Bound>(selfish)).count(), 0);
    world.despawn(selfish).unwrap();
    world.despawn(a).unwrap();
    assert!(world.is_empty());
}

#[test]
fn a_link_to_a_pending_entity_holds_until_its_spawn_is_decided() {
    #[system]
    fn promise(aim: &mut Aim, a: &A, mut commands: Commands) {
        // A despawn is a sync, and comes before the spawn here.
        let decoy = commands.spawn(());
        commands.despawn(decoy);
        aim.0 = Some(if a.0 == 0 { commands.spawn(Marker) } else { commands.try_spawn(Lift) });
    }
    let mut world = World::new();
    let [kept, lost] = [0, 1].map(|n| world.spawn((Aim(None), A(n))));
    let events = Recorder::new(&mut world, |event: &OnLink<Aim>, world| match event.change {
        Established { target } => (event.source, world.has::<Marker>(target)),
        _ => (event.source, false),
    });
    assert_error(world.run_system::<promise>(), "`Lift` requires `Position`");
    assert_eq!(events.take(), [(kept, true), (lost, false)]);
    assert!(world.get::<Aim>(kept).unwrap().0.is_some() && world.get(lost) == Some(&Aim(None)));
}

#[test]
fn a_refused_acyclic_link_changes_nothing() {
    let mut world = World::new();
    let root = world.spawn(A(1));
    let child = world.spawn(ChildOf(root));
    let (leaf, events) = (world.spawn(ChildOf(child)), link_events::<ChildOf>(&mut world));
    assert_error(world.insert(root, (A(2), ChildOf(leaf))), "`ChildOf` is acyclic, and linking entity 0v1 to 2v1");
    assert_error(world.insert(child, ChildOf(child)), "would close a loop");
    let next = Entity::from_bits(leaf.to_bits() + (1 << 32)).unwrap();
    assert_error(world.try_spawn(ChildOf(next)), "would close a loop");
    assert_eq!((names(&world, root), world.get(root), events.take(), world.len()), (vec!["A"], Some(&A(1)), vec![], 3));
    assert!(world.ancestors::<ChildOf>(leaf).eq([child, root]));
}

#[test]
fn a_loop_through_a_pending_entity_is_refused() {
    #[derive(Resource)]
    struct Promised(#[entity_link(skip)] Entity);
    #[system]
    fn tie(root: Entity, _: &Marker, mut commands: Commands) {
        commands.queue(move |world| world.insert(root, ChildOf(world.resource::<Promised>().unwrap().0)).unwrap());
        commands.spawn(ChildOf(root));
    }
    let mut world = World::new();
    let root = world.spawn(Marker);
    world.insert_resource(Promised(Entity::from_bits(root.to_bits() + (1 << 32)).unwrap()));
    assert_error(world.run_system::<tie>(), "would close a loop");
    assert!(world.is_empty());
}

#[test]
fn descendants_are_depth_first_with_parents_first() {
    let mut world = World::new();
    let [root] = spawn(&mut world);
    let [left, right] = [(); 2].map(|()| world.spawn(ChildOf(root)));
    let [under_right, under_left] = [right, left].map(|parent| world.spawn(ChildOf(parent)));
    assert!(world.descendants::<ChildOf>(root).eq([left, under_left, right, under_right]));
    world.insert(left, ChildOf(under_right)).unwrap();
    assert!(world.descendants::<ChildOf>(root).eq([right, under_right, left, under_left]));
}

#[test]
fn an_exclusive_link_displaces_the_old_source() {
    #[derive(Component, Debug, PartialEq)]
    struct Seat(#[entity_link(exclusive)] Option<Entity>);
    #[derive(Component)]
    struct Grips(#[entity_link(exclusive)] Entity);
    let mut world = World::new();
    let [thing] = spawn(&mut world);
    let (old, events) = (world.spawn((Seat(Some(thing)), Grips(thing))), link_events::<Seat>(&mut world));
    let new = world.spawn((Seat(Some(thing)), Grips(thing)));
    assert_eq!((world.get(old), names(&world, old)), (Some(&Seat(None)), vec!["Seat"]));
    assert_eq!((sources::<Seat>(&world, thing), sources::<Grips>(&world, thing)), (vec![new], vec![new]));
    assert_eq!(events.take(), [("0", Killed { target: thing }), ("0", Established { target: thing })]);
}

#[test]
fn a_resources_links_are_emptied() {
    #[derive(Resource, Debug, PartialEq)]
    struct Selection(#[entity_link] Vec<Entity>);
    #[derive(Resource)]
    struct Focus(#[entity_link] Entity);
    #[system]
    fn select(entity: Entity, _: &Marker, mut selection: ResMut<Selection>) {
        selection.0.push(entity);
    }
    let mut world = World::new();
    let ([a, b, c], marked) = (spawn(&mut world), world.spawn(Marker));
    world.insert_resource(Selection(vec![a, Entity::DANGLING, c]));
    world.insert_resource(Focus(a));
    world.resource_mut::<Selection>().unwrap().0.push(b);
    world.run_system::<select>().unwrap();
    [a, b, marked].into_iter().for_each(|entity| world.despawn(entity).unwrap());
    assert_eq!((world.resource(), world.resource::<Focus>().is_none()), (Some(&Selection(vec![c])), true));

    world.resource_scope(|world, _: &mut Selection| world.despawn(c).unwrap()).unwrap();
    assert_eq!(world.resource(), Some(&Selection(vec![])));
}

#[test]
fn take_is_a_despawn_that_carries_no_link_out() {
    let mut world = World::new();
    let [other] = spawn(&mut world);
    let leaver = world.spawn((Aim(Some(other)), Follow(other), Formation, A(1)));
    let child = world.spawn(ChildOf(leaver));
    let builder = world.take(leaver).unwrap();
    assert_eq!((builder.get(), builder.components().count(), builder.check()), (Some(&Aim(None)), 2, Ok(())));
    assert_eq!((world.is_alive(child), sources::<Aim>(&world, other)), (false, vec![]));
}

#[test]
fn an_observer_can_retarget_and_can_save_another_source() {
    #[observer(field = target, manual)]
    fn retarget(event: &OnLink<Turret>, mut turrets: Query<&mut Turret>, spare: Query<Entity, With<Marker>>) {
        if matches!(event.change, TargetDead { .. }) {
            turrets.for_each(|turret| turret.target = spare.single().ok());
        }
    }
    let mut world = World::new();
    let ([doomed], spare) = (spawn(&mut world), world.spawn(Marker));
    let turrets =
        [(); 2].map(|()| world.spawn(Turret { target: Some(doomed), seen: vec![doomed], ..Turret::default() }));
    world.observe::<retarget>();
    world.despawn(doomed).unwrap();
    assert_eq!(sources::<Turret>(&world, spare), turrets);
    assert!(world.query::<&Turret>().iter().all(|turret| turret.seen.is_empty()));
}

#[test]
fn asking_for_a_link_that_does_not_exist_says_so() {
    let world = World::new();
    assert!(panic_of(|| world.sources::<A>(Entity::DANGLING).count()).contains("add `#[entity_link]`"));
    assert!(
        panic_of(|| world.sources_by::<Turret>(Entity::DANGLING, "traget").count()).contains("it has `target`, `seen`")
    );
}

#[test]
fn a_deep_chain_is_built_from_either_end_walked_and_despawned() {
    const DEPTH: usize = 100_000;
    for from_the_root in [true, false] {
        let mut world = World::new();
        let all: Vec<_> = world.spawn_batch((0..DEPTH).map(|_| ())).collect();
        for step in 1..DEPTH {
            let child = if from_the_root { step } else { DEPTH - step };
            world.insert(all[child], ChildOf(all[child - 1])).unwrap();
        }
        assert_eq!(
            world.descendants::<ChildOf>(all[0]).count() + world.ancestors::<ChildOf>(all[DEPTH - 1]).count(),
            2 * DEPTH - 2
        );
        assert_error(world.insert(all[0], ChildOf(all[DEPTH - 1])), "loop");
        world.set_max_cascade(1);
        world.despawn(all[0]).unwrap();
        assert_eq!((world.len(), world.update()), (0, Ok(())));
    }
}

#[test]
fn a_dropped_element_takes_its_other_links_along() {
    #[derive(Component)]
    struct Edges(#[entity_link] Vec<[Entity; 2]>);

    for observed in [false, true] {
        let mut world = World::new();
        let [a, b, c] = spawn(&mut world);
        let source = world.spawn(Edges(vec![[a, b], [c, c]]));
        let events = observed.then(|| link_events::<Edges>(&mut world));
        world.despawn(a).unwrap();
        assert_eq!((sources::<Edges>(&world, b), sources::<Edges>(&world, c)), (vec![], vec![source]));
        world.despawn(b).unwrap();
        if let Some(events) = events {
            assert_eq!(events.take(), [("0", TargetDead { target: a }), ("0", Killed { target: b })]);
        }
    }
}

#[test]
fn an_option_of_one_variant_does_not_bind_the_others() {
    #[derive(Component, Debug, PartialEq)]
    enum Job {
        Mine(#[entity_link(exclusive)] Entity),
        Inside(#[entity_link(acyclic)] Entity),
        Watch(#[entity_link] Entity),
    }

    let mut world = World::new();
    let [vein] = spawn(&mut world);
    let watcher = world.spawn(Job::Watch(vein));
    let [first, _second] = [(); 2].map(|()| world.spawn(Job::Mine(vein)));
    assert_eq!((world.get(watcher), world.get::<Job>(first)), (Some(&Job::Watch(vein)), None));
    assert_eq!(world.insert(vein, Job::Inside(watcher)), Ok(()));
    assert!(matches!(world.insert(watcher, Job::Inside(vein)), Err(Error::LinkCycle { .. })));
}

#[test]
fn a_field_is_emptied_before_target_dead_even_if_the_source_dies_too() {
    let mut world = World::new();
    // `clear` goes from the last row, so the target dies first.
    let [source, target] = [(); 2].map(|()| world.spawn(Aim(None)));
    world.insert(source, Aim(Some(target))).unwrap();
    let seen = Recorder::new(&mut world, |event: &OnLink<Aim>, world| {
        (event.change, world.get::<Aim>(event.source).unwrap().0)
    });
    world.clear();
    assert_eq!(seen.take(), [(TargetDead { target }, None)]);
}

#[test]
fn sources_can_be_drained_from_the_front_and_a_restored_one_comes_back_in_its_place() {
    let mut world = World::new();
    let [target] = spawn(&mut world);
    let all: Vec<_> = world.spawn_batch((0..20_000).map(|_| Aim(Some(target)))).collect();
    let mut drained = Vec::new();
    while let Some(source) = world.sources::<Aim>(target).next() {
        world.get_mut::<Aim>(source).unwrap().0 = None;
        drained.push(source);
    }
    assert_eq!(drained, all);
    for restored in [all[9], all[5]] {
        world.get_mut::<Aim>(restored).unwrap().0 = Some(target);
    }
    assert_eq!(sources::<Aim>(&world, target), [all[5], all[9]]);
}

#[test]
fn the_default_policy_can_be_spelled_out() {
    #[derive(Component, Debug, PartialEq)]
    struct Guards(#[entity_link(policy = check_source_and_targets)] Vec<Entity>);

    let mut world = World::new();
    let [dying, living] = spawn(&mut world);
    let source = world.spawn(Guards(vec![dying, living]));
    world.despawn(dying).unwrap();
    assert_eq!((world.get(source), sources::<Guards>(&world, living)), (Some(&Guards(vec![living])), vec![source]));
}
