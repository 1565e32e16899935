//! The methods that the blocking agent and the async one share.

macro_rules! shared_methods {
    ($agent:ident) => {
        impl<T: Toolset> $agent<T> {
            /// Ends in an `A`, which is the `Args` of any file in `schemas/`, and not in text.
            ///
            /// It passes the same decoder as a call, with the turn's options. If it is refused, the model is
            /// told its faults and asked again, which takes a step. No hook or handler sees it, and the turn
            /// stops running a tool of that name. [`Model::answer_form`] says how it is asked for.
            ///
            /// As a tool it counts only if it is the response's one call, since it must follow from all the
            /// results. A valid answer that comes as text is taken too.
            ///
            /// # Errors
            /// Another tool has its name, or the provider cannot be offered it.
            pub fn answer<A: $crate::Arguments>(self) -> Result<$agent<T, A>, AgentError> {
                let Self { mut turn, settings, sender } = self;
                Ok($agent { settings: settings.with_answer(&mut turn.pipeline)?, turn, sender })
            }
        }

        impl<T: Toolset, A> $agent<T, A> {
            /// Sets the system prompt. It is sent with each request, and is no part of a conversation.
            pub fn system(mut self, prompt: impl Into<String>) -> Self {
                self.settings.system = prompt.into();
                self.settings.write_opening(&self.turn.pipeline);
                self
            }

            /// The most steps in one run. A step is a response and its calls, and a retry is none. The default is 50.
            pub fn max_steps(mut self, steps: usize) -> Self {
                self.settings.limits.steps = steps;
                self
            }

            /// How often one request is sent again after a [retryable](AgentError::is_retryable) error. The
            /// default is 3. No call runs twice for it.
            ///
            /// The wait is what the provider asks for, or else about a second, and twice that each time. If the
            /// provider asks for more than a minute, the run ends.
            pub fn retries(mut self, retries: u32) -> Self {
                self.settings.limits.retries = retries;
                self
            }

            /// How often one run asks again for a [typed answer](Self::answer) that was refused. The default is 3.
            pub fn answer_retries(mut self, retries: u32) -> Self {
                self.settings.limits.answer_retries = retries;
                self
            }

            /// Sets [`Timeouts::idle`](super::Timeouts::idle). A request that stalls is tried again.
            pub fn idle_timeout(mut self, limit: std::time::Duration) -> Self {
                self.settings.limits.timeouts.idle = limit.min($crate::turn::LONGEST_TIMEOUT);
                self
            }

            /// Sets [`Timeouts::total`](super::Timeouts::total). A request that passes it is not tried again.
            pub fn total_timeout(mut self, limit: std::time::Duration) -> Self {
                self.settings.limits.timeouts.total = limit.min($crate::turn::LONGEST_TIMEOUT);
                self
            }

            /// Starts a conversation in the model's format.
            pub fn conversation(&self, question: &str) -> Conversation {
                Conversation::new(self.settings.endpoint.model.provider, question)
            }

            fn start<'a, F>(
                &'a self,
                conversation: &'a mut Conversation,
                context: &'a Context,
                listener: Option<F>,
            ) -> Run<'a, T, A, F> {
                let (Self { settings, sender, .. }, pipeline) = (self, &self.turn.pipeline);
                let progress = Default::default();
                Run { settings, pipeline, sender, conversation, context, listener, progress }
            }
        }

        impl<T: Toolset, A> Clone for $agent<T, A> {
            fn clone(&self) -> Self {
                let Self { turn, settings, sender } = self;
                Self { turn: turn.clone(), settings: settings.clone(), sender: sender.clone() }
            }
        }

        impl<T: Toolset, A> std::fmt::Debug for $agent<T, A> {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.settings.fmt(formatter)
            }
        }
    };
}

pub(super) use shared_methods;
