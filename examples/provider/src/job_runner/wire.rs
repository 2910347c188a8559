//! Just enough HTTP to answer one request, or to turn it into a WebSocket.

use std::{
    collections::HashMap,
    error::Error,
    io::{BufRead, BufReader, ErrorKind, Read, Write},
    net::TcpStream,
    sync::{
        Mutex,
        mpsc::{Receiver, TryRecvError},
    },
    time::Duration,
};

use serde_json::Value;
use tungstenite::{Message, WebSocket, handshake::derive_accept_key, protocol::Role};

use super::jobs::Runner;

type Result = std::result::Result<(), Box<dyn Error>>;

const MAX_BODY_BYTES: u64 = 1 << 20;

pub fn converse(mut stream: TcpStream, runner: &Mutex<Runner>) -> Result {
    let mut reader = BufReader::new(&stream);
    let mut head = (&mut reader).lines().map_while(|it| it.ok()).take_while(|it| !it.is_empty());
    let line = head.next().ok_or("no request")?.replace(" HTTP/1.1", "");
    let pair = |line: String| line.split_once(": ").map(|(a, b)| (a.to_lowercase(), b.to_owned()));
    let headers = HashMap::<_, _>::from_iter(head.filter_map(pair));
    let header = |name: &str| headers.get(name).map_or("", String::as_str);
    let length = header("content-length").parse().unwrap_or(0).min(MAX_BODY_BYTES);
    let body = serde_json::from_reader(reader.take(length)).unwrap_or(Value::Null);
    let token = header("authorization").trim_start_matches("Bearer ");

    let events = (line == "GET /events").then(|| runner.lock().unwrap().listen(token)).flatten();
    if let Some(events) = events {
        let accept = derive_accept_key(header("sec-websocket-key").as_bytes());
        let upgrade = "connection: Upgrade\r\nupgrade: websocket\r\nsec-websocket-accept";
        write!(stream, "HTTP/1.1 101 Switching Protocols\r\n{upgrade}: {accept}\r\n\r\n")?;
        return relay(stream, &events, token, runner);
    }
    let (status, body) = runner.lock().unwrap().answer(&line, token, &body);
    let (body, headers) = (body.to_string(), "connection: close\r\ncontent-type: application/json");
    let length = body.len();
    let answer =
        format!("HTTP/1.1 {status} \r\n{headers}\r\ncontent-length: {length}\r\n\r\n{body}");
    Ok(stream.write_all(answer.as_bytes())?)
}

fn relay(
    stream: TcpStream,
    events: &Receiver<Value>,
    token: &str,
    runner: &Mutex<Runner>,
) -> Result {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(Duration::from_millis(5)))?;
    let mut socket = WebSocket::from_raw_socket(stream, Role::Server, None);
    loop {
        // Under the lock, so that the events of one request go out together.
        let next = runner.lock().map(|_turn| events.try_recv()).unwrap();
        match next {
            Ok(event) => socket.send(Message::text(event.to_string()))?,
            Err(TryRecvError::Disconnected) => return Ok(()),
            Err(TryRecvError::Empty) => match socket.read() {
                Ok(Message::Text(text)) => runner.lock().unwrap().hear(token, &text.parse()?),
                Ok(_) => {}
                Err(tungstenite::Error::Io(error))
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                Err(error) => return Err(error.into()),
            },
        }
    }
}
