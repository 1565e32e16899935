//! What a finish reason means.

use crate::provider::wire::Ending;

/// A gateway passes on the reasons of whichever model is behind it.
pub(in crate::provider) fn ending(reason: &str) -> Ending {
    match reason {
        "tool_calls" | "stop" | "" => Ending::Complete,
        _ => match reason.to_ascii_lowercase().as_str() {
            "stop" | "tool_calls" | "tool_call" | "function_call" | "tool_use" | "end_turn"
            | "stop_sequence" | "eos" | "eos_token" | "complete" | "completed" | "end"
            | "normal" => Ending::Complete,
            "length"
            | "model_length"
            | "max_tokens"
            | "max_output_tokens"
            | "max_length"
            | "model_context_window_exceeded" => Ending::CutOff,
            "pause_turn" => Ending::Paused,
            _ => Ending::Blocked,
        },
    }
}
