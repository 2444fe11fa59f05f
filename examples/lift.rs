//! Behaviours: a lift that runs by itself, and a player who is moved by actions.
//!
//! `cargo run --example lift`

use std::time::Duration;

use ecs_core::prelude::*;

#[derive(Component, Debug, Default)]
struct Position {
    x: f32,
    y: f32,
}

#[derive(Component)]
#[required(Position = default)]
struct Lift {
    speed: f32,
    top: f32,
}

#[behaviour]
impl Lift {
    fn on_added(&self, position: &Position) {
        println!("A lift is installed at height {}.", position.y);
    }

    fn on_update(&mut self, position: &mut Position, time: Res<Time>) {
        position.y = (position.y + self.speed * time.delta_secs()).clamp(0.0, self.top);
        if position.y == 0.0 || position.y == self.top {
            self.speed = -self.speed;
        }
    }
}

#[derive(Component, Debug, Default)]
#[required(Position = default)]
struct Player {
    #[entity_link]
    riding: Option<Entity>,
}

#[behaviour(after = Lift)]
impl Player {
    fn on_update(&self, position: &mut Position, lifts: Query<&Position, Without<Player>>) {
        if let Some(lift) = self.riding.and_then(|lift| lifts.get(lift).ok()) {
            position.y = lift.y;
        }
    }

    #[action]
    fn walk(&self, position: &mut Position, #[arg] by: f32) -> f32 {
        position.x += by;
        position.x
    }

    #[action]
    fn board(&mut self, #[arg] lift: Entity) {
        self.riding = Some(lift);
    }
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let mut schedule = Schedule::discover(&mut world, module_path!())?;
    debug_assert_eq!(schedule.warnings(), Vec::<String>::new());
    let (lift, player) = (world.spawn(Lift { speed: 2.0, top: 4.0 }), world.spawn(Player::default()));

    println!("The player walks to {}.", Player::walk_on(&mut world, player, 3.0)?);
    Player::board_on(&mut world, player, lift)?;
    for _ in 0..3 {
        schedule.run(&mut world, Duration::from_secs(1))?;
        println!("The player is at height {}.", world.query::<&Position>().get(player)?.y);
    }
    println!("{}", world.inspect(player)?);
    Ok(())
}
