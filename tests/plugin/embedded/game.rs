//! A game that is built as a library, for a program in C.

use ecs_core::prelude::*;
use rules as _;

#[unsafe(no_mangle)]
extern "C" fn print_systems() {
    match Schedule::discover(&mut World::new(), "rules") {
        Ok(schedule) => println!("{}", schedule.systems().collect::<Vec<_>>().join(" ")),
        Err(error) => println!("{error}"),
    }
}
