//! Making entities from a template.

use std::cell::LazyCell;

use foldhash::HashMap;

use super::original::{Original, loose};
use super::recipe::{Part, Recipe, Template};
use crate::builtin::components::ChildOf;
use crate::component::bundle::Bundle;
use crate::entity::id::Entity;
use crate::entity::list::Entities;
use crate::error::kinds::Error;
use crate::system::command::commands::Commands;
use crate::system::command::deferred::{Deferred, Issued};
use crate::world::builder::EntityBuilder;
use crate::world::by_id::{ErasedValue, TransitionRequest, is_unique};
use crate::world::group::NewEntity;
use crate::world::state::World;

/// How many entities one template may expand to. Children that share a template double it cheaply.
pub(super) const MAX_ENTITIES: usize = 1_000_000;

fn invalid(reason: impl Into<String>) -> Error {
    Error::InvalidTemplate { reason: reason.into() }
}

/// One entity of an instance.
struct Member<'a> {
    recipe: &'a Recipe,
    /// The place of its owner among the members, and its name there.
    under: Option<(usize, &'a str)>,
}

impl Part {
    fn whole(&self) -> Result<&Original, Error> {
        let reason = || invalid(format!("it inherits only some fields of `{}`; give it a whole one", self.info.name()));
        self.original.as_deref().ok_or_else(reason)
    }
}

impl Recipe {
    fn check(&self) -> Result<(), Error> {
        match &self.abstract_name {
            Some(name) => Err(invalid(format!("`{name}` is abstract; spawn a template that has it as its parent"))),
            None if self.size() > MAX_ENTITIES => Err(invalid(format!("it expands to over {MAX_ENTITIES} entities"))),
            None => Ok(()),
        }
    }

    /// Whether an instance is one entity of mere clones.
    fn is_plain(&self) -> bool {
        let is_plain = |part: &Part| {
            part.original.as_ref().is_some_and(|original| original.placeholders.is_empty() && !original.disabled)
        };
        self.children.is_empty() && self.parts.iter().all(is_plain)
    }

    /// Depth first, with each owner before its children.
    fn members(&self) -> Vec<Member<'_>> {
        let (mut members, mut waiting) = (Vec::new(), vec![Member { recipe: self, under: None }]);
        while let Some(member) = waiting.pop() {
            let children = member.recipe.children.iter().rev();
            waiting.extend(
                children.map(|child| Member { recipe: &child.template.0, under: Some((members.len(), &child.name)) }),
            );
            members.push(member);
        }
        members
    }

    fn spawn_columns(&self, world: &mut World, count: usize) -> Result<Option<Entities>, Error> {
        if !self.is_plain() {
            return Ok(None);
        }
        let change = self.change.get_or_init(|| {
            TransitionRequest::listed(None, Vec::new(), self.parts.iter().map(|part| part.info).collect())
        });
        let originals =
            self.parts.iter().flat_map(|part| &part.original).map(|original| (original.value.slice(), original.cloner));
        world.spawn_unwatched_copies(change, originals, count)
    }

    /// Spawns one instance, whose root is `pending` if there is one.
    pub(super) fn spawn(
        &self,
        world: &mut World,
        overrides: Vec<ErasedValue>,
        pending: Option<Entity>,
    ) -> Result<Entity, Error> {
        self.check()?;
        if self.is_plain() {
            let newcomer = self.newcomer(overrides, |_| unreachable!("a plain template has no placeholders"))?;
            return world.spawn_built_as(EntityBuilder::from_values(newcomer.values), pending);
        }
        let members = self.members();
        let entities: Vec<_> = pending.into_iter().chain(world.upcoming_entities()).take(members.len()).collect();
        let named = LazyCell::new(|| {
            members.iter().zip(0..).filter_map(|(member, place)| Some((member.under?, place))).collect()
        });
        let mut overrides = Some(overrides);
        let newcomers = members.iter().enumerate().map(|(place, member)| {
            let given = member
                .under
                .map(|(owner, _)| vec![ErasedValue::new(ChildOf(entities[owner]))])
                .or_else(|| overrides.take());
            member.recipe.newcomer(given.unwrap_or_default(), |placeholder| {
                Ok(entities[cast(placeholder, place, &members, &named)?])
            })
        });
        world.spawn_group(&entities, newcomers.collect::<Result<_, _>>()?, &[]).map(|()| entities[0])
    }

    /// Copies of its parts, with those that are `given` in place of theirs or after them.
    fn newcomer(
        &self,
        mut given: Vec<ErasedValue>,
        cast: impl Fn(&str) -> Result<Entity, Error>,
    ) -> Result<NewEntity, Error> {
        let mut newcomer =
            NewEntity { values: Vec::with_capacity(self.parts.len() + given.len()), disabled: Vec::new() };
        for part in &self.parts {
            newcomer.values.push(match given.iter().position(|value| value.info() == part.info) {
                Some(index) => given.remove(index),
                None => {
                    let original = part.whole()?;
                    newcomer.disabled.extend(original.disabled.then_some(part.info));
                    original.copy_with(
                        original.placeholders.iter().map(|placeholder| cast(placeholder)).collect::<Result<_, _>>()?,
                    )?
                }
            });
        }
        newcomer.values.append(&mut given);
        Ok(newcomer)
    }
}

/// The member that `@placeholder` names for the one at `place`. A child's name is looked for at each level on the way up.
fn cast<'a>(
    placeholder: &'a str,
    place: usize,
    members: &[Member<'a>],
    named: &HashMap<(usize, &'a str), usize>,
) -> Result<usize, Error> {
    let owner = |&place: &usize| members[place].under.map(|(owner, _)| owner);
    match placeholder {
        "root" => Ok(0),
        "owner" => owner(&place).ok_or_else(|| invalid("it names `@owner`, so it can only be spawned as a child")),
        _ => std::iter::successors(Some(place), owner)
            .find_map(|level| named.get(&(level, placeholder)).copied())
            .ok_or_else(|| invalid(format!("it names `@{placeholder}`, and has no such child"))),
    }
}

impl Template {
    /// Spawns an entity and its children, with the events of single spawns.
    ///
    /// # Errors
    /// If any of them would break a rule, or the template is abstract. Nothing is spawned.
    pub fn spawn(&self, world: &mut World) -> Result<Entity, Error> {
        self.0.check()?;
        match self.0.spawn_columns(world, 1)?.and_then(|mut list| list.next()) {
            Some(entity) => Ok(entity),
            None => self.spawn_with(world, ()),
        }
    }

    /// [`spawn`](Self::spawn), with `overrides` in place of the root's components or beside them.
    ///
    /// # Errors
    /// As `spawn`.
    pub fn spawn_with(&self, world: &mut World, overrides: impl Bundle) -> Result<Entity, Error> {
        self.0.spawn(world, loose(overrides), None)
    }

    /// Spawns `count` times, with the same result as single spawns, and gives the roots. Where nobody
    /// watches and there are no children, it fills whole columns.
    ///
    /// # Errors
    /// As [`spawn`](Self::spawn), and none of the batch remains.
    pub fn spawn_batch(&self, world: &mut World, count: usize) -> Result<Entities, Error> {
        self.0.check()?;
        if count.saturating_mul(self.0.size()) >= u32::MAX as usize - world.len() {
            return Err(invalid(format!("a world has no room for {count} of it")));
        }
        let mut list = Entities::default();
        if count == 0 {
            return Ok(list);
        }
        if let Some(list) = self.0.spawn_columns(world, count)? {
            return Ok(list);
        }
        let is_repeated = |part: &&Part| {
            count > 1 && is_unique(part.info) && part.whole().is_ok_and(|original| original.placeholders.is_empty())
        };
        if let Some(part) = self.0.members().iter().flat_map(|member| &member.recipe.parts).find(is_repeated) {
            return Err(Error::DuplicateValue { component: part.info.name(), holder: None });
        }
        for _ in 0..count {
            let root =
                self.spawn_with(world, ()).inspect_err(|_| list.iter().for_each(|root| _ = world.despawn(root)))?;
            list.extend_listed(&[root]);
        }
        Ok(list)
    }
}

impl Commands<'_> {
    /// Queues [`Template::spawn_with`], and gives the root. If that is refused, the root never comes alive.
    pub fn spawn_template(&mut self, template: &Template, overrides: impl Bundle) -> Entity {
        let template = template.clone();
        self.spawn_pending(move |world, root| template.0.spawn(world, loose(overrides), Some(root)))
    }
}

impl Deferred<'_> {
    /// Queues [`Template::spawn_with`].
    pub fn spawn_template(&mut self, template: &Template, overrides: impl Bundle) -> Issued<'_> {
        let template = template.clone();
        self.try_queue(move |world| template.spawn_with(world, overrides).map(drop))
    }
}
