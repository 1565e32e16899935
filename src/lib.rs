//! Typed, validated tool calls for the tools in `schemas/`.
