//! `#[derive(SystemParam)]`, for a struct whose fields are system parameters.
//!
//! The library supplies a tuple of the fields, and the generated `ParamFields` impl turns that into the struct.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Fields};

use crate::common::checked::{ExpectedTrait, checked_type};
use crate::common::errors::Errors;
use crate::common::expect::expect_param;
use crate::common::generics::{add_alias_param, add_static_bounds, phantom_data, self_type, without_lifetimes};
use crate::common::library::Library;
use crate::common::substitute::{replace_lifetimes, replace_self};
use crate::common::text::to_text;
use crate::common::type_lists::MAX_TUPLE_LEN;

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let library = Library::from_attribute("system_param", input, errors);
    let Data::Struct(data) = &input.data else {
        let example = "struct Radar<'w> { map: Res<'w, Map> }";
        errors.add(&input.ident, format!("a system parameter must be a struct, such as `{example}`"));
        return TokenStream::new();
    };
    if let Some(first_extra) = data.fields.iter().nth(MAX_TUPLE_LEN) {
        let hint = "move some into another `#[derive(SystemParam)]` struct, and make that a field";
        errors.add(first_extra, format!("a system parameter has at most {MAX_TUPLE_LEN} fields; {hint}"));
    }
    expand(input, errors.is_empty().then_some(&data.fields), &library)
}

/// After an error there are no `fields`. The struct is still a parameter, so that the systems that take it compile.
fn expand(input: &DeriveInput, fields: Option<&Fields>, library: &Library) -> TokenStream {
    let (name, private) = (&input.ident, library.private());
    let self_type = self_type(input);
    let mut generics = input.generics.clone();
    generics.where_clause = generics.where_clause.map(|clause| replace_self(&clause, &self_type));
    let static_type = replace_lifetimes(&self_type, &generics, "static");
    let item_type = replace_lifetimes(&self_type, &generics, "__a");
    let static_generics = without_lifetimes(&generics);
    let (static_impl_generics, static_type_generics, static_where_clause) = static_generics.split_for_impl();
    let phantom = phantom_data(&generics);

    let members = Vec::from_iter(fields.into_iter().flat_map(Fields::members));
    let names = members.iter().map(to_text);
    let types =
        Vec::from_iter(fields.into_iter().flatten().map(|field| replace_lifetimes(&field.ty, &generics, "static")));
    let checked =
        Vec::from_iter(types.iter().map(|ty| checked_type(library, ty, ExpectedTrait::SystemParam, &generics)));
    let expectations = types.iter().map(|ty| expect_param(library, ty));
    let values = Vec::from_iter((0..types.len()).map(|index| format_ident!("__field{index}")));
    let item = match fields {
        Some(_) => quote!(#name { #(#members: <#checked>::field(#values)),* }),
        None => quote!(::core::unreachable!()),
    };

    let mut aliased = static_generics.clone();
    add_alias_param(
        library,
        &mut aliased,
        &format_ident!("__Alias"),
        quote!(#private::ParamFields<#static_type>),
        quote!(__Fields #static_type_generics),
    );
    let (aliased_impl_generics, _, aliased_where_clause) = aliased.split_for_impl();
    add_static_bounds(&mut generics);
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    library.scope(quote! {
        #[automatically_derived]
        impl #static_impl_generics #private::AnyLifetime for #static_type #static_where_clause {
            type Item<'__a> = #item_type;
        }

        // Private, so that its impl can name the user's private types.
        struct __Fields #static_impl_generics (#phantom) #static_where_clause;

        #[automatically_derived]
        impl #static_impl_generics #private::ParamFields<#static_type> for __Fields #static_type_generics #static_where_clause {
            type Sources = (#(<#checked as #private::AsParam>::Type,)*);
            const NAMES: &'static [&'static str] = &[#(#names),*];

            #[inline(always)]
            fn item<'__a>((#(#values,)*): <Self::Sources as #private::ParamSource>::Item<'__a>) -> <#static_type as #private::AnyLifetime>::Item<'__a> {
                // This is where a field that is not a parameter is reported.
                #(#expectations;)*
                #item
            }
        }

        #[automatically_derived]
        impl #aliased_impl_generics #private::DerivedParam for #static_type #aliased_where_clause {
            type Fields = __Alias;
        }

        #[automatically_derived]
        impl #impl_generics #library::SystemParam for #self_type #where_clause {
            type Source = #private::Derived<#static_type>;
        }
    })
}
