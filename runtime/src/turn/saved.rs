//! The form in which a round is saved. JSON in it is text, so that no container can change a digit.

use std::borrow::Cow;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::round::{Round, RoundCall, Stage};
use crate::decode::Envelope;
use crate::definitions::Names;
use crate::json::SmallString;
use crate::provider::wire::{ArgumentsSpan, SentCall, WireFault, is_no_arguments};
use crate::provider::{Ending, Provider, WireFormat};
use crate::repair::Repair;
use crate::tool::{Reply, ToolError};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Round", deny_unknown_fields)]
struct Saved<'a> {
    #[serde(deserialize_with = "version")]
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

/// The names of the fields are those of the saved format, and cannot change.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedCall<'a> {
    id: Option<Cow<'a, str>>,
    name: Cow<'a, str>,
    own_name: Option<Cow<'a, str>>,
    arguments: Cow<'a, str>,
    /// The repaired arguments if there are repairs, and else what goes back in place of invalid ones.
    mended_arguments: Option<Cow<'a, str>>,
    doubt: Option<WireFault>,
    #[serde(default)]
    takes_only_text: bool,
    site: Option<ArgumentsSpan>,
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

fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    known_version(deserializer, "round", VERSION)
}

/// Reads the version of a saved `subject`, which must be the `known` one.
pub(crate) fn known_version<'de, D: Deserializer<'de>>(
    deserializer: D,
    subject: &str,
    known: u32,
) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        version if version == known => Ok(known),
        other => Err(D::Error::custom(format_args!(
            "this {subject} is saved in format {other}, and this toolcast-runtime reads format {known}"
        ))),
    }
}

impl Serialize for Round {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            version: VERSION,
            provider: self.format.provider,
            is_plain: self.format.is_plain,
            messages: self.messages.as_slice().into(),
            text: self.text.as_str().into(),
            ending: self.ending,
            stop_reason: self.stop_reason.as_ref().map_or("", SmallString::as_str).into(),
            was_cancelled: self.was_cancelled,
            calls: self.calls.iter().map(SavedCall::of).collect(),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Round {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        if !saved.is_consistent() {
            return Err(D::Error::custom(
                "the saved round is damaged: its calls do not match its messages",
            ));
        }
        Ok(Self {
            format: saved.format(),
            messages: saved.messages.into_owned(),
            calls: saved.calls.into_iter().map(SavedCall::load).collect(),
            text: saved.text.into_owned(),
            ending: saved.ending,
            stop_reason: (!saved.stop_reason.is_empty()).then(|| saved.stop_reason.into()),
            was_cancelled: saved.was_cancelled,
        })
    }
}

impl Saved<'_> {
    fn format(&self) -> WireFormat {
        WireFormat { provider: self.provider, is_plain: self.is_plain }
    }

    /// Whether all that is copied into messages is JSON, each span is a value of its own, and the
    /// calls are those that the messages hold.
    fn is_consistent(&self) -> bool {
        let envelopes: Result<Vec<_>, _> =
            self.messages.iter().map(|it| Envelope::scan(it)).collect();
        let Ok(envelopes) = envelopes else { return false };
        let (names, mut reached) = (self.provider.names(), (0, 0));
        let mut holds = |ArgumentsSpan { message, start, end, .. }, arguments: &str| {
            let spells = |json: &str| {
                json == arguments
                    || serde_json::from_str::<String>(json).is_ok_and(|it| it == arguments)
            };
            std::mem::replace(&mut reached, (message, end)) <= (message, start)
                && start <= end
                && envelopes.get(message).is_some_and(|it| it.has_value_at(start..end))
                && spells(&self.messages[message][start..end])
        };
        let is_whole = self.calls.iter().all(|call| {
            call.site.is_none_or(|site| holds(site, &call.arguments))
                && call.carried.as_deref().is_none_or(Envelope::is_object)
                && call.own_name.as_deref().is_none_or(|own| names.may_alias(own, &call.name))
        });
        is_whole && self.matches_messages(names)
    }

    fn matches_messages(&self, names: Names) -> bool {
        match self.format().calls_in(&self.messages) {
            Some(Ok(sent)) => {
                let is_same = |(saved, sent): (&SavedCall<'_>, _)| saved.is(sent, names);
                sent.len() == self.calls.len() && self.calls.iter().zip(&sent).all(is_same)
            }
            Some(Err(_)) => false,
            None => self.messages.is_empty(),
        }
    }
}

impl<'a> SavedCall<'a> {
    /// Whether `sent`, as it is read from the saved message, is this call.
    fn is(&self, sent: &SentCall, names: Names) -> bool {
        // Such a call never runs, and its name is put together from two that are made legal separately.
        let is_foreign =
            sent.fault == Some(WireFault::Foreign) && (self.doubt.is_some() || !self.is_known);
        let was_emptied = is_no_arguments(&self.arguments) || self.doubt.is_some();
        self.id.as_deref() == sent.id()
            && (is_foreign || names.legal(&self.name) == names.legal(sent.name()))
            && (self.arguments == sent.arguments || was_emptied && sent.arguments == "{}")
    }

    fn of(call: &'a RoundCall) -> Self {
        Self {
            id: call.id().map(Into::into),
            name: call.sent.name().into(),
            own_name: call.own_name.as_deref().map(Into::into),
            arguments: call.sent.arguments.as_str().into(),
            mended_arguments: call.substitute.as_deref().map(Into::into),
            doubt: call.sent.fault,
            takes_only_text: call.sent.takes_only_text,
            site: call.sent.span,
            carried: call.sent.result_members.as_deref().map(Into::into),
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
                fault: self.doubt,
                takes_only_text: self.takes_only_text,
                span: self.site,
                result_members: self.carried.map(Cow::into_owned),
            },
            own_name: self.own_name.map(Into::into),
            place: 0,
            is_known: self.is_known,
            is_approved: self.is_approved,
            stage: self.stage,
            is_object: false,
            substitute: self.mended_arguments.map(Into::into),
            repairs: self.repairs.into_owned(),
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
