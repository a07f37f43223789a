//! A web server that gives the replies it was handed, and keeps the requests.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;

pub struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// By path. Each is given once, but the last for good.
    replies: HashMap<String, Vec<String>>,
    requests: Vec<String>,
}

pub fn reply(status: u16, headers: &[&str], body: impl ToString) -> String {
    let (headers, body) = (headers.iter().map(|header| format!("{header}\r\n")).collect::<String>(), body.to_string());
    format!("HTTP/1.1 {status} -\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let state = server.state.clone();
        thread::spawn(move || listener.incoming().flatten().for_each(|stream| answer(&stream, &state)));
        server
    }

    pub fn answer(&self, path: &str, replies: &[String]) {
        self.state.lock().unwrap().replies.insert(path.into(), replies.to_vec());
    }

    pub fn serve(&self, path: &str, body: Value) {
        self.answer(path, &[reply(200, &[], body)]);
    }

    /// The head of each request, in lower case.
    pub fn requests(&self) -> Vec<String> {
        self.state.lock().unwrap().requests.clone()
    }
}

fn answer(mut stream: &TcpStream, state: &Mutex<State>) {
    let head: Vec<String> =
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default();
    let mut state = state.lock().unwrap();
    let reply = match state.replies.get_mut(path) {
        Some(replies) if replies.len() > 1 => replies.remove(0),
        Some(replies) => replies[0].clone(),
        None => reply(404, &[], r#"{"message": "Not Found"}"#),
    };
    state.requests.push(head.join("\n").to_lowercase());
    stream.write_all(reply.as_bytes()).unwrap();
}
