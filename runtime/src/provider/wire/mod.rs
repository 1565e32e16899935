//! What every provider's folder is written with: the trait, and the rules that hold for them all.

mod answer;
mod api;
mod block;
mod call;
mod draft;
mod echo;
mod ending;
mod error;
mod fragments;
mod image;
mod markup;
mod namesakes;
mod nesting;
mod pairing;
mod reception;
mod rejection;
mod stream;
mod text;
mod transcript;

pub(crate) use answer::{Answer, Block, Cap, Verdict, base64};
pub(crate) use api::{Api, Choice, Refusal};
pub(crate) use block::OpenBlock;
pub(crate) use call::{Doubt, SentCall, Site, is_no_arguments};
pub(crate) use draft::Draft;
pub use ending::Ending;
pub(crate) use error::{WireError, refuse_error, scan};
pub(crate) use image::Images;
pub(crate) use nesting::Nesting;
pub(crate) use pairing::{Originals, Results};
pub(crate) use reception::{CallParts, Form, Keep, MAX_CALLS, Received, Reception};
pub(crate) use rejection::Rejection;
pub(crate) use stream::{Audience, Blocks, Close, Pushed, Repeat, Route, Stop, Stream};
pub(crate) use text::Text;
pub(crate) use transcript::{StreamedCall, Transcript};
