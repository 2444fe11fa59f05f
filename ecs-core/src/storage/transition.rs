//! Remembered ways from one table to another, with the columns worked out in advance.
//!
//! A transition is made once the rules have accepted its change, so finding one is also the check.

use std::any::TypeId;
use std::sync::Arc;

use foldhash::HashMap;

use crate::component::bundle::{Bundle, Unpack};
use crate::component::declaration::Requirement;
use crate::component::info::{ComponentId, ComponentInfo};
use crate::component::rules::Accepted;
use crate::entity::location::TableId;

/// A request to take some components from a table's entities and give them others.
pub(crate) struct TransitionRequest {
    /// The pair of bundles that listed the components, if they came from types.
    bundles: Option<TypeId>,
    /// `None` for a spawn.
    source: Option<TableId>,
    removed: Vec<&'static ComponentInfo>,
    given: Vec<&'static ComponentInfo>,
    /// The key under which it is remembered, if they did not.
    key: ListedKey,
}

impl TransitionRequest {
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
pub(crate) struct ComponentChanges {
    /// In the order given, and then the defaults. A type may be in `removed` too.
    pub(crate) added: Vec<&'static ComponentInfo>,
    pub(crate) replaced: Vec<&'static ComponentInfo>,
    pub(crate) removed: Vec<&'static ComponentInfo>,
}

impl ComponentChanges {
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
    pub(super) changes: Arc<ComponentChanges>,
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
    pub(super) fn find(&mut self, bundles: TypeId, source: Option<TableId>) -> Option<TransitionId> {
        match self.all.get(self.recent) {
            Some(recent) if recent.bundles == Some(bundles) && recent.source == source => {
                Some(TransitionId(self.recent))
            }
            _ => self.look_up(bundles, source),
        }
    }

    /// Finds the transition of a request that was listed at run time.
    pub(super) fn find_listed(&self, request: &TransitionRequest) -> Option<TransitionId> {
        self.by_lists.get(&request.key).copied()
    }

    /// Works out the columns of `request`, which the rules have accepted with these `defaults`, and remembers them.
    /// `before` and `after` are the components of the source and of the `target`.
    pub(super) fn add(
        &mut self,
        request: &TransitionRequest,
        before: &[&'static ComponentInfo],
        target: TableId,
        Accepted { components: after, defaults }: &Accepted,
    ) -> TransitionId {
        let stays = |info: &&ComponentInfo| !request.removed.contains(info);
        let is_kept = |info: &&ComponentInfo| stays(info) && !request.given.contains(info);
        let is_replaced = |info: &&ComponentInfo| stays(info) && request.given.contains(info);
        let old = |info: &ComponentInfo| before.iter().position(|own| *own == info).expect("it is in the source");
        let new =
            |info: &ComponentInfo| after.components().iter().position(|own| *own == info).expect("it is in the target");

        let (replaced, mut added): (Vec<_>, Vec<_>) =
            request.given.iter().partition(|info| before.contains(info) && stays(info));
        added.extend(defaults.iter().map(|rule| rule.component()));
        let id = TransitionId(self.all.len());
        self.all.push(Transition {
            changes: Arc::new(ComponentChanges { added, replaced, removed: request.removed.clone() }),
            bundles: request.bundles,
            source: request.source,
            target,
            given: request.given.iter().copied().map(new).collect(),
            defaults: defaults.iter().map(|&rule| (new(rule.component()), rule)).collect(),
            kept: before.iter().copied().filter(is_kept).map(|info| (old(info), new(info))).collect(),
            removed: request.removed.iter().copied().map(old).collect(),
            replaced: before.iter().copied().filter(is_replaced).map(old).collect(),
        });
        match request.bundles {
            Some(bundles) => self.by_bundles.insert((bundles, request.source), id),
            None => self.by_lists.insert(request.key.clone(), id),
        };
        id
    }

    fn look_up(&mut self, bundles: TypeId, source: Option<TableId>) -> Option<TransitionId> {
        self.by_bundles.get(&(bundles, source)).copied().inspect(|id| self.recent = id.0)
    }
}
