//! Each provider's wire format.

use super::wire::Api;
use super::{anthropic, bedrock, chat, gemini, interactions, mcp, ollama, responses};
use crate::definitions::Provider;

#[inline]
pub(crate) fn api(provider: Provider) -> &'static Api {
    match provider {
        Provider::OpenAiChat => &chat::API,
        Provider::OpenAiResponses => &responses::API,
        Provider::Anthropic => &anthropic::API,
        Provider::Gemini => &gemini::API,
        Provider::Bedrock => &bedrock::API,
        Provider::Ollama => &ollama::API,
        Provider::Mcp => &mcp::API,
        Provider::GeminiInteractions => &interactions::API,
        _ => unreachable!("a test gives each of `Provider::ALL` a wire format"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_provider_has_a_wire_format() {
        for &provider in Provider::ALL {
            assert!((api(provider).user_message)("Hello.").contains("Hello."));
        }
    }
}
