//! Writes a system: the function as it was, a type that names it, its description, and its checks.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, Generics, Ident, ItemFn, Pat, ReturnType, Type, parse_quote};

use super::parse::SystemOptions;
use crate::common::generics::{phantom, relive, spelled, without_lifetimes};
use crate::common::identity::hash;

struct Param {
    name: String,
    ty: Type,
    span: Span,
}

struct System<'a> {
    function: &'a ItemFn,
    options: &'a SystemOptions,
    params: Vec<Param>,
    generics: Generics,
    /// The function's name, for messages.
    name: String,
}

/// With `is_sound` false a mistake has been reported, and only what other code names is written.
pub(super) fn expand(mut function: ItemFn, options: &SystemOptions, is_sound: bool) -> TokenStream {
    // The body must be compiled as part of each CPU path's loop.
    if !function.attrs.iter().any(|attribute| attribute.path().is_ident("inline")) {
        function.attrs.push(parse_quote!(#[inline(always)]));
    }
    function.attrs.push(
        parse_quote!(#[allow(clippy::too_many_arguments, clippy::type_complexity, clippy::needless_pass_by_value)]),
    );

    let system = System::new(&function, options);
    let (library, private) = (&options.library, options.library.private());
    let (visibility, type_name) = (&function.vis, system.type_name());
    let (impl_generics, arguments, bounds) = system.generics.split_for_impl();
    let phantom = phantom(&system.generics);
    let doc = format!("The system `{}`, as a type.", system.name);

    let node = system.node();
    let description = if is_sound { system.description() } else { quote!(::core::unreachable!()) };
    let (checks, discovery) = (is_sound.then(|| system.checks()), system.discovery());
    quote! {
        #function

        #[doc = #doc]
        #[derive(Debug)]
        #[allow(non_camel_case_types, dead_code)]
        #visibility struct #type_name #impl_generics #bounds {
            _types: #phantom,
        }

        const _: () = {
            #[allow(unused_imports)]
            use #private::Fallback as _;

            static __NODE: #private::Node = #node;

            #[automatically_derived]
            impl #impl_generics #private::Ordered for #type_name #arguments #bounds {
                const NODE: #private::NodeRef = #private::NodeRef::new(&__NODE);
            }

            #[automatically_derived]
            impl #impl_generics #library::System for #type_name #arguments #bounds {
                fn describe() -> #private::Description {
                    #description
                }
            }

            #[automatically_derived]
            impl #impl_generics #library::Systems for #type_name #arguments #bounds {
                fn describe_each(__systems: &mut ::std::vec::Vec<#private::Description>) {
                    __systems.push(<Self as #library::System>::describe());
                }
            }

            #discovery
            #checks
        };
    }
}

impl<'a> System<'a> {
    fn new(function: &'a ItemFn, options: &'a SystemOptions) -> Self {
        let signature = &function.sig;
        let typed = signature
            .inputs
            .iter()
            .filter_map(|input| if let FnArg::Typed(param) = input { Some(param) } else { None });
        let params = typed.map(|param| Param {
            name: match &*param.pat {
                Pat::Ident(pattern) => spelled(&pattern.ident),
                pattern => format!("{}: {}", spelled(pattern), spelled(&param.ty)),
            },
            ty: relive(&param.ty, &signature.generics, parse_quote!('static)),
            span: match &*param.pat {
                Pat::Ident(pattern) => pattern.ident.span(),
                pattern => pattern.span(),
            },
        });
        let generics = without_lifetimes(&signature.generics);
        Self { function, options, params: params.collect(), generics, name: spelled(&signature.ident) }
    }

    fn type_name(&self) -> &Ident {
        self.options.type_name.as_ref().unwrap_or(&self.function.sig.ident)
    }

    fn is_generic(&self) -> bool {
        !self.generics.params.is_empty()
    }

    /// The `after` and `before` lists.
    fn edges(&self) -> TokenStream {
        let lists = [&self.options.after, &self.options.before].map(|list| {
            let private = self.options.library.private();
            quote!(&[#(#private::Edge::to::<#list>()),*])
        });
        quote!([#(#lists),*])
    }

    /// The instances of a generic system share its node, which therefore has no edges.
    fn node(&self) -> TokenStream {
        let (private, name) = (self.options.library.private(), &self.name);
        let hash = hash(&self.options.library, &self.function.sig.ident);
        let edges = if self.is_generic() { quote!([&[], &[]]) } else { self.edges() };
        quote!(#private::Node { name: #name, rank: (::core::line!(), #hash), edges: #edges })
    }

    fn description(&self) -> TokenStream {
        let SystemOptions { library, filter, run_if, .. } = self.options;
        let (private, signature) = (library.private(), &self.function.sig);
        let (function, parallel) = (&signature.ident, self.options.parallel.is_some());
        let turbofish = self.generics.split_for_impl().1;
        let turbofish = turbofish.as_turbofish();
        let (names, types): (Vec<_>, Vec<_>) = self.params.iter().map(|param| (&param.name, &param.ty)).unzip();
        let values: Vec<_> = (0..types.len()).map(|index| format_ident!("__param{index}")).collect();
        let output = match &signature.output {
            ReturnType::Default => parse_quote!(()),
            ReturnType::Type(_, ty) => relive(ty, &signature.generics, parse_quote!('static)),
        };

        // The checks report a bad type. A generic system has none, so it is reported here.
        let reports = self.is_generic().then(|| {
            let (needs, filter) = (self.needs(), filter.iter());
            quote!(#(_ = #needs;)* #(_ = <#filter as #library::QueryFilter>::TERM;)*)
        });
        let filter = filter.as_ref().map_or_else(|| quote!(()), |filter| quote!(#private::Probe::<#filter>::filter()));
        let edges = if self.is_generic() { self.edges() } else { quote!(__NODE.edges) };
        let stage = self.options.stage.iter();
        let rate = self.rate().into_iter();
        let main_thread = self.options.main_thread.iter();
        quote! {
            #reports
            #private::Description::new::<Self, #parallel, _, _, #output>(
                &[#(#names),*],
                || ((#(#private::Probe::<#types>::source(),)*), #filter),
                #[inline(always)]
                |(#(#values,)*)| #function #turbofish(#(#values),*),
            )
            .order(#edges)
            #(.stage(#library::Stage::#stage))*
            #(.rate(#rate))*
            #(.#main_thread())*
            #(.run_if(#run_if))*
        }
    }

    /// What each parameter needs. This is where one that is not a parameter is reported.
    fn needs(&self) -> impl Iterator<Item = TokenStream> {
        let private = self.options.library.private();
        self.params.iter().map(move |Param { ty, .. }| {
            let alone = quote_spanned!(ty.span()=> (#ty,));
            quote!(<#alone as #private::Needs>::NEED)
        })
    }

    fn rate(&self) -> Option<TokenStream> {
        self.options.rate.as_ref().map(|rate| quote!((#rate) as f64))
    }

    fn discovery(&self) -> Option<TokenStream> {
        let (library, private) = (&self.options.library, self.options.library.private());
        let (name, type_name) = (&self.name, self.type_name());
        (self.options.manual.is_none() && !self.is_generic()).then(|| {
            quote! {
                #private::inventory::submit! {
                    #private::Discoverable {
                        module: ::core::module_path!(),
                        site: (::core::line!(), ::core::column!()),
                        name: #name,
                        describe: <#type_name as #library::System>::describe,
                    }
                }
            }
        })
    }

    /// Statements for a `const` item, which `cargo check` evaluates.
    fn checks(&self) -> Option<TokenStream> {
        if self.is_generic() {
            return None;
        }
        let SystemOptions { library, filter, after, before, .. } = self.options;
        let (private, name, parallel) = (library.private(), &self.name, self.options.parallel.is_some());
        let params = self.params.iter().zip(self.needs()).map(|(Param { name, .. }, need)| quote!((#name, #need)));
        let optional = |value: Option<TokenStream>| match value {
            Some(value) => quote!(::core::option::Option::Some(#value)),
            None => quote!(::core::option::Option::None),
        };
        let filter_term = optional(filter.as_ref().map(|filter| quote!(<#filter as #library::QueryFilter>::TERM)));
        let rate = optional(self.rate());

        let options_span = filter.as_ref().map(Spanned::span).or(self.options.parallel.as_ref().map(Ident::span));
        let places = self
            .params
            .iter()
            .map(|param| Some(param.span))
            .chain([options_span, self.options.rate.as_ref().map(Spanned::span)]);
        let signature = report(
            &private,
            quote!(#private::Signature { system: #name, params: &[#(#params),*], filter: #filter_term, parallel: #parallel, rate: #rate }),
            places,
        );
        let order = report(&private, quote!(__NODE), [after, before].map(|list| list.first().map(Spanned::span)));
        Some(quote!(#signature #order))
    }
}

/// Checks `subject`, and reports the finding at the span of the place that it concerns.
fn report(
    private: &TokenStream,
    subject: TokenStream,
    places: impl IntoIterator<Item = Option<Span>>,
) -> Option<TokenStream> {
    // A constant and not a variable, whose name would be subject to the hygiene of each span.
    let reports = places
        .into_iter()
        .enumerate()
        .filter_map(|(place, span)| span.map(|span| quote_spanned!(span=> __FINDING.report(#place);)));
    let reports: Vec<_> = reports.collect();
    (!reports.is_empty()).then(|| quote!({ const __FINDING: #private::Finding = #subject.check(); #(#reports)* }))
}
