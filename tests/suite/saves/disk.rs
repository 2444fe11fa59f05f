//! How `save_file` treats what is on the disk already.

use std::fs::{self, File};
use std::path::Path;

use super::*;

fn one_entity() -> World {
    let mut world = World::new();
    world.spawn(A(5));
    world
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    names.into_iter().map(|name| name.into_string().unwrap()).collect()
}

#[test]
#[cfg(unix)]
fn symbolic_links_stay_and_their_target_is_written_even_if_it_is_new() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("cloud")).unwrap();
    std::os::unix::fs::symlink("cloud/current.json", path("game.json")).unwrap();
    std::os::unix::fs::symlink("slot.json", path("cloud/current.json")).unwrap();
    for world in [World::new(), one_entity()] {
        world.save_file(path("game.json")).unwrap();
        assert_eq!(fs::read(path("cloud/slot.json")).unwrap(), saved(&world, Format::Json));
        assert!(path("game.json").is_symlink() && path("cloud/current.json").is_symlink());
    }
}

#[test]
#[cfg(unix)]
fn a_loop_of_symbolic_links_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("game.json", folder.path().join("game.json")).unwrap();
    assert_error(one_entity().save_file(folder.path().join("game.json")), "game.json: its symbolic links form a loop");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sav");
    fs::write(&path, "old").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert_error(one_entity().save_file(&path), "game.sav: the file is read-only");
    assert_eq!((fs::read(&path).unwrap(), names_in(folder.path()).len()), (b"old".to_vec(), 1));
}

#[test]
fn a_save_clears_what_crashes_have_left_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    for name in [".save-0.tmp", ".save-18446744073709551615.tmp", ".save-7.tmp", ".save-notes.tmp", "save-1.tmp"] {
        fs::write(folder.path().join(name), "half a save").unwrap();
    }
    let being_written = File::open(folder.path().join(".save-7.tmp")).unwrap();
    being_written.lock().unwrap();
    one_entity().save_file(folder.path().join("game.ron")).unwrap();
    assert_eq!(names_in(folder.path()), [".save-7.tmp", ".save-notes.tmp", "game.ron", "save-1.tmp"]);
}

#[test]
fn a_save_into_a_missing_folder_says_so() {
    let folder = tempfile::tempdir().unwrap();
    assert_error(one_entity().save_file(folder.path().join("saves/game.sav")), "its folder does not exist");
}

#[test]
fn saves_into_one_folder_at_the_same_time_all_succeed() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for name in ["a.json", "a.json", "b.sav"] {
            let path = folder.path().join(name);
            scope.spawn(move || (0..20).for_each(|_| one_entity().save_file(&path).unwrap()));
        }
    });
    assert_eq!(names_in(folder.path()), ["a.json", "b.sav"]);
}

#[test]
fn a_failure_or_a_panic_late_in_a_long_save_leaves_only_the_old_file() {
    #[derive(Component, Serialize, Deserialize)]
    struct Touchy(#[serde(serialize_with = "refuse_or_panic")] bool);
    fn refuse_or_panic<S: serde::Serializer>(panics: &bool, _: S) -> Result<S::Ok, S::Error> {
        assert!(!panics, "it panics");
        Err(serde::ser::Error::custom("it refuses"))
    }
    let (folder, mut world) = (tempfile::tempdir().unwrap(), World::new());
    let path = folder.path().join("game.json");
    fs::write(&path, "old").unwrap();
    world.spawn_batch((0..10_000).map(A));
    let last = world.spawn(Touchy(false));

    let mut bytes = Vec::new();
    assert_error(world.save(&mut bytes, Format::Json), "it refuses");
    assert_error(world.save_file(&path), "it refuses");
    world.insert(last, Touchy(true)).unwrap();
    assert_eq!(panic_of(|| world.save_file(&path)), "it panics");
    assert_eq!((bytes.len(), fs::read(&path).unwrap(), names_in(folder.path()).len()), (0, b"old".to_vec(), 1));
}
