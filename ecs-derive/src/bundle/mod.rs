//! `#[derive(Bundle)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Generics, parse_quote};

use crate::old_common::checked::Expected;
use crate::old_common::generics::{fields_of, mentions, storable};
use crate::old_common::library::Library;
use crate::old_common::mistakes::Mistakes;
use crate::old_common::sets::{bind, union};

pub(crate) fn derive(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    expand(input, &Library::from_attribute("bundle", input, mistakes), mistakes).0
}

/// The impl, and generics under which the type is a bundle.
pub(crate) fn expand(input: &DeriveInput, library: &Library, mistakes: &mut Mistakes) -> (TokenStream, Generics) {
    let mut generics = storable(input, "a bundle", mistakes);
    let (private, name, arguments) = (library.private(), &input.ident, input.generics.split_for_impl().1);

    let is_struct = matches!(input.data, Data::Struct(_));
    let fields = if is_struct { fields_of(&input.data) } else { Vec::new() };
    let (members, types): (Vec<_>, Vec<_>) = fields.iter().map(|field| (&field.member, &field.field.ty)).unzip();
    let parts: Vec<_> =
        types.iter().map(|ty| quote!(<#ty as #library::Bundle>::Parts as #private::Parts<#ty>)).collect();
    let take = if is_struct {
        quote!(Self { #(#members: <#parts>::take(__source),)* })
    } else {
        mistakes.add(name, "a bundle must be a struct, since its components cannot vary; use `EntityBuilder` for that");
        quote!(::core::unreachable!())
    };

    for ty in types.iter().filter(|ty| mentions(ty, &input.generics)) {
        generics.make_where_clause().predicates.push(parse_quote!(#ty: #library::Bundle));
    }
    let plain = generics.clone();
    let sets: Vec<_> = types.iter().map(|ty| Expected::BUNDLE.of(library, ty, &input.generics)).collect();
    bind(library, &mut generics, &format_ident!("__Set"), quote!(#private::Set), union(library, &sets));
    let (impl_generics, _, bounds) = generics.split_for_impl();
    let expanded = library.scope(quote! {
        #[automatically_derived]
        impl #impl_generics #library::Bundle for #name #arguments #bounds {
            type Parts = Self;
        }

        // Safety: each method visits the fields in the order of their declaration.
        #[automatically_derived]
        unsafe impl #impl_generics #private::Parts<Self> for #name #arguments #bounds {
            type Set = __Set;

            fn list(__components: &mut ::std::vec::Vec<&'static #library::ComponentInfo>) {
                #(<#parts>::list(__components);)*
            }

            #[inline(always)]
            fn put(__bundle: Self, __sink: &mut impl #private::Sink) {
                #(<#parts>::put(__bundle.#members, __sink);)*
            }

            #[inline(always)]
            fn take(__source: &mut impl #private::Source) -> Self {
                #take
            }
        }
    });
    (expanded, plain)
}
