//! The command line of git-aidlc. It parses, calls the library's operations, and shows what they return.

mod agents;
mod cli;
mod screens;
mod setup;

use std::process::ExitCode;

use tracing::level_filters::LevelFilter;

fn main() -> ExitCode {
    start_logging();
    cli::main()
}

/// The log goes to standard error, since scripts and agents parse the other stream. While it is off
/// nothing listens, and each place that logs costs one comparison.
fn start_logging() {
    let Some(setting) = std::env::var_os("AIDLC_LOG") else { return };
    let level = match setting.to_str() {
        Some("" | "0" | "off") => return,
        Some("trace") => LevelFilter::TRACE,
        _ => LevelFilter::DEBUG,
    };
    let seconds_since_start = tracing_subscriber::fmt::time::uptime();
    tracing_subscriber::fmt().with_max_level(level).with_timer(seconds_since_start).with_writer(std::io::stderr).init();
}
