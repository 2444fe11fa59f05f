//! Uses the plugin, moves it behind a system of its own, and pauses it in the second frame.

mod garden;

use std::time::Duration;

use ecs_core::prelude::*;
use weather::{Cloud, Diary, Weather, WeatherPlugin};

#[system]
fn sun(mut diary: ResMut<Diary>) {
    diary.0.push("sun");
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let mut schedule = Schedule::builder()
        .plugin(WeatherPlugin)
        .with::<sun>()
        .configure::<Weather>(|weather| weather.after::<sun>().run_if(|time: Res<Time>| time.frame() != 2))
        .build(&mut world)?;
    world.spawn(Cloud);
    (0..3).try_for_each(|_| schedule.run(&mut world, Duration::ZERO))?;
    println!("{}", world.remove_resource::<Diary>().unwrap_or_default().0.join(" "));
    garden::check()
}
