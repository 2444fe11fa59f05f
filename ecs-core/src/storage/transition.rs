//! Remembered ways from one table to another, with the columns worked out in advance.
//!
//! A transition is made once the rules have accepted its change, so finding one is also the check.

use std::any::TypeId;
use std::sync::Arc;

use foldhash::HashMap;

use super::tables::Storage;
use crate::identity::allocator::TableId;
use crate::identity::bundle::{Bundle, Unpack};
use crate::identity::component::{ComponentId, ComponentInfo};
use crate::identity::declaration::Requirement;

/// A request to take some components from a table's entities and give them others.
pub(crate) struct Change {
    /// The pair of bundles that listed the components, if they came from types.
    bundles: Option<TypeId>,
    /// `None` for a spawn.
    source: Option<TableId>,
    removed: Vec<&'static ComponentInfo>,
    given: Vec<&'static ComponentInfo>,
    /// By which it is remembered, if they did not.
    key: ListedKey,
}

impl Change {
    pub(crate) fn of<Removed: Bundle, Given: Bundle>(source: Option<TableId>) -> Self {
        let (mut removed, mut given) = (Vec::new(), Vec::new());
        Removed::list(&mut removed);
        Given::list(&mut given);
        Self { bundles: Some(TypeId::of::<(Removed, Given)>()), source, removed, given, key: ListedKey::default() }
    }

    pub(crate) fn listed(
        source: Option<TableId>,
        removed: Vec<&'static ComponentInfo>,
        given: Vec<&'static ComponentInfo>,
    ) -> Self {
        let ids = |components: &[&ComponentInfo]| components.iter().map(|info| info.id()).collect();
        Self { bundles: None, key: (source, ids(&removed), ids(&given)), source, removed, given }
    }

    pub(crate) fn source(&self) -> Option<TableId> {
        self.source
    }

    pub(crate) fn removed(&self) -> &[&'static ComponentInfo] {
        &self.removed
    }

    pub(crate) fn given(&self) -> &[&'static ComponentInfo] {
        &self.given
    }
}

type ListedKey = (Option<TableId>, Vec<ComponentId>, Vec<ComponentId>);

#[derive(Clone, Copy)]
pub(crate) struct TransitionId(usize);

/// What a transition does to an entity, for those who must be told.
pub(crate) struct Delta {
    /// In the order given, and then the defaults. A type may be in `removed` too.
    pub(crate) added: Vec<&'static ComponentInfo>,
    pub(crate) replaced: Vec<&'static ComponentInfo>,
    pub(crate) removed: Vec<&'static ComponentInfo>,
}

impl Delta {
    /// The components that get a new value.
    pub(crate) fn arriving(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.added.iter().chain(&self.replaced).copied()
    }
}

/// Each column of the target is in one of `given`, `defaults` and `kept`, and each column of the
/// source in one of `removed`, `replaced` and `kept`.
pub(super) struct Transition {
    pub(super) bundles: Option<TypeId>,
    pub(super) source: Option<TableId>,
    pub(super) target: TableId,
    /// Columns of the target, in the order of the change.
    pub(super) given: Box<[usize]>,
    pub(super) defaults: Box<[(usize, &'static Requirement)]>,
    /// Columns of the source, each with its counterpart in the target.
    pub(super) kept: Box<[(usize, usize)]>,
    /// Columns of the source, in the order of the change.
    pub(super) removed: Box<[usize]>,
    /// Columns of the source whose values give way to given ones.
    pub(super) replaced: Box<[usize]>,
    pub(super) delta: Arc<Delta>,
}

#[derive(Default)]
pub(super) struct Transitions {
    all: Vec<Transition>,
    by_bundles: HashMap<(TypeId, Option<TableId>), TransitionId>,
    by_lists: HashMap<ListedKey, TransitionId>,
    /// The last one found by bundles. Programs repeat a call far more often than not.
    recent: usize,
}

impl Transitions {
    #[inline(always)]
    pub(super) fn get(&self, id: TransitionId) -> &Transition {
        &self.all[id.0]
    }

    #[inline]
    fn find(&mut self, bundles: TypeId, source: Option<TableId>) -> Option<TransitionId> {
        match self.all.get(self.recent) {
            Some(recent) if recent.bundles == Some(bundles) && recent.source == source => {
                Some(TransitionId(self.recent))
            }
            _ => self.look_up(bundles, source),
        }
    }

    fn look_up(&mut self, bundles: TypeId, source: Option<TableId>) -> Option<TransitionId> {
        self.by_bundles.get(&(bundles, source)).copied().inspect(|id| self.recent = id.0)
    }
}

impl Storage {
    #[inline(always)]
    pub(crate) fn target_of(&self, id: TransitionId) -> TableId {
        self.transitions.get(id).target
    }

    pub(crate) fn delta_of(&self, id: TransitionId) -> Arc<Delta> {
        self.transitions.get(id).delta.clone()
    }

    #[inline]
    pub(crate) fn known_transition<Removed: Bundle, Given: Bundle>(
        &mut self,
        source: Option<TableId>,
    ) -> Option<TransitionId> {
        self.transitions.find(TypeId::of::<(Removed, Given)>(), source)
    }

    pub(crate) fn known_listed_transition(&self, change: &Change) -> Option<TransitionId> {
        self.transitions.by_lists.get(&change.key).copied()
    }

    /// Remembers `change`, which must remove only what is there and list nothing twice.
    /// `defaults` supply what the result would otherwise lack.
    pub(crate) fn add_transition(&mut self, change: &Change, defaults: &[&'static Requirement]) -> TransitionId {
        let before: Vec<_> = change.source.iter().flat_map(|&table| self.table(table).components()).collect();
        let stays = |info: &&ComponentInfo| !change.removed.contains(info);
        let is_kept = |info: &&ComponentInfo| stays(info) && !change.given.contains(info);
        let is_replaced = |info: &&ComponentInfo| stays(info) && change.given.contains(info);
        assert_eq!(before.iter().copied().filter(stays).count() + change.removed.len(), before.len());

        let mut after: Vec<_> = before.iter().copied().filter(is_kept).collect();
        after.extend(&change.given);
        after.extend(defaults.iter().map(|rule| rule.component()));
        let target = self.table_for(after);

        let old = |info: &ComponentInfo| before.iter().position(|own| *own == info).expect("it is in the source");
        let new = |info: &ComponentInfo| self.table(target).column_of(info).expect("it is in the target");
        let (replaced, mut added): (Vec<_>, Vec<_>) =
            change.given.iter().partition(|info| before.contains(info) && stays(info));
        added.extend(defaults.iter().map(|rule| rule.component()));
        let transition = Transition {
            delta: Arc::new(Delta { added, replaced, removed: change.removed.clone() }),
            bundles: change.bundles,
            source: change.source,
            target,
            given: change.given.iter().copied().map(new).collect(),
            defaults: defaults.iter().map(|&rule| (new(rule.component()), rule)).collect(),
            kept: before.iter().copied().filter(is_kept).map(|info| (old(info), new(info))).collect(),
            removed: change.removed.iter().copied().map(old).collect(),
            replaced: before.iter().copied().filter(is_replaced).map(old).collect(),
        };

        let id = TransitionId(self.transitions.all.len());
        self.transitions.all.push(transition);
        match change.bundles {
            Some(bundles) => self.transitions.by_bundles.insert((bundles, change.source), id),
            None => self.transitions.by_lists.insert(change.key.clone(), id),
        };
        id
    }
}
