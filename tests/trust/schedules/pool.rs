//! Systems that all depend on order: any two that are swapped, or overlap wrongly, change the result.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::dice::Dice;

pub trait Scalar {
    fn scale(&mut self, factor: f32);
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(implements(Scalar))]
pub struct Position(pub f32);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(implements(Scalar))]
pub struct Speed(pub f32);

impl Scalar for Position {
    fn scale(&mut self, factor: f32) {
        self.0 = self.0 * factor + 1.0;
    }
}

impl Scalar for Speed {
    fn scale(&mut self, factor: f32) {
        self.0 = self.0 * factor - 1.0;
    }
}

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Genes(pub u64);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(tracked)]
pub struct Heat(pub u32);

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Aim(#[entity_link] pub Option<Entity>);

#[derive(Component, Clone, Serialize, Deserialize)]
#[excludes(Aim)]
pub struct Frozen;

#[derive(Family)]
#[family(filter = |heat: &Heat| heat.0.is_multiple_of(3))]
pub struct Hot;

#[derive(Event, Clone, Serialize, Deserialize)]
#[event(bubbles = Aim)]
pub struct Spark(pub u64);

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[resource(tracked, default)]
pub struct Wind(f32);

#[derive(State, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Season {
    Spring,
    Summer,
    Winter,
}

/// A digest of what one system has seen, in order. Each has its own, so that they can overlap.
macro_rules! digests {
    ($($name:ident)*) => {
        $(#[derive(Resource, Clone, Serialize, Deserialize)]
        pub struct $name(u64);)*

        fn insert_digests(world: &mut World) {
            $(world.insert_resource($name(0));)*
        }
    };
}

digests!(Heard Noticed Counted Observed Weighed Audited Ranked);

fn mix(digest: &mut u64, number: u64) {
    *digest = Dice(*digest ^ number).roll();
}

/// Whether a thread other than the caller's has run a whole system, and a piece of a loop.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct Help {
    pub with_systems: AtomicBool,
    pub with_loops: AtomicBool,
}

fn note(helped: &AtomicBool) {
    if !helped.load(Relaxed) && std::thread::current().name().is_some_and(|name| name.starts_with("ecs-worker")) {
        helped.store(true, Relaxed);
    }
}

/// Enough work, over all the rows, to be worth a thread in an optimised build too.
fn labour(seed: u64) -> u64 {
    let mut dice = Dice(seed);
    for _ in 0..if cfg!(debug_assertions) { 4 } else { 100 } {
        dice = Dice(dice.roll());
    }
    dice.0
}

pub fn creature(seed: u64) -> (Position, Speed, Genes, Heat) {
    (Position((seed % 1000) as f32 / 7.0), Speed((seed % 77) as f32 / 3.0), Genes(seed), Heat(seed as u32 % 100))
}

pub fn populate(world: &mut World, dice: &mut Dice, count: usize) {
    insert_digests(world);
    world.insert_resource(Help::default());
    let all: Vec<_> = world.spawn_batch((0..count).map(|_| creature(dice.roll()))).collect();
    for &entity in &all {
        match dice.below(12) {
            0 | 1 => world.insert(entity, Aim(Some(dice.pick(&all)))).unwrap(),
            2 => world.insert(entity, Frozen).unwrap(),
            3 => world.disable::<Speed>(entity).unwrap(),
            _ => {}
        }
    }
}

// A fused multiply-add in either of these would change the bits.
#[system(manual, parallel)]
pub fn travel(position: &mut Position, speed: &Speed, time: Res<Time>) {
    position.0 = position.0 * 0.999 + speed.0 * time.delta_secs();
}

#[system(manual, filter = Without<Frozen>)]
pub fn steer(speed: &mut Speed, position: &Position) {
    speed.0 = speed.0 * 0.97 + (position.0 * position.0 + 1.0).sqrt() / 3.0;
}

#[system(manual)]
pub fn weigh(all: Query<&Position>, mut digest: ResMut<Weighed>, help: Res<Help>) {
    note(&help.with_systems);
    let total: f32 = all.iter().map(|position| position.0).sum();
    all.iter().for_each(|position| mix(&mut digest.0, labour((position.0 / total).to_bits().into())));
}

#[system(manual, parallel)]
pub fn mutate(entity: Entity, genes: &mut Genes, help: Res<Help>, mut deferred: Deferred) -> Result<(), u64> {
    note(&help.with_loops);
    genes.0 = labour(genes.0 ^ entity.to_bits());
    match genes.0 % 400 {
        0..4 => deferred.despawn(entity),
        4..8 => _ = deferred.spawn(creature(genes.0)),
        8..10 => _ = deferred.insert(entity, Frozen),
        10..14 => deferred.send(Spark(genes.0)),
        14 => _ = deferred.disable::<Speed>(entity),
        15 => deferred.despawn_later(entity),
        16 => return Err(genes.0),
        _ => {}
    }
    Ok(())
}

#[system(manual, parallel)]
pub fn warm(mut heat: Mut<Heat>, position: &Position) {
    let luck = labour(u64::from(position.0.to_bits() ^ heat.0));
    if luck.is_multiple_of(16) {
        heat.0 = (luck >> 40) as u32;
    }
}

#[system(manual, parallel, filter = Changed<Heat>)]
pub fn glow(entity: Entity, heat: &Heat, mut deferred: Deferred) {
    if labour(heat.0.into()).is_multiple_of(8) {
        deferred.send(Spark(entity.to_bits()));
    }
}

#[system(manual)]
pub fn notice(
    changed: Query<(Entity, &Heat), Changed<Heat>>,
    added: Query<Entity, Added<Heat>>,
    mut digest: ResMut<Noticed>,
) {
    changed.iter().for_each(|(entity, heat)| mix(&mut digest.0, labour(entity.to_bits() ^ u64::from(heat.0))));
    added.iter().for_each(|entity| mix(&mut digest.0, entity.to_bits()));
}

#[system(manual)]
pub fn breed(entity: Entity, genes: &Genes, time: Res<Time>, mut commands: Commands) {
    if labour(genes.0 ^ time.frame()).is_multiple_of(150) {
        let child = commands.spawn((creature(genes.0 ^ 1), ChildOf(entity)));
        commands.insert(entity, Aim(Some(child))).on_error(move |_, world| _ = world.remove::<Frozen>(entity));
    }
}

#[system(manual)]
pub fn hunt(aim: &mut Aim, all: Query<&Position>, mut commands: Commands) {
    match aim.0.and_then(|prey| Some((prey, all.get(prey).ok()?.0.to_bits()))) {
        Some((prey, bits)) if bits.is_multiple_of(16) => commands.despawn(prey),
        Some(_) => {}
        None => aim.0 = Some(commands.spawn(creature(5))),
    }
}

#[system(manual)]
pub fn retarget(mut aims: Query<(Entity, &mut Aim)>, hot: Members<Hot>, time: Res<Time>) {
    let hot: Vec<_> = hot.iter().collect();
    aims.par_for_each(|(entity, aim)| {
        let mut dice = Dice(labour(entity.to_bits() ^ time.frame()));
        if dice.one_in(4) {
            aim.0 = Some(dice.pick(&hot));
        }
    });
}

#[system(manual, parallel)]
pub fn flinch(entity: Entity, speed: &mut Speed, aims: Links<Aim>) {
    aims.sources(entity).for_each(|hunter| speed.0 = speed.0 * 0.5 + hunter.slot() as f32 / 100.0);
}

#[system(manual)]
pub fn count(hot: Query<Entity, In<Hot>>, aims: Links<Aim>, mut digest: ResMut<Counted>, help: Res<Help>) {
    note(&help.with_systems);
    for entity in hot.iter().flat_map(|entity| aims.sources(entity).chain([entity])) {
        mix(&mut digest.0, labour(entity.to_bits()));
    }
}

#[system(manual)]
pub fn shout(all: Query<&Genes>, mut sparks: EventWriter<Spark>, help: Res<Help>) {
    note(&help.with_systems);
    all.iter().map(|genes| labour(genes.0)).filter(|luck| luck % 100 == 0).for_each(|luck| sparks.send(Spark(luck)));
}

#[system(manual)]
pub fn hear(mut sparks: EventReader<Spark>, mut digest: ResMut<Heard>) {
    sparks.read().for_each(|spark| mix(&mut digest.0, spark.0));
}

#[system(manual)]
pub fn kindle(mut sparks: EventReader<Spark>, mut commands: Commands) {
    commands.spawn_batch(sparks.read().filter(|spark| spark.0 % 3 == 0).map(|spark| creature(spark.0)));
}

/// The ids to come and the readers' cursors show through the world too.
#[system(manual)]
pub fn audit(world: &World, mut deferred: Deferred) {
    let mut copy = World::new();
    copy.restore(&world.snapshot().unwrap()).unwrap();
    let next_id = copy.spawn(()).to_bits();
    copy.clear();
    let mut save = Vec::new();
    copy.save(&mut save, Format::Json).unwrap();
    let unread = &serde_json::from_slice::<serde_json::Value>(&save).unwrap()["events"]["Spark"];
    let seen = [world.checksum().unwrap(), next_id, unread.as_array().map_or(0, Vec::len) as u64];
    deferred.queue(move |world| {
        seen.into_iter().for_each(|number| mix(&mut world.resource_mut::<Audited>().unwrap().0, number))
    });
}

#[system(manual, down = ChildOf)]
pub fn inherit(genes: &mut Genes, parent: Option<Via<ChildOf, &Genes>>) {
    genes.0 ^= labour(parent.map_or(1, |parent| parent.0));
}

#[system(manual)]
pub fn scorch(genes: &Genes, mut prey: Via<Aim, &mut Heat, Without<Frozen>>) {
    prey.0 = (labour(genes.0 ^ u64::from(prey.0)) % 100) as u32;
}

#[derive(SystemParam)]
pub struct Chase<'w> {
    speed: &'w mut Speed,
    prey: Via<Aim, &'w Position>,
    sparks: Inbox<'w, Spark>,
}

#[system(manual, parallel)]
pub fn chase(chase: Chase) {
    chase.speed.0 = chase.speed.0 * 0.5 + chase.prey.0 / 9.0 + chase.sparks.len() as f32;
}

#[system(manual)]
pub fn nap(entity: Entity, genes: EvenDisabled<&Genes>, time: Res<Time>, mut deferred: Deferred) {
    match labour(genes.0 ^ time.elapsed().as_millis() as u64) % 50 {
        0 => deferred.disable_entity(entity),
        1..10 => deferred.enable_entity(entity),
        10 => deferred.trigger_on(entity, Spark(genes.0)),
        11 => _ = deferred.remove_if_present::<Frozen>(entity),
        _ => {}
    }
}

#[system(manual, up = ChildOf)]
pub fn tend(genes: &Genes, mut elder: Nearest<ChildOf, &mut Heat, Without<Frozen>>) {
    elder.0 = (labour(genes.0 ^ u64::from(elder.0)) % 100) as u32;
}

#[system(manual)]
pub fn jostle(mut crowd: Query<(&mut Speed, &Position), (With<Frozen>, In<Hot>)>) {
    crowd.for_each_pair(|(a, here), (b, there)| (a.0, b.0) = (b.0 * 0.5 + here.0 / 99.0, a.0 * 0.5 - there.0 / 99.0));
}

#[system(manual)]
pub fn rank(hunters: Query<(Entity, &Aim, &Heat)>, mut digest: ResMut<Ranked>) {
    hunters.iter_sorted_by_key(|hunter| hunter.2.0).for_each(|hunter| mix(&mut digest.0, hunter.0.to_bits()));
    for (prey, pack) in hunters.groups::<Aim>() {
        pack.for_each(|hunter| mix(&mut digest.0, labour(prey.to_bits() ^ u64::from(hunter.2.0))));
    }
}

#[system(manual)]
pub fn blow((mut wind, heard): (ResMut<Wind>, Res<Heard>), time: Res<Time>, mut commands: Commands) {
    let mut dice = Dice(heard.0 ^ time.frame());
    if dice.one_in(2) {
        wind.0 = dice.below(9) as f32 / 10.0;
    }
    let seasons = [Season::Spring, Season::Summer, Season::Winter];
    commands.set_state(dice.pick(&seasons));
    commands.spawn((creature(dice.roll()), DespawnOnEnter(dice.pick(&seasons))));
}

#[system(manual, parallel)]
pub fn drift(mut scalars: EachMut<dyn Scalar>, wind: Res<Wind>) {
    scalars.iter_mut().for_each(|scalar| scalar.scale(if wind.is_changed() { wind.0 } else { 0.99 }));
}

#[derive(Stage)]
#[stage(after = Fixed, before = Last, run_if = has_heard_evenly)]
pub struct Gated;

#[derive(Stage)]
#[stage(after = Update, before = Last, rate = 50)]
pub struct Fixed;

#[system(manual)]
pub fn cull(world: &mut World) {
    let last = world.query::<Entity>().filtered::<With<Frozen>>().into_iter().last();
    last.into_iter().for_each(|entity| world.despawn(entity).unwrap());
}

#[observer(manual)]
pub fn on_link(event: &OnLink<Aim>, mut digest: ResMut<Observed>, mut commands: Commands) {
    mix(&mut digest.0, event.source.to_bits());
    if matches!(event.change, LinkChange::TargetDead { .. }) && digest.0.is_multiple_of(4) {
        commands.spawn(creature(digest.0));
    }
}

#[observer(manual)]
pub fn on_hot(event: &OnEnter<Hot>, mut digest: ResMut<Observed>) {
    mix(&mut digest.0, event.entity.to_bits());
}

#[observer(manual)]
pub fn on_spark(event: &Spark, mut digest: ResMut<Observed>) {
    mix(&mut digest.0, event.0);
}

#[observer(manual)]
pub fn on_struck(event: &Targeted<Spark>, mut digest: ResMut<Observed>) {
    mix(&mut digest.0, event.entity.to_bits());
}

#[observer(manual)]
pub fn on_aim(event: &OnInsert<Aim>, mut digest: ResMut<Observed>) {
    mix(&mut digest.0, event.entity.to_bits());
}

#[observer(manual)]
pub fn on_lost_aim(event: &OnDiscard<Aim>, aims: Query<EvenDisabled<&Aim>>, mut digest: ResMut<Observed>) {
    mix(&mut digest.0, aims.get(event.entity).unwrap().0.map_or(0, Entity::to_bits));
}

pub fn has_heard_evenly(digest: Res<Heard>) -> bool {
    digest.0.is_multiple_of(2)
}
