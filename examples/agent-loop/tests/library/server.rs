//! A server that sends exact bytes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

pub struct Server {
    pub url: String,
    /// Each request, once it has been read.
    pub requests: Receiver<String>,
}

/// What one connection gets.
pub enum Act {
    Close(String),
    /// These bytes, and then none until the client goes.
    Stall(String),
}

/// A response whose body ends with the connection.
pub fn ok(kind: &str, body: &str) -> String {
    format!("HTTP/1.1 200 OK\r\ncontent-type: {kind}\r\nconnection: close\r\n\r\n{body}")
}

pub fn serve(acts: Vec<Act>) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (seen, requests)) = (format!("http://{}", listener.local_addr().unwrap()), channel());
    thread::spawn(move || {
        for act in acts {
            let mut connection = BufReader::new(listener.accept().unwrap().0);
            let mut request = String::new();
            while !request.ends_with("\r\n\r\n") && connection.read_line(&mut request).unwrap() > 0
            {
            }
            let length = request
                .lines()
                .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            connection.by_ref().take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
            _ = seen.send(request);
            let (Act::Close(bytes) | Act::Stall(bytes)) = &act;
            connection.get_mut().write_all(bytes.as_bytes()).unwrap();
            if let Act::Stall(_) = act {
                _ = io::copy(&mut connection, &mut io::sink());
            }
        }
    });
    Server { url, requests }
}
