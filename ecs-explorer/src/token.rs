//! The secret in the explorer's address.
//!
//! It is kept in a file that only its owner can read, so that an open page finds the game again after a restart.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

const DIGITS: usize = 32;

/// 128 random bits, as hexadecimal digits.
pub(crate) fn random() -> io::Result<String> {
    let mut bytes = [0; DIGITS / 2];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(format!("cannot make a random token: {error}")))?;
    Ok(format!("{:0DIGITS$x}", u128::from_le_bytes(bytes)))
}

/// The token in the file, or else a new one, which it tries to keep there.
pub(crate) fn kept_in(path: &Path) -> io::Result<String> {
    let kept = fs::read_to_string(path).ok();
    match kept.as_deref().map(str::trim) {
        Some(token) if is_token(token) && is_private(path) => return Ok(token.to_owned()),
        // Others may have read it.
        Some(token) if is_token(token) || token.is_empty() => _ = fs::remove_file(path),
        _ => {}
    }
    let token = random()?;
    // In a folder that cannot be written, or where another file has the name, the token lasts for this run alone.
    _ = create_private(path).and_then(|mut file| file.write_all(token.as_bytes()));
    Ok(token)
}

/// Compares in a time that does not tell how much of a guess is right.
pub(crate) fn is_same(token: &str, given: &str) -> bool {
    let difference = token.bytes().zip(given.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b));
    token.len() == given.len() && difference == 0
}

fn is_token(text: &str) -> bool {
    text.len() == DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

#[cfg(unix)]
fn is_private(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o077 == 0)
}

/// Elsewhere a file is as private as its folder.
#[cfg(not(unix))]
fn is_private(_: &Path) -> bool {
    true
}

fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}
