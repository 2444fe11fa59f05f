//! Finds and reads the files of a set or a mod.
//!
//! Listing and reading are separate steps, so that two listings can be compared to notice a change. A listing's order
//! is the same on every machine.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ecs_format::{Format, TextFile};
use walkdir::WalkDir;

use crate::error::kinds::Error;

const MAX_BYTES: u64 = 64 << 20;

/// The texts of one `load`, `parse` or `overlay`.
pub(super) struct FileGroup {
    /// The file or folder to read again on a reload. `None` for texts in memory.
    pub(super) root: Option<PathBuf>,
    /// Each text, with the path that its mistakes name.
    pub(super) files: Vec<(Option<PathBuf>, TextFile)>,
}

/// A file as it was when it was listed, so that a change can be noticed.
#[derive(Clone, PartialEq)]
pub(super) struct FileStatus {
    path: PathBuf,
    len: u64,
    modified: Option<SystemTime>,
}

fn io_error_at(path: Option<&Path>, kind: ErrorKind, message: &str) -> Error {
    Error::io(path, &io::Error::new(kind, message))
}

fn too_large(path: Option<&Path>) -> Error {
    io_error_at(
        path,
        ErrorKind::FileTooLarge,
        &format!("a template file can have at most {} MiB; split it", MAX_BYTES >> 20),
    )
}

pub(super) fn text_only(format: Option<Format>, path: Option<&Path>) -> Result<Format, Error> {
    let message = "templates are JSON or RON, in files that end in `.json` or `.ron`";
    format.filter(|&format| format != Format::Binary).ok_or_else(|| io_error_at(path, ErrorKind::InvalidInput, message))
}

/// Whether it is hidden, or named like the backups that editors and version control leave.
fn is_hidden_or_backup(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    stem.starts_with(['.', '#', '~'])
        || [".bak", ".backup", ".old", ".orig", ".tmp", "~"].iter().any(|end| stem.ends_with(end))
}

fn has_text_extension(path: &Path) -> bool {
    text_only(Format::of_path(path), None).is_ok()
}

/// The file at `root`, or the template files under it, sorted by name within each folder.
pub(super) fn list(root: &Path) -> Result<Vec<FileStatus>, Error> {
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden_or_backup(entry.path())) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                check_walk_error(&error, root)?;
                continue;
            }
        };
        let is_root = entry.depth() == 0;
        if entry.file_type().is_file() && (is_root || has_text_extension(entry.path())) {
            let metadata = fs::metadata(entry.path()).map_err(|error| Error::io(Some(entry.path()), &error))?;
            files.push(FileStatus { path: entry.into_path(), len: metadata.len(), modified: metadata.modified().ok() });
        } else if is_root && !entry.file_type().is_dir() {
            return Err(io_error_at(Some(root), ErrorKind::InvalidInput, "this is neither a file nor a folder"));
        }
    }
    Ok(files)
}

/// Passes an error on, unless it can hide no template file.
fn check_walk_error(error: &walkdir::Error, root: &Path) -> Result<(), Error> {
    // The only error with no I/O cause is a loop of symbolic links, which leads to no new file.
    let Some(cause) = error.io_error() else { return Ok(()) };
    let path = error.path().unwrap_or(root);
    let is_missing_other_file = cause.kind() == ErrorKind::NotFound && !has_text_extension(path);
    if error.depth() > 0 && (is_hidden_or_backup(path) || is_missing_other_file) {
        return Ok(());
    }
    Err(Error::io(Some(path), cause))
}

impl FileGroup {
    /// Texts in memory, each with its format and any name that it has.
    pub(super) fn of_texts<'a>(
        texts: impl IntoIterator<Item = (Option<&'a Path>, &'a str, Option<Format>)>,
    ) -> Result<Self, Error> {
        let mut files = Vec::new();
        for (path, text, format) in texts {
            if text.len() as u64 > MAX_BYTES {
                return Err(too_large(path));
            }
            files.push((path.map(Path::to_owned), TextFile::decode(text.as_bytes(), text_only(format, path)?)));
        }
        Ok(Self { root: None, files })
    }

    /// Reads the files that were listed under `root`. The error names every one that cannot be read.
    pub(super) fn read(root: &Path, listed: &[FileStatus]) -> Result<Self, Error> {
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

fn read_file(FileStatus { path, len, .. }: &FileStatus) -> Result<TextFile, Error> {
    let format = text_only(Format::of_path(path), Some(path))?;
    if *len > MAX_BYTES {
        return Err(too_large(Some(path)));
    }
    // It may have grown since it was listed.
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    read.map_err(|error| Error::io(Some(path), &error))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(too_large(Some(path)));
    }
    Ok(TextFile::decode(&bytes, format))
}
