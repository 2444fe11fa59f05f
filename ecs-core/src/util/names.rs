//! Shortens, escapes and numbers names, for error messages, charts and files.
//!
//! Those of types start as the text that `std::any::type_name` or `stringify!` gives. A short name need not be unique.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// The name of `T` without module paths: `Handle<Mesh>` for `game::Handle<game::art::Mesh>`.
pub(crate) fn short_name_of<T: ?Sized>() -> String {
    shorten(std::any::type_name::<T>())
}

/// Removes the module paths and the elided lifetimes from a full type name.
pub(crate) fn shorten(path: &str) -> String {
    let mut short = String::new();
    for (index, piece) in path.split("::").enumerate() {
        if index > 0 {
            // What came just before the `::` is a module, a function or `{{closure}}`.
            let in_segment = |c: char| c.is_alphanumeric() || "_{}#$".contains(c);
            short.truncate(short.trim_end_matches(in_segment).len());
        }
        short.push_str(piece);
    }
    short.replace("<'_>", "").replace("'_, ", "")
}

/// A type as the source spells it, without module paths and `'static`. The spaces are put in afresh, since `stringify!`
/// promises nothing about them.
pub(crate) fn tidy_type(source: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut dense = String::new();
    for piece in source.replace("'static", " ").replace("r#", "").split_whitespace() {
        if dense.ends_with(is_word) && piece.starts_with(is_word) {
            dense.push(' ');
        }
        dense.push_str(piece);
    }
    let short = shorten(&dense.replace("::<", "<")).replace("<,", "<").replace(",>", ">").replace("<>", "");
    short.replace(',', ", ").replace(", )", ",)").replace(';', "; ").replace('+', " + ").replace("->", " -> ")
}

/// `name` followed by the generic arguments of the type at `path`, if it has any.
pub(crate) fn with_arguments(name: &str, path: &str) -> String {
    let short = shorten(path);
    let arguments = short.strip_suffix('>').and(short.find('<'));
    format!("{name}{}", arguments.map_or("", |start| &short[start..]))
}

/// A copy of `name` that lasts as long as the process. Each distinct name is kept once.
pub(crate) fn intern(name: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if !kept.contains(name) {
        kept.insert(name.to_owned().leak());
    }
    kept.get(name).expect("it was inserted above")
}

/// Escapes a name, so that it can stand between quotes in a Mermaid chart.
pub(crate) fn mermaid_label(name: &str) -> String {
    name.replace('"', "#quot;").replace('<', "#lt;").replace('>', "#gt;")
}

/// Makes `name` distinct: `name` itself if no `earlier` one equals it, `name#2` if one does, and so on.
pub(crate) fn numbered<'a>(name: &str, earlier: impl Iterator<Item = &'a str>) -> String {
    match earlier.filter(|&other| other == name).count() {
        0 => name.to_owned(),
        repeats => format!("{name}#{}", repeats + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_removed_at_every_depth() {
        assert_eq!(shorten("a::b::Pair<a::Mesh, (u8, &mut c::Ünit)>"), "Pair<Mesh, (u8, &mut Ünit)>");
        assert_eq!(shorten("a::main::{{closure}}::Local"), "Local");
        assert_eq!(shorten("a::Body<'_>"), "Body");
    }

    #[test]
    fn a_type_is_tidied_alike_however_it_is_spaced() {
        for source in ["a::Pair<&'static str, [b::Mesh; 2],>", ":: a :: Pair :: < & 'static str ,\n[$crate::Mesh;2] >"]
        {
            assert_eq!(tidy_type(source), "Pair<&str, [Mesh; 2]>");
        }
        assert_eq!(tidy_type("Slot<(Box<dyn Any+Send>,)>"), "Slot<(Box<dyn Any + Send>,)>");
    }

    #[test]
    fn a_chosen_name_keeps_the_arguments() {
        assert_eq!(with_arguments("handle", "a::Handle<a::Mesh>"), "handle<Mesh>");
        assert_eq!(with_arguments("car", "a::Car"), "car");
    }
}
