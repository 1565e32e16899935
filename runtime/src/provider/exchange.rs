//! Reading a response and writing its results, in whichever format it came.

use super::wire::{Answer, Received, Reception, SentCall, WireError, refuse_error, scan};
use super::{Message, Provider, plain};
use crate::json::write::{list, object};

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
        let (root, api) = (envelope.root(), provider.api());
        let is_plain = plain::is_plain(root);
        let mut reception =
            Reception::new(if is_plain { plain::FORM } else { api.form() }, api.names());
        let read = if is_plain {
            plain::read(root, &mut reception)
        } else {
            refuse_error(root).and_then(|()| api.read(root, &mut reception))
        };
        // A value of the wrong type is the cause of whatever is then missing, but not of an error.
        if !matches!(read, Err(WireError::Provider(_))) {
            WireError::check(&envelope)?;
        }
        read?;
        Ok(take(Self { provider, is_plain }, reception.finish()))
    }

    /// The calls in the assistant's own `messages`. `None` if the format has no such messages.
    pub fn calls_in(self, messages: &[String]) -> Option<Result<Vec<SentCall>, WireError>> {
        if messages.is_empty() && self.provider.api().form().is_echoed {
            return Some(Ok(Vec::new()));
        }
        let messages = messages.join(",");
        let response =
            if self.is_plain { messages } else { self.provider.api().response(&messages)? };
        let take = |_, received: &mut Received| std::mem::take(&mut received.calls);
        Some(Self::read(self.provider, &response, usize::MAX, take))
    }

    /// Appends the messages that hold `answers`.
    #[inline]
    pub fn write<'a>(
        self,
        answers: impl Iterator<Item = (&'a SentCall, Answer<'a>)>,
        out: &mut Vec<Message>,
    ) {
        let api = self.provider.api();
        let mut results = answers
            .map(|(call, answer)| match self.is_plain {
                true => plain::result(call, &answer),
                false => api.result(call, &Answer { images: api.images(), ..answer }),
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
