//! A web server on loopback, for the mocks of forges and models.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

pub struct Request {
    /// Without the query.
    pub path: String,
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: String,
}

/// Answers each request with what `respond` makes of it, until the tests end. Returns the server's URL.
pub fn serve(respond: impl Fn(Request) -> String + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, respond) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(respond));
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let respond = Arc::clone(&respond);
            thread::spawn(move || stream.write_all(respond(read(&stream)?).as_bytes()));
        }
    });
    url
}

pub fn reply(status: u16, headers: &[&str], body: impl ToString) -> String {
    let (headers, body) = (headers.iter().map(|header| format!("{header}\r\n")).collect::<String>(), body.to_string());
    format!("HTTP/1.1 {status} -\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

fn read(stream: &TcpStream) -> io::Result<Request> {
    let mut reader = BufReader::new(stream);
    let lines: Vec<String> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = lines.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default().into();
    let head = lines.join("\n").to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    Ok(Request { path, head, body: io::read_to_string(reader.take(length.unwrap_or(0)))? })
}
