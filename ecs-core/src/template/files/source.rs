//! Finds and reads the files of a set or a mod.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ecs_format::{Format, TextFile};
use walkdir::WalkDir;

use crate::error::kinds::Error;

const MAX_BYTES: u64 = 64 << 20;

/// One `load`, `parse` or `overlay`.
pub(super) struct Source {
    pub(super) root: Option<PathBuf>,
    pub(super) files: Vec<(Option<PathBuf>, TextFile)>,
}

/// A file as it was when it was listed, so that a change can be noticed.
#[derive(Clone, PartialEq)]
pub(super) struct Listed {
    path: PathBuf,
    len: u64,
    modified: Option<SystemTime>,
}

fn refusal(path: Option<&Path>, kind: ErrorKind, message: &str) -> Error {
    Error::io(path, &io::Error::new(kind, message))
}

fn too_large(path: Option<&Path>) -> Error {
    refusal(
        path,
        ErrorKind::FileTooLarge,
        &format!("a template file can have at most {} MiB; split it", MAX_BYTES >> 20),
    )
}

pub(super) fn text_only(format: Option<Format>, path: Option<&Path>) -> Result<Format, Error> {
    let message = "templates are JSON or RON, in files that end in `.json` or `.ron`";
    format.filter(|&format| format != Format::Binary).ok_or_else(|| refusal(path, ErrorKind::InvalidInput, message))
}

/// What editors, version control and file managers leave beside real files.
fn is_litter(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    stem.starts_with(['.', '#', '~'])
        || [".bak", ".backup", ".old", ".orig", ".tmp", "~"].iter().any(|end| stem.ends_with(end))
}

/// The file at `root`, or the template files under it, in an order that is the same on every machine.
pub(super) fn list(root: &Path) -> Result<Vec<Listed>, Error> {
    let is_text = |path: &Path| text_only(Format::of_path(path), None).is_ok();
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && (entry.depth() == 0 || is_text(entry.path())) => {
                let about = fs::metadata(entry.path()).map_err(|error| Error::io(Some(entry.path()), &error))?;
                files.push(Listed { path: entry.into_path(), len: about.len(), modified: about.modified().ok() });
            }
            Ok(entry) if entry.depth() == 0 && !entry.file_type().is_dir() => {
                return Err(refusal(Some(root), ErrorKind::InvalidInput, "this is neither a file nor a folder"));
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root);
                // A link that leads round in a circle leads to nothing new.
                if let Some(cause) = error.io_error()
                    && (error.depth() == 0
                        || !(is_litter(path) || cause.kind() == ErrorKind::NotFound && !is_text(path)))
                {
                    return Err(Error::io(Some(path), cause));
                }
            }
        }
    }
    Ok(files)
}

impl Source {
    /// Texts in memory, each with its format and any name that it has.
    pub(super) fn of_texts<'a>(
        texts: impl IntoIterator<Item = (Option<&'a Path>, &'a str, Option<Format>)>,
    ) -> Result<Self, Error> {
        let files = texts.into_iter().map(|(path, text, format)| match text.len() as u64 {
            0..=MAX_BYTES => {
                Ok((path.map(Path::to_owned), TextFile::decode(text.as_bytes(), text_only(format, path)?)))
            }
            _ => Err(too_large(path)),
        });
        Ok(Self { root: None, files: files.collect::<Result<_, _>>()? })
    }

    pub(super) fn read(root: &Path, listed: &[Listed]) -> Result<Self, Error> {
        let (mut files, mut errors) = (Vec::new(), Vec::new());
        for file in listed {
            match read_file(file) {
                Ok(text) => files.push((Some(file.path.clone()), text)),
                Err(error) => errors.push(error),
            }
        }
        Error::report(errors).map(|()| Self { root: Some(root.to_owned()), files })
    }
}

fn read_file(Listed { path, len, .. }: &Listed) -> Result<TextFile, Error> {
    let (format, mut bytes) = (text_only(Format::of_path(path), Some(path))?, Vec::new());
    if *len <= MAX_BYTES {
        let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        read.map_err(|error| Error::io(Some(path), &error))?;
    }
    if (bytes.len() as u64).max(*len) > MAX_BYTES {
        Err(too_large(Some(path)))
    } else {
        Ok(TextFile::decode(&bytes, format))
    }
}
