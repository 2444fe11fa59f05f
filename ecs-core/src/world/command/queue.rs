//! Commands of any type, packed one after another in a buffer that is reused from frame to frame.
//!
//! An entry is a `&'static Kind` followed by the command. Both are read and written unaligned, so a
//! command is aligned again by the time that anything looks into it.
#![allow(unsafe_code)]

use std::mem::{self, MaybeUninit};

use crate::base::panics::Panics;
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
    /// Each with the position of the command whose refusal it handles.
    handlers: Vec<(usize, Handler)>,
}

impl Queue {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Gives the command's position.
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
        position
    }

    pub(super) fn on_error(&mut self, position: usize, handler: Handler) {
        self.handlers.push((position, handler));
    }

    /// Moves the commands of `later` behind these.
    pub(crate) fn append(&mut self, later: &mut Self) {
        let offset = self.bytes.len();
        self.handlers.extend(later.handlers.drain(..).map(|(position, handler)| (position + offset, handler)));
        self.bytes.append(&mut later.bytes);
    }

    /// Applies every command in order, whatever those before it did, and passes on each refusal
    /// that has no handler. If one swaps the world for another, the rest are dropped.
    pub(crate) fn apply(&mut self, world: &mut World, panics: &mut Panics, refused: &mut dyn FnMut(Error)) {
        let id = world.id;
        let mut handlers = mem::take(&mut self.handlers);
        handlers.sort_by_key(|(position, _)| *position);
        let mut handlers = handlers.into_iter().peekable();
        self.drain(panics, |position, consume| {
            let handler = handlers.next_if(|(its, _)| *its == position);
            match (consume((world.id == id).then_some(world)), handler) {
                (Ok(()), _) => {}
                (Err(error), Some((_, handler))) => handler(error, world),
                (Err(error), None) => refused(error),
            }
        });
    }

    /// Empties the queue through `each`, which gets a position and the way to consume that command.
    fn drain(
        &mut self,
        panics: &mut Panics,
        mut each: impl FnMut(usize, &mut dyn FnMut(Option<&mut World>) -> Result<(), Error>),
    ) {
        // Out of `self`, so that nothing can see a command twice.
        let mut bytes = mem::take(&mut self.bytes);
        let mut position = 0;
        while position < bytes.len() {
            // SAFETY: `position` is the start of an entry.
            let (kind, place) = unsafe {
                let entry = bytes.as_ptr().add(position);
                (entry.cast::<&Kind>().read_unaligned(), entry.add(HEADER))
            };
            let mut place = Some(place);
            // SAFETY: the command is of this kind, and `take` lets it be consumed only once.
            let mut consume =
                |world: Option<&mut World>| place.take().map_or(Ok(()), |at| unsafe { (kind.consume)(at, world) });
            panics.catch(|| each(position, &mut consume));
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
