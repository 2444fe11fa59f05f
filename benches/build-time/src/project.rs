//! A scratch project with cargo's default settings and a target folder of its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs, io};

use crate::source::Library;

pub struct Project {
    folder: PathBuf,
}

impl Project {
    /// Writes the project and downloads its dependencies, so that no timed command waits for the network.
    pub fn new(kind: &str, library: Library, main: &str) -> io::Result<Self> {
        let benches = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let (name, dependency) = match library {
            Library::Ours => ("ecs-core", format!("{{ path = {:?} }}", benches.join("../ecs-core"))),
            Library::Bevy => ("bevy_ecs", r#""0.20.1""#.to_owned()),
        };
        let executable = env::current_exe()?;
        let target = executable.ancestors().nth(2).ok_or_else(|| io::Error::other("run this through `cargo run`"))?;
        let project = Self { folder: target.join("scratch").join(format!("{kind}-{name}")) };

        fs::create_dir_all(project.folder.join("src"))?;
        let package = format!("[package]\nname = \"{kind}\"\nedition = \"2024\"\n\n[workspace]\n");
        // Cargo builds a path dependency incrementally, unlike one from a registry or from git, which is what users get.
        let profile = "[profile.dev.package.\"*\"]\nincremental = false\n";
        fs::write(
            project.folder.join("Cargo.toml"),
            format!("{package}\n{profile}\n[dependencies]\n{name} = {dependency}\n"),
        )?;
        // The versions that the benchmark runs, as far as its lock file has them.
        fs::copy(benches.join("Cargo.lock"), project.folder.join("Cargo.lock"))?;
        project.write_main(main)?;
        project.cargo(&["fetch"])?;
        Ok(project)
    }

    pub fn write_main(&self, source: &str) -> io::Result<()> {
        fs::write(self.folder.join("src/main.rs"), source)
    }

    /// Gives the seconds that the command took.
    pub fn cargo(&self, arguments: &[&str]) -> io::Result<f64> {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments).current_dir(&self.folder);
        // A shared folder or a compiler cache would hide the work.
        command.env("CARGO_TARGET_DIR", self.folder.join("target")).env("RUSTC_WRAPPER", "");
        let started = Instant::now();
        let output = command.output()?;
        if !output.status.success() {
            let (arguments, errors) = (arguments.join(" "), String::from_utf8_lossy(&output.stderr));
            return Err(io::Error::other(format!(
                "`cargo {arguments}` failed in {}:\n{errors}",
                self.folder.display()
            )));
        }
        Ok(started.elapsed().as_secs_f64())
    }
}
