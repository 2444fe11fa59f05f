//! States: a menu, a game, and back. The player's keys are events.
//!
//! `cargo run --example menu`

use std::time::Duration;

use ecs_core::prelude::*;

#[derive(State, Clone, Copy, Debug, PartialEq)]
enum Mode {
    Menu,
    Playing,
}

#[derive(Event)]
struct Key(char);

#[derive(Component)]
struct Label(&'static str);

#[observer]
fn set_scene(event: &OnStateEnter<Mode>, mut commands: Commands) {
    let labels: &[_] = if event.state == Mode::Menu { &["title", "start button"] } else { &["hero"] };
    commands.spawn_batch(labels.iter().map(|&label| (Label(label), DespawnOnExit(event.state))));
}

#[system(in_state = Mode::Menu)]
fn choose(mut keys: EventReader<Key>, mut commands: Commands) {
    if keys.read().any(|key| key.0 == 's') {
        commands.set_state(Mode::Playing);
    }
}

#[system(in_state = Mode::Playing)]
fn play(mut keys: EventReader<Key>, mut commands: Commands) {
    for key in keys.read() {
        match key.0 {
            'q' => commands.set_state(Mode::Menu),
            'j' => println!("The hero jumps."),
            _ => {}
        }
    }
}

#[system(stage = Last)]
fn draw(mode: Res<Mode>, labels: Query<&Label>) {
    println!("{:?}: {}", *mode, labels.iter().map(|label| label.0).collect::<Vec<_>>().join(", "));
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let mut schedule = Schedule::discover(&mut world, module_path!())?;
    debug_assert_eq!(schedule.warnings(), Vec::<String>::new());
    world.set_state(Mode::Menu);
    // The first `j` is pressed in the menu, so the hero never hears of it.
    for key in "jsjq ".chars() {
        world.send(Key(key));
        schedule.run(&mut world, Duration::from_millis(16))?;
    }
    Ok(())
}
