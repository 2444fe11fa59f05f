//! A loop for constant evaluation, where iterators cannot be used.

/// A `for` loop over a slice, which a `const fn` cannot otherwise write.
macro_rules! const_for {
    ($item:pat in $slice:expr => $body:block) => {{
        let mut rest: &[_] = $slice;
        while let [$item, tail @ ..] = rest {
            rest = tail;
            $body
        }
    }};
}

pub(crate) use const_for;
