//! Formats tokens and names as text, for error messages and for the names that the library shows.

use quote::ToTokens;

/// Tokens as a person would type them: `Vec<u8>`, not `Vec < u8 >`. Raw identifiers lose their `r#`.
pub(crate) fn to_text(tokens: impl ToTokens) -> String {
    const SPACING_FIXES: [(&str, &str); 8] =
        [(" <", "<"), ("< ", "<"), (" >", ">"), (" ,", ","), (" ;", ";"), (" ::", "::"), (":: ", "::"), ("& ", "&")];

    let text = tokens.into_token_stream().to_string();
    // Most inputs are one word. Macros are built without optimisation, so skipping the replacements saves build time.
    let is_one_word = !text.bytes().any(|byte| matches!(byte, b' ' | b'\n' | b'#'));
    if is_one_word {
        return text;
    }
    let mut text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for (spaced, fixed) in SPACING_FIXES {
        text = text.replace(spaced, fixed);
    }
    text.replace("r#", "")
}

/// The names as a phrase: "`a`, `b` and `c`".
pub(crate) fn quoted_list(names: &[&str]) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => format!("`{}` and `{last}`", others.join("`, `")),
        _ => format!("`{}`", names.concat()),
    }
}
