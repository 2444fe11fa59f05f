//! The systems on bevy_ecs. They loop with `for_each`, which is faster there than `for`.

#![expect(clippy::type_complexity, reason = "queries are spelt out, as is usual in bevy")]

use bevy_ecs::prelude::*;

use super::super::components::*;
use super::super::recruit::*;
use super::super::rules::{self, DT};
use super::{Hit, Homing, Roster, Target, enlist};

pub(super) fn tick(mut frame: ResMut<Frame>) {
    frame.0 += 1;
}

pub(super) fn blow(mut wind: ResMut<Wind>, frame: Res<Frame>) {
    wind.0 = rules::gust(&frame);
}

pub(super) fn pan(mut camera: ResMut<Camera>, frame: Res<Frame>) {
    camera.0 = rules::viewpoint(&frame);
}

pub(super) fn choose_target(
    units: Query<(Entity, &Seed, &Team), (Without<Target>, Or<(With<Weapon>, With<Mana>)>)>,
    roster: Res<Roster>,
    frame: Res<Frame>,
    mut commands: Commands,
) {
    units.iter().for_each(|(unit, seed, team)| {
        commands.entity(unit).insert(Target(roster.0[rules::enemy(seed, team, &frame)]));
    });
}

pub(super) fn wander(mut units: Query<(&mut Heading, &Seed), Without<Stunned>>, frame: Res<Frame>) {
    units.iter_mut().for_each(|(mut heading, seed)| rules::wander(&mut heading, seed, &frame));
}

pub(super) fn reload(mut weapons: Query<&mut Weapon>) {
    weapons.iter_mut().for_each(|mut weapon| _ = rules::count_down(&mut weapon.0));
}

pub(super) fn meditate(mut units: Query<&mut Mana>) {
    units.iter_mut().for_each(|mut mana| mana.0 += 1);
}

pub(super) fn rest(mut units: Query<&mut Stamina, Without<Burning>>) {
    units.iter_mut().for_each(|mut stamina| rules::rest(&mut stamina));
}

pub(super) fn recharge(mut shields: Query<&mut Shield>) {
    shields.iter_mut().for_each(|mut shield| rules::recharge(&mut shield));
}

pub(super) fn regenerate(mut units: Query<(&mut Health, &Regeneration), Without<Burning>>) {
    units.iter_mut().for_each(|(mut health, regeneration)| rules::regenerate(&mut health, regeneration));
}

pub(super) fn starve(mut units: Query<(&mut Health, &mut Hunger)>) {
    units.iter_mut().for_each(|(mut health, mut hunger)| rules::starve(&mut health, &mut hunger));
}

pub(super) fn burn(mut units: Query<(Entity, &mut Health, &mut Burning)>, mut commands: Commands) {
    units.iter_mut().for_each(|(unit, mut health, mut burning)| {
        health.0 -= 1;
        if rules::count_down(&mut burning.0) {
            commands.entity(unit).remove::<Burning>();
        }
    });
}

pub(super) fn recover(mut units: Query<(Entity, &mut Stunned)>, mut commands: Commands) {
    units.iter_mut().for_each(|(unit, mut stunned)| {
        if rules::count_down(&mut stunned.0) {
            commands.entity(unit).remove::<Stunned>();
        }
    });
}

pub(super) fn chase(mut units: Query<(&mut Heading, &Position, &Target), With<Weapon>>, positions: Query<&Position>) {
    units.iter_mut().for_each(|(mut heading, position, target)| {
        heading.0 = rules::towards(position, positions.get(target.0).unwrap());
    });
}

pub(super) fn turn(mut units: Query<(&mut Facing, &Heading)>) {
    units.iter_mut().for_each(|(mut facing, heading)| rules::turn(&mut facing, heading));
}

pub(super) fn steer(mut units: Query<(&mut Velocity, &Heading, &Speed, &Stamina), Without<Stunned>>) {
    units
        .iter_mut()
        .for_each(|(mut velocity, heading, speed, stamina)| rules::steer(&mut velocity, heading, speed, stamina));
}

pub(super) fn home(mut missiles: Query<(&mut Velocity, &Position, &Homing)>, positions: Query<&Position>) {
    missiles.iter_mut().for_each(|(mut velocity, position, homing)| {
        velocity.0 = rules::towards(position, positions.get(homing.0).unwrap()) * 40.0;
    });
}

pub(super) fn fall(mut bodies: Query<&mut Velocity, (Without<Flying>, Without<Fuse>)>) {
    bodies.iter_mut().for_each(|mut velocity| velocity.0.y -= 9.8 * DT);
}

pub(super) fn drift(mut bodies: Query<&mut Velocity, Or<(With<Flying>, With<Lifetime>)>>, wind: Res<Wind>) {
    bodies.iter_mut().for_each(|mut velocity| velocity.0 += wind.0 * DT);
}

pub(super) fn slow(mut sparks: Query<(&mut Velocity, &Drag)>) {
    sparks.iter_mut().for_each(|(mut velocity, drag)| velocity.0 *= drag.0);
}

pub(super) fn tire(mut units: Query<(&mut Stamina, &Velocity)>) {
    units.iter_mut().for_each(|(mut stamina, velocity)| rules::tire(&mut stamina, velocity));
}

pub(super) fn advance(mut bodies: Query<(&mut Position, &Velocity)>) {
    bodies.iter_mut().for_each(|(mut position, velocity)| position.0 += velocity.0 * DT);
}

pub(super) fn confine(mut units: Query<&mut Position, With<Slot>>) {
    units.iter_mut().for_each(|mut position| rules::confine(&mut position));
}

pub(super) fn carry(mut gear: Query<(&mut Position, &Offset, &ChildOf)>, units: Query<&Position, Without<Offset>>) {
    gear.iter_mut().for_each(|(mut position, offset, parent)| position.0 = units.get(parent.0).unwrap().0 + offset.0);
}

pub(super) fn fire(
    mut units: Query<(&mut Weapon, &Target, &Position, &Seed), Without<Stunned>>,
    frame: Res<Frame>,
    mut commands: Commands,
) {
    units.iter_mut().for_each(|(mut weapon, target, position, seed)| {
        if weapon.0 == 0 {
            weapon.0 = rules::RELOAD;
            commands.spawn((missile(position, seed, &frame), Homing(target.0)));
        }
    });
}

pub(super) fn cast(mut units: Query<(&mut Mana, &Target)>, mut commands: Commands) {
    units.iter_mut().for_each(|(mut mana, target)| {
        if mana.0 >= rules::SPELL_COST {
            mana.0 = 0;
            commands.entity(target.0).insert(rules::STUN);
        }
    });
}

pub(super) fn strike(
    mut missiles: Query<(Entity, &mut Fuse, &Homing, &Position, &Damage)>,
    mut hits: MessageWriter<Hit>,
    mut commands: Commands,
) {
    missiles.iter_mut().for_each(|(missile, mut fuse, homing, &at, &damage)| {
        if rules::count_down(&mut fuse.0) {
            hits.write(Hit { target: homing.0, at, damage });
            commands.entity(missile).despawn();
        }
    });
}

pub(super) fn wound(
    mut hits: MessageReader<Hit>,
    mut units: Query<(&mut Health, Option<&mut Shield>, Option<&Armour>)>,
) {
    for hit in hits.read() {
        let (mut health, mut shield, armour) = units.get_mut(hit.target).unwrap();
        rules::wound(&mut health, shield.as_deref_mut(), armour, hit.damage);
    }
}

pub(super) fn ignite(mut hits: MessageReader<Hit>, mut commands: Commands) {
    for hit in hits.read().filter(|hit| rules::is_fiery(hit.damage)) {
        commands.entity(hit.target).insert(rules::BURN);
    }
}

pub(super) fn throw_sparks(mut hits: MessageReader<Hit>, mut commands: Commands) {
    commands.spawn_batch(hits.read().map(|hit| spark(hit.at, hit.damage)).collect::<Vec<_>>());
}

pub(super) fn reap(
    units: Query<(Entity, &Health, &Slot, &Team)>,
    mut deaths: MessageWriter<Died>,
    mut commands: Commands,
) {
    units.iter().for_each(|(unit, health, &slot, &team)| {
        if health.0 <= 0 {
            deaths.write(Died { slot, team });
            commands.entity(unit).despawn();
        }
    });
}

pub(super) fn reinforce(
    mut deaths: MessageReader<Died>,
    mut roster: ResMut<Roster>,
    frame: Res<Frame>,
    mut commands: Commands,
) {
    for death in deaths.read() {
        roster.0[death.slot.0] = enlist(&mut commands, death.slot.0, &frame);
    }
}

pub(super) fn mourn(mut deaths: MessageReader<Died>, mut losses: ResMut<Losses>) {
    deaths.read().for_each(|death| losses.0[death.team.0] += 1);
}

pub(super) fn expire(mut sparks: Query<(Entity, &mut Lifetime)>, mut commands: Commands) {
    sparks.iter_mut().for_each(|(spark, mut lifetime)| {
        if rules::count_down(&mut lifetime.0) {
            commands.entity(spark).despawn();
        }
    });
}

pub(super) fn fade(mut sparks: Query<(&mut Opacity, &Lifetime)>) {
    sparks.iter_mut().for_each(|(mut opacity, lifetime)| opacity.0 = lifetime.0 as f32 / 16.0);
}

pub(super) fn enclose(mut bodies: Query<(&mut Bounds, &Position, &Radius)>) {
    bodies.iter_mut().for_each(|(mut bounds, position, radius)| *bounds = rules::enclose(position, radius));
}

pub(super) fn cull(mut bodies: Query<(&mut Visible, &Bounds)>, camera: Res<Camera>) {
    bodies.iter_mut().for_each(|(mut visible, bounds)| visible.0 = rules::is_seen(bounds, &camera));
}

pub(super) fn animate(mut sprites: Query<(&mut Sprite, Option<&Velocity>)>) {
    sprites.iter_mut().for_each(|(mut sprite, velocity)| rules::animate(&mut sprite, velocity));
}

pub(super) fn show_health(mut gear: Query<(&mut HealthBar, &ChildOf)>, healths: Query<&Health>) {
    gear.iter_mut()
        .for_each(|(mut bar, parent)| bar.0 = healths.get(parent.0).unwrap().0 as f32 / rules::FULL_HEALTH as f32);
}

pub(super) fn survey(units: Query<(&Team, &Health)>, mut strength: ResMut<Strength>) {
    let mut totals = [0; 2];
    units.iter().for_each(|(team, health)| totals[team.0] += health.0);
    strength.0 = totals;
}
