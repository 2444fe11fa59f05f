//! The rules for the `impl` block and its methods, with one function for each.
//!
//! A method that becomes a system or an observer must also pass the rules of `system::check`.

use syn::{Attribute, Ident, ItemImpl, Safety, Signature, Type};

use super::model::{Method, Role};
use crate::common::errors::Errors;
use crate::common::generics::is_generic;
use crate::common::named_type::unwrapped;
use crate::common::text::to_text;
use crate::common::type_lists::MAX_TUPLE_LEN;
use crate::system::{AttributeKind, SystemOptions};

pub(super) fn check_block_is_not_generic(block: &ItemImpl, kind: AttributeKind, errors: &mut Errors) {
    if is_generic(&block.generics) {
        let message =
            format!("a `#[{}]` cannot be generic; write it for one instance, as in `impl Handle<Mesh>`", kind.name());
        errors.add(&block.generics, message);
    }
}

pub(super) fn check_handler_listens(name: &Ident, role: &Role, options: &SystemOptions, errors: &mut Errors) {
    if matches!(role, Role::Register | Role::Unregister) && options.listens.is_none() {
        let message =
            format!("`{name}` needs the handler to say what it listens to: `listens(A, B)` or `listens(all)`");
        errors.add(name, message);
    }
}

pub(super) fn check_arg_is_in_action(marker: &Attribute, role: &Role, errors: &mut Errors) {
    if !matches!(role, Role::Action) {
        let message = "`#[arg]` belongs on a parameter of an `#[action]`, which is the only method that has a caller";
        errors.add(marker, message);
    }
}

pub(super) fn check_has_event(method: &Method, errors: &mut Errors) {
    if method.role.takes_event() && method.params.is_empty() {
        errors.add(&method.name, format!("`{}` takes a reference to its event after `self`", to_text(&method.name)));
    }
}

pub(super) fn check_has_targeted_event(method: &Method, errors: &mut Errors) {
    let has_reference = method.params.first().is_some_and(|event| matches!(unwrapped(&event.ty), Type::Reference(_)));
    if matches!(method.role, Role::Targeted) && !has_reference {
        let name = to_text(&method.name);
        errors.add(&method.name, format!("`{name}` takes its event after `self`, as in `event: &Targeted<Damage>`"));
    }
}

pub(super) fn check_only_action_is_generic(method: &Method, errors: &mut Errors) {
    if !matches!(method.role, Role::Action) && method.generics.params.len() > method.generics.lifetimes().count() {
        let message = "only an `#[action]` can be generic, since nobody could choose the types of another method";
        errors.add(&method.generics, message);
    }
}

pub(super) fn check_is_plain_function(signature: &Signature, errors: &mut Errors) {
    if let Some(keyword) = &signature.asyncness {
        errors.add(keyword, "this method cannot be `async`: it finishes within the call that runs it");
    }
    if let Safety::Unsafe(keyword) = &signature.safety {
        errors.add(keyword, "this method cannot be `unsafe`: the library calls it, and cannot keep a contract");
    }
}

pub(super) fn check_param_count(method: &Method, errors: &mut Errors) {
    if method.injected_params().count() >= MAX_TUPLE_LEN {
        let hint = "group some in a `#[derive(SystemParam)]` struct";
        errors.add(
            &method.name,
            format!("a method takes at most {MAX_TUPLE_LEN} parameters with `self`, besides any `#[arg]`; {hint}"),
        );
    }
}
