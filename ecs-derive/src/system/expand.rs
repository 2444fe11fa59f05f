//! Writes a system: the function as it was, a type that names it, its description, and its checks.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, Generics, Ident, ItemFn, Pat, ReturnType, Type, parse_quote};

use super::parse::{Kind, SystemOptions};
use crate::common::generics::{phantom, relive, spelled, without_lifetimes};
use crate::common::identity::hash;
use crate::common::library::Library;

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
        parse_quote!(#[allow(clippy::too_many_arguments, clippy::type_complexity, clippy::needless_pass_by_value, clippy::inline_always)]),
    );

    let system = System::new(&function, options);
    let (library, private) = (&options.library, options.library.private());
    let (visibility, type_name) = (&function.vis, system.type_name());
    let (impl_generics, arguments, bounds) = system.generics.split_for_impl();
    let phantom = phantom(&system.generics);
    let doc = format!("The {} `{}`, as a type.", options.kind.name(), system.name);
    let role = system.role();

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
            use #private::fallback::*;

            static __NODE: #private::Node = #node;

            #[automatically_derived]
            impl #impl_generics #private::Ordered for #type_name #arguments #bounds {
                const NODE: #private::NodeRef = #private::NodeRef::new(&__NODE);
            }

            #[automatically_derived]
            impl #impl_generics #role for #type_name #arguments #bounds {
                fn describe() -> #private::Description {
                    #description
                }
            }

            #[automatically_derived]
            impl #impl_generics #library::Systems for #type_name #arguments #bounds {
                fn describe_each(__systems: &mut ::std::vec::Vec<#private::Description>) {
                    __systems.push(<Self as #role>::describe());
                }
            }

            #discovery
            #checks
        };
    }
}

/// The checks on a function's parameters, with no system.
pub(crate) fn checks_alone(function: &ItemFn, options: &SystemOptions) -> TokenStream {
    let checks = System::new(function, options).checks();
    quote!(const _: () = { #checks };)
}

/// Lets discovery find the systems of the type `ty`.
pub(crate) fn discovery(library: &Library, name: &str, ty: TokenStream) -> TokenStream {
    let private = library.private();
    quote! {
        #private::inventory::submit! {
            #private::Discoverable {
                module: ::core::module_path!(),
                site: (::core::line!(), ::core::column!()),
                name: #name,
                describe: <#ty as #library::Systems>::describe_each,
            }
        }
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
                Pat::Ident(pattern) if pattern.ident == "__self" => "self".to_owned(),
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
        Self {
            function,
            options,
            params: params.collect(),
            generics,
            name: options.label.clone().unwrap_or_else(|| spelled(&signature.ident)),
        }
    }

    fn type_name(&self) -> &Ident {
        self.options.type_name.as_ref().unwrap_or(&self.function.sig.ident)
    }

    /// The trait that its type gets.
    fn role(&self) -> TokenStream {
        let library = &self.options.library;
        if self.options.kind == Kind::Observer { quote!(#library::Observer) } else { quote!(#library::System) }
    }

    /// An observer's first parameter, and then the system parameters.
    fn event_and_params(&self) -> (Option<&Param>, &[Param]) {
        match (self.options.kind, self.params.split_first()) {
            (Kind::Observer, Some((event, params))) => (Some(event), params),
            _ => (None, &self.params),
        }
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
        let (names, (event, params)) = (self.params.iter().map(|param| &param.name), self.event_and_params());
        let (event, types) = (event.map(|event| &event.ty), params.iter().map(|param| &param.ty));
        let sources = types.enumerate().map(|(index, ty)| {
            let source = quote!(#private::Probe::<#ty>::source());
            if self.options.injects && index > 0 { quote!(#private::Injected::of(#source)) } else { source }
        });
        let (sets, states) = (&self.options.sets, &self.options.in_state);
        let in_state = (!states.is_empty()).then(|| quote!(.run_if(#private::in_state([#(#states),*]))));
        let event_source = event.map(|ty| quote!(#private::Probe::<#ty>::event_source(),));
        let field = optional(self.options.field.as_ref().map(|field| spelled(field).into_token_stream()));
        let observing = event.map(|ty| quote!(.observing(<#ty as #private::EventParam>::TRIGGER, #field)));
        let values: Vec<_> = (0..self.params.len()).map(|index| format_ident!("__param{index}")).collect();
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
                || ((#event_source #(#sources,)*), #filter),
                #[inline(always)]
                |(#(#values,)*)| #function #turbofish(#(#values),*),
            )
            #observing
            .order(#edges)
            #(.stage(#library::Stage::#stage))*
            #(.rate(#rate))*
            #(.#main_thread())*
            #(.set::<#sets>())*
            #in_state
            #(.run_if(#run_if))*
        }
    }

    /// What each parameter needs. This is where one that is not a parameter is reported.
    fn needs(&self) -> impl Iterator<Item = TokenStream> {
        let private = self.options.library.private();
        self.event_and_params().1.iter().map(move |Param { ty, .. }| {
            let alone = quote_spanned!(ty.span()=> (#ty,));
            quote!(<#alone as #private::Needs>::NEED)
        })
    }

    fn rate(&self) -> Option<TokenStream> {
        self.options.rate.as_ref().map(|rate| quote!((#rate) as f64))
    }

    fn discovery(&self) -> Option<TokenStream> {
        let is_discovered = self.options.manual.is_none() && !self.is_generic();
        is_discovered.then(|| discovery(&self.options.library, &self.name, self.type_name().to_token_stream()))
    }

    /// Statements for a `const` item, which `cargo check` evaluates.
    fn checks(&self) -> Option<TokenStream> {
        if self.is_generic() {
            return None;
        }
        let SystemOptions { library, filter, after, before, .. } = self.options;
        let (private, name, parallel) = (library.private(), &self.name, self.options.parallel.is_some());
        let (event, checked) = self.event_and_params();
        let (observer, behaviour) = (event.is_some(), optional(self.needs().next().filter(|_| self.options.injects)));
        let params = checked.iter().zip(self.needs()).map(|(Param { name, .. }, need)| quote!((#name, #need)));
        let filter_term = optional(filter.as_ref().map(|filter| quote!(&<#filter as #library::QueryFilter>::TERM)));
        let rate = optional(self.rate());

        let options_span = filter.as_ref().map(Spanned::span).or(self.options.parallel.as_ref().map(Ident::span));
        let places = checked
            .iter()
            .map(|param| Some(param.span))
            .chain([options_span, self.options.rate.as_ref().map(Spanned::span)]);
        let signature = report(
            &private,
            quote!(#private::Signature { system: #name, params: &[#(#params),*], filter: #filter_term, behaviour: #behaviour, observer: #observer, parallel: #parallel, rate: #rate }),
            places,
        );
        let order = report(&private, quote!(__NODE), [after, before].map(|list| list.first().map(Spanned::span)));
        let field = event.zip(self.options.field.as_ref()).map(|(Param { ty, .. }, field)| {
            let (label, event) = (spelled(field), spelled(ty));
            let message = format!("`{event}` has no link field `{label}`: `field` names an `#[entity_link]` field of the component in `OnLink`");
            let mistaken = quote!(!#private::has_link(<#ty as #private::EventParam>::LINKS, #label));
            let call = quote_spanned!(field.span()=> __refuse_if(#mistaken, #message));
            quote!({ use #private::refuse_if as __refuse_if; #call; })
        });
        Some(quote!(#signature #order #field))
    }
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or_else(|| quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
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
