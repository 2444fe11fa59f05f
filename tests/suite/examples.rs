//! Runs the examples as a user would, and reads what they print.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use crate::project::files_under;

fn run(example: &str, arguments: &[&str]) -> Output {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR")).args(["run", "--quiet", "--example", example, "--"]);
    cargo.args(arguments).output().unwrap()
}

fn output_of(example: &str, arguments: &[&str]) -> String {
    let output = run(example, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn orbits_reaches_the_published_energies() {
    let output = output_of("orbits", &[]);
    for line in [" 0  -0.169075164\n", " 1000  -0.169087605\n", " 100000  -0.169079859\n"] {
        assert!(output.contains(line), "{output}");
    }
}

#[test]
fn swarm_has_one_checksum_on_any_threads_and_cpu_path() {
    let line = |arguments: &[&str], name: &str| {
        let output = output_of("swarm", &[&["--particles", "20000", "--frames", "60"], arguments].concat());
        output.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim().to_owned()
    };
    let alone = line(&["--threads", "1"], "checksum:");
    assert_eq!(line(&["--threads", "2"], "checksum:"), alone);
    assert_eq!(line(&["--baseline"], "checksum:"), alone);
    assert_ne!(line(&["--frames", "59"], "checksum:"), alone);
    assert_eq!(line(&["--baseline"], "CPU path:"), "baseline");
    assert!(!line(&[], "particles:").ends_with(" 0 died"));
}

#[test]
fn fleet_shows_each_kind_of_link() {
    let expected = "\
The turret takes aim at Raider.
Raider is destroyed.
The turret turns to Corsair.
The shield has scale 2 and follows Corsair: true.
Corsair is destroyed.
Ada is destroyed.
Bob is destroyed.
The turret has nothing left to shoot.
The shield has scale 2 and follows Corsair: false.
";
    assert_eq!(output_of("fleet", &[]), expected);
}

#[test]
fn quest_follows_its_families() {
    let expected = "\
Turn 1: living Ada, Bob, Cy; dead nobody.
Bob falls.
Turn 2: living Ada, Cy; dead Bob.
Ada may enter the crypt.
The curse on Cy is lifted.
Cy may enter the crypt.
Ada hides the key.
The crypt closes to Ada.
The leader is Ada, and the Red team has 2.
";
    assert_eq!(output_of("quest", &[]), expected);
}

#[test]
fn lift_carries_the_player() {
    let heights = ["2", "4", "2"].map(|height| format!("The player is at height {height}.\n")).concat();
    let output = output_of("lift", &[]);
    assert!(
        output.starts_with(&format!("A lift is installed at height 0.\nThe player walks to 3.\n{heights}")),
        "{output}"
    );
    assert!(output.ends_with("links to 0v1 by Player.riding\n"));
}

#[test]
fn mediator_passes_messages_both_ways() {
    let expected =
        "Audio: thud 1 from 0v1.\nPhysics: 1 still falling.\nAudio: thud 2 from 1v1.\nPhysics: 0 still falling.\n";
    assert_eq!(output_of("mediator", &[]), expected);
}

#[test]
fn campaign_loses_no_coin_and_gains_no_hero() {
    let output = output_of("campaign", &[]);
    for line in [
        "mountain: frame 25, 1 hero, 20 coins",
        "relaunch: frame 30, 1 hero, 30 coins",
        "game: frame 10, 1 hero, 10 coins",
    ] {
        assert!(output.contains(line), "{output}");
    }
}

#[test]
fn menu_changes_scene() {
    let menu = "Menu: title, start button\n";
    assert_eq!(output_of("menu", &[]), format!("{menu}{menu}The hero jumps.\nPlaying: hero\nPlaying: hero\n{menu}"));
}

#[test]
fn swarm_names_a_bad_argument() {
    let output = run("swarm", &["--threads", "two"]);
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("`--threads` needs a whole number"));
}

#[test]
fn aliens_are_the_same_in_code_and_from_files() {
    let alien = |damage| format!("A stands at 10,10 with 100 health, not human; its gun does {damage} at range 6\n");
    let output = output_of("aliens", &[]);
    assert!(
        output.starts_with(&format!("In code: {}From files: {}With the mod: {}", alien(4), alien(4), alien(9))),
        "{output}"
    );
    assert!(output.contains("A raid: raider at 0,0; raider at 2,0; captain at 4,0;\n"), "{output}");
    assert!(output.contains("it takes `Position` as an argument"), "{output}");
    assert!(output.contains("did you mean `x`?") && output.contains("did you mean `Health`?"), "{output}");
}

#[test]
fn rollback_peers_end_with_one_checksum() {
    let output = output_of("rollback", &[]);
    let sums: Vec<_> = output.lines().filter_map(|line| line.split_once("checksum ")).map(|(_, sum)| sum).collect();
    assert!(
        sums == [sums[0]; 3]
            && output.matches("rollbacks of up to 8 frames").count() == 2
            && !output.contains("[0, 0]"),
        "{output}"
    );
}

#[test]
fn streaming_brings_each_chunk_back_with_its_links_and_its_changes() {
    let output = output_of("streaming", &[]);
    let visits: Vec<_> = output.lines().filter_map(|line| line.split_once(") ")).collect();
    let (first, last) = (visits[0], visits[8]);
    assert_eq!(first.1, "holds sword 0, watches chest 0 with 5 coins, and chases nobody; 10 entities are in memory");
    assert_eq!(last.1, "holds sword 0, watches chest 0 with 3 coins, and chases nobody; 10 entities are in memory");
    assert_ne!(first.0, last.0, "the guard has a new id");
    assert!(visits[5].1.contains("chases the player"), "chunk 3 has stayed in memory");
    assert!(output.ends_with("The player enters the dungeon with 18 coins and sword 0.\n"), "{output}");
}

#[test]
fn arm_places_its_segments_and_passes_damage_on() {
    let expected = "\
The upper arm ends at 3.5, 3.0, in the care of Ada.
The forearm ends at 6.5, 3.0, in the care of Ada.
The hand ends at 6.5, 4.0, in the care of Bob.
A blow of 3 strikes the hand.
The hand is down to 17.
The forearm is down to 7.
The upper arm absorbs the blow.
The upper arm ends at 2.0, 4.5, in the care of Ada.
The forearm ends at 5.0, 4.5, in the care of Ada.
The hand ends at 5.0, 5.5, in the care of Bob.
A blow of 8 strikes the hand.
The hand is down to 9.
The forearm breaks off.
The base is down to 92.
The upper arm ends at 1.0, 4.9, in the care of Ada.
";
    assert_eq!(output_of("arm", &[]), expected);
}

/// A schedule is private to its example, so each asserts this of its own, and fails the test that runs it.
#[test]
fn every_example_asserts_that_its_schedule_has_no_warnings() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")).unwrap() {
        let example = entry.unwrap().path();
        let files = if example.is_dir() { files_under(&example) } else { vec![example.clone()] };
        let sources = files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "rs"));
        let code: String = sources.map(|file| fs::read_to_string(file).unwrap()).collect();

        // The explorer's serves a page until it is killed.
        let has_to_assert = code.contains("Schedule::") && !example.ends_with("explorer");
        assert!(!has_to_assert || code.contains("assert_eq!(schedule.warnings(), "), "{}", example.display());
        assert!(!code.contains("(deprecated)"), "{} silences the warning of an `EventReader`", example.display());
    }
}

/// Cargo repeats the warnings of what it has already built. Clippy sees to the examples that need a feature.
#[test]
fn no_example_gets_a_warning_from_the_compiler() {
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).args(["build", "--examples"]).output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !messages.contains("--> examples"), "{messages}");
}
