//! The game on ecs-core. Systems run in the order written, and commands apply at the end of each stage.

use ecs_core::prelude::*;

use super::components::*;
use super::recruit::*;
use super::rules::{self, DT};

#[derive(Component)]
struct Target(#[entity_link] Option<Entity>);

#[derive(Component)]
struct Homing(#[entity_link(on_dead = despawn)] Entity);

/// The unit in each slot. One that dies is replaced in the same frame.
#[derive(Resource)]
struct Roster(#[entity_link(skip)] Vec<Entity>);

#[derive(Event)]
struct Hit {
    target: Entity,
    at: Position,
    damage: Damage,
}

pub fn start() -> (World, Schedule) {
    let mut world = World::new();
    world.insert_resource(Frame::default());
    world.insert_resource(Wind::default());
    world.insert_resource(Camera::default());
    world.insert_resource(Losses::default());
    world.insert_resource(Strength::default());
    world.insert_resource(Roster(Vec::new()));
    let schedule = Schedule::discover(&mut world, module_path!()).unwrap();
    (world, schedule)
}

pub fn checksum(world: &World) -> u64 {
    let totals = (world.resource::<Losses>().unwrap(), world.resource::<Strength>().unwrap());
    digest([(our_digest(world), totals)])
}

fn enlist(commands: &mut Commands, slot: usize, frame: &Frame) -> Entity {
    let Recruit { unit, gear, talents } = recruit(slot, frame);
    let unit = commands.spawn((unit, Target(None)));
    for_each_talent!(talents, |part| commands.insert(unit, part));
    if let Some(gear) = gear {
        commands.spawn((gear, ChildOf(unit)));
    }
    unit
}

#[system(stage = Startup)]
fn muster(mut roster: ResMut<Roster>, frame: Res<Frame>, mut commands: Commands) {
    roster.0 = (0..UNITS).map(|slot| enlist(&mut commands, slot, &frame)).collect();
}

#[system(stage = First)]
fn tick(mut frame: ResMut<Frame>) {
    frame.0 += 1;
}

#[system(stage = First)]
fn blow(mut wind: ResMut<Wind>, frame: Res<Frame>) {
    wind.0 = rules::gust(&frame);
}

#[system(stage = First)]
fn pan(mut camera: ResMut<Camera>, frame: Res<Frame>) {
    camera.0 = rules::viewpoint(&frame);
}

#[system(stage = First, filter = Or<(With<Weapon>, With<Mana>)>)]
fn choose_target(target: &mut Target, seed: &Seed, team: &Team, roster: Res<Roster>, frame: Res<Frame>) {
    target.0.get_or_insert_with(|| roster.0[rules::enemy(seed, team, &frame)]);
}

#[system(stage = First, filter = Without<Stunned>)]
fn wander(heading: &mut Heading, seed: &Seed, frame: Res<Frame>) {
    rules::wander(heading, seed, &frame);
}

#[system(stage = First)]
fn reload(weapon: &mut Weapon) {
    rules::count_down(&mut weapon.0);
}

#[system(stage = First)]
fn meditate(mana: &mut Mana) {
    mana.0 += 1;
}

#[system(stage = First, filter = Without<Burning>)]
fn rest(stamina: &mut Stamina) {
    rules::rest(stamina);
}

#[system(stage = First)]
fn recharge(shield: &mut Shield) {
    rules::recharge(shield);
}

#[system(stage = First, filter = Without<Burning>)]
fn regenerate(health: &mut Health, regeneration: &Regeneration) {
    rules::regenerate(health, regeneration);
}

#[system(stage = First)]
fn starve(health: &mut Health, hunger: &mut Hunger) {
    rules::starve(health, hunger);
}

#[system(stage = First)]
fn burn(unit: Entity, health: &mut Health, burning: &mut Burning, mut commands: Commands) {
    health.0 -= 1;
    if rules::count_down(&mut burning.0) {
        commands.remove::<Burning>(unit);
    }
}

#[system(stage = First)]
fn recover(unit: Entity, stunned: &mut Stunned, mut commands: Commands) {
    if rules::count_down(&mut stunned.0) {
        commands.remove::<Stunned>(unit);
    }
}

#[system(filter = With<Weapon>)]
fn chase(heading: &mut Heading, position: &Position, target: &Target, positions: Query<&Position>) {
    if let Some(target) = target.0 {
        heading.0 = rules::towards(position, positions.get(target).unwrap());
    }
}

#[system]
fn turn(facing: &mut Facing, heading: &Heading) {
    rules::turn(facing, heading);
}

#[system(filter = Without<Stunned>)]
fn steer(velocity: &mut Velocity, heading: &Heading, speed: &Speed, stamina: &Stamina) {
    rules::steer(velocity, heading, speed, stamina);
}

#[system]
fn home(velocity: &mut Velocity, position: &Position, homing: &Homing, positions: Query<&Position>) {
    velocity.0 = rules::towards(position, positions.get(homing.0).unwrap()) * 40.0;
}

#[system(filter = (Without<Flying>, Without<Fuse>))]
fn fall(velocity: &mut Velocity) {
    velocity.0.y -= 9.8 * DT;
}

#[system(filter = Or<(With<Flying>, With<Lifetime>)>)]
fn drift(velocity: &mut Velocity, wind: Res<Wind>) {
    velocity.0 += wind.0 * DT;
}

#[system]
fn slow(velocity: &mut Velocity, drag: &Drag) {
    velocity.0 *= drag.0;
}

#[system]
fn tire(stamina: &mut Stamina, velocity: &Velocity) {
    rules::tire(stamina, velocity);
}

#[system]
fn advance(position: &mut Position, velocity: &Velocity) {
    position.0 += velocity.0 * DT;
}

#[system(filter = With<Slot>)]
fn confine(position: &mut Position) {
    rules::confine(position);
}

#[system]
fn carry(position: &mut Position, offset: &Offset, parent: &ChildOf, units: Query<&Position, Without<Offset>>) {
    position.0 = units.get(parent.0).unwrap().0 + offset.0;
}

#[system(filter = Without<Stunned>)]
fn fire(
    weapon: &mut Weapon,
    target: &Target,
    position: &Position,
    seed: &Seed,
    frame: Res<Frame>,
    mut commands: Commands,
) {
    if let (0, Some(target)) = (weapon.0, target.0) {
        weapon.0 = rules::RELOAD;
        commands.spawn((missile(position, seed, &frame), Homing(target)));
    }
}

#[system]
fn cast(mana: &mut Mana, target: &Target, mut commands: Commands) {
    if let (rules::SPELL_COST.., Some(target)) = (mana.0, target.0) {
        mana.0 = 0;
        commands.insert(target, rules::STUN);
    }
}

#[system]
fn strike(
    missile: Entity,
    fuse: &mut Fuse,
    homing: &Homing,
    at: &Position,
    damage: &Damage,
    mut hits: EventWriter<Hit>,
    mut commands: Commands,
) {
    if rules::count_down(&mut fuse.0) {
        hits.send(Hit { target: homing.0, at: *at, damage: *damage });
        commands.despawn(missile);
    }
}

#[system]
fn wound(mut hits: EventReader<Hit>, mut units: Query<(&mut Health, Option<&mut Shield>, Option<&Armour>)>) {
    for hit in hits.read() {
        let (health, shield, armour) = units.get_mut(hit.target).unwrap();
        rules::wound(health, shield, armour, hit.damage);
    }
}

#[system]
fn ignite(mut hits: EventReader<Hit>, mut commands: Commands) {
    for hit in hits.read().filter(|hit| rules::is_fiery(hit.damage)) {
        commands.insert(hit.target, rules::BURN);
    }
}

#[system]
fn throw_sparks(mut hits: EventReader<Hit>, mut commands: Commands) {
    commands.spawn_batch(hits.read().map(|hit| spark(hit.at, hit.damage)));
}

#[system(stage = Last)]
fn reap(
    unit: Entity,
    health: &Health,
    slot: &Slot,
    team: &Team,
    mut deaths: EventWriter<Died>,
    mut commands: Commands,
) {
    if health.0 <= 0 {
        deaths.send(Died { slot: *slot, team: *team });
        commands.despawn(unit);
    }
}

#[system(stage = Last)]
fn reinforce(mut deaths: EventReader<Died>, mut roster: ResMut<Roster>, frame: Res<Frame>, mut commands: Commands) {
    for death in deaths.read() {
        roster.0[death.slot.0] = enlist(&mut commands, death.slot.0, &frame);
    }
}

#[system(stage = Last)]
fn mourn(mut deaths: EventReader<Died>, mut losses: ResMut<Losses>) {
    deaths.read().for_each(|death| losses.0[death.team.0] += 1);
}

#[system(stage = Last)]
fn expire(spark: Entity, lifetime: &mut Lifetime, mut commands: Commands) {
    if rules::count_down(&mut lifetime.0) {
        commands.despawn(spark);
    }
}

#[system(stage = Last)]
fn fade(opacity: &mut Opacity, lifetime: &Lifetime) {
    opacity.0 = lifetime.0 as f32 / 16.0;
}

#[system(stage = Last)]
fn enclose(bounds: &mut Bounds, position: &Position, radius: &Radius) {
    *bounds = rules::enclose(position, radius);
}

#[system(stage = Last)]
fn cull(visible: &mut Visible, bounds: &Bounds, camera: Res<Camera>) {
    visible.0 = rules::is_seen(bounds, &camera);
}

#[system(stage = Last)]
fn animate(sprite: &mut Sprite, velocity: Option<&Velocity>) {
    rules::animate(sprite, velocity);
}

#[system(stage = Last)]
fn show_health(bar: &mut HealthBar, parent: &ChildOf, healths: Query<&Health>) {
    bar.0 = healths.get(parent.0).unwrap().0 as f32 / rules::FULL_HEALTH as f32;
}

#[system(stage = Last)]
fn survey(units: Query<(&Team, &Health)>, mut strength: ResMut<Strength>) {
    let mut totals = [0; 2];
    units.iter().for_each(|(team, health)| totals[team.0] += health.0);
    strength.0 = totals;
}
