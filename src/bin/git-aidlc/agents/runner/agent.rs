//! One call of a headless agent: a fresh process, with a time limit, that stops when we are told to.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use git_aidlc::error::{Context, Error, Result};
use git_aidlc::git::{disk, shell};
use git_aidlc::model::text;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::agents::harness::turn::UNATTENDED;

const POLL: Duration = Duration::from_millis(20);
/// Only this much of the end of an agent's output is read.
const REPLY_BYTES: u64 = 16 << 10;
/// sh and cmd exit with one of these when they can't run the program.
const NOT_RUNNABLE: [i32; 3] = [126, 127, 9009];

/// The user's shell command for a coding agent, which reads its prompt on standard input.
pub struct Agent {
    command: String,
    timeout: Duration,
    interrupted: Arc<AtomicBool>,
}

/// How a call of the agent ended. A failed call is not an error of the run, since it can be tried again.
pub enum CallResult {
    /// The agent succeeded, and this is the end of what it printed.
    Replied(String),
    /// The agent failed or timed out, as this sentence says.
    Failed(String),
}

impl Agent {
    /// From here on, Ctrl-C ends the agent and then the run, in order.
    pub fn new(command: String, timeout: Duration) -> Result<Self> {
        let interrupted = Arc::default();
        for signal in [
            SIGINT,
            SIGTERM,
            #[cfg(unix)]
            signal_hook::consts::SIGHUP,
        ] {
            signal_hook::flag::register(signal, Arc::clone(&interrupted)).could_not("listen for Ctrl-C")?;
        }
        Ok(Self { command, timeout, interrupted })
    }

    pub fn require_uninterrupted(&self) -> Result<()> {
        if !self.interrupted.load(Ordering::Relaxed) {
            return Ok(());
        }
        Err(Error::cannot_run("the run was interrupted").help("the same command goes on where it stopped"))
    }

    /// Keeps the prompt and the output beside each other, in files named after `log`.
    pub fn call(&self, root: &Path, log: &Path, prompt: &str, variables: &[(&str, String)]) -> Result<CallResult> {
        let files = CallFiles::named_after(log);
        disk::replace(&files.prompt, prompt.as_bytes())?;
        let child = self.spawn(root, &files, variables).could_not("start the agent")?;
        let status = self.wait(child).could_not("wait for the agent")?;
        self.require_uninterrupted()?;
        let Some(status) = status else {
            return Ok(CallResult::Failed(format!("the agent timed out after {}s", self.timeout.as_secs())));
        };
        let output = read_ending(&files.output).could_not("read the agent's output")?;
        if status.success() {
            return Ok(CallResult::Replied(output));
        }
        let errors = read_ending(&files.errors).could_not("read the agent's output")?;
        let printed = output + &errors;
        let last_line = printed.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        let complaint = text::shortened(last_line, 300);
        if status.code().is_some_and(|code| NOT_RUNNABLE.contains(&code)) {
            let error = Error::cannot_run(format!("could not run `{}`: {complaint}", self.command));
            return Err(error.help("give --agent a command that works in a shell here, such as \"claude -p\""));
        }
        Ok(CallResult::Failed(format!("the agent failed ({status}) {complaint}")))
    }

    fn spawn(&self, root: &Path, files: &CallFiles, variables: &[(&str, String)]) -> io::Result<Child> {
        let mut command = shell::command(&self.command);
        command
            .current_dir(root)
            .envs(variables.iter().cloned())
            .env(UNATTENDED, "1")
            .env("AIDLC_PROMPT_FILE", &files.prompt)
            .stdin(File::open(&files.prompt)?)
            .stdout(File::create(&files.output)?)
            .stderr(File::create(&files.errors)?);
        // A process group of its own lets `stop` reach everything that the agent starts.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn()
    }

    /// Returns `None` if the agent had to be stopped, because time ran out or the run was interrupted.
    fn wait(&self, mut child: Child) -> io::Result<Option<ExitStatus>> {
        let start = Instant::now();
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(Some(status));
            }
            if start.elapsed() >= self.timeout || self.interrupted.load(Ordering::Relaxed) {
                stop(&mut child)?;
                return Ok(None);
            }
            sleep(POLL);
        }
    }
}

/// The files that serve as the standard streams of one call, and stay behind as its log.
struct CallFiles {
    prompt: PathBuf,
    output: PathBuf,
    errors: PathBuf,
}

impl CallFiles {
    fn named_after(log: &Path) -> Self {
        Self {
            prompt: log.with_added_extension("prompt.md"),
            output: log.with_added_extension("out"),
            errors: log.with_added_extension("err"),
        }
    }
}

/// Ends the agent and everything that it started, which would otherwise go on editing.
#[cfg(unix)]
fn stop(child: &mut Child) -> io::Result<()> {
    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

    const GRACE: Duration = Duration::from_secs(5);
    let group = Pid::from_child(child);
    // A group that has ended meanwhile can't be signalled, which is as good.
    let _ = kill_process_group(group, Signal::TERM);
    let start = Instant::now();
    while (child.try_wait()?.is_none() || test_kill_process_group(group).is_ok()) && start.elapsed() < GRACE {
        sleep(POLL);
    }
    let _ = kill_process_group(group, Signal::KILL);
    child.wait()?;
    Ok(())
}

#[cfg(not(unix))]
fn stop(child: &mut Child) -> io::Result<()> {
    shell::command(&format!("taskkill /T /F /PID {}", child.id())).output()?;
    child.wait()?;
    Ok(())
}

/// Reads the end of a file of output, without its terminal colours.
fn read_ending(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(fs::metadata(path)?.len().saturating_sub(REPLY_BYTES)))?;
    file.take(REPLY_BYTES).read_to_end(&mut bytes)?;
    Ok(anstream::adapter::strip_str(&text::decode(&bytes)).to_string())
}
