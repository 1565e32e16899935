//! A ready sender that blocks.

use std::io;

use http::uri::Scheme;

use super::{Request, Response, Sender, Timeouts};

/// A [`Sender`] on ureq. It keeps connections open, follows no redirect, and keeps to the [`Timeouts`].
///
/// `https` goes through the proxy that the environment names. Plain `http` never does, since the proxy would
/// see the key.
#[derive(Debug, Clone)]
pub struct Ureq(ureq::Agent);

impl Ureq {
    /// A sender with no connection yet. Clones share their connections.
    pub fn new() -> Self {
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(Timeouts::CONNECT));
        Self(config.build().new_agent())
    }
}

impl Default for Ureq {
    fn default() -> Self {
        Self::new()
    }
}

impl Sender for Ureq {
    fn send(&self, request: Request) -> io::Result<Response> {
        let Timeouts { idle, total } = Timeouts::of(&request);
        let is_secure = request.uri().scheme() == Some(&Scheme::HTTPS);
        let request = self
            .0
            .configure_request(request)
            .proxy(self.0.config().proxy().filter(|_| is_secure).cloned())
            .timeout_per_read(Some(idle))
            .timeout_per_write(Some(idle))
            .timeout_global(Some(total));
        let response = self.0.run(request.build()).map_err(classified)?;
        Ok(response.map(|body| Box::new(Body(body.into_reader())) as _))
    }
}

struct Body(ureq::BodyReader<'static>);

impl io::Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| classified(error.into()))
    }
}

fn classified(error: ureq::Error) -> io::Error {
    match error {
        ureq::Error::Timeout(_) => io::Error::new(io::ErrorKind::TimedOut, error),
        ureq::Error::TlsRequired => io::Error::new(
            io::ErrorKind::Unsupported,
            "https needs the feature `ureq` of toolcast-runtime, not `ureq-no-tls`",
        ),
        other => other.into_io(),
    }
}
