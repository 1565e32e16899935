//! A turn's settings, and its first steps: reading a response, and decoding each call.

use std::borrow::Cow;
use std::mem::take;
use std::sync::Arc;

use super::gate::Gate;
use super::hooks::{Hooks, PendingArguments};
use super::registry::Job;
use super::round::{INTERRUPTED, Stage};
use super::{Registry, RegistryError, Round, RoundCall, TurnError};
use crate::check::{CallError, Options};
use crate::decode::Part;
use crate::json::quote::Name;
use crate::provider::wire::{Response, SentCall, SizeLimit, WireFault, WireResult};
use crate::provider::{Definition, Definitions, Ending, MAX_RESPONSE, Restriction, WireFormat};
use crate::tool::{Context, Reply, ToolError, Toolset, catch_panic, decode_call};

/// All of a turn that is the same whether handlers block or not.
#[derive(Debug, Clone)]
pub(crate) struct Pipeline<T: Toolset> {
    pub definitions: Definitions,
    pub options: Options,
    pub result_limit: SizeLimit,
    pub restriction: Option<Arc<Restriction>>,
    pub registry: Arc<Registry>,
    pub(super) hooks: Hooks<T>,
}

/// A valid call, ready for its handler.
pub(super) enum Work<T: Toolset> {
    /// It is as large as the largest tool's, so futures and hooks hold only a pointer to it.
    Generated(Arc<T::Call>),
    Registered(Job),
}

impl<T: Toolset> Work<T> {
    pub fn arguments(&self) -> PendingArguments<T::Call> {
        match self {
            Self::Generated(call) => PendingArguments::Typed(Arc::clone(call)),
            Self::Registered(job) => PendingArguments::Json(job.json.clone()),
        }
    }
}

impl<T: Toolset> Pipeline<T> {
    pub fn new(definitions: &Definitions) -> Self {
        Self {
            definitions: definitions.clone(),
            options: Options::new(),
            result_limit: SizeLimit::DEFAULT,
            restriction: None,
            registry: Arc::default(),
            hooks: Hooks { before: Vec::new(), after: Vec::new() },
        }
    }

    /// One with the same options and registry, for other `definitions`, with no choice and no hooks.
    pub fn like(&self, definitions: Definitions) -> Self {
        Self {
            options: self.options.clone(),
            registry: Arc::clone(&self.registry),
            ..Self::new(&definitions)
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
        self.read_with(response, |_| ()).map_err(TurnError::wire)
    }

    /// As [`read`](Self::read), and lets `inspect` see the response's JSON while it is scanned.
    #[inline]
    pub fn read_with(&self, response: &str, inspect: impl FnOnce(Part<'_>)) -> WireResult<Round> {
        WireFormat::read(
            self.definitions.provider(),
            response,
            self.max_response(),
            |format, read, json| {
                inspect(json);
                self.begin(format, read)
            },
        )
    }

    #[inline]
    pub fn max_response(&self) -> usize {
        MAX_RESPONSE.max(self.options.limits.bytes.saturating_mul(4))
    }

    /// Gives each whole and allowed call of the tool `name` its result, which no hook or handler sees.
    pub fn intercept(
        &self,
        round: &mut Round,
        name: &str,
        mut result: impl FnMut(&str) -> Result<Reply, ToolError>,
    ) {
        for call in round.calls.iter_mut().filter(|call| call.stage == Stage::Waiting) {
            if self.tool_of(call).is_some_and(|tool| tool.name() == name) {
                call.finish(result(&call.sent.arguments));
            }
        }
    }

    /// Makes the repairs ahead of time, for a round that the program sees before it runs.
    pub fn with_repairs(&self, mut round: Round) -> Round {
        for call in round.calls.iter_mut().filter(|call| call.stage == Stage::Waiting) {
            if self.tool_of(call).is_some_and(|tool| self.may_repair(tool)) {
                // A refusal comes again when the call is run.
                _ = self.check(call);
            }
        }
        round
    }

    #[inline]
    fn begin(&self, format: WireFormat, response: &mut Response) -> Round {
        response.check_markup(&|name| self.definitions.resolve(name).map(Definition::schema));
        let mut calls = Vec::with_capacity(response.calls.len());
        calls.extend(take(&mut response.calls).into_iter().map(|sent| self.open(sent)));
        if response.ending == Ending::Blocked {
            let refusal = || Err(ToolError::new("not run: the provider stopped the response"));
            calls.iter_mut().for_each(|call| call.resolve(refusal()));
        }
        if let Some(reason) = &response.rejection {
            calls.iter_mut().for_each(|call| self.reject(call, reason));
        }
        Round {
            format,
            messages: take(&mut response.messages),
            calls,
            text: take(&mut response.text),
            ending: response.ending,
            stop_reason: response.stop_reason.take(),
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
        catch_panic(|| self.decode(call).map(drop))?
    }

    #[inline]
    pub(super) fn open(&self, sent: SentCall) -> RoundCall {
        let place = self
            .definitions
            .place_of(sent.name())
            .filter(|_| sent.fault != Some(WireFault::Foreign));
        let offered = place.map(|place| &self.definitions.tools()[place]);
        RoundCall {
            place: place.unwrap_or(0),
            own_name: offered.filter(|tool| tool.alias().is_some()).map(|tool| tool.name().into()),
            is_known: offered.is_some_and(|tool| self.allows(tool)),
            sent,
            is_approved: false,
            stage: Stage::Waiting,
            repairs: Vec::new(),
            is_object: false,
            substitute: None,
            result: Ok(Reply::empty()),
        }
    }

    #[inline]
    pub fn allows(&self, tool: &Definition) -> bool {
        let allowed = self.restriction.as_ref().and_then(|it| it.allowed.as_ref());
        allowed.is_none_or(|names| names.contains(tool.name()))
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

    /// The offered tool that `call` names, if the tool choice allows it.
    #[inline]
    fn allowed_tool(&self, call: &RoundCall) -> Option<&Definition> {
        // A round may have been read by another turn, and the restrictions of both hold.
        let tool = self.definitions.get_at(call.place, call.name());
        tool.filter(|tool| call.is_known && self.allows(tool))
    }

    /// The tool that `call` may run.
    #[inline]
    fn tool_of(&self, call: &RoundCall) -> Option<&Definition> {
        self.allowed_tool(call)
            .filter(|_| call.sent.fault.is_none() && call.stage != Stage::Started)
    }

    /// The generated tool of `call`, if it may start and nothing comes between its decoder and its handler.
    #[inline]
    pub(super) fn direct(&self, call: &RoundCall, context: &Context, gate: &Gate) -> Option<T> {
        let is_plain = self.hooks.before.is_empty()
            && call.stage == Stage::Waiting
            && call.repairs.is_empty()
            && gate.is_open()
            && !context.is_cancelled();
        T::from_name(self.tool_of(call).filter(|tool| is_plain && !self.may_repair(tool))?.name())
    }

    #[inline]
    fn may_repair(&self, tool: &Definition) -> bool {
        self.options.allows_any() || tool.reads_null_as_absent()
    }

    /// Decodes `call` if it may run, and notes its repairs.
    pub(super) fn decode(&self, call: &mut RoundCall) -> Result<Work<T>, ToolError> {
        let tool = self.tool_of(call).ok_or_else(|| self.refusal(call))?;
        // What the approver saw is what runs, so no turn repairs it again.
        let is_fixed = call.is_approved || call.stage == Stage::Deferred;
        if !is_fixed && !take(&mut call.repairs).is_empty() {
            call.substitute = None;
        }
        let (text, options) = match is_fixed {
            true if tool.reads_null_as_absent() => {
                (call.arguments(), Cow::Owned(self.options.without_repairs().forced_nulls()))
            }
            true => (call.arguments(), Cow::Owned(self.options.without_repairs())),
            false => (call.sent.arguments.as_str(), self.options_for(tool)),
        };
        let ((work, repaired), repairs) = if let Some(tool) = T::from_name(tool.name()) {
            tool.spec().with_repairs(text, &options, |tried, limits| {
                let work = Work::Generated(Arc::new(decode_call(tool, tried, limits)?));
                Ok((work, (!std::ptr::eq(tried, text)).then(|| tried.into())))
            })?
        } else if let Some(entry) = self.registry.get(tool.name()) {
            let wants_json = !self.hooks.before.is_empty() || options.allows_any();
            let (job, repairs) = entry.decode(text, &options, wants_json)?;
            let repaired = (!repairs.is_empty()).then(|| job.json.as_str().into());
            ((Work::Registered(job), repaired), repairs)
        } else {
            return Err(ToolError::fatal(
                "it is offered, but in neither the toolset nor a registry",
            ));
        };
        if !is_fixed {
            // Under the standard reading, a schema may take any JSON.
            call.is_object = repaired.is_none() && text.starts_with('{');
            (call.substitute, call.repairs) = (repaired, repairs);
        } else if !repairs.is_empty() {
            return Err(ToolError::new(
                "not run: it was approved with a null that now means an absent member; make the call again",
            ));
        }
        Ok(work)
    }

    /// Why `call` has no tool that it may run.
    #[cold]
    fn refusal(&self, call: &RoundCall) -> ToolError {
        let (name, is_allowed) = (call.sent.name(), self.allowed_tool(call).is_some());
        let problem = match call.sent.fault {
            _ if call.stage == Stage::Started => return ToolError::new(INTERRUPTED),
            Some(WireFault::Incomplete | WireFault::Superseded) => {
                return CallError::truncated(name).into();
            }
            Some(WireFault::Misplaced) if is_allowed => {
                "the arguments are under a key that this API does not have"
            }
            Some(WireFault::Leaked) if is_allowed => {
                "some arguments came as text, outside the call; make the whole call again"
            }
            Some(WireFault::LoneSurrogate) if is_allowed => "the arguments hold a lone surrogate",
            None if self.definitions.resolve(name).is_some() => {
                let name = Name(name);
                return ToolError::new(format!(
                    "not run: the tool choice does not allow {name} now"
                ));
            }
            _ => return self.unknown(name).into(),
        };
        CallError::other(Some(name), problem).into()
    }
}
