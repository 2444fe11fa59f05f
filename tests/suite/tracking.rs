use ecs_core::prelude::*;

use crate::support::*;

#[derive(Component)]
#[component(tracked)]
struct Heat(i32);

#[system]
fn report<F: QueryFilter>(heats: Query<&Heat, F>, mut log: ResMut<Log>) {
    heats.iter().for_each(|heat| log.add(heat.0));
}

fn seen<F: QueryFilter>(world: &mut World) -> String {
    world.run_system::<report<F>>().unwrap();
    take_log(world)
}

/// A world of `Heat(0)` to `Heat(3)`, which both kinds of report have seen.
fn warmed() -> (World, Vec<Entity>) {
    let mut world = logging_world();
    let all = world.spawn_batch((0..4).map(Heat)).collect();
    assert_eq!(
        (seen::<Added<Heat>>(&mut world), seen::<Changed<Heat>>(&mut world)),
        ("0 1 2 3".into(), "0 1 2 3".into())
    );
    (world, all)
}

#[test]
fn added_is_only_arrival_and_changed_is_any_write() {
    let (mut world, all) = warmed();
    world.get_mut::<Heat>(all[0]);
    world.insert(all[1], Heat(11)).unwrap();
    world.exchange::<Heat>(all[2], Heat(12)).unwrap();
    world.spawn(Heat(4));
    assert_eq!(seen::<Added<Heat>>(&mut world), "12 4");
    assert_eq!(seen::<Changed<Heat>>(&mut world), "0 11 12 4");
    assert_eq!(seen::<Changed<Heat>>(&mut world), "");
}

#[test]
fn stamps_follow_rows_and_moving_is_no_change() {
    let (mut world, all) = warmed();
    world.get_mut::<Heat>(all[3]);
    world.get_mut::<Heat>(all[1]);
    world.insert(all[0], Marker).unwrap();
    world.insert(all[1], Marker).unwrap();
    assert_eq!(seen::<Changed<Heat>>(&mut world), "3 1");
}

#[test]
fn a_plain_borrow_changes_what_it_visits_and_mut_only_what_is_written() {
    #[system(parallel)]
    fn warm_odd(mut heat: Mut<Heat>) {
        if heat.0 % 2 == 1 {
            heat.0 += 10;
        }
    }
    let (mut world, _) = warmed();
    world.run_system::<warm_odd>().unwrap();
    assert_eq!(seen::<Changed<Heat>>(&mut world), "11 13");
    world.query_mut::<&mut Heat>().iter().for_each(drop);
    world.query_mut::<&mut Heat>().iter_mut().take(2).for_each(drop);
    assert_eq!(seen::<Changed<Heat>>(&mut world), "0 11");
    world.query_mut::<&mut Heat>().chunks_mut().for_each(drop);
    assert_eq!(seen::<Changed<Heat>>(&mut world), "0 11 2 13");
}

#[test]
fn a_system_sees_later_systems_changes_next_time_and_never_its_own() {
    #[system(filter = Changed<Heat>)]
    fn react(heat: &mut Heat, mut log: ResMut<Log>) {
        log.add(heat.0);
    }
    #[system]
    fn stoke(heat: &mut Heat, _: &Marker, time: Res<Time>) {
        heat.0 = 10 * time.frame() as i32;
    }
    let mut world = logging_world();
    world.spawn(Heat(1));
    world.spawn((Heat(2), Marker));
    let mut schedule = schedule::<(react, stoke)>(&mut world);
    (0..3).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert_eq!(take_log(&mut world), "1 2 10 20");
}

#[test]
fn a_system_that_seldom_runs_misses_nothing_and_a_condition_has_its_own_mark() {
    fn any_new(new: Query<(), Added<Heat>>) -> bool {
        !new.is_empty()
    }
    #[system(run_if = any_new)]
    fn gated(heats: Query<&Heat, Changed<Heat>>, log: ResMut<Log>) {
        report(heats, log);
    }
    let mut world = logging_world();
    let (first, mut schedule) = (world.spawn(Heat(1)), schedule::<gated>(&mut world));
    schedule.run(&mut world, FRAME).unwrap();
    world.get_mut::<Heat>(first).unwrap().0 = 2;
    (0..3).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert_eq!(take_log(&mut world), "1");
    world.spawn(Heat(3));
    schedule.run(&mut world, FRAME).unwrap();
    assert_eq!(take_log(&mut world), "2 3");
}

#[test]
fn outside_a_system_changes_count_from_the_last_update() {
    let (mut world, all) = warmed();
    world.update().unwrap();
    world.get_mut::<Heat>(all[2]);
    world.insert(all[0], Marker).unwrap();
    assert!(world.query::<Entity>().filtered::<Or<(Changed<Heat>, With<Marker>)>>().iter().eq([all[2], all[0]]));
}
