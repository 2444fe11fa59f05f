//! Damage, and the families that follow from it. Nothing marks a unit as wounded or dead: its `Health` decides.

use ecs_core::prelude::*;

use super::effects::Mark;
use super::log::{Log, Tone};
use super::position::Position;
use super::shots::{Impact, Shot};
use super::targeting::{HurtBy, Target};
use super::units::{Health, Look, Name, Side};
use super::{Battle, Fight};

/// They limp, and medics see to them.
#[derive(Family)]
#[family(all(Side), filter = |health: &Health| health.left() > 0 && health.share() < 0.6)]
pub struct Wounded;

/// Crates too.
#[derive(Family)]
#[family(all(Name, Look, Position), filter = |health: &Health| health.left() == 0)]
pub struct Dead;

/// After the shots, so that no event is unread between frames: a save would not hold it.
#[system(stage = Fight, after = Shot)]
pub fn suffer(
    mut impacts: EventReader<Impact>,
    mut bodies: Query<(Entity, &Position, &mut Health, Option<&mut Target>)>,
    mut commands: Commands,
) {
    for impact in impacts.read() {
        let is_in_blast = |tile: Position| impact.blast > 0.0 && tile.distance(impact.at) <= impact.blast;
        commands.spawn_batch(Position::all().filter(|&tile| is_in_blast(tile)).map(Mark::flame));
        for (body, &position, health, target) in &mut bodies {
            if impact.victim == Some(body) || is_in_blast(position) {
                health.lost = health.lost.saturating_add(impact.damage);
                target.into_iter().for_each(|target| target.hurt_by = impact.shooter);
                commands.spawn(Mark::flash(position, 124));
            }
        }
    }
}

#[observer]
fn cry_out(event: &OnEnter<Wounded>, units: Query<(&Name, &Side)>, battle: Res<Battle>, mut log: ResMut<Log>) {
    if let Ok((Name(name), Side::Squad)) = units.get(event.entity) {
        log.add(battle.frame, Tone::Warning, format!("{name} is wounded."));
    }
}

/// The despawn takes the unit's weapons with it, and empties every link to it.
#[observer]
fn bury(
    event: &OnEnter<Dead>,
    bodies: Query<(&Name, &Look, &Position, Option<&Side>)>,
    killers: Query<Via<HurtBy, (&Name, &Side)>>,
    mut battle: ResMut<Battle>,
    mut log: ResMut<Log>,
    mut commands: Commands,
) -> Result<(), Error> {
    let (Name(name), look, &position, side) = bodies.get(event.entity)?;
    let killer = match killers.get(event.entity).as_deref() {
        Ok((Name(soldier), Side::Squad)) => soldier.clone(),
        Ok((Name(alien), Side::Aliens)) => format!("A {alien}"),
        Err(_) => "A last shot".into(),
    };
    let (tone, text, remains) = match side {
        Some(Side::Squad) => (Tone::Bad, format!("{killer} kills {name}."), Look { glyph: '†', ..*look }),
        Some(Side::Aliens) => (Tone::Good, format!("{killer} kills a {name}."), Look { glyph: '%', colour: 96 }),
        None => (Tone::Plain, format!("A {name} splinters."), Look { glyph: '∴', colour: 94 }),
    };
    battle.kills += u32::from(side == Some(&Side::Aliens));
    log.add(battle.frame, tone, text);
    commands.spawn(Mark::remains(position, remains));
    commands.despawn(event.entity);
    Ok(())
}
