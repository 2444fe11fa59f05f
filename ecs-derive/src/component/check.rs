//! Reports the errors that show in a component's syntax.
//!
//! A rule with an error is removed from the component, so that the compiler's checks do not report it again. Types are
//! compared as text, since a macro cannot resolve them.

use syn::Type;

use super::parse::Component;
use crate::common::errors::Errors;
use crate::common::text::to_text;

pub(super) fn check(component: &mut Component<'_>, errors: &mut Errors) {
    component.save_options.check(errors);

    let mut rules = RuleChecker { component: to_text(&component.input.ident), accepted: Vec::new() };
    component.required.retain(|requirement| rules.accept(&requirement.ty, "required", errors));
    component.excluded.retain(|ty| rules.accept(ty, "excludes", errors));
}

/// One type in a `#[required]` or an `#[excludes]`.
#[derive(PartialEq)]
struct Rule {
    type_name: String,
    attribute: &'static str,
}

/// Compares each rule with the component's name and with the rules before it.
struct RuleChecker {
    component: String,
    accepted: Vec<Rule>,
}

impl RuleChecker {
    /// Whether to keep the rule. If not, an error has been added.
    fn accept(&mut self, ty: &Type, attribute: &'static str, errors: &mut Errors) -> bool {
        let rule = Rule { type_name: to_text(ty), attribute };
        if let Some(message) = self.find_error(&rule) {
            errors.add(ty, message);
            return false;
        }
        self.accepted.push(rule);
        true
    }

    fn find_error(&self, rule: &Rule) -> Option<String> {
        let component = &self.component;
        let Rule { type_name, attribute } = rule;
        if type_name == component || type_name == "Self" {
            return Some(format!("`{component}` names itself in `#[{attribute}]`; remove it"));
        }
        if self.accepted.contains(rule) {
            return Some(format!("`{type_name}` is given twice in `#[{attribute}]`; remove one"));
        }
        if self.accepted.iter().any(|other| other.type_name == *type_name) {
            return Some(format!("`{component}` both requires and excludes `{type_name}`; remove one"));
        }
        None
    }
}
