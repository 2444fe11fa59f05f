//! Commands of any type, packed one after another in a buffer that is reused from frame to frame.
//!
//! An entry is a `&'static Kind` followed by the command. Both are read and written unaligned, so a
//! command is aligned again by the time that anything looks into it.
#![allow(unsafe_code)]

use std::mem::{self, MaybeUninit};

use crate::base::panics::Panics;
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::world::state::World;

pub(super) type Handler = Box<dyn FnOnce(Error, &mut World) + Send>;

/// Reads the command at the address, and applies it to the world or, with none, drops it.
type Consume = unsafe fn(*const MaybeUninit<u8>, Option<&mut World>) -> Result<(), Error>;

struct Kind {
    size: usize,
    consume: Consume,
}

const HEADER: usize = size_of::<&Kind>();

#[derive(Default)]
pub struct Queue {
    bytes: Vec<MaybeUninit<u8>>,
    len: usize,
    /// Each with the number of the command whose refusal it handles.
    handlers: Vec<(usize, Handler)>,
    /// Each system's name, with the number of the first command that is not its own or earlier.
    issuers: Vec<(usize, &'static str)>,
    /// The entities that its commands are to spawn.
    promised: Vec<Entity>,
}

// SAFETY: nothing reaches a command or a handler through `&Queue`.
unsafe impl Sync for Queue {}

impl Queue {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Gives the command's number.
    #[inline]
    pub(super) fn push<C: FnOnce(&mut World) -> Result<(), Error> + Send + 'static>(&mut self, command: C) -> usize {
        let kind: &'static Kind = const {
            &Kind {
                size: size_of::<C>(),
                consume: |place, world| {
                    // SAFETY: `drain` calls this once, with the place where the `C` was written.
                    let command = unsafe { place.cast::<C>().read_unaligned() };
                    world.map_or(Ok(()), command)
                },
            }
        };
        let position = self.bytes.len();
        self.bytes.reserve(HEADER + size_of::<C>());
        // SAFETY: the room was reserved, and `MaybeUninit` needs no initial value.
        unsafe {
            let place = self.bytes.as_mut_ptr().add(position);
            place.cast::<&Kind>().write_unaligned(kind);
            place.add(HEADER).cast::<C>().write_unaligned(command);
            self.bytes.set_len(position + HEADER + size_of::<C>());
        }
        self.len += 1;
        self.len - 1
    }

    pub(super) fn on_error(&mut self, command: usize, handler: Handler) {
        self.handlers.push((command, handler));
    }

    #[inline]
    pub(super) fn promise(&mut self, entity: Entity) {
        self.promised.push(entity);
    }

    /// Names the issuer of the commands that have none yet.
    pub(crate) fn sign(&mut self, system: &'static str) {
        self.issuers.push((self.len, system));
    }

    /// Moves the commands of `later` behind these. They take the next signature.
    pub(crate) fn append(&mut self, later: &mut Self) {
        self.handlers.extend(later.handlers.drain(..).map(|(command, handler)| (command + self.len, handler)));
        self.promised.append(&mut later.promised);
        self.bytes.append(&mut later.bytes);
        self.len += mem::take(&mut later.len);
    }

    /// [`append`](Self::append) and [`sign`](Self::sign).
    pub(crate) fn append_signed(&mut self, later: &mut Self, system: &'static str) {
        if !later.is_empty() {
            self.append(later);
            self.sign(system);
        }
    }

    /// Applies every command in order, whatever those before it did. A refusal that has no handler
    /// joins the world's failures. If a command swaps the world for another, the rest are dropped.
    ///
    /// The caller goes on to sync, which deals with links to the entities whose spawn failed.
    pub(crate) fn apply(&mut self, world: &mut World, panics: &mut Panics) {
        let (id, issuers) = (world.id, mem::take(&mut self.issuers));
        let mut handlers = mem::take(&mut self.handlers);
        handlers.sort_by_key(|(command, _)| *command);
        let mut handlers = handlers.into_iter().peekable();
        self.drain(panics, |number, consume| {
            let handler = handlers.next_if(|(command, _)| *command == number);
            match (consume((world.id == id).then_some(world)), handler) {
                (Ok(()), _) => {}
                (Err(error), Some((_, handler))) => handler(error, world),
                (Err(error), None) => {
                    let system = issuers[issuers.partition_point(|(end, _)| *end <= number)].1;
                    world
                        .failures
                        .extend(error.iter().map(|error| Error::InSystem { system, error: Box::new(error.clone()) }));
                }
            }
        });
        self.issuers = issuers;
        if world.id != id {
            self.promised.clear();
        }
        self.cancel(world, panics);
    }

    /// Drops every command, and gives up the entities that are still only promised.
    pub(crate) fn cancel(&mut self, world: &mut World, panics: &mut Panics) {
        self.drain(panics, |_, consume| _ = consume(None));
        panics.catch(|| self.handlers.clear());
        self.issuers.clear();
        self.promised.drain(..).for_each(|entity| world.abandon(entity));
    }

    /// Empties the buffer through `each`, which gets a number and the way to consume that command.
    fn drain(
        &mut self,
        panics: &mut Panics,
        mut each: impl FnMut(usize, &mut dyn FnMut(Option<&mut World>) -> Result<(), Error>),
    ) {
        // Out of `self`, so that nothing can see a command twice.
        let mut bytes = mem::take(&mut self.bytes);
        let mut position = 0;
        for number in 0..mem::take(&mut self.len) {
            // SAFETY: `position` is the start of an entry.
            let (kind, place) = unsafe {
                let entry = bytes.as_ptr().add(position);
                (entry.cast::<&Kind>().read_unaligned(), entry.add(HEADER))
            };
            let mut place = Some(place);
            // SAFETY: the command is of this kind, and `take` lets it be consumed only once.
            let mut consume =
                |world: Option<&mut World>| place.take().map_or(Ok(()), |at| unsafe { (kind.consume)(at, world) });
            panics.catch(|| each(number, &mut consume));
            position += HEADER + kind.size;
        }
        bytes.clear();
        self.bytes = bytes;
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        let mut panics = Panics::default();
        self.drain(&mut panics, |_, consume| _ = consume(None));
        panics.resume_in_drop();
    }
}
