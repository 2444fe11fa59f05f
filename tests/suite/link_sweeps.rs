//! Many deaths empty a collection in one pass, and nobody can tell that it waited.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, DefaultHasher};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Clone, Default)]
struct Calls(Arc<AtomicUsize>);

impl Calls {
    fn add(&self) {
        self.0.fetch_add(1, Relaxed);
    }

    fn take(&self) -> usize {
        self.0.swap(0, Relaxed)
    }
}

/// Counts how often its links are updated.
struct Counting<T>(T, Calls);

impl<T: EntityLinks> EntityLinks for Counting<T> {
    fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
        self.0.for_each_link(visit);
    }

    fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        self.1.add();
        self.0.update_links(update)
    }
}

#[derive(Component)]
struct Muster(#[entity_link] Counting<Vec<Entity>>);

#[derive(Resource)]
struct Wages(#[entity_link] Counting<BTreeMap<Entity, usize>>);

/// A leader with 40 troops, which a component and a resource both list, with one outsider.
struct Army {
    world: World,
    leader: Entity,
    troops: Vec<Entity>,
    outsider: Entity,
    clerk: Entity,
    updates: [Calls; 2],
}

fn army() -> Army {
    let mut world = World::new();
    let [leader, outsider] = [(); 2].map(|()| world.spawn(()));
    let troops: Vec<_> = (0..40).map(|_| world.spawn(ChildOf(leader))).collect();
    let (all, updates) = (|| troops.iter().copied().chain([outsider]), [Calls::default(), Calls::default()]);
    let clerk = world.spawn(Muster(Counting(all().collect(), updates[0].clone())));
    world.insert_resource(Wages(Counting(all().zip(0..).collect(), updates[1].clone())));
    Army { world, leader, troops, outsider, clerk, updates }
}

/// How many entities the component and the resource list, once it has checked that all are alive.
fn listed(world: &World) -> [usize; 2] {
    let muster = world.query::<&Muster>().iter().flat_map(|muster| muster.0.0.clone()).collect();
    let wages = world.resource::<Wages>().unwrap().0.0.keys().copied().collect();
    [muster, wages].map(|list: Vec<Entity>| {
        assert!(list.iter().all(|&entity| world.is_alive(entity)), "a link dangles in {list:?}");
        list.len()
    })
}

/// Applies the commands that `issue` gives, as one run.
fn apply(world: &mut World, issue: impl FnOnce(&mut Commands) + Send + 'static) {
    #[derive(Event)]
    struct Go;
    let mut issue = Some(issue);
    let observer = world.on(move |_: &Go, _, commands| issue.take().unwrap()(commands));
    world.trigger(Go);
    world.unobserve(observer).unwrap();
}

#[test]
fn a_cascade_empties_each_collection_once() {
    let Army { mut world, leader, outsider, clerk, updates, .. } = army();
    world.despawn(leader).unwrap();
    assert_eq!(updates.map(|calls| calls.take()), [1, 1]);
    assert_eq!(world.get::<Muster>(clerk).unwrap().0.0, [outsider]);
    assert_eq!(world.resource::<Wages>().unwrap().0.0, BTreeMap::from([(outsider, 40)]));
}

#[test]
fn clearing_the_world_empties_a_resource_once() {
    let Army { mut world, updates, .. } = army();
    world.clear();
    assert_eq!(updates.map(|calls| calls.take()), [0, 1]);
    assert_eq!(listed(&world), [0, 0]);
}

#[test]
fn a_run_of_despawn_commands_empties_each_collection_once() {
    #[system]
    fn disband(entity: Entity, _: &ChildOf, mut commands: Commands) {
        commands.despawn(entity);
    }
    let Army { mut world, updates, .. } = army();
    world.run_system::<disband>().unwrap();
    assert_eq!((listed(&world), updates.map(|calls| calls.take())), ([1, 1], [1, 1]));

    let Army { mut world, updates, .. } = army();
    schedule::<disband>(&mut world).run(&mut world, FRAME).unwrap();
    assert_eq!((listed(&world), updates.map(|calls| calls.take())), ([1, 1], [1, 1]));
}

#[test]
fn closures_observers_and_error_handlers_between_despawn_commands_see_no_dead_link() {
    let Army { mut world, troops, outsider, updates, .. } = army();
    let observed = Recorder::new(&mut world, |_: &OnAdd<Marker>, world| listed(world));
    let seen = Arc::new(Mutex::new(Vec::new()));
    let (by_closure, by_handler) = (seen.clone(), seen.clone());
    apply(&mut world, move |commands| {
        troops[..10].iter().for_each(|&troop| commands.despawn(troop));
        commands.queue(move |world| by_closure.lock().unwrap().push(listed(world)));
        troops[10..20].iter().for_each(|&troop| commands.despawn(troop));
        commands.insert(outsider, Marker);
        troops[20..30].iter().for_each(|&troop| commands.despawn(troop));
        commands.remove::<Wreck>(outsider).on_error(move |_, world| by_handler.lock().unwrap().push(listed(world)));
        troops[30..].iter().for_each(|&troop| commands.despawn(troop));
    });
    assert_eq!(*seen.lock().unwrap(), [[31, 31], [11, 11]]);
    assert_eq!(observed.take(), [[21, 21]]);
    assert_eq!((listed(&world), updates.map(|calls| calls.take())), ([1, 1], [4, 4]));
}

#[test]
fn an_observer_of_despawn_commands_sees_no_link_to_those_that_went_before() {
    let Army { mut world, troops, .. } = army();
    let observed = Recorder::new(&mut world, |_: &OnDespawn, world| listed(world));
    apply(&mut world, move |commands| troops[..3].iter().for_each(|&troop| commands.despawn(troop)));
    assert_eq!(observed.take(), [[41, 41], [40, 40], [39, 39]]);
}

#[test]
fn a_filter_between_despawn_commands_sees_no_dead_link() {
    let Army { mut world, troops, clerk, .. } = army();
    let family = world.add_family(Matcher::new().all::<Marker>().filter(|muster: &Muster| muster.0.0.len() == 39));
    let entered = Arc::new(Mutex::new(Vec::new()));
    let kept = entered.clone();
    world.on_enter(family, move |event, _, _| kept.lock().unwrap().push(event.entity)).unwrap();
    apply(&mut world, move |commands| {
        troops[..2].iter().for_each(|&troop| commands.despawn(troop));
        commands.insert(clerk, Marker);
        commands.despawn(troops[2]);
    });
    assert_eq!(*entered.lock().unwrap(), [clerk]);
    assert_eq!(world.members_of(family).count(), 0);
}

/// Tells what it named whenever it is cloned or dropped.
#[derive(Component)]
struct Testament {
    #[entity_link]
    heirs: Vec<Entity>,
    #[entity_link(skip)]
    told: Arc<Mutex<Vec<Vec<Entity>>>>,
}

impl Clone for Testament {
    fn clone(&self) -> Self {
        self.told.lock().unwrap().push(self.heirs.clone());
        Self { heirs: self.heirs.clone(), told: Arc::default() }
    }
}

impl Drop for Testament {
    fn drop(&mut self) {
        self.told.lock().unwrap().push(self.heirs.clone());
    }
}

/// How many heirs a testament tells of, when `then` follows the despawn of one of its two.
fn heirs_told(then: fn(&mut Commands, Entity)) -> Vec<usize> {
    let (mut world, told) = (World::new(), Arc::<Mutex<_>>::default());
    let [dead, living] = [(); 2].map(|()| world.spawn(()));
    let holder = world.spawn(Testament { heirs: vec![dead, living], told: Arc::clone(&told) });
    apply(&mut world, move |commands| {
        commands.despawn(dead);
        then(commands, holder);
    });
    told.lock().unwrap().iter().map(Vec::len).collect()
}

#[test]
fn a_drop_after_a_despawn_command_sees_no_dead_link() {
    let despawned = heirs_told(|commands, holder| commands.despawn(holder));
    let removed = heirs_told(|commands, holder| _ = commands.remove::<Testament>(holder));
    let replaced =
        heirs_told(|commands, holder| _ = commands.insert(holder, Testament { heirs: vec![], told: Arc::default() }));
    assert_eq!([despawned, removed, replaced], [[1], [1], [1]]);
}

#[test]
fn a_clone_after_a_despawn_command_sees_no_dead_link() {
    assert_eq!(heirs_told(|commands, holder| _ = commands.clone_entity(holder)), [1]);
}

#[test]
fn a_link_that_went_with_its_element_and_is_made_again_is_the_newest() {
    #[derive(EntityLinks)]
    struct Leg(Entity, Entity);
    #[derive(Component)]
    struct Itinerary(#[entity_link] Vec<Leg>);

    let mut world = World::new();
    let [closed, open, hub] = [(); 3].map(|()| world.spawn(()));
    let [first, second] = [closed, open].map(|start| world.spawn(Itinerary(vec![Leg(start, hub)])));
    apply(&mut world, move |commands| {
        commands.despawn(closed);
        commands.insert(first, Itinerary(vec![Leg(open, hub)]));
    });
    assert_eq!(world.sources::<Itinerary>(hub).collect::<Vec<_>>(), [second, first]);
}

/// It panics when it is asked to drop a link.
struct Stubborn(Vec<Entity>);

impl EntityLinks for Stubborn {
    fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
        self.0.for_each_link(visit);
    }

    fn update_links(&mut self, _: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        panic!("stubborn")
    }
}

#[derive(Component)]
struct Grudges(#[entity_link] Stubborn);

/// Despawns one that a holder of `Grudges` names, sets off an observer, and goes on with `then`.
fn after_a_failed_emptying(then: fn(&mut Commands, Entity)) -> (World, Entity) {
    let mut world = logging_world();
    let [dead, living] = [(); 2].map(|()| world.spawn(()));
    let holder = world.spawn(Grudges(Stubborn(vec![dead, living])));
    world.on(|_: &OnAdd<Marker>, _, _| {});
    let issue = move |commands: &mut Commands| {
        commands.despawn(dead);
        commands.insert(living, Marker);
        then(commands, holder);
    };
    assert_eq!(panic_of(|| apply(&mut world, issue)), "stubborn");
    (world, holder)
}

#[test]
fn a_collection_that_panics_as_it_is_emptied_is_gone_before_the_next_closure() {
    let (mut world, holder) = after_a_failed_emptying(|commands, holder| {
        commands.queue(move |world| {
            let is_there = world.has::<Grudges>(holder);
            world.resource_mut::<Log>().unwrap().add(is_there);
        });
    });
    assert_eq!((take_log(&mut world).as_str(), world.has::<Grudges>(holder)), ("false", false));
}

#[test]
fn a_value_that_replaces_one_that_panicked_as_it_was_emptied_stays() {
    let (world, holder) =
        after_a_failed_emptying(|commands, holder| _ = commands.insert(holder, Grudges(Stubborn(vec![holder]))));
    assert_eq!(world.get::<Grudges>(holder).map(|grudges| grudges.0.0.clone()), Some(vec![holder]));
}

impl BuildHasher for Calls {
    type Hasher = DefaultHasher;

    fn build_hasher(&self) -> DefaultHasher {
        self.add();
        DefaultHasher::new()
    }
}

#[test]
fn sets_and_maps_lose_a_key_by_looking_it_up() {
    #[derive(Component)]
    struct Acquainted(#[entity_link] HashSet<Entity, Calls>);
    #[derive(Resource)]
    struct Census(#[entity_link] HashMap<Entity, usize, Calls>);

    let (mut world, hashes) = (World::new(), Calls::default());
    let all: Vec<_> = (0..500).map(|_| world.spawn(())).collect();
    let (mut set, mut map) = (HashSet::with_hasher(hashes.clone()), HashMap::with_hasher(hashes.clone()));
    set.extend(all.iter().copied());
    map.extend(all.iter().copied().zip(0..));
    let holder = world.spawn(Acquainted(set));
    world.insert_resource(Census(map));
    hashes.take();

    // A pass over the whole would hash nothing.
    for &entity in &all[..10] {
        world.despawn(entity).unwrap();
        assert_eq!(hashes.take(), 2);
    }
    let left: BTreeSet<_> = all[10..].iter().copied().collect();
    assert_eq!(world.get::<Acquainted>(holder).unwrap().0.iter().copied().collect::<BTreeSet<_>>(), left);
    assert_eq!(world.resource::<Census>().unwrap().0.keys().copied().collect::<BTreeSet<_>>(), left);
}

#[test]
fn a_dead_key_that_is_put_back_is_dropped_again() {
    #[derive(Component, Resource)]
    struct Allies(#[entity_link] BTreeSet<Entity>);

    let mut world = World::new();
    let [a, dead, b] = [(); 3].map(|()| world.spawn(()));
    let holder = world.spawn(Allies([a, dead, b].into()));
    world.insert_resource(Allies([a, dead, b].into()));
    world.despawn(dead).unwrap();
    world.get_mut::<Allies>(holder).unwrap().0.insert(dead);
    world.resource_mut::<Allies>().unwrap().0.insert(dead);
    world.update().unwrap();
    assert_eq!(world.get::<Allies>(holder).unwrap().0, [a, b].into());
    assert_eq!(world.resource::<Allies>().unwrap().0, [a, b].into());
}
