//! Promises about the project's own files.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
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
