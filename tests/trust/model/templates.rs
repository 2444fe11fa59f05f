//! Makes a recipe's template in code or from files, and spawns it in both worlds.

use std::collections::{BTreeMap, BTreeSet};

use ecs_core::prelude::*;

use super::cast::*;
use super::pair::{Pair, agree};
use super::recipe::{File, Recipe, stand_in};
use super::terms::{Field, Kind, LINKING, Refusal, Told, Value};

fn in_code(recipe: &Recipe) -> Template {
    let mut real = template(Template::new().parent(&template(Template::new(), &recipe.inherited)), &recipe.own);
    if let Some(kind) = recipe.without {
        real = typed!(kind, T in [Mass Eyes] => real.without::<T>());
    }
    recipe.child.iter().fold(real, |real, child| real.child("child", &template(Template::new(), child)))
}

/// The values of the root, and then of the child.
fn instance(recipe: &Recipe, root: BTreeMap<Kind, Value>) -> Vec<Vec<Value>> {
    [root.into_values().collect()].into_iter().chain(recipe.child.clone()).collect()
}

impl Pair {
    /// Loads the file and its mod. Gives the set, and the values of its root.
    fn load_templates(&self, recipe: &Recipe, file: &File) -> Option<(Templates, BTreeMap<Kind, Value>)> {
        // Whether a `unique` value is taken is not known until the spawn.
        let loads = |outcome: Result<(), Error>, patch| {
            let broken = self.reference.plan_group(&instance(recipe, recipe.root(patch))).err().unwrap_or_default();
            let is_sound = broken.iter().all(|&refusal| refusal == Refusal::Duplicate);
            let mistakes = outcome.as_ref().map_err(|error| error.mistakes().count());
            assert!(mistakes.is_ok() == is_sound && mistakes != Err(0), "{outcome:?}, against {broken:?}");
            is_sound
        };
        let mut set = Templates::new();
        loads(Templates::parse(&recipe.to_json(), Format::Json).map(|parsed| set = parsed), &[]).then_some(())?;
        // A mod that fails leaves the set as it was.
        let is_patched = loads(set.overlay_text(&file.patch_json(), Format::Json), &file.patch);
        if let Some(format) = file.rewritten {
            set = Templates::parse(&set.to_text(format).unwrap(), format).unwrap();
        }
        Some((set, recipe.root(if is_patched { &file.patch } else { &[] })))
    }

    pub fn instantiate(&mut self, recipe: &Recipe) -> Option<()> {
        let (mut real, mut root) = match &recipe.file {
            None => (in_code(recipe), recipe.root(&[])),
            Some(file) => {
                let (set, root) = self.load_templates(recipe, file)?;
                assert!(set.spawn("upper", &mut self.real.world).is_err(), "an abstract template is spawned");
                let real = set.get("unit").unwrap().clone();
                self.real.world.insert_resource(set);
                (real, root)
            }
        };
        if let Some(setting) = recipe.setting {
            match (setting.call(real.clone()), setting.predict(&mut root)) {
                (Ok(changed), Some(())) => real = changed,
                (Err(_), None) => {}
                (real, predicted) => panic!("`set` gives {real:?}, and the reference {predicted:?}"),
            }
        }
        root.extend(recipe.mass.map(|mass| (Kind::Mass, Value::plain(Kind::Mass, mass))));

        let (world, is_as_loaded) = (&mut self.real.world, recipe.file.is_some() && recipe.setting.is_none());
        let (roots, count) = match recipe.mass {
            Some(mass) if is_as_loaded => (world.spawn_named("unit", Mass(mass)).map(|root| vec![root]), 1),
            Some(mass) => (real.spawn_with(world, Mass(mass)).map(|root| vec![root]), 1),
            None => (real.spawn_batch(world, recipe.count).map(Vec::from_iter), recipe.count),
        };
        // Its values would count as alive.
        world.remove_resource::<Templates>();

        let instance = instance(recipe, root);
        let (roots, plans) = agree(roots, self.reference.plan_group(&vec![instance.clone(); count].concat()))?;
        assert_eq!(roots.len(), count);
        roots.into_iter().zip(plans.chunks(instance.len())).for_each(|(root, plans)| self.spawn_tree(root, plans));
        Some(())
    }

    fn spawn_tree(&mut self, root: Entity, plans: &[Vec<Value>]) {
        let (child, mut plans) = ((plans.len() > 1).then(|| self.child_of(root)), plans.to_vec());
        for (_, target) in plans.iter_mut().flatten().flat_map(|value| &mut value.links) {
            if [stand_in("@root"), stand_in("@owner")].contains(target) {
                *target = root;
            } else if *target == stand_in("@child") {
                *target = child.unwrap();
            }
        }
        let reference = &mut self.reference;
        reference.holds_reactions = true;
        reference.pending.extend(child);
        reference.spawn(root, plans[0].clone(), BTreeSet::new());
        if let Some(child) = child {
            let parent = Value { kind: Kind::ChildOf, number: 0, links: vec![(Field::Only, root)] };
            reference.spawn(child, [&plans[1][..], &[parent]].concat(), BTreeSet::new());
            LINKING.into_iter().for_each(|kind| reference.reconcile(root, kind));
        }
        reference.holds_reactions = false;
        reference.finish();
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
