//! Numbers stay text until their type is known, so that none is rounded twice.
//!
//! [`normalise`] gives every number the spelling of `Kind::Number`, which the `read_` functions take and the `spell_`
//! functions give. A float that is spelled and read again keeps every bit.

use std::str::FromStr;

/// Defines how each type of float spells a NaN, and how it is read. Its bits take `$digits` hexadecimal digits.
macro_rules! floats {
    ($($Float:ident $Bits:ident $digits:literal $spell_nan:ident $read:ident;)*) => {$(
        fn $spell_nan(value: $Float) -> String {
            if value.to_bits() == $Float::NAN.to_bits() {
                "NaN".to_owned()
            } else if value.to_bits() == (-$Float::NAN).to_bits() {
                "-NaN".to_owned()
            } else {
                format!("NaN_{:01$x}", value.to_bits(), $digits)
            }
        }

        /// The nearest float, or `None` if the number is too large for the type.
        pub(crate) fn $read(text: &str) -> Option<$Float> {
            match text.strip_prefix("NaN_") {
                Some(bits) if bits.len() == $digits => $Bits::from_str_radix(bits, 16).ok().map($Float::from_bits),
                Some(_) => Some($Float::NAN),
                None => text.parse::<$Float>().ok().filter(|value| value.is_finite() || !is_finite(text)),
            }
        }
    )*};
}

floats! {
    f32 u32 8 spell_nan_f32 read_f32;
    f64 u64 16 spell_nan_f64 read_f64;
}

pub(crate) fn spell_f64(value: f64) -> String {
    if value.is_nan() { spell_nan_f64(value) } else { format!("{value:?}") }
}

pub(crate) fn spell_f32(value: f32) -> String {
    if value.is_nan() {
        return spell_nan_f32(value);
    }
    let shortest = format!("{value:?}");
    // Under `flatten`, serde reads it as an `f64` first, and that rounds a rare few the other way.
    if shortest.parse::<f64>().is_ok_and(|wide| wide as f32 == value) { shortest } else { spell_f64(value.into()) }
}

/// Whether it spells a NaN with the bits of an `f32`.
pub(crate) fn is_f32_nan(number: &str) -> bool {
    number.strip_prefix("NaN_").is_some_and(|bits| bits.len() == 8)
}

/// Whether it is neither `inf` nor a `NaN`.
pub(crate) fn is_finite(number: &str) -> bool {
    !number.contains(['i', 'N'])
}

/// Reads the text of a [`Kind::Number`](crate::Kind::Number) as an integer, without rounding.
///
/// `50`, `50.0` and `5e1` all give 50. `None` if the number is not whole, or does not fit `T`.
pub fn read_whole<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok().or_else(|| {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format!("{whole}{fraction}");
        let significant = digits.trim_end_matches('0');
        if significant.trim_start_matches('-').is_empty() {
            return "0".parse().ok();
        }
        let zeros = i64::from(exponent.parse::<i32>().ok()?) + whole.len() as i64 - significant.len() as i64;
        // With fewer zeros it has a fraction, and with more it fits no integer type.
        if !(0..40).contains(&zeros) {
            return None;
        }
        format!("{significant}{}", "0".repeat(zeros as usize)).parse().ok()
    })
}

/// A number as JSON would spell it, from any spelling that RON or a person uses.
pub(crate) fn normalise(word: &str) -> Option<String> {
    if is_normal(word) {
        return Some(word.to_owned());
    }
    let (sign, body) = match word.strip_prefix('-') {
        Some(body) => ("-", body),
        None => ("", word.strip_prefix('+').unwrap_or(word)),
    };
    if let Some(bits) = word.strip_prefix("NaN_") {
        return ([8, 16].contains(&bits.len()) && bits.bytes().all(|c| c.is_ascii_hexdigit())).then(|| word.to_owned());
    }
    if !body.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '.' | 'i' | 'I' | 'N')) {
        return None;
    }
    let radix = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|(prefix, _)| body.starts_with(prefix));
    let suffixes = ["u8", "u16", "u32", "u64", "u128", "i8", "i16", "i32", "i64", "i128", "f32", "f64"];
    // After a radix there are no float suffixes: `f32` and `f64` are hexadecimal digits.
    let suffixes = &suffixes[..if radix.is_some() { 10 } else { 12 }];
    let body = suffixes.iter().find_map(|suffix| body.strip_suffix(suffix)).unwrap_or(body);
    match body {
        "inf" | "Infinity" => return Some(format!("{sign}inf")),
        "NaN" => return Some(format!("{sign}NaN")),
        _ if !body.starts_with(|c: char| c.is_ascii_digit() || c == '.') => return None,
        _ => {}
    }
    let body = body.replace('_', "").to_ascii_lowercase();
    if let Some((prefix, radix)) = radix {
        return u128::from_str_radix(&body[prefix.len()..], radix).ok().map(|value| format!("{sign}{value}"));
    }
    normalise_decimal(sign, &body)
}

/// Whether it is a decimal number with no exponent and nothing to tidy, as nearly all are.
fn is_normal(word: &str) -> bool {
    let are_digits = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit());
    let body = word.strip_prefix('-').unwrap_or(word);
    let (whole, fraction) = body.split_once('.').unwrap_or((body, "0"));
    are_digits(whole) && are_digits(fraction) && (whole.len() == 1 || !whole.starts_with('0'))
}

/// Removes leading zeros, and puts a digit on each side of the point. `None` if `body` is no decimal number.
fn normalise_decimal(sign: &str, body: &str) -> Option<String> {
    body.parse::<f64>().ok()?;
    let (mantissa, exponent) = body.split_at(body.find('e').unwrap_or(body.len()));
    let mantissa = mantissa.trim_start_matches('0');
    let before = if mantissa.is_empty() || mantissa.starts_with('.') { "0" } else { "" };
    let after = if mantissa.ends_with('.') { "0" } else { "" };
    Some(format!("{sign}{before}{mantissa}{after}{exponent}"))
}
