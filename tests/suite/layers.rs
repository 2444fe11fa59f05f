//! The library's imports point down its layers, and go round in no circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::project::files_under;

/// From the ground up.
const LAYERS: &[&[&str]] = &[
    &["util"],
    &["entity"],
    &["error"],
    &["component"],
    &["check"],
    &["storage"],
    &["query"],
    &["derived"],
    &["world"],
    &["system"],
    &["builtin"],
    &["schedule"],
    &["inspect", "persist", "template"],
    &["reflect"],
    &["macro_support"],
];

/// The only files that may import each other: a component is a bundle, a bundle lists components' descriptions, and a
/// description names other components. The trait solver's sets and answers are recursive in the same way.
const MUTUALLY_RECURSIVE: &[&str] = &[
    "component::bundle",
    "component::declaration",
    "component::info",
    "component::type_set::answer",
    "component::type_set::set",
    "component::type_set::type_hash",
    "component::type_set::verdict",
];

type Module = Vec<String>;

fn source() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("ecs-core/src")
}

/// Each module in a folder, with its code less the comments and unit tests.
fn modules() -> BTreeMap<Module, String> {
    let files = files_under(&source()).into_iter().filter(|file| file.extension().is_some_and(|it| it == "rs"));
    let modules = files.filter(|file| !file.ends_with("lib.rs")).map(|file| {
        let path = file.strip_prefix(source()).unwrap().with_extension("");
        let module = path.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect();
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        (module, lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))
    });
    modules.collect()
}

/// The modules that `code`, which is in `own`, names by a path.
fn named_in(own: &Module, code: &str, all: &BTreeMap<Module, String>) -> BTreeSet<Module> {
    let mut named = BTreeSet::new();
    // Rustfmt keeps a brace next to its path, and a group of several modules would hide them from this test.
    assert!(!code.contains("use crate::{") || own[0] == "macro_support", "{own:?} imports through the root");
    for path in code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':') {
        let parts: Vec<_> = path.split("::").map(str::to_owned).collect();
        let ups = parts.iter().take_while(|part| *part == "super").count();
        let mut module = match parts[0].as_str() {
            "crate" => parts[1..].to_vec(),
            "super" => [&own[..own.len() - ups], &parts[ups..]].concat(),
            _ => continue,
        };
        // `pub(super)`, `pub(in crate::world)` and `crate = crate` name no item.
        if own.starts_with(&module) {
            continue;
        }
        while !module.is_empty() && !all.contains_key(&module) {
            module.pop();
        }
        assert!(!module.is_empty() || own[0] == "macro_support", "{own:?} names `{path}` through the root");
        named.extend((!module.is_empty()).then_some(module));
    }
    named
}

/// Each module, with one that it names.
fn imports() -> Vec<(Module, Module)> {
    let all = modules();
    // The public `query` module only re-exports the iterators of links, families and indexes.
    let importing = all.iter().filter(|(module, _)| module[..] != ["query"]);
    importing.flat_map(|(own, code)| named_in(own, code, &all).into_iter().map(|other| (own.clone(), other))).collect()
}

/// The modules and folders that are on a circle among their siblings, at any depth.
fn on_circles(imports: &[(Module, Module)]) -> BTreeSet<String> {
    let mut edges = BTreeSet::new();
    for (from, to) in imports {
        let depth = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let sibling = |module: &Module| module[..module.len().min(depth + 1)].join("::");
        edges.insert((sibling(from), sibling(to)));
    }
    // What nothing leads to, or what leads to nothing, is on no circle.
    loop {
        let (sources, targets): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(from, to)| from != to && targets.contains(from) && sources.contains(to));
        if edges.len() == before {
            return sources;
        }
    }
}

#[test]
fn no_layer_imports_from_one_above_or_beside_it() {
    let height =
        |module: &Module| LAYERS.iter().position(|layer| layer.contains(&&*module[0])).expect("it has a layer");
    let imports = imports();
    assert!(imports.len() > 500);
    for (from, to) in imports {
        assert!(from[0] == to[0] || height(&from) > height(&to), "{from:?} names {to:?}");
    }
}

#[test]
fn no_folders_or_files_import_each_other_in_a_circle() {
    assert_eq!(Vec::from_iter(on_circles(&imports())), MUTUALLY_RECURSIVE);
}

#[test]
fn a_circle_between_nested_folders_is_found() {
    let import = |from: &str, to: &str| [from, to].map(|path| path.split('/').map(str::to_owned).collect()).into();
    let imports = [import("a/x/one", "a/y/two"), import("a/y/three", "a/x/four"), import("a/z", "a/x/one")];
    assert_eq!(Vec::from_iter(on_circles(&imports)), ["a::x", "a::y"]);
}

#[test]
fn saves_templates_and_inspection_reach_no_storage_but_through_the_world() {
    for (from, to) in imports().into_iter().filter(|(from, _)| LAYERS[12..14].concat().contains(&&*from[0])) {
        let is_inside = to[0] == "storage" || to[0] == "query" || to[..] == ["world", "cell"];
        // A `Matcher` is public, and an archetype makes one.
        assert!(!is_inside && (to[0] != "derived" || to.last().unwrap() == "matcher"), "{from:?} names {to:?}");
    }
}

#[test]
fn no_field_of_the_world_is_visible_outside_its_folder() {
    let state = fs::read_to_string(source().join("world/state.rs")).unwrap();
    let fields = state.split_once("pub struct World {").unwrap().1.split_once("\n}").unwrap().0;
    assert!(fields.contains("storage") && !fields.contains("pub ") && !fields.contains("pub(crate)"), "{fields}");
}
