//! A server that hands each request to the test, which decides when and how to answer it.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use serde_json::Value;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

pub struct Listener {
    pub url: String,
    connections: Receiver<TcpStream>,
}

pub struct Request {
    pub method: String,
    pub target: String,
    pub headers: HashMap<String, String>,
    pub body: String,
    stream: TcpStream,
}

impl Listener {
    pub fn start() -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", socket.local_addr().unwrap());
        let (sender, connections) = mpsc::channel();
        thread::spawn(move || socket.incoming().flatten().try_for_each(|it| sender.send(it)));
        Self { url, connections }
    }

    /// The next request, not yet answered.
    #[track_caller]
    pub fn holds(&self) -> Request {
        let stream = self.connections.recv_timeout(PATIENCE).expect("a request arrives");
        let mut reader = BufReader::new(&stream);
        let mut lines = (&mut reader).lines().map(Result::unwrap).take_while(|it| !it.is_empty());
        let first = lines.next().unwrap();
        let pairs = lines.map(|it| it.split_once(": ").map(|(a, b)| (a.into(), b.into())).unwrap());
        let headers: HashMap<String, String> = pairs.collect();
        let mut body = String::new();
        reader.take(headers["content-length"].parse().unwrap()).read_to_string(&mut body).unwrap();
        let [method, target] = [0, 1].map(|word| first.split(' ').nth(word).unwrap().to_owned());
        Request { method, target, headers, body, stream }
    }

    #[track_caller]
    pub fn answers(&self, status: u16) -> Request {
        self.holds().answer(status, &[], "")
    }

    pub fn was_not_called(&self) -> bool {
        self.connections.try_recv().is_err()
    }
}

impl Request {
    pub fn answer(mut self, status: u16, headers: &[&str], body: &str) -> Self {
        let headers = String::from_iter(headers.iter().flat_map(|header| [header, "\r\n"]));
        let head = format!("HTTP/1.1 {status} -\r\n{headers}connection: close\r\n");
        write!(self.stream, "{head}content-length: {}\r\n\r\n{body}", body.len()).unwrap();
        self
    }

    pub fn json(&self) -> Value {
        self.body.parse().unwrap()
    }
}
