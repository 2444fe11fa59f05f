//! `Inbox`.

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Event, Clone)]
struct Blast(i32);

#[system(manual)]
fn suffer(a: &mut A, blasts: Inbox<Blast>) {
    for blast in &blasts {
        a.0 -= blast.0;
    }
}

#[test]
fn every_entity_gets_every_event_once() {
    #[system(manual, parallel)]
    fn suffer_slowly(b: &mut B, blasts: Inbox<Blast>) {
        std::thread::sleep(std::time::Duration::from_micros(100));
        b.0 -= blasts.iter().map(|blast| blast.0).sum::<i32>();
    }
    let mut world = World::new();
    world.spawn_batch([(A(100), B(100)); 50]);
    let mut game = Schedule::builder().with::<(suffer, suffer_slowly)>().threads(2).build(&mut world).unwrap();
    for blasts in [&[1, 2][..], &[], &[10]] {
        blasts.iter().for_each(|&blast| world.send(Blast(blast)));
        game.run(&mut world, FRAME).unwrap();
    }
    assert!(world.query::<(&A, &B)>().iter().all(|both| both == (&A(87), &B(87))));
}

#[test]
fn a_run_with_no_entity_or_no_look_still_empties_it() {
    let mut world = World::new();
    let mut game = schedule::<suffer>(&mut world);
    world.send(Blast(1));
    game.run(&mut world, FRAME).unwrap();
    world.spawn(A(0));
    game.run(&mut world, FRAME).unwrap();
    assert_eq!(all_a(&world), [0]);
}

#[test]
fn a_system_that_cannot_run_loses_nothing_and_one_that_is_held_off_skips() {
    #[system(manual)]
    fn note(blasts: Inbox<Blast>, mut log: ResMut<Log>) {
        log.add(blasts.len());
    }
    let mut world = World::new();
    let mut game = schedule::<note>(&mut world);
    world.send(Blast(1));
    assert_error(game.run(&mut world, FRAME), "`Log`");
    world.insert_resource(Log::default());
    for is_enabled in [true, false, true] {
        world.send(Blast(1));
        game.set_enabled("note", is_enabled).and_then(|()| game.run(&mut world, FRAME)).unwrap();
    }
    assert_eq!(take_log(&mut world), "2 1");
}

#[test]
fn what_the_system_sends_after_looking_is_in_its_next_inbox() {
    #[system(manual)]
    fn echo(mut set: ParamSet<(Inbox<Blast>, EventWriter<Blast>)>, mut log: ResMut<Log>) {
        let sum: i32 = set.p0().iter().map(|blast| blast.0).sum();
        set.p1().send(Blast(sum + 1));
        log.add(sum);
    }
    let mut world = logging_world();
    let mut game = schedule::<echo>(&mut world);
    (0..3).for_each(|_| game.run(&mut world, FRAME).unwrap());
    assert_eq!(take_log(&mut world), "0 1 2");
}

#[test]
fn a_condition_and_a_restore_treat_it_as_a_reader() {
    fn has_news(blasts: Inbox<Blast>) -> bool {
        !blasts.is_empty()
    }
    let mut world = World::new();
    world.spawn(A(0));
    let builder = Schedule::builder().with::<suffer>().configure::<suffer>(|config| config.run_if(has_news));
    let mut game = builder.build(&mut world).unwrap();
    world.send(Blast(5));
    let snapshot = world.snapshot().unwrap();
    for _ in 0..2 {
        (0..2).for_each(|_| game.run(&mut world, FRAME).unwrap());
        assert_eq!(all_a(&world), [-5]);
        world.restore(&snapshot).unwrap();
    }
}
