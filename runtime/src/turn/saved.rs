//! The form in which a round is saved. JSON in it is text, so that no container can change a digit.

use std::borrow::Cow;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::round::{Echo, Round, RoundCall, Stage};
use crate::check::Repair;
use crate::decode::Envelope;
use crate::provider::wire::{Doubt, SentCall, Site};
use crate::provider::{Ending, Exchange, Provider};
use crate::tool::{Reply, ToolError};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Round", deny_unknown_fields)]
struct Saved<'a> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    provider: Provider,
    is_plain: bool,
    messages: Cow<'a, [String]>,
    text: Cow<'a, str>,
    ending: Ending,
    stop_reason: Cow<'a, str>,
    was_cancelled: bool,
    calls: Vec<SavedCall<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedCall<'a> {
    id: Option<Cow<'a, str>>,
    name: Cow<'a, str>,
    own_name: Option<Cow<'a, str>>,
    arguments: Cow<'a, str>,
    mended_arguments: Option<Cow<'a, str>>,
    doubt: Option<Doubt>,
    site: Option<Site>,
    carried: Option<Cow<'a, str>>,
    is_known: bool,
    is_approved: bool,
    stage: Stage,
    repairs: Cow<'a, [Repair]>,
    result: SavedResult<'a>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedResult<'a> {
    Reply(Cow<'a, Reply>),
    /// What the model is told.
    Error(Reply),
    Fatal,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format_args!(
            "this round is saved in format {other}, and this toolcast-runtime reads format {VERSION}"
        ))),
    }
}

impl Serialize for Round {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            version: VERSION,
            provider: self.exchange.provider,
            is_plain: self.exchange.is_plain,
            messages: self.messages.as_slice().into(),
            text: self.text.as_str().into(),
            ending: self.ending,
            stop_reason: self.stop_reason.as_str().into(),
            was_cancelled: self.was_cancelled,
            calls: self.calls.iter().map(SavedCall::of).collect(),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Round {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        if !saved.is_sound() {
            return Err(D::Error::custom(
                "the saved round is damaged: its messages do not fit its calls",
            ));
        }
        Ok(Self {
            exchange: Exchange { provider: saved.provider, is_plain: saved.is_plain },
            messages: saved.messages.into_owned(),
            calls: saved.calls.into_iter().map(SavedCall::load).collect(),
            text: saved.text.into_owned(),
            ending: saved.ending,
            stop_reason: saved.stop_reason.into(),
            was_cancelled: saved.was_cancelled,
        })
    }
}

impl Saved<'_> {
    /// Whether all that is copied into messages is JSON, and each site is a value of its own.
    fn is_sound(&self) -> bool {
        let envelopes: Result<Vec<_>, _> =
            self.messages.iter().map(|it| Envelope::scan(it)).collect();
        let Ok(envelopes) = envelopes else { return false };
        let mut reached = (0, 0);
        let mut is_next_value = |Site { message, start, end, .. }| {
            std::mem::replace(&mut reached, (message, end)) <= (message, start)
                && start <= end
                && envelopes.get(message).is_some_and(|it| it.has_value_at(start..end))
        };
        self.calls.iter().all(|call| {
            call.site.is_none_or(&mut is_next_value)
                && call.carried.as_deref().is_none_or(Envelope::is_object)
                && call.mended_arguments.as_deref().is_none_or(Envelope::is_object)
        })
    }
}

impl<'a> SavedCall<'a> {
    fn of(call: &'a RoundCall) -> Self {
        Self {
            id: call.id().map(Into::into),
            name: call.sent.name().into(),
            own_name: call.own_name.as_deref().map(Into::into),
            arguments: call.arguments().into(),
            mended_arguments: if let Echo::Otherwise(json) = &call.echo {
                Some(Cow::Borrowed(json))
            } else {
                None
            },
            doubt: call.sent.doubt,
            site: call.sent.site,
            carried: call.sent.carried.as_deref().map(Into::into),
            is_known: call.is_known,
            is_approved: call.is_approved,
            stage: call.stage,
            repairs: call.repairs.as_slice().into(),
            result: match &call.result {
                Ok(reply) => SavedResult::Reply(Cow::Borrowed(reply)),
                Err(error) if error.is_fatal() => SavedResult::Fatal,
                Err(error) => SavedResult::Error(error.for_model()),
            },
        }
    }

    fn load(self) -> RoundCall {
        RoundCall {
            sent: SentCall {
                id: self.id.map(Into::into),
                name: self.name.into(),
                arguments: self.arguments.into_owned(),
                doubt: self.doubt,
                site: self.site,
                carried: self.carried.map(Cow::into_owned),
            },
            own_name: self.own_name.map(Into::into),
            place: 0,
            is_known: self.is_known,
            is_approved: self.is_approved,
            stage: self.stage,
            repairs: self.repairs.into_owned(),
            echo: self
                .mended_arguments
                .map_or(Echo::Unchecked, |json| Echo::Otherwise(json.into())),
            result: match self.result {
                SavedResult::Reply(reply) => Ok(reply.into_owned()),
                SavedResult::Error(reply) => Err(ToolError::with_reply(reply)),
                SavedResult::Fatal => {
                    Err(ToolError::fatal("a fatal error, from before the round was saved"))
                }
            },
        }
    }
}
