//! A provider that answers as a test says, and remembers what it was asked.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::Value;

pub struct Provider {
    pub url: String,
    asked: Arc<Mutex<Vec<Asked>>>,
}

#[derive(Clone, Debug)]
pub struct Asked {
    /// As in `GET /path?query`.
    pub line: String,
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

pub struct Answer {
    status: u16,
    headers: String,
    body: Vec<u8>,
}

impl Answer {
    pub fn status(status: u16) -> Self {
        Self { status, headers: String::new(), body: Vec::new() }
    }

    pub fn json(body: Value) -> Self {
        Self::of_type("application/json", body.to_string())
    }

    pub fn of_type(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..Self::status(200) }.with("content-type", content_type)
    }

    pub fn created(self) -> Self {
        Self { status: 201, ..self }
    }

    pub fn with(self, name: &str, value: &str) -> Self {
        Self { headers: format!("{}{name}: {value}\r\n", self.headers), ..self }
    }
}

impl Provider {
    pub fn start(answer: impl Fn(&Asked) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let asked = Arc::<Mutex<Vec<_>>>::default();
        let log = asked.clone();
        let answer = Arc::new(move |request: Asked| {
            log.lock().unwrap().push(request.clone());
            answer(&request)
        });
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let answer = answer.clone();
                thread::spawn(move || converse(&stream, &*answer));
            }
        });
        Self { url, asked }
    }

    pub fn agreeable() -> Self {
        Self::start(|_| Answer::status(200))
    }

    /// The arguments that verify this provider as `shop`.
    pub fn verify(&self, more: &str) -> String {
        let more = more.replace("+states", &format!("--state-change-url {}/state", self.url));
        format!("verify --provider shop --provider-url {} {more}", self.url)
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().unwrap().clone()
    }

    /// Each request's line, or for a state in a JSON body its action and name.
    pub fn lines(&self) -> Vec<String> {
        let line = |asked: Asked| match asked.json() {
            body if body["action"].is_string() => {
                format!("{} {}", body["action"], body["state"]).replace('"', "")
            }
            _ => asked.line,
        };
        self.asked().into_iter().map(line).collect()
    }
}

impl Asked {
    pub fn json(&self) -> Value {
        self.body.parse().unwrap_or_default()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }
}

fn converse(mut stream: &TcpStream, answer: &dyn Fn(Asked) -> Answer) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    loop {
        let mut head = (&mut reader).lines().map_while(Result::ok).take_while(|it| !it.is_empty());
        let Some(line) = head.next() else { return Ok(()) };
        let pair = |line: String| line.split_once(": ").map(|(a, b)| (a.to_owned(), b.to_owned()));
        let headers = BTreeMap::from_iter(head.filter_map(pair));
        let mut body = vec![0; headers.get("content-length").map_or(0, |it| it.parse().unwrap())];
        reader.read_exact(&mut body)?;
        let (line, body) = (line.replace(" HTTP/1.1", ""), String::from_utf8_lossy(&body).into());
        let Answer { status, headers, body } = answer(Asked { line, headers, body });
        let head =
            format!("HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\n\r\n", body.len());
        stream.write_all(&[head.as_bytes(), &body].concat())?;
    }
}
