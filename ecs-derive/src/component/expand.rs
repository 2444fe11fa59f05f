//! Writes a component's impls: its identity and rules for the compiler, and again for the world.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Meta, Type};

use super::parse::Component;
use crate::old_common::checked::Expected;
use crate::old_common::generics::{FieldOf, fields_of, spelled};
use crate::old_common::identity::{hash, id_cell, key};
use crate::old_common::sets::{bind, union};

pub(super) fn expand(component: &Component<'_>) -> TokenStream {
    let Component { input, library, generics, .. } = component;
    let name = &input.ident;
    let (impl_generics, arguments, bounds) = generics.split_for_impl();
    let is_generic = !generics.params.is_empty();

    let hash = hash(name);
    let end = if is_generic { quote!(#library::__private::Generic) } else { quote!(__Exact) };
    let digits = quote! {
        __Hashed<{ __HASH as _ }, { (__HASH >> 8) as _ }, { (__HASH >> 16) as _ }, { (__HASH >> 24) as _ }, #end>
    };
    let key = key(input, quote!(__HASH), component.is_immutable(), component.tracked.is_some());

    let (rules, declaration, id_cell) =
        (rules(component), declaration(component), id_cell(input, quote!(__ComponentInfo)));
    let ruled_by = if rules.is_some() { quote!(Self) } else { quote!(__NoRules) };
    let (link_fields, link_checks) =
        (component.links.expand_fields(library, generics), component.links.checks(library, component.unique.is_some()));
    let markers = [
        ("Mutable", !component.is_immutable()),
        ("Tracked", component.tracked.is_some()),
        ("Indexed", component.is_indexed()),
    ];
    let markers = markers.into_iter().filter(|(_, has)| *has).map(|(marker, _)| Ident::new(marker, Span::call_site()));
    let markers = markers.map(|marker| quote!(impl #impl_generics #library::#marker for #name #arguments #bounds {}));
    // What `register_component!` writes, less a macro call and an import.
    let registration = (!is_generic).then(|| {
        quote! {
            #library::__private::inventory::submit! {{
                __Registration::new::<#name>(
                    __Probe::<#name>::CLONE,
                    __Probe::<#name>::IS_DEBUG,
                    __Probe::<#name>::DEFAULT,
                    __Probe::<#name>::ENCODE,
                    __Probe::<#name>::DECODE,
                )
            }}
        }
    });
    library.scope(quote! {
        const __HASH: u64 = #hash;

        impl #impl_generics __Identified for #name #arguments #bounds {
            type Rules = #ruled_by;
            type Hash = #digits;
            #key
        }

        #rules

        #[automatically_derived]
        impl #impl_generics #library::Component for #name #arguments #bounds {
            fn declaration() -> __Declaration {
                #declaration
            }

            #id_cell
        }

        impl #impl_generics #library::Bundle for #name #arguments #bounds {
            type Parts = __Single;
        }

        #(#markers)*
        #link_fields
        #link_checks
        #registration
    })
}

fn rules(component: &Component<'_>) -> Option<TokenStream> {
    let Component { input, library, required, excluded, .. } = component;
    if required.is_empty() && excluded.is_empty() {
        return None;
    }
    let private = library.private();
    let requirements =
        |defaulted| required.iter().filter(move |rule| rule.default.is_some() == defaulted).map(|rule| &rule.ty);
    let lists: [(_, Vec<&Type>); 3] = [
        ("Strict", requirements(false).collect()),
        ("Defaults", requirements(true).collect()),
        ("Excludes", excluded.iter().collect()),
    ];

    let mut generics = component.generics.clone();
    let types = lists.map(|(list, types)| {
        let (list, parameter) = (format_ident!("{list}"), format_ident!("__{list}"));
        if types.is_empty() {
            return quote!(type #list = #private::Empty;);
        }
        let members: Vec<_> =
            types.into_iter().map(|ty| Expected::COMPONENT.of(library, ty, &input.generics)).collect();
        bind(library, &mut generics, &parameter, quote!(#private::Set), union(library, &members));
        quote!(type #list = #parameter;)
    });
    let (name, arguments) = (&input.ident, input.generics.split_for_impl().1);
    let (impl_generics, _, bounds) = generics.split_for_impl();
    Some(quote! {
        #[automatically_derived]
        impl #impl_generics #private::Rules for #name #arguments #bounds {
            #(#types)*
        }
    })
}

fn declaration(component: &Component<'_>) -> TokenStream {
    let Component { input, library, excluded, .. } = component;
    let private = library.private();
    let name = spelled(&input.ident);
    let saving = component.saving.has_options().then(|| component.saving.expand(library, &input.ident)).into_iter();
    let fields = fields_of(&input.data).into_iter().map(|field| {
        let variant = field.variant.map_or_else(String::new, |variant| spelled(variant) + ".");
        let (name, ty) = (variant + &spelled(field.member), spelled(&field.field.ty));
        quote!((#name, #ty))
    });
    let required = component.required.iter().map(|rule| {
        let ty = &rule.ty;
        let make = match &rule.default {
            Some(default) => quote!(::core::option::Option::Some(|| #default)),
            None => quote!(::core::option::Option::None),
        };
        quote_spanned!(ty.span()=> .requires::<#ty>(#make))
    });
    let links = component.links.any().then(|| quote!(.with(#private::LinkOps::of::<Self>())));
    let index = component.unique.as_ref().or(component.index.as_ref()).map(|option| {
        let (own, unique) = (quote_spanned!(option.span()=> Self), component.unique.is_some());
        quote!(.with(#private::IndexOps::of::<#own>(#unique)))
    });
    let unwritten = unwritten(component);
    quote! {
        __Declaration::new(#name, &[#(#fields),*])
            #(.saving(const { #saving }))*
            #(#required)*
            #(.excludes::<#excluded>())*
            .with(__Probe::<Self>::SHOW)
            #links
            #index
            #unwritten
    }
}

/// Hands over the fields that serde skips, if there are any.
fn unwritten(Component { input, library, .. }: &Component<'_>) -> Option<TokenStream> {
    let is_skip = |token: TokenTree| ["skip", "skip_deserializing"].contains(&token.to_string().as_str());
    let is_skipped = |attribute: &Attribute| matches!(&attribute.meta, Meta::List(list) if list.path.is_ident("serde") && list.tokens.clone().into_iter().any(is_skip));
    let fields = fields_of(&input.data).into_iter().filter(|field| field.field.attrs.iter().any(is_skipped));
    let swaps: Vec<_> = fields.map(|FieldOf { variant, member, .. }| {
        let variant = variant.map(|variant| quote!(::#variant));
        quote! {
            if let ::core::option::Option::Some((Self #variant { #member: __a, .. }, Self #variant { #member: __b, .. })) =
                ::core::option::Option::Some((&mut *__a, &mut *__b))
            {
                ::core::mem::swap(__a, __b);
            }
        }
    }).collect();
    let private = library.private();
    (!swaps.is_empty()).then(|| quote!(.with(#private::Unwritten::of::<Self>(|__a, __b| { #(#swaps)* }))))
}
