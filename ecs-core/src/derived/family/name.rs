//! How a snapshot or a save knows a family, whenever and in whatever order the program starts to track it.

use super::matcher::Matcher;
use crate::component::info::ComponentInfo;

#[derive(Clone)]
pub(crate) struct FamilyName {
    /// A derived family's module and name, or what a run-time one asks for.
    pub(crate) current: String,
    /// A derived family's name alone, or a run-time one's lists as they were given. An inspection shows this, and save
    /// format 1 goes by it.
    pub(crate) short: String,
}

impl FamilyName {
    pub(super) fn derived(name: String, module: &str) -> Self {
        Self { current: format!("{module}::{name}"), short: name }
    }

    /// Such as `all(Health) none(Wreck) filter(Health)`. It does not depend on the order of the matcher's calls.
    pub(crate) fn of_matcher(matcher: &Matcher) -> Self {
        let names = |list: &[&'static ComponentInfo]| list.iter().map(|info| info.name()).collect::<Vec<_>>();
        let lists = matcher.lists().map(names);
        let further_any = matcher.further_any.iter().map(|any| ("any", names(any)));
        let mut parts = Vec::new();
        for (word, mut names) in ["all", "any", "none", "filter"].into_iter().zip(lists.clone()).chain(further_any) {
            names.sort_unstable();
            names.dedup();
            if !names.is_empty() || word == "all" {
                parts.push(format!("{word}({})", names.join(", ")));
            }
        }
        let [all, any, none, reads] = lists.map(|names| names.join(", "));
        let filters = matcher.filter_count();
        Self {
            current: parts.join(" "),
            short: format!(
                "Matcher {{ all: [{all}], any: [{any}], none: [{none}], reads: [{reads}], filters: {filters} }}"
            ),
        }
    }
}
