//! Queries, links, families and indexes must be what a search of the reference finds.

use std::collections::BTreeMap;

use ecs_core::prelude::*;

use super::cast::*;
use super::edits::path_of;
use super::reference::{Reference, Row};
use super::terms::{Circle, Field, KINDS, Kind, LINKING, Link, Value};

pub fn sorted(entities: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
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

pub struct Views<'a> {
    pub world: &'a World,
    pub reference: &'a Reference,
    /// Those that were added with the matcher `free`.
    pub families: &'a [FamilyId],
    /// Whether the reference can tell the order of links.
    pub knows_ages: bool,
}

impl Views<'_> {
    pub fn compare(&self, turn: usize) {
        typed!(KINDS[turn % KINDS.len()], T => self.compare_queries::<T>());
        typed!([Kind::Mass, Kind::Eyes, Kind::Text][turn % 3], T in [Mass Eyes Text] => self.compare_rearranged::<T>());
        self.compare_links();
        self.compare_matcher([turn, turn / 7, turn / 49].map(|turn| KINDS[turn % KINDS.len()]));
        typed!(KINDS[turn % KINDS.len()], T => self.compare_followed::<T>());
        self.compare_families();
        self.compare_indexes(turn as i32 % 16);
    }

    fn compare_queries<T: Piece>(&self) {
        let (world, kind) = (self.world, T::KIND);
        let mut rows: Vec<_> = world.query::<(Entity, &T)>().iter().map(|(entity, its)| (entity, its.read())).collect();
        rows.sort_by_key(|row| row.0);
        let expected =
            self.reference.rows.iter().filter_map(|(&entity, row)| Some((entity, row.enabled(kind)?.clone())));
        assert_eq!(rows, expected.collect::<Vec<_>>());
        let disabled = world.query::<Entity>().filtered::<Disabled<T>>();
        assert_eq!(sorted(disabled), self.reference.those(|row| row.disabled.contains(&kind)));
        let either = world.query::<Entity>().filtered::<Or<(With<T>, Without<Mass>)>>();
        assert_eq!(sorted(either), self.reference.those(|row| row.enabled(kind).is_some() || !row.has(Kind::Mass)));
        for (entity, its, has) in world.query::<(Entity, Option<&T>, Has<T>)>() {
            let row = &self.reference.rows[&entity];
            assert_eq!((its.map(T::read).as_ref(), has), (row.enabled(kind), row.has(kind)), "{entity}");
        }

        let query = world.query::<&T>();
        assert!(query.chunks().flatten().map(T::read).eq(query.iter().map(T::read)));
        assert_eq!((query.count(), query.single().is_ok()), (rows.len(), rows.len() == 1));
        for (&entity, row) in &self.reference.rows {
            assert_eq!(query.get(entity).ok().map(T::read).as_ref(), row.enabled(kind), "{entity}");
        }
    }

    fn compare_rearranged<T: Piece>(&self) {
        let (world, reference, kind) = (self.world, self.reference, T::KIND);
        let all = world.query::<(Entity, EvenDisabled<&T>)>();
        assert_eq!(sorted(all.iter().map(|row| row.0)), reference.those(|row| row.has(kind)));

        let (mut query, enabled) = (world.query::<(Entity, &T)>(), reference.those(|row| row.enabled(kind).is_some()));
        let backwards = query.iter_many(reference.rows.keys().rev()).map(|row| row.0);
        assert!(backwards.eq(enabled.iter().rev().copied()));

        let in_order: Vec<_> = query.iter().map(|row| row.0).collect();
        let mut by_number = in_order.clone();
        by_number.sort_by_key(|&entity| reference.value(entity, kind).unwrap().number);
        assert!(query.iter_sorted_by_key(|row| row.1.read().number).map(|row| row.0).eq(by_number));

        let mut by_parent = BTreeMap::<_, Vec<_>>::new();
        for &child in &in_order {
            let parent = reference.rows[&child].enabled(Kind::ChildOf).and_then(|link| link.one(Field::Only));
            parent.into_iter().for_each(|parent| by_parent.entry(parent).or_default().push(child));
        }
        let groups = query.groups::<ChildOf>().map(|(parent, rows)| (parent, rows.map(|row| row.0).collect()));
        assert_eq!(groups.collect::<Vec<(_, Vec<_>)>>(), Vec::from_iter(by_parent));

        let mut pairs = Vec::new();
        query.for_each_pair(|a, b| pairs.push((a.0.min(b.0), a.0.max(b.0))));
        pairs.sort();
        let later = |&a: &Entity| enabled.iter().filter(move |&&b| a < b).map(move |&b| (a, b));
        assert!(pairs.into_iter().eq(enabled.iter().flat_map(later)));
    }

    fn compare_matcher(&self, [first, second, absent]: [Kind; 3]) {
        let text = format!("{} | {}, !{}", path_of(first), path_of(second), path_of(absent));
        let is_match = |row: &Row| row.enabled(first).or(row.enabled(second)).is_some() && !row.has(absent);
        assert_eq!(
            sorted(Matcher::parse(&text).unwrap().entities(self.world)),
            self.reference.those(is_match),
            "{text}"
        );
    }

    fn compare_links(&self) {
        let (world, links) = (self.world, self.reference.current_links());
        let listed = |entities: Vec<_>| if self.knows_ages { entities } else { sorted(entities) };
        for &target in self.reference.rows.keys() {
            let to_it: Vec<_> = links.iter().copied().filter(|link| link.target == target).collect();
            for kind in LINKING {
                let real = typed!(kind, T in [Eyes Leash Spouse Seat ChildOf Beam] => world.sources::<T>(target));
                assert_eq!(
                    listed(real.collect()),
                    listed(sources(&to_it, |link| link.kind == kind)),
                    "{kind:?} to {target}"
                );
            }
            let seen: Vec<_> = world.sources_by::<Eyes>(target, "seen").collect();
            assert_eq!(listed(seen), listed(sources(&to_it, |link| link.field == Field::Seen)), "seen {target}");

            let mut below = Vec::new();
            descend(&links, target, &mut below);
            assert_eq!(listed(world.descendants::<ChildOf>(target).collect()), listed(below));
            // An observer may see a child whose parent has just died.
            let above = self.reference.ancestors(target).take_while(|&parent| self.reference.is_alive(parent));
            assert_eq!(world.ancestors::<ChildOf>(target).collect::<Vec<_>>(), above.collect::<Vec<_>>());
        }
    }

    fn compare_followed<T: Piece>(&self) {
        let (world, rows) = (self.world, &self.reference.rows);
        let target = |entity, kind, field| rows.get(&entity)?.enabled(kind)?.one(field);
        let value = |entity: Entity| rows.get(&entity)?.enabled(T::KIND).cloned();
        let query = world.query::<(
            Entity,
            Option<Via<LooksAt, &T>>,
            Option<Nearest<ChildOf, &T>>,
            Option<Via<Leash, Via<Spouse, &T>>>,
        )>();
        for (entity, seen, inherited, far) in query {
            let mut ancestors =
                std::iter::successors(Some(entity), |&child| target(child, Kind::ChildOf, Field::Only)).skip(1);
            assert_eq!(seen.map(|it| it.read()), target(entity, Kind::Eyes, Field::Target).and_then(value), "{entity}");
            assert_eq!(inherited.map(|it| it.read()), ancestors.find_map(value), "{entity}");
            let spouse =
                target(entity, Kind::Leash, Field::Only).and_then(|owner| target(owner, Kind::Spouse, Field::Only));
            assert_eq!(far.map(|it| it.read()), spouse.and_then(value), "{entity}");
        }
    }

    fn compare_families(&self) {
        let (world, members) = (self.world, |circle| self.reference.those(|row| row.is_in(circle)));
        assert_eq!(world.members::<Spent>().collect::<Vec<_>>(), members(Circle::Spent));
        assert_eq!(world.members::<Idle>().collect::<Vec<_>>(), members(Circle::Idle));
        assert_eq!(sorted(world.query::<Entity>().filtered::<In<Idle>>()), members(Circle::Idle));
        assert_eq!(world.members::<Lit>().collect::<Vec<_>>(), members(Circle::Lit));
        for &family in self.families {
            assert_eq!(world.members_of(family).collect::<Vec<_>>(), members(Circle::Free));
        }
        let matcher = free();
        for (&entity, row) in &self.reference.rows {
            assert_eq!(matcher.matches(world, entity), row.is_in(Circle::Free), "{entity}");
        }
    }

    fn compare_indexes(&self, probe: i32) {
        let (world, reference) = (self.world, self.reference);
        for value in (0..3).flat_map(|number| [Kind::Clan, Kind::Glow].map(|kind| Value::plain(kind, number))) {
            let real: Vec<_> = typed!(value.kind, T in [Clan Glow] => world.lookup(&T::make(&value)).collect());
            assert_eq!(real, reference.holders(&value).collect::<Vec<_>>(), "{value:?}");
        }
        let probes = [Value::plain(Kind::Name, probe), Value::plain(Kind::StableId, probe)];
        let held = reference.rows.values().flat_map(|row| row.values.values()).filter(|value| value.kind.is_unique());
        for value in held.chain(&probes) {
            let real = typed!(value.kind, T in [Name StableId] => world.find(&T::make(value)));
            assert_eq!(real, reference.holders(value).next(), "{value:?}");
        }
    }
}
