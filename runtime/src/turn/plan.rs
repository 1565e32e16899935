//! All that happens to a call before it runs, which is the same whether handlers block or not.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::mem::{replace, take};
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use super::gate::Gate;
use super::hooks::Held;
use super::registry::{Decoded, Job};
use super::round::{Echo, Stage};
use super::{
    Decision, FinishedCall, PendingCall, Registry, RegistryError, Round, RoundCall, TurnError,
};
use crate::check::{CallError, Options};
use crate::json::SmallString;
use crate::json::quote::Name;
use crate::provider::wire::{Cap, Doubt, Received, SentCall};
use crate::provider::{Definition, Definitions, Ending, Exchange, MAX_RESPONSE, Restriction};
use crate::tool::{
    Context, Parsed, Reply, ToolError, Toolset, catch_panic, handler_error, parse_keeping_text,
};

#[derive(Debug, Clone)]
pub(super) struct Plan<T> {
    pub definitions: Definitions,
    pub options: Options,
    pub cap: Cap,
    pub restriction: Option<Arc<Restriction>>,
    pub registry: Arc<Registry>,
    toolset: PhantomData<T>,
}

pub(super) enum Work<T: Toolset> {
    Generated(T::Call),
    Registered(Job),
}

/// A call that is valid.
pub(super) struct Ready<T: Toolset> {
    pub work: Work<T>,
    /// What the hooks are to see, if there are any.
    pub pending: Option<PendingCall<T>>,
}

impl<T: Toolset> Plan<T> {
    pub fn new(definitions: &Definitions) -> Self {
        Self {
            definitions: definitions.clone(),
            options: Options::new(),
            cap: Cap::DEFAULT,
            restriction: None,
            registry: Arc::default(),
            toolset: PhantomData,
        }
    }

    pub fn add_registry(&mut self, registry: &Registry) -> Result<(), RegistryError> {
        match registry.tools().find(|tool| T::from_name(tool.name()).is_some()) {
            Some(tool) => Err(RegistryError::duplicate(tool.name())),
            None => Arc::make_mut(&mut self.registry).merge(registry),
        }
    }

    #[inline]
    pub fn read(&self, response: &str) -> Result<Round, TurnError> {
        let limit = MAX_RESPONSE.max(self.options.limits.bytes.saturating_mul(4));
        let begin = |exchange, received: &mut Received| self.begin(exchange, received);
        Exchange::read(self.definitions.provider(), response, limit, begin).map_err(TurnError::wire)
    }

    /// Makes the repairs ahead of time, for a round that the program sees before it runs.
    pub fn with_repairs(&self, mut round: Round) -> Round {
        for call in round.calls.iter_mut().filter(|call| call.stage == Stage::Waiting) {
            if self.admit(call).is_ok_and(|tool| self.may_repair(tool)) {
                // A refusal comes again when the call is run.
                _ = self.check(call);
            }
        }
        round
    }

    #[inline]
    fn begin(&self, exchange: Exchange, received: &mut Received) -> Round {
        received.check_markup(&|name| self.definitions.resolve(name).map(Definition::schema));
        let mut calls = Vec::with_capacity(received.calls.len());
        calls.extend(take(&mut received.calls).into_iter().map(|sent| self.open(sent)));
        if received.ending == Ending::Blocked {
            let refusal = || Err(ToolError::new("not run: the provider stopped the response"));
            calls.iter_mut().for_each(|call| call.resolve(refusal()));
        }
        if let Some(reason) = &received.rejection {
            calls.iter_mut().for_each(|call| self.reject(call, reason));
        }
        Round {
            exchange,
            messages: take(&mut received.messages),
            calls,
            text: take(&mut received.text),
            ending: received.ending,
            stop_reason: replace(&mut received.stop_reason, SmallString::EMPTY),
            was_cancelled: false,
        }
    }

    /// Answers a call that the server has refused, with the decoder's own faults if it finds any.
    #[cold]
    fn reject(&self, call: &mut RoundCall, reason: &str) {
        let fault = self.check(call).err();
        call.resolve(Err(fault.unwrap_or_else(|| ToolError::new(format!("not run: {reason}")))));
    }

    /// Decodes a call and notes its repairs, but runs nothing.
    fn check(&self, call: &mut RoundCall) -> Result<(), ToolError> {
        let tool = self.admit(call)?;
        catch_panic(|| self.prepare(tool, call, &Context::new(), false).map(drop))?
    }

    #[inline]
    pub fn open(&self, sent: SentCall) -> RoundCall {
        let place =
            self.definitions.place_of(sent.name()).filter(|_| sent.doubt != Some(Doubt::Foreign));
        let offered = place.map(|place| &self.definitions.tools()[place]);
        RoundCall {
            place: place.unwrap_or(0),
            own_name: offered.filter(|tool| tool.alias().is_some()).map(|tool| tool.name().into()),
            is_known: offered.is_some_and(|tool| self.allows(tool)),
            sent,
            is_approved: false,
            stage: Stage::Waiting,
            repairs: Vec::new(),
            echo: Echo::Unchecked,
            result: Ok(Reply::empty()),
        }
    }

    #[inline]
    pub fn allows(&self, tool: &Definition) -> bool {
        self.restriction.as_ref().is_none_or(|restriction| restriction.allows(tool.name()))
    }

    /// The refusal of a name that stands for no tool that may run.
    #[cold]
    pub fn unknown(&self, wire_name: &str) -> CallError {
        let allowed = self.definitions.tools().iter().filter(|tool| self.allows(tool));
        let others: Vec<_> =
            allowed.map(Definition::wire_name).filter(|it| *it != wire_name).collect();
        CallError::unknown_tool(wire_name, &others)
    }

    /// The options that the arguments of `tool` are read with.
    #[inline]
    pub fn options_for(&self, tool: &Definition) -> Cow<'_, Options> {
        match tool.reads_null_as_absent() {
            true => Cow::Owned(self.options.clone().forced_nulls()),
            false => Cow::Borrowed(&self.options),
        }
    }

    /// The tool that `call` may run, or its refusal.
    #[inline]
    pub fn admit(&self, call: &RoundCall) -> Result<&Definition, ToolError> {
        if call.stage == Stage::Started {
            return Err(ToolError::new("interrupted; its work may be partly done"));
        }
        // A round may have been read by another turn, and the restrictions of both hold.
        let tool = self.definitions.get_at(call.place, call.name());
        let tool = tool.filter(|tool| call.is_known && self.allows(tool));
        match (tool, call.sent.doubt) {
            (Some(tool), None) => Ok(tool),
            (_, doubt) => Err(self.refusal(call, tool.is_some(), doubt)),
        }
    }

    /// The generated tool behind `tool`, if its calls can go straight from the decoder to the handler.
    #[inline]
    pub fn direct(&self, tool: &Definition) -> Option<T> {
        T::from_name(tool.name()).filter(|_| !self.may_repair(tool))
    }

    #[inline]
    fn may_repair(&self, tool: &Definition) -> bool {
        self.options.allows_any() || tool.reads_null_as_absent()
    }

    /// Decodes a call of `tool`, and notes its repairs.
    pub fn prepare(
        &self,
        tool: &Definition,
        call: &mut RoundCall,
        context: &Context,
        has_hooks: bool,
    ) -> Result<Ready<T>, ToolError> {
        // What the approver saw is what runs, so no turn repairs it again.
        let is_fixed = call.is_approved || call.stage == Stage::Deferred;
        if !is_fixed && !take(&mut call.repairs).is_empty() {
            call.echo = Echo::Unchecked;
        }
        let (text, options) = match is_fixed {
            true if tool.reads_null_as_absent() => {
                (call.arguments(), Cow::Owned(self.options.without_repairs().forced_nulls()))
            }
            true => (call.arguments(), Cow::Owned(self.options.without_repairs())),
            false => (call.sent.arguments.as_str(), self.options_for(tool)),
        };
        let name = tool.name();
        let (work, held, repairs, repaired) = if let Some(generated) = T::from_name(name) {
            let Parsed { call: decoded, repairs, repaired } =
                parse_keeping_text(generated, text, &options)?;
            let held = has_hooks.then(|| Held::Typed(decoded.clone()));
            (Work::Generated(decoded), held, repairs, repaired)
        } else if self.registry.contains(name) {
            let Decoded { job, repairs, json } =
                self.registry.decode(name, text, &options, has_hooks || options.allows_any())?;
            let repaired = json.as_ref().filter(|_| !repairs.is_empty()).cloned();
            (Work::Registered(job), json.filter(|_| has_hooks).map(Held::Json), repairs, repaired)
        } else {
            return Err(ToolError::fatal(
                "it is offered, but in neither the toolset nor a registry",
            ));
        };
        if is_fixed && !repairs.is_empty() {
            return Err(ToolError::new(
                "not run: it was approved with a null that now means an absent member; make the call again",
            ));
        }
        if !is_fixed {
            call.echo = repaired.map_or(Echo::of_valid(text), |json| Echo::Repaired(json.into()));
            call.repairs = repairs;
        }
        let pending = held.map(|arguments| PendingCall {
            name: name.into(),
            arguments,
            context: context.clone(),
        });
        Ok(Ready { work, pending })
    }

    #[cold]
    fn refusal(&self, call: &RoundCall, is_allowed: bool, doubt: Option<Doubt>) -> ToolError {
        let name = call.sent.name();
        let other = |message| CallError::other(Some(name), message).into();
        match doubt {
            Some(Doubt::Incomplete | Doubt::Superseded) => CallError::truncated(name).into(),
            Some(Doubt::Misplaced) if is_allowed => {
                other("the arguments are under a key that this API does not have")
            }
            Some(Doubt::Leaked) if is_allowed => {
                other("some arguments came as text, outside the call; make the whole call again")
            }
            Some(Doubt::LoneSurrogate) if is_allowed => {
                other("the arguments hold a lone surrogate")
            }
            None if self.definitions.resolve(name).is_some() => ToolError::new(format!(
                "not run: the tool choice does not allow {} now",
                Name(name)
            )),
            _ => self.unknown(name).into(),
        }
    }
}

/// The context for one call.
#[inline]
pub(super) fn context_of(call: &RoundCall, context: &Context) -> Context {
    context.clone().with_short_id(call.sent.id.clone())
}

/// What the hooks have said so far.
pub(super) enum Ruling {
    Run,
    Defer,
    Answer(Result<Reply, ToolError>),
}

impl Ruling {
    /// Hooks after one that defers are still asked, so that nobody approves a call that another refuses.
    pub fn and(self, decision: Decision, is_approved: bool) -> Self {
        match decision {
            Decision::Defer if !is_approved => Self::Defer,
            Decision::Allow | Decision::Defer => self,
            Decision::Refuse(error) => Self::Answer(Err(handler_error(error))),
            Decision::Reply(_) if matches!(self, Self::Defer) => self,
            Decision::Reply(reply) => Self::Answer(Ok(reply)),
        }
    }

    /// Breaks with the call's result, or with `None` if it has to wait. Goes on if it may run now.
    pub fn apply(
        self,
        call: &mut RoundCall,
        gate: &Gate,
    ) -> ControlFlow<Option<Result<Reply, ToolError>>> {
        Break(match self {
            Self::Defer => {
                call.stage = Stage::Deferred;
                None
            }
            Self::Answer(Err(refusal)) => Some(Err(refusal)),
            // A reply could be out of date once the call before it has run.
            _ if !gate.is_open() => None,
            Self::Answer(reply) => Some(reply),
            Self::Run => return Continue(()),
        })
    }
}

/// Hands a call's result to a hook. Until it is back, the call counts as interrupted.
pub(super) fn for_review(call: &mut RoundCall, context: &Context) -> FinishedCall {
    call.stage = Stage::Started;
    let result = replace(&mut call.result, Ok(Reply::empty()));
    FinishedCall {
        name: call.name().into(),
        arguments: call.sent.arguments.clone(),
        context: context.clone(),
        result,
    }
}
