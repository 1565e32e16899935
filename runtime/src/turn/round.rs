//! One response on its way through a turn.

use crate::json::{Limits, SmallString};
use crate::provider::wire::SentCall;
use crate::provider::{Ending, Provider, WireFormat};
use crate::repair::Repair;
use crate::tool::{Context, Reply, ToolError, Toolset, decode_call};

/// The result of a call that is [`Stage::Started`] for good.
pub(super) const INTERRUPTED: &str = "interrupted; its work may be partly done";

/// A response that has been read, and what has come of its calls so far.
///
/// It can be saved with serde, and loaded by another process that has a turn with the same tools.
/// No call that has finished or started is run again. Of an error, only what the model is told is saved.
///
/// The saved form has a version, and later releases load it, unless its calls do not match its messages. A
/// deferral holds whatever hooks the resuming turn has. An approved call is checked again, but never repaired
/// again.
///
/// ```
/// use toolcast_runtime::{
///     Context, Decision, NoTools, Provider, Registry, Reply, Round, ToolInfo, Turn, Value, serde_json,
/// };
///
/// let mut registry = Registry::new();
/// registry.register_with(ToolInfo::new("sail", ""), |_: Value, _| Ok(Reply::text("sailed")))?;
/// let turn = Turn::<NoTools>::new(&registry.definitions(Provider::Anthropic)?)
///     .registry(&registry)?
///     .decide(|_| Decision::Defer);
///
/// let mut round = turn.read(r#"{"content":[{"type":"tool_use","id":"t1","name":"sail","input":{}}]}"#)?;
/// turn.execute(&mut round, &(), &Context::new());
/// let saved = serde_json::to_string(&round)?;
///
/// let mut round: Round = serde_json::from_str(&saved)?;
/// round.deferred().for_each(|call| call.approve());
/// let outcome = turn.resume(round, &(), &Context::new())?;
/// assert_eq!(outcome.calls()[0].result().unwrap().to_text(), "sailed");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Round {
    pub(super) format: WireFormat,
    /// The assistant's own, as JSON.
    pub(super) messages: Vec<String>,
    pub(super) calls: Vec<RoundCall>,
    pub(super) text: String,
    pub(super) ending: Ending,
    pub(super) stop_reason: Option<SmallString>,
    /// The context was cancelled when its calls were last run.
    pub(super) was_cancelled: bool,
}

/// One call of a [`Round`].
#[derive(Debug)]
pub struct RoundCall {
    pub(crate) sent: SentCall,
    /// The tool's own name, where that is not the one that was sent.
    pub(super) own_name: Option<Box<str>>,
    /// Where its tool was among the definitions. Another turn may run it, so this is only a hint.
    pub(super) place: usize,
    /// The tool was offered, and the tool choice allowed it.
    pub(super) is_known: bool,
    pub(super) is_approved: bool,
    pub(super) stage: Stage,
    pub(super) repairs: Vec<Repair>,
    /// The arguments that were sent have passed their schema, and are an object.
    pub(super) is_object: bool,
    /// What the assistant's message is to hold if those are no object. If there are repairs, it is
    /// what passed the schema in their place.
    pub(super) substitute: Option<Box<str>>,
    /// Empty until the call is [`Stage::Answered`].
    pub(super) result: Result<Reply, ToolError>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    Waiting,
    Deferred,
    /// Its handler has been called, and has not been seen to return.
    Started,
    /// It has a result, which the hooks have yet to see.
    Answered,
    Finished,
}

impl Round {
    /// The provider that sent the response.
    pub fn provider(&self) -> Provider {
        self.format.provider
    }

    /// What the assistant said, without its thinking.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How the response ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// The calls, in the order that the model made them.
    pub fn calls(&self) -> &[RoundCall] {
        &self.calls
    }

    /// The calls, to approve or answer some before they are reached.
    pub fn calls_mut(&mut self) -> &mut [RoundCall] {
        &mut self.calls
    }

    /// The calls that a hook has deferred, and that wait to be approved or resolved.
    pub fn deferred(&mut self) -> impl Iterator<Item = &mut RoundCall> {
        self.calls.iter_mut().filter(|call| call.is_deferred())
    }

    /// Whether every call has its result.
    pub fn is_finished(&self) -> bool {
        self.calls.iter().all(|call| call.stage == Stage::Finished)
    }

    /// Whether it is in the plain form, and not in its provider's.
    pub(crate) fn is_plain(&self) -> bool {
        self.format.is_plain
    }

    /// Answers the calls that have not started, unless they wait behind one that needs or has an approval.
    pub(crate) fn abandon(&mut self) {
        let is_held = |call: &RoundCall| {
            call.stage == Stage::Deferred || call.stage == Stage::Waiting && call.is_approved
        };
        if !self.calls.iter().any(is_held) {
            let waiting = self.calls.iter_mut().filter(|call| call.stage == Stage::Waiting);
            waiting.for_each(|call| {
                call.resolve(Err(ToolError::new("not run: the user has interrupted")))
            });
        }
    }

    pub(super) fn unfinished(&mut self) -> impl Iterator<Item = &mut RoundCall> {
        self.calls.iter_mut().filter(|call| call.stage != Stage::Finished)
    }
}

impl RoundCall {
    /// The id that the provider gave the call, or one that was made for it.
    pub fn id(&self) -> Option<&str> {
        self.sent.id()
    }

    /// The tool's own name, even if it was called by an alias.
    #[inline]
    pub fn name(&self) -> &str {
        self.own_name.as_deref().unwrap_or(self.sent.name())
    }

    /// The arguments, with any [repairs](Self::repairs). Those of a deferred call have passed the
    /// schema. A call that is deferred or approved runs on exactly these, or not at all.
    #[inline]
    pub fn arguments(&self) -> &str {
        let repaired = self.substitute.as_deref().filter(|_| !self.repairs.is_empty());
        repaired.unwrap_or(&self.sent.arguments)
    }

    /// What was changed to make the arguments pass.
    pub fn repairs(&self) -> &[Repair] {
        &self.repairs
    }

    /// The [arguments](Self::arguments) as a typed call of the generated toolset `T`, as in
    /// `call.call::<Tool>()`. `None` if the tool is not in `T`, or the call is not whole and valid.
    pub fn call<T: Toolset>(&self) -> Option<T::Call> {
        let tool = T::from_name(self.name()).filter(|_| self.is_known && self.sent.fault.is_none());
        // These have passed the turn's own limits, which may be above the default.
        let has_passed = self.stage == Stage::Deferred || matches!(self.result(), Some(Ok(_)));
        let limits = if has_passed { Limits::NONE } else { Limits::DEFAULT };
        decode_call(tool?, self.arguments(), limits).ok()
    }

    /// Whether a hook has deferred it, and it has been neither approved nor answered since.
    pub fn is_deferred(&self) -> bool {
        self.stage == Stage::Deferred && !self.is_approved
    }

    /// Its result, once it has one.
    pub fn result(&self) -> Option<Result<&Reply, &ToolError>> {
        matches!(self.stage, Stage::Answered | Stage::Finished).then(|| self.result.as_ref())
    }

    /// Lets the call pass any hook that defers it. A hook can still refuse it.
    pub fn approve(&mut self) {
        self.is_approved = true;
    }

    /// Gives the call `result` in place of running it, such as an error that says that the user
    /// declined. A call that has a result keeps it.
    pub fn resolve(&mut self, result: Result<Reply, ToolError>) {
        if self.result().is_none() {
            (self.result, self.stage) = (result, Stage::Answered);
        }
    }

    /// The context that its hooks and its handler get.
    #[inline]
    pub(super) fn context(&self, turn: &Context) -> Context {
        turn.clone().with_short_id(self.sent.id.clone())
    }

    /// Notes that the arguments have passed as they were sent, and that the handler is being called.
    #[inline]
    pub(super) fn start_as_sent(&mut self) {
        self.is_object = self.sent.arguments.starts_with('{');
        (self.substitute, self.stage) = (None, Stage::Started);
    }

    pub(super) fn finish(&mut self, result: Result<Reply, ToolError>) {
        (self.result, self.stage) = (result, Stage::Finished);
    }

    pub(super) fn is_fatal(&self) -> bool {
        self.result.as_ref().is_err_and(ToolError::is_fatal)
    }
}
