//! Two handlers that know nothing of each other, and talk through a mediator.
//!
//! `cargo run --example mediator`

use std::time::Duration;

use ecs_core::prelude::*;

#[derive(Component)]
struct Falling {
    height: f32,
}

#[derive(Event)]
struct Landed(Entity);

#[derive(Event)]
struct Silence;

/// Keeps its own list of the bodies that it moves, as a wrapper round a physics engine would.
#[derive(Resource, Default)]
struct Physics {
    #[entity_link(skip)]
    bodies: Vec<Entity>,
}

#[handler(listens(Falling))]
impl Physics {
    fn register(&mut self, event: &OnAnyAdd) {
        self.bodies.push(event.entity);
    }

    fn unregister(&mut self, event: &OnAnyRemove) {
        self.bodies.retain(|&body| body != event.entity);
    }

    fn tick(
        &self,
        mut falling: Query<&mut Falling>,
        mut mediator: ResMut<Mediator>,
        mut commands: Commands,
    ) -> Result<(), Error> {
        for &body in &self.bodies {
            let falling = falling.get_mut(body)?;
            falling.height -= 1.0;
            if falling.height <= 0.0 {
                mediator.queue(Landed(body));
                commands.remove::<Falling>(body);
            }
        }
        Ok(())
    }

    #[observer]
    fn report(&self, _: &Silence) {
        println!("Physics: {} still falling.", self.bodies.len());
    }
}

#[derive(Resource, Default)]
struct Audio {
    thuds: u32,
}

#[handler(listens())]
impl Audio {
    #[observer]
    fn thud(&mut self, Landed(body): &Landed, mut mediator: ResMut<Mediator>) {
        self.thuds += 1;
        println!("Audio: thud {} from {body}.", self.thuds);
        // Queued during a tick, so it waits for the next.
        mediator.queue(Silence);
    }
}

fn main() -> Result<(), Error> {
    let (mut world, mut mediator) = (World::new(), Mediator::new());
    world.insert_resource(mediator.clone());
    world.insert_resource(Physics::default());
    world.insert_resource(Audio::default());
    world.spawn_batch([1.0, 3.0].map(|height| Falling { height }));

    let mut schedule = Schedule::discover(&mut world, module_path!())?;
    debug_assert_eq!(schedule.warnings(), Vec::<String>::new());
    for _ in 0..4 {
        schedule.run(&mut world, Duration::from_secs(1))?;
        mediator.tick_into(&mut world);
    }
    Ok(())
}
