//! The generator as its users meet it: through `Builder`, and through the command line.

#[cfg(feature = "cli")]
mod cli;
mod diagnostics;
mod folder;
mod mapping;
mod names;
mod options;
mod output;
