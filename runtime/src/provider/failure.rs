//! What a provider's error says. Every server has a form of its own, and all are read alike.

use std::time::Duration;

use serde_json::Value;

/// The parts of a code that mark an error as one that passes.
const TRANSIENT: [&str; 10] = [
    "overloaded",
    "rate_limit",
    "server_error",
    "api_error",
    "timeout",
    "throttling",
    "unavailable",
    "internal",
    "resource_exhausted",
    "modelstreamerror",
];

#[derive(Debug, Default)]
pub(crate) struct Failure {
    pub message: String,
    pub code: Option<String>,
    /// An HTTP status that the body gives.
    pub status: Option<u16>,
    pub retry_after: Option<Duration>,
}

impl Failure {
    /// `body` is a response, an event or just its `error`, and may not be JSON.
    pub fn read(body: &str) -> Self {
        let body = body.trim_start_matches('\u{feff}').trim();
        let Ok(json) = serde_json::from_str::<Value>(body) else {
            return Self {
                message: describe_html(body).unwrap_or_else(|| body.into()),
                ..Self::default()
            };
        };
        let outer = json.get(0).unwrap_or(&json);
        // Bedrock's event is an object with one member, which names the error.
        let exception =
            outer.as_object().and_then(|it| it.iter().find(|(key, _)| key.ends_with("Exception")));
        let error = outer.get("error").or(exception.map(|(_, error)| error)).unwrap_or(outer);
        let text = |keys: &[&str]| {
            let mut texts =
                keys.iter().filter_map(|key| error[key].as_str().or(outer[key].as_str()));
            texts.find(|text| !["", "error"].contains(text))
        };
        let status = error["code"].as_u64().filter(|code| (400..600).contains(code));
        let details = error["details"].as_array().into_iter().flatten();
        let mut delays =
            details.filter_map(|detail| detail["retryDelay"].as_str()?.strip_suffix('s'));
        Self {
            message: text(&["message", "Message", "msg", "error_msg", "errorMessage", "detail"])
                .or(error.as_str())
                .unwrap_or(body)
                .into(),
            code: exception
                .map(|(key, _)| &**key)
                .or(text(&["code", "status", "type", "__type"]))
                .map(Into::into),
            status: status.map(|status| status as u16),
            retry_after: delays.next().and_then(seconds),
        }
    }

    /// Whether the same request may succeed later. `status` is the response's, if that is no success.
    pub fn is_transient(&self, status: Option<u16>) -> bool {
        let code = self.code.as_deref().unwrap_or_default().to_ascii_lowercase();
        match status.or(self.status) {
            // OpenAI gives an empty account the status of a rate limit.
            _ if code == "insufficient_quota" => false,
            Some(status) => matches!(status, 408 | 429 | 500 | 502..=504 | 520..=529),
            None => TRANSIENT.iter().any(|part| code.contains(part)),
        }
    }
}

/// A number of seconds, which may have a fraction.
pub(crate) fn seconds(text: &str) -> Option<Duration> {
    let seconds = text.trim().parse::<f64>().ok().filter(|seconds| *seconds >= 0.0)?;
    Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// Words for `body` if it is a web page, as proxies and wrong addresses give.
pub(crate) fn describe_html(body: &str) -> Option<String> {
    body.trim_start_matches('\u{feff}').trim_start().strip_prefix('<')?;
    let title = body.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>"));
    Some(
        title.map_or("a web page".into(), |(title, _)| {
            format!("a web page titled “{}”", title.trim())
        }),
    )
}
