//! Reading a response and writing its results, in whichever format it came.

use super::wire::{
    Answer, Api, Images, Received, Reception, Rejection, SentCall, WireError, refuse_error, scan,
};
use super::{Message, Provider, plain};
use crate::decode::{Envelope, Part};
use crate::json::write::{list, object};
use crate::provider::api;

/// The longest response, unless the limit on a call is raised past a quarter of this.
pub(crate) const MAX_RESPONSE: usize = 64 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Exchange {
    pub provider: Provider,
    /// The calls came in the plain form, and are answered in kind.
    pub is_plain: bool,
}

impl Exchange {
    /// Lends `take` what the response holds, which is too large to move about.
    #[inline]
    pub fn read<R>(
        provider: Provider,
        response: &str,
        limit: usize,
        take: impl FnOnce(Self, &mut Received) -> R,
    ) -> Result<R, WireError> {
        if response.len() > limit {
            return Err(WireError::malformed(format_args!(
                "it is past the limit of {} MiB",
                limit >> 20
            )));
        }
        let envelope = scan(response.strip_prefix('\u{feff}').unwrap_or(response))?;
        let (root, api) = (envelope.root(), api(provider));
        let is_plain = plain::is_plain(root);
        let exchange = Self { provider, is_plain };
        let mut reception = exchange.reception();
        let read = if is_plain {
            plain::read(root, &mut reception)
        } else if let Err(error) = refuse_error(root) {
            read_rejection(api, root, &mut reception).unwrap_or(Err(error))
        } else {
            api.read(root, &mut reception)
        };
        // A value of the wrong type is the cause of whatever is then missing, but not of an error.
        if !matches!(read, Err(WireError::Provider(_))) {
            WireError::check(&envelope)?;
        }
        read?;
        Ok(take(exchange, reception.finish()))
    }

    /// The calls in the assistant's own `messages`. `None` if the format has no such messages.
    pub fn calls_in(self, messages: &[String]) -> Option<Result<Vec<SentCall>, WireError>> {
        let (api, messages) = (api(self.provider), messages.join(","));
        let is_empty = messages.is_empty();
        let response = if self.is_plain { messages } else { api.response(&messages)? };
        let mut reception = self.reception();
        let read = |envelope: Envelope<'_>| match self.is_plain {
            true => plain::read(envelope.root(), &mut reception),
            false => api.read(envelope.root(), &mut reception),
        };
        let read = if is_empty { Ok(()) } else { scan(&response).and_then(read) };
        Some(read.map(|()| std::mem::take(&mut reception.finish().calls)))
    }

    #[inline]
    fn reception(self) -> Reception {
        let api = api(self.provider);
        Reception::new(if self.is_plain { plain::FORM } else { api.form() }, self.provider.names())
    }

    /// Appends the messages that hold `answers`.
    #[inline]
    pub fn write<'a>(
        self,
        answers: impl Iterator<Item = (&'a SentCall, Answer<'a>)>,
        out: &mut Vec<Message>,
    ) {
        let api = api(self.provider);
        let mut results = answers
            .map(|(call, mut answer)| match self.is_plain {
                true => plain::result(call, &answer),
                false => {
                    answer.images = if call.takes_only_text { Images::NONE } else { api.images() };
                    api.result(call, &answer)
                }
            })
            .peekable();
        match api.results_member().filter(|_| !self.is_plain && results.peek().is_some()) {
            Some(key) => {
                out.push(Message::new(object().text("role", "user").json(key, list(results)).end()))
            }
            None => out.extend(results.map(Message::new)),
        }
    }
}

/// The response that would have held the call in the error `body`, and what the server says of it.
#[cold]
pub(super) fn rejected_response(api: &dyn Api, body: Part<'_>) -> Option<(String, String)> {
    let rejection = Rejection::of(body)?;
    Some((api.response(&api.rejected_call(&rejection)?)?, rejection.reason))
}

#[cold]
fn read_rejection(
    api: &dyn Api,
    body: Part<'_>,
    into: &mut Reception,
) -> Option<Result<(), WireError>> {
    let (response, reason) = rejected_response(api, body)?;
    into.reject(reason);
    Some(scan(&response).and_then(|envelope| api.read(envelope.root(), into)))
}
