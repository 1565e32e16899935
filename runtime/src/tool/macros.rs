//! The impls that are alike in every generated toolset.

/// A generated `Tool` is read, saved and loaded as its name.
#[doc(hidden)]
#[macro_export]
macro_rules! __tool_traits {
    ($tool:ident) => {
        impl ::core::str::FromStr for $tool {
            type Err = $crate::CallError;

            #[inline]
            fn from_str(name: &str) -> ::core::result::Result<Self, Self::Err> {
                $crate::__private::find(name)
            }
        }

        impl $crate::__private::serde::Serialize for $tool {
            fn serialize<S: $crate::__private::serde::Serializer>(
                &self,
                serializer: S,
            ) -> ::core::result::Result<S::Ok, S::Error> {
                serializer.serialize_str($crate::Toolset::name(*self))
            }
        }

        impl<'de> $crate::__private::serde::Deserialize<'de> for $tool {
            fn deserialize<D: $crate::__private::serde::Deserializer<'de>>(
                deserializer: D,
            ) -> ::core::result::Result<Self, D::Error> {
                $crate::__private::deserialize_tool(deserializer)
            }
        }
    };
}

/// The methods of a generated `Tool` and `Call` that depend on this crate's features.
#[doc(hidden)]
#[macro_export]
macro_rules! __optional_methods {
    ($tool:ident, $call:ident) => {
        $crate::__if_validator! {
            impl $tool {
                /// The tool's name, description and parameters.
                pub fn info(self) -> $crate::ToolInfo {
                    $crate::Toolset::info(self)
                }
            }
        }

        $crate::__if_repair! {
            impl $call {
                /// As `parse`, but repairs mistakes that have one possible meaning, and reports each.
                ///
                /// # Errors
                /// As `parse`, with only the faults that remain.
                pub fn parse_lenient(
                    name: &str,
                    arguments: &str,
                ) -> ::core::result::Result<(Self, ::std::vec::Vec<$crate::Repair>), $crate::CallError> {
                    Self::parse_with(name, arguments, &$crate::Options::lenient())
                }

                /// As `parse`, with the limits and repairs of `options`.
                ///
                /// # Errors
                /// As `parse`, with only the faults that remain.
                pub fn parse_with(
                    name: &str,
                    arguments: &str,
                    options: &$crate::Options,
                ) -> ::core::result::Result<(Self, ::std::vec::Vec<$crate::Repair>), $crate::CallError> {
                    <$tool as $crate::Toolset>::parse_with(name, arguments, options)
                }
            }
        }
    };
}

// Each keeps an item only if this crate has the feature. A `cfg` would ask about the user's crate.
#[cfg(feature = "repair")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_repair {
    ($item:item) => {
        $item
    };
}

#[cfg(not(feature = "repair"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_repair {
    ($item:item) => {};
}

#[cfg(feature = "validator")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_validator {
    ($item:item) => {
        $item
    };
}

#[cfg(not(feature = "validator"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_validator {
    ($item:item) => {};
}

/// An `Arc` of a handler is a handler. Each tool is given as its module and what its method gives,
/// and then the handler's fallback if it has one.
#[doc(hidden)]
#[macro_export]
macro_rules! __shared_handlers {
    ($($tool:ident: $output:ty),* $(; $fallback:ident)?) => {
        $crate::__shared_handlers! {
            @methods $($tool($tool::Args) -> $output,)* $($fallback(Call) -> $crate::Reply,)?
        }
    };
    (@methods $($method:ident($input:ty) -> $output:ty,)*) => {
        impl<H: Handler + ?Sized> Handler for ::std::sync::Arc<H> {$(
            fn $method(
                &self,
                input: $input,
                context: &$crate::Context,
            ) -> ::core::result::Result<$output, $crate::ToolError> {
                <H as Handler>::$method(self, input, context)
            }
        )*}

        impl<H: AsyncHandler + Send + ?Sized> AsyncHandler for ::std::sync::Arc<H> {$(
            fn $method(
                &self,
                input: $input,
                context: &$crate::Context,
            ) -> impl ::core::future::Future<
                Output = ::core::result::Result<$output, $crate::ToolError>,
            > + Send {
                <H as AsyncHandler>::$method(self, input, context)
            }
        )*}
    };
}
