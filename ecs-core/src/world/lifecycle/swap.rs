//! Putting other contents in a world, and bringing all that is derived from them up to date in silence.

use crate::base::panics::Panics;
use crate::identity::component::ComponentInfo;
use crate::identity::entity::Entity;
use crate::storage::contents::Contents;
use crate::storage::marks::Tick;
use crate::storage::regroup::Regrouping;
use crate::view::index::Index;
use crate::view::links::transfer::LinkRecord;
use crate::world::observer::topic::Topic;
use crate::world::state::World;
use crate::world::system::bookmark::Marked;
use crate::world::time::view::Time;
use crate::world::update::Removal;

type Links = Vec<(&'static ComponentInfo, Vec<LinkRecord>)>;

/// What decides how a world goes on, beside its entities, resources and events.
#[derive(Default)]
pub(crate) struct Ledger {
    pub(crate) links: Links,
    /// By a family's name, who has entered or left it since the last sync.
    pub(crate) unannounced: Vec<(String, Vec<Entity>)>,
    pub(crate) removals: Vec<Removal>,
    pub(crate) time: Option<Time>,
    pub(crate) clocks: Vec<Option<Time>>,
    pub(crate) bookmarks: Vec<Marked>,
    pub(crate) last_update: Tick,
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}

impl World {
    fn links_of(&self, transient: bool) -> impl Iterator<Item = (&'static ComponentInfo, Vec<LinkRecord>)> {
        let (storage, derived) = (&self.viewed.storage, &self.viewed.derived);
        let kinds = derived.linking.iter().filter(move |info| info.is_transient() == transient);
        kinds
            .filter_map(|&info| Some((info, derived.links.get(info.id())?.export(storage, info))))
            .filter(|(_, links)| !links.is_empty())
    }

    pub(crate) fn write_ledger(&self, ledger: &mut Ledger) {
        refill(&mut ledger.links, self.links_of(false));
        refill(&mut ledger.unannounced, self.viewed.derived.families.unannounced(&self.viewed.storage));
        refill(&mut ledger.removals, self.removals.iter().copied());
        refill(&mut ledger.clocks, self.clocks.export());
        refill(&mut ledger.bookmarks, self.bookmarks.export());
        (ledger.time, ledger.last_update) = (self.resource().copied(), self.viewed.last_update);
    }

    /// Tells transient handlers that all is going. The commands that wait concern it, and are dropped.
    pub(crate) fn before_swap(&mut self, panics: &mut Panics) {
        self.tell_transient_handlers(Topic::AnyRemove, panics);
        if !self.cascade.queue.is_empty() {
            std::mem::take(&mut self.cascade.queue).cancel(self, panics);
        }
    }

    /// Takes `contents` in place of its own. With a regrouping, transient components may stay.
    pub(crate) fn swap_contents(
        &mut self,
        contents: &mut Contents,
        regrouping: Option<Regrouping>,
        mut indexes: Vec<Index>,
        ledger: &Ledger,
        panics: &mut Panics,
    ) {
        let transient_links: Links = self.links_of(true).filter(|_| regrouping.is_some()).collect();
        if self.viewed.storage.replace_contents(contents, regrouping, panics) {
            self.watches.forget();
        }
        self.swaps += 1;
        self.graves.clear();
        self.watch_every_table();

        let (storage, derived) = (&mut self.viewed.storage, &mut self.viewed.derived);
        for &info in &derived.linking {
            let records = ledger
                .links
                .iter()
                .chain(&transient_links)
                .find(|(its, _)| *its == info)
                .map_or(&[][..], |(_, records)| records);
            if let Some(store) = derived.links.get_mut(info.id()) {
                store.clear();
                store.import(storage, info, records, panics);
            }
        }
        let mut unindexed = Vec::new();
        for index in derived.indexes.iter_mut() {
            unindexed
                .extend(index.rebuild(storage, &mut indexes, panics).into_iter().map(|entity| (entity, index.info)));
        }

        derived.families.rebuild(storage, &ledger.unannounced, panics);

        self.removals.clone_from(&ledger.removals);
        self.clocks.import(&ledger.clocks);
        self.bookmarks.import(&ledger.bookmarks);
        self.viewed.last_update = ledger.last_update;
        if ledger.time.is_some() || self.resource::<Time>().is_some() {
            self.insert_resource(ledger.time.unwrap_or_default());
        }
        // Only a transient or a default is indexed this late.
        for (entity, info) in unindexed {
            self.unobserved(|world| world.remove_with_dependents(entity, &[info], panics));
        }
    }

    /// Empties the links by which transient things name the dead, and tells transient handlers what has come.
    pub(crate) fn after_swap(&mut self, panics: &mut Panics) {
        for index in 0..self.viewed.derived.linking.len() {
            let info = self.viewed.derived.linking[index];
            if info.is_transient() {
                self.unobserved(|world| world.mend_links(info, panics));
            }
        }
        self.viewed.derived.resource_links.after_swap(&mut self.resources, &mut self.viewed.storage, panics);
        self.tell_transient_handlers(Topic::AnyAdd, panics);
    }
}
