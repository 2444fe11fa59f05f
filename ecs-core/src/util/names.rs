//! Shortens type names for error messages, charts and files.
//!
//! These functions work on the text that `std::any::type_name` gives. A short name need not be unique.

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
            let in_segment = |c: char| c.is_alphanumeric() || "_{}#".contains(c);
            short.truncate(short.trim_end_matches(in_segment).len());
        }
        short.push_str(piece);
    }
    short.replace("<'_>", "").replace("'_, ", "")
}

/// `name` followed by the generic arguments of the type at `path`, if it has any.
pub(crate) fn with_arguments(name: &str, path: &str) -> String {
    let short = shorten(path);
    let arguments = short.strip_suffix('>').and(short.find('<'));
    format!("{name}{}", arguments.map_or("", |start| &short[start..]))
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
    fn a_chosen_name_keeps_the_arguments() {
        assert_eq!(with_arguments("handle", "a::Handle<a::Mesh>"), "handle<Mesh>");
        assert_eq!(with_arguments("car", "a::Car"), "car");
    }
}
