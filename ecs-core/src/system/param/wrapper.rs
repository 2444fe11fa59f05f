//! What the parameters that wrap a reference have in common.

/// Makes a wrapper of a reference act like the value behind it.
macro_rules! deref_to_value {
    ($Wrapper:ident) => {
        impl<T> std::ops::Deref for $Wrapper<'_, T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                self.0
            }
        }

        impl<T: std::fmt::Debug> std::fmt::Debug for $Wrapper<'_, T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
    (mut $Wrapper:ident) => {
        deref_to_value!($Wrapper);

        impl<T> std::ops::DerefMut for $Wrapper<'_, T> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut T {
                self.0
            }
        }

        impl<T> $Wrapper<'_, T> {
            /// The same borrow for a shorter time, to pass to a function that takes one by value.
            #[inline(always)]
            pub fn reborrow(&mut self) -> $Wrapper<'_, T> {
                $Wrapper(self.0)
            }
        }
    };
}
pub(super) use deref_to_value;
