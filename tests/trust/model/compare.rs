//! Everything that can be read from the world must be what the reference says.

use ecs_core::prelude::*;

use super::cast::*;
use super::keeping::Kept;
use super::pair::Pair;
use super::terms::{Circle, Field, KINDS, Kind, LINKING, Link, Told, Value};

fn sorted(entities: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
    let mut entities: Vec<_> = entities.into_iter().collect();
    entities.sort();
    entities
}

fn sources(links: &[Link], is_wanted: impl Fn(&Link) -> bool) -> Vec<Entity> {
    let mut sources = Vec::new();
    for link in links.iter().filter(|link| is_wanted(link)) {
        sources.extend((!sources.contains(&link.source)).then_some(link.source));
    }
    sources
}

fn descend(links: &[Link], parent: Entity, found: &mut Vec<Entity>) {
    for child in sources(links, |link| (link.kind, link.target) == (Kind::ChildOf, parent)) {
        found.push(child);
        descend(links, child, found);
    }
}

impl Pair {
    /// Follows every operation, and gives its events. It reads no derived state, which would catch up.
    pub fn compare_events_and_counts(&mut self) -> Vec<Told> {
        let reference = &mut self.reference;
        let (mut expected, is_tangled) =
            (std::mem::take(&mut reference.told), std::mem::take(&mut reference.is_tangled));
        if let Some(journal) = &self.real.journal {
            let pages = &mut *journal.pages();
            let mut told = std::mem::take(&mut pages.told);
            // The journal has checked each of the others, and their sum must still come out right.
            if is_tangled {
                told.retain(Told::is_structural);
                expected.retain(Told::is_structural);
                assert_eq!(pages.links, reference.links.iter().copied().collect());
                assert_eq!(pages.inside, reference.inside);
            }
            told.sort();
            expected.sort();
            assert_eq!(told, expected);
        } else {
            expected.clear();
        }
        assert_eq!(self.real.world.len(), reference.rows.len());
        expected
    }

    pub fn compare_contents(&self) {
        let (world, reference) = (&self.real.world, &self.reference);
        assert_eq!(
            LIVING.get(),
            reference.counted() + self.kept.iter().map(Kept::counted).sum::<isize>(),
            "values alive"
        );
        assert_eq!(sorted(world.query::<Entity>()), self.those(|_| true));
        assert!(!reference.dead.iter().rev().take(16).any(|&entity| world.is_alive(entity)));
        assert_eq!(world.resource::<Chosen>().unwrap().0, reference.chosen);
        for (&entity, row) in &reference.rows {
            assert_eq!(world.components(entity).unwrap().count(), row.values.len(), "{entity}: {:?}", row.values);
            for (&kind, value) in &row.values {
                assert_eq!(value_of(world, entity, kind).as_ref(), Some(value), "{entity}");
                assert_eq!(typed!(kind, T => world.is_enabled::<T>(entity)), !row.disabled.contains(&kind), "{entity}");
            }
        }
    }

    fn those(&self, is_wanted: impl Fn(&super::reference::Row) -> bool) -> Vec<Entity> {
        self.reference.rows.iter().filter(|(_, row)| is_wanted(row)).map(|(&entity, _)| entity).collect()
    }

    pub fn compare_views(&self, turn: usize) {
        typed!(KINDS[turn % KINDS.len()], T => self.compare_queries::<T>());
        self.compare_links();
        self.compare_families();
        self.compare_indexes(turn as i32 % 16);
    }

    fn compare_queries<T: Piece>(&self) {
        let (world, kind) = (&self.real.world, T::KIND);
        let mut rows: Vec<_> = world.query::<(Entity, &T)>().iter().map(|(entity, its)| (entity, its.read())).collect();
        rows.sort_by_key(|row| row.0);
        let expected =
            self.reference.rows.iter().filter_map(|(&entity, row)| Some((entity, row.enabled(kind)?.clone())));
        assert_eq!(rows, expected.collect::<Vec<_>>());
        let disabled = world.query::<Entity>().filtered::<Disabled<T>>();
        assert_eq!(sorted(disabled), self.those(|row| row.disabled.contains(&kind)));
    }

    fn compare_links(&self) {
        let (world, links) = (&self.real.world, self.reference.current_links());
        for &target in self.reference.rows.keys() {
            let to_it: Vec<_> = links.iter().copied().filter(|link| link.target == target).collect();
            for kind in LINKING {
                let real = typed!(kind, T in [Eyes Leash Spouse Seat ChildOf] => world.sources::<T>(target));
                assert_eq!(real.collect::<Vec<_>>(), sources(&to_it, |link| link.kind == kind), "{kind:?} to {target}");
            }
            let seen: Vec<_> = world.sources_by::<Eyes>(target, "seen").collect();
            assert_eq!(seen, sources(&to_it, |link| link.field == Field::Seen), "seen {target}");

            let mut below = Vec::new();
            descend(&links, target, &mut below);
            assert_eq!(world.descendants::<ChildOf>(target).collect::<Vec<_>>(), below);
            assert!(world.ancestors::<ChildOf>(target).eq(self.reference.ancestors(target)));
        }
    }

    fn compare_families(&self) {
        let (world, members) = (&self.real.world, |circle| self.those(|row| row.is_in(circle)));
        assert_eq!(world.members::<Spent>().collect::<Vec<_>>(), members(Circle::Spent));
        assert_eq!(world.members::<Idle>().collect::<Vec<_>>(), members(Circle::Idle));
        assert_eq!(sorted(world.query::<Entity>().filtered::<In<Idle>>()), members(Circle::Idle));
        let real: Vec<_> = match (self.real.free, free()) {
            (Some(family), _) => world.members_of(family).unwrap().collect(),
            (None, matcher) => {
                self.those(|_| true).into_iter().filter(|&entity| matcher.matches(world, entity)).collect()
            }
        };
        assert_eq!(real, members(Circle::Free));
    }

    fn compare_indexes(&self, probe: i32) {
        let (world, reference) = (&self.real.world, &self.reference);
        for clan in 0..3 {
            let expected: Vec<_> = reference.holders(&Value::plain(Kind::Clan, clan)).collect();
            assert_eq!(world.lookup(&Clan(clan)).collect::<Vec<_>>(), expected);
        }
        let probes = [Value::plain(Kind::Name, probe), Value::plain(Kind::StableId, probe)];
        let held = reference.rows.values().flat_map(|row| row.values.values()).filter(|value| value.kind.is_unique());
        for value in held.chain(&probes) {
            let real = typed!(value.kind, T in [Name StableId] => world.find(&T::make(value)));
            assert_eq!(real, reference.holders(value).next(), "{value:?}");
        }
    }
}
