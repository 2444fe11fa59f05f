//! Something that is wrong in a template file or a text save, and where it is.

use std::fmt;
use std::path::PathBuf;

/// One mistake in a template file or a text save, with all that is known of where it is.
///
/// It prints as `file:line:column: template, component, field: message`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// `None` for a text that came from no file.
    pub file: Option<PathBuf>,
    /// The line, counted from 1.
    pub line: usize,
    /// The column, counted in characters from 1.
    pub column: usize,
    /// The template, followed by the children that lead to the mistake, each after a `/`.
    pub template: Option<String>,
    /// The component, or in a save, the resource.
    pub component: Option<String>,
    /// The path of the field, such as `size.x`.
    pub field: Option<String>,
    /// What is wrong, and the remedy.
    pub message: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => write!(f, "{}:{}:{}: ", file.display(), self.line, self.column)?,
            None => write!(f, "line {}, column {}: ", self.line, self.column)?,
        }
        let parts = [("template", &self.template), ("component", &self.component), ("field", &self.field)];
        let known: Vec<_> =
            parts.iter().filter_map(|(kind, name)| Some(format!("{kind} `{}`", name.as_ref()?))).collect();
        if !known.is_empty() {
            write!(f, "{}: ", known.join(", "))?;
        }
        f.write_str(&self.message)
    }
}
