//! Writes the items of the `Systems` impl, which describe a system to the library.
//!
//! The constant `FUNCTION` has the parameters and a closure that calls the function. The method `with_options` has
//! a builder call for each option that only matters at run time.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ReturnType;

use super::model::System;
use super::parse::SystemOptions;
use crate::common::docs::doc_comment;
use crate::common::expect::{expect_filter, probe_call};
use crate::common::stage_name::StageName;
use crate::common::substitute::replace_lifetimes;
use crate::common::text::to_text;

pub(super) fn expand(system: &System<'_>) -> TokenStream {
    let private = system.options.library.private();
    let descriptor = descriptor_const(descriptor_call(system));
    let calls = builder_calls(system);
    let configure = (!calls.is_empty()).then(|| {
        quote! {
            fn with_options(__description: #private::Description) -> #private::Description {
                __description #calls
            }
        }
    });
    quote!(#descriptor #configure)
}

/// Describes a system that has no parameters and does nothing, in place of one that has an error.
pub(super) fn expand_placeholder() -> TokenStream {
    descriptor_const(quote!(__descriptor("", "", &[], (), (), |()| ())))
}

fn descriptor_const(value: TokenStream) -> TokenStream {
    quote!(const FUNCTION: __Option<&'static __Descriptor> = __Option::Some(&#value);)
}

fn descriptor_call(system: &System<'_>) -> TokenStream {
    let signature = &system.function.signature;
    let name = &system.name;
    let params = system.declared_params();
    let loop_options = loop_options(system.options);
    let function = &signature.ident;
    let (_, type_generics, _) = system.generics.split_for_impl();
    let turbofish = type_generics.as_turbofish();
    let values: Vec<_> = (0..system.params.len()).map(|index| format_ident!("__param{index}")).collect();
    let mut call = quote!(#function #turbofish(#(#values),*));
    if let ReturnType::Type(_, output) = &signature.output {
        let check = probe_call(&replace_lifetimes(&**output, &signature.generics, "static"), "output", quote!());
        call = quote!(#check.pass(#call));
    }
    let documented = doc_comment(&system.function.attributes).map(|doc| quote!(.documented(#doc)));
    quote!(__descriptor(#name, ::core::module_path!(), #params, #loop_options, #[inline(always)] |(#(#values,)*)| #call) #documented)
}

/// A value that stands for the options `filter`, `parallel`, `down` and `up`.
fn loop_options(options: &SystemOptions) -> TokenStream {
    let SystemOptions { library, filter, parallel, up, .. } = options;
    let private = library.private();
    let filter = match filter {
        Some(filter) => expect_filter(library, filter),
        None => quote!(()),
    };
    if let Some(link) = options.order_link() {
        let (probe, is_up) = (probe_call(link, "link", quote!()), up.is_some());
        return quote!(#probe.order::<#is_up, _>(#filter));
    }
    if parallel.is_some() { quote!(#private::Parallel(#filter)) } else { filter }
}

fn builder_calls(system: &System<'_>) -> TokenStream {
    let SystemOptions { library, field, stage, main_thread, sets, in_state, run_if, .. } = system.options;
    let private = library.private();
    let mut calls = TokenStream::new();
    if let Some(field) = field.as_ref().map(to_text) {
        calls.extend(quote!(.link_field(#field)));
    }
    if system.has_edges() {
        let edges = if system.has_node() { quote!(__NODE.edges) } else { system.edges() };
        calls.extend(quote!(.order(#edges)));
    }
    match stage {
        Some(StageName::BuiltIn(name, _)) => calls.extend(quote!(.stage(#library::Stage::#name))),
        Some(StageName::Custom(path)) => calls.extend(quote!(.custom_stage::<#path>())),
        None => {}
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
