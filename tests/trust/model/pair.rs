//! Does each operation in both worlds, and compares what they answer.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use ecs_core::prelude::*;

use super::cast::*;
use super::journal::Journal;
use super::keeping::Kept;
use super::ops::{Chooser, Edit, Op, Recipe};
use super::reference::Reference;
use super::shapes::{EXCHANGERS, SPAWNERS};
use super::terms::{Field, KINDS, Kind, Refusal, Told, Value, Verdict};

/// Who watches the world, which decides the paths that it takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Watch {
    Nobody,
    Families,
    Observers,
}

pub struct Real {
    pub world: World,
    pub free: Option<FamilyId>,
    pub journal: Option<Journal>,
}

impl Real {
    pub fn new(watch: Watch) -> Self {
        let mut world = World::new();
        world.insert_resource(Chosen(Vec::new()));
        let free = (watch != Watch::Nobody).then(|| {
            world.track_family::<Spent>();
            world.track_family::<Idle>();
            world.add_family(free())
        });
        let journal = free.filter(|_| watch == Watch::Observers).map(|free| Journal::install(&mut world, free));
        Self { world, free, journal }
    }
}

pub struct Pair {
    pub watch: Watch,
    pub real: Real,
    pub reference: Reference,
    pub kept: Vec<Kept>,
}

/// Checks that both accept or both refuse, and gives what they gave.
#[track_caller]
pub fn agree<A: Debug, B: Debug>(real: Result<A, Error>, predicted: Verdict<B>) -> Option<(A, B)> {
    match (real, predicted) {
        (Ok(real), Ok(predicted)) => Some((real, predicted)),
        (Err(error), Err(broken)) if broken.contains(&Refusal::of(&error)) => None,
        (real, predicted) => panic!("the world gives {real:?}, and the reference {predicted:?}"),
    }
}

fn failures(result: &Result<(), Error>) -> usize {
    result.as_ref().map_or_else(|error| error.iter().count(), |()| 0)
}

fn path_of(kind: Kind) -> &'static str {
    typed!(kind, T => std::any::type_name::<T>())
}

#[derive(Resource)]
#[resource(transient)]
struct Script {
    #[entity_link(skip)]
    chooser: Chooser,
    #[entity_link(skip)]
    issued: Vec<(Edit, Option<Entity>)>,
}

#[system(manual)]
fn issue(mut script: ResMut<Script>, mut commands: Commands) {
    for _ in 0..=script.chooser.dice.below(5) {
        let (edit, mut promised) = (script.chooser.edit(&Reference::default()), None);
        match edit {
            Edit::Spawn(shape, ref values) => promised = Some((SPAWNERS[shape].command)(&mut commands, values)),
            Edit::SpawnBuilt(ref values) => promised = Some(commands.spawn_built(builder(values))),
            Edit::Exchange(entity, shape, ref values) => (EXCHANGERS[shape].command)(&mut commands, entity, values),
            Edit::RemoveByName(entity, kind) => _ = commands.remove_by_name(entity, path_of(kind)),
            Edit::Switch(entity, kind, true) => typed!(kind, T => _ = commands.enable::<T>(entity)),
            Edit::Switch(entity, kind, false) => typed!(kind, T => _ = commands.disable::<T>(entity)),
            Edit::Later(entity, Some(kind)) => typed!(kind, T => commands.remove_later::<T>(entity)),
            Edit::Later(entity, None) => commands.despawn_later(entity),
            Edit::Despawn(entity) => commands.despawn(entity),
        }
        promised.into_iter().for_each(|entity| script.chooser.learn_of(entity));
        script.issued.push((edit, promised));
    }
}

/// Gives the entity that was spawned, and the values that were removed.
fn call(world: &mut World, edit: &Edit) -> Result<(Option<Entity>, Vec<Value>), Error> {
    let (mut spawned, mut removed) = (None, Vec::new());
    match *edit {
        Edit::Spawn(shape, ref values) => spawned = Some((SPAWNERS[shape].one)(world, values)?),
        Edit::SpawnBuilt(ref values) => spawned = Some(world.spawn_built(builder(values))?),
        Edit::Exchange(entity, shape, ref values) => removed = (EXCHANGERS[shape].call)(world, entity, values)?,
        Edit::RemoveByName(entity, kind) => world.remove_by_name(entity, path_of(kind))?,
        Edit::Switch(entity, kind, true) => typed!(kind, T => world.enable::<T>(entity)?),
        Edit::Switch(entity, kind, false) => typed!(kind, T => world.disable::<T>(entity)?),
        Edit::Later(entity, Some(kind)) => typed!(kind, T => world.remove_later::<T>(entity)),
        Edit::Later(entity, None) => world.despawn_later(entity),
        Edit::Despawn(entity) => world.despawn(entity)?,
    }
    Ok((spawned, removed))
}

fn predict(reference: &mut Reference, edit: &Edit, spawned: Option<Entity>) -> Verdict<Vec<Value>> {
    match *edit {
        Edit::Spawn(_, ref values) | Edit::SpawnBuilt(ref values) => {
            let planned = reference.plan(None, &[], values)?;
            spawned.into_iter().for_each(|entity| reference.spawn(entity, planned.clone(), BTreeSet::new()));
        }
        Edit::Exchange(entity, shape, ref values) => {
            return reference.exchange(entity, &EXCHANGERS[shape].removed, values);
        }
        Edit::RemoveByName(entity, kind) => _ = reference.exchange(entity, &[kind], &[])?,
        Edit::Switch(entity, kind, enabled) => reference.switch(entity, kind, enabled)?,
        Edit::Later(entity, kind) => reference.later.push((entity, kind)),
        Edit::Despawn(entity) => reference.despawn(entity)?,
    }
    Ok(Vec::new())
}

impl Pair {
    pub fn new(watch: Watch) -> Self {
        let reference = Reference { reacts: watch == Watch::Observers, ..Reference::default() };
        Self { watch, real: Real::new(watch), reference, kept: Vec::new() }
    }

    /// Gives `None` if the operation was refused, or had nothing to work on.
    pub fn apply(&mut self, op: &Op) -> Option<()> {
        let (world, reference) = (&mut self.real.world, &mut self.reference);
        match *op {
            Op::Edit(ref edit) => {
                let real = call(world, edit);
                let predicted = predict(reference, edit, real.as_ref().ok().and_then(|gave| gave.0));
                let ((_, real), predicted) = agree(real, predicted)?;
                assert_eq!(real, predicted);
            }
            Op::Batch(shape, ref rows) => {
                let (entities, plans) = agree((SPAWNERS[shape].batch)(world, rows), reference.plan_group(rows))?;
                assert_eq!(entities.len(), plans.len());
                entities.zip(plans).for_each(|(entity, planned)| reference.spawn(entity, planned, BTreeSet::new()));
            }
            Op::Take(entity) => {
                let read = |taken: EntityBuilder| -> Vec<_> {
                    KINDS.into_iter().filter_map(|kind| typed!(kind, T => taken.get::<T>().map(T::read))).collect()
                };
                let (real, predicted) = agree(world.take(entity).map(read), reference.take(entity))?;
                assert_eq!(real, predicted);
            }
            Op::Clear => {
                world.clear();
                reference.clear();
            }
            Op::Update => {
                let result = world.update();
                assert_eq!(failures(&result), reference.update(), "{result:?}");
            }
            Op::Write(entity, ref value, directly) => {
                let is_written = typed!(value.kind, T in [Eyes Mass Leash Text] => match directly {
                    true => world.get_mut::<T>(entity).map(|old| *old = T::make(value)),
                    false => world.query_mut::<Mut<T>>().get_mut(entity).ok().map(|mut old| *old = T::make(value)),
                });
                let row = reference.rows.get(&entity);
                let is_reached =
                    row.is_some_and(|row| row.enabled(value.kind).is_some() || directly && row.has(value.kind));
                assert_eq!(is_written.is_some(), is_reached);
                is_written.map(|()| reference.write(entity, value.clone()))?;
            }
            Op::Sweep => self.sweep(),
            Op::Choose(ref entities) => {
                world.resource_mut::<Chosen>().unwrap().0.clone_from(entities);
                reference.chosen.clone_from(entities);
            }
            Op::Commands(seed) => self.commands(seed),
            Op::Template(ref recipe) => self.instantiate(recipe)?,
            Op::Clone(original) => {
                let row = reference.rows.get(&original).cloned();
                let plan = row.ok_or_else(|| vec![Refusal::Dead]).and_then(|mut row| {
                    row.values.remove(&Kind::StableId);
                    row.disabled.remove(&Kind::StableId);
                    Ok((reference.plan(None, &[], &row.values.into_values().collect::<Vec<_>>())?, row.disabled))
                });
                let (copy, (planned, disabled)) = agree(world.clone_entity(original), plan)?;
                reference.spawn(copy, planned, disabled);
            }
            Op::Keep(way) => self.keep(way),
            Op::GoBack(choice, anew) => self.go_back(choice, anew)?,
            Op::Merge(choice) => self.merge(choice)?,
        }
        Some(())
    }

    fn sweep(&mut self) {
        let swept = |mut value: Value| {
            value.number = -value.number;
            value.links.iter().rposition(|link| link.0 == Field::Seen).map(|last| value.links.remove(last));
            value
        };
        self.real.world.query_mut::<&mut Mass>().for_each(|mass| mass.0 = -mass.0);
        for eyes in self.real.world.query_mut::<&mut Eyes>() {
            *eyes = Eyes::make(&swept(eyes.read()));
        }
        for entity in self.reference.rows.keys().copied().collect::<Vec<_>>() {
            for kind in [Kind::Mass, Kind::Eyes] {
                if let Some(value) = self.reference.rows[&entity].enabled(kind) {
                    self.reference.write(entity, swept(value.clone()));
                }
            }
        }
    }

    fn commands(&mut self, seed: u64) {
        let (world, reference) = (&mut self.real.world, &mut self.reference);
        world.insert_resource(Script { chooser: Chooser::new(seed, reference), issued: Vec::new() });
        let result = world.run_system::<issue>();
        let (issued, mut refused) = (world.remove_resource::<Script>().unwrap().issued, 0);
        for (edit, promised) in &issued {
            if let Err(broken) = predict(reference, edit, *promised) {
                refused += usize::from(broken != [Refusal::Dead]);
                reference.pending.extend(promised);
            }
        }
        let abandoned = reference.pending.len();
        reference.dead.append(&mut reference.pending);
        reference.settle();
        // Links to those were never established, so an entity that dies of one need not end the others.
        let has_death = reference.told.iter().any(|told| matches!(told, Told::Despawn(_)));
        reference.is_tangled |= abandoned + usize::from(has_death) > 1;
        assert_eq!(failures(&result), refused, "{issued:?} gave {result:?}");
    }

    fn instantiate(&mut self, recipe: &Recipe) -> Option<()> {
        let mut real = template(Template::new().parent(&template(Template::new(), &recipe.inherited)), &recipe.own);
        let mut root: BTreeMap<_, _> =
            recipe.inherited.iter().chain(&recipe.own).map(|v| (v.kind, v.clone())).collect();
        if let Some(kind) = recipe.without {
            real = typed!(kind, T in [Mass Eyes] => real.without::<T>());
            root.remove(&kind);
        }
        if let Some(child) = &recipe.child {
            real = real.child("child", &template(Template::new(), child));
        }
        root.extend(recipe.mass.map(|mass| (Kind::Mass, Value::plain(Kind::Mass, mass))));
        let (roots, count) = match recipe.mass {
            Some(mass) => (real.spawn_with(&mut self.real.world, Mass(mass)).map(|root| vec![root]), 1),
            None => (real.spawn_batch(&mut self.real.world, recipe.count).map(Vec::from_iter), recipe.count),
        };

        let instance: Vec<_> = [root.into_values().collect()].into_iter().chain(recipe.child.clone()).collect();
        let (roots, plans) = agree(roots, self.reference.plan_group(&vec![instance.clone(); count].concat()))?;
        assert_eq!(roots.len(), count);
        for (root, plans) in roots.into_iter().zip(plans.chunks(instance.len())) {
            self.reference.holds_reactions = true;
            self.reference.spawn(root, plans[0].clone(), BTreeSet::new());
            if let Some(planned) = plans.get(1) {
                let parent = Value { kind: Kind::ChildOf, number: 0, links: vec![(Field::Only, root)] };
                self.reference.spawn(self.child_of(root), [&planned[..], &[parent]].concat(), BTreeSet::new());
            }
            self.reference.holds_reactions = false;
            self.reference.finish();
        }
        Some(())
    }

    /// The id of a new root's child. One that died unseen gets an id that the world never gives.
    fn child_of(&self, root: Entity) -> Entity {
        let child = match &self.real.journal {
            Some(journal) => journal
                .pages()
                .told
                .iter()
                .skip_while(|told| **told != Told::Spawn(root))
                .skip(1)
                .find_map(|told| if let Told::Spawn(child) = told { Some(*child) } else { None }),
            None => self.real.world.sources::<ChildOf>(root).next(),
        };
        child.unwrap_or_else(|| Entity::from_bits(root.to_bits() | 1 << 30).unwrap())
    }
}
