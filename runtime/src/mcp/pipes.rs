//! The text of a message, kept from before rmcp parses it and rounds its long numbers.

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::task::{Context, Poll, ready};
use std::{io, mem};

use rmcp::model::{GetExtensions, JsonRpcMessage, RequestId};
use rmcp::service::{RxJsonRpcMessage, ServiceRole, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH};
use tokio::io::{AsyncBufRead, AsyncRead, AsyncWrite, BufReader, ReadBuf};

use crate::decode::Envelope;

/// A request as it was sent, from which a [`Server`](super::Server) reads a call's arguments.
///
/// [`pipes`] supplies it. On HTTP, put the body among the request's extensions before rmcp gets it.
#[derive(Debug, Clone)]
pub struct RequestText(pub(super) Arc<str>);

impl RequestText {
    /// Copies the body of an HTTP request.
    pub fn new(body: &[u8]) -> Self {
        Self(String::from_utf8_lossy(body).into())
    }
}

/// Where [`pipes`] leaves the response to a request that has this among its extensions.
#[derive(Debug, Clone, Default)]
pub(super) struct ResponseText(pub Arc<OnceLock<String>>);

/// rmcp's transport on two byte streams, which also keeps the text of each message.
///
/// A [`Server`](super::Server) or an `Upstream` on it sees each number and member of a call and its result
/// as it was sent.
pub fn pipes<Role: ServiceRole>(
    input: impl AsyncRead + Send + Unpin + 'static,
    output: impl AsyncWrite + Send + Unpin + 'static,
) -> impl Transport<Role, Error = io::Error> + 'static {
    let line = Line::default();
    let input = LineReader { input: BufReader::new(input), line: Arc::clone(&line) };
    Pipes { inner: AsyncRwTransport::new(input, output), line, awaited: HashMap::new() }
}

type Line = Arc<Mutex<Vec<u8>>>;

struct Pipes<T> {
    inner: T,
    /// The line that `inner` read last.
    line: Line,
    awaited: HashMap<RequestId, Weak<OnceLock<String>>>,
}

impl<Role: ServiceRole, T: Transport<Role>> Transport<Role> for Pipes<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<Role>,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        if let JsonRpcMessage::Request(sent) = &message
            && let Some(ResponseText(slot)) = sent.request.extensions().get()
        {
            // Calls that were given up are cleared out before the table grows.
            if self.awaited.len() == self.awaited.capacity() {
                self.awaited.retain(|_, slot| slot.strong_count() > 0);
            }
            self.awaited.insert(sent.id.clone(), Arc::downgrade(slot));
        }
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<Role>> {
        let mut message = self.inner.receive().await?;
        let line = mem::take(&mut *self.line.lock().unwrap_or_else(PoisonError::into_inner));
        let text_of = |id| String::from_utf8(line).ok().filter(|text| has_id(text, id));
        match &mut message {
            JsonRpcMessage::Request(received) => {
                if let Some(text) = text_of(&received.id) {
                    received.request.extensions_mut().insert(RequestText(text.into()));
                }
            }
            JsonRpcMessage::Response(received) => {
                if let Some(slot) = self.awaited.remove(&received.id).and_then(|it| it.upgrade())
                    && let Some(text) = text_of(&received.id)
                {
                    slot.get_or_init(|| text);
                }
            }
            _ => {}
        }
        Some(message)
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.inner.close()
    }
}

/// If rmcp ever reads ahead, a message has no text, and never another's.
fn has_id(text: &str, id: &RequestId) -> bool {
    Envelope::scan(text).is_ok_and(|message| {
        serde_json::from_str::<RequestId>(message.root().get("id").json()).is_ok_and(|it| it == *id)
    })
}

/// Gives no more than one line at a time, and keeps a copy of it.
struct LineReader<R> {
    input: BufReader<R>,
    line: Line,
}

impl<R: AsyncRead + Unpin> AsyncRead for LineReader<R> {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        out: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Self { input, line } = self.get_mut();
        let bytes = ready!(Pin::new(&mut *input).poll_fill_buf(context))?;
        let bytes = &bytes[..bytes.len().min(out.remaining())];
        let length = memchr::memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1);
        let mut line = line.lock().unwrap_or_else(PoisonError::into_inner);
        // rmcp has skipped the last line, or will refuse this one for its length.
        if line.ends_with(b"\n") || line.len() > DEFAULT_MAX_LINE_LENGTH {
            line.clear();
        }
        line.extend_from_slice(&bytes[..length]);
        out.put_slice(&bytes[..length]);
        Pin::new(input).consume(length);
        Poll::Ready(Ok(()))
    }
}
