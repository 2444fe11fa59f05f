//! Runs the `skirmish` example with no terminal.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Built once and run directly, so that it can start in any directory.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(ROOT).args(["build", "--example", "skirmish", "--message-format", "json-render-diagnostics"]);
    let messages = printed(cargo.output().unwrap());
    let mut messages = messages.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    messages.find_map(|message| message["executable"].as_str().map(PathBuf::from)).unwrap()
});

fn run(directory: impl AsRef<Path>, arguments: &str) -> Output {
    Command::new(&*PROGRAM).current_dir(directory).args(arguments.split_whitespace()).output().unwrap()
}

fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn complaint(output: Output) -> String {
    let text = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && !text.contains("panicked"), "{text}");
    text
}

/// The lines of the outcome and the checksum.
fn ending(directory: impl AsRef<Path>, arguments: &str) -> String {
    let text = printed(run(directory, arguments));
    assert!(text.contains("\nchecksum: "), "{text}");
    text[text.find("outcome: ").unwrap()..].to_owned()
}

/// A directory whose folder `mod` has the example's templates, with each edit made wherever it fits.
fn with_templates(edits: &[(&str, &str)]) -> TempDir {
    let directory = TempDir::new().unwrap();
    fs::create_dir(directory.path().join("mod")).unwrap();
    for name in ["units.json", "weapons.ron"] {
        let text = fs::read_to_string(Path::new(ROOT).join("examples/skirmish/templates").join(name)).unwrap();
        let text = edits.iter().fold(text, |text, (old, new)| text.replace(old, new));
        fs::write(directory.path().join("mod").join(name), text).unwrap();
    }
    directory
}

#[test]
fn a_battle_ends_alike_on_any_threads() {
    for seed in 1..=2 {
        let on = |threads| ending(ROOT, &format!("--headless --seed {seed} --threads {threads}"));
        assert_eq!(on(1), on(4));
    }
}

#[test]
fn some_seeds_win_and_some_lose() {
    let endings: Vec<_> = (1..=5).map(|seed| ending(ROOT, &format!("--headless --seed {seed}"))).collect();
    for outcome in ["outcome: victory", "outcome: defeat"] {
        assert!(endings.iter().any(|ending| ending.starts_with(outcome)), "{endings:?}");
    }
}

#[test]
fn it_plays_itself_in_any_directory_when_there_is_no_terminal() {
    let elsewhere = TempDir::new().unwrap();
    assert_eq!(ending(&elsewhere, ""), ending(ROOT, "--headless"));
}

#[test]
fn a_loaded_battle_ends_as_the_saved_one_does() {
    let (directory, plain) = (TempDir::new().unwrap(), ending(ROOT, "--seed 2"));
    // After frame 150 a change of state is pending, and after the others shots are in the air.
    for (frame, file) in [(150, "a.sav"), (333, "b.json"), (901, "c.ron")] {
        assert_eq!(ending(&directory, &format!("--seed 2 --save-at {frame} --save-file {file}")), plain);
        assert_eq!(ending(&directory, &format!("--load --save-file {file}")), plain);
    }
}

#[test]
fn a_rewound_battle_ends_as_it_would_have() {
    let plain = ending(ROOT, "--seed 2");
    for (from, to) in [(10, 0), (215, 150), (901, 840)] {
        let text = printed(run(ROOT, &format!("--seed 2 --rewind-at {from}")));
        assert_eq!(text, format!("rewound: from frame {from} to {to}\n{plain}"));
    }
}

#[test]
fn battle_follows_battle_in_one_world_and_leaves_nothing_behind() {
    let text = printed(run(ROOT, "--frames 7000"));
    let numbers: Vec<u32> = text.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let [won, lost, frames, entities, ..] = numbers[..] else { panic!("{text}") };
    assert!(won + lost >= 2 && frames == 7000 && entities < 200, "{text}");
}

#[test]
fn an_edited_template_changes_the_battle() {
    let directory = with_templates(&[(r#""max": 85"#, r#""max": 6000"#)]);
    assert!(ending(&directory, "--templates mod").starts_with("outcome: victory"));
}

#[test]
fn a_battle_that_nobody_can_win_ends_too() {
    let directory = TempDir::new().unwrap();
    let pacifists = r#"{
        "statue": { "components": {
            "Side": "Squad", "Arrives": [1, 0, 0, 0], "Name": "statue", "Look": { "glyph": "?", "colour": 7 },
            "Health": { "max": 1 }, "Equipment": {}, "Tactics": { "pace": 255, "zeal": 0, "caution": 0, "spacing": 0 }
        } },
        "rival": { "parent": "statue", "components": { "Side": "Aliens", "Arrives": [0, 255, 0, 0] } }
    }"#;
    fs::write(directory.path().join("pacifists.json"), pacifists).unwrap();
    assert!(ending(&directory, "--templates pacifists.json").starts_with("outcome: defeat at 3:00"));
}

#[test]
fn every_mistake_in_the_templates_is_named() {
    let directory = with_templates(&[(r#""parent": "spitter""#, r#""parent": "spiter""#), ("blast: 2", "blsat: 2")]);
    let text = complaint(run(&directory, "--templates mod"));
    for part in ["units.json:", "did you mean `spitter`?", "weapons.ron:", "did you mean `blast`?"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_bad_argument_is_named() {
    let directory = TempDir::new().unwrap();
    fs::write(directory.path().join("torn.json"), "{").unwrap();
    fs::create_dir(directory.path().join("empty")).unwrap();
    for (arguments, part) in [
        ("--seed many", "--seed"),
        ("--threads 0", "--threads"),
        ("--cheat", "--cheat"),
        ("--load --seed 3", "cannot be used with"),
        ("--templates nowhere", "nowhere"),
        ("--templates empty", "no template"),
        ("--load", "skirmish.sav"),
        ("--load --save-file torn.json", "torn.json"),
        ("--frames 5 --rewind-at 6", "too soon"),
    ] {
        let text = complaint(run(&directory, arguments));
        assert!(text.contains(part), "{arguments}: {text}");
    }
}

#[test]
fn verifying_finds_no_fault_and_changes_nothing() {
    let [verified, plain] = ["--frames 150 --verify", "--frames 150"].map(|arguments| printed(run(ROOT, arguments)));
    assert_eq!(verified, format!("verified: each of 150 frames gave the same result twice\n{plain}"));
}

/// The first release wrote these files, with `--seed 2`, and played them to this outcome.
#[test]
fn a_save_of_the_first_release_ends_as_it_did_there() {
    for file in ["frame_150.sav", "frame_333.json"] {
        let ending = ending(ROOT, &format!("--load --save-file tests/files/skirmish/{file}"));
        assert!(ending.starts_with("outcome: defeat at 1:05; soldiers standing: 0, aliens killed: 26\n"), "{ending}");
    }
}

#[test]
fn the_explorer_shows_the_battle_and_keeps_its_history() {
    use std::io::{BufRead, BufReader, Read, Write};

    struct Running(std::process::Child);
    impl Drop for Running {
        fn drop(&mut self) {
            _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    let mut command = Command::new(&*PROGRAM);
    command.args(["--explore", "--headless"]).stderr(std::process::Stdio::piped());
    let mut game = Running(command.spawn().unwrap());
    let line = BufReader::new(game.0.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let (host, path) = line.strip_prefix("explorer: http://").unwrap().split_once('/').unwrap();
    let get = |route: &str| {
        let (mut stream, mut answer) = (std::net::TcpStream::connect(host).unwrap(), String::new());
        write!(stream, "GET /{path}api/{route} HTTP/1.1\r\nHost: {host}\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        serde_json::from_str::<serde_json::Value>(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
    };
    assert_eq!(get("status")["history"]["first"], 1);
    assert!(get("entities?match=Side")["entities"][0]["name"].is_string());
    assert!(complaint(run(ROOT, "--explore --verify")).contains("cannot be used with"));
}
