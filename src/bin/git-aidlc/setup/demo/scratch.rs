//! A repository in a temporary folder with its own home, where the real commands run.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use git_aidlc::error::{Context, Error, Result};
use git_aidlc::git::disk;
use git_aidlc::model::text;

use super::PROJECT;

const PASSPHRASE: &str = "only-for-the-demo";
const GIT_CONFIG: &str = "[user]\nname = Demo\nemail = demo@example.com\n[maintenance]\nauto = false\n";

/// Who runs a command in the tour.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Actor {
    Agent,
    /// Only the person knows the key's passphrase.
    Person,
    #[strum(serialize = "CI")]
    Ci,
}

pub struct Scratch {
    home: PathBuf,
    binary: PathBuf,
}

impl Scratch {
    pub fn create(home: &Path) -> Result<Self> {
        let scratch = Self { home: home.into(), binary: env::current_exe().could_not("find this program's path")? };
        disk::replace(&home.join(".gitconfig"), GIT_CONFIG.as_bytes())?;
        disk::write_script(&home.join("knows"), &format!("#!/bin/sh\necho {PASSPHRASE}\n"))?;
        disk::write_script(&home.join("guesses"), "#!/bin/sh\necho password\n")?;
        fs_err::create_dir(home.join(PROJECT))?;
        let keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-C", "demo", "-N", PASSPHRASE, "-f", "../key"];
        scratch.run(Actor::Person, &keygen, 0)?;
        Ok(scratch)
    }

    pub fn read(&self, path: &str) -> Result<String> {
        disk::read_text(&self.home.join(PROJECT).join(path))
    }

    pub fn write(&self, path: &str, content: &str) -> Result<()> {
        disk::replace(&self.home.join(PROJECT).join(path), content.as_bytes())
    }

    /// Returns what the command printed. Any exit status but `expected` ends the tour, so it can't show what didn't
    /// happen.
    pub fn run(&self, actor: Actor, argv: &[&str], expected: i32) -> Result<String> {
        let output = self.command(actor, argv).output().could_not(format_args!("start {}", argv.join(" ")));
        let output = output.map_err(|error| error.help("the demo needs git and OpenSSH on PATH"))?;
        require_status(argv, output, expected)
    }

    /// Hands the person's words to the prompt hook, as a coding agent's harness does.
    pub fn say(&self, words: &str) -> Result<()> {
        let argv = ["git", "aidlc", "hook", "prompt"];
        let payload = self.home.join("prompt.json");
        disk::replace(&payload, serde_json::json!({"prompt": words}).to_string().as_bytes())?;
        let input = std::fs::File::open(payload).could_not("read the prompt")?;
        let output = self.command(Actor::Agent, &argv).stdin(input).output().could_not("start the prompt hook")?;
        require_status(&argv, output, 0)?;
        Ok(())
    }

    fn command(&self, actor: Actor, argv: &[&str]) -> Command {
        // `git aidlc` means this very binary, which may not be on PATH yet.
        let (program, arguments) = match argv {
            ["git", "aidlc", rest @ ..] => (self.binary.as_os_str(), rest),
            [program, rest @ ..] => (OsStr::new(program), rest),
            [] => (OsStr::new(""), argv),
        };
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.home.join(PROJECT)).stdin(Stdio::null()).env_clear();
        for name in ["PATH", "SYSTEMROOT", "PROGRAMDATA"] {
            if let Some(value) = env::var_os(name) {
                command.env(name, value);
            }
        }
        command.envs(["HOME", "USERPROFILE", "TMPDIR", "TEMP"].map(|name| (name, &self.home)));
        command.envs([("GIT_CONFIG_NOSYSTEM", "1"), ("SSH_ASKPASS_REQUIRE", "force")]);
        let askpass = match actor {
            Actor::Person => "knows",
            Actor::Agent | Actor::Ci => "guesses",
        };
        command.env("SSH_ASKPASS", self.home.join(askpass));
        command
    }
}

fn require_status(argv: &[&str], output: Output, expected: i32) -> Result<String> {
    let printed = text::decode(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.code() == Some(expected) {
        return Ok(printed);
    }
    let message = format!("`{}` should have exited with {expected} ({}):\n{printed}", argv.join(" "), output.status);
    Err(Error::cannot_run(message).help("check that git is 2.39 or later, and OpenSSH 8.4 or later"))
}
