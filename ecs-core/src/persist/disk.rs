//! Replacing a file so that a crash leaves the old one or the new.
//!
//! The bytes go to a temporary file in the same folder, which is synced and then renamed over the old one.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A symbolic link stays a link, and the file behind it is replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let (temporary, file) = create_temporary(folder)?;
    if let Err(error) = write_and_sync(file, bytes, &path).and_then(|()| fs::rename(&temporary, &path)) {
        _ = fs::remove_file(&temporary);
        return Err(error);
    }
    // Syncing the folder makes the rename durable. Not every system can, and the file is complete either way.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// A new file, which no other thread or process is writing.
fn create_temporary(folder: &Path) -> io::Result<(PathBuf, File)> {
    let mut number = 0_u32;
    loop {
        let path = folder.join(format!(".save-{number}.tmp"));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            outcome => return outcome.map(|file| (path, file)),
        }
    }
}

/// Also gives `file` the permissions of the `old` one, if there is one.
fn write_and_sync(mut file: File, bytes: &[u8], old: &Path) -> io::Result<()> {
    if let Ok(old) = fs::metadata(old) {
        _ = file.set_permissions(old.permissions());
    }
    file.write_all(bytes)?;
    file.sync_all()
}
