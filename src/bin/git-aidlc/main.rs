//! The command line of git-aidlc. It parses, calls the library's operations, and shows what they return.

mod agents;
mod cli;
mod screens;
mod setup;

fn main() -> std::process::ExitCode {
    cli::main()
}
