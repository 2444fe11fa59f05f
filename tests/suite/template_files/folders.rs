//! Files as editors save them, and as they change.

use std::fs;
use std::path::Path;

use super::*;
use crate::support::assert_error;

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
}

#[test]
fn every_way_to_save_a_file_gives_the_same_templates() {
    for name in ["units.json", "units.ron"] {
        let (clean, folder) =
            (fs::read_to_string(sample(name)).unwrap().replace('\r', ""), tempfile::tempdir().unwrap());
        let utf16 =
            |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        let texts = [
            format!("\u{feff}{clean}"),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace("  ", "\u{a0}\t"),
            format!("// a\n/* b */{}// c", clean.replace("{\n", "{ /* } */ // }\n")),
        ];
        for bytes in texts.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        {
            write(folder.path(), &name.to_uppercase(), bytes);
            assert_eq!(
                spawned(&Templates::load(folder.path()).unwrap()),
                spawned(&Templates::load(sample(name)).unwrap())
            );
        }
    }
}

#[test]
fn a_folder_tree_is_read_without_its_litter() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a/Ünité.json", r#"{ "$schema": "x", "élite": { "parent": "base", } }"#);
    write(folder.path(), "z/deep/base.ron", r#"#![enable(implicit_some)] { "base": (components: { "Vitality": 3 }) }"#);
    write(folder.path(), "empty.json", "");
    write(folder.path(), "comments.ron", "// nothing yet\n");
    for litter in [
        ".a.json",
        "._a.json",
        "a.json~",
        "a.json.bak",
        "a.bak.json",
        "#a.json#",
        "~$a.json",
        ".git/a.json",
        "notes.txt",
        "a.sav",
    ] {
        write(folder.path(), litter, "not templates");
    }
    #[cfg(unix)]
    for (target, link) in [("gone", ".#a.json"), ("gone", "broken"), ("..", "a/up")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let set = Templates::load(folder.path()).unwrap();
    assert_eq!((set.names().collect::<Vec<_>>(), value(&set, "élite")), (vec!["élite", "base"], Vitality(3)));
}

#[test]
fn a_file_that_cannot_be_used_is_named() {
    let folder = tempfile::tempdir().unwrap();
    assert_error(Templates::load(folder.path().join("gone")), "gone: ");
    write(folder.path(), "a.txt", "{}");
    assert_error(Templates::load(folder.path().join("a.txt")), "a.txt: templates are JSON or RON");
    write(folder.path(), "a.json", b"{\n \"caf\xe9\": {} }");
    assert_error(Templates::load(folder.path()), "a.json:2:6: this is not UTF-8");
    write(folder.path(), "a.json", r#"{"unit": {}}"#);
    write(folder.path(), "b.json", r#"{"unit": {}}"#);
    assert_error(Templates::load(folder.path()), "b.json:1:2: template `unit`: it is also defined in");
}

#[test]
fn a_reload_reaches_heirs_and_mods_or_keeps_the_old_set() {
    let folder = tempfile::tempdir().unwrap();
    let base = |x: &str| {
        format!(
            r#"{{ "base": {{ "components": {{ "Site": {{ "x": {x}, "y": 1 }} }} }}, "heir": {{ "parent": "base" }} }}"#
        )
    };
    write(folder.path(), "game/a.json", base("1"));
    write(folder.path(), "mod.json", r#"{ "base": { "components": { "Site": { "y": 2 } } } }"#);
    let mut set = Templates::load(folder.path().join("game")).unwrap();
    set.overlay(folder.path().join("mod.json")).unwrap();
    assert!(!set.is_outdated());

    write(folder.path(), "game/a.json", base("oops"));
    assert!(set.is_outdated());
    assert_error(set.reload(), "found the word `oops`");
    assert_eq!((value(&set, "heir"), set.is_outdated()), (Site { x: 1.0, y: 2.0 }, false));

    write(folder.path(), "game/a.json", base("10"));
    write(folder.path(), "game/new.ron", r#"{ "new": (parent: Some("heir")) }"#);
    set.reload().unwrap();
    assert_eq!(value::<Site>(&set, "new"), Site { x: 10.0, y: 2.0 });
}

#[test]
fn files_that_are_wrong_from_the_start_can_be_watched() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Templates::unloaded(folder.path()).is_outdated(), "it has not been read, though it is empty");
    write(folder.path(), "a.jsonc", "{ oops");

    let mut set = Templates::unloaded(folder.path());
    assert!(set.is_outdated() && set.reload().is_err() && !set.is_outdated());
    write(folder.path(), "a.jsonc", r#"{ "mended": {} }"#);
    assert!(set.is_outdated() && set.reload().is_ok() && set.names().eq(["mended"]));
}

#[test]
fn built_in_files_make_one_set() {
    let files = |health| [("a.json", r#"{ "heir": { "parent": "base" } }"#), ("b.ron", health)];
    assert_eq!(
        value::<Vitality>(
            &Templates::parse_files(files(r#"{ "base": (components: { "Vitality": 3 }) }"#)).unwrap(),
            "heir"
        ),
        Vitality(3)
    );
    let error = Templates::parse_files(files(r#"{ "base": (components: { "Vitality": -3 }) }"#)).unwrap_err();
    assert!(error.mistakes().map(|mistake| mistake.file.as_deref()).eq([Some(Path::new("b.ron"))]));
}
