//! The scene with no window, and a check after each frame that rapier holds just what the world does.

use std::time::Duration;

use ecs_core::prelude::*;

use crate::engine::{self, Body, Drawn, Track};
use crate::scene::Tally;
use crate::{Failure, Options};

pub fn play(mut world: World, mut schedule: Schedule, options: &Options) -> Result<(), Failure> {
    let end_of = |frame| Duration::from_secs(frame) / options.fps;
    let frames = u64::from(options.seconds.unwrap_or(20)) * u64::from(options.fps);
    let (mut picture, mut changes) = (Vec::new(), 0);
    for frame in 0..frames {
        schedule.run(&mut world, end_of(frame + 1) - end_of(frame))?;
        check_handles(&world)?;

        let next: Vec<_> = world.query::<&Drawn>().iter().map(|drawn| drawn.0.translation).collect();
        changes += u64::from(next != picture);
        picture = next;
    }

    let Tally { dropped, melted, burnt, fallen } = world.resource().ok_or("the scene has no tally")?;
    let heights: f32 = world.query::<&Track>().iter().map(|track| track.now.translation.y).sum();
    println!("crates:  {dropped} dropped, {melted} melted, {burnt} burnt, {fallen} fallen");
    println!("heights: {heights} in all");
    println!("picture: changed in {changes} of {frames} frames");

    let handles = check_handles(&world)?;
    world.clear();
    println!("handles: {handles} at the end, and {} once the world is cleared", check_handles(&world)?);
    Ok(())
}

fn check_handles(world: &World) -> Result<usize, String> {
    let (wanted, (bodies, colliders)) = (world.query::<&Body>().count(), engine::handles(world));
    if bodies != wanted || colliders != wanted {
        return Err(format!("the world has {wanted} bodies, but rapier has {bodies}, with {colliders} colliders"));
    }
    Ok(bodies)
}
