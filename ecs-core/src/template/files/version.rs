//! The version of a template file's format, which a file may state as `"$format": 2`.
//!
//! Version 2 adds only the exact spellings, such as `{"$entity": "@gun"}`. In a file that states no version they are
//! ordinary objects, as they have always been.

use ecs_format::{Entry, Fault, Kind, Node, clipped, read_whole};

pub(super) const VERSION_KEY: &str = "$format";
pub(super) const NEWEST_VERSION: u32 = 2;

/// The number, if the entry states a version. With any other value it is a template of that name.
pub(super) fn format_version((key, value): &Entry) -> Option<&str> {
    match &value.kind {
        Kind::Number(number) if key.word() == Some(VERSION_KEY) => Some(number),
        _ => None,
    }
}

/// The tree of a file, read as its version says. `None` if the program does not have that version.
pub(super) fn apply_version(mut file: Node, faults: &mut Vec<Fault>) -> Option<Node> {
    let stated = file.entries().into_iter().flatten().find_map(|entry| Some((format_version(entry)?, entry.1.place)));
    let Some((number, place)) = stated else { return Some(file) };
    match read_whole(number) {
        Some(1) => {}
        Some(NEWEST_VERSION) => file.resolve_exact_spellings(),
        _ => {
            let number = clipped(number);
            let message = format!("the file has format {number}, and this program reads formats 1 to {NEWEST_VERSION}");
            faults.push(Fault::new(message).at(place));
            return None;
        }
    }
    Some(file)
}

/// Adds to a fault of reading `layers` that their file must state its version, if that may be the cause.
pub(super) fn hint_at_version(fault: &mut Fault, layers: &[&Node]) {
    if let Some(key) = layers.iter().find_map(|layer| layer.find_unresolved_spelling()).and_then(Node::word) {
        fault.message +=
            &format!(" (`{key}` states a type only in a file that has `\"{VERSION_KEY}\": {NEWEST_VERSION}`)");
    }
}
