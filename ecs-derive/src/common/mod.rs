//! What several macros share. Nothing here imports from the folder of a macro.

pub(crate) mod checked;
pub(crate) mod docs;
pub(crate) mod errors;
pub(crate) mod expect;
pub(crate) mod fields;
pub(crate) mod generics;
pub(crate) mod library;
pub(crate) mod lints;
pub(crate) mod named_type;
pub(crate) mod options;
pub(crate) mod other_libraries;
pub(crate) mod save_options;
pub(crate) mod skipped_fields;
pub(crate) mod stage_name;
pub(crate) mod substitute;
pub(crate) mod text;
pub(crate) mod thread_safety;
pub(crate) mod type_key;
pub(crate) mod type_lists;
