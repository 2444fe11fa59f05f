//! `#[system]` and `#[observer]`. An observer is a system whose first parameter is an event.
//!
//! `function` and `parse` read the input, `check` reports what its syntax shows to be wrong, and `model` gathers what
//! the expansion needs. `expand` writes the items, with the help of `description` and `const_checks`. The `methods`
//! module sends the methods of behaviours and handlers through the same steps.

mod check;
mod const_checks;
mod description;
mod expand;
mod function;
mod guard;
mod lint;
mod model;
mod parse;

use proc_macro2::TokenStream;
use quote::quote;

pub(crate) use self::check::check_rate;
pub(crate) use self::const_checks::check_and_report;
pub(crate) use self::function::{Function, typed_params};
pub(crate) use self::guard::guard_params;
pub(crate) use self::lint::warn_of_readers;
use self::model::System;
pub(crate) use self::parse::{AttributeKind, SystemOptions};
use crate::common::errors::Errors;

pub(crate) fn attribute(
    kind: AttributeKind,
    options: TokenStream,
    item: TokenStream,
    errors: &mut Errors,
) -> TokenStream {
    let attribute = kind.name();
    let Some(mut function) = Function::parse(item.clone()) else {
        errors.add_at_call_site(format!("`#[{attribute}]` belongs on a function"));
        return item;
    };
    if !check::is_free_function(&function.signature, kind, errors) {
        return item;
    }
    let options = SystemOptions::parse(kind, options, errors);
    check::take_legion_attributes(&mut function, errors);
    let items = check_and_expand(&function, &options, errors);
    quote!(#(#items)*)
}

/// The items of a system, the function among them. They are separate so that a caller can put a `#[cfg]` on each.
pub(crate) fn check_and_expand(function: &Function, options: &SystemOptions, errors: &mut Errors) -> Vec<TokenStream> {
    check::check(&function.signature, options, errors);
    expand::expand(&System::new(function, options), errors)
}

/// One item that has the compiler check the function's parameters as a system's. The function itself is not written.
pub(crate) fn expand_checks_only(function: &Function, options: &SystemOptions) -> TokenStream {
    let system = System::new(function, options);
    let (private, name, params) = (options.library.private(), &system.name, system.declared_params());
    let checks = const_checks::expand(&system, quote!(#private::signature(#name, #params)));
    options.library.scope(checks)
}
