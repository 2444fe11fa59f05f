//! What the compiler refuses, in which words, and what it must accept.
//!
//! Each program in `ui/fail` has one mistake, and a snapshot of the one error that it gives. Write
//! the snapshots anew with `TRYBUILD=overwrite cargo test --test compile`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The compiler that wrote the snapshots. Others word their notes differently.
const SNAPSHOT_COMPILER: &str = "rustc 1.95.";

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn cases() -> Vec<PathBuf> {
    let files = fs::read_dir(Path::new(ROOT).join("tests/ui/fail")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

fn snapshot(case: &Path) -> String {
    fs::read_to_string(case.with_extension("stderr")).unwrap()
}

fn is_snapshot_compiler() -> bool {
    let version = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into())).arg("--version").output().unwrap();
    version.stdout.starts_with(SNAPSHOT_COMPILER.as_bytes())
}

#[test]
fn each_mistake_gives_its_error_under_cargo_check() {
    if is_snapshot_compiler() {
        // With no passing program among them, trybuild only checks.
        trybuild::TestCases::new().compile_fail("tests/ui/fail/*.rs");
    } else {
        compare_first_lines();
    }
}

#[test]
fn each_mistake_gives_one_error_on_the_users_line() {
    assert!(cases().len() > 50);
    for case in cases() {
        let snapshot = snapshot(&case);
        let errors = snapshot.lines().filter(|line| line.starts_with("error")).count();
        let place = snapshot.lines().nth(1).unwrap().trim();
        assert!(errors == 1 && place.starts_with("--> tests/ui/fail/"), "{}:\n{snapshot}", case.display());
        let first = snapshot.lines().next().unwrap();
        assert!(!["Verdict", "__private", "mismatch resolving"].iter().any(|inner| first.contains(inner)), "{first}");
    }
}

/// Checks every case as a program of a scratch package, and compares each one's first error line.
fn compare_first_lines() {
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("first-lines");
    let mut manifest = format!(
        "[workspace]\n[package]\nname = 'cases'\nedition = '2024'\n[dependencies]\necs-core.path = '{ROOT}/ecs-core'\n"
    );
    for case in cases() {
        manifest +=
            &format!("[[bin]]\nname = '{}'\npath = '{}'\n", case.file_stem().unwrap().display(), case.display());
    }
    fs::create_dir_all(&package).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::copy(Path::new(ROOT).join("Cargo.lock"), package.join("Cargo.lock")).unwrap();

    let check = ["check", "--offline", "--bins", "--keep-going", "--message-format=json"];
    let output = Command::new(env!("CARGO")).current_dir(&package).args(check).output().unwrap();
    let messages: Vec<serde_json::Value> =
        String::from_utf8_lossy(&output.stdout).lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    for case in cases() {
        let name = case.file_stem().unwrap().to_str().unwrap();
        let error =
            messages.iter().find(|entry| entry["target"]["name"] == name && entry["message"]["level"] == "error");
        let error =
            error.unwrap_or_else(|| panic!("`{name}` gave no error:\n{}", String::from_utf8_lossy(&output.stderr)));
        let (found, expected) = (error["message"]["rendered"].as_str().unwrap(), snapshot(&case));
        assert_eq!(point_of(found), point_of(&expected), "in `{name}`");
    }
}

/// The first line of an error, without the code and the lead-in that the compiler puts before it.
fn point_of(error: &str) -> &str {
    let message = error.lines().next().unwrap().split_once(": ").unwrap().1;
    message.strip_prefix("evaluation panicked: ").unwrap_or(message)
}

#[test]
fn sound_programs_compile_without_a_warning_and_run() {
    trybuild::TestCases::new().pass("tests/ui/pass/*.rs");
}
