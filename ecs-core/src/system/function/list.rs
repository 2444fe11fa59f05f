//! The traits of the types that name a system, or several at once.
//!
//! `#[system]` makes a type with the function's name. Such a type is never instantiated: it only gives descriptions.

use super::description::Description;
use crate::check::order::Ordered;
use crate::util::tuples::for_each_tuple;

/// A [`System`], an observer, a behaviour, a handler, a set, or a tuple of up to 16 of these, for
/// [`ScheduleBuilder::with`](crate::ScheduleBuilder::with).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system: add `#[system]` to a function of this name",
    label = "not a system"
)]
pub trait Systems {
    #[doc(hidden)]
    fn describe_each(systems: &mut Vec<Description>);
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
