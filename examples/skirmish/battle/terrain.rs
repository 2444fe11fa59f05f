//! Walls and crates. They are archetypes: kinds of entity that are written in code, and checked by the compiler.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::dice::Dice;
use super::position::{HEIGHT, Position, WIDTH};
use super::units::{Health, Look, Name};

/// Nobody walks through it, and it shelters those beside it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[required(Position)]
pub enum Cover {
    /// Can be shot over.
    Low,
    High,
}

#[derive(Archetype)]
struct Wall {
    #[archetype(argument)]
    position: Position,
    #[archetype(default = Cover::High)]
    cover: Cover,
    #[archetype(default = Name("wall".into()))]
    name: Name,
    #[archetype(default = Look { glyph: '█', colour: 60 })]
    look: Look,
}

#[derive(Archetype)]
struct Crate {
    #[archetype(argument)]
    position: Position,
    #[archetype(default = Cover::Low)]
    cover: Cover,
    #[archetype(default = Name("crate".into()))]
    name: Name,
    #[archetype(default = Look { glyph: '▒', colour: 137 })]
    look: Look,
    #[archetype(default = Health { max: 40, lost: 0 })]
    health: Health,
}

/// The pieces are straight and touch neither each other nor the edge, so no tile is cut off.
#[system(manual)]
pub fn scatter(mut dice: ResMut<Dice>, mut commands: Commands) {
    let mut taken: Vec<Position> = Vec::new();
    for attempt in 0..34 {
        let is_wall = attempt < 8;
        let length = if is_wall { dice.roll(2..5) } else { dice.roll(1..3) };
        let (across, down) = if dice.chance(70) { (0, 1) } else { (1, 0) };
        let start = Position {
            x: dice.roll(3..WIDTH - 2 - across * length),
            y: dice.roll(1..HEIGHT - 1 - down * (length - 1)),
        };
        let piece: Vec<_> = (0..length).map(|step| start.offset(across * step, down * step)).collect();
        if piece.iter().any(|tile| taken.iter().any(|other| tile.distance(*other) < 2.1)) {
            continue;
        }
        if is_wall {
            commands.spawn_batch(piece.iter().copied().map(Wall::new));
        } else {
            commands.spawn_batch(piece.iter().copied().map(Crate::new));
        }
        taken.extend(piece);
    }
}
