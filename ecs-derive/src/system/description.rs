//! Writes the body of `Systems::describe_each`, which describes a system to the library at run time.
//!
//! A description is one call of `Description::new`, with the parameters and a closure that calls the function,
//! followed by builder calls for the options.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ReturnType;

use super::model::{Param, System};
use super::parse::SystemOptions;
use crate::common::substitute::replace_lifetimes;
use crate::common::text::to_text;

/// Statements that push the description onto `__systems`.
pub(super) fn expand(system: &System<'_>) -> TokenStream {
    let trait_checks = system.is_generic().then(|| trait_checks(system));
    let constructor = constructor(system);
    let builder_calls = builder_calls(system);
    quote! {
        #trait_checks
        __systems.push(#constructor #builder_calls);
    }
}

/// Statements that compile only if the parameters and the filter implement their traits. For a system that is not
/// generic, `const_checks` does this.
fn trait_checks(system: &System<'_>) -> TokenStream {
    let SystemOptions { library, filter, .. } = system.options;
    let needs = system.system_params().iter().map(Param::need);
    let filter_check = filter.as_ref().map(|filter| quote!(_ = <#filter as #library::QueryFilter>::TERM;));
    quote!(#(_ = #needs;)* #filter_check)
}

fn constructor(system: &System<'_>) -> TokenStream {
    let signature = &system.function.signature;
    let parallel = system.options.parallel.is_some();
    let output = match &signature.output {
        ReturnType::Default => quote!(()),
        ReturnType::Type(_, ty) => replace_lifetimes(&**ty, &signature.generics, "static").into_token_stream(),
    };
    let param_names = system.params.iter().map(|param| &param.name);
    let sources = param_sources(system);
    let filter = match &system.options.filter {
        Some(filter) => quote!(__Probe::<#filter>::filter()),
        None => quote!(()),
    };
    let function = &signature.ident;
    let (_, type_generics, _) = system.generics.split_for_impl();
    let turbofish = type_generics.as_turbofish();
    let values: Vec<_> = (0..system.params.len()).map(|index| format_ident!("__param{index}")).collect();
    quote! {
        __Description::new::<Self, #parallel, _, _, #output>(
            &[#(#param_names),*],
            || ((#(#sources,)*), #filter),
            #[inline(always)]
            |(#(#values,)*)| #function #turbofish(#(#values),*),
        )
    }
}

/// For each parameter, an expression whose type tells the library how to fetch it. Only the type is used.
fn param_sources(system: &System<'_>) -> Vec<TokenStream> {
    let private = system.options.library.private();
    let mut sources = Vec::new();
    if let Some(Param { ty, .. }) = system.event() {
        sources.push(quote!(__Probe::<#ty>::event_source()));
    }
    for (index, Param { ty, .. }) in system.system_params().iter().enumerate() {
        let source = quote!(__Probe::<#ty>::source());
        // `Injected` fetches a component even while it is disabled. The behaviour itself, which comes first, must
        // be enabled.
        if system.options.is_behaviour_method && index > 0 {
            sources.push(quote!(#private::Injected::of(#source)));
        } else {
            sources.push(source);
        }
    }
    sources
}

fn builder_calls(system: &System<'_>) -> TokenStream {
    let SystemOptions { library, field, stage, main_thread, sets, in_state, run_if, .. } = system.options;
    let private = library.private();
    let mut calls = TokenStream::new();
    if let Some(Param { ty, .. }) = system.event() {
        let field = match field.as_ref().map(to_text) {
            Some(name) => quote!(__Option::Some(#name)),
            None => quote!(__Option::None),
        };
        calls.extend(quote!(.observing(<#ty as #private::EventParam>::TRIGGER, #field)));
    }
    if system.has_edges() {
        let edges = if system.has_node() { quote!(__NODE.edges) } else { system.edges() };
        calls.extend(quote!(.order(#edges)));
    }
    if let Some(stage) = stage {
        calls.extend(quote!(.stage(#library::Stage::#stage)));
    }
    if let Some(rate) = system.rate() {
        calls.extend(quote!(.rate(#rate)));
    }
    if let Some(main_thread) = main_thread {
        // The method has the option's name, so the user's own token serves.
        calls.extend(quote!(.#main_thread()));
    }
    for set in sets {
        calls.extend(quote!(.set::<#set>()));
    }
    if !in_state.is_empty() {
        calls.extend(quote!(.run_if(#private::in_state([#(#in_state),*]))));
    }
    for condition in run_if {
        calls.extend(quote!(.run_if(#condition)));
    }
    calls
}
