//! Builds on the plugin's stage, parameter and trait.

use std::time::Duration;

use ecs_core::prelude::*;
use weather::WeatherPlugin;
use weather::rain::{Gauge, Puddle, Shower, Soak};

/// The plugin's system finds this, though its crate cannot name it.
#[derive(Component)]
#[component(implements(Soak))]
struct Sponge(u32);

impl Soak for Sponge {
    fn soak(&mut self) {
        self.0 += 10;
    }

    fn water(&self) -> u32 {
        self.0
    }
}

#[derive(Stage)]
#[stage(after = Shower)]
struct Inspection;

#[derive(Resource, Default)]
struct Notes(Vec<String>);

#[derive(SystemParam)]
struct Gardener<'w> {
    gauge: Gauge<'w>,
    notes: ResMut<'w, Notes>,
}

#[system(stage = Inspection)]
fn inspect(things: Each<dyn Soak>, mut gardener: Gardener) {
    let water: Vec<_> = things.iter().map(Soak::water).collect();
    gardener.notes.0.push(format!("water {water:?}"));
}

#[system(stage = Shower)]
fn measure(mut gardener: Gardener) {
    gardener.notes.0.push(format!("gauge {}", gardener.gauge.read()));
}

pub fn check() -> Result<(), Error> {
    let mut world = World::new();
    world.insert_resource(Notes::default());
    world.spawn((Sponge(0), Puddle(0)));
    let mut schedule = Schedule::builder().plugin(WeatherPlugin).discover(module_path!()).build(&mut world)?;
    schedule.run(&mut world, Duration::from_millis(800))?;
    let notes = world.remove_resource::<Notes>().unwrap_or_default();
    assert_eq!(notes.0, ["gauge 1", "gauge 2", "gauge 3", "water [3, 30]"]);
    Ok(())
}
