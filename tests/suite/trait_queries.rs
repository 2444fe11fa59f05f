//! `Each` and `EachMut`.

use std::fmt::Debug;

use ecs_core::prelude::*;

use crate::support::*;

trait Timer {
    fn left(&self) -> i32;
    fn tick(&mut self);
}

macro_rules! timers {
    ($($Name:ident $(, $option:ident)*;)*) => {$(
        #[derive(Component, Debug, PartialEq)]
        #[component(implements(Timer, Debug) $(, $option)*)]
        struct $Name(i32);

        impl Timer for $Name {
            fn left(&self) -> i32 {
                self.0
            }
            fn tick(&mut self) {
                self.0 -= 1;
            }
        }
    )*};
}
timers!(Stun, tracked; Curse, immutable; Burn;);

#[derive(Family)]
#[family(filter = |burn: &Burn| burn.0 == 0)]
struct Cooled;

#[system(manual, parallel)]
fn tick_all(mut timers: EachMut<dyn Timer>) {
    timers.iter_mut().for_each(Timer::tick);
}

fn left(world: &World, entity: Entity) -> Option<Vec<i32>> {
    Some(world.query::<Each<dyn Timer>>().get(entity).ok()?.iter().map(Timer::left).collect())
}

#[test]
fn it_gives_the_enabled_implementors_in_order_of_name() {
    let mut world = World::new();
    let (all, none, off) =
        (world.spawn((Stun(3), Burn(1), Curse(2), A(0))), world.spawn(A(0)), world.spawn((Stun(4), A(0))));
    world.disable::<Stun>(off).unwrap();
    assert_eq!([all, none, off].map(|entity| left(&world, entity)), [Some(vec![1, 2, 3]), None, None]);
    assert_eq!(
        format!("{:?}", world.query::<Each<dyn Debug>>().get(all).unwrap().iter().collect::<Vec<_>>()),
        "[Burn(1), Curse(2), Stun(3)]"
    );
    world.disable::<Curse>(all).unwrap();
    let optional = world.query::<Option<Each<dyn Timer>>>();
    assert_eq!(
        optional.iter().map(|each| each.map(|each| each.iter().count())).collect::<Vec<_>>(),
        [Some(2), None, None]
    );
    assert_eq!(world.query::<EvenDisabled<Each<dyn Timer>>>().iter().flat_map(|each| each.iter()).count(), 4);
}

#[test]
fn a_writer_leaves_out_the_immutable_and_its_writes_are_seen() {
    let mut world = World::new();
    let (all, cursed) = (world.spawn((Stun(3), Burn(1), Curse(2))), world.spawn(Curse(5)));
    let cooled = Recorder::new(&mut world, |event: &OnEnter<Cooled>, _| event.entity);
    world.update().unwrap();
    assert_eq!(world.query_mut::<EachMut<dyn Timer>>().single_mut().unwrap().iter().count(), 2);
    assert!(world.query::<Entity>().filtered::<Changed<Stun>>().is_empty());
    world.run_system::<tick_all>().unwrap();
    assert_eq!([left(&world, all), left(&world, cursed)], [Some(vec![0, 2, 2]), Some(vec![5])]);
    assert_eq!((world.query::<Entity>().filtered::<Changed<Stun>>().single(), cooled.take()), (Ok(all), vec![all]));
}

#[test]
fn it_is_reached_through_a_link() {
    #[system(manual)]
    fn nurse(mut patient: Via<ChildOf, EachMut<dyn Timer>>) {
        patient.iter_mut().for_each(Timer::tick);
    }
    let mut world = World::new();
    let patient = world.spawn(Stun(5));
    world.spawn_batch([ChildOf(patient); 2]);
    world.run_system::<nurse>().unwrap();
    assert_eq!(left(&world, patient), Some(vec![3]));
}

#[test]
fn a_conflict_is_found_when_the_schedule_is_built() {
    #[system(manual)]
    fn both(_timers: EachMut<dyn Timer>, _stun: &Stun) {}
    #[system(manual)]
    fn two_traits(_timers: Query<EachMut<dyn Timer>>, _printed: Query<Each<dyn Debug>>) {}
    #[system(manual)]
    fn beside_the_immutable(_timers: EachMut<dyn Timer>, _curse: &Curse) {}

    let mut world = World::new();
    assert_error(
        Schedule::builder().with::<both>().build(&mut world),
        "`_timers` writes `Stun` while `_stun` also borrows it",
    );
    assert_error(
        Schedule::builder().with::<two_traits>().build(&mut world),
        "`_timers` writes `Burn` while `_printed`",
    );
    schedule::<beside_the_immutable>(&mut world);
    assert!(panic_of(|| world.query_mut::<(Each<dyn Timer>, &mut Burn)>().count()).contains("borrows `Burn` twice"));
}
