//! Plugins, sets, states, and values that stay on one thread.

use std::cell::Cell;
use std::rc::Rc;

use ecs_core::prelude::*;

use crate::support::*;

#[derive(SystemSet)]
struct Physics;

#[system(set = Physics)]
fn push(mut log: ResMut<Log>) {
    log.add("push");
}

#[system(set = Physics, after = push)]
fn collide(mut log: ResMut<Log>) {
    log.add("collide");
}

#[system]
fn say<const N: u8>(mut log: ResMut<Log>) {
    log.add(N);
}

fn log_of(builder: ScheduleBuilder) -> Result<String, Error> {
    let mut world = logging_world();
    builder.build(&mut world)?.run(&mut world, FRAME)?;
    Ok(take_log(&mut world))
}

#[test]
fn a_set_stands_for_its_members() {
    #[system(after = Physics)]
    fn draw(mut log: ResMut<Log>) {
        log.add("draw");
    }
    assert_eq!(log_of(Schedule::builder().with::<(draw, Physics)>()).unwrap(), "push collide draw");
}

#[test]
fn a_systems_own_configuration_wins_over_its_sets() {
    let builder = Schedule::builder().with::<(Physics, say<1>)>().configure::<collide>(|c| c.rate(100));
    let builder = builder.configure::<say<1>>(|c| c.set::<Physics>()).configure::<Physics>(|c| c.rate(200));
    assert_eq!(log_of(builder).unwrap(), "push collide 1 push 1");
}

#[test]
fn configure_can_reorder_and_names_its_mistakes() {
    let reversed = || Schedule::builder().with::<Physics>().configure::<push>(|c| c.after::<collide>());
    assert_error(log_of(reversed()), "ordering cycle: `push` after `collide` after `push`");
    assert_eq!(log_of(reversed().configure::<collide>(|c| c.unordered())).unwrap(), "collide push");
    assert_error(log_of(Schedule::builder().configure::<push>(|c| c.stage(Stage::Last))), "no system that is `push`");
    assert_error(log_of(Schedule::builder().with::<push>().configure::<push>(|c| c.rate(0))), "`rate` must be");
}

#[test]
fn plugins_take_their_place_once_and_their_host_has_the_last_word() {
    struct Inner;
    impl Plugin for Inner {
        fn build(&self, builder: ScheduleBuilder, world: &mut World) -> ScheduleBuilder {
            world.resource_mut::<Log>().unwrap().add("built");
            builder.with::<say<3>>().configure::<say<3>>(|c| c.rate(1)).plugin(Outer)
        }
    }
    struct Outer;
    impl Plugin for Outer {
        fn build(&self, builder: ScheduleBuilder, _: &mut World) -> ScheduleBuilder {
            builder.with::<say<2>>().plugin(Inner).with::<say<4>>()
        }
    }
    let host = Schedule::builder().configure::<say<3>>(|c| c.rate(100)).with::<say<1>>().plugin(Outer);
    assert_eq!(log_of(host.with::<say<5>>().plugin(Inner)).unwrap(), "built 1 2 3 4 5");
}

#[derive(State, Clone, Copy, Debug, PartialEq)]
enum Mode {
    Menu,
    Playing,
    Paused,
}

#[test]
fn a_change_of_state_exits_despawns_and_enters_at_the_next_update() {
    let mut world = World::new();
    let story =
        Recorder::new(&mut world, |event: &OnStateExit<Mode>, world| format!("exit {:?} {}", event.state, world.len()));
    story.add(&mut world, |event: &OnStateEnter<Mode>, world| format!("enter {:?} {}", event.state, world.len()));
    world.spawn_batch([Mode::Menu, Mode::Playing].map(DespawnOnExit));
    for states in [&[Mode::Menu][..], &[Mode::Menu], &[Mode::Paused, Mode::Playing]] {
        states.iter().for_each(|&state| world.set_state(state));
        world.update().unwrap();
    }
    assert_eq!(story.take(), ["enter Menu 2", "exit Menu 2", "enter Playing 1"]);
}

#[test]
fn systems_run_only_in_their_states() {
    #[system(in_state = Mode::Menu)]
    fn start(mut commands: Commands, mut log: ResMut<Log>) {
        log.add("menu");
        commands.set_state(Mode::Playing);
    }
    #[system(in_state = (Mode::Playing, Mode::Paused), stage = Last)]
    fn play(mut log: ResMut<Log>) {
        log.add("play");
    }
    let mut world = logging_world();
    let mut schedule = schedule::<(start, play)>(&mut world);
    schedule.run(&mut world, FRAME).unwrap();
    world.set_state(Mode::Menu);
    (0..3).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert_eq!(take_log(&mut world), "menu play play");
}

#[system]
fn tap(counter: NonSend<Rc<Cell<u32>>>, mut text: NonSendMut<String>) {
    std::thread::sleep(std::time::Duration::from_millis(2));
    counter.set(counter.get() + 1);
    text.push('!');
}

#[test]
fn a_non_send_value_is_used_and_dropped_only_on_its_own_thread() {
    #[system]
    fn busy() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    let (mut world, counter) = (World::new(), Rc::new(Cell::new(0_u32)));
    let builder = Schedule::builder().with::<(busy, tap)>().threads(2).insert_non_send(counter.clone());
    let mut schedule = builder.build(&mut world).unwrap();
    assert_error(schedule.run(&mut world, FRAME), "no `String` on this thread");
    schedule.insert_non_send(String::new());
    (0..5).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert_eq!((counter.get(), schedule.non_send_mut::<String>().unwrap().len()), (5, 5));

    let elsewhere = std::thread::spawn(move || schedule.run(&mut world, FRAME)).join().unwrap();
    assert_error(elsewhere, "no `Rc<Cell<u32>>` on this thread");
    assert_eq!((counter.get(), Rc::strong_count(&counter)), (5, 2));
}
