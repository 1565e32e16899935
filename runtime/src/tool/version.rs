//! Refuses generated code of another version. It is a macro because the compiler reports its
//! error before those about whatever else the two versions disagree on.

/// Opens every generated file. Its name and its argument are the same in all versions.
#[doc(hidden)]
#[macro_export]
macro_rules! __generated_by {
    // A pattern cannot call `env!`. No generated code compiles while this differs from the manifest.
    ("0.3.0") => {};
    ($version:literal) => {
        ::core::compile_error!(::core::concat!(
            "this code is from toolcast-codegen ",
            $version,
            ", and toolcast-runtime is 0.3.0; generate it again with toolcast-codegen 0.3.0"
        ));
    };
}
