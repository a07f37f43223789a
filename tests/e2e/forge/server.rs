//! A web server that gives the replies it was handed, and keeps the requests.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::room::http::{self, Request, reply};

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

impl Server {
    pub fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = Arc::clone(&state);
        Self { url: http::serve(move |request| shared.lock().unwrap().answer(request)), state }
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

impl State {
    fn answer(&mut self, request: Request) -> String {
        self.requests.push(request.head);
        match self.replies.get_mut(&request.path) {
            Some(replies) if replies.len() > 1 => replies.remove(0),
            Some(replies) => replies[0].clone(),
            None => reply(404, &[], r#"{"message": "Not Found"}"#),
        }
    }
}
