//! The parts of a fault's message: plain names for types, short quotations, and suggestions for a misspelled name.
//!
//! A file may hold anything, so text from one is [`clipped`] before it is quoted, and a very long name gets no
//! suggestion.

use serde::de::Expected;

/// The most characters of a file's text that a message quotes.
const LONGEST_QUOTE: usize = 80;

/// The most characters of a name for which [`nearest`] makes its comparisons, whose cost grows with the length.
const LONGEST_COMPARED: usize = 4 * LONGEST_QUOTE;

/// The most names that [`advice`] lists.
const MOST_LISTED: usize = 12;

/// What a visitor expects, without Rust's names for numbers where a person may not know them.
pub(crate) fn describe_expected(expected: &dyn Expected) -> String {
    let name = expected.to_string();
    // The width in a name such as `u8` or `f32`.
    let bits = name.get(1..).and_then(|bits| bits.parse::<u32>().ok()).filter(|bits| (8..=128).contains(bits));
    match (name.chars().next(), bits) {
        (Some('f'), Some(_)) => "a number".to_owned(),
        (Some('u'), Some(bits)) => format!("a whole number from 0 to {}", u128::MAX >> (128 - bits)),
        (Some('i'), Some(bits)) => {
            format!("a whole number from {} to {}", i128::MIN >> (128 - bits), i128::MAX >> (128 - bits))
        }
        _ => match name.as_str() {
            "usize" => "a whole number, 0 or more".to_owned(),
            "isize" => "a whole number".to_owned(),
            "a boolean" => "`true` or `false`".to_owned(),
            "a string" => "text in quotes".to_owned(),
            "a sequence" => "a list".to_owned(),
            _ => name,
        },
    }
}

/// As much of a file's text as belongs in a message: the first 80 characters, and `…` if there are more. Control
/// characters are escaped.
pub fn clipped(text: &str) -> String {
    let mut shown: String = text.chars().take(LONGEST_QUOTE).collect();
    if shown.len() < text.len() {
        shown.push('…');
    }
    shown.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// The name among the `known` ones that `given` is most likely a misspelling of, if any is close.
///
/// Case, `_`, `-` and spaces are ignored. Beyond that, a name may need one edit for every three characters, and at
/// most three. Of names that are equally close, it gives the one that sorts first.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = given.chars().count();
    if length > LONGEST_COMPARED {
        return None;
    }
    let max_edits = (length / 3).min(3);
    let simplify = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let given = simplify(given);
    let close_names = known.into_iter().filter_map(|name| {
        let candidate = simplify(name);
        // Lengths are cheaper to compare. The margin allows for separators, which `length` still counts.
        if candidate.chars().count().abs_diff(length) > 2 * max_edits + 2 {
            return None;
        }
        let edits = strsim::osa_distance(&given, &candidate);
        (edits <= max_edits).then_some((edits, name))
    });
    close_names.min().map(|(_, name)| name)
}

/// The end of a sentence about an unknown name, from its `;` on.
///
/// It suggests the [`nearest`] name, or else lists the `known` ones if there are 1 to 12. Otherwise it is empty.
pub fn advice<'a>(given: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match nearest(given, known.clone()) {
        Some(meant) if meant.to_lowercase() == given.to_lowercase() => {
            format!("; upper and lower case matter: did you mean `{meant}`?")
        }
        Some(meant) => format!("; did you mean `{meant}`?"),
        None => match &known.into_iter().take(MOST_LISTED + 1).collect::<Vec<_>>()[..] {
            [only] => format!("; there is only `{only}`"),
            names if (1..=MOST_LISTED).contains(&names.len()) => format!("; there are `{}`", names.join("`, `")),
            _ => String::new(),
        },
    }
}
