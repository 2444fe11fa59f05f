//! Finds the rules that cannot be meant, and leaves them out so that they cause no further error.

use syn::Type;

use super::parse::Component;
use crate::old_common::generics::spelled;
use crate::old_common::mistakes::Mistakes;

pub(super) fn check(component: &mut Component<'_>, mistakes: &mut Mistakes) {
    component.saving.check(mistakes);

    let own = spelled(&component.input.ident);
    let mut earlier: Vec<(String, &str)> = Vec::new();
    let mut is_sound = |ty: &Type, rule: &'static str| {
        let name = spelled(ty);
        let mistake = match earlier.iter().find(|(other, _)| *other == name) {
            _ if name == own || name == "Self" => format!("`{own}` names itself in `#[{rule}]`; remove it"),
            Some(&(_, first)) if first == rule => format!("`{name}` is given twice in `#[{rule}]`; remove one"),
            Some(_) => format!("`{own}` both requires and excludes `{name}`; remove one"),
            None => {
                earlier.push((name, rule));
                return true;
            }
        };
        mistakes.add(ty, mistake);
        false
    };
    component.required.retain(|requirement| is_sound(&requirement.ty, "required"));
    component.excluded.retain(|ty| is_sound(ty, "excludes"));
}
