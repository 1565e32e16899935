//! A provider in this process, which gives canned responses in order.

use std::sync::{Arc, Mutex, MutexGuard};

use bytes::Bytes;
use harness::Traffic;
use toolcast_runtime::agent::http::{Response, header};

/// A whole response is one chunk, and a stream has one for each event.
pub type Chunks = std::vec::IntoIter<Bytes>;

#[derive(Clone)]
pub struct Server {
    pub is_streamed: bool,
    responses: Arc<[Vec<Bytes>]>,
    seen: Arc<Mutex<Seen>>,
}

#[derive(Default)]
pub struct Seen {
    /// How many requests have come, which is also the place of the next response.
    pub requests: usize,
    pub last_body: Bytes,
}

impl Server {
    pub fn new(traffic: &[Traffic], is_streamed: bool) -> Self {
        let chunks = |it: &Traffic| {
            let events = it.lines.split_inclusive(String::is_empty);
            match is_streamed {
                true => events.map(|lines| leak(lines.join("\n") + "\n")).collect(),
                false => vec![leak(it.response.clone())],
            }
        };
        Self { is_streamed, responses: traffic.iter().map(chunks).collect(), seen: Arc::default() }
    }

    pub fn respond(&self, body: Bytes) -> Response<Chunks> {
        let mut seen = self.seen();
        let chunks = self.responses.get(seen.requests).expect("no request comes after the answer");
        *seen = Seen { requests: seen.requests + 1, last_body: body };
        let kind = if self.is_streamed { "text/event-stream" } else { "application/json" };
        let mut response = Response::new(chunks.clone().into_iter());
        response.headers_mut().insert(header::CONTENT_TYPE, header::HeaderValue::from_static(kind));
        response
    }

    pub fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().expect("there is one thread")
    }
}

/// Static bytes have no reference count to add to the times.
fn leak(text: String) -> Bytes {
    Bytes::from_static(text.leak().as_bytes())
}
