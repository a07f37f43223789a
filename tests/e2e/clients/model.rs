//! A model on loopback that follows a script, in each API that the clients speak.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Debug, Clone)]
pub enum Move {
    Say(String),
    Call(&'static str, Value),
}

#[derive(Default)]
struct Script {
    /// Clients also ask for titles and suggestions; only a request with this text and the shell tool gets a move.
    cue: String,
    moves: VecDeque<Move>,
    heard: String,
    replies: usize,
}

pub struct Model {
    pub url: String,
    script: Arc<Mutex<Script>>,
}

impl Model {
    pub fn serve(shell_tool: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let model = Self { url: format!("http://{}", listener.local_addr().unwrap()), script: Arc::default() };
        let script = model.script.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let script = script.clone();
                thread::spawn(move || answer(&stream, &script, shell_tool));
            }
        });
        model
    }

    pub fn expect(&self, cue: &str, moves: Vec<Move>) {
        let mut script = self.script.lock().unwrap();
        (script.cue, script.moves, script.heard) = (cue.into(), moves.into(), String::new());
    }

    /// The last request that got a move, which holds the whole conversation.
    pub fn heard(&self) -> String {
        self.script.lock().unwrap().heard.clone()
    }
}

fn answer(mut stream: &TcpStream, script: &Mutex<Script>, shell_tool: &str) -> io::Result<()> {
    let (target, body) = read_request(stream)?;
    let Some(api) = api(&target) else {
        return write!(stream, "HTTP/1.1 404 Not Found\r\nconnection: close\r\ncontent-length: 0\r\n\r\n");
    };
    let (id, next) = script.lock().unwrap().reply(body, shell_tool);
    let events: String = api(&id, next).iter().map(server_sent).collect();
    write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: text/event-stream\r\n")?;
    write!(stream, "content-length: {}\r\n\r\n{events}", events.len())
}

impl Script {
    fn reply(&mut self, body: String, shell_tool: &str) -> (String, Move) {
        self.replies += 1;
        let tools = serde_json::from_str::<Value>(&body).unwrap_or_default()["tools"].to_string();
        let is_cued = tools.contains(&format!("\"{shell_tool}\"")) && body.contains(&self.cue);
        let next = self.moves.pop_front_if(|_| is_cued).inspect(|_| self.heard = body);
        (format!("call_{}", self.replies), next.unwrap_or(Move::Say("Nothing".into())))
    }
}

fn read_request(stream: &TcpStream) -> io::Result<(String, String)> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let body = io::read_to_string(reader.take(length.unwrap_or(0)))?;
    Ok((head.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default().into(), body))
}

fn server_sent(event: &Value) -> String {
    match (event.as_str(), event["type"].as_str()) {
        (Some(marker), _) => format!("data: {marker}\n\n"),
        (_, Some(name)) => format!("event: {name}\ndata: {event}\n\n"),
        _ => format!("data: {event}\n\n"),
    }
}

type Api = fn(&str, Move) -> Vec<Value>;

fn api(path: &str) -> Option<Api> {
    match path.rsplit(['/', ':']).next()? {
        "messages" => Some(messages),
        "responses" => Some(responses),
        "completions" => Some(completions),
        "streamGenerateContent" => Some(generated_content),
        _ => None,
    }
}

fn messages(id: &str, next: Move) -> Vec<Value> {
    let (block, delta, reason) = match next {
        Move::Say(text) => {
            (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": text}), "end_turn")
        }
        Move::Call(name, input) => (
            json!({"type": "tool_use", "id": id, "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message =
        json!({"id": id, "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage});
    vec![
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}

fn responses(id: &str, next: Move) -> Vec<Value> {
    let item = match next {
        Move::Say(text) => {
            json!({"type": "message", "id": id, "role": "assistant", "content": [{"type": "output_text", "text": text}]})
        }
        Move::Call(name, input) => {
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": input.to_string()})
        }
    };
    vec![
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": id}}),
    ]
}

fn completions(id: &str, next: Move) -> Vec<Value> {
    let (delta, reason) = match next {
        Move::Say(text) => (json!({"role": "assistant", "content": text}), "stop"),
        Move::Call(name, input) => {
            let function = json!({"name": name, "arguments": input.to_string()});
            let call = json!({"index": 0, "id": id, "type": "function", "function": function});
            (json!({"role": "assistant", "tool_calls": [call]}), "tool_calls")
        }
    };
    let choices = json!([{"index": 0, "delta": delta, "finish_reason": reason}]);
    let chunk = json!({"id": id, "object": "chat.completion.chunk", "created": 0, "model": "mock", "choices": choices});
    vec![chunk, "[DONE]".into()]
}

fn generated_content(_: &str, next: Move) -> Vec<Value> {
    let part = match next {
        Move::Say(text) => json!({"text": text}),
        Move::Call(name, input) => json!({"functionCall": {"name": name, "args": input}}),
    };
    vec![json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]})]
}
