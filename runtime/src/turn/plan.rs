//! All of a turn that is the same whether its handlers block or not: what happens to a call before
//! it runs, and to the results afterwards.

use std::any::Any;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{error, fmt};

use super::pending::Held;
use super::registry::Job;
use super::wire::{Answer, Received, WireCall, Write};
use super::{CallOutcome, Ending, Message, Outcome, PendingCall, TurnError};
use crate::{
    CallError, Context, Definitions, Options, Registry, RegistryError, RepairKind, Reply,
    ToolError, Toolset,
};

pub(super) const AFTER_FATAL: &str = "not run: another call ended the turn";
pub(super) const AFTER_CANCEL: &str = "not run: the turn was cancelled";

#[derive(Debug, Clone)]
pub(super) struct Plan<T> {
    pub definitions: Definitions,
    pub options: Options,
    pub max_result_bytes: usize,
    registry: Registry,
    toolset: PhantomData<T>,
}

/// A call that is ready to run.
pub(super) struct Ready<T: Toolset> {
    pub work: Work<T>,
    pub context: Context,
    /// What the hook is to see, if there is a hook.
    pub pending: Option<PendingCall<T>>,
}

pub(super) enum Work<T: Toolset> {
    Generated(T::Call),
    Registered(Job),
}

impl<T: Toolset> Plan<T> {
    pub fn new(definitions: &Definitions) -> Self {
        Self {
            definitions: definitions.clone(),
            options: Options::new(),
            max_result_bytes: usize::MAX,
            registry: Registry::new(),
            toolset: PhantomData,
        }
    }

    pub fn add_registry(&mut self, registry: &Registry) -> Result<(), RegistryError> {
        match registry.tools().find(|tool| T::from_name(tool.name()).is_some()) {
            Some(tool) => Err(RegistryError::duplicate(tool.name())),
            None => self.registry.merge(registry),
        }
    }

    /// A call's outcome before it has run, or in place of running it.
    pub fn open(&self, call: &WireCall<'_>, result: Result<Reply, ToolError>) -> CallOutcome {
        let offered = self.definitions.resolve(&call.name);
        CallOutcome {
            id: call.id().map(Into::into),
            name: offered.map_or(&*call.name, |tool| tool.name).into(),
            known: offered.is_some(),
            repairs: Vec::new(),
            result,
        }
    }

    /// The outcome of a call that must not start, given what the turn has come to.
    pub fn skip(
        &self,
        call: &WireCall<'_>,
        ending: Ending,
        failed: bool,
        context: &Context,
    ) -> Option<CallOutcome> {
        let reason = if ending == Ending::Blocked {
            "not run: the provider stopped the response"
        } else if failed {
            AFTER_FATAL
        } else if context.is_cancelled() {
            AFTER_CANCEL
        } else {
            return None;
        };
        Some(self.open(call, Err(ToolError::new(reason))))
    }

    /// Decodes `call`, and notes its repairs in `outcome`.
    pub fn prepare(
        &self,
        call: &WireCall<'_>,
        outcome: &mut CallOutcome,
        context: &Context,
        has_hook: bool,
    ) -> Result<Ready<T>, ToolError> {
        if call.incomplete {
            return Err(CallError::truncated(&call.name).into());
        }
        let Some(tool) = self.definitions.resolve(&call.name) else {
            let offered: Vec<_> = self.definitions.wire_names().collect();
            return Err(CallError::unknown_tool(&call.name, &offered).into());
        };
        let text = call.arguments(tool.name)?;
        let strict_mode =
            tool.null_is_absent.then(|| self.options.clone().allow(RepairKind::NullAsAbsent));
        let options = strict_mode.as_ref().unwrap_or(&self.options);

        let (work, held) = if T::from_name(tool.name).is_some() {
            let (call, repairs) = T::parse_with(tool.name, &text, options)?;
            outcome.repairs = repairs;
            let held = has_hook.then(|| Held::Typed(call.clone()));
            (Work::Generated(call), held)
        } else if self.registry.contains(tool.name) {
            let decoded = self.registry.decode(tool.name, &text, options, has_hook)?;
            outcome.repairs = decoded.repairs;
            (Work::Registered(decoded.job), decoded.json.map(Held::Json))
        } else {
            return Err(ToolError::fatal(
                "it is offered, but in neither the toolset nor a registry",
            ));
        };
        let context = match outcome.id() {
            Some(id) => context.clone().with_call_id(id),
            None => context.clone(),
        };
        let pending = held.map(|arguments| PendingCall {
            name: tool.name.into(),
            arguments,
            context: context.clone(),
        });
        Ok(Ready { work, context, pending })
    }

    /// Writes the messages. `calls` are the outcomes of `received.calls`.
    pub fn conclude(
        &self,
        received: Received<'_>,
        write: Write,
        calls: Vec<CallOutcome>,
        context: &Context,
    ) -> Result<Outcome, TurnError> {
        let Received { mut echo, calls: sent, text, ending, stop_reason } = received;
        if !calls.is_empty() {
            let answers = calls.iter().map(|call| answer(call, self.max_result_bytes));
            echo.append(&mut write(&sent.iter().zip(answers).collect::<Vec<_>>()));
        }
        let messages = echo.into_iter().map(Message::new).collect::<Result<_, _>>()?;
        let outcome = Outcome { messages, calls, text, ending, stop_reason };
        match outcome.calls.iter().position(is_fatal) {
            Some(call) => Err(TurnError::fatal(call, outcome)),
            None if context.is_cancelled() && !outcome.is_done() => {
                Err(TurnError::cancelled(outcome))
            }
            None => Ok(outcome),
        }
    }
}

pub(super) fn answer(call: &CallOutcome, max_bytes: usize) -> Answer<'_> {
    Answer::new(call.result(), call.known, max_bytes)
}

pub(super) fn is_fatal(call: &CallOutcome) -> bool {
    call.result().is_err_and(ToolError::is_fatal)
}

/// Runs the user's code. A handler that shares state across a panic guards it, as with threads.
pub(super) fn catch_panic<R>(work: impl FnOnce() -> R) -> Result<R, ToolError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| Panic::new(&*payload).into())
}

/// The model is told only that the tool failed. The panic's message is the error's source.
#[derive(Debug)]
struct Panic(Box<dyn error::Error + Send + Sync>);

impl Panic {
    fn new(payload: &(dyn Any + Send)) -> Self {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        Self(owned.or(payload.downcast_ref().copied()).unwrap_or("a panic").into())
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the tool failed unexpectedly")
    }
}

impl error::Error for Panic {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        Some(&*self.0)
    }
}
