//! The mistakes in a system that show in its syntax. The library checks its types.

use syn::{FnArg, ItemFn, ReturnType, Safety, Type};

use super::parse::SystemOptions;
use crate::common::mistakes::Mistakes;

const MAX_PARAMS: usize = 16;

pub(super) fn check(function: &ItemFn, options: &SystemOptions, mistakes: &mut Mistakes) {
    let signature = &function.sig;
    if let Some(word) = &signature.asyncness {
        mistakes.add(word, "a system cannot be `async`: it finishes within its frame");
    }
    if let Safety::Unsafe(word) = &signature.safety {
        mistakes.add(word, "a system cannot be `unsafe`: the schedule that calls it cannot keep a contract");
    }
    if let Some(extra) = signature.inputs.iter().nth(MAX_PARAMS) {
        let remedy = "group per-entity ones in a `#[derive(QueryData)]` struct";
        mistakes.add(extra, format!("a system takes at most {MAX_PARAMS} parameters; {remedy}"));
    }
    let params = signature
        .inputs
        .iter()
        .filter_map(|input| if let FnArg::Typed(param) = input { Some(&*param.ty) } else { None });
    let output = if let ReturnType::Type(_, ty) = &signature.output { Some(&**ty) } else { None };
    for ty in params.chain(output).filter(|ty| matches!(ty, Type::ImplTrait(_))) {
        mistakes.add(ty, "a system cannot use `impl Trait`; name the type, or give the function a type parameter");
    }
    if let (Some(stage), Some(rate)) = (&options.stage, &options.rate)
        && stage == "Startup"
    {
        mistakes.add(rate, "a `Startup` system runs once, so it cannot have a `rate`; remove one of them");
    }
    if let (Some(_), Some(main_thread)) = (&options.parallel, &options.main_thread) {
        mistakes.add(
            main_thread,
            "a `parallel` loop runs on several threads, so it cannot be `main_thread`; remove one of them",
        );
    }
}
