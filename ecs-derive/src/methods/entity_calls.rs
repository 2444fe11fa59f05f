//! Writes the code that calls a behaviour's method for one entity: its actions, its hooks and its observers.
//!
//! These are not systems. Each is a call on the library's `Method`, which fetches the parameters for that entity and
//! passes them to a closure that calls the user's method.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ReturnType;

use super::model::{Hook, Method, Owner, Param, Role};
use crate::common::lints::{as_generated, generated_visibility};
use crate::common::substitute::replace_lifetimes;
use crate::common::text::to_text;

/// An `impl` block with the function `name_on(world, entity, arguments..)` for an `#[action]`.
pub(super) fn action_impl(owner: &Owner<'_>, method: &Method) -> TokenStream {
    let Method { name, visibility, generics, deprecated, .. } = method;
    let visibility = generated_visibility(visibility);
    let ty = owner.ty;
    let library = &owner.options.library;
    let function_name = as_generated(&format_ident!("{}_on", name));
    let arguments = method.params.iter().filter(|param| param.is_argument);
    let arguments = arguments.map(|Param { binding, ty, .. }| quote!(#binding: #ty));
    let output = match &method.output {
        ReturnType::Type(_, output) => quote!(#output),
        ReturnType::Default => quote!(()),
    };
    let where_clause = &generics.where_clause;
    let call = call_method(owner, method, quote!(act));
    let doc = format!(
        "Calls `{}` on an entity.\n\n# Errors\nIf it is dead or has no `{}`, or a resource is missing.",
        to_text(name),
        to_text(ty)
    );
    quote! {
        impl #ty {
            #[doc = #doc]
            #deprecated
            #visibility fn #function_name #generics(
                __world: &mut #library::World,
                __entity: #library::Entity,
                #(#arguments),*
            ) -> ::core::result::Result<#output, #library::Error> #where_clause {
                #call
            }
        }
    }
}

/// Registers an `#[observer]` for every world to find. `position` is the method's place in its block.
pub(super) fn register_targeted(owner: &Owner<'_>, method: &Method, position: usize) -> TokenStream {
    let (ty, library) = (owner.ty, &owner.options.library);
    let private = library.private();
    let Param { binding, ty: event, .. } = &method.params[0];
    let event = replace_lifetimes(event, &method.generics, "static");
    let call = call_method(owner, method, quote!(hook));
    quote! {
        const _: () = {
            #private::inventory::submit! {
                #private::TargetedMethod {
                    owner: #library::ComponentInfo::of::<#ty>,
                    position: #position,
                    event: ::core::any::TypeId::of::<<#event as #private::TargetedParam>::Event>(),
                    call: |__world, __entity, __event| {
                        let #binding = __event.downcast_ref().expect("it is registered for this event");
                        #call
                    },
                }
            }
        };
    }
}

/// Registers the hooks for every world to find, if the behaviour has any.
pub(super) fn register_hooks(owner: &Owner<'_>, methods: &[Method]) -> Option<TokenStream> {
    if !methods.iter().any(|method| matches!(method.role, Role::Hook(_))) {
        return None;
    }
    let ty = owner.ty;
    let library = &owner.options.library;
    let private = library.private();
    let hooks = [Hook::Added, Hook::Removed, Hook::Inserted, Hook::Discarded].map(|hook| {
        let definitions = methods.iter().filter(|method| matches!(method.role, Role::Hook(own) if own == hook));
        optional_hook(owner, &Vec::from_iter(definitions))
    });
    Some(quote! {
        #private::inventory::submit! {
            #private::Hooks { owner: #library::ComponentInfo::of::<#ty>, hooks: [#(#hooks),*] }
        }
    })
}

/// An expression of type `Option<Hook>`.
///
/// A hook may be defined several times under different `#[cfg]`s, which a macro cannot evaluate. So the expression
/// starts with `None`, and each definition shadows that in a `let` under its own `#[cfg]`s.
fn optional_hook(owner: &Owner<'_>, definitions: &[&Method]) -> TokenStream {
    let private = owner.options.library.private();
    let statements = definitions.iter().map(|method| {
        let Method { cfgs, allows, .. } = method;
        let call = call_method(owner, method, quote!(hook));
        quote! {
            #(#cfgs)*
            #allows
            let __hook: ::core::option::Option<#private::Hook> =
                ::core::option::Option::Some(|__world, __entity| #call);
        }
    });
    quote!({
        let __hook = ::core::option::Option::<#private::Hook>::None;
        #(#statements)*
        __hook
    })
}

/// An expression that calls the method for `__entity` in `__world`. `entry_point` is `act` or `hook`.
fn call_method(owner: &Owner<'_>, method: &Method, entry_point: TokenStream) -> TokenStream {
    let ty = owner.ty;
    let library = &owner.options.library;
    let private = library.private();
    let name = &method.name;
    let display_name = owner.display_name(method);
    let self_type = owner.self_param_type(method);
    let injected_idents = method.injected_params().map(|param| &param.binding);
    let injected_names = method.injected_params().map(|param| to_text(&param.name));
    let injected_types = method.injected_params().map(|param| &param.ty);
    let arguments = method.params.iter().map(|param| &param.binding);
    quote! {
        #private::Method {
            owner: #library::ComponentInfo::of::<#ty>,
            name: #display_name,
            param_names: &["self", #(#injected_names),*]
        }
        .#entry_point(
            __world,
            __entity,
            || (
                #private::Injected::of(__Probe::<#self_type>::source()),
                #(#private::Injected::of(__Probe::<#injected_types>::source()),)*
            ),
            |(__self, #(#injected_idents,)*)| <#ty>::#name(__self, #(#arguments),*),
        )
    }
}
