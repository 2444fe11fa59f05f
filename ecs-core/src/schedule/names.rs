//! Finds the system that a user means by a name.

use crate::error::kinds::Error;

/// The index of the one system that has this name, alone or after its module. Each of `systems` is a name and a module.
/// `setting` is the call that an error names.
pub(super) fn find_named<'a>(
    systems: impl Iterator<Item = (&'a str, &'a str)>,
    wanted: &str,
    setting: &'static str,
) -> Result<usize, Error> {
    let (mut found, mut paths, mut names) = (None, Vec::new(), Vec::new());
    for (index, (name, module)) in systems.enumerate() {
        names.push(name);
        let is_path = wanted.strip_suffix(name).and_then(|rest| rest.strip_suffix("::")) == Some(module);
        if wanted == name || is_path {
            found = Some(index);
            paths.push(format!("{module}::{name}"));
        }
    }
    let reason = match found {
        Some(index) if paths.len() == 1 => return Ok(index),
        Some(_) => format!("several systems are named `{wanted}`; write one of `{}`", paths.join("`, `")),
        None if names.is_empty() || names.len() > MAX_LISTED => {
            format!("the schedule has no system `{wanted}`; `systems()` lists its names")
        }
        None => format!("the schedule has no system `{wanted}`, only `{}`", names.join("`, `")),
    };
    Err(Error::InvalidSetting { setting, reason })
}

const MAX_LISTED: usize = 12;
