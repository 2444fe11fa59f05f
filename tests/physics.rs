//! Runs the `physics` example with no window: `cargo test --features physics --test physics`.

use std::process::Command;

/// The numbers of each line that it prints. It fails by itself in any frame in which a handle has leaked.
fn play(fps: u32) -> [Vec<f64>; 4] {
    // The features of this test's own build, so that nothing is built again.
    let features = if cfg!(feature = "boids") { "boids,physics" } else { "physics" };
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    cargo.args(["run", "--quiet", "--features", features, "--example", "physics", "--"]);
    let output = cargo.args(["--headless", "--seconds", "8", "--fps", &fps.to_string()]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let numbers = |line: &str| line.split(' ').filter_map(|word| word.parse().ok()).collect();
    String::from_utf8(output.stdout).unwrap().lines().map(numbers).collect::<Vec<_>>().try_into().unwrap()
}

#[test]
fn no_replacement_or_despawn_leaks_a_handle() {
    const LEDGES: f64 = 3.0;
    let [crates, _, _, handles] = play(60);
    let [dropped, melted, burnt, fallen] = crates[..] else { panic!("{crates:?}") };
    assert!(dropped == 40.0 && melted > 0.0 && burnt > 0.0 && fallen > 0.0, "{crates:?}");
    assert_eq!(handles, [LEDGES + dropped - burnt - fallen, 0.0]);
}

#[test]
fn the_length_of_a_frame_changes_only_the_picture() {
    let ([slow_crates, slow_heights, ..], [crates, heights, picture, _]) = (play(7), play(144));
    assert_eq!((slow_crates, slow_heights), (crates, heights));
    // With no blending it could change only in the 480 frames that have a step.
    let [changes, frames] = picture[..] else { panic!("{picture:?}") };
    assert!(changes > 0.9 * frames, "{picture:?}");
}
