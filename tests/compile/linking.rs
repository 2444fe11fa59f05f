//! Discovery and the registry rest on constructors that nothing calls, which a linker may leave out.

use std::path::Path;
use std::process::Command;

use crate::compiler::{ROOT, compile, output_of, scratch_folder};

const WEATHER: &str = "cloud sun wind rain sun sun wind rain\n";

/// Builds the plugin and its host with this `opt-level`, and gives what the host prints.
fn run_host(level: &str) -> String {
    let folder = scratch_folder(&format!("plugin-{level}"));
    let build = |file: &str, flags: &[&str]| {
        output_of(compile(Path::new(file), &folder).arg(format!("-Copt-level={level}")).args(flags));
    };
    build("tests/plugin/weather/src/lib.rs", &["--crate-type=lib", "--crate-name=weather"]);
    build("tests/plugin/host/src/main.rs", &["--extern=weather", "-L", folder.to_str().unwrap()]);
    output_of(&mut Command::new(folder.join("main")))
}

#[test]
fn a_plugin_in_another_crate_is_discovered_in_a_debug_build() {
    assert_eq!(run_host("0"), WEATHER);
}

#[test]
fn a_plugin_in_another_crate_is_discovered_in_an_optimised_build() {
    assert_eq!(run_host("3"), WEATHER);
}

#[test]
fn a_type_from_one_of_two_linked_releases_of_a_crate_is_saved_and_loaded() {
    let folder = scratch_folder("releases");
    let mut game = compile(Path::new("tests/plugin/releases/game.rs"), &folder);
    for (name, version) in [("old", "0.3.1"), ("new", "2.0.5")] {
        let mut physics = compile(Path::new("tests/plugin/releases/physics.rs"), &folder);
        physics.args(["--crate-type=lib", &format!("-Cmetadata={name}"), &format!("-Cextra-filename=-{name}")]);
        output_of(physics.env("CARGO_PKG_VERSION", version));
        game.arg(format!("--extern={name}={}", folder.join(format!("libphysics-{name}.rlib")).display()));
    }
    output_of(&mut game);
    assert_eq!(output_of(&mut Command::new(folder.join("game"))), "Some(Mass(5))\n");
}

/// This alone needs another build of the library, since the one that the tests have holds no bitcode.
#[test]
fn a_plugin_in_another_crate_is_discovered_with_fat_lto() {
    let arguments = ["run", "--quiet", "--package=plugin-host", "--profile=fat-lto"];
    assert_eq!(output_of(Command::new(env!("CARGO")).current_dir(ROOT).args(arguments)), WEATHER);
}

/// Builds the game as a library of this kind, and gives a function that links it to a C program and runs that.
#[cfg(target_os = "linux")]
fn embed(kind: &str) -> impl Fn(&[&str]) -> String {
    let (source, folder) = (Path::new(ROOT).join("tests/plugin/embedded"), scratch_folder(kind));
    output_of(compile(&source.join("rules.rs"), &folder).arg("--crate-type=lib"));
    output_of(
        compile(&source.join("game.rs"), &folder).args(["--crate-type", kind, "--extern=rules", "-L"]).arg(&folder),
    );
    move |libraries| {
        let mut linker = Command::new("cc");
        output_of(linker.current_dir(&folder).arg(source.join("main.c")).args(libraries).args(["-lm", "-o", "main"]));
        output_of(Command::new(folder.join("main")).current_dir(&folder))
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_static_library_keeps_its_systems_if_it_is_linked_whole_and_says_so_if_not() {
    let link_and_run = embed("staticlib");
    assert_eq!(link_and_run(&["-Wl,--whole-archive", "libgame.a", "-Wl,--no-whole-archive"]), "fall bounce\n");
    let error = link_and_run(&["libgame.a"]);
    assert!(error.contains("`--whole-archive`"), "{error}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_dynamic_library_keeps_its_systems() {
    assert_eq!(embed("cdylib")(&["./libgame.so"]), "fall bounce\n");
}
