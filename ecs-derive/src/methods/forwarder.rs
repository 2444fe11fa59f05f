//! Presents a method as a free function with system options, which is the input that the `system` module takes.
//!
//! The function is called the forwarder. It takes `self` as one more system parameter, and calls the method. For a
//! handler's `fn tick(&mut self, time: Res<Time>)` it is:
//!
//! ```text
//! fn __tick(mut __self: ResMut<Owner>, __param1: Res<Time>) { <Owner>::tick(&mut *__self, __param1) }
//! ```

use proc_macro2::Span;
use quote::{format_ident, quote};
use syn::{Ident, parse_quote};

use super::model::{Method, Owner, Param, Role};
use crate::common::errors::Errors;
use crate::common::lints::parse_attributes;
use crate::system::{AttributeKind, Function, SystemOptions};

/// The name of the forwarder, and so of the type of the system that is made from it.
pub(super) fn name(method: &Method) -> Ident {
    format_ident!("__{}", method.name, span = Span::call_site())
}

pub(super) fn function(owner: &Owner<'_>, method: &Method) -> Function {
    let Method { name: method_name, output, .. } = method;
    let self_type = owner.self_param_type(method);
    // Writing through `ResMut` needs a `mut` binding. Writing through a behaviour's `&mut` does not.
    let binding_mut = (method.has_mut_self && !owner.is_behaviour()).then(|| quote!(mut));

    let mut params: Vec<_> = method.injected_params().map(|Param { binding, ty, .. }| quote!(#binding: #ty)).collect();
    let mut names: Vec<_> = method.injected_params().map(|param| param.name.clone()).collect();
    // An observer's event must stay the first parameter.
    let self_index = if method.role.takes_event() && !params.is_empty() { 1 } else { 0 };
    params.insert(self_index, quote!(#binding_mut __self: #self_type));
    names.insert(self_index, Ident::new("self", method_name.span()));

    let forwarder = name(method);
    let lifetimes = method.generics.lifetimes();
    let signature = parse_quote!(fn #forwarder<#(#lifetimes),*>(#(#params),*) #output);

    let ty = owner.ty;
    let borrow_mut = method.has_mut_self.then(|| quote!(mut));
    let arguments = method.injected_params().map(|param| &param.binding);
    Function::forwarder(
        [parse_attributes(method.allows.clone()), method.docs.clone()].concat(),
        signature,
        names,
        quote!(<#ty>::#method_name(&#borrow_mut *__self, #(#arguments),*)),
    )
}

/// The options on the `impl` block, such as `stage` and `after`, apply only to the update method.
pub(super) fn options(owner: &Owner<'_>, method: &Method, errors: &mut Errors) -> SystemOptions {
    let for_role = match &method.role {
        Role::Update => SystemOptions { kind: AttributeKind::System, ..owner.options.clone() },
        Role::Observer(tokens) => SystemOptions::parse_for_method(tokens.clone(), errors),
        Role::Register | Role::Unregister => {
            SystemOptions { kind: AttributeKind::Observer, ..SystemOptions::default() }
        }
        Role::Action | Role::Hook(_) | Role::Targeted => SystemOptions::default(),
    };
    SystemOptions {
        library: owner.options.library.clone(),
        // The owner is what is registered for discovery, and it lists these systems.
        manual: Some(format_ident!("manual")),
        type_name: None,
        display_name: Some(owner.display_name(method)),
        is_behaviour_method: owner.is_behaviour(),
        ..for_role
    }
}
