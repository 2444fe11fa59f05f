//! A macro for the two deserialisers, each of which answers several of serde's requests in the same way.

/// Defines methods of `Deserializer` that only call another.
///
/// `target: method(Argument);` defines `method`, which ignores its `Argument` and passes its visitor to `target`.
macro_rules! forward_methods {
    ($($target:ident: $($method:ident($($Unused:ty),*))*;)*) => {$($(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $(_: $Unused,)* visitor: V) -> Result<V::Value, Fault> {
            self.$target(visitor)
        }
    )*)*};
}
pub(crate) use forward_methods;
