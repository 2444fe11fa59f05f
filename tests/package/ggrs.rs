//! `.ci/package` runs this against `ecs-ggrs` from a git URL and from its package.

use std::error::Error;
use std::time::Duration;

use ecs_core::prelude::*;
use ecs_ggrs::ggrs::SessionBuilder;
use ecs_ggrs::{Config, Inputs, Rollback};

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::new();
    let hatch = |inputs: Res<Inputs<u8>>, mut commands: Commands| {
        commands.spawn_batch((0..inputs[0] + inputs[1]).map(|_| ()));
    };
    let mut schedule = Schedule::builder().with_fn("hatch", hatch).build(&mut world)?;
    let mut session = SessionBuilder::<Config<u8>>::new().start_synctest_session()?;
    let (mut rollback, mut replayed) = (Rollback::new(Duration::from_millis(16)), 0);
    for _ in 0..10 {
        session.add_local_input(0, 1)?;
        session.add_local_input(1, 2)?;
        replayed += rollback.advance(&mut session, &mut schedule, &mut world)?.replayed;
    }
    assert!(replayed > 0);
    assert_eq!(world.len(), 30);
    Ok(())
}
