//! Each edit in three forms: a call, a command, and a change to the reference.

use std::collections::BTreeSet;

use ecs_core::prelude::*;

use super::cast::*;
use super::ops::{Chooser, Edit};
use super::pair::{Pair, failures};
use super::reference::Reference;
use super::shapes::{EXCHANGERS, SPAWNERS};
use super::terms::{Kind, Refusal, Told, Value, Verdict};

pub fn path_of(kind: Kind) -> &'static str {
    typed!(kind, T => std::any::type_name::<T>())
}

/// Gives the entity that was spawned, and the values that were removed.
pub fn call(world: &mut World, edit: &Edit) -> Result<(Option<Entity>, Vec<Value>), Error> {
    let (mut spawned, mut removed) = (None, Vec::new());
    match *edit {
        Edit::Spawn(shape, ref values) => spawned = Some((SPAWNERS[shape].one)(world, values)?),
        Edit::SpawnBuilt(ref values) => spawned = Some(world.spawn_built(builder(values))?),
        Edit::SpawnTemplate(ref values) => spawned = Some(template(Template::new(), values).spawn(world)?),
        Edit::Clone(original) => spawned = Some(world.clone_entity(original)?),
        Edit::Exchange(entity, shape, ref values) => removed = (EXCHANGERS[shape].call)(world, entity, values)?,
        Edit::RemoveByName(entity, kind) => world.remove_by_name(entity, path_of(kind))?,
        Edit::RemoveIfPresent(entity, kind) => {
            typed!(kind, T => removed.extend(world.remove_if_present::<T>(entity)?.map(|old| old.read())));
        }
        Edit::Switch(entity, kind, true) => typed!(kind, T => world.enable::<T>(entity)?),
        Edit::Switch(entity, kind, false) => typed!(kind, T => world.disable::<T>(entity)?),
        Edit::Later(entity, Some(kind)) => typed!(kind, T => world.remove_later::<T>(entity)),
        Edit::Later(entity, None) => world.despawn_later(entity),
        Edit::Despawn(entity) => world.despawn(entity)?,
        Edit::SetMode(mode) => world.set_state(MODES[mode as usize]),
        Edit::SetScore(Some(score)) => world.insert_resource(Score(score)),
        Edit::SetScore(None) => _ = world.remove_resource::<Score>(),
        Edit::Send(bell) => world.send(Bell(bell)),
        Edit::Trigger(bell) => world.trigger(Bell(bell)),
    }
    Ok((spawned, removed))
}

/// Gives the entity that is promised.
pub fn queue(commands: &mut Commands, edit: &Edit) -> Option<Entity> {
    match *edit {
        Edit::Spawn(shape, ref values) => return Some((SPAWNERS[shape].command)(commands, values)),
        Edit::SpawnBuilt(ref values) => return Some(commands.spawn_built(builder(values))),
        Edit::SpawnTemplate(ref values) => {
            return Some(commands.spawn_template(&template(Template::new(), values), ()));
        }
        Edit::Clone(original) => return Some(commands.clone_entity(original)),
        Edit::Exchange(entity, shape, ref values) => _ = (EXCHANGERS[shape].command)(commands, entity, values),
        Edit::RemoveByName(entity, kind) => _ = commands.remove_by_name(entity, path_of(kind)),
        Edit::RemoveIfPresent(entity, kind) => typed!(kind, T => _ = commands.remove_if_present::<T>(entity)),
        Edit::Switch(entity, kind, true) => typed!(kind, T => _ = commands.enable::<T>(entity)),
        Edit::Switch(entity, kind, false) => typed!(kind, T => _ = commands.disable::<T>(entity)),
        Edit::Later(entity, Some(kind)) => typed!(kind, T => commands.remove_later::<T>(entity)),
        Edit::Later(entity, None) => commands.despawn_later(entity),
        Edit::Despawn(entity) => commands.despawn(entity),
        Edit::SetMode(mode) => commands.set_state(MODES[mode as usize]),
        Edit::SetScore(Some(score)) => commands.insert_resource(Score(score)),
        Edit::SetScore(None) => commands.remove_resource::<Score>(),
        Edit::Send(bell) => commands.send(Bell(bell)),
        Edit::Trigger(bell) => commands.trigger(Bell(bell)),
    }
    None
}

/// Gives the values that were removed.
pub fn predict(reference: &mut Reference, edit: &Edit, spawned: Option<Entity>) -> Verdict<Vec<Value>> {
    match *edit {
        Edit::Spawn(_, ref values) | Edit::SpawnBuilt(ref values) | Edit::SpawnTemplate(ref values) => {
            let planned = reference.plan(None, &[], values)?;
            spawned.into_iter().for_each(|entity| reference.spawn(entity, planned.clone(), BTreeSet::new()));
        }
        Edit::Clone(original) => {
            let (planned, disabled) = reference.plan_copy(original)?;
            spawned.into_iter().for_each(|copy| reference.spawn(copy, planned.clone(), disabled.clone()));
        }
        Edit::Exchange(entity, shape, ref values) => {
            return reference.exchange(entity, &EXCHANGERS[shape].removed, values);
        }
        Edit::RemoveByName(entity, kind) => _ = reference.exchange(entity, &[kind], &[])?,
        Edit::RemoveIfPresent(entity, kind) if reference.rows.get(&entity).is_some_and(|row| !row.has(kind)) => {}
        Edit::RemoveIfPresent(entity, kind) => return reference.exchange(entity, &[kind], &[]),
        Edit::Switch(entity, kind, enabled) => reference.switch(entity, kind, enabled)?,
        Edit::Later(entity, kind) => reference.later.push((entity, kind)),
        Edit::Despawn(entity) => reference.despawn(entity)?,
        Edit::SetMode(mode) => reference.calendar.next_mode = Some(mode),
        Edit::SetScore(score) => reference.calendar.set_score(score),
        Edit::Send(bell) => reference.calendar.send(bell),
        Edit::Trigger(bell) => reference.trigger(bell),
    }
    Ok(Vec::new())
}

#[derive(Resource)]
#[resource(transient)]
struct Script {
    #[entity_link(skip)]
    chooser: Chooser,
    /// Whether the exchanges have an `on_error`.
    is_handling: bool,
    handled: usize,
    #[entity_link(skip)]
    issued: Vec<(Edit, Option<Entity>)>,
}

#[system(manual)]
fn issue(mut script: ResMut<Script>, mut commands: Commands) {
    for _ in 0..=script.chooser.dice.below(5) {
        let edit = script.chooser.edit(&Reference::default());
        let promised = match edit {
            Edit::Exchange(entity, shape, ref values) if script.is_handling => {
                let issued = (EXCHANGERS[shape].command)(&mut commands, entity, values);
                issued.on_error(|_, world| world.resource_mut::<Script>().unwrap().handled += 1);
                None
            }
            _ => queue(&mut commands, &edit),
        };
        promised.into_iter().for_each(|entity| script.chooser.learn_of(entity));
        script.issued.push((edit, promised));
    }
}

impl Pair {
    pub fn commands(&mut self, seed: u64) {
        let (world, reference, is_handling) = (&mut self.real.world, &mut self.reference, seed.is_multiple_of(3));
        let chooser = Chooser::new(seed, reference);
        world.insert_resource(Script { chooser, is_handling, handled: 0, issued: Vec::new() });
        let result = world.run_system::<issue>();
        let (script, mut reported, mut handled) = (world.remove_resource::<Script>().unwrap(), 0, 0);
        for (edit, promised) in &script.issued {
            if let Err(broken) = predict(reference, edit, *promised) {
                let count =
                    if is_handling && matches!(edit, Edit::Exchange(..)) { &mut handled } else { &mut reported };
                *count += usize::from(broken != [Refusal::Dead]);
                reference.pending.extend(promised);
            }
        }
        let abandoned = reference.pending.len();
        reference.dead.append(&mut reference.pending);
        reference.settle();
        // Links to those were never established, so an entity that dies of one need not end the others.
        let has_death = reference.told.iter().any(|told| matches!(told, Told::Despawn(_)));
        reference.is_tangled |= abandoned + usize::from(has_death) > 1;
        assert_eq!((failures(&result), script.handled), (reported, handled), "{:?} gave {result:?}", script.issued);
    }
}
