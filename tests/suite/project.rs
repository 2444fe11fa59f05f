//! Promises about the project's own files.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// From the ground up.
const LAYERS: [&str; 11] =
    ["base", "format", "identity", "storage", "view", "world", "builtin", "inspect", "save", "schedule", "template"];

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

#[test]
fn no_layer_imports_from_one_above_it() {
    for (height, layer) in LAYERS.iter().enumerate() {
        for file in files_under(&Path::new(ROOT).join("ecs-core/src").join(layer)) {
            let text = read(&file);
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            // So that `crate::` is the only way out of a layer.
            let depth = file.components().rev().take_while(|part| part.as_os_str() != *layer).count();
            let levels = depth - usize::from(file.ends_with("mod.rs"));
            let way_out = format!("use {}", "super::".repeat(levels + 1));
            assert!(code.clone().all(|line| !line.starts_with(&way_out)), "{} has `{way_out}`", file.display());
            for path in code.flat_map(|line| line.split("crate::").skip(1)) {
                let is_below = LAYERS[..=height].iter().any(|below| path.split([':', ')']).next() == Some(below));
                assert!(is_below, "{} names `crate::{path}`", file.display());
            }
        }
    }
}

#[test]
fn every_page_of_the_manual_is_tested_and_listed() {
    let pages = files_under(&Path::new(ROOT).join("docs"));
    for page in pages.iter().filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let name = page.file_name().unwrap().display();
        assert!(read("docs/doctests.rs").contains(&format!("\"{name}\"")), "{name} is not a doctest");
        assert!(read("README.md").contains(&format!("(docs/{name})")), "{name} is not in the README");
    }
}

#[test]
fn the_error_in_the_readme_is_a_real_one() {
    let (readme, real) = (read("README.md"), read("tests/ui/fail/bundle_lacks_requirement.stderr"));
    let shown = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(shown.starts_with("error") && shown.lines().all(|line| real.lines().any(|its| its == line)));
}
