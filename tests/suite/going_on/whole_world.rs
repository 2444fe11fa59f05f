//! A system that takes `&World` sees the same on any number of threads.

use std::time::Duration;

use super::*;

/// Long enough that a later system would start meanwhile, if it were allowed to.
fn dawdle() {
    std::thread::sleep(Duration::from_millis(20));
}

#[system(manual)]
fn look(world: &World, mut deferred: Deferred) {
    let seen = format!("{:?} {}", world.checksum(), json(world));
    deferred.queue(|world| world.resource_mut::<Log>().unwrap().add(seen));
}

fn assert_alike_on_any_threads<S: ecs_core::Systems>() {
    let [alone, shared] = [1, 2].map(|threads| {
        let mut world = logging_world();
        let mut schedule = Schedule::builder().with::<(S, look)>().threads(threads).build(&mut world).unwrap();
        for number in 0..3 {
            world.send(Ping(number));
            run(&mut schedule, &mut world, 1);
        }
        take_log(&mut world)
    });
    assert!(alone == shared);
}

#[test]
fn it_sees_the_ids_that_an_earlier_system_has_promised() {
    #[system(manual)]
    fn promise(mut commands: Commands) {
        dawdle();
        commands.spawn(());
    }
    assert_alike_on_any_threads::<promise>();
}

#[test]
fn it_sees_what_an_earlier_system_has_read() {
    #[system(manual)]
    fn read(mut pings: EventReader<Ping>) {
        dawdle();
        pings.clear();
    }
    assert_alike_on_any_threads::<read>();
}

#[test]
fn it_sees_that_an_earlier_system_has_asked_what_has_changed() {
    #[derive(Component)]
    #[component(tracked)]
    struct Watched;
    #[system(manual)]
    fn ask(_: Query<(), Changed<Watched>>) {
        dawdle();
    }
    assert_alike_on_any_threads::<ask>();
}
