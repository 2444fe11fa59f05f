//! `#[derive(QueryData)]`.
//!
//! The struct is its own item. Its shared views and its slices need other field types, so they
//! come as a generated struct with the same field names and a type parameter for each.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Fields, Type, parse_quote};

use crate::old_common::checked::Expected;
use crate::old_common::generics::{fields_of, phantom, relive, without_lifetimes};
use crate::old_common::library::Library;
use crate::old_common::mistakes::Mistakes;
use crate::old_common::sets::{bind, nested_tuple};

pub(crate) fn derive(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let library = Library::from_attribute("query_data", input, mistakes);
    let Data::Struct(data) = &input.data else {
        mistakes
            .add(&input.ident, "query data must be a struct, such as `struct Body<'a> { position: &'a mut Position }`");
        return TokenStream::new();
    };
    let (private, name) = (library.private(), &input.ident);
    let arguments = input.generics.split_for_impl().1;
    let own: Type = parse_quote!(#name #arguments);
    let item = relive(&own, &input.generics, "__a");

    let fields = fields_of(&input.data);
    let members: Vec<_> = fields.iter().map(|field| &field.member).collect();
    let types: Vec<_> = fields.iter().map(|field| relive(&field.field.ty, &input.generics, "static")).collect();
    let values: Vec<_> = (0..fields.len()).map(|index| format_ident!("__field{index}").into_token_stream()).collect();
    let fetches: Vec<_> = types.iter().map(|ty| Expected::QUERY_DATA.of(&library, ty, &input.generics)).collect();
    let alone = types.iter().map(|ty| quote_spanned!(ty.span()=> (#ty,)));
    let checked = types.iter().map(|ty| Expected::QUERY_DATA.check(&library, ty, &input.generics));
    let (pattern, fetch) = (nested_tuple(&values), nested_tuple(&fetches));

    let mirror = format_ident!("__{name}Fields");
    let mirror_struct = mirror_struct(&mirror, &data.fields);
    let mirrored = [("view", "View"), ("slices", "Slices"), ("slice_views", "SliceViews")].map(|(getter, output)| {
        let (getter, output) = (format_ident!("{getter}"), format_ident!("{output}"));
        quote! {
            type #output<'__a> = #mirror<#(<#fetches as #private::Fetch>::#output<'__a>),*>;

            #[inline(always)]
            fn #getter<'__a>(#pattern: <Self::Fields as #private::Fetch>::#output<'__a>) -> Self::#output<'__a> {
                #mirror { #(#members: #values),* }
            }
        }
    });

    let naming_generics = without_lifetimes(&input.generics);
    let (naming_impl, naming_arguments, naming_bounds) = naming_generics.split_for_impl();
    let phantom = phantom(&input.generics);

    let mut own_generics = input.generics.clone();
    for param in input.generics.type_params().map(|param| &param.ident) {
        own_generics.make_where_clause().predicates.push(parse_quote!(#param: 'static));
    }
    let mut bound_generics = own_generics.clone();
    let derived = quote!(#private::Derived<__Naming #naming_arguments>);
    bind(&library, &mut bound_generics, &format_ident!("__Fetch"), quote!(#private::Fetch), derived);
    let ((own_impl, _, own_bounds), (bound_impl, _, bound_bounds)) =
        (own_generics.split_for_impl(), bound_generics.split_for_impl());

    library.scope(quote! {
        #mirror_struct

        // Private, so that its impl can name the user's private components.
        struct __Naming #naming_impl (#phantom) #naming_bounds;

        #[automatically_derived]
        impl #naming_impl #private::Naming for __Naming #naming_arguments #naming_bounds {
            type Fields = #fetch;
            type Item<'__a> = #item;

            #[inline(always)]
            fn item<'__a>(#pattern: <Self::Fields as #private::Fetch>::Item<'__a>) -> Self::Item<'__a> {
                // This is where a field that is not query data is reported.
                #(#private::expect_query_data::<#alone>();)*
                #name { #(#members: <#checked>::field(#values)),* }
            }

            #(#mirrored)*
        }

        // Safety: the fetch does not depend on the lifetimes.
        #[automatically_derived]
        unsafe impl #bound_impl #library::QueryData for #own #bound_bounds {
            type Fetch = __Fetch;
        }

        #[automatically_derived]
        impl #own_impl #private::RowData for #own #own_bounds {
            type Argument<'__a> = #item;

            #[inline(always)]
            fn argument<'__a>(__item: #library::query::Item<'__a, Self>) -> Self::Argument<'__a> {
                __item
            }
        }

        #[automatically_derived]
        impl #own_impl #library::SystemParam for #own #own_bounds {
            type Source = #private::Row<Self>;
        }
    })
}

fn mirror_struct(name: &syn::Ident, fields: &Fields) -> TokenStream {
    let params: Vec<_> = (0..fields.len()).map(|index| format_ident!("Field{index}")).collect();
    let each = fields.iter().zip(&params).map(|(field, param)| {
        let (visibility, name, colon) = (&field.vis, &field.ident, &field.colon_token);
        quote!(#visibility #name #colon #param)
    });
    let body = if matches!(fields, Fields::Named(_)) { quote!({ #(#each),* }) } else { quote!((#(#each),*);) };
    quote! {
        #[derive(Debug)]
        #[allow(dead_code)]
        pub struct #name<#(#params),*> #body
    }
}
