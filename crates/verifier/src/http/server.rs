//! HTTP/1.1 on this machine, for the mock and the recorder: a thread for each connection.

use std::{
    io::{self, BufRead, BufReader, ErrorKind, Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream},
    thread,
    time::Duration,
};

use reqwest::StatusCode;
use serde_json::json;

use super::{Content, MAX_BODY_BYTES, Request, Response};

const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_HEADERS: usize = 200;
const MAX_IDLE: Duration = Duration::from_secs(120);

/// Headers about one connection, which are not passed on.
pub const HOP_BY_HOP: [&str; 7] =
    ["connection", "content-length", "expect", "keep-alive", "te", "transfer-encoding", "upgrade"];

/// Answers a request, or with `None` drops its connection.
pub type Handler<'a> = dyn Fn(Request) -> Option<Response> + Sync + 'a;

pub struct Server(TcpListener);

impl Server {
    pub fn on_loopback(port: u16) -> io::Result<Self> {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(Self)
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    /// Serves until the process ends.
    pub fn run(&self, handler: &Handler) {
        thread::scope(|threads| {
            for stream in self.0.incoming().flatten() {
                threads.spawn(move || converse(&stream, handler));
            }
        });
    }
}

fn converse(stream: &TcpStream, handler: &Handler) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(MAX_IDLE))?;
    let mut reader = BufReader::new(stream);
    loop {
        let (request, is_last) = match read_request(&mut reader, stream) {
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                let refusal = Response::json(400, &json!({"error": error.to_string()}));
                return write(stream, &refusal, false);
            }
            other => other?,
        };
        let is_head = request.method == "HEAD";
        let Some(response) = handler(request) else { return Ok(()) };
        write(stream, &response, is_head)?;
        if is_last {
            return Ok(());
        }
    }
}

fn invalid(cause: impl ToString) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("bad request: {}", cause.to_string()))
}

/// Adds a line to the text, and tells whether it is empty.
fn read_line(reader: &mut impl BufRead, text: &mut Vec<u8>) -> io::Result<bool> {
    let start = text.len();
    reader.take(MAX_HEAD_BYTES - start as u64).read_until(b'\n', text)?;
    match &text[start..] {
        line @ [.., b'\n'] => Ok(line.trim_ascii().is_empty()),
        _ if text.len() as u64 == MAX_HEAD_BYTES => Err(invalid("its head is too large")),
        _ => Err(ErrorKind::UnexpectedEof.into()),
    }
}

/// The request, and whether the connection ends after it.
fn read_request(reader: &mut impl BufRead, mut client: impl Write) -> io::Result<(Request, bool)> {
    let (mut text, mut room) = (Vec::new(), [httparse::EMPTY_HEADER; MAX_HEADERS]);
    while !read_line(reader, &mut text)? {}
    let mut head = httparse::Request::new(&mut room);
    head.parse(&text).map_err(invalid)?;
    let (method, target) = head.method.zip(head.path).ok_or_else(|| invalid("it is empty"))?;
    let mut content = Content::default();
    for header in head.headers.iter() {
        let line = String::from_utf8_lossy(header.value).into_owned();
        content.headers.entry(header.name.to_lowercase()).or_default().push(line);
    }
    let says = |name, word| content.header(name).is_some_and(|it| it.to_lowercase().contains(word));
    let is_last = head.version == Some(0) || says("connection", "close");
    if says("expect", "100-continue") {
        client.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = Vec::new();
    if says("transfer-encoding", "chunked") {
        read_chunks(reader, &mut body)?;
    } else if let Some(length) = content.header("content-length") {
        read_more(reader, length.trim().parse().map_err(invalid)?, &mut body)?;
    }
    content.body = body.into();
    let origin = if target.starts_with('/') { "http://localhost" } else { "" };
    let url = format!("{origin}{target}").parse().map_err(invalid)?;
    Ok((Request { method: method.to_owned(), url, content }, is_last))
}

fn read_chunks(reader: &mut impl BufRead, body: &mut Vec<u8>) -> io::Result<()> {
    loop {
        let mut line = Vec::new();
        read_line(reader, &mut line)?;
        let Ok(httparse::Status::Complete((_, size))) = httparse::parse_chunk_size(&line) else {
            return Err(invalid("a chunk has no size"));
        };
        read_more(reader, size, body)?;
        while !read_line(reader, &mut line)? {}
        if size == 0 {
            return Ok(());
        }
    }
}

fn read_more(reader: &mut impl Read, size: u64, body: &mut Vec<u8>) -> io::Result<()> {
    if size > MAX_BODY_BYTES - body.len() as u64 {
        return Err(invalid(format!("its body is larger than {} MiB", MAX_BODY_BYTES >> 20)));
    }
    let start = body.len();
    body.resize(start + size as usize, 0);
    reader.read_exact(&mut body[start..])
}

fn write(mut stream: &TcpStream, response: &Response, is_head: bool) -> io::Result<()> {
    let Response { status, content: Content { headers, body }, .. } = response;
    let reason = StatusCode::from_u16(*status).ok().and_then(|it| it.canonical_reason());
    let mut head = format!("HTTP/1.1 {status} {}\r\n", reason.unwrap_or_default());
    for (name, lines) in headers.iter().filter(|(name, _)| !HOP_BY_HOP.contains(&name.as_str())) {
        for line in lines {
            head += &(format!("{name}: {line}").replace(['\r', '\n'], " ") + "\r\n");
        }
    }
    let has_body = !matches!(status, 204 | 304);
    if has_body {
        head += &format!("content-length: {}\r\n", body.len());
    }
    let body = if has_body && !is_head { &body[..] } else { &[] };
    stream.write_all(&[head.as_bytes(), b"\r\n", body].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body(rest: &str) -> io::Result<Vec<u8>> {
        let text = format!("POST /a HTTP/1.1\r\n{rest}");
        read_request(&mut text.as_bytes(), io::sink()).map(|(it, _)| it.content.body.to_vec())
    }

    #[test]
    fn a_body_comes_whole_or_in_chunks_and_within_the_limits() {
        assert_eq!(body("Content-Length: 2\r\n\r\nabc").unwrap(), b"ab");
        let chunked = "Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1;x\r\nc\r\n0\r\nA: b\r\n\r\n";
        assert_eq!(body(chunked).unwrap(), b"abc");
        assert_eq!(body("Content-Length: 9\r\n\r\n").unwrap_err().kind(), ErrorKind::UnexpectedEof);
        for large in ["Content-Length: 99999999999\r\n\r\n".to_owned(), "a".repeat(70_000)] {
            assert!(body(&large).unwrap_err().to_string().contains("large"));
        }
    }
}
