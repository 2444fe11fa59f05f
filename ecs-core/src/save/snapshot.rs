//! Copies of a world in memory.
//!
//! `restore` clones the snapshot into spare buffers and then swaps those in, so a `Clone` that panics changes nothing.

use std::fmt;

use super::resources::{Lasting, ResourceRegistration};
use super::transients::gains;
use crate::base::erased::Values;
use crate::base::panics::Panics;
use crate::identity::catalogue::Listed;
use crate::identity::error::Error;
use crate::storage::contents::Contents;
use crate::storage::regroup::Regrouping;
use crate::view::index::Index;
use crate::world::event::backlog::Backlog;
use crate::world::lifecycle::swap::Ledger;
use crate::world::observer::topic::Event;
use crate::world::state::World;

/// [`World::restore`] or a load has replaced the world's contents. No other event tells of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OnRestore {}

impl Event for OnRestore {
    const IS_BUILT_IN: bool = true;
}

/// A world as it was at one moment, from [`World::snapshot`]. A new one is of an empty world.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Component, Clone)]
/// struct Health(u32);
///
/// let mut world = World::new();
/// let hero = world.spawn(Health(10));
/// let before = world.snapshot()?;
///
/// world.despawn(hero)?;
/// world.restore(&before)?;
/// assert_eq!(world.get::<Health>(hero).unwrap().0, 10);
/// # Ok::<(), Error>(())
/// ```
pub struct Snapshot {
    copied: Copied,
    ledger: Ledger,
    /// `false` from when filling it has panicked until it is filled again.
    is_whole: bool,
}

/// The part of a snapshot that a world takes for its own.
#[derive(Default)]
pub(super) struct Copied {
    pub(super) contents: Contents,
    pub(super) resources: Vec<CopiedResource>,
    events: Backlog,
}

pub(super) struct CopiedResource {
    pub(super) kind: &'static ResourceRegistration,
    pub(super) is_next: bool,
    pub(super) value: Values,
}

impl Copied {
    /// Each of `resources` can be cloned.
    fn copy_resources<'a>(&mut self, resources: impl Iterator<Item = Lasting<'a>>) {
        let mut count = 0;
        for Lasting { kind, is_next, value } in resources {
            if count == self.resources.len() {
                self.resources.push(CopiedResource { kind, is_next, value: Values::default() });
            }
            let copy = &mut self.resources[count];
            (copy.kind, copy.is_next) = (kind, is_next);
            copy.value.clear();
            kind.abilities.refill.expect("it has been checked")(value, &mut copy.value);
            count += 1;
        }
        self.resources.truncate(count);
    }
}

impl Snapshot {
    /// A snapshot of an empty world, for [`World::snapshot_into`] to fill.
    pub fn new() -> Self {
        let mut snapshot = Self { copied: Copied::default(), ledger: Ledger::default(), is_whole: true };
        crate::storage::tables::Storage::default().copy_into(&mut snapshot.copied.contents);
        snapshot
    }

    /// How many entities it has.
    pub fn len(&self) -> usize {
        self.copied.contents.len()
    }

    /// Whether it has no entities.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl Default for Snapshot {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("entities", &self.len()).finish_non_exhaustive()
    }
}

impl World {
    /// Clones all that decides how the world goes on, but for `transient` types and systems' `Local`s.
    ///
    /// # Errors
    /// If a component, a resource or an unread event is not `Clone`, or is generic and not registered.
    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        let mut snapshot = Snapshot::new();
        self.snapshot_into(&mut snapshot).map(|()| snapshot)
    }

    /// [`snapshot`](Self::snapshot) into the buffers of an earlier one. For plain data it allocates
    /// nothing once they are large enough.
    ///
    /// # Errors
    /// As `snapshot`, and the earlier one stays as it was.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.viewed.storage.check_copyable()?;
        self.events.check_copyable()?;
        for resource in self.lasting_resources() {
            let kind = resource?.kind;
            kind.abilities.refill.ok_or_else(|| Error::missing_traits(kind.name(), [true, false, false]))?;
        }
        snapshot.is_whole = false;
        self.viewed.storage.copy_into(&mut snapshot.copied.contents);
        snapshot.copied.copy_resources(self.lasting_resources().flatten());
        self.events.export(&mut snapshot.copied.events);
        self.write_ledger(&mut snapshot.ledger);
        snapshot.is_whole = true;
        Ok(())
    }

    /// Goes back to a snapshot, of this world or another, and then goes on exactly as that world would have.
    /// Observers, families and schedules stay. It fires only [`OnRestore`].
    ///
    /// The world keeps a second set of buffers for the next time.
    ///
    /// # Errors
    /// If an entity would lack a `transient` component that it requires with no default, or a panic has left the snapshot half filled.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let source = &snapshot.copied;
        if !snapshot.is_whole {
            return Err(Error::InvalidSave {
                reason: "a panic has left this snapshot half filled; take another".into(),
            });
        }
        let storage = &self.viewed.storage;
        let regrouping = storage
            .has_transients(&source.contents)
            .then(|| storage.plan_regrouping(&source.contents, gains))
            .transpose()?;

        let mut spare: Box<Copied> = self.spare.take().and_then(|spare| spare.downcast().ok()).unwrap_or_default();
        spare.contents.copy_from(&source.contents);
        spare.events.copy_from(&source.events);
        spare.copy_resources(source.resources.iter().map(|copy| Lasting {
            kind: copy.kind,
            is_next: copy.is_next,
            value: copy.value.slice(),
        }));
        let panics = self.adopt(&mut spare, regrouping, &snapshot.ledger);
        self.spare = Some(spare);
        self.announce_restore(panics);
        Ok(())
    }

    /// Takes what is `copied` in place of its own. Once that is indexed, nothing can stop it.
    pub(super) fn adopt(&mut self, copied: &mut Copied, regrouping: Option<Regrouping>, ledger: &Ledger) -> Panics {
        let (indexes, mut panics) = (Index::all_of(copied.contents.tables()), Panics::default());
        self.before_swap(&mut panics);
        self.swap_contents(&mut copied.contents, regrouping, indexes, ledger, &mut panics);
        self.events.import(&mut copied.events, &mut panics);

        let is_copied = |number| copied.resources.iter().any(|copy| !copy.is_next && copy.kind.number() == number);
        self.resources.retain(|info| info.saving.transient || is_copied(info.index()), &mut panics);
        for transition in
            self.transitions.extract_if(.., |transition| !transition.info.saving.transient).collect::<Vec<_>>()
        {
            panics.catch(|| drop(transition));
        }
        for copy in &mut copied.resources {
            let put = if copy.is_next { copy.kind.put_next } else { Some(copy.kind.put) };
            put.into_iter().for_each(|put| put(self, &mut copy.value));
            panics.catch(|| copy.value.clear());
        }
        self.after_swap(&mut panics);
        panics
    }

    pub(super) fn announce_restore(&mut self, mut panics: Panics) {
        panics.catch(|| self.trigger(OnRestore {}));
        panics.resume();
    }
}
