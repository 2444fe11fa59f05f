//! `#[derive(Stage)]`, for a type that names a stage. It gets a static node, in which the compiler follows its order.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Expr, ExprPath, Result};

use crate::common::errors::Errors;
use crate::common::generics::is_generic;
use crate::common::library::Library;
use crate::common::options::{OptionInput, OptionSpec, check_only_on_type};
use crate::common::stage_name::{BUILT_IN_STAGES, StageName};
use crate::common::text::to_text;
use crate::common::type_key::definition_hash;
use crate::system::{check_and_report, check_rate};

const OPTIONS: OptionSpec<'_> = OptionSpec::new("stage", &["after", "before", "rate", "run_if", "in_state", "crate"]);

#[derive(Default)]
struct StageOptions {
    library: Library,
    after: Vec<StageName>,
    before: Vec<StageName>,
    rate: Option<Expr>,
    run_if: Vec<ExprPath>,
    in_state: Vec<Expr>,
}

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let mut options = StageOptions::default();
    OPTIONS.parse_attributes(&input.attrs, errors, |option| options.parse_option(option));
    check(input, &options, errors);
    if is_generic(&input.generics) {
        return TokenStream::new();
    }
    if !errors.is_empty() {
        options = StageOptions { library: options.library, ..StageOptions::default() };
    }
    expand(input, &options)
}

impl StageOptions {
    fn parse_option(&mut self, option: &OptionInput<'_>) -> Result<()> {
        let stages = |example| option.values(example)?.into_iter().map(StageName::from_path).collect::<Result<_>>();
        match option.name.to_string().as_str() {
            "after" => self.after = stages("First")?,
            "before" => self.before = stages("Update")?,
            "rate" => self.rate = Some(option.value("60")?),
            "run_if" => self.run_if = option.values("playing")?,
            "in_state" => self.in_state = option.values("Mode::Playing")?,
            "crate" => self.library = Library::from_option(option)?,
            _ => option.unhandled(),
        }
        Ok(())
    }
}

fn check(input: &DeriveInput, options: &StageOptions, errors: &mut Errors) {
    let name = &input.ident;
    check_only_on_type(&input.data, &["stage"], errors);
    check_rate(options.rate.as_ref(), errors);
    if is_generic(&input.generics) {
        errors.add(&input.generics, "a stage cannot be generic; declare one type for each stage");
    }
    if BUILT_IN_STAGES.iter().any(|stage| name == stage) {
        errors.add(name, format!("`{name}` is a built-in stage; give this one another name"));
    }
    if let Some(startup) = options.before.iter().find(|stage| stage.is_startup()) {
        errors.add(startup.ident(), "no stage runs before `Startup`; write `before = First`");
    }
}

fn expand(input: &DeriveInput, options: &StageOptions) -> TokenStream {
    let StageOptions { library, after, before, rate, run_if, in_state } = options;
    let (name, private) = (&input.ident, library.private());
    let (text, hash) = (to_text(name), definition_hash(library, name));
    let node_of = |stage: &StageName| match stage {
        StageName::BuiltIn(_, index) => quote!(#private::BUILT_IN_STAGES[#index]),
        StageName::Custom(path) => quote_spanned!(path.span()=> <#path as #library::CustomStage>::STAGE_NODE),
    };
    let (after_nodes, before_nodes) = (after.iter().map(node_of), before.iter().map(node_of));
    let rate_value = match rate {
        Some(rate) => quote!(__Option::Some((#rate) as f64)),
        None => quote!(__Option::None),
    };
    let mut conditions = Vec::from_iter(run_if.iter().map(|function| quote!(#function)));
    if !in_state.is_empty() {
        conditions.insert(0, quote!(#private::in_state([#(#in_state),*])));
    }
    let order_place = after.iter().chain(before).next().map(|stage| stage.ident().span());
    let check = check_and_report(
        quote!(#private::check_stage(#private::StageRef::new(&__STAGE))),
        &[order_place, rate.as_ref().map(Spanned::span)],
    );
    library.scope(quote! {
        static __STAGE: #private::StageNode = #private::StageNode {
            name: #text,
            module: ::core::module_path!(),
            hash: #hash,
            after: &[#(#after_nodes),*],
            before: &[#(#before_nodes),*],
            rate: #rate_value,
        };

        #[automatically_derived]
        impl #library::CustomStage for #name {
            const STAGE_NODE: #private::StageRef = #private::StageRef::new(&__STAGE);

            fn stage_conditions() -> ::std::vec::Vec<#private::Condition> {
                ::std::vec![#(#private::IntoCondition::into_condition(#conditions)),*]
            }
        }

        #check
    })
}
