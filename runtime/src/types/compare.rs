//! `==` between our types and plain ones.

/// Compares a constrained type with plain ones, in both directions, through a view of each.
macro_rules! compare_with {
    ($generics:tt $ours:ty, |$this:ident| $view:expr; $($theirs:ty: |$other:ident| $plain:expr;)*) => {$(
        compare_with!(@one $generics $ours, $this, $view, $theirs, $other, $plain);
    )*};
    (@one [$($generics:tt)*] $ours:ty, $this:ident, $view:expr, $theirs:ty, $other:ident, $plain:expr) => {
        impl<$($generics)*> PartialEq<$theirs> for $ours {
            fn eq(&self, $other: &$theirs) -> bool {
                let $this = self;
                $view == $plain
            }
        }

        impl<$($generics)*> PartialEq<$ours> for $theirs {
            fn eq(&self, ours: &$ours) -> bool {
                ours == self
            }
        }
    };
}

pub(super) use compare_with;
