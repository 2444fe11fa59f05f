//! `#[derive(QueryData)]`, for a struct whose fields are query data.
//!
//! The struct is fetched as a tuple of its fields, and a generated `NamedFields` impl turns that tuple into a struct. A
//! query's item is the user's struct itself. Its shared views and its slices need other field types, so they are a
//! generated "fields struct", with the same field names and a type parameter for each.

mod fields;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DeriveInput, Fields, Generics, Ident, Type, WherePredicate, parse_quote};

use self::fields::{add_component_bounds, check_data_is_known, item_to_field};
use crate::common::checked::{ExpectedTrait, checked_type, query_fetch};
use crate::common::errors::Errors;
use crate::common::expect::expect_query_data;
use crate::common::generics::{
    add_alias_param, add_static_bounds, phantom_data, self_type, uses_generics, without_lifetimes,
};
use crate::common::library::Library;
use crate::common::lints::as_generated;
use crate::common::substitute::{replace_lifetimes, replace_self};
use crate::common::type_lists::nested_tuple;

/// The methods of `NamedFields` that return the fields struct, each with the associated type of its result.
const FIELDS_STRUCT_METHODS: [(&str, &str); 3] =
    [("view", "View"), ("slices", "Slices"), ("slice_views", "SliceViews")];

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let library = Library::from_attribute("query_data", input, errors);
    let Data::Struct(data) = &input.data else {
        let message = "query data must be a struct, such as `struct Body<'a> { position: &'a mut Position }`";
        errors.add(&input.ident, message);
        return TokenStream::new();
    };
    // The bounds and the fields are repeated on other types, where `Self` would mean those.
    let self_type = self_type(input);
    let mut input = input.clone();
    let mut fields = data.fields.clone();
    input.generics = without_self(&input.generics, &self_type);
    for field in &mut fields {
        field.ty = replace_self(&field.ty, &self_type);
        add_component_bounds(&field.ty, &library, &mut input.generics);
    }
    let is_refused = fields.iter().map(|field| !check_data_is_known(&field.ty, &input.generics, errors)).collect();
    QueryData::new(&input, &fields, is_refused, &library).expand()
}

/// `generics`, with each bound that names `Self` made to hold for the struct with any lifetime, as an item has.
fn without_self(generics: &Generics, self_type: &Type) -> Generics {
    let names_self = |tokens: &dyn ToTokens| uses_generics(tokens, &Generics::default());
    let any_self = replace_lifetimes(self_type, generics, "__any");
    let mut generics = generics.clone();
    let mut moved: Vec<WherePredicate> = Vec::new();
    for param in generics.type_params_mut().filter(|param| names_self(&param.bounds)) {
        let (name, bounds) = (&param.ident, std::mem::take(&mut param.bounds));
        moved.push(parse_quote!(#name: #bounds));
    }
    let predicates = &mut generics.make_where_clause().predicates;
    predicates.extend(moved);
    for predicate in predicates.iter_mut().filter(|predicate| names_self(predicate)) {
        *predicate = replace_self(predicate, &any_self);
        if let WherePredicate::Type(predicate) = predicate {
            predicate.lifetimes.get_or_insert_default().lifetimes.push(parse_quote!('__any));
        }
    }
    generics
}

struct QueryData<'a> {
    input: &'a DeriveInput,
    fields: &'a Fields,
    /// For each field, whether an error has been reported for it.
    is_refused: Vec<bool>,
    library: &'a Library,
    /// The user's struct with its generic arguments.
    self_type: Type,
    /// `self_type` with `'__a`, the lifetime of the borrow, in place of each of its lifetimes.
    item_type: Type,
    fields_struct_name: Ident,
}

impl<'a> QueryData<'a> {
    fn new(input: &'a DeriveInput, fields: &'a Fields, is_refused: Vec<bool>, library: &'a Library) -> Self {
        let self_type = self_type(input);
        let item_type = replace_lifetimes(&self_type, &input.generics, "__a");
        let fields_struct_name = format_ident!("__{}Fields", input.ident, span = Span::call_site());
        Self { input, fields, is_refused, library, self_type, item_type, fields_struct_name }
    }

    fn expand(&self) -> TokenStream {
        let fields_struct = self.fields_struct();
        let naming = self.naming();
        let query_data_impl = self.query_data_impl();
        let system_param_impls = self.system_param_impls();
        self.library.scope(quote!(#fields_struct #naming #query_data_impl #system_param_impls))
    }

    fn fields_struct(&self) -> TokenStream {
        let name = &self.fields_struct_name;
        let params: Vec<_> = (0..self.fields.len()).map(|index| format_ident!("Field{index}")).collect();
        let fields = self.fields.iter().zip(&params).map(|(field, param)| {
            let syn::Field { vis, ident, colon_token, .. } = field;
            let ident = ident.as_ref().map(as_generated);
            quote!(#vis #ident #colon_token #param)
        });
        let body = match self.fields {
            Fields::Named(_) => quote!({ #(#fields),* }),
            Fields::Unnamed(_) | Fields::Unit => quote!((#(#fields),*);),
        };
        quote! {
            #[derive(::core::fmt::Debug)]
            pub struct #name<#(#params),*> #body
        }
    }

    /// The type of each field as the query fetches it.
    fn fetched_types(&self) -> Vec<Type> {
        let fetched = |(field, &is_refused): (&syn::Field, _)| {
            if is_refused { parse_quote!(()) } else { replace_lifetimes(&field.ty, &self.input.generics, "static") }
        };
        self.fields.iter().zip(&self.is_refused).map(fetched).collect()
    }

    /// The type `__Naming` and its impl, which turns each kind of fetched tuple into a struct.
    fn naming(&self) -> TokenStream {
        let Self { input, library, item_type, fields_struct_name, .. } = self;
        let private = library.private();
        let name = &input.ident;

        let members: Vec<_> = self.fields.members().collect();
        let types = self.fetched_types();
        let fetches: Vec<_> = types.iter().map(|ty| query_fetch(library, ty, &input.generics)).collect();
        let fetch_tuple = nested_tuple(&fetches);
        let values: Vec<_> =
            (0..types.len()).map(|index| format_ident!("__field{index}").into_token_stream()).collect();
        let values_pattern = nested_tuple(&values);
        let conversions = types.iter().zip(&values).zip(&self.is_refused).map(|((ty, value), &is_refused)| {
            if is_refused {
                return quote!(#private::Checked::<(), false>::field(#value));
            }
            let checked = checked_type(library, ty, ExpectedTrait::QueryData, &input.generics);
            item_to_field(ty, &checked, value)
        });
        let expectations = types.iter().map(|ty| expect_query_data(library, ty));

        let fields_struct_methods = FIELDS_STRUCT_METHODS.map(|(method, output)| {
            let method = format_ident!("{method}");
            let output = format_ident!("{output}");
            quote! {
                type #output<'__a> = #fields_struct_name<#(<#fetches as #private::Fetch>::#output<'__a>),*>;

                #[inline(always)]
                fn #method<'__a>(
                    #values_pattern: <Self::Fields as #private::Fetch>::#output<'__a>
                ) -> Self::#output<'__a> {
                    #fields_struct_name { #(#members: #values),* }
                }
            }
        });

        let generics = without_lifetimes(&input.generics);
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
        let phantom = phantom_data(&input.generics);
        quote! {
            // Private, so that its impl can name the user's private components.
            struct __Naming #impl_generics (#phantom) #where_clause;

            #[automatically_derived]
            impl #impl_generics #private::NamedFields for __Naming #type_generics #where_clause {
                type Fields = #fetch_tuple;
                type Item<'__a> = #item_type;

                #[inline(always)]
                fn item<'__a>(#values_pattern: <Self::Fields as #private::Fetch>::Item<'__a>) -> Self::Item<'__a> {
                    // This is where a field that is not query data is reported.
                    #(#expectations;)*
                    #name { #(#members: #conversions),* }
                }

                #(#fields_struct_methods)*
            }
        }
    }

    fn query_data_impl(&self) -> TokenStream {
        let Self { input, library, self_type, .. } = self;
        let private = library.private();
        let naming_generics = without_lifetimes(&input.generics);
        let (_, naming_type_generics, _) = naming_generics.split_for_impl();
        let fetch = quote!(#private::DerivedFetch<__Naming #naming_type_generics>);

        let mut generics = input.generics.clone();
        add_static_bounds(&mut generics);
        add_alias_param(library, &mut generics, &format_ident!("__Fetch"), quote!(#private::Fetch), fetch);
        let (impl_generics, _, where_clause) = generics.split_for_impl();
        quote! {
            // Safety: the fetch does not depend on the lifetimes.
            #[automatically_derived]
            unsafe impl #impl_generics #library::QueryData for #self_type #where_clause {
                type Fetch = __Fetch;
            }
        }
    }

    /// The impls that let a per-entity system take the struct as a parameter.
    fn system_param_impls(&self) -> TokenStream {
        let Self { input, library, self_type, item_type, .. } = self;
        let private = library.private();
        let mut generics = input.generics.clone();
        add_static_bounds(&mut generics);
        let (impl_generics, _, where_clause) = generics.split_for_impl();
        quote! {
            #[automatically_derived]
            impl #impl_generics #private::RowData for #self_type #where_clause {
                type Argument<'__a> = #item_type;

                #[inline(always)]
                fn argument<'__a>(__item: #library::query::Item<'__a, Self>) -> Self::Argument<'__a> {
                    __item
                }
            }

            #[automatically_derived]
            impl #impl_generics #library::SystemParam for #self_type #where_clause {
                type Source = #private::Row<Self>;
            }
        }
    }
}
