//! Reports the errors that show in a system's syntax, with one function for each rule.
//!
//! A macro cannot see types. The rules that need them are in `const_checks`.

use syn::{Attribute, BinOp, Expr, ExprLit, FnArg, Generics, Lit, ReturnType, Safety, Signature, Type};

use super::function::{Function, typed_params};
use super::parse::{AttributeKind, SystemOptions};
use crate::common::errors::Errors;
use crate::common::generics::uses_generics;
use crate::common::other_libraries::advice_for_attribute;
use crate::common::stage_name::StageName;
use crate::common::type_lists::MAX_TUPLE_LEN;

pub(super) fn check(signature: &Signature, options: &SystemOptions, errors: &mut Errors) {
    check_observer_has_event(signature, options, errors);
    check_no_cfg_on_params(signature, errors);
    check_rate(options.rate.as_ref(), errors);
    check_not_async(signature, errors);
    check_not_unsafe(signature, errors);
    check_param_count(signature, errors);
    check_no_impl_trait(signature, errors);
    check_startup_has_no_rate(options, errors);
    check_parallel_is_not_main_thread(options, errors);
    check_order_stands_alone(options, errors);
}

/// If not, an error has been added. An associated function that does not name `Self` looks like a free one.
pub(super) fn is_free_function(signature: &Signature, kind: AttributeKind, errors: &mut Errors) -> bool {
    let attribute = kind.name();
    if let Some(receiver) = signature.receiver() {
        let message = format!(
            "`#[{attribute}]` belongs on a free function, not a method; take the value as `Res` or `ResMut`, or make the block a `#[handler]`"
        );
        errors.add(receiver, message);
        return false;
    }
    let names_self = uses_generics(&signature.inputs, &Generics::default());
    if names_self {
        let message = format!(
            "`#[{attribute}]` belongs on a free function: move this out of the `impl`, and name the type in place of `Self`"
        );
        errors.add(&signature.ident, message);
    }
    !names_self
}

/// Reports and removes the attributes that legion's `#[system]` reads, which the compiler would not know.
pub(super) fn take_legion_attributes(function: &mut Function, errors: &mut Errors) {
    let mut take_from = |attributes: &mut Vec<Attribute>| {
        attributes.retain(|attribute| {
            let advice = advice_for_attribute(attribute);
            if let Some(advice) = advice {
                errors.add(attribute, advice);
            }
            advice.is_none()
        });
    };
    take_from(&mut function.attributes);
    for input in &mut function.signature.inputs {
        if let FnArg::Typed(param) = input {
            take_from(&mut param.attrs);
        }
    }
}

fn check_observer_has_event(signature: &Signature, options: &SystemOptions, errors: &mut Errors) {
    if options.kind == AttributeKind::Observer && signature.inputs.is_empty() {
        let message = "an observer's first parameter is a reference to an event, such as `&OnAdd<Health>`";
        errors.add(&signature.ident, message);
    }
}

fn check_no_cfg_on_params(signature: &Signature, errors: &mut Errors) {
    for param in typed_params(signature) {
        if let Some(cfg) = param.attrs.iter().find(|attribute| attribute.path().is_ident("cfg")) {
            errors.add(cfg, "a system's parameter cannot be conditional; put the `#[cfg]` on the whole function");
        }
    }
}

/// Refuses a division of whole numbers.
pub(crate) fn check_rate(rate: Option<&Expr>, errors: &mut Errors) {
    let Some(Expr::Binary(rate)) = rate else { return };
    let is_integer = |operand: &Expr| matches!(operand, Expr::Lit(ExprLit { lit: Lit::Int(_), .. }));
    if matches!(rate.op, BinOp::Div(_)) && is_integer(&rate.left) && is_integer(&rate.right) {
        errors.add(rate, "this `rate` divides whole numbers, which rounds down; write them as `3.0 / 2.0`");
    }
}

fn check_not_async(signature: &Signature, errors: &mut Errors) {
    if let Some(keyword) = &signature.asyncness {
        errors.add(keyword, "a system cannot be `async`: it finishes within its frame");
    }
}

fn check_not_unsafe(signature: &Signature, errors: &mut Errors) {
    if let Safety::Unsafe(keyword) = &signature.safety {
        errors.add(keyword, "a system cannot be `unsafe`: the schedule that calls it cannot keep a contract");
    }
}

fn check_param_count(signature: &Signature, errors: &mut Errors) {
    if let Some(first_extra) = signature.inputs.iter().nth(MAX_TUPLE_LEN) {
        let hint = "group some in a `#[derive(SystemParam)]` struct";
        errors.add(first_extra, format!("a system takes at most {MAX_TUPLE_LEN} parameters; {hint}"));
    }
}

fn check_no_impl_trait(signature: &Signature, errors: &mut Errors) {
    let mut types: Vec<&Type> = typed_params(signature).map(|param| &*param.ty).collect();
    if let ReturnType::Type(_, output) = &signature.output {
        types.push(output);
    }
    for ty in types {
        if matches!(ty, Type::ImplTrait(_)) {
            errors.add(ty, "a system cannot use `impl Trait`; name the type, or give the function a type parameter");
        }
    }
}

fn check_startup_has_no_rate(options: &SystemOptions, errors: &mut Errors) {
    let is_startup = options.stage.as_ref().is_some_and(StageName::is_startup);
    if is_startup && let Some(rate) = &options.rate {
        errors.add(rate, "a `Startup` system runs once, so it cannot have a `rate`; remove one of them");
    }
}

fn check_parallel_is_not_main_thread(options: &SystemOptions, errors: &mut Errors) {
    if options.parallel.is_some()
        && let Some(main_thread) = &options.main_thread
    {
        let message = "a `parallel` loop runs on several threads, so it cannot be `main_thread`; remove one of them";
        errors.add(main_thread, message);
    }
}

fn check_order_stands_alone(options: &SystemOptions, errors: &mut Errors) {
    if let (Some(_), Some(up)) = (&options.down, &options.up) {
        errors.add(up, "a system goes either `down` or `up`; for both, write two systems");
    } else if let (Some(_), Some(parallel)) = (options.order_link(), &options.parallel) {
        errors.add(parallel, "a system that goes `down` or `up` visits its entities in order, so it cannot be `parallel`; remove one of them");
    }
}
