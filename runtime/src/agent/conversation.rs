//! What an agent and its user have said so far, and how that is saved.

use std::borrow::Cow;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::decode::Envelope;
use crate::provider::wire::Usage;
use crate::provider::{Message, Provider};
use crate::turn::{Round, RoundCall, known_version};

const VERSION: u32 = 1;

/// The messages so far, any calls that wait, and the tokens used. It holds no key, and nothing of the agent.
///
/// It can be saved with serde whenever no agent is running it, and loaded by another process or a later
/// release. As with a [`Round`], its approvals are trusted, and resuming one copy twice runs its waiting calls twice.
///
/// ```
/// use toolcast_runtime::agent::Conversation;
/// use toolcast_runtime::{Provider, serde_json};
///
/// let saved = serde_json::to_string(&Conversation::new(Provider::Ollama, "When is high tide?"))?;
/// let mut conversation: Conversation = serde_json::from_str(&saved)?;
/// conversation.say("In Oban, I mean.");
/// assert_eq!(conversation.messages().len(), 2);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Debug)]
pub struct Conversation {
    provider: Provider,
    messages: Vec<Message>,
    /// The response whose calls do not all have results yet.
    pub(super) round: Option<Round>,
    /// What the program has added since, which must come after those results.
    queued: Vec<Message>,
    pub(super) stage: Stage,
    pub(super) usage: Usage,
    pub(super) response_id: Option<String>,
    pub(super) container: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    /// The model has not yet responded to the question.
    Asked,
    Working,
    /// The model waits for an item from the program.
    Waiting,
    Answered,
}

impl Conversation {
    /// Starts with the user's `question`. Messages are in the provider's own format, so it cannot change.
    pub fn new(provider: Provider, question: &str) -> Self {
        Self::from_messages(provider, [Message::user(provider, question)])
    }

    /// Starts with `messages`, such as a question with an image, or a history from elsewhere.
    pub fn from_messages(provider: Provider, messages: impl IntoIterator<Item = Message>) -> Self {
        let messages: Vec<_> = messages.into_iter().collect();
        Self {
            provider,
            stage: if messages.is_empty() { Stage::Answered } else { Stage::Asked },
            messages,
            round: None,
            queued: Vec::new(),
            usage: Usage::default(),
            response_id: None,
            container: None,
        }
    }

    /// Adds what the user says next. If calls wait, it comes after their results.
    pub fn say(&mut self, text: &str) {
        self.push(Message::user(self.provider, text));
    }

    /// As [`say`](Self::say), for any message in the provider's format.
    pub fn push(&mut self, message: Message) {
        if self.round.is_some() { &mut self.queued } else { &mut self.messages }.push(message);
        self.stage = match self.stage {
            Stage::Waiting if self.round.is_none() => Stage::Working,
            _ => Stage::Asked,
        };
    }

    /// The provider whose format it is in.
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// The history. A response whose calls wait is not in it yet.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// The calls that a hook has deferred, to be approved or resolved before the agent runs again.
    pub fn deferred(&mut self) -> impl Iterator<Item = &mut RoundCall> {
        self.round.iter_mut().flat_map(Round::deferred)
    }

    /// The tokens of all its responses. A stream that broke off is not counted, and one that was stopped at a
    /// bad call only as far as the provider had said.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// The provider's id for the last response. Ollama gives none.
    pub fn response_id(&self) -> Option<&str> {
        self.response_id.as_deref()
    }

    /// Adds the `messages` of a round that is over, and then whatever has waited for that.
    pub(super) fn end_round(&mut self, messages: impl IntoIterator<Item = Message>, stage: Stage) {
        self.messages.extend(messages);
        self.stage = if self.queued.is_empty() { stage } else { Stage::Asked };
        self.messages.append(&mut self.queued);
        self.container.take_if(|_| stage == Stage::Answered);
    }
}

/// Messages are text, so that no container can change a digit. The names of the fields cannot change.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Conversation", deny_unknown_fields)]
struct Saved<'a, R> {
    #[serde(deserialize_with = "version")]
    version: u32,
    provider: Provider,
    messages: Vec<Cow<'a, str>>,
    round: Option<R>,
    queued: Vec<Cow<'a, str>>,
    stage: Stage,
    usage: Usage,
    response_id: Option<Cow<'a, str>>,
    container: Option<Cow<'a, str>>,
}

fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    known_version(deserializer, "conversation", VERSION)
}

impl Serialize for Conversation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [messages, queued] = [&self.messages, &self.queued]
            .map(|messages| messages.iter().map(|it| it.as_json().into()).collect());
        let saved = Saved {
            version: VERSION,
            provider: self.provider,
            messages,
            round: self.round.as_ref(),
            queued,
            stage: self.stage,
            usage: self.usage,
            response_id: self.response_id().map(Into::into),
            container: self.container.as_deref().map(Into::into),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Conversation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::<Round>::deserialize(deserializer)?;
        let damaged =
            |how| D::Error::custom(format_args!("the saved conversation is damaged: {how}"));
        if saved.round.as_ref().is_some_and(|round| round.provider() != saved.provider) {
            return Err(damaged("its round is another provider's"));
        }
        let load = |json: Cow<'_, str>| match Envelope::scan(&json).is_ok() {
            true => Ok(Message::new(json.into_owned())),
            false => Err(damaged("a message is not JSON")),
        };
        Ok(Self {
            provider: saved.provider,
            messages: saved.messages.into_iter().map(load).collect::<Result<_, _>>()?,
            round: saved.round,
            queued: saved.queued.into_iter().map(load).collect::<Result<_, _>>()?,
            stage: saved.stage,
            usage: saved.usage,
            response_id: saved.response_id.map(Cow::into_owned),
            container: saved.container.map(Cow::into_owned),
        })
    }
}
