//! One call of a headless agent: a fresh process, with a time limit, that stops when we are told to.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::error::{Context, Error, Result};
use crate::harness::turn::UNATTENDED;
use crate::{disk, shell, text};

const POLL: Duration = Duration::from_millis(20);
/// How much of the end of an agent's output is read.
const REPLY_BYTES: u64 = 16 << 10;
/// What sh and cmd exit with when they can't run the program.
const NOT_RUNNABLE: [i32; 3] = [126, 127, 9009];

pub struct Agent {
    command: String,
    timeout: Duration,
    interrupted: Arc<AtomicBool>,
}

/// The end of what the agent printed, or why the call failed.
pub type Outcome = std::result::Result<String, String>;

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
    pub fn call(&self, root: &Path, log: &Path, prompt: &str, variables: &[(&str, String)]) -> Result<Outcome> {
        let [input, output, errors] = ["prompt.md", "out", "err"].map(|ending| log.with_added_extension(ending));
        disk::replace(&input, prompt.as_bytes())?;
        let mut command = shell::command(&self.command);
        command.current_dir(root).envs(variables.iter().cloned()).env(UNATTENDED, "1").env("AIDLC_PROMPT_FILE", &input);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut spawn =
            || command.stdin(File::open(&input)?).stdout(File::create(&output)?).stderr(File::create(&errors)?).spawn();
        let status = self.wait(spawn().could_not("start the agent")?).could_not("wait for the agent")?;
        self.require_uninterrupted()?;
        let read = |path| ending(path).could_not("read the agent's output");
        let Some(status) = status else {
            return Ok(Err(format!("the agent timed out after {}s", self.timeout.as_secs())));
        };
        if status.success() {
            return read(&output).map(Ok);
        }
        let said = read(&output)? + &read(&errors)?;
        let complaint = text::shortened(said.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default(), 300);
        if status.code().is_some_and(|code| NOT_RUNNABLE.contains(&code)) {
            let error = Error::cannot_run(format!("could not run `{}`: {complaint}", self.command));
            return Err(error.help("give --agent a command that works in a shell here, such as \"claude -p\""));
        }
        Ok(Err(format!("the agent failed ({status}) {complaint}")))
    }

    /// None where we had to stop it.
    fn wait(&self, mut child: Child) -> io::Result<Option<ExitStatus>> {
        let status = poll(&mut child, self.timeout, || self.interrupted.load(Ordering::Relaxed))?;
        if status.is_none() {
            stop(&mut child)?;
        }
        Ok(status)
    }
}

fn poll(child: &mut Child, limit: Duration, gives_up: impl Fn() -> bool) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    while child.try_wait()?.is_none() && start.elapsed() < limit && !gives_up() {
        sleep(POLL);
    }
    child.try_wait()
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
    child.wait().map(drop)
}

#[cfg(not(unix))]
fn stop(child: &mut Child) -> io::Result<()> {
    shell::command(&format!("taskkill /T /F /PID {}", child.id())).output()?;
    child.wait().map(drop)
}

fn ending(path: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(fs::metadata(path)?.len().saturating_sub(REPLY_BYTES)))?;
    file.take(REPLY_BYTES).read_to_end(&mut bytes)?;
    Ok(anstream::adapter::strip_str(&text::decode(&bytes)).to_string())
}
