//! The mistakes in a system that show in its syntax. The library checks its types.

use syn::{BinOp, Expr, ExprLit, FnArg, Lit, ReturnType, Safety, Signature, Type};

use super::parse::{Kind, SystemOptions};
use crate::common::mistakes::Mistakes;

const MAX_PARAMS: usize = 16;

pub(super) fn check(signature: &Signature, options: &SystemOptions, mistakes: &mut Mistakes) {
    if options.kind == Kind::Observer && signature.inputs.is_empty() {
        mistakes.add(
            &signature.ident,
            "an observer's first parameter is a reference to an event, such as `&OnAdd<Health>`",
        );
    }
    for input in &signature.inputs {
        if let FnArg::Typed(param) = input
            && let Some(cfg) = param.attrs.iter().find(|attribute| attribute.path().is_ident("cfg"))
        {
            mistakes.add(cfg, "a system's parameter cannot be conditional; put the `#[cfg]` on the whole function");
        }
    }
    let is_whole = |side: &Expr| matches!(side, Expr::Lit(ExprLit { lit: Lit::Int(_), .. }));
    if let Some(Expr::Binary(rate)) = &options.rate
        && matches!(rate.op, BinOp::Div(_))
        && is_whole(&rate.left)
        && is_whole(&rate.right)
    {
        mistakes.add(rate, "this `rate` divides whole numbers, which rounds down; write them as `3.0 / 2.0`");
    }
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
