//! Command lines that users write.

use std::process::Command;

#[cfg(not(windows))]
pub fn command(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
pub fn command(line: &str) -> Command {
    let mut command = Command::new("cmd");
    // cmd doesn't undo the quoting that an ordinary argument gets.
    std::os::windows::process::CommandExt::raw_arg(command.arg("/C"), line);
    command
}
