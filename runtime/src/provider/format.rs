//! Reading a response and writing its results, in whichever format it came.

use super::wire::{
    Api, Images, RejectedCall, Response, ResponseBuilder, SentCall, ToolResult, WireError,
    WireResult, refuse_error, scan,
};
use super::{Message, Provider, api, plain};
use crate::decode::{Envelope, Part};
use crate::json::write::{Object, list_after};

/// The longest response, unless the limit on a call is raised past a quarter of this.
pub(crate) const MAX_RESPONSE: usize = 64 << 20;

/// Room for a message with a short result.
const RESULT_BYTES: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct WireFormat {
    pub provider: Provider,
    /// The calls came in the plain form, and are answered in it.
    pub is_plain: bool,
}

impl WireFormat {
    #[inline]
    fn api(self) -> &'static Api {
        if self.is_plain { &plain::API } else { api(self.provider) }
    }

    /// Passes what the response holds to `take` by reference, since it is large, and then its JSON.
    #[inline]
    pub fn read<R>(
        provider: Provider,
        response: &str,
        limit: usize,
        take: impl FnOnce(Self, &mut Response, Part<'_>) -> R,
    ) -> WireResult<R> {
        if response.len() > limit {
            return Err(WireError::past_limit("it", limit >> 20, "MiB"));
        }
        let response = response.strip_prefix('\u{feff}').unwrap_or(response);
        let mut envelope = Envelope::new(response);
        envelope.scan_past("").map_err(|error| WireError::not_json(response, error))?;
        let root = envelope.root();
        let format = Self { provider, is_plain: plain::is_plain(root) };
        let api = format.api();
        let mut builder = ResponseBuilder::new(&api.call_format, provider.names());
        let read = match (!format.is_plain).then(|| refuse_error(root)) {
            Some(Err(error)) => {
                rejected_response(api, root).ok_or(error).and_then(|(text, why)| {
                    builder.response.rejection = Some(why);
                    (api.read)(scan(&text)?.root(), &mut builder)
                })
            }
            _ => (api.read)(root, &mut builder),
        };
        // A value of the wrong type is the cause of whatever is then missing, but not of an error.
        if !read.as_ref().is_err_and(WireError::is_from_provider) {
            WireError::check(&envelope)?;
        }
        read?;
        Ok(take(format, builder.finish(), root))
    }

    /// The calls in the assistant's own `messages`. `None` if the format has no such messages.
    pub fn calls_in(self, messages: &[String]) -> Option<WireResult<Vec<SentCall>>> {
        let (api, response) = (self.api(), self.api().wrapper?.join(&messages.join(",")));
        let mut builder = ResponseBuilder::new(&api.call_format, self.provider.names());
        let read = match messages {
            [] => Ok(()),
            _ => scan(&response).and_then(|envelope| (api.read)(envelope.root(), &mut builder)),
        };
        Some(read.map(|()| builder.response.calls))
    }

    /// Appends the messages that hold `results`.
    #[inline]
    pub fn write<'a>(
        self,
        results: impl ExactSizeIterator<Item = (&'a SentCall, ToolResult<'a>)>,
        out: &mut Vec<Message>,
    ) {
        let api = self.api();
        let write = |json, (call, mut result): (&SentCall, ToolResult<'_>)| {
            let is_text = call.takes_only_text || result.is_error() && !api.images.in_errors;
            result.images = if is_text { Images::NONE } else { api.images };
            (api.result)(Object::after(json), call, &result).end()
        };
        let room = || String::with_capacity(RESULT_BYTES);
        let Some(key) = api.results_member.filter(|_| results.len() > 0) else {
            return out.extend(results.map(|result| Message::new(write(room(), result))));
        };
        let message = Object::after(room()).json("role", "\"user\"");
        let message = message.with(key, |json| list_after(json, results, write));
        out.push(Message::new(message.end()));
    }
}

/// The response that would have held the call in the error `body`, and what the server says of it.
#[cold]
pub(super) fn rejected_response(api: &Api, body: Part<'_>) -> Option<(String, String)> {
    let call = RejectedCall::of(body)?;
    Some((api.wrapper?.join(&api.rejected_call?(&call)), call.reason))
}
