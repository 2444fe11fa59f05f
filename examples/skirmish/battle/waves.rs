//! The course of a battle: who arrives when, and which state follows which.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::dice::Dice;
use super::log::{Log, Tone};
use super::medkit::Medkit;
use super::position::{HEIGHT, Position, WIDTH};
use super::refit::Origin;
use super::units::{Name, Side};
use super::{Battle, Fight, Phase, SECOND};

pub const WAVES: usize = 3;
/// The squad has lost by then, so a battle ends whatever the templates say.
pub const DEADLINE: u32 = 180 * SECOND;
const LULL: u32 = 5 * SECOND;
const SOLDIERS: [&str; 9] = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Ivy", "Larch", "Oak"];

/// How many of a template arrive: first with the landing, and then in each wave.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[required(Side)]
pub struct Arrives([u8; WAVES + 1]);

/// The name of a template for each unit of a wave.
fn roster(templates: &Templates, wave: usize) -> impl Iterator<Item = &str> {
    templates.names().flat_map(move |name| {
        let arrives = templates.get(name).filter(|template| !template.is_abstract()).and_then(Template::get::<Arrives>);
        std::iter::repeat_n(name, arrives.map_or(0, |arrives| arrives.0[wave].into()))
    })
}

#[system(manual)]
pub fn land_squad(templates: Res<Templates>, mut commands: Commands) -> Result<(), &'static str> {
    roster(&templates, 0).next().ok_or("no template arrives with the landing; give one `Arrives`")?;
    for (place, (kind, name)) in (0..).zip(roster(&templates, 0).zip(SOLDIERS)) {
        let position = Position { x: place % 2, y: HEIGHT / 2 - 3 + place };
        commands.spawn_named(kind, (position, Name(name.into()), Origin(kind.into())));
    }
    Ok(())
}

#[system(manual)]
fn send_wave(
    templates: Res<Templates>,
    battle: Res<Battle>,
    occupied: Query<&Position, With<Side>>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    let is_free = |tile: &Position| tile.x >= WIDTH - 2 && occupied.iter().all(|other| other != tile);
    let mut edge: Vec<_> = Position::all().filter(is_free).collect();
    for kind in roster(&templates, battle.wave).take(edge.len()) {
        let position = edge.swap_remove(dice.roll(0..edge.len() as i32) as usize);
        commands.spawn_named(kind, (position, Origin(kind.into())));
    }
}

/// `after` applies the commands so far, so the dead are gone.
#[system(stage = Fight, after = Medkit, in_state = (Phase::Lull, Phase::Assault))]
fn referee(mut battle: ResMut<Battle>, phase: Res<Phase>, sides: Lookup<Side>, mut commands: Commands) {
    battle.frame += 1;
    let is_gone = |side| sides.lookup(&side).next().is_none();
    commands.set_state(match *phase {
        _ if is_gone(Side::Squad) || battle.frame >= DEADLINE => Phase::Ceasefire { is_won: false },
        Phase::Lull if battle.frame >= battle.next_wave.max(LULL) => Phase::Assault,
        Phase::Assault if is_gone(Side::Aliens) && battle.wave >= WAVES => Phase::Ceasefire { is_won: true },
        Phase::Assault if is_gone(Side::Aliens) => Phase::Lull,
        _ => return,
    });
}

#[system(stage = Fight)]
fn conclude(phase: Res<Phase>, mut commands: Deferred) {
    if let Phase::Ceasefire { is_won } = *phase {
        commands.set_state(if is_won { Phase::Won } else { Phase::Lost });
    }
}

#[observer]
fn announce(event: &OnStateEnter<Phase>, mut battle: ResMut<Battle>, mut log: ResMut<Log>, mut commands: Commands) {
    let (tone, text) = match event.state {
        Phase::Ceasefire { .. } => return,
        Phase::Lull if battle.wave == 0 => return,
        Phase::Lull => {
            battle.next_wave = battle.frame + LULL;
            (Tone::Plain, "It has gone quiet. Find cover.".into())
        }
        Phase::Assault => {
            battle.wave += 1;
            commands.run_system::<send_wave>();
            (Tone::Warning, format!("Wave {} breaks in from the east!", battle.wave))
        }
        Phase::Won => (Tone::Good, "The field is ours.".into()),
        Phase::Lost if battle.frame >= DEADLINE => (Tone::Bad, "The dropship has left without us.".into()),
        Phase::Lost => (Tone::Bad, "Nobody answers the radio.".into()),
    };
    log.add(battle.frame, tone, text);
}
