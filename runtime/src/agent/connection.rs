//! One request and its response as bytes, within the timeouts. It is written once, as futures: those of a
//! sender that blocks are always ready.

use std::io::{self, Read};
use std::pin::pin;
use std::sync::{Arc, LazyLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use bytes::Bytes;
use futures_timer::Delay;
use futures_util::TryStreamExt;
use futures_util::future::{Either, select};
use futures_util::stream::BoxStream;
use http::header::TRANSFER_ENCODING;
use http::response::Parts;

use super::{AgentError, AgentErrorKind, AsyncSender, Request, Sender, Timeouts};
use crate::tool::Context;

/// The least that a blocking body is asked for at once.
const READ_BYTES: usize = 4096;

/// The longest wait for the end of a body that has nothing more to say.
const LINGER: Duration = Duration::from_millis(100);

/// The most threads that wait for such an end. A server that never sends it keeps each until the timeout.
const MAX_LINGERING: usize = 16;

#[derive(Clone)]
pub(super) enum AnySender {
    Blocking(Arc<dyn Sender>),
    Async(Arc<dyn AsyncSender>),
}

enum Source {
    Blocking(Box<dyn Read + Send>),
    Async(BoxStream<'static, io::Result<Bytes>>),
}

/// A response's body. Dropping it closes the connection, which is what stops the model.
pub(super) struct Body<'a> {
    source: Source,
    clock: Clock<'a>,
    /// The first `filled` bytes have come and have not been taken. The rest is room.
    buffer: Vec<u8>,
    filled: usize,
    has_ended: bool,
    is_chunked: bool,
}

struct Clock<'a> {
    context: &'a Context,
    timeouts: Timeouts,
    start: Instant,
}

impl AnySender {
    pub async fn send<'a>(
        &self,
        request: Request,
        context: &'a Context,
    ) -> Result<(Parts, Body<'a>), AgentError> {
        let clock = Clock { context, timeouts: Timeouts::of(&request), start: Instant::now() };
        let response = match self {
            Self::Blocking(sender) => clock.checked(sender.send(request))?.map(Source::Blocking),
            Self::Async(sender) => clock.wait(sender.send(request)).await?.map(Source::Async),
        };
        let (head, source) = response.into_parts();
        let is_chunked = head.headers.contains_key(TRANSFER_ENCODING);
        let buffer = Vec::new();
        Ok((head, Body { source, clock, buffer, filled: 0, has_ended: false, is_chunked }))
    }
}

impl Body<'_> {
    /// What has come, and has not been taken.
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.filled]
    }

    /// Takes the first `count` bytes.
    pub fn consume(&mut self, count: usize) {
        if count > 0 {
            self.buffer.copy_within(count..self.filled, 0);
            self.filled -= count;
        }
    }

    /// Whether all of it has come.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Waits for more, or for the end, which must not have come yet.
    pub async fn fill(&mut self) -> Result<(), AgentError> {
        let Self { source, clock, buffer, filled, has_ended, .. } = self;
        match source {
            Source::Blocking(reader) => {
                if *filled == buffer.len() {
                    buffer.resize((*filled * 2).max(READ_BYTES), 0);
                }
                let count = match reader.read(&mut buffer[*filled..]) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                        return clock.checked(Ok(()));
                    }
                    read => clock.checked(read)?,
                };
                (*filled, *has_ended) = (*filled + count, count == 0);
            }
            Source::Async(chunks) => {
                let chunk = clock.wait(chunks.try_next()).await?;
                buffer.truncate(*filled);
                buffer.extend_from_slice(chunk.as_deref().unwrap_or_default());
                (*filled, *has_ended) = (buffer.len(), chunk.is_none());
            }
        }
        Ok(())
    }

    /// Gives the body a moment to end. Its connection can be used again only once the last, empty chunk is read.
    pub async fn close(mut self) {
        match self.source {
            Source::Blocking(reader) if self.is_chunked && !self.has_ended => drain(reader),
            Source::Blocking(_) => {}
            Source::Async(_) => {
                (self.clock.start, self.clock.timeouts.total) = (Instant::now(), LINGER);
                _ = self.fill_past(READ_BYTES).await;
            }
        }
    }

    /// Reads to the end, or until more than `limit` bytes have come.
    pub async fn fill_past(&mut self, limit: usize) -> Result<(), AgentError> {
        while self.filled <= limit && !self.has_ended {
            self.fill().await?;
        }
        Ok(())
    }
}

impl Clock<'_> {
    async fn wait<R>(
        &self,
        work: impl Future<Output = io::Result<R>> + Unpin,
    ) -> Result<R, AgentError> {
        // Nothing is set up for a wait until one begins.
        let stopped = async {
            let left = self.timeouts.total.saturating_sub(self.start.elapsed());
            sleep(self.timeouts.idle.min(left), self.context).await;
        };
        self.checked(match select(work, pin!(stopped)).await {
            Either::Left((result, _)) => result,
            Either::Right(_) => Err(io::ErrorKind::TimedOut.into()),
        })
    }

    /// `result`, unless the request has been cancelled or has run out of time.
    fn checked<R>(&self, result: io::Result<R>) -> Result<R, AgentError> {
        let (Timeouts { idle, total }, elapsed) = (self.timeouts, self.start.elapsed());
        let timeout = |message| AgentError::new(AgentErrorKind::Timeout, message);
        match result {
            _ if self.context.is_cancelled() => Err(AgentError::cancelled()),
            _ if elapsed >= total => {
                Err(timeout(format!("the response did not end within {total:?}")))
            }
            Err(error)
                if matches!(error.kind(), io::ErrorKind::TimedOut | io::ErrorKind::WouldBlock) =>
            {
                Err(timeout(match elapsed >= idle {
                    true => format!("the server sent nothing for {idle:?}"),
                    false => format!("the request timed out after {elapsed:.0?}"),
                })
                .retryable(true))
            }
            result => result.map_err(|error| AgentError::connection(&error)),
        }
    }
}

/// Reads the end of a body on another thread, since a read that blocks cannot be given up.
fn drain(reader: Box<dyn Read + Send>) {
    static THREADS: LazyLock<Arc<()>> = LazyLock::new(Arc::default);
    let (counted, (running, stopped)) = (THREADS.clone(), mpsc::channel::<()>());
    if Arc::strong_count(&counted) - 1 <= MAX_LINGERING {
        _ = thread::Builder::new().spawn(move || {
            _ = io::copy(&mut reader.take(READ_BYTES as u64), &mut io::sink());
            drop((counted, running));
        });
        _ = stopped.recv_timeout(LINGER);
    }
}

/// Waits for `time`, or until `context` is cancelled.
pub(super) async fn sleep(time: Duration, context: &Context) {
    if !time.is_zero() {
        select(Delay::new(time), pin!(context.cancelled())).await;
    }
}
