//! Runs the compiler on one file, against the build of the library that this test was built with.
//!
//! A scratch package would build the library and its dependencies again, once to check and once to link. That takes
//! several times as long as all the cases do.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The `rlib` of each crate that a program may use.
static LIBRARIES: LazyLock<[(&str, PathBuf); 2]> = LazyLock::new(|| {
    // Under `cargo test` this builds nothing, and only lists what was built.
    let arguments = ["test", "--no-run", "--test", "compile", "--message-format=json"];
    let output = output_of(Command::new(env!("CARGO")).current_dir(ROOT).args(arguments));
    let messages: Vec<serde_json::Value> =
        serde_json::Deserializer::from_str(&output).into_iter().map(Result::unwrap).collect();
    ["ecs_core", "serde"].map(|name| {
        let built =
            messages.iter().find(|entry| entry["reason"] == "compiler-artifact" && entry["target"]["name"] == name);
        (name, PathBuf::from(built.unwrap()["filenames"][0].as_str().unwrap()))
    })
});

/// A folder for the compiler's output.
pub fn scratch_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compile").join(name);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
}

/// A command that compiles `file`, whose path is from the repository's root, as a user's crate.
pub fn compile(file: &Path, output_folder: &Path) -> Command {
    compile_with(rustc(), file, output_folder)
}

/// The same with another `command` in the compiler's place.
pub fn compile_with(mut command: Command, file: &Path, output_folder: &Path) -> Command {
    command.current_dir(ROOT).arg(file).args(["--edition=2024", "--out-dir"]).arg(output_folder);
    for (name, library) in &*LIBRARIES {
        command.arg(format!("--extern={name}={}", library.display()));
        command.arg(format!("-Ldependency={}", library.parent().unwrap().display()));
    }
    command
}

/// What a command that must succeed prints.
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", errors_of(&output));
    String::from_utf8(output.stdout).unwrap()
}

pub fn errors_of(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// The programs in a folder of `tests/ui`. If the variable `CASES` is set, only those whose names contain it.
pub fn programs(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new("tests/ui").join(folder);
    let wanted = env::var("CASES").unwrap_or_default();
    let entries = std::fs::read_dir(Path::new(ROOT).join(&folder)).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.ends_with(".rs"));
    assert!(!names.is_empty(), "{} has no programs", folder.display());
    names.sort();
    names.iter().filter(|name| name.contains(&wanted)).map(|name| folder.join(name)).collect()
}

/// Calls `test` with each program, on every core, and then fails with all that they found wrong.
pub fn test_each(programs: &[PathBuf], test: impl Fn(&Path) -> Result<(), String> + Sync) {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut failures = String::new();
        while let Some(program) = programs.get(next.fetch_add(1, Ordering::Relaxed)) {
            if let Err(failure) = test(program) {
                failures += &format!("\n==== {} ====\n{failure}", program.display());
            }
        }
        failures
    };
    let failures: String = thread::scope(|scope| {
        let cores = thread::available_parallelism().unwrap().get();
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "{failures}");
}
