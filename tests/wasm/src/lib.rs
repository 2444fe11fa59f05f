//! A small simulation that must come to one checksum natively and in WebAssembly. `.ci/wasm` compares them.

#[cfg(target_family = "wasm")]
mod exports;
mod life;

use std::time::Duration;

use ecs_core::prelude::*;

const FRAME: Duration = Duration::from_millis(20);

/// The checksum of the pond after 400 frames, with a move to a new world through each format of save.
pub fn simulate(seed: u32) -> Result<u64, Error> {
    let (mut world, mut schedule) = empty_pond()?;
    life::stock(&mut world, seed)?;
    let mut run = |world: &mut World| (0..100).try_for_each(|_| schedule.run(world, FRAME));
    run(&mut world)?;

    for format in [Format::Binary, Format::Json, Format::Ron] {
        let mut save = Vec::new();
        world.save(&mut save, format)?;
        run(&mut world)?;

        let (mut copy, mut its_schedule) = empty_pond()?;
        copy.load(save.as_slice(), format)?;
        (0..100).try_for_each(|_| its_schedule.run(&mut copy, FRAME))?;
        assert_eq!(copy.checksum()?, world.checksum()?, "a {format:?} save went its own way");
    }
    assert!(world.resource::<life::Eaten>().is_some_and(|eaten| eaten.0 > 0), "no link was put to the test");
    world.checksum()
}

fn empty_pond() -> Result<(World, Schedule), Error> {
    let mut world = World::new();
    world.insert_resource(Templates::parse(include_str!("pond.json"), Format::Json)?);
    let schedule = Schedule::discover(&mut world, module_path!())?;
    Ok((world, schedule))
}
