//! The standard traits of generated types. `$rules` and `$nodes` say which schema a type stands for.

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

#[doc(hidden)]
#[macro_export]
macro_rules! __deserialize_by_decoding {
    ($name:ident, $rules:ident, $nodes:expr) => {
        impl<'de> $crate::__private::serde::Deserialize<'de> for $name {
            fn deserialize<D: $crate::__private::serde::Deserializer<'de>>(
                deserializer: D,
            ) -> ::core::result::Result<Self, D::Error> {
                $crate::__private::deserialize(deserializer, &$rules, $nodes)
            }
        }
    };
}

/// `Serialize` as what `$inner` gives for `$this`.
#[doc(hidden)]
#[macro_export]
macro_rules! __serialize_as {
    ($name:ident, $this:ident => $inner:expr) => {
        impl $crate::__private::Serialize for $name {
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

/// `Serialize` and `Display` as what `$inner` gives for `$this`.
#[doc(hidden)]
#[macro_export]
macro_rules! __write_as {
    ($name:ident, $this:ident => $inner:expr) => {
        $crate::__serialize_as!($name, $this => $inner);

        impl ::core::fmt::Display for $name {
            #[inline]
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let $this = self;
                ::core::fmt::Display::fmt($inner, formatter)
            }
        }
    };
}

/// `TryFrom<$plain>`, through the decoder.
#[doc(hidden)]
#[macro_export]
macro_rules! __try_from {
    ($name:ident, $plain:ty, $rules:ident, $nodes:expr) => {
        impl ::core::convert::TryFrom<$plain> for $name {
            type Error = $crate::ConstraintError;

            #[inline]
            fn try_from(value: $plain) -> ::core::result::Result<Self, $crate::ConstraintError> {
                $crate::__private::constrain(&value, &$rules, $nodes)
            }
        }
    };
}

/// `==` with the plain type, both ways.
#[doc(hidden)]
#[macro_export]
macro_rules! __equal_to {
    ($name:ident, $($plain:ty),+) => {$(
        impl ::core::cmp::PartialEq<$plain> for $name {
            #[inline]
            fn eq(&self, other: &$plain) -> bool {
                self.0 == *other
            }
        }

        impl ::core::cmp::PartialEq<$name> for $plain {
            #[inline]
            fn eq(&self, other: &$name) -> bool {
                other == self
            }
        }
    )+};
}

/// An enum of strings.
#[doc(hidden)]
#[macro_export]
macro_rules! __word_traits {
    ($name:ident, $rules:ident, $nodes:expr) => {
        $crate::__write_as!($name, this => this.as_str());
        $crate::__from_str!($name, $rules, $nodes);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __from_str {
    ($name:ident, $rules:ident, $nodes:expr) => {
        impl ::core::str::FromStr for $name {
            type Err = $crate::ConstraintError;

            #[inline]
            fn from_str(text: &str) -> ::core::result::Result<Self, $crate::ConstraintError> {
                $crate::__private::constrain(text, &$rules, $nodes)
            }
        }
    };
}

/// A newtype that guards a string.
#[doc(hidden)]
#[macro_export]
macro_rules! __text_traits {
    ($name:ident, $rules:ident, $nodes:expr) => {
        impl $name {
            /// The text, as it was sent.
            #[inline]
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl ::core::ops::Deref for $name {
            type Target = str;

            #[inline]
            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl ::core::convert::AsRef<str> for $name {
            #[inline]
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl ::core::convert::From<$name> for ::std::string::String {
            #[inline]
            fn from(value: $name) -> Self {
                ::core::convert::Into::into(value.0)
            }
        }

        $crate::__write_as!($name, this => this.as_str());
        $crate::__from_str!($name, $rules, $nodes);
        $crate::__try_from!($name, &str, $rules, $nodes);
        $crate::__try_from!($name, ::std::string::String, $rules, $nodes);
        $crate::__equal_to!($name, str, &str, ::std::string::String);
    };
}

/// A newtype that guards a number or a boolean.
#[doc(hidden)]
#[macro_export]
macro_rules! __scalar_traits {
    ($name:ident, $plain:ty, $rules:ident, $nodes:expr) => {
        impl $name {
            /// The plain value.
            #[inline]
            pub const fn get(self) -> $plain {
                self.0
            }
        }

        impl ::core::convert::From<$name> for $plain {
            #[inline]
            fn from(value: $name) -> Self {
                value.0
            }
        }

        impl ::core::cmp::PartialOrd<$plain> for $name {
            #[inline]
            fn partial_cmp(&self, other: &$plain) -> ::core::option::Option<::core::cmp::Ordering> {
                ::core::cmp::PartialOrd::partial_cmp(&self.0, other)
            }
        }

        $crate::__write_as!($name, this => &this.0);
        $crate::__try_from!($name, $plain, $rules, $nodes);
        $crate::__equal_to!($name, $plain);
    };
}

/// A newtype that guards a list, a tuple, a map or a `Value`.
#[doc(hidden)]
#[macro_export]
macro_rules! __collection_traits {
    ($name:ident, $plain:ty, $rules:ident, $nodes:expr) => {
        impl $name {
            /// The plain value.
            #[inline]
            pub fn into_inner(self) -> $plain {
                self.0
            }
        }

        $crate::__wrapper_traits!($name, $plain);
        $crate::__try_from!($name, $plain, $rules, $nodes);

        impl ::core::cmp::PartialEq<$plain> for $name {
            #[inline]
            fn eq(&self, other: &$plain) -> bool {
                self.0 == *other
            }
        }
    };
}

/// A newtype that only gives a type a name.
#[doc(hidden)]
#[macro_export]
macro_rules! __wrapper_traits {
    ($name:ident, $plain:ty) => {
        impl ::core::ops::Deref for $name {
            type Target = $plain;

            #[inline]
            fn deref(&self) -> &$plain {
                &self.0
            }
        }

        $crate::__serialize_as!($name, this => &this.0);
    };
}
