//! The formats that files come in. A file's extension alone decides its format.

use std::path::Path;

/// How a file is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// JSON, which may have comments and trailing commas. The extensions are `.json` and `.jsonc`.
    Json,
    /// Rusty Object Notation. The extension is `.ron`.
    Ron,
    /// Fast, and guarded by a checksum; for saves only. The extensions are `.bin`, `.sav` and `.save`.
    Binary,
}

impl Format {
    /// The format that the path's extension stands for, in upper or lower case.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "json" | "jsonc" => Some(Self::Json),
            "ron" => Some(Self::Ron),
            "bin" | "sav" | "save" => Some(Self::Binary),
            _ => None,
        }
    }
}
