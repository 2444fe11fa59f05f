//! `#[derive(Archetype)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Expr, Fields, Ident, Type, parse_quote};

use crate::bundle;
use crate::old_common::generics::{fields_of, mentions, storable};
use crate::old_common::library::Library;
use crate::old_common::mistakes::Mistakes;
use crate::old_common::options::Options;

const ON_TYPE: Options<'_> = Options { attribute: "archetype", known: &["crate"], repeatable: &[] };
const ON_FIELD: Options<'_> = Options { attribute: "archetype", known: &["argument", "default"], repeatable: &[] };

struct Field<'a> {
    name: &'a Ident,
    ty: &'a Type,
    argument: Option<Ident>,
    default: Option<Expr>,
}

fn parse_fields<'a>(input: &'a DeriveInput, mistakes: &mut Mistakes) -> Vec<Field<'a>> {
    let named = fields_of(&input.data).into_iter().filter_map(|field| Some((field.field.ident.as_ref()?, field.field)));
    let parse = |(name, source): (&'a Ident, &'a syn::Field)| {
        let (mut field, earlier) = (Field { name, ty: &source.ty, argument: None, default: None }, mistakes.count());
        ON_FIELD.read_attributes(&source.attrs, mistakes, |entry| {
            match entry.name.to_string().as_str() {
                "argument" => field.argument = entry.flag()?,
                _ => field.default = Some(entry.value("Health(50)")?),
            }
            Ok(())
        });
        if let (Some(argument), Some(_)) = (&field.argument, &field.default) {
            mistakes.add(argument, "a field is an `argument` or has a `default`, not both; remove one");
        }
        if mistakes.count() > earlier {
            field.default = Some(parse_quote!(::core::option::Option::unwrap(::core::option::Option::None)));
        }
        field
    };
    named.map(parse).collect()
}

pub(crate) fn derive(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let mut library = Library::default();
    ON_TYPE.read_attributes(&input.attrs, mistakes, |entry| Library::read(entry).map(|read| library = read));
    if !matches!(&input.data, Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_))) {
        mistakes.add(&input.ident, "an archetype is a struct with named fields, which name its `with_` methods");
        return bundle::expand(input, &library, &mut Mistakes::default()).0;
    }
    let ((bundle, generics), fields) = (bundle::expand(input, &library, mistakes), parse_fields(input, mistakes));
    let (private, name) = (library.private(), &input.ident);
    let (arguments, (impl_generics, _, bounds)) = (input.generics.split_for_impl().1, generics.split_for_impl());
    // The compiler cannot see into generic arguments, so such an archetype is checked where it is spawned.
    let check = input.generics.params.is_empty().then(|| {
        let call = quote_spanned!(name.span()=> __expect::<#name>());
        quote!(const _: () = { use #private::expect_whole as __expect; #call };)
    });
    let methods = methods(input, &library, &fields);
    quote! {
        #bundle
        #check
        #methods

        #[automatically_derived]
        impl #impl_generics #library::Archetype for #name #arguments #bounds {}
    }
}

fn methods(input: &DeriveInput, library: &Library, fields: &[Field<'_>]) -> TokenStream {
    let (private, name, vis) = (library.private(), &input.ident, &input.vis);
    let mut generics = storable(input, "an archetype", &mut Mistakes::default());
    for Field { ty, argument, default, .. } in fields.iter().filter(|field| mentions(field.ty, &input.generics)) {
        let default = (argument.is_none() && default.is_none()).then(|| quote!(+ ::core::default::Default));
        generics.make_where_clause().predicates.push(parse_quote!(#ty: #library::Bundle #default));
    }
    let (impl_generics, arguments, bounds) = generics.split_for_impl();
    let (given, made): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.argument.is_some());
    let parameters = given.iter().map(|Field { name, ty, .. }| quote!(#name: #ty));
    // Those that are made come first, so that a default can still read an argument.
    let values = made.iter().map(|Field { name, ty, default, .. }| match default {
        Some(default) => quote!(#name: #default),
        None => quote!(#name: <#ty as #private::FieldDefault>::make()),
    });
    let given_names = given.iter().map(|field| field.name);
    let setters = fields.iter().map(|Field { name, ty, .. }| {
        let (method, doc) =
            (format_ident!("with_{}", name.unraw(), span = ty.span()), format!("Replaces its `{}`.", name.unraw()));
        quote! {
            #[doc = #doc]
            #[must_use]
            #vis fn #method(mut self, #name: #ty) -> Self {
                self.#name = #name;
                self
            }
        }
    });
    let default = given.is_empty().then(|| {
        quote! {
            #[automatically_derived]
            impl #impl_generics ::core::default::Default for #name #arguments #bounds {
                fn default() -> Self {
                    Self::new()
                }
            }
        }
    });
    quote! {
        impl #impl_generics #name #arguments #bounds {
            /// Has the arguments, and a default for each other field.
            #[must_use]
            #vis fn new(#(#parameters),*) -> Self {
                Self { #(#values,)* #(#given_names,)* }
            }

            #(#setters)*

            /// Matches the entities that have all its components.
            #vis fn matcher() -> #library::Matcher {
                <Self as #library::Archetype>::matcher()
            }
        }

        #default
    }
}
