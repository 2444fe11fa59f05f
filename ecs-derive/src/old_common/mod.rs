//! The helpers of the derives that do not use `common`.

pub(crate) mod checked;
pub(crate) mod generics;
pub(crate) mod identity;
pub(crate) mod library;
pub(crate) mod mistakes;
pub(crate) mod options;
pub(crate) mod saving;
pub(crate) mod sets;
