//! Which model is asked, where, and with what else in each request.

use std::fmt;

use serde_json::Value;

use crate::provider::Provider;

/// A model at a provider. Nothing is read from the environment, and `Debug` shows no key, URL or header's value.
///
/// ```
/// use toolcast_runtime::agent::Model;
/// use toolcast_runtime::{Provider, serde_json::json};
///
/// let model = Model::new(Provider::Gemini, "https://generativelanguage.googleapis.com/v1beta", "a-model")
///     .key("a secret")
///     .stream(true)
///     .member("generationConfig", json!({"temperature": 0}));
/// assert!(!format!("{model:?}").contains("secret"));
/// ```
#[derive(Clone)]
#[must_use]
pub struct Model {
    pub(super) provider: Provider,
    pub(super) base_url: String,
    pub(super) name: String,
    pub(super) key: String,
    pub(super) max_tokens: Option<u64>,
    pub(super) is_streamed: bool,
    pub(super) answer_form: Option<AnswerForm>,
    pub(super) members: Vec<(String, Value)>,
    pub(super) headers: Vec<(String, String)>,
}

/// How a typed answer is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnswerForm {
    /// As text that is held to a schema, in the provider's own form, such as `response_format`.
    Native,
    /// As a call of one more tool, which works wherever tools do.
    Tool,
}

impl Model {
    /// The model `name`, at a server that speaks the API of `provider`. A query in `base_url` is kept.
    ///
    /// | `provider` | What is added to `base_url` | The key's header |
    /// |---|---|---|
    /// | `OpenAiChat` | `/chat/completions` | `authorization` |
    /// | `OpenAiResponses` | `/responses` | `authorization` |
    /// | `Anthropic` | `/messages` | `x-api-key` |
    /// | `Gemini` | `/models/NAME:generateContent`, or `:streamGenerateContent?alt=sse` | `x-goog-api-key` |
    /// | `GeminiInteractions` | `/interactions` | `x-goog-api-key` |
    /// | `Bedrock` | `/model/NAME/converse`, or `/converse-stream` | `authorization`; or [sign](super::Sender) the request |
    /// | `Ollama` | `/api/chat` | `authorization` |
    pub fn new(provider: Provider, base_url: &str, name: &str) -> Self {
        Self {
            provider,
            base_url: base_url.trim().into(),
            name: name.into(),
            key: String::new(),
            max_tokens: None,
            is_streamed: false,
            answer_form: None,
            members: Vec::new(),
            headers: Vec::new(),
        }
    }

    /// The API that its server speaks.
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// Sends `key`, without any space around it. An empty one is not sent.
    pub fn key(mut self, key: impl AsRef<str>) -> Self {
        self.key = key.as_ref().trim().into();
        self
    }

    /// The most tokens in one response. Anthropic requires a limit, and gets 16,384 unless it is set.
    pub fn max_tokens(mut self, tokens: u64) -> Self {
        self.max_tokens = Some(tokens);
        self
    }

    /// Asks for streams, so that [events](super::AgentEvent) come as the model writes, and a bad call is
    /// stopped at its first fault.
    pub fn stream(mut self, is_streamed: bool) -> Self {
        self.is_streamed = is_streamed;
        self
    }

    /// Sets how a [typed answer](super::Agent::answer) is asked for.
    ///
    /// Unless this is set, it is `Native` where that is known to work, and else a `Tool`. Beside tools that is
    /// only at `api.openai.com`, `api.anthropic.com`, and `generativelanguage.googleapis.com` from Gemini 3 on.
    /// With no tools it is everywhere but Bedrock. For Anthropic, the schema must also fit its strict mode.
    ///
    /// Also unless this is set, a model that answers in prose where it should call is asked again in the native form, with
    /// no tools, once it has made a call or has had a reminder. If the server refuses that, the tools come back.
    pub fn answer_form(mut self, form: AnswerForm) -> Self {
        self.answer_form = Some(form);
        self
    }

    /// Sets a member of each request's body, such as `temperature`.
    ///
    /// If the agent writes that member too, objects are merged, lists are joined, and `null` removes it. So
    /// `tools` adds the provider's own tools, and `messages` puts examples before the conversation.
    pub fn member(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.members.push((key.into(), value.into()));
        self
    }

    /// Sets a header of each request, in place of any of that name. Its value is hidden as the key is if the
    /// name has `key`, `auth`, `token`, `secret`, `sig` or `cookie` in it.
    pub fn header(mut self, name: &str, value: impl AsRef<str>) -> Self {
        self.headers.push((name.into(), value.as_ref().trim().into()));
        self
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Model");
        fields.field("provider", &self.provider).field("name", &self.name).finish_non_exhaustive()
    }
}
