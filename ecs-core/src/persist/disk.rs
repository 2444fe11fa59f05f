//! Replacing a file so that a crash leaves the old one or the new.
//!
//! The bytes go to a temporary file in the same folder, which is synced and then renamed over the old one. Its writer
//! holds a lock on it, which ends with the process. So a temporary file that can be locked was left by a crash, and the
//! next save removes it.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// The name of a temporary file is a number between these two.
const PREFIX: &str = ".save-";
const SUFFIX: &str = ".tmp";

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// The file that is to replace another. Dropping it leaves that one as it was.
pub(super) struct Replacement {
    pub(super) file: File,
    temporary: PathBuf,
    target: PathBuf,
}

impl Replacement {
    /// An empty replacement for `path`, with the permissions of any file that is there.
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let target = follow_links(path)?;
        let permissions = fs::metadata(&target).ok().map(|old| old.permissions());
        // A rename asks only for the right to change the folder.
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        if target.is_file() {
            File::options().write(true).open(&target)?;
        }
        if !folder_of(&target).try_exists()? {
            return Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"));
        }
        remove_leftovers(folder_of(&target));
        let (temporary, file) = create_temporary(folder_of(&target))?;
        if let Some(permissions) = permissions {
            _ = file.set_permissions(permissions);
        }
        Ok(Self { file, temporary, target })
    }

    /// Puts it in the place of the old file.
    pub(super) fn commit(self) -> io::Result<()> {
        self.file.sync_all()?;
        fs::rename(&self.temporary, &self.target)?;
        // Syncing the folder makes the rename durable. Not every system can, and the file is complete either way.
        _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        // After a commit nothing has this name.
        _ = fs::remove_file(&self.temporary);
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `path` leads to, which need not exist. So a symbolic link stays a link.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// A new, locked file. No name is ever used twice, so removing a leftover cannot hit another save's file.
fn create_temporary(folder: &Path) -> io::Result<(PathBuf, File)> {
    loop {
        let path = folder.join(format!("{PREFIX}{}{SUFFIX}", RandomState::new().hash_one(std::process::id())));
        let file = File::create_new(&path)?;
        // Before it was locked, another save may have taken it for a leftover. Where there are no locks, none does.
        if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) && path.exists() {
            return Ok((path, file));
        }
    }
}

/// Removes the temporary files that nobody is writing. One that cannot be removed does not stop a save.
fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let number = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
        if number.is_some_and(|number| number.parse::<u64>().is_ok())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            _ = fs::remove_file(entry.path());
        }
    }
}
