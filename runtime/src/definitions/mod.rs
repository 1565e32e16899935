//! Tool definitions for each provider.
