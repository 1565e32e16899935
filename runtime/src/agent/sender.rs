//! What an agent sends its requests through.

use std::io::{self, Read};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, Stream, StreamExt, TryFutureExt, TryStreamExt};

/// A whole request. Its extensions hold the [`Timeouts`].
pub type Request = http::Request<Vec<u8>>;

/// A response whose body is read as it comes.
pub type Response = http::Response<Box<dyn Read + Send>>;

/// A response whose body comes in chunks.
pub type AsyncResponse = http::Response<BoxStream<'static, io::Result<Bytes>>>;

/// Sends a request, and blocks until the response begins. A closure that gives any `Read` as the body is one.
///
/// - Give a response of any status as `Ok`, and follow no redirect, since that would pass the key on.
/// - Keep to the request's [`Timeouts`]. The agent cannot interrupt code that blocks.
/// - The end of a chunked stream is read on another thread, so that its connection can be used again.
/// - An error is tried again unless its kind is `InvalidInput`, `PermissionDenied` or `Unsupported`.
///
/// A sender that wraps another can log a request, or sign it for Bedrock:
///
/// ```
/// use toolcast_runtime::agent::{Request, Sender};
///
/// fn signing(inner: impl Sender, sign: fn(&mut Request)) -> impl Sender {
///     move |mut request: Request| {
///         sign(&mut request);
///         inner.send(request)
///     }
/// }
/// ```
pub trait Sender: Send + Sync + 'static {
    /// Sends `request` once.
    ///
    /// # Errors
    /// No response came.
    fn send(&self, request: Request) -> io::Result<Response>;
}

impl<F, B> Sender for F
where
    F: Fn(Request) -> io::Result<http::Response<B>> + Send + Sync + 'static,
    B: Read + Send + 'static,
{
    fn send(&self, request: Request) -> io::Result<Response> {
        Ok(self(request)?.map(|body| Box::new(body) as _))
    }
}

/// As [`Sender`], for an [`AsyncAgent`](super::AsyncAgent), which enforces the timeouts itself.
/// A closure that gives a stream of bytes as the body is one.
pub trait AsyncSender: Send + Sync + 'static {
    /// Sends `request` once.
    fn send(&self, request: Request) -> BoxFuture<'static, io::Result<AsyncResponse>>;
}

impl<F, R, B, C> AsyncSender for F
where
    F: Fn(Request) -> R + Send + Sync + 'static,
    R: Future<Output = io::Result<http::Response<B>>> + Send + 'static,
    B: Stream<Item = io::Result<C>> + Send + 'static,
    C: Into<Bytes> + 'static,
{
    fn send(&self, request: Request) -> BoxFuture<'static, io::Result<AsyncResponse>> {
        self(request).map_ok(|response| response.map(|body| body.map_ok(C::into).boxed())).boxed()
    }
}

/// How long one request may take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timeouts {
    /// The longest wait for the next byte. It is 10 minutes unless it is set, since a model that reasons, or
    /// is not streamed, says nothing for long.
    pub idle: Duration,
    /// The longest time until the last byte. It is an hour unless it is set.
    pub total: Duration,
}

impl Timeouts {
    /// The longest wait for a connection.
    pub const CONNECT: Duration = Duration::from_secs(30);

    /// Those of `request`, or the default.
    pub fn of(request: &Request) -> Self {
        request.extensions().get().copied().unwrap_or_default()
    }
}

impl Default for Timeouts {
    fn default() -> Self {
        Self { idle: Duration::from_secs(10 * 60), total: Duration::from_secs(60 * 60) }
    }
}
