use ecs_core::prelude::*;

use crate::support::*;

/// Defines systems that log their own names.
macro_rules! loggers {
    ($($name:ident($($option:tt)*))*) => {$(
        #[ecs_core::system($($option)*)]
        pub fn $name(mut log: ecs_core::ResMut<crate::support::Log>) {
            log.add(stringify!($name));
        }
    )*};
}

#[test]
fn systems_run_in_the_order_added_unless_told_otherwise() {
    loggers!(a() b(after = c) c() d(before = (a, c)) absent() e(after = absent));
    assert_eq!(log_of_frame::<(c, a)>(&mut logging_world()), "c a");
    assert_eq!(log_of_frame::<(e, a, b, (c, d), e)>(&mut logging_world()), "e d a c b");
}

#[test]
fn stages_run_in_order_and_startup_once() {
    loggers!(last(stage = Last) update(after = first) first(stage = Stage::First) startup(stage = Startup));
    let mut world = logging_world();
    let mut schedule = schedule::<(last, update, first, startup)>(&mut world);
    (0..2).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert_eq!(take_log(&mut world), "startup first update last first update last");
}

#[test]
fn a_cycle_of_befores_and_afters_is_named() {
    loggers!(bystander(after = a) a(after = b, before = c) b() c(before = b));
    let built = Schedule::builder().with::<(bystander, a, b, c)>().build(&mut World::new());
    assert_error(built, "ordering cycle: `a` after `b` after `c` after `a`;");
}

#[test]
fn an_order_against_the_stages_is_refused() {
    loggers!(early(stage = First, after = late) late());
    let built = Schedule::builder().with::<(early, late)>().build(&mut World::new());
    assert_error(built, "`late` in stage `Update` cannot run before `early` in stage `First`");
}

mod game {
    pub mod ui {
        loggers!(draw());
    }
    pub mod combat {
        loggers!(strike(type_name = Strike));
        loggers!(aim() hidden(manual));
    }
    pub mod combat_log {
        loggers!(record());
    }
    loggers!(input());
}

fn discovered(path: &str) -> Result<Vec<&'static str>, Error> {
    Ok(Schedule::discover(&mut World::new(), &format!("{}::{path}", module_path!()))?.systems().collect())
}

#[test]
fn discovery_goes_by_module_path_and_line() {
    assert_eq!(discovered("game").unwrap(), ["input", "strike", "aim", "record", "draw"]);
}

#[test]
fn discovery_takes_whole_module_names_and_must_find_something() {
    assert_eq!(discovered("game::combat").unwrap(), ["strike", "aim"]);
    assert_error(discovered("game::com"), "no system to discover under `suite::ordering::game::com`");
}

#[test]
fn a_system_both_named_and_discovered_runs_once() {
    let mut world = logging_world();
    let builder = Schedule::builder().with::<(game::combat::hidden, game::combat::aim)>();
    let builder = builder.discover("suite::ordering::game::combat").with::<game::combat::Strike>();
    builder.build(&mut world).unwrap().run(&mut world, FRAME).unwrap();
    assert_eq!(take_log(&mut world), "hidden aim strike");
}
