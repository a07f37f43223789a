//! GitHub and GitLab, played by a server on loopback that gives their documented replies.

mod api;
mod replies;
mod server;
mod verdicts;
