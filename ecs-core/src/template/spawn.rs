//! The calls that spawn a template, at once or through commands.
//!
//! `spawn` and `spawn_batch` clone a template with no children column by column, if no observer, link, index
//! or family concerns its table.
//! Otherwise instances are spawned one at a time, with the same result.

use super::instance::invalid_template;
use super::recipe::{Template, TemplateComponent, TemplateData};
use super::value::erase_bundle;
use crate::component::bundle::Bundle;
use crate::entity::id::Entity;
use crate::entity::list::Entities;
use crate::error::kinds::Error;
use crate::system::command::commands::Commands;
use crate::system::command::deferred::{Deferred, Issued};
use crate::world::by_id::is_unique;
use crate::world::state::World;

impl TemplateData {
    /// Spawns `count` instances by whole columns, or gives `None` if they must be spawned one at a time.
    fn spawn_by_columns(&self, world: &mut World, count: usize) -> Result<Option<Entities>, Error> {
        if !self.can_be_copied_by_columns() {
            return Ok(None);
        }
        let values = self.components.iter().filter_map(|component| component.value.as_deref());
        world.spawn_unwatched_copies(self.root_plan(), values.map(|value| (value.erased.slice(), value.cloner)), count)
    }

    /// Refuses a template with a `unique` value that would be the same in every instance.
    fn check_repeatable(&self) -> Result<(), Error> {
        let would_repeat = |component: &&TemplateComponent| {
            is_unique(component.info) && component.complete_value().is_ok_and(|value| value.placeholders.is_empty())
        };
        match self.members().iter().flat_map(|member| &member.template.components).find(would_repeat) {
            Some(component) => Err(Error::DuplicateValue { component: component.info.name(), holder: None }),
            None => Ok(()),
        }
    }
}

impl Template {
    /// Spawns an entity and its children, with the events of single spawns.
    ///
    /// # Errors
    /// If any of them would break a rule, or the template is abstract. Nothing is spawned.
    pub fn spawn(&self, world: &mut World) -> Result<Entity, Error> {
        self.0.check_spawnable()?;
        match self.0.spawn_by_columns(world, 1)?.and_then(|mut roots| roots.next()) {
            Some(entity) => Ok(entity),
            None => self.spawn_with(world, ()),
        }
    }

    /// [`spawn`](Self::spawn), with `overrides` in place of the root's components or beside them.
    ///
    /// # Errors
    /// As `spawn`.
    pub fn spawn_with(&self, world: &mut World, overrides: impl Bundle) -> Result<Entity, Error> {
        self.0.spawn(world, erase_bundle(overrides), None)
    }

    /// Spawns `count` times, with the same result as single spawns, and gives the roots. Where nobody
    /// watches and there are no children, it fills whole columns.
    ///
    /// # Errors
    /// As [`spawn`](Self::spawn), and none of the batch remains.
    pub fn spawn_batch(&self, world: &mut World, count: usize) -> Result<Entities, Error> {
        self.0.check_spawnable()?;
        if count.saturating_mul(self.0.entity_count()) >= u32::MAX as usize - world.len() {
            return Err(invalid_template(format!("a world has no room for {count} of it")));
        }
        if count == 0 {
            return Ok(Entities::default());
        }
        if let Some(roots) = self.0.spawn_by_columns(world, count)? {
            return Ok(roots);
        }
        if count > 1 {
            self.0.check_repeatable()?;
        }
        self.spawn_one_at_a_time(world, count)
    }

    /// After a refusal, it despawns the instances that it has spawned.
    fn spawn_one_at_a_time(&self, world: &mut World, count: usize) -> Result<Entities, Error> {
        let mut roots = Entities::default();
        for _ in 0..count {
            match self.spawn_with(world, ()) {
                Ok(root) => roots.extend_listed(&[root]),
                Err(error) => {
                    for root in roots {
                        // An observer may have despawned it already.
                        _ = world.despawn(root);
                    }
                    return Err(error);
                }
            }
        }
        Ok(roots)
    }
}

impl Commands<'_> {
    /// Queues [`Template::spawn_with`], and gives the root. If that is refused, the root never comes alive.
    pub fn spawn_template(&mut self, template: &Template, overrides: impl Bundle) -> Entity {
        let template = template.clone();
        self.spawn_pending(move |world, root| template.0.spawn(world, erase_bundle(overrides), Some(root)))
    }
}

impl Deferred<'_> {
    /// Queues [`Template::spawn_with`].
    pub fn spawn_template(&mut self, template: &Template, overrides: impl Bundle) -> Issued<'_> {
        let template = template.clone();
        self.try_queue(move |world| template.spawn_with(world, overrides).map(drop))
    }
}
