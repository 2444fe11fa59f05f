//! What the compiler refuses, in which words, and what it must accept.
//!
//! | Under `tests/ui` | Each program |
//! |---|---|
//! | `fail` | Has one mistake, and a snapshot of the one error that it gives |
//! | `foreign` | Has a mistake that the compiler reports in its own words, which the manual must explain |
//! | `warn` | Compiles, with the warnings in its snapshot |
//! | `pass` | Compiles with no warning, and runs |
//! | `careful` | Is a library that sets many lints, and raises none |
//!
//! Write the snapshots anew with `SNAPSHOTS=overwrite cargo test --test compile`. `CASES=link` runs only the programs with `link` in their names.

#[path = "compile/compiler.rs"]
mod compiler;
#[path = "compile/garbage.rs"]
mod garbage;
#[path = "compile/linking.rs"]
mod linking;
#[path = "compile/snapshot.rs"]
mod snapshot;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use compiler::{ROOT, compile, compile_with, errors_of, programs, rustc, scratch_folder, test_each};
use snapshot::snapshot_of;

/// The compiler that wrote the snapshots. Others word their notes differently, so only first lines are compared.
const SNAPSHOT_COMPILER: &str = "rustc 1.95.";

fn snapshot_path(program: &Path) -> PathBuf {
    Path::new(ROOT).join(program).with_extension("stderr")
}

fn is_snapshot_compiler() -> bool {
    rustc().arg("--version").output().unwrap().stdout.starts_with(SNAPSHOT_COMPILER.as_bytes())
}

/// What `cargo check` would print.
fn check(program: &Path) -> String {
    let flags = ["--emit=metadata", "--verbose", "--diagnostic-width=140", "--allow=dead_code"];
    snapshot_of(&errors_of(&compile(program, &scratch_folder("checked")).args(flags).output().unwrap()))
}

fn compare_with_snapshot(program: &Path, found: &str, compare_whole: bool) -> Result<(), String> {
    if compare_whole && env::var("SNAPSHOTS").is_ok_and(|value| value == "overwrite") {
        fs::write(snapshot_path(program), found).unwrap();
    }
    let expected = fs::read_to_string(snapshot_path(program)).unwrap_or_default();
    let is_same = if compare_whole { found == expected } else { point_of(found) == point_of(&expected) };
    if is_same {
        return Ok(());
    }
    let advice = "If that is right, run `SNAPSHOTS=overwrite cargo test --test compile`.";
    Err(format!("Expected:\n{expected}\nFound:\n{found}\n{advice}\n"))
}

/// The first line of an error, without the code and the lead-in that the compiler puts before it.
fn point_of(error: &str) -> Option<&str> {
    let (_, message) = error.lines().next()?.split_once(": ")?;
    Some(message.strip_prefix("evaluation panicked: ").unwrap_or(message))
}

fn is_one_error_on_the_users_line(output: &str) -> bool {
    let errors = output.lines().filter(|line| line.starts_with("error")).count();
    let mut lines = output.lines();
    let (Some(first), Some(place)) = (lines.next(), lines.next()) else { return false };
    let names_internals = ["Verdict", "__private", "mismatch resolving"].iter().any(|inner| first.contains(inner));
    errors == 1 && place.trim().starts_with("--> tests/ui/fail/") && !names_internals
}

#[test]
fn each_mistake_gives_its_one_error_on_the_users_line_under_cargo_check() {
    let compare_whole = is_snapshot_compiler();
    test_each(&programs("fail"), |program| {
        let found = check(program);
        compare_with_snapshot(program, &found, compare_whole)?;
        if compare_whole && !is_one_error_on_the_users_line(&found) {
            return Err(format!("This is not one error, on the user's line and in the user's terms:\n{found}"));
        }
        Ok(())
    });
}

#[test]
fn sound_programs_compile_without_a_warning_and_run() {
    test_each(&programs("pass"), |program| {
        let folder = scratch_folder("pass");
        let built = compile(program, &folder).output().unwrap();
        if !built.status.success() || !built.stderr.is_empty() {
            return Err(errors_of(&built));
        }
        let ran = Command::new(folder.join(program.file_stem().unwrap())).output().unwrap();
        if ran.status.success() { Ok(()) } else { Err(errors_of(&ran)) }
    });
}

#[test]
fn the_manual_explains_each_error_that_the_compiler_words() {
    let manual = fs::read_to_string(Path::new(ROOT).join("docs/compile-errors.md")).unwrap();
    // Another compiler may word it otherwise.
    let compare_words = is_snapshot_compiler();
    test_each(&programs("foreign"), |program| {
        let found = check(program);
        let first_line = point_of(&found).filter(|_| found.starts_with("error")).ok_or("It compiles.")?;
        if compare_words && !manual.contains(&format!("| {first_line} |")) {
            return Err(format!("docs/compile-errors.md has no row for this:\n{found}"));
        }
        Ok(())
    });
}

#[test]
fn what_has_no_effect_compiles_with_a_warning() {
    let compare_whole = is_snapshot_compiler();
    test_each(&programs("warn"), |program| {
        let found = check(program);
        if found.lines().any(|line| line.starts_with("error")) {
            return Err(found);
        }
        compare_with_snapshot(program, &found, compare_whole)
    });
}

fn lint_careful_libraries(name: &str, linter: fn() -> Command) {
    test_each(&programs("careful"), |program| {
        let folder = scratch_folder(name);
        let linted =
            compile_with(linter(), program, &folder).args(["--crate-type=lib", "--emit=metadata"]).output().unwrap();
        if linted.status.success() && linted.stderr.is_empty() { Ok(()) } else { Err(errors_of(&linted)) }
    });
}

#[test]
fn the_macros_raise_none_of_the_compilers_lints() {
    lint_careful_libraries("rustc", rustc);
}

#[test]
#[ignore = "needs clippy; `.ci/run` runs it"]
fn the_macros_raise_none_of_clippys_lints() {
    lint_careful_libraries("clippy", || Command::new("clippy-driver"));
}
