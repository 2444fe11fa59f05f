//! What belongs to the player and not to the battle: the cursor, the selection and the pace.

use std::path::PathBuf;

use ecs_core::prelude::*;

use super::viewport::Viewport;
use crate::Failure;
use crate::battle::position::{HEIGHT, Position, WIDTH};
use crate::battle::refit::refit;
use crate::battle::units::{Name, Side};
use crate::battle::{FRAME, SECOND};
use crate::catalogue::Catalogue;
use crate::game::Game;
use crate::options::Options;

pub struct App {
    pub game: Game,
    pub catalogue: Catalogue,
    pub save_file: PathBuf,
    pub cursor: Position,
    pub selected: Option<Entity>,
    /// Lines of the inspector that are out of view above it.
    pub scroll: usize,
    /// Where the map was last drawn, for the mouse.
    pub viewport: Viewport,
    /// Frames of battle for each one drawn.
    pub speed: u32,
    pub is_paused: bool,
    pub has_quit: bool,
    /// With the frames for which it is still shown.
    pub message: Option<(String, u32)>,
}

impl App {
    pub fn new(options: &Options) -> Result<Self, Failure> {
        let catalogue = Catalogue::open(options.templates.as_deref())?;
        Ok(Self {
            game: Game::new(catalogue.templates.clone(), options)?,
            catalogue,
            save_file: options.save_file.clone(),
            cursor: Position { x: WIDTH / 3, y: HEIGHT / 2 },
            selected: None,
            scroll: 0,
            viewport: Viewport::default(),
            speed: 1,
            is_paused: false,
            has_quit: false,
            message: None,
        })
    }

    pub fn advance(&mut self) {
        // The world is sound after a frame that reports a failure, so the player may go on.
        if let Err(error) = self.advance_unless_paused() {
            self.is_paused = true;
            self.say(error);
        }
        // An id outside the world is no link, so it has to be checked.
        let living = self.selected.filter(|&entity| self.game.world.is_alive(entity));
        self.selected = living.or_else(|| self.squad().first().copied());
        self.message = self.message.take().and_then(|(text, frames)| Some((text, frames.checked_sub(1)?)));
    }

    /// The explorer shares our pause, and has to answer its page meanwhile.
    fn advance_unless_paused(&mut self) -> Result<(), Error> {
        match &mut self.game.explorer {
            Some(explorer) => explorer.set_paused(self.is_paused),
            None if self.is_paused => return Ok(()),
            None => {}
        }
        let result = self.game.advance(FRAME * self.speed);
        self.is_paused = self.game.explorer.as_ref().is_some_and(|explorer| explorer.is_paused());
        result
    }

    pub fn watch_templates(&mut self) -> Result<(), Error> {
        if self.catalogue.refresh() {
            self.game.world.insert_resource(self.catalogue.templates.clone());
            self.game.world.run_system::<refit>()?;
            self.say("Templates reloaded.");
        }
        Ok(())
    }

    pub fn say(&mut self, text: impl ToString) {
        self.message = Some((text.to_string(), 4 * SECOND));
    }

    /// By name, so that the list keeps its order.
    pub fn squad(&self) -> Vec<Entity> {
        let world = &self.game.world;
        let mut squad: Vec<_> = world.lookup(&Side::Squad).collect();
        squad.sort_by_key(|&soldier| world.get::<Name>(soldier).map(|name| &name.0));
        squad
    }

    pub fn under_cursor(&self) -> Option<Entity> {
        let things = self.game.world.query::<(Entity, &Position)>().filtered::<With<Name>>();
        things.iter().find(|(_, position)| **position == self.cursor).map(|(thing, _)| thing)
    }
}
