//! The game with nobody at the keys.

use std::io::{Write, stdout};

use crate::Failure;
use crate::battle::units::Side;
use crate::battle::{FRAME, Phase, clock};
use crate::catalogue::Catalogue;
use crate::game::Game;
use crate::options::Options;

pub fn play(options: &Options) -> Result<(), Failure> {
    let catalogue = Catalogue::open(options.templates.as_deref())?;
    if let Some(mistakes) = catalogue.mistakes {
        return Err(mistakes.into());
    }
    let mut game = Game::new(catalogue.templates, options)?;
    if options.explore {
        loop {
            // An edit can make a system fail, and the page lists that.
            _ = game.advance(FRAME);
            std::thread::sleep(FRAME);
        }
    }
    let mut out = stdout().lock();
    let (mut played, mut won, mut lost) = (0, 0, 0);

    while options.frames.map_or(!game.phase().is_over(), |frames| played < frames) {
        if game.phase().is_over() {
            *if game.phase() == Phase::Won { &mut won } else { &mut lost } += 1;
            game.begin_next()?;
        }
        game.advance(FRAME)?;
        played += 1;

        let frame = game.battle().frame;
        if options.save_at == Some(played) {
            game.world.save_file(&options.save_file)?;
            writeln!(out, "saved: frame {frame}, to {}", options.save_file.display())?;
        }
        if options.rewind_at == Some(played) {
            game.rewind()?;
            writeln!(out, "rewound: from frame {frame} to {}", game.battle().frame)?;
        }
    }
    if options.save_at.max(options.rewind_at).is_some_and(|frame| frame > played) {
        return Err(format!("the game ended after {played} frames, too soon to save or rewind").into());
    }

    if options.verify {
        writeln!(out, "verified: each of {played} frames gave the same result twice")?;
    }
    if options.frames.is_some() {
        let stats = game.world.stats();
        writeln!(out, "battles: {won} won and {lost} lost in {played} frames")?;
        writeln!(out, "world: {} entities in {} tables", stats.entities, stats.tables)?;
    } else {
        let outcome = if game.phase() == Phase::Won { "victory" } else { "defeat" };
        let (battle, standing) = (game.battle(), game.world.lookup(&Side::Squad).count());
        let (time, kills) = (clock(battle.frame), battle.kills);
        writeln!(out, "outcome: {outcome} at {time}; soldiers standing: {standing}, aliens killed: {kills}")?;
    }
    Ok(writeln!(out, "checksum: {:016x}", game.world.checksum()?)?)
}
