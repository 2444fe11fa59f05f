//! The program that wrote `tests/files/saves/version_*`, which `suite/saves/kept.rs` reads with other types. It is also
//! the process that is killed while it saves.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Serialize, Deserialize)]
enum Stance {
    Idle,
    Marching { heading: (i8, i8), pace: f32 },
}

#[derive(Component, Serialize, Deserialize)]
#[component(tracked)]
struct HitPoints(u32);

#[derive(Component, Serialize, Deserialize)]
struct Follower {
    #[entity_link]
    leader: Option<Entity>,
}

#[derive(Component, Serialize, Deserialize)]
struct Dropped(Vec<Option<Stance>>, String);

#[derive(Resource, Serialize, Deserialize)]
#[resource(version = 2)]
struct Purse(u32, u32);

#[system(rate = 1)]
fn notice_wounds(_: Query<&HitPoints, Changed<HitPoints>>) {}

fn game() -> Result<(World, Schedule), Error> {
    let mut world = World::new();
    let mut schedule = Schedule::discover(&mut world, module_path!())?;
    let gone = world.spawn(Stance::Idle);
    let knight =
        world.spawn((StableId(u128::MAX), HitPoints(80), Dropped(vec![None, Some(Stance::Idle)], "é\n".into())));
    let late = world.spawn((Follower { leader: None }, Stance::Idle, HitPoints(10)));
    let early =
        world.spawn((Follower { leader: Some(knight) }, Stance::Marching { heading: (-1, 1), pace: f32::INFINITY }));
    world.insert(late, Follower { leader: Some(knight) })?;
    world.disable::<Stance>(late)?;
    world.despawn(gone)?;
    world.insert_resource(Purse(50, 2));
    schedule.run(&mut world, Duration::from_millis(1_500))?;
    world.insert(knight, HitPoints(60))?;
    world.remove_later::<Follower>(early);
    Ok((world, schedule))
}

fn kept(extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/saves/version_2").with_extension(extension)
}

/// So the kept files are what this program writes, and a change to the format cannot pass unseen.
#[test]
fn it_still_writes_the_kept_saves() {
    for extension in ["json", "ron", "sav"] {
        let mut bytes = Vec::new();
        game().unwrap().0.save(&mut bytes, Format::of_path(kept(extension)).unwrap()).unwrap();
        assert!(bytes == std::fs::read(kept(extension)).unwrap(), "{extension}");
    }
}

#[test]
fn its_checksum_is_the_same_in_every_process() {
    assert_eq!(game().unwrap().0.checksum(), Ok(16_581_814_954_170_952_733));
}

#[test]
fn a_process_that_is_killed_while_it_saves_leaves_a_whole_save() {
    const NAME: &str = "a_process_that_is_killed_while_it_saves_leaves_a_whole_save";
    let (mut world, _schedule) = game().unwrap();
    world.spawn(Dropped(Vec::new(), "x".repeat(4 << 20)));
    while let Some(path) = std::env::var_os("SAVE_FOR_EVER") {
        world.save_file(path).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sav");
    world.save_file(&path).unwrap();
    let is_writing = || std::fs::read_dir(folder.path()).unwrap().count() > 1;
    // Until a kill has come in the middle of a write, which leaves its temporary file.
    let caught = (0..200).any(|_| {
        let mut saver = Command::new(std::env::current_exe().unwrap())
            .arg(NAME)
            .env("SAVE_FOR_EVER", &path)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        (0..20_000).take_while(|_| !is_writing()).for_each(|_| std::thread::sleep(Duration::from_micros(100)));
        saver.kill().and_then(|()| saver.wait()).unwrap();
        let mut loaded = World::new();
        loaded.load_file(&path).unwrap();
        assert_eq!(loaded.checksum(), world.checksum());
        is_writing()
    });
    assert!(caught);
}
