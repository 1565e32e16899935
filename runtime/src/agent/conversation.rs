//! What an agent and its user have said so far, and how that is saved.

use std::borrow::Cow;
use std::mem::take;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::decode::Envelope;
use crate::provider::wire::{Transition, Usage};
use crate::provider::{Message, Provider, api};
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
    /// What the program has added since, which must come after those results and the end of any pause.
    pub(super) queued: Vec<Message>,
    pub(super) stage: Stage,
    pub(super) usage: Usage,
    pub(super) response_id: Option<String>,
    pub(super) container: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    /// The model has neither answered the question nor made a valid call for it.
    Asked,
    Working,
    /// The provider goes on with work of its own, and takes no message from the user until that is over.
    Paused,
    /// The model waits for an item from the program.
    Waiting,
    Answered,
}

impl Conversation {
    /// Starts with the user's `question`. Messages are in the provider's own format, so it cannot change.
    pub fn new(provider: Provider, question: &str) -> Self {
        let mut conversation = Self::from_messages(provider, []);
        conversation.say(question);
        conversation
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

    /// Adds what the user says next. A blank text adds nothing, since providers refuse it.
    ///
    /// If calls wait, it comes after their results. Those that have not started then never run, unless one of
    /// them is deferred or approved. After results, Chat Completions and Bedrock need the assistant to
    /// speak first, so it is made to say "Noted."
    pub fn say(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.add(Message::user(self.provider, text));
        }
    }

    /// As [`say`](Self::say), for any message in the provider's format. Only this gives the item that the
    /// model [waits](super::AgentErrorKind::Waiting) for.
    pub fn push(&mut self, message: Message) {
        if self.stage != Stage::Waiting {
            return self.add(message);
        }
        self.stage = Stage::Working;
        self.queued.insert(0, message);
        self.release();
    }

    fn add(&mut self, message: Message) {
        self.round.iter_mut().for_each(Round::abandon);
        self.queued.push(message);
        self.release();
    }

    /// Moves the program's messages into the history, unless they must still wait.
    fn release(&mut self) {
        if self.round.is_none() && !matches!(self.stage, Stage::Paused | Stage::Waiting) {
            for message in take(&mut self.queued) {
                self.append(message);
                self.stage = Stage::Asked;
            }
        }
    }

    /// Adds a message that is not the model's, in a way that the provider takes.
    fn append(&mut self, message: Message) {
        let transition = || {
            let format = api(self.provider).request.as_ref()?;
            let [last, next] =
                [self.messages.last()?, &message].map(|it| Envelope::scan(it.as_json()).ok());
            Some((format.transition)(last?.root(), next?.root()))
        };
        match transition().unwrap_or(Transition::Direct) {
            Transition::Direct => self.messages.push(message),
            Transition::Through(between) => self.messages.extend([Message::new(between), message]),
            Transition::Merged(both) => {
                self.messages.pop();
                self.messages.push(Message::new(both));
            }
        }
    }

    /// Whether the model has answered the last question, so that there is nothing to run.
    pub fn is_answered(&self) -> bool {
        self.stage == Stage::Answered
    }

    /// The provider whose format it is in.
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// The history. A response whose calls wait is not in it yet.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// The history, to trim or summarise when it grows too long. Keep each call together with its result.
    pub fn messages_mut(&mut self) -> &mut Vec<Message> {
        &mut self.messages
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

    /// Adds the `messages` of a round that is over, any `feedback` on its answer, and whatever has waited.
    pub(super) fn end_round(&mut self, messages: Vec<Message>, feedback: Option<&str>) {
        self.messages.extend(messages);
        feedback.into_iter().for_each(|text| self.append(Message::user(self.provider, text)));
        self.container.take_if(|_| self.stage == Stage::Answered);
        self.release();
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
