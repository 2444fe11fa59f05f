//! A second, smaller model, for what needs a world of its own: entities that are disabled as a whole, systems that go down
//! and up, writes through links, traits, links in a map's values and in tuples, and events that bubble.

use std::collections::BTreeMap;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::dice::{Dice, setting};

trait Amount {
    fn amount(&mut self) -> &mut u32;
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(implements(Amount))]
struct Sap(u32);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(tracked, implements(Amount))]
struct Fruit(u32);

impl Amount for Sap {
    fn amount(&mut self) -> &mut u32 {
        &mut self.0
    }
}

impl Amount for Fruit {
    fn amount(&mut self) -> &mut u32 {
        &mut self.0
    }
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Bee {
    #[entity_link(name = Visits)]
    flower: Option<Entity>,
    #[entity_link]
    memory: BTreeMap<u8, Entity>,
    #[entity_link]
    route: Vec<(Entity, u32)>,
}

#[derive(Component)]
#[component(transient)]
struct Dew;

#[derive(Family)]
#[family(filter = |sap: &Sap| sap.0.is_multiple_of(2))]
struct Even;

#[derive(Event)]
#[event(bubbles = ChildOf)]
struct Shake(u32);

#[behaviour(manual)]
impl Fruit {
    #[observer]
    fn fall(&mut self, shake: &Targeted<Shake>) {
        self.0 ^= shake.0;
        if self.0.is_multiple_of(3) {
            shake.stop();
        }
    }
}

fn flowed(own: u32, parent: Option<u32>) -> u32 {
    own.wrapping_mul(3).wrapping_add(parent.unwrap_or(1))
}

#[system(manual, down = ChildOf)]
fn flow(sap: &mut Sap, parent: Option<Via<ChildOf, &Sap>>) {
    sap.0 = flowed(sap.0, parent.map(|parent| parent.0));
}

#[system(manual, up = ChildOf)]
fn gather(fruit: &Fruit, mut branch: Nearest<ChildOf, &mut Fruit>) {
    branch.0 = branch.0.wrapping_add(fruit.0);
}

#[system(manual)]
fn sip(mut flower: Via<Visits, EachMut<dyn Amount>>) {
    flower.iter_mut().for_each(|it| *it.amount() = it.amount().wrapping_add(1));
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Node {
    is_disabled: bool,
    parent: Option<Entity>,
    /// With whether it is enabled.
    sap: Option<(u32, bool)>,
    fruit: Option<u32>,
    flower: Option<Entity>,
    memory: BTreeMap<u8, Entity>,
    route: Vec<(Entity, u32)>,
}

impl Node {
    fn visible_sap(&self) -> Option<u32> {
        self.sap.filter(|&(_, is_enabled)| is_enabled && !self.is_disabled).map(|(sap, _)| sap)
    }
}

#[derive(Clone, Default)]
struct Orchard(BTreeMap<Entity, Node>);

impl Orchard {
    fn node(&mut self, entity: Entity) -> &mut Node {
        self.0.get_mut(&entity).unwrap()
    }

    /// The entity, and then its ancestors.
    fn path(&self, entity: Entity) -> Vec<Entity> {
        std::iter::successors(Some(entity), |child| self.0[child].parent).collect()
    }

    fn by_depth(&self) -> Vec<Entity> {
        let mut all: Vec<_> = self.0.keys().copied().collect();
        all.sort_by_cached_key(|&entity| self.path(entity).len());
        all
    }

    fn despawn(&mut self, root: Entity) {
        let dead: Vec<_> = self.0.keys().copied().filter(|&entity| self.path(entity).contains(&root)).collect();
        self.0.retain(|entity, _| !dead.contains(entity));
        for node in self.0.values_mut() {
            node.flower.take_if(|flower| dead.contains(flower));
            node.memory.retain(|_, flower| !dead.contains(flower));
            node.route.retain(|(flower, _)| !dead.contains(flower));
        }
    }

    fn frame(&mut self) {
        for entity in self.by_depth() {
            let parent = self.0[&entity].parent.and_then(|parent| self.0[&parent].visible_sap());
            if let Some(own) = self.0[&entity].visible_sap() {
                self.node(entity).sap = Some((flowed(own, parent), true));
            }
        }
        for entity in self.by_depth().into_iter().rev() {
            let bears = |entity: &Entity| self.0[entity].fruit.is_some() && !self.0[entity].is_disabled;
            if let Some(branch) = self.path(entity).into_iter().skip(1).find(bears).filter(|_| bears(&entity)) {
                self.node(branch).fruit =
                    Some(self.0[&branch].fruit.unwrap().wrapping_add(self.0[&entity].fruit.unwrap()));
            }
        }
        for flower in Vec::from_iter(self.0.values().filter(|bee| !bee.is_disabled).filter_map(|bee| bee.flower)) {
            let Node { is_disabled: false, sap, fruit, .. } = self.node(flower) else { continue };
            let sap = sap.iter_mut().filter(|(_, is_enabled)| *is_enabled).map(|(sap, _)| sap);
            sap.chain(fruit).for_each(|amount| *amount = amount.wrapping_add(1));
        }
    }

    fn shake(&mut self, entity: Entity, strength: u32) {
        for entity in self.path(entity) {
            let Some(fruit) = &mut self.node(entity).fruit else { continue };
            *fruit ^= strength;
            if fruit.is_multiple_of(3) {
                break;
            }
        }
    }

    fn compare(&self, world: &World) {
        for (&entity, node) in &self.0 {
            let bee = world.get::<Bee>(entity).cloned().unwrap_or_default();
            let real = Node {
                is_disabled: !world.is_entity_enabled(entity),
                parent: world.get::<ChildOf>(entity).map(|link| link.0),
                sap: world.get::<Sap>(entity).map(|sap| (sap.0, world.is_enabled::<Sap>(entity))),
                fruit: world.get::<Fruit>(entity).map(|fruit| fruit.0),
                flower: bee.flower,
                memory: bee.memory,
                route: bee.route,
            };
            assert_eq!(&real, node, "{entity}");
        }
        let those = |is_wanted: fn(&Node) -> bool| {
            self.0.iter().filter(move |(_, node)| is_wanted(node)).map(|(&entity, _)| entity)
        };
        assert!(super::views::sorted(world.query::<Entity>()).into_iter().eq(those(|node| !node.is_disabled)));
        assert!(world.members::<Even>().eq(those(|node| node.visible_sap().is_some_and(|sap| sap.is_multiple_of(2)))));
        assert_eq!(world.len(), self.0.len());
    }
}

fn edit(world: &mut World, orchard: &mut Orchard, dice: &mut Dice, [entity, other]: [Entity; 2]) {
    let (number, is_on) = (dice.roll() as u32, dice.one_in(2));
    match dice.below(12) {
        0 | 1 => {
            let is_loop = orchard.path(other).contains(&entity);
            assert_eq!(world.insert(entity, ChildOf(other)).is_err(), is_loop);
            orchard.node(entity).parent = if is_loop { orchard.0[&entity].parent } else { Some(other) };
        }
        2 => {
            world.remove_if_present::<ChildOf>(entity).unwrap();
            orchard.node(entity).parent = None;
        }
        3 => {
            world.insert(entity, (Fruit(number), Dew)).unwrap();
            orchard.node(entity).fruit = Some(number);
        }
        4 => {
            if is_on { world.enable::<Sap>(entity) } else { world.disable::<Sap>(entity) }.unwrap();
            orchard.node(entity).sap.as_mut().unwrap().1 = is_on;
        }
        5 | 6 => {
            if is_on { world.enable_entity(entity) } else { world.disable_entity(entity) }.unwrap();
            orchard.node(entity).is_disabled = !is_on;
        }
        7 | 8 => {
            if !world.has::<Bee>(entity) {
                world.insert(entity, Bee::default()).unwrap();
            }
            let (bee, node) = (world.get_mut::<Bee>(entity).unwrap(), orchard.node(entity));
            (bee.flower, node.flower) = (Some(other), Some(other));
            bee.memory.insert(number as u8 % 4, other);
            node.memory.insert(number as u8 % 4, other);
            bee.route.push((other, number));
            node.route.push((other, number));
        }
        9 if is_on => {
            world.despawn(entity).unwrap();
            orchard.despawn(entity);
        }
        _ => {
            world.trigger_on(entity, Shake(number)).unwrap();
            orchard.shake(entity, number);
        }
    }
}

fn play(seed: u64) {
    let (mut world, mut orchard, mut dice) = (World::new(), Orchard::default(), Dice(seed));
    let mut schedule = Schedule::builder().with::<(flow, gather, sip)>().build(&mut world).unwrap();
    world.track_family::<Even>();
    let (crowd, mut kept) = (dice.pick(&[4, 12, 100]), None);
    for _ in 0..500 {
        let living = Vec::from_iter(orchard.0.keys().copied());
        match dice.below(40) {
            _ if living.len() < crowd && (living.is_empty() || dice.one_in(2)) => {
                let sap = dice.roll() as u32;
                orchard.0.insert(world.spawn(Sap(sap)), Node { sap: Some((sap, true)), ..Node::default() });
            }
            0..6 => {
                schedule.run(&mut world, std::time::Duration::ZERO).unwrap();
                orchard.frame();
            }
            6 => {
                let (format, mut save) = (dice.pick(&[Format::Json, Format::Ron, Format::Binary]), Vec::new());
                world.save(&mut save, format).unwrap();
                kept = Some((orchard.clone(), world.snapshot().unwrap(), save, format));
            }
            7 => {
                let Some((then, snapshot, save, format)) = &kept else { continue };
                if dice.one_in(2) { world.restore(snapshot) } else { world.load(&save[..], *format) }.unwrap();
                orchard = then.clone();
            }
            _ => {
                let chosen = [dice.pick(&living), dice.pick(&living)];
                edit(&mut world, &mut orchard, &mut dice, chosen);
            }
        }
        world.__check_invariants().unwrap();
        if dice.one_in(3) {
            orchard.compare(&world);
        }
    }
}

#[test]
fn hierarchies_do_what_a_naive_one_predicts() {
    for seed in (setting("SEED").unwrap_or(0)..).take(setting("OPERATIONS").unwrap_or(10_000).div_ceil(500) as usize) {
        assert!(std::panic::catch_unwind(|| play(seed)).is_ok(), "SEED={seed}");
    }
}
