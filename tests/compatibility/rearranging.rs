//! A query's entities in pairs, sorted, from a list and in groups, and an entity's components by trait.

use ecs_core::query::{EachIter, EachIterMut, LinkGroup};

use crate::*;

fn healths(world: &World) -> Vec<i32> {
    world.query::<&Health>().iter().map(|health| health.0).collect()
}

#[test]
fn each_pair_meets_once() {
    let mut world = World::new();
    world.spawn_batch([Health(0); 4]);
    let () = world.query_mut::<&mut Health>().for_each_pair(|a, b| (a.0, b.0) = (a.0 + 1, b.0 + 10));
    assert_eq!(healths(&world), [3, 12, 21, 30]);
}

#[test]
fn sorting_is_stable() {
    let mut world = World::new();
    world.spawn_batch([21, 10, 20].map(Health));
    let mut all = world.query_mut::<&mut Health>();
    gives::<&Health>(all.iter_sorted_by_key(|health| health.0 / 10), &[&Health(10), &Health(21), &Health(20)]);
    gives::<&Health>(all.iter_sorted_by(|a, b| a.0.cmp(&b.0)).rev(), &[&Health(21), &Health(20), &Health(10)]);
    for (rank, health) in all.iter_sorted_by_key_mut(|health| health.0 / 10).enumerate().rev() {
        health.0 = rank as i32;
    }
    let highest: Option<&mut Health> = all.iter_sorted_by_mut(|a, b| a.0.cmp(&b.0)).enumerate().next_back().unzip().1;
    highest.unwrap().0 = 9;
    assert_eq!(healths(&world), [1, 0, 9]);
}

#[test]
fn a_list_gives_those_that_match() {
    let mut world = World::new();
    let list = [world.spawn(Health(1)), world.spawn(Frozen), world.spawn(Health(2))];
    let mut all = world.query_mut::<&mut Health>();
    let () = all.for_each_many(&list[1..], |health: &mut Health| health.0 *= 10);
    gives::<&Health>(all.iter_many(&list), &[&Health(1), &Health(20)]);
    gives::<&Health>(all.iter_many(list.into_iter().rev()), &[&Health(20), &Health(1)]);
}

#[test]
fn groups_go_by_target() {
    let mut world = World::new();
    let (bag, box_of_tools) = (world.spawn(()), world.spawn(()));
    world.spawn_batch([(Health(1), ChildOf(box_of_tools)), (Health(2), ChildOf(bag)), (Health(3), ChildOf(bag))]);
    let items = world.query::<&Health>();
    let mut groups: Vec<(Entity, LinkGroup<&Health>)> = items.groups::<ChildOf>().collect();
    gives(groups.iter().map(|(holder, group)| (*holder, group.len())), &[(bag, 2), (box_of_tools, 1)]);
    is::<&[&Health]>(&groups[1].1[..], &[&Health(1)]);
    gives(groups.remove(0).1.rev(), &[&Health(3), &Health(2)]);
}

trait Timer {
    fn left(&self) -> u32;
    fn tick(&mut self);
}

trait Harmful {}

macro_rules! timers {
    ($($Name:ident($($option:tt)*);)*) => {$(
        #[derive(Component)]
        #[component($($option)*)]
        struct $Name(u32);

        impl Harmful for $Name {}

        impl Timer for $Name {
            fn left(&self) -> u32 {
                self.0
            }

            fn tick(&mut self) {
                self.0 -= 1;
            }
        }
    )*};
}

timers! {
    Stunned(implements(Timer));
    Burning(implements(Timer, Harmful));
    Cursed(immutable, implements(Timer));
}

#[test]
fn components_are_found_by_trait_in_order_of_name() -> Outcome {
    #[system]
    fn tick_thrice(mut timers: EachMut<dyn Timer>) {
        let each: EachIterMut<'_, dyn Timer> = timers.iter_mut();
        each.for_each(Timer::tick);
        for timer in &mut timers {
            timer.tick();
        }
        let each: EachIter<'_, dyn Timer> = timers.iter();
        gives(each.chain(&timers).map(Timer::left), &[18, 8, 18, 8]);
        for timer in timers {
            timer.tick();
        }
    }
    let mut world = World::new();
    let troll = world.spawn((Stunned(10), Burning(20), Cursed(30)));
    world.spawn(Frozen);
    world.run_system::<tick_thrice>()?;
    world.disable::<Burning>(troll)?;
    let all = world.query::<Each<dyn Timer>>();
    let timers: Each<'_, dyn Timer> = all.single()?;
    let each: EachIter<'_, dyn Timer> = timers.iter();
    gives(each.chain(&timers).chain(timers).map(Timer::left), &[30, 7, 30, 7, 30, 7]);
    assert!(world.query::<Each<dyn Harmful>>().is_empty());
    Ok(())
}

#[test]
fn a_conflict_over_an_implementor_is_found_at_build() {
    #[system]
    fn alias(_: EachMut<dyn Timer>, _: &Stunned) {}
    let built = Schedule::builder().with::<alias>().build(&mut World::new());
    assert!(matches!(built, Err(Error::InvalidSystem { system: "alias", .. })));
}
