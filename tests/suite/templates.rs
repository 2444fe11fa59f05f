//! Templates that are made in code.

use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Spot {
    x: f32,
    y: f32,
}

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Life {
    alive: bool,
    x: u8,
    #[serde(rename = "hp")]
    points: Points,
    #[serde(skip)]
    cache: Vec<u8>,
}

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Points(u32);

#[derive(Component, Clone, Debug, PartialEq)]
#[required(A, B = B(9))]
#[excludes(Marker)]
struct Needy;

#[derive(Component, Clone, Debug, PartialEq, Eq, Hash)]
#[component(unique)]
struct Crown;

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Watches(#[entity_link] Option<Entity>);

#[derive(Component, Clone, Debug, PartialEq)]
#[repr(align(256))]
struct Wide(String);

/// Counts its living values, and panics on the clone that would bring them to `limit`.
#[derive(Component)]
pub struct Fragile<const KIND: u8>(pub Arc<AtomicIsize>, pub isize);
register_component!(Fragile<0>, Fragile<1>);

impl<const KIND: u8> Clone for Fragile<KIND> {
    fn clone(&self) -> Self {
        assert!(self.0.load(Relaxed) + 1 != self.1, "fragile");
        self.0.fetch_add(1, Relaxed);
        Self(self.0.clone(), self.1)
    }
}

impl<const KIND: u8> Drop for Fragile<KIND> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

#[test]
fn the_nearest_template_wins_in_any_order_of_calls() {
    let base = Template::new().with((A(1), B(1), Marker));
    let early = Template::new().with(A(2)).without::<Marker>().parent(&base);
    let late = Template::new().parent(&base).with(A(2)).without::<Marker>();
    for template in [early, late] {
        let deep = (0..50).fold(template, |parent, _| Template::new().parent(&parent));
        assert_eq!((deep.get(), deep.get(), deep.has::<Marker>()), (Some(&A(2)), Some(&B(1)), false));
        assert!(deep.components().map(|info| info.name()).eq(["A", "B"]));
    }
}

#[test]
fn a_default_is_a_value_like_any_other() {
    let base = Template::new().with(A(5));
    assert_eq!(Template::new().parent(&base).with_default::<A>().get(), Some(&A(0)));
    assert_eq!(Template::new().parent(&base).parent(&Template::new().with(A(6))).get(), Some(&A(6)));
}

#[test]
fn each_instance_has_its_own_aligned_copy() {
    let (mut world, template) = (World::new(), Template::new().with(Wide("same".into())));
    let all: Vec<_> =
        template.spawn_batch(&mut world, 3).unwrap().chain(template.spawn_with(&mut world, A(1))).collect();
    world.get_mut::<Wide>(all[0]).unwrap().0.clear();
    for wide in all[1..].iter().map(|&entity| world.get(entity).unwrap()).chain(template.get::<Wide>()) {
        assert_eq!((&*wide.0, std::ptr::from_ref::<Wide>(wide).addr() % 256), ("same", 0));
    }
}

#[test]
fn overrides_replace_or_join_the_components() {
    let (mut world, template) = (World::new(), Template::new().with((Needy, A(1))));
    let entity = template.spawn_with(&mut world, (A(2), Position(3))).unwrap();
    assert_eq!(
        (world.get(entity), world.get(entity), world.get(entity)),
        (Some(&A(2)), Some(&B(9)), Some(&Position(3)))
    );
    assert_error(template.spawn_with(&mut world, (A(1), A(2))), "`A` appears twice");
    assert_error(Template::new().with((A(1), A(2))).spawn(&mut world), "`A` appears twice");
}

#[test]
fn a_broken_rule_anywhere_in_the_tree_spawns_nothing() {
    let mut world = World::new();
    world.spawn(Crown);
    let spawns = Recorder::new(&mut world, |event: &OnSpawn, _| event.entity);
    let next = Template::new().spawn(&mut World::new()).map(|first| first.slot() + 1).unwrap();
    for (child, text) in [
        (Template::new().with(Needy), "`Needy` requires `A`"),
        (Template::new().with((Needy, A(0), Marker)), "`Needy` excludes `Marker`"),
        (Template::new().with(Crown), "`Crown` is unique"),
    ] {
        let tree = Template::new().child("good", &Template::new()).child("bad", &child);
        assert_error(tree.spawn(&mut world), text);
        assert_error(tree.spawn_batch(&mut world, 2), text);
        assert_error(child.spawn_batch(&mut world, 2), text);
    }
    assert_eq!((spawns.take(), world.spawn(()).to_string()), (vec![], format!("{next}v1")));
}

#[test]
fn children_spawn_in_order_and_die_with_their_owner() {
    let gun = Template::new().with(A(1)).child("scope", &Template::new().with(A(2)));
    let unit = Template::new().child("gun", &gun).child("hat", &Template::new().with(A(3))).child("pet", &gun);
    let alien = Template::new().parent(&unit).child("hat", &Template::new().with(A(4))).without_child("pet");
    let mut world = World::new();
    let root = alien.spawn(&mut world).unwrap();
    assert!(world.descendants::<ChildOf>(root).map(|child| world.get::<A>(child).unwrap().0).eq([1, 2, 4]));
    world.despawn(root).unwrap();
    assert!(world.is_empty());
}

#[test]
fn a_batch_has_the_ids_values_and_events_of_single_spawns() {
    let plain = Template::new().with((Needy, A(1)));
    for (template, observed) in
        [(plain.clone(), false), (plain.clone(), true), (plain.clone().child("twin", &plain), true)]
    {
        let [singly, batched] = [false, true].map(|at_once| {
            let mut world = World::new();
            world.spawn_batch([(), (), ()]).skip(1).for_each(|entity| world.despawn(entity).unwrap());
            let events = observed.then(|| Recorder::new(&mut world, |event: &OnAnyAdd, _| format!("{event:?}")));
            let roots: Vec<_> = match at_once {
                true => template.spawn_batch(&mut world, 5).unwrap().collect(),
                false => (0..5).map(|_| template.spawn_with(&mut world, ()).unwrap()).collect(),
            };
            let rows: Vec<_> =
                world.query::<(Entity, &A, &B)>().iter().map(|(entity, a, b)| (entity, *a, *b)).collect();
            (roots, rows, events.map(|events| events.take()))
        });
        assert!(singly == batched && singly.1.len() >= 5);
    }
}

#[test]
fn a_clone_that_panics_in_a_batch_leaks_nothing_and_spawns_nothing() {
    for limit in 3..=10 {
        let (living, mut world) = (Arc::new(AtomicIsize::new(2)), World::new());
        let template = Template::new().with((Fragile::<0>(living.clone(), limit), Fragile::<1>(living.clone(), limit)));
        assert_eq!(panic_of(|| template.spawn_batch(&mut world, 4)), "fragile");
        assert_eq!((world.len(), living.load(Relaxed)), (0, 2));
    }
}

#[test]
fn a_template_too_large_to_spawn_is_refused_at_once() {
    let huge = (0..200).fold(Template::new(), |half, _| Template::new().child("left", &half).child("right", &half));
    assert_error(huge.spawn(&mut World::new()), "over 1000000 entities");
    assert_error(Template::new().spawn_batch(&mut World::new(), usize::MAX), "no room");
}

#[test]
fn children_nest_to_any_depth() {
    let (chain, mut world) =
        ((0..50_000).fold(Template::new(), |inner, _| Template::new().child("next", &inner)), World::new());
    chain.spawn(&mut world).unwrap();
    assert_eq!(world.len(), 50_001);
}

#[test]
fn set_finds_a_field_by_its_name_in_files() {
    let life = Life { cache: vec![1], ..Life::default() };
    let base = Template::new().with((Spot::default(), life.clone(), Points(1), Marker));
    let changed = [("y", 2), ("Spot.x", 3), ("hp", 4), ("Points", 5)]
        .into_iter()
        .try_fold(base.clone(), |template, (field, value)| template.set(field, value));
    let changed = changed.unwrap().set("alive", true).unwrap();
    assert_eq!((changed.get(), changed.get()), (Some(&Spot { x: 3.0, y: 2.0 }), Some(&Points(5))));
    assert_eq!(changed.get(), Some(&Life { alive: true, points: Points(4), ..life }));
    assert_eq!(base.clone().set("Life.hp.0", 6.0).unwrap().get::<Life>().unwrap().points, Points(6));
    assert_eq!(base.get(), Some(&Spot::default()));
}

#[test]
fn set_says_what_is_wrong() {
    let base = Template::new().with((Spot::default(), Life::default(), Wide(String::new())));
    assert_error(base.clone().set("x", 1), "ambiguous; write `Spot.x` or `Life.x`");
    assert_error(base.clone().set("alvie", true), "did you mean `alive`?");
    assert_error(base.clone().set("Spot.z", 1), "unknown field `z`");
    assert_error(base.clone().set("Life.x", 300), "from 0 to 255, found `300`");
    assert_error(base.clone().set("hp", 1.5), "found `1.5`");
    assert_error(base.set("Wide.0", "text"), "`Wide` needs `#[derive(Serialize, Deserialize)]`");
}

#[test]
fn set_can_name_a_relative() {
    let watcher = |name| Template::new().with(Watches(None)).set("Watches", name).unwrap();
    let mut world = World::new();
    let root = watcher("@pet").child("pet", &watcher("@owner")).spawn(&mut world).unwrap();
    let pet = world.sources::<ChildOf>(root).next().unwrap();
    assert_eq!((world.get(root), world.get(pet)), (Some(&Watches(Some(pet))), Some(&Watches(Some(root)))));
    assert_error(watcher("@owner").spawn(&mut world), "only be spawned as a child");
    assert_error(watcher("@pet").spawn(&mut world), "has no such child");
}

#[test]
fn a_copy_has_the_links_and_flags_but_not_the_id_or_children() {
    let mut world = World::new();
    let parent = world.spawn(());
    let original = world.spawn((A(1), B(2), StableId(7), ChildOf(parent)));
    world.spawn(ChildOf(original));
    world.disable::<B>(original).unwrap();
    let enabled = Recorder::new(&mut world, |event: &OnSpawn, world| world.is_enabled::<B>(event.entity));
    let copy = world.clone_entity(original).unwrap();
    assert_eq!((names(&world, copy), enabled.take()), (vec!["A", "B", "ChildOf"], vec![false]));
    assert!(world.sources::<ChildOf>(parent).eq([original, copy]) && world.len() == 4);
}

#[test]
fn what_cannot_be_copied_is_named() {
    let mut world = World::new();
    let [plain, generic, unique] = [world.spawn(Position(1)), world.spawn(Slot(1_i128)), world.spawn(Crown)];
    assert_error(Template::of(&world, plain), "`Position` needs `#[derive(Clone)]`");
    assert_error(Template::of(&world, generic), "register_component!(Slot<i128>)");
    assert_error(world.clone_entity(unique), "`Crown` is unique");
    assert_error(world.clone_entity(Entity::DANGLING), "not alive");
}

#[test]
fn commands_give_the_root_at_once() {
    #[system(manual)]
    fn breed(mut commands: Commands) {
        let root = commands.spawn_template(&Template::new().with(A(1)).child("pet", &Template::new()), B(2));
        let copy = commands.clone_entity(root);
        commands.spawn(Watches(Some(copy)));
        let never = commands.spawn_template(&Template::new().with(Needy).child("pet", &Template::new()), ());
        commands.spawn(Watches(Some(never)));
    }
    let mut world = World::new();
    assert_error(world.run_system::<breed>(), "`Needy` requires `A`");
    let watched: Vec<_> =
        world.query::<&Watches>().iter().map(|watches| watches.0.map(|entity| names(&world, entity))).collect();
    assert_eq!((watched, world.len()), (vec![Some(vec!["A", "B"]), None], 5));
}

#[test]
fn children_keep_their_order_through_any_mix_of_edits() {
    let leaf = |number| Template::new().with(A(number));
    let mut template = Template::new();
    // Each child's name, its value, and whether it is the template's own.
    let mut expected: Vec<(String, i32, bool)> = Vec::new();
    let mut excluded = Vec::new();
    for step in 0..600 {
        let name = format!("c{}", step * 7 % 23 + step / 100 * 10);
        let index = expected.iter().position(|(other, ..)| *other == name);
        // Additions outnumber removals for a while, and then the reverse.
        let removes = if step / 50 % 2 == 0 { step % 9 == 0 } else { step % 9 != 0 };
        if removes {
            template = template.without_child(&name);
            expected.retain(|(other, ..)| *other != name);
            excluded.push(name);
        } else if step % 2 == 0 {
            template = template.child(&name, &leaf(step));
            match index {
                Some(index) => expected[index] = (name, step, true),
                None => expected.push((name, step, true)),
            }
        } else {
            template = template.parent(&Template::new().child(&name, &leaf(step)));
            if !excluded.contains(&name) {
                let own = index.map(|index| expected.remove(index)).filter(|&(_, _, is_own)| is_own);
                expected.insert(0, own.unwrap_or((name, step, false)));
            }
        }
        let found = template.children().map(|(name, child)| (name, child.get::<A>().unwrap().0));
        assert!(found.eq(expected.iter().map(|(name, value, _)| (name.as_str(), *value))), "step {step}");
        let mut world = World::new();
        template.spawn(&mut world).unwrap();
        assert_eq!(world.len(), 1 + expected.len());
    }
}

#[test]
fn a_template_can_spawn_again_once_a_child_too_large_to_count_is_removed() {
    let huge = (0..80).fold(Template::new(), |half, _| Template::new().child("a", &half).child("b", &half));
    let template = Template::new().child("small", &Template::new()).child("huge", &huge).child("twin", &huge);
    let mut world = World::new();
    assert_error(template.spawn(&mut world), "it expands to over");
    template.without_child("huge").child("twin", &Template::new()).spawn(&mut world).unwrap();
    assert_eq!(world.len(), 3);
}

#[test]
fn a_tree_that_has_spawned_is_checked_again_after_an_edit_or_with_other_overrides() {
    let mut world = World::new();
    let part = Template::new().with((A(1), Needy));
    let whole = part.clone().child("part", &part);
    whole.spawn(&mut world).unwrap();
    assert_error(whole.spawn_with(&mut world, Marker), "excludes");
    assert_error(whole.child("part", &part.with(Marker)).spawn(&mut world), "excludes");
    assert_eq!(world.len(), 2);
}

#[test]
fn a_root_cannot_be_made_the_child_of_its_own_child() {
    let template = Template::new().child("part", &Template::new());
    let mut rehearsal = World::new();
    let root = template.spawn(&mut rehearsal).unwrap();
    let part = rehearsal.sources::<ChildOf>(root).next().unwrap();

    let mut world = World::new();
    assert!(matches!(template.spawn_with(&mut world, ChildOf(part)), Err(Error::LinkCycle { .. })));
    assert_eq!(world.spawn(()), root);
}
