//! Assembles the block that follows the user's `impl`: the items of each method, and then those of the owner.

use proc_macro2::TokenStream;
use quote::quote;

use super::model::{Method, Owner, Role};
use super::{entity_calls, forwarder, systems};
use crate::common::errors::Errors;
use crate::system;

pub(super) fn expand(owner: &Owner<'_>, methods: &[Method], errors: &mut Errors) -> TokenStream {
    let library = &owner.options.library;
    let mut items = TokenStream::new();
    for (position, method) in methods.iter().enumerate() {
        let Method { cfgs, allows, .. } = method;
        for item in method_items(owner, method, position, errors) {
            items.extend(quote!(#(#cfgs)* #allows #item));
        }
    }
    items.extend(systems::ordered_impl(owner, methods));
    items.extend(systems::systems_impl(owner, methods));
    items.extend(entity_calls::register_hooks(owner, methods));
    if owner.options.manual.is_none() {
        items.extend(systems::register_for_discovery(owner));
    }
    library.scope(items)
}

/// Each element is exactly one item, so that a `#[cfg]` before it covers all of it.
fn method_items(owner: &Owner<'_>, method: &Method, position: usize, errors: &mut Errors) -> Vec<TokenStream> {
    let function = forwarder::function(owner, method);
    let options = forwarder::options(owner, method, errors);
    match method.role {
        Role::Update | Role::Register | Role::Unregister | Role::Observer(_) => {
            system::check_and_expand(&function, &options, errors)
        }
        // Actions and hooks are not systems, but their parameters must pass the same checks.
        Role::Action => vec![system::expand_checks_only(&function, &options), entity_calls::action_impl(owner, method)],
        Role::Targeted => vec![
            system::expand_checks_only(&function, &options),
            entity_calls::register_targeted(owner, method, position),
        ],
        Role::Hook(_) => vec![system::expand_checks_only(&function, &options)],
    }
}
