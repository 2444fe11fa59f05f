//! The types that stand for a component's link fields: those that `name =` makes, and the component itself if it has one.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Generics};

use super::parse::{Links, OwnerKind};
use crate::common::errors::Errors;
use crate::common::generics::{is_generic, phantom_data, without_lifetimes};
use crate::common::library::Library;
use crate::common::lints::{as_generated, generated_visibility};
use crate::common::text::to_text;

/// A struct for each `name =`, as visible as the component.
pub(crate) fn named_link_types(input: &DeriveInput) -> TokenStream {
    // The derive itself reports what is wrong with the attributes.
    let links = Links::parse(input, OwnerKind::Component, &mut Errors::default());
    let mut types = TokenStream::new();
    for (field, name) in
        links.fields.iter().filter_map(|(field, options)| Some((field, options.as_ref()?.name.as_ref()?)))
    {
        let (visibility, name, generics) =
            (generated_visibility(&input.vis), as_generated(name), without_lifetimes(&input.generics));
        let (impl_generics, _, where_clause) = generics.split_for_impl();
        let phantom = is_generic(&generics).then(|| phantom_data(&generics)).into_iter();
        let doc =
            format!("The link in the field `{}` of `{}`, as a type.", to_text(&field.member), to_text(&input.ident));
        types.extend(quote! {
            #[doc = #doc]
            #[derive(::core::fmt::Debug, ::core::clone::Clone, ::core::marker::Copy)]
            #visibility struct #name #impl_generics #where_clause { #(_types: #phantom)* }
        });
    }
    types
}

impl Links<'_> {
    /// The `SingleLink` impls. `generics` are those under which the type is a component.
    pub(crate) fn single_link_impls(&self, library: &Library, generics: &Generics) -> TokenStream {
        let holder = &self.input.ident;
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
        let mut links = Vec::from_iter(
            (0_u16..)
                .zip(self.link_fields())
                .filter_map(|(number, (_, options))| Some((number, options.name.as_ref()?))),
        );
        if self.link_fields().count() == 1 {
            links.push((0, holder));
        }
        let impls = links.into_iter().map(|(number, name)| {
            quote! {
                impl #impl_generics #library::SingleLink for #name #type_generics #where_clause {
                    type Holder = #holder #type_generics;
                    const LINK_NUMBER: u16 = #number;
                }
            }
        });
        impls.collect()
    }
}
