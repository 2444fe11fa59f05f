//! All that `#[system]` writes about a function, as one constant.
//!
//! The compiler's checks read its [`Signature`], discovery reads its place in the source, and a schedule has it make a
//! [`Description`]. Each item and each mention of a type that a macro writes lengthens every `cargo check` of a game,
//! so the macro writes this once and the library derives the rest from it.

use std::marker::PhantomData;
use std::mem::forget;
use std::panic::Location;

use super::declared::{DeclaredParams, LoopOptions};
use super::description::{Description, Identity};
use super::output::SystemOutput;
use crate::check::signature::Signature;
use crate::system::param::source::ParamSource;

/// A function with system parameters.
pub struct Descriptor<F: ?Sized = dyn Describe> {
    pub(crate) signature: Signature,
    pub(crate) module: &'static str,
    /// The attribute's position, or that of the outermost macro call that wrote it.
    pub(crate) site: &'static Location<'static>,
    doc: &'static str,
    function: F,
}

impl<F> Descriptor<F> {
    /// With the function's doc comment.
    pub const fn documented(mut self, doc: &'static str) -> Self {
        self.doc = doc;
        self
    }
}

impl Descriptor {
    /// The description of the system `S`, which this stands for.
    pub(super) fn describe<S: 'static>(&self) -> Description {
        let identity = Identity::of::<S>(self.signature.system, self.module);
        let mut description = self.function.describe(identity, self.signature.names);
        description.doc = self.doc;
        description
    }
}

/// The items that a function with the declared parameters `P` is called with.
type Arguments<'a, P> = <<P as DeclaredParams>::Sources as ParamSource>::Item<'a>;

/// Describes a function. `call` passes it its arguments. Of `params` and `options`, only the types matter.
#[track_caller]
pub const fn descriptor<P, L, C, R>(
    name: &'static str,
    module: &'static str,
    param_names: &'static [&'static str],
    params: P,
    options: L,
    call: C,
) -> Descriptor<TypedFunction<P, L, C>>
where
    P: DeclaredParams,
    L: LoopOptions,
    C: Fn(Arguments<'_, P>) -> R + Copy,
{
    forget(options);
    Descriptor {
        signature: Signature {
            filter: L::FILTER,
            parallel: L::PARALLEL,
            order: L::ORDER,
            ..signature(name, param_names, params)
        },
        module,
        site: Location::caller(),
        doc: "",
        function: TypedFunction(call, PhantomData),
    }
}

/// The signature of a function that has no options.
pub const fn signature<P: DeclaredParams>(
    name: &'static str,
    param_names: &'static [&'static str],
    params: P,
) -> Signature {
    // A `const fn` cannot drop a value of a generic type.
    forget(params);
    Signature { observer: P::TRIGGER.is_some(), ..Signature::new(name, param_names, P::NEEDS) }
}

/// A [`TypedFunction`] without its types.
pub trait Describe {
    /// Its description, before any option is applied.
    fn describe(&self, identity: Identity, param_names: &'static [&'static str]) -> Description;
}

/// The closure that calls a function, with the types of its parameters and its loop's options.
pub struct TypedFunction<P, L, C>(C, PhantomData<(P, L)>);

impl<P, L, C, R> Describe for TypedFunction<P, L, C>
where
    P: DeclaredParams,
    L: LoopOptions,
    C: Fn(Arguments<'_, P>) -> R + Copy + Send + Sync + 'static,
    R: SystemOutput + 'static,
{
    fn describe(&self, identity: Identity, param_names: &'static [&'static str]) -> Description {
        let mut description = L::describe::<P::Sources, R>(identity, param_names, self.0);
        description.trigger = P::TRIGGER;
        description
    }
}
