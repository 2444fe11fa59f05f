//! Naming several systems at once.

use crate::base::tuples::for_each_tuple;
use crate::identity::checks::order::Ordered;
use crate::world::system::description::Description;

/// A [`System`](crate::System), an observer, a behaviour, a handler, a set, or a tuple of up to 16 of these, for [`ScheduleBuilder::with`](crate::ScheduleBuilder::with).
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

/// A name for several systems. Implement it with [`#[derive(SystemSet)]`](macro@crate::SystemSet).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of systems: add `#[derive(SystemSet)]` to it",
    label = "not a set"
)]
pub trait SystemSet: Ordered {}
