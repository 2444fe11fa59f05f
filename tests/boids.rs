//! Runs the `boids` example with no window: `cargo test --features boids --test boids`.

use std::process::{Command, Output};

fn run(arguments: &str) -> Output {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    // The features of this test's own build, so that nothing is built again.
    let features = if cfg!(feature = "physics") { "boids,physics" } else { "boids" };
    cargo.args(["run", "--quiet", "--features", features, "--example", "boids", "--"]);
    cargo.args(arguments.split(' ')).output().unwrap()
}

/// Before and after.
fn alignment(arguments: &str) -> (f32, f32) {
    let output = run(&format!("--headless {arguments}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let line = printed.lines().find_map(|line| line.strip_prefix("alignment: ")).unwrap();
    let (before, after) = line.strip_suffix(" after").unwrap().split_once(" before, ").unwrap();
    (before.parse().unwrap(), after.parse().unwrap())
}

#[test]
fn birds_with_random_headings_come_to_fly_together() {
    let (before, after) = alignment("--birds 1000 --frames 120");
    assert!(before.abs() < 0.15 && after > 0.8, "{before} before, {after} after");
}

#[test]
fn the_flock_is_the_same_on_any_number_of_threads() {
    let on = |threads| alignment(&format!("--birds 3000 --frames 30 --threads {threads}"));
    assert_eq!(on(1), on(2));
}

#[test]
fn a_lone_bird_has_nobody_to_align_with() {
    assert_eq!(alignment("--birds 1 --frames 10"), (0.0, 0.0));
}

#[test]
fn a_bad_argument_is_named() {
    for (arguments, complaint) in [
        ("--birds 0", "`--birds` needs a whole number"),
        ("--frames 1 --screenshot sky.jpg", "ends in .png"),
        ("--screenshot sky.png", "needs `--frames`"),
        ("--bats", "unknown option `--bats`"),
    ] {
        let output = run(arguments);
        assert!(!output.status.success());
        assert!(String::from_utf8_lossy(&output.stderr).contains(complaint), "{arguments}");
    }
}
