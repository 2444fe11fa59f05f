//! A cache of the ways in which entities move from one table to another.
//!
//! A *transition* is one change of components, applied to one source table or to a spawn. It records the target table
//! and what happens to each column. One is made only after the rules have accepted its change, so finding it in the
//! cache also shows that the change is allowed.

use std::any::TypeId;

use foldhash::HashMap;

use crate::component::bundle::{Bundle, Unpack};
use crate::component::declaration::Requirement;
use crate::component::info::{ComponentId, ComponentInfo};

use crate::entity::location::TableId;

/// A request to take some components from a table's entities and give them others.
pub(crate) struct TransitionRequest {
    /// The type `(Removed, Given)`, if the components came from two bundles.
    bundles: Option<TypeId>,
    /// `None` for a spawn.
    source: Option<TableId>,
    removed: Vec<&'static ComponentInfo>,
    given: Vec<&'static ComponentInfo>,
    /// Its key in the cache if the components were listed at run time, and otherwise empty.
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

    /// For a new entity with these components.
    pub(crate) fn spawn(given: Vec<&'static ComponentInfo>) -> Self {
        Self::listed(None, Vec::new(), given)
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

/// The source table, the removed components and the given ones.
type ListedKey = (Option<TableId>, Vec<ComponentId>, Vec<ComponentId>);

#[derive(Clone, Copy)]
pub(crate) struct TransitionId(usize);

/// What a transition does to an entity's components, for observers and derived state.
pub(crate) struct ComponentChanges {
    /// In the order given, and then the defaults. A type may be in `removed` too.
    pub(crate) added: Vec<&'static ComponentInfo>,
    pub(crate) replaced: Vec<&'static ComponentInfo>,
    /// Those that get a new value: the added, and then the replaced.
    pub(crate) arriving: Vec<&'static ComponentInfo>,
    pub(crate) removed: Vec<&'static ComponentInfo>,
}

/// Each column of the target is in exactly one of `given`, `defaults` and `kept`, and each column of the source in
/// exactly one of `removed`, `replaced` and `kept`.
pub(super) struct Transition {
    /// The type `(Removed, Given)`, if it was made for two bundles.
    pub(super) bundles: Option<TypeId>,
    /// `None` for a spawn.
    pub(super) source: Option<TableId>,
    pub(super) target: TableId,
    /// The target's column for each given component, in the order of the request.
    pub(super) given: Box<[usize]>,
    /// Columns of the target that get a default, each with the rule that supplies it.
    pub(super) defaults: Box<[(usize, &'static Requirement)]>,
    /// Columns of the source, each with its counterpart in the target.
    pub(super) kept: Box<[(usize, usize)]>,
    /// The source's column for each removed component, in the order of the request.
    pub(super) removed: Box<[usize]>,
    /// Columns of the source whose values are replaced by given ones.
    pub(super) replaced: Box<[usize]>,
    pub(super) changes: ComponentChanges,
}

#[derive(Default)]
pub(super) struct Transitions {
    all: Vec<Transition>,
    by_bundles: HashMap<(TypeId, Option<TableId>), TransitionId>,
    by_lists: HashMap<ListedKey, TransitionId>,
    /// The index of the last one that was found by its bundles. It is tried first, since programs usually repeat a
    /// call.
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

    /// Works out the columns of `request`, which the rules have accepted, and caches the transition. `before` has the
    /// components of the source table, and `after` those of `target`, each in the order of its columns.
    pub(super) fn add(
        &mut self,
        request: &TransitionRequest,
        before: &[&'static ComponentInfo],
        target: TableId,
        after: &[&'static ComponentInfo],
        defaults: &[&'static Requirement],
    ) -> TransitionId {
        let stays = |info: &&ComponentInfo| !request.removed.contains(info);
        let is_kept = |info: &&ComponentInfo| stays(info) && !request.given.contains(info);
        let is_replaced = |info: &&ComponentInfo| stays(info) && request.given.contains(info);
        let (source_column, target_column) = (|info| column_of(before, info), |info| column_of(after, info));
        let both_columns = |info| (source_column(info), target_column(info));

        let (replaced, mut added): (Vec<_>, Vec<_>) =
            request.given.iter().partition(|info| before.contains(info) && stays(info));
        added.extend(defaults.iter().map(|rule| rule.component()));
        let id = TransitionId(self.all.len());
        self.all.push(Transition {
            changes: ComponentChanges {
                arriving: [&added[..], &replaced].concat(),
                added,
                replaced,
                removed: request.removed.clone(),
            },
            bundles: request.bundles,
            source: request.source,
            target,
            given: request.given.iter().copied().map(target_column).collect(),
            defaults: defaults.iter().map(|&rule| (target_column(rule.component()), rule)).collect(),
            kept: before.iter().copied().filter(is_kept).map(both_columns).collect(),
            removed: request.removed.iter().copied().map(source_column).collect(),
            replaced: before.iter().copied().filter(is_replaced).map(source_column).collect(),
        });
        match request.bundles {
            Some(bundles) => self.by_bundles.insert((bundles, request.source), id),
            None => self.by_lists.insert(request.key.clone(), id),
        };
        id
    }

    fn look_up(&mut self, bundles: TypeId, source: Option<TableId>) -> Option<TransitionId> {
        let id = *self.by_bundles.get(&(bundles, source))?;
        self.recent = id.0;
        Some(id)
    }
}

fn column_of(columns: &[&ComponentInfo], component: &ComponentInfo) -> usize {
    columns.iter().position(|own| *own == component).expect("the table has the component")
}
