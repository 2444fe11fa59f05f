//! The traits of the types that name a system, or several at once.
//!
//! `#[system]` makes a type with the function's name. Such a type is never instantiated: it only gives descriptions.

use super::description::Description;
use super::descriptor::Descriptor;
use crate::check::order::{NodeRef, Ordered};
use crate::check::signature::Signature;
use crate::util::tuples::for_each_tuple;

/// A [`System`], an observer, a behaviour, a handler, a set, or a tuple of up to 16 of these, for
/// [`ScheduleBuilder::with`](crate::ScheduleBuilder::with).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system: add `#[system]` to a function of this name",
    label = "not a system"
)]
pub trait Systems: Sized + 'static {
    /// The function, if it stands for just one. Other types have a `describe_each` of their own.
    #[doc(hidden)]
    const FUNCTION: Option<&'static Descriptor> = None;

    /// That function's [`Ordered::NODE`].
    #[doc(hidden)]
    const FUNCTION_NODE: Option<NodeRef> = None;

    /// Applies those of its options that only matter at run time.
    #[doc(hidden)]
    fn with_options(description: Description) -> Description {
        description
    }

    #[doc(hidden)]
    fn describe_each(systems: &mut Vec<Description>) {
        systems.push(Self::with_options(descriptor_of::<Self>().describe::<Self>()));
    }
}

pub(crate) const fn descriptor_of<S: Systems>() -> &'static Descriptor {
    S::FUNCTION.expect("the type stands for one function")
}

/// What the compiler checks of the function `S`.
pub const fn signature_of<S: Systems>() -> Signature {
    descriptor_of::<S>().signature
}

macro_rules! tuple_systems {
    ($($T:ident $t:ident),*) => {
        impl<$($T: Systems),*> Systems for ($($T,)*) {
            #[allow(unused_variables)]
            fn describe_each(systems: &mut Vec<Description>) {
                $($T::describe_each(systems);)*
            }
        }
    };
}
for_each_tuple!(tuple_systems);

/// The type that [`#[system]`](macro@crate::system) makes, under the name of the function.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system: add `#[system]` to a function of this name",
    label = "not a system"
)]
pub trait System: Ordered + Systems {
    #[doc(hidden)]
    fn describe() -> Description {
        Description::only(Self::describe_each)
    }
}

// `Systems` has no such impl, so that the compiler can point into a tuple at the type that is not a system.
#[diagnostic::do_not_recommend]
impl<S: System> Ordered for S {
    const SYSTEM_NAME: &'static str = descriptor_of::<S>().signature.system;
    const NODE: Option<NodeRef> = S::FUNCTION_NODE;
}
