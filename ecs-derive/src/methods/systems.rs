//! Writes the impls through which a schedule sees the owner as a group of systems and observers.
//!
//! Each forwarder has already become a system with a type of its own. Those types are hidden in the generated block,
//! so users name the owner: its `Systems` impl lists them all, and its `Ordered` impl is that of the update method.

use proc_macro2::TokenStream;
use quote::quote;

use super::forwarder;
use super::model::{Method, Owner, Role};
use crate::common::text::to_text;
use crate::common::type_lists::nested_tuple;

/// The `Ordered` impl, which lets `before` and `after` name the owner.
pub(super) fn ordered_impl(owner: &Owner<'_>, methods: &[Method]) -> TokenStream {
    let ty = owner.ty;
    let library = &owner.options.library;
    // An update method with a `#[cfg]` may not exist, so the impl cannot refer to it.
    let update = methods.iter().rfind(|method| matches!(method.role, Role::Update) && method.cfgs.is_empty());
    let constants = match update {
        Some(method) => {
            let private = library.private();
            let system = forwarder::name(method);
            quote! {
                const SYSTEM_NAME: &'static str = <#system as #library::Ordered>::SYSTEM_NAME;
                const NODE: ::core::option::Option<#private::NodeRef> = <#system as #library::Ordered>::NODE;
            }
        }
        None => {
            let name = to_text(ty);
            quote!(const SYSTEM_NAME: &'static str = #name;)
        }
    };
    quote! {
        #[automatically_derived]
        impl #library::Ordered for #ty {
            #constants
        }
    }
}

pub(super) fn systems_impl(owner: &Owner<'_>, methods: &[Method]) -> TokenStream {
    let ty = owner.ty;
    let library = &owner.options.library;
    let statements = methods.iter().filter_map(|method| push_description(owner, method));
    quote! {
        #[automatically_derived]
        impl #library::Systems for #ty {
            fn describe_each(__systems: &mut ::std::vec::Vec<#library::__private::Description>) {
                #(#statements)*
            }
        }
    }
}

/// Registers the owner's systems, so that a schedule can find them without being told of them.
pub(super) fn register_for_discovery(owner: &Owner<'_>) -> TokenStream {
    let (ty, name) = (owner.ty, to_text(owner.ty));
    let private = owner.options.library.private();
    quote! {
        #private::inventory::submit! {
            #private::Discoverable::new::<#ty>(#name, ::core::module_path!(), ::core::line!(), ::core::column!())
        }
    }
}

/// A statement that pushes the method's description onto `__systems`, if the method is a system or an observer.
fn push_description(owner: &Owner<'_>, method: &Method) -> Option<TokenStream> {
    let ty = owner.ty;
    let library = &owner.options.library;
    let role_call = match method.role {
        Role::Update => quote!(.standing_for::<#ty>()),
        Role::Register | Role::Unregister => listening_call(owner, method),
        Role::Observer(_) => TokenStream::new(),
        Role::Action | Role::Hook(_) | Role::Targeted => return None,
    };
    let handler_call = (!owner.is_behaviour()).then(|| quote!(.of_handler::<#ty>()));
    let system = forwarder::name(method);
    let marker_trait = if method.role.takes_event() { quote!(Observer) } else { quote!(System) };
    let Method { cfgs, allows, .. } = method;
    Some(quote! {
        #(#cfgs)*
        #allows
        __systems.push(<#system as #library::#marker_trait>::describe() #handler_call #role_call);
    })
}

/// The builder call that applies the handler's `listens(..)` to its `register` or `unregister`.
fn listening_call(owner: &Owner<'_>, method: &Method) -> TokenStream {
    let library = &owner.options.library;
    let listed = owner.options.listens.as_deref().unwrap_or_default();
    let listens_to_all = matches!(listed, [only] if to_text(only) == "all");
    let components = if listens_to_all { Vec::new() } else { listed.iter().map(|ty| quote!(#ty)).collect() };
    let bundle = nested_tuple(&components);

    let is_register = matches!(method.role, Role::Register);
    let expected_event = if is_register { quote!(OnAnyAdd) } else { quote!(OnAnyRemove) };
    // A bound on `listening` makes the compiler compare this with the expected event.
    let actual_event = method.params.first().map(|param| &param.ty);
    // Only `register` is also called for the components that were added before the handler started.
    let catches_up = is_register;
    quote!(.listening::<#bundle, #library::#expected_event, #actual_event>(#listens_to_all, #catches_up))
}
