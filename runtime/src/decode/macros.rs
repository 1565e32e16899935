//! The standard traits of generated types, which the bounded types share. Generated code passes plain
//! names, since the generator's printer spaces out any other token in a macro. The macros under those
//! take a type's generic parameters in brackets before it.

/// Includes the code that `toolcast_codegen::Builder::build` generated, in any module.
///
/// With no argument it includes the crate's one toolset. `include_tools!("billing")` includes the
/// one that was given that name with `Builder::name`.
#[macro_export]
macro_rules! include_tools {
    () => {
        $crate::include_tools!("tools");
    };
    ($name:literal) => {
        ::core::include!(::core::concat!(
            ::core::env!(
                "OUT_DIR",
                "this crate needs a build.rs that calls toolcast_codegen::Builder::build"
            ),
            "/toolcast-",
            $name,
            ".rs"
        ));
    };
}

/// Ties a type to its nodes in `$rules`.
#[doc(hidden)]
#[macro_export]
macro_rules! __described_by {
    ($name:ident, $rules:ident, $nodes:expr) => {
        impl $crate::__private::Described for $name {
            #[inline]
            fn nodes() -> (&'static $crate::__private::Rules, &'static [$crate::__private::NodeId])
            {
                (&$rules, &$nodes)
            }
        }

        impl $crate::__private::AsSent for $name {}

        impl<'de> $crate::__private::serde::Deserialize<'de> for $name {
            fn deserialize<D: $crate::__private::serde::Deserializer<'de>>(
                deserializer: D,
            ) -> ::core::result::Result<Self, D::Error> {
                $crate::__private::deserialize(deserializer)
            }
        }
    };
}

/// `Serialize` as what `$inner` gives for `$this`.
#[doc(hidden)]
#[macro_export]
macro_rules! __serialize_as {
    ([$($generics:tt)*] $name:ty, $this:ident => $inner:expr) => {
        impl<$($generics)*> $crate::__private::Serialize for $name {
            fn serialize<S: $crate::__private::serde::Serializer>(
                &self,
                serializer: S,
            ) -> ::core::result::Result<S::Ok, S::Error> {
                let $this = self;
                $crate::__private::Serialize::serialize($inner, serializer)
            }
        }
    };
}

/// `Display` or `Debug`, in the same way.
#[doc(hidden)]
#[macro_export]
macro_rules! __print_as {
    ([$($generics:tt)*] $name:ty, $trait:ident, $this:ident => $inner:expr) => {
        impl<$($generics)*> ::core::fmt::$trait for $name {
            #[inline]
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let $this = self;
                ::core::fmt::$trait::fmt($inner, formatter)
            }
        }
    };
}

/// `TryFrom<$plain>`, as what `$new` makes of `$value`.
#[doc(hidden)]
#[macro_export]
macro_rules! __try_from {
    ([$($generics:tt)*] $name:ty, $plain:ty, $value:ident => $new:expr) => {
        impl<$($generics)*> ::core::convert::TryFrom<$plain> for $name {
            type Error = $crate::ConstraintError;

            #[inline]
            fn try_from($value: $plain) -> ::core::result::Result<Self, $crate::ConstraintError> {
                $new
            }
        }
    };
}

/// `==` with each of the plain types, both ways, as `$test` decides.
#[doc(hidden)]
#[macro_export]
macro_rules! __equal_to {
    ([$($generics:tt)*] $name:ty, $plain:ty; |$this:ident, $other:ident| $test:expr) => {
        impl<$($generics)*> ::core::cmp::PartialEq<$plain> for $name {
            #[inline]
            fn eq(&self, $other: &$plain) -> bool {
                let $this = self;
                $test
            }
        }

        impl<$($generics)*> ::core::cmp::PartialEq<$name> for $plain {
            #[inline]
            fn eq(&self, other: &$name) -> bool {
                other == self
            }
        }
    };
    ($generics:tt $name:ty, $($plain:ty),+; |$this:ident, $other:ident| $test:expr) => {
        $($crate::__equal_to!($generics $name, $plain; |$this, $other| $test);)+
    };
}

/// An enum of strings, or any other type that has `as_str`.
#[doc(hidden)]
#[macro_export]
macro_rules! __word_traits {
    ($name:ident) => {
        $crate::__word_traits!([] $name, text => $crate::__private::constrain(text));
    };
    ([$($generics:tt)*] $name:ty, $text:ident => $new:expr) => {
        $crate::__serialize_as!([$($generics)*] $name, this => this.as_str());
        $crate::__print_as!([$($generics)*] $name, Display, this => this.as_str());

        impl<$($generics)*> ::core::str::FromStr for $name {
            type Err = $crate::ConstraintError;

            #[inline]
            fn from_str($text: &str) -> ::core::result::Result<Self, $crate::ConstraintError> {
                $new
            }
        }
    };
}

/// A newtype around a checked string, which it compares as text.
#[doc(hidden)]
#[macro_export]
macro_rules! __text_traits {
    ($name:ident) => {
        $crate::__as_text!($name);
        $crate::__equal_to!([] $name, str, &str, ::std::string::String; |this, other| this.0 == *other);
    };
}

/// A newtype around a string of some format, which it compares by value.
#[doc(hidden)]
#[macro_export]
macro_rules! __format_traits {
    ($name:ident, $format:ident) => {
        $crate::__as_text!($name);
        $crate::__equal_to!([] $name, str, &str, ::std::string::String; |this, other| {
            $crate::__private::Format::$format.is_same(this, other)
        });

        impl ::core::cmp::PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self == other.as_str()
            }
        }

        impl ::core::cmp::Eq for $name {}

        impl ::core::hash::Hash for $name {
            fn hash<H: ::core::hash::Hasher>(&self, state: &mut H) {
                ::core::hash::Hash::hash(&$crate::__private::Format::$format.meaning(self), state);
            }
        }
    };
    ($name:ident, $format:ident, Ord) => {
        $crate::__format_traits!($name, $format);

        impl ::core::cmp::PartialOrd for $name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                ::core::option::Option::Some(::core::cmp::Ord::cmp(self, other))
            }
        }

        impl ::core::cmp::Ord for $name {
            fn cmp(&self, other: &Self) -> ::core::cmp::Ordering {
                let format = $crate::__private::Format::$format;
                ::core::cmp::Ord::cmp(&format.meaning(self), &format.meaning(other))
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __as_text {
    ($name:ident) => {
        impl $name {
            /// The text, as it was sent.
            #[inline]
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl ::core::convert::From<$name> for ::std::string::String {
            #[inline]
            fn from(value: $name) -> Self {
                ::core::convert::Into::into(value.0)
            }
        }

        $crate::__as_text!([] $name, text => $crate::__private::constrain(&text));
    };
    ([$($generics:tt)*] $name:ty, $text:ident => $new:expr) => {
        impl<$($generics)*> ::core::ops::Deref for $name {
            type Target = str;

            #[inline]
            fn deref(&self) -> &str {
                self.as_str()
            }
        }

        impl<$($generics)*> ::core::convert::AsRef<str> for $name {
            #[inline]
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }

        $crate::__word_traits!([$($generics)*] $name, $text => $new);
        $crate::__try_from!([$($generics)*] $name, &str, $text => $new);
        $crate::__try_from!([$($generics)*] $name, ::std::string::String, $text => $new);
    };
}

/// A newtype around a checked number or a boolean.
#[doc(hidden)]
#[macro_export]
macro_rules! __scalar_traits {
    ($name:ident, $plain:ty) => {
        $crate::__scalar_traits!([] $name, $plain, value => $crate::__private::constrain(&value));
    };
    ([$($generics:tt)*] $name:ty, $plain:ty, $value:ident => $new:expr) => {
        impl<$($generics)*> $name {
            /// The plain value.
            #[inline]
            pub const fn get(self) -> $plain {
                self.0
            }
        }

        impl<$($generics)*> ::core::convert::From<$name> for $plain {
            #[inline]
            fn from(value: $name) -> Self {
                value.0
            }
        }

        impl<$($generics)*> ::core::cmp::PartialOrd<$plain> for $name {
            #[inline]
            fn partial_cmp(&self, other: &$plain) -> ::core::option::Option<::core::cmp::Ordering> {
                ::core::cmp::PartialOrd::partial_cmp(&self.0, other)
            }
        }

        $crate::__serialize_as!([$($generics)*] $name, this => &$crate::__private::Sent(&this.0));
        $crate::__print_as!([$($generics)*] $name, Display, this => &this.0);
        $crate::__try_from!([$($generics)*] $name, $plain, $value => $new);
        $crate::__equal_to!([$($generics)*] $name, $plain; |this, other| this.0 == *other);
    };
}

/// A newtype around a list, a tuple, a map, a `Number`, a `Value` or a user's own type.
#[doc(hidden)]
#[macro_export]
macro_rules! __wrapper_traits {
    ($name:ident) => {
        $crate::__serialize_as!([] $name, this => &this.0);
    };
    ($name:ident, with_floats) => {
        $crate::__serialize_as!([] $name, this => &$crate::__private::Sent(&this.0));
    };
}

/// A struct.
#[doc(hidden)]
#[macro_export]
macro_rules! __record_traits {
    ($name:ident) => {
        impl $crate::__private::Serialize for $name {
            fn serialize<S: $crate::__private::Serializer>(
                &self,
                serializer: S,
            ) -> ::core::result::Result<S::Ok, S::Error> {
                $crate::__private::serialize_record(self, ::core::stringify!($name), serializer)
            }
        }
    };
}
