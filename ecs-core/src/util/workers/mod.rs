//! The threads that a schedule or a loop may use. Without the `parallel` feature there are none.

#[cfg(feature = "parallel")]
mod pool;
#[cfg(feature = "parallel")]
pub(crate) mod scope;
#[cfg(feature = "parallel")]
pub(crate) use pool::{WORTH_A_THREAD, Workers};

#[cfg(not(feature = "parallel"))]
mod single;
#[cfg(not(feature = "parallel"))]
pub(crate) use single::Workers;
