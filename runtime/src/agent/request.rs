//! Writes each request. All but the conversation is written once, so the same history gives the same bytes.

use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderMap, HeaderName, HeaderValue, Method, Uri};

use super::secrets::is_credential;
use super::{AgentError, Conversation, Model, Request};
use crate::json::Json;
use crate::json::quote::Name;
use crate::provider::wire::{RequestFormat, RequestSettings, Server};
use crate::provider::{Definition, Definitions, api};

/// A model whose settings are known to make a request.
#[derive(Clone)]
pub(super) struct Endpoint {
    pub model: Model,
    pub format: &'static RequestFormat,
    uri: Uri,
    headers: HeaderMap,
    members: Vec<(String, Json)>,
}

/// What a request says beside the model's settings and the conversation.
#[derive(Clone, Copy, Default)]
pub(super) struct Prompt<'a> {
    pub system: Option<&'a str>,
    pub tools: Option<&'a Definitions>,
    pub choice: Option<&'a serde_json::Value>,
    pub answer: Option<&'a Definition>,
    pub container: Option<&'a str>,
}

impl Endpoint {
    pub fn new(model: Model) -> Result<Self, AgentError> {
        let provider = model.provider;
        let format = api(provider).request.as_ref();
        let format = format
            .ok_or_else(|| AgentError::setup(format_args!("{provider} is no API for models")))?;
        let member = |(key, value): &(String, serde_json::Value)| {
            let refuse = |why: &dyn std::fmt::Display| {
                AgentError::setup(format_args!("the member {} {why}", Name(key)))
            };
            if key == format.history && !value.is_array() {
                return Err(refuse(&"holds the conversation, so only a list can be added to it"));
            }
            let json = Json::parse(&value.to_string());
            Ok((
                key.clone(),
                json.map_err(|error| refuse(&format_args!("cannot be sent: {error}")))?,
            ))
        };
        let members = model.members.iter().map(member).collect::<Result<_, _>>()?;
        Ok(Self {
            uri: uri(&model, format)?,
            headers: headers(&model, format)?,
            members,
            format,
            model,
        })
    }

    /// Whether a schema for the answer is known to work here.
    pub fn takes_answer_schema(&self, has_tools: bool) -> bool {
        let has_tools = has_tools || self.members.iter().any(|(key, _)| key == "tools");
        let host = self.uri.host().unwrap_or_default();
        (self.format.takes_answer_schema)(&Server { host, model: &self.model.name, has_tools })
    }

    /// The body, up to where the conversation goes.
    pub fn opening(&self, prompt: Prompt<'_>) -> String {
        let mut body = (self.format.body)(&settings(&self.model, prompt));
        self.members.iter().for_each(|(key, value)| body.merge(key, value.clone()));
        body.open_at(self.format.history)
    }

    pub fn request(&self, opening: &str, conversation: &Conversation) -> Request {
        let messages = || conversation.messages().iter().map(|message| message.as_json());
        let history: usize = messages().map(|message| message.len() + 1).sum();
        let mut body = String::with_capacity(opening.len() + history + 2) + opening;
        for message in messages() {
            body.extend([if body.ends_with('[') { "" } else { "," }, message]);
        }
        let mut request = Request::new((body + "]}").into_bytes());
        *request.method_mut() = Method::POST;
        (*request.uri_mut(), *request.headers_mut()) = (self.uri.clone(), self.headers.clone());
        request
    }
}

fn settings<'a>(model: &'a Model, prompt: Prompt<'a>) -> RequestSettings<'a> {
    // Providers refuse an empty list of tools, and a choice without any.
    let tools = prompt.tools.filter(|tools| !tools.tools().is_empty());
    let choice = prompt.choice.filter(|choice| tools.is_some() && !choice.is_null());
    RequestSettings {
        model: &model.name,
        system: prompt.system,
        tools: tools.map(Definitions::to_tree),
        choice: choice.and_then(|choice| Json::parse(&choice.to_string()).ok()),
        max_tokens: model.max_tokens,
        is_streamed: model.is_streamed,
        answer: prompt.answer,
        container: prompt.container,
    }
}

/// Its errors do not quote the URL, which may hold a key.
fn uri(model: &Model, format: &RequestFormat) -> Result<Uri, AgentError> {
    let (base, query) = model.base_url.split_once('?').unwrap_or((&model.base_url, ""));
    let mut url =
        base.trim_end_matches('/').to_owned() + &(format.path)(&settings(model, Prompt::default()));
    if !query.is_empty() {
        url.extend([if url.contains('?') { "&" } else { "?" }, query]);
    }
    let is_web =
        |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")) && !url.contains('#');
    let uri = url.parse().ok().filter(|uri| is_web(uri) && !base.ends_with("://"));
    uri.ok_or_else(|| {
        AgentError::setup("the base URL must be like `https://host/v1`, with no space or `#`")
    })
}

fn headers(model: &Model, format: &RequestFormat) -> Result<HeaderMap, AgentError> {
    let scheme = if format.key_header == AUTHORIZATION { "Bearer " } else { "" };
    let key = format!("{scheme}{}", model.key);
    let own = [(CONTENT_TYPE.as_str(), "application/json")]
        .into_iter()
        .chain(format.headers.iter().copied());
    let own = own.chain((!model.key.is_empty()).then_some((format.key_header, key.as_str())));
    let mut headers = HeaderMap::new();
    for (name, value) in own.chain(model.headers.iter().map(|(name, value)| (&**name, &**value))) {
        // A name that is wrong may be a whole header, value and all.
        let name = HeaderName::try_from(name)
            .map_err(|_| AgentError::setup("a header's name has a character that none can have"))?;
        let mut value =
            HeaderValue::try_from(value).ok().filter(|_| value.is_ascii()).ok_or_else(|| {
                AgentError::setup(format_args!(
                    "the value for the header `{name}` is not all printable ASCII"
                ))
            })?;
        value.set_sensitive(is_credential(name.as_str()));
        headers.try_insert(name, value).map_err(AgentError::setup)?;
    }
    Ok(headers)
}
