//! A ready sender for tokio.

use std::io;
use std::mem::take;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt, stream};
use http::uri::Scheme;
use reqwest::{Client, ClientBuilder, redirect};

use super::{AsyncResponse, AsyncSender, Request, Timeouts};

/// An [`AsyncSender`] on reqwest, which needs a tokio runtime. It keeps connections open, and follows no
/// redirect.
///
/// `https` goes through the proxy that the environment names. Plain `http` never does, since the proxy would
/// see the key.
#[derive(Debug, Clone)]
pub struct Reqwest {
    secure: Client,
    plain: Client,
}

impl Reqwest {
    /// A sender with no connection yet. Clones share their connections.
    ///
    /// # Errors
    /// The TLS library cannot start.
    pub fn new() -> io::Result<Self> {
        let build = |builder: ClientBuilder| {
            let builder = builder.redirect(redirect::Policy::none());
            builder.connect_timeout(Timeouts::CONNECT).build().map_err(classified)
        };
        Ok(Self { secure: build(Client::builder())?, plain: build(Client::builder().no_proxy())? })
    }
}

impl AsyncSender for Reqwest {
    fn send(&self, request: Request) -> BoxFuture<'static, io::Result<AsyncResponse>> {
        let is_secure = request.uri().scheme() == Some(&Scheme::HTTPS);
        let client = if is_secure { &self.secure } else { &self.plain }.clone();
        exchange(client, request).map(|response| response.map_err(classified)).boxed()
    }
}

async fn exchange(client: Client, request: Request) -> reqwest::Result<AsyncResponse> {
    let total = Timeouts::of(&request).total;
    let mut request = reqwest::Request::try_from(request)?;
    *request.timeout_mut() = Some(total);
    let mut received = client.execute(request).await?;
    let (status, headers) = (received.status(), take(received.headers_mut()));
    let chunks = stream::try_unfold(received, async |mut received| {
        Ok(received.chunk().await.map_err(classified)?.map(|chunk| (chunk, received)))
    });
    let mut response = http::Response::new(chunks.boxed());
    (*response.status_mut(), *response.headers_mut()) = (status, headers);
    Ok(response)
}

fn classified(error: reqwest::Error) -> io::Error {
    let kind = match &error {
        error if error.is_timeout() => io::ErrorKind::TimedOut,
        error if error.is_builder() => io::ErrorKind::InvalidInput,
        _ => io::ErrorKind::Other,
    };
    io::Error::new(kind, error.without_url())
}
