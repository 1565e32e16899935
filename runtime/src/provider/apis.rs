//! Each provider's wire format.

use super::wire::Api;
use super::{anthropic, bedrock, chat, gemini, interactions, mcp, ollama, responses};
use crate::definitions::Provider;

#[inline]
pub(crate) fn api(provider: Provider) -> &'static dyn Api {
    match provider {
        Provider::OpenAiChat => &chat::Chat,
        Provider::OpenAiResponses => &responses::Responses,
        Provider::Anthropic => &anthropic::Anthropic,
        Provider::Gemini => &gemini::Gemini,
        Provider::Bedrock => &bedrock::Bedrock,
        Provider::Ollama => &ollama::Ollama,
        Provider::Mcp => &mcp::Mcp,
        Provider::GeminiInteractions => &interactions::Interactions,
        _ => unreachable!("a test gives each of `Provider::ALL` a wire format"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_provider_has_a_wire_format() {
        for &provider in Provider::ALL {
            assert!(api(provider).user_message("Hello.").contains("Hello."));
        }
    }
}
