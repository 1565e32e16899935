//! The methods that the blocking turn and the async one share.

macro_rules! shared_methods {
    () => {
        /// The definitions that the turn was made with, for the request's `tools`.
        pub fn definitions(&self) -> &$crate::Definitions {
            &self.pipeline.definitions
        }

        /// Puts the tools now in `registry` behind the toolset. The definitions must offer them too.
        ///
        /// # Errors
        /// The turn already has a tool of one of their names.
        pub fn registry(
            mut self,
            registry: &$crate::Registry,
        ) -> Result<Self, $crate::RegistryError> {
            self.pipeline.add_registry(registry)?;
            Ok(self)
        }

        /// Sets the limits and repairs for arguments. By default nothing is repaired.
        pub fn options(mut self, options: $crate::Options) -> Self {
            self.pipeline.options = options;
            self
        }

        /// Shows the model only the first `bytes` of a result, and then a note that it was cut. The default
        /// is 1 MiB of text, and every image. With a limit of your own an image counts, and is sent whole or
        /// not at all.
        pub fn max_result_bytes(mut self, bytes: usize) -> Self {
            self.pipeline.result_limit =
                $crate::provider::wire::SizeLimit { bytes, counts_files: true };
            self
        }

        /// A turn like this one that forbids, allows or forces calls. If it forbids them, it runs none.
        ///
        /// | | OpenAI | Anthropic | Gemini | Bedrock |
        /// |---|---|---|---|---|
        /// | `Forbidden` | `none` | `none` | `NONE` | |
        /// | `Allowed` | `auto` | `auto` | `AUTO` | `auto` |
        /// | `Forced` | `required` | `any` | `ANY` | `any` |
        /// | One tool | `function` | `tool` | `ANY` | `tool` |
        /// | Several | `allowed_tools` | | `VALIDATED` or `ANY` | |
        ///
        /// Gemini's Interactions API has the same words in lower case.
        ///
        /// # Errors
        /// Ollama and MCP have no tool choice, Bedrock cannot forbid tools, and a call cannot be
        /// forced when no tool is offered.
        pub fn choose(&self, choice: $crate::ToolChoice) -> Result<Self, $crate::DefinitionsError> {
            Ok(self.restricted(self.definitions().choose(choice)?))
        }

        /// A turn like this one that forces a call of the tool `name`, and runs no other.
        ///
        /// # Errors
        /// That tool is not offered, or the provider is Ollama or MCP.
        pub fn choose_named(&self, name: &str) -> Result<Self, $crate::DefinitionsError> {
            Ok(self.restricted(self.definitions().choose_named(name)?))
        }

        /// A turn like this one that allows or forces a call of one of the tools `names`, and runs
        /// no other. Unlike offering fewer tools, this keeps the prompt cache.
        ///
        /// # Errors
        /// `choice` is `Forbidden`, `names` is empty or has a tool that is not offered, or the provider
        /// has no such form: Anthropic and Bedrock can only choose among all the tools or force one.
        pub fn choose_among(
            &self,
            choice: $crate::ToolChoice,
            names: impl IntoIterator<Item = impl AsRef<str>>,
        ) -> Result<Self, $crate::DefinitionsError> {
            let names: Vec<_> = names.into_iter().collect();
            let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
            Ok(self.restricted(self.definitions().choose_among(choice, &names)?))
        }

        /// The choice that this turn holds, for the request's `tool_choice`, Gemini's
        /// `toolConfig.functionCallingConfig` or Bedrock's `toolConfig.toolChoice`.
        pub fn tool_choice(&self) -> Option<&$crate::Value> {
            self.pipeline.restriction.as_ref().map(|restriction| &restriction.value)
        }

        fn restricted(&self, restriction: $crate::provider::Restriction) -> Self {
            let mut turn = self.clone();
            turn.pipeline.restriction = Some(restriction.into());
            turn
        }

        /// Starts to follow one streamed response, with this turn's tools, options and choice.
        pub fn watch(&self) -> $crate::Watch<T> {
            $crate::Watch::new(self.pipeline.clone())
        }

        /// The first step of [`run`](Self::run): reads `response`, and runs nothing.
        ///
        /// - Missing arguments, `null`, `""` and `"null"` are `{}`. The call is refused instead if the
        ///   response was cut off, or if it has a member such as `parameters` where its format has none.
        /// - A call is refused if markup in the text gives a parameter that it lacks. Markup in the
        ///   reasoning, or a text that is a JSON object, counts only against a call with no arguments.
        /// - A call that comes twice keeps either copy's signature. If only one has arguments, that one runs.
        /// - Only the first choice or candidate is read. If it ends for calls and has none, they are taken
        ///   from later choices that hold nothing else, unless several of those have their own indexes.
        /// - A call inside a `tool_use_failed` error never runs. The model is told its faults, or else the
        ///   server's reason.
        /// - A member of an Anthropic toolset, or of another OpenAI namespace, is an unknown tool.
        /// - A call before Anthropic's `fallback` block, or marked `incomplete`, is neither run nor sent
        ///   back.
        /// - Chat Completions' old `function_call` form is malformed.
        ///
        /// # Errors
        /// The response cannot be read, is past a limit, or is the provider's error.
        pub fn read(&self, response: &str) -> Result<$crate::Round, $crate::TurnError> {
            self.pipeline.read(response).map(|round| self.pipeline.with_repairs(round))
        }

        /// The last step of [`run`](Self::run): writes the messages to send next.
        ///
        /// The assistant's message loses its line breaks between tokens, and the `status` of OpenAI's
        /// reasoning. A new id is nine random letters and digits, an illegal name gets `_`, and arguments
        /// that are no object become the repaired ones or `{}`.
        ///
        /// An image of under 12 bytes goes under its label. JSON with a `$ref` key goes to Gemini as text,
        /// since it would read that as an attachment's name.
        ///
        /// # Errors
        /// Some call has no result yet, a call's error is [fatal](crate::ToolError::fatal), the
        /// context was cancelled, or the response has no call and is unfinished.
        pub fn answer(&self, round: $crate::Round) -> Result<$crate::Outcome, $crate::TurnError> {
            self.pipeline.answer(round)
        }
    };
}

pub(super) use shared_methods;
