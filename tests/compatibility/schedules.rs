//! The options of `#[system]`, the builder, time and states.

use ecs_core::Config;

use crate::*;

/// Defines systems that log their names.
macro_rules! logging_systems {
    ($($name:ident($($option:tt)*);)*) => {$(
        #[system($($option)*)]
        pub fn $name(mut log: ResMut<Log>) {
            log.add(stringify!($name));
        }
    )*};
}

#[derive(SystemSet)]
struct Physics;

#[derive(SystemSet)]
struct Effects;

fn yes() -> bool {
    true
}

fn is_populated(all: Query<Entity>, _: Res<Time>, _: Local<u8>, _: &World) -> bool {
    !all.is_empty()
}

mod game {
    use super::*;

    logging_systems! {
        draw(stage = Stage::Last, main_thread);
        sound(stage = Update, after = (Physics, input));
        collide(set = (Physics, Effects), rate = 2, run_if = yes, in_state = Mode::Playing);
        input(before = collide);
        poll(stage = First, rate = 1.0 / 2.0, in_state = (Mode::Playing, Mode::Paused));
        load(stage = Startup);
        crowd(run_if = (yes, is_populated), set = Effects, before = (draw, sound));
        debug(manual);
    }
}

#[test]
fn attributes_say_when_a_system_runs() -> Outcome {
    let mut world = logging_world();
    world.insert_resource(Mode::Playing);
    let discovered: Outcome<Schedule> = Schedule::discover(&mut world, "compatibility::schedules::game");
    let mut schedule = discovered?;
    is::<Outcome>(schedule.run(&mut world, SECOND), Ok(()));
    assert_eq!(logged(&mut world), "load input collide sound collide draw");
    schedule.run(&mut world, SECOND)?;
    assert_eq!(logged(&mut world), "poll input collide sound collide draw");
    let chart: String = schedule.to_mermaid();
    assert!(chart.contains("collide"));
    Ok(())
}

#[test]
fn a_builder_composes() -> Outcome {
    logging_systems! { a(); b(after = a); c(); }
    struct Part;
    impl Plugin for Part {
        fn build(&self, builder: ScheduleBuilder, world: &mut World) -> ScheduleBuilder {
            world.insert_resource(Mode::Menu);
            builder.with::<(a, b)>()
        }
    }
    let builder: ScheduleBuilder = Schedule::builder()
        .plugin(Part)
        .with::<c>()
        .configure::<b>(|b: Config| -> Config { b.unordered().before::<a>().main_thread() })
        .configure::<c>(|c| c.set::<Physics>().stage(Stage::First).run_if(yes).in_state(Mode::Menu))
        .configure::<Physics>(|physics| physics.after::<game::load>().rate(0.5).rate(60))
        .max_catch_up(2_u32)
        .threads(1_usize);
    let mut world = logging_world();
    let built: Outcome<Schedule> = builder.build(&mut world);
    let mut schedule = built?;
    gives::<&'static str>(schedule.systems(), &["c", "b", "a"]);
    is::<usize>(schedule.threads(), 1);
    schedule.run(&mut world, SECOND)?;
    assert_eq!(logged(&mut world), "c c b a");
    let found = Schedule::builder().discover("compatibility::schedules::game").build(&mut world)?;
    assert_eq!(found.systems().count(), 7);
    assert!(Stage::Startup < Stage::First && Stage::default() == Stage::Update && Stage::Update < Stage::Last);
    Ok(())
}

#[test]
fn time_is_what_run_was_given() -> Outcome {
    #[system]
    fn check(time: Res<Time>, mut log: ResMut<Log>) {
        is::<(Duration, Duration, u64)>((time.delta(), time.elapsed(), time.frame()), (SECOND / 2, SECOND / 2, 1));
        is::<(f32, f64, f32)>((time.delta_secs(), time.delta_secs_f64(), time.elapsed_secs()), (0.5, 0.5, 0.5));
        is::<(f32, f32)>((time.overstep(3), time.overstep(0.5)), (0.5, 0.25));
        log.add("checked");
    }
    let mut world = logging_world();
    Schedule::builder().with::<check>().build(&mut world)?.run(&mut world, SECOND / 2)?;
    assert_eq!(logged(&mut world), "checked");
    Ok(())
}

#[test]
fn a_state_changes_at_the_next_update() -> Outcome {
    let mut world = logging_world();
    world.insert_resource(Mode::Menu);
    world.on(|exit: &OnStateExit<Mode>, _, commands| note(commands, format!("from {:?}", exit.state)));
    world.on(|entry: &OnStateEnter<Mode>, _, commands| note(commands, format!("to {:?}", entry.state)));
    let title = world.spawn(DespawnOnExit(Mode::Menu));
    let () = world.set_state(Mode::Playing);
    is::<Mode>(world.get::<DespawnOnExit<Mode>>(title).unwrap().0, Mode::Menu);
    world.update()?;
    assert_eq!((logged(&mut world).as_str(), world.is_alive(title)), ("from Menu to Playing", false));
    Ok(())
}

#[test]
fn the_baseline_can_be_forced() {
    let () = CpuPath::force_baseline(true);
    is::<CpuPath>(CpuPath::current(), CpuPath::Baseline);
    assert_ne!(CpuPath::current(), CpuPath::Avx2);
    CpuPath::force_baseline(false);
}
