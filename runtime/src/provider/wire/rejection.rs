//! A call that the server checked itself, and sent back inside an error, as Groq does.

use crate::decode::{Envelope, Part};
use crate::json::quote::Escaped;

pub(crate) struct RejectedCall {
    pub name: String,
    pub arguments: String,
    /// What the server says is wrong.
    pub reason: String,
}

impl RejectedCall {
    /// `None` for any other error, and if the call names no tool.
    #[cold]
    pub fn of(body: Part<'_>) -> Option<Self> {
        let error = Some(body).filter(|it| it.is_object())?.get("error");
        let member = |key| Some(error).filter(|it| it.is_object())?.get(key).as_str();
        let written = member("failed_generation")?.trim();
        member("code").filter(|&code| code == "tool_use_failed")?;
        let (name, arguments) = as_json(written).or_else(|| as_markup(written))?;
        let reason = Escaped(member("message").unwrap_or_default(), 1000).to_string();
        Some(Self { name, arguments, reason })
    }
}

fn as_json(written: &str) -> Option<(String, String)> {
    let envelope = Envelope::scan(written).ok()?;
    let call = envelope.root().items().next().unwrap_or(envelope.root());
    let arguments = call.either("arguments", "parameters");
    Some((call.get("name").as_str()?.into(), arguments.as_str().unwrap_or(arguments.json()).into()))
}

/// It never runs, so a rough reading will do.
fn as_markup(written: &str) -> Option<(String, String)> {
    let call = ["<function=", "\"name\": \"", "\"name\":\""]
        .iter()
        .find_map(|opening| Some(written.split_once(opening)?.1))?;
    let name = call.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it)).next()?;
    let arguments = call.find('{').map_or("", |start| &call[start..]);
    let arguments = arguments.rfind('}').map_or(arguments, |end| &arguments[..=end]);
    (!name.is_empty()).then(|| (name.into(), arguments.into()))
}
