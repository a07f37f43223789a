//! A model on loopback that follows a script, in each API that the clients speak.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::room::http::{self, Request};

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
        let script = Arc::<Mutex<Script>>::default();
        let shared = Arc::clone(&script);
        Self { url: http::serve(move |request| answer(request, &shared, shell_tool)), script }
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

fn answer(request: Request, script: &Mutex<Script>, shell_tool: &str) -> String {
    let Some(api) = api(&request.path) else { return http::reply(404, &[], "") };
    let (id, next) = script.lock().unwrap().reply(request.body, shell_tool);
    http::reply(200, &["Content-Type: text/event-stream"], api(&id, next).iter().map(server_sent).collect::<String>())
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
