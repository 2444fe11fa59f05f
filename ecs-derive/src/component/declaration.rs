//! Writes the items of the `Component` impl, which describe a component to the world at run time.
//!
//! The constant `COMPONENT_DESCRIPTOR` has the names and types of the fields. The method `declaration` has a builder
//! call for each feature that the component uses, and is left out if it uses none.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::parse::{Component, Requirement};
use crate::common::fields::{FieldInfo, all_fields};
use crate::common::generics::is_generic;
use crate::common::skipped_fields::swap_skipped_fields;
use crate::common::text::to_text;

pub(super) fn expand(component: &Component<'_>) -> TokenStream {
    let private = component.library.private();
    let fields = all_fields(&component.input.data);
    let descriptor = descriptor(component, &fields);
    let calls = builder_calls(component, &fields);
    let declaration = (!calls.is_empty()).then(|| {
        quote! {
            fn declaration() -> #private::Declaration {
                #private::Declaration::of::<Self>() #calls
            }
        }
    });
    quote! {
        const COMPONENT_DESCRIPTOR: __Descriptor<Self> = #descriptor;
        #declaration
    }
}

fn descriptor(component: &Component<'_>, fields: &[FieldInfo<'_>]) -> TokenStream {
    let name = &component.input.ident;
    let fields = fields.iter().map(describe_field);
    let arguments = quote!(&[#(#fields),*], __Probe::<Self>::SHOW);
    // The instances of a generic type would share the static.
    if is_generic(&component.input.generics) {
        return quote!(__Descriptor::generic(#arguments));
    }
    quote!({
        static __ID: __IdCell<#name> = __IdCell::new();
        __Descriptor::new(#arguments, &__ID)
    })
}

fn builder_calls(component: &Component<'_>, fields: &[FieldInfo<'_>]) -> TokenStream {
    let Component { input, library, save_options, .. } = component;
    let private = library.private();
    let mut calls = TokenStream::new();
    if !save_options.is_default() {
        let options = save_options.expand(library, &input.ident);
        calls.extend(quote!(.save_options(const { #options })));
    }
    for requirement in &component.required {
        calls.extend(requires_call(requirement));
    }
    for ty in &component.excluded {
        calls.extend(quote!(.excludes::<#ty>()));
    }
    if component.links.has_link_fields() {
        calls.extend(quote!(.with(#private::LinkOps::of::<Self>())));
    }
    if let Some(option) = component.unique.as_ref().or(component.index.as_ref()) {
        // With the option's span, the error for a type that cannot be a key points at the option.
        let self_type = quote_spanned!(option.span()=> Self);
        let unique = component.unique.is_some();
        calls.extend(quote!(.with(#private::IndexOps::of::<#self_type>(#unique))));
    }
    if let Some(swap) = swap_skipped_fields(fields) {
        calls.extend(quote!(.with(#private::SkippedFields::of::<Self>(#swap))));
    }
    calls
}

/// The field's name and type as text, such as `("Circle.radius", "f32")`.
fn describe_field(field: &FieldInfo<'_>) -> TokenStream {
    let name = match field.variant {
        Some(variant) => format!("{}.{}", to_text(variant), to_text(&field.member)),
        None => to_text(&field.member),
    };
    let ty = to_text(field.ty);
    quote!((#name, #ty))
}

fn requires_call(Requirement { ty, default }: &Requirement) -> TokenStream {
    let make_default = match default {
        Some(default) => quote!(::core::option::Option::Some(|| #default)),
        None => quote!(::core::option::Option::None),
    };
    quote_spanned!(ty.span()=> .requires::<#ty>(#make_default))
}
