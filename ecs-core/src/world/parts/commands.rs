//! Changes that have been asked for and not made yet, in order.
//!
//! Commands are known by their position in the buffer, to which error handlers and system names refer.

use std::mem;

use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::closures::{Closure, Closures};
use crate::util::panics::Panics;
use crate::util::unshared::Unshared;

pub(crate) type ErrorHandler<W> = Box<dyn FnOnce(Error, &mut W) + Send>;

pub struct CommandBuffer<W: 'static> {
    commands: Closures<W, Result<(), Error>>,
    /// Each with the position of the command whose refusal it handles.
    handlers: Vec<(usize, Unshared<ErrorHandler<W>>)>,
    /// Each system's name, with the position after its last command.
    issuers: Vec<(usize, &'static str)>,
    /// The pending entities that its commands are to spawn.
    pub(in crate::world) reserved: Vec<Entity>,
}

impl<W> Default for CommandBuffer<W> {
    fn default() -> Self {
        Self { commands: Closures::default(), handlers: Vec::new(), issuers: Vec::new(), reserved: Vec::new() }
    }
}

impl<W> CommandBuffer<W> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.commands.len()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Gives the command's position.
    #[inline]
    pub(crate) fn push(&mut self, command: impl FnOnce(&mut W) -> Result<(), Error> + Send + 'static) -> usize {
        self.commands.push(command);
        self.len() - 1
    }

    pub(crate) fn on_error(&mut self, command: usize, handler: ErrorHandler<W>) {
        self.handlers.push((command, Unshared::new(handler)));
    }

    /// Notes a pending entity, to be given up if no command spawns it.
    #[inline]
    pub(crate) fn note_reserved(&mut self, entity: Entity) {
        self.reserved.push(entity);
    }

    /// Names the issuer of the commands that have none yet.
    #[inline]
    pub(crate) fn set_issuer(&mut self, system: &'static str) {
        self.issuers.push((self.len(), system));
    }

    /// Moves the commands of `later`, which have no issuer yet, behind these.
    pub(crate) fn append(&mut self, later: &mut Self) {
        let offset = self.len();
        self.handlers.extend(later.handlers.drain(..).map(|(command, handler)| (command + offset, handler)));
        self.reserved.append(&mut later.reserved);
        self.commands.append(&mut later.commands);
    }

    /// Empties the buffer through `each`, which is given every command with its issuer and any handler of its refusal.
    #[inline]
    pub(in crate::world) fn drain(
        &mut self,
        panics: &mut Panics,
        mut each: impl FnMut(Closure<'_, W, Result<(), Error>>, &'static str, Option<ErrorHandler<W>>),
    ) {
        let mut handlers = mem::take(&mut self.handlers);
        handlers.sort_by_key(|(command, _)| *command);
        let (mut handlers, mut issuers) = (handlers.into_iter().peekable(), &self.issuers[..]);
        self.commands.drain(panics, |position, command| {
            while let [(end, _), later @ ..] = issuers
                && *end <= position
            {
                issuers = later;
            }
            let handler = handlers.next_if(|(its, _)| *its == position).map(|(_, handler)| handler.into_inner());
            each(command, issuers.first().map_or("", |(_, system)| system), handler);
        });
        self.issuers.clear();
    }
}
