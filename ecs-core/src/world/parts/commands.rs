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

/// A command that is given a count.
type Repeatable<W> = fn(&mut W, usize);

pub struct CommandBuffer<W: 'static> {
    commands: Closures<W, Result<(), Error>>,
    /// The last command, if it is one that counts how many times it has been asked for in a row. It joins the others
    /// when another follows.
    repeated: Option<Repeatable<W>>,
    repeats: usize,
    /// Each with the position of the command whose refusal it handles.
    handlers: Vec<(usize, Unshared<ErrorHandler<W>>)>,
    /// Each system's name, with the position after its last command.
    issuers: Vec<(usize, &'static str)>,
    /// The pending entities that its commands are to spawn.
    pub(in crate::world) reserved: Vec<Entity>,
}

impl<W> Default for CommandBuffer<W> {
    fn default() -> Self {
        Self {
            commands: Closures::default(),
            repeated: None,
            repeats: 0,
            handlers: Vec::new(),
            issuers: Vec::new(),
            reserved: Vec::new(),
        }
    }
}

impl<W> CommandBuffer<W> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.commands.len() + usize::from(self.repeated.is_some())
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Gives back its buffers, unless commands are waiting.
    pub(crate) fn release_if_empty(&mut self) {
        if self.is_empty() && self.reserved.is_empty() {
            *self = Self::default();
        }
    }

    /// Gives the command's position.
    #[inline]
    pub(crate) fn push(&mut self, command: impl FnOnce(&mut W) -> Result<(), Error> + Send + 'static) -> usize {
        self.end_repeats();
        self.commands.push(command);
        self.commands.len() - 1
    }

    /// Asks for `command` once more. Repeats with no other command between them become one call.
    #[inline(always)]
    pub(crate) fn repeat(&mut self, command: Repeatable<W>) {
        if !self.repeated.is_some_and(|last| std::ptr::fn_addr_eq(last, command)) {
            self.begin_repeats(command);
        }
        self.repeats += 1;
    }

    #[cold]
    fn begin_repeats(&mut self, command: Repeatable<W>) {
        self.end_repeats();
        self.repeated = Some(command);
    }

    #[inline(always)]
    fn end_repeats(&mut self) {
        if let Some(command) = self.repeated {
            std::hint::cold_path();
            self.repeated = None;
            let count = mem::take(&mut self.repeats);
            self.commands.push(move |world| {
                command(world, count);
                Ok(())
            });
        }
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
        self.end_repeats();
        later.end_repeats();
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
        self.end_repeats();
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
