//! A whole agent: it asks a model, runs the calls, and goes on until there is an answer.
//!
//! | To | Start at |
//! |---|---|
//! | say which model to ask, and how | [`Model`] |
//! | run the loop | [`Agent`], [`AsyncAgent`] |
//! | get a typed answer | [`Agent::answer`] |
//! | show what happens | [`AgentEvent`] |
//! | pause, save and go on | [`Conversation`] |
//! | reach the network | [`Sender`], [`AsyncSender`], or the features `ureq` and `reqwest` |
//! | test without it | [`Script`] |
//!
//! ```
//! use toolcast_runtime::agent::{Agent, Conversation, Model, Script};
//! use toolcast_runtime::{Context, Definitions, NoTools, Provider, Turn};
//!
//! let model = Model::new(Provider::Anthropic, "https://api.anthropic.com/v1", "a-model").key("a key");
//! let turn = Turn::<NoTools>::new(&Definitions::none(model.provider()));
//! let agent = Agent::new(model, turn, Script::new().text("At noon."))?.system("Be brief.");
//!
//! let mut conversation = Conversation::new(Provider::Anthropic, "When is high tide?");
//! assert_eq!(agent.run(&mut conversation, &(), &Context::new())?, "At noon.");
//! # Ok::<(), toolcast_runtime::agent::AgentError>(())
//! ```

mod answer;
mod blocking;
mod concurrent;
mod connection;
mod conversation;
mod error;
mod event;
mod methods;
mod model;
mod request;
#[cfg(feature = "reqwest-no-tls")]
mod reqwest;
mod response;
mod run;
mod script;
mod secrets;
mod sender;
mod settings;
#[cfg(feature = "ureq-no-tls")]
mod ureq;

pub use blocking::Agent;
pub use concurrent::AsyncAgent;
pub use conversation::Conversation;
pub use error::{AgentError, AgentErrorKind};
pub use event::AgentEvent;
#[doc(no_inline)]
pub use http;
pub use model::{AnswerForm, Model};
pub use script::Script;
pub use sender::{AsyncResponse, AsyncSender, Request, Response, Sender, Timeouts};

#[cfg(feature = "reqwest-no-tls")]
pub use self::reqwest::Reqwest;
#[cfg(feature = "ureq-no-tls")]
pub use self::ureq::Ureq;
pub use crate::provider::wire::Usage;
