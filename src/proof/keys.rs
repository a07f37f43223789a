//! An approval key on this machine. Its secret half is only ever touched by `ssh-keygen`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use fs_err as fs;
use ssh_key::{PrivateKey, PublicKey};

use super::signature;
use crate::error::{Context, Error, Result};
use crate::git::{Repo, disk};
use crate::model::approvers::NAMESPACE;
use crate::model::remedy::Help;
use crate::model::text;

/// The git setting that holds this clone's default key.
pub const DEFAULT_KEY: &str = "aidlc.key";

/// Whether `ssh-keygen` may talk to the person, as it must to ask for a touch. Only a front end knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyPrompts {
    /// It shares this process's standard input and standard error.
    Shown,
    /// It gets no input, and what it says is only read for the cause of a failure.
    Hidden,
}

/// A key that someone may sign with.
pub struct Key {
    /// The private key, or a public one whose secret half is in an agent.
    pub path: PathBuf,
    /// Its public half, which the approvers list.
    pub public: PublicKey,
}

impl Key {
    /// Reads a private key, or a public one. Neither needs the passphrase.
    pub fn load(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path).could_not("find the key")?;
        let content = fs::read(&path).map_err(|error| Error::from(error).help(Help::NameOrMakeKey))?;
        let Some(public) = public_half(&path, &content) else {
            let error = Error::refused(format!("{} is not an SSH key", path.display()));
            return Err(error.help("pass an OpenSSH key, or its .pub file"));
        };
        Ok(Self { path, public })
    }

    /// Where `keys add` makes a key.
    pub fn dedicated_path() -> Option<PathBuf> {
        Some(std::env::home_dir()?.join(".ssh").join("git-aidlc_ed25519"))
    }

    /// The key that `keys add` enrolled in this clone, else the one that it made in another.
    pub fn default_path(repo: &Repo) -> Option<PathBuf> {
        match repo.config(DEFAULT_KEY) {
            Some(enrolled) => Some(enrolled.into()),
            None => Self::dedicated_path().filter(|path| path.exists()),
        }
    }

    /// The key that was named, else this clone's default.
    pub fn choose(repo: &Repo, named: Option<&Path>) -> Result<Self> {
        if let Some(path) = named {
            return Self::load(path);
        }
        match Self::default_path(repo) {
            Some(path) => Self::load(&path),
            None => Err(Error::refused("this clone has no approval key").help(Help::MakeOrNameKey)),
        }
    }

    /// Makes a key at `path`; `ssh-keygen` asks for its passphrase.
    pub fn generate(path: &Path, comment: &str, prompts: KeyPrompts) -> Result<Self> {
        disk::make_parent(path)?;
        let mut keygen = Command::new("ssh-keygen");
        keygen.args(["-q", "-t", "ed25519", "-C", comment, "-f"]).arg(path);
        run(&mut keygen, prompts).map_err(|why| Error::refused(format!("no key was made: {why}")))?;
        let key = Self::load(path)?;
        if key.unprotected_copy().is_some() {
            disk::remove(path)?;
            disk::remove(&path.with_added_extension("pub"))?;
            let error = Error::refused("an approval key needs a passphrase, so none was kept");
            return Err(error.help(Help::TypePassphrase));
        }
        Ok(key)
    }

    /// Whether it lives in a device, so that its file is only a handle.
    pub fn is_security_key(&self) -> bool {
        signature::is_security_key(self.public.key_data())
    }

    /// Finds a file beside this key or in `~/.ssh` that holds its secret half in the clear, which any
    /// agent could then use. A file or folder that we can't read is as closed to an agent.
    pub fn unprotected_copy(&self) -> Option<PathBuf> {
        if self.is_security_key() {
            return None;
        }
        let own_files = [self.path.clone(), self.path.with_extension("")];
        let mut candidates = own_files.to_vec();
        if let Some(home) = std::env::home_dir()
            && let Ok(files) = disk::entries(&home.join(".ssh"))
        {
            candidates.extend(files);
        }
        for path in candidates {
            let Ok(content) = disk::read_text(&path) else { continue };
            let is_in_the_clear = match PrivateKey::from_openssh(&content) {
                Ok(private) => !private.is_encrypted() && private.public_key().key_data() == self.public.key_data(),
                // The older PEM forms don't show whose they are, so only the key's own files count.
                Err(_) => own_files.contains(&path) && is_unencrypted_pem(&content),
            };
            if is_in_the_clear {
                return Some(path);
            }
        }
        None
    }

    /// Refuses a key that has an [unprotected copy](Self::unprotected_copy).
    pub fn require_protected(&self) -> Result<()> {
        let Some(copy) = self.unprotected_copy() else { return Ok(()) };
        let shown = copy.display();
        let error =
            Error::refused(format!("{shown} has no passphrase, so any agent on this machine could approve with it"));
        Err(error.help(Help::ProtectKey(copy)))
    }

    /// Whether its secret half is in an agent, or with someone else.
    pub fn is_public_only(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "pub")
    }

    /// Signs `message`, and gives the signature in the form that an event stores.
    pub fn sign(&self, repo: &Repo, message: &str, prompts: KeyPrompts) -> Result<String> {
        // The repository's own setting is the agent's to write, so only the user's counts.
        let users_program = repo.global_path("gpg.ssh.program")?;
        let folder = tempfile::tempdir().could_not("make a temporary folder")?;
        // The name has no extension, since some signers replace it rather than add to it.
        let file = folder.path().join("approval");
        fs::write(&file, message)?;

        let mut signer = Command::new(users_program.as_deref().unwrap_or("ssh-keygen"));
        // It would name our temporary file, but a security key must be able to ask for its touch.
        if users_program.is_none() && !self.is_security_key() {
            signer.arg("-q");
        }
        signer.args(["-Y", "sign", "-n", NAMESPACE, "-f"]).arg(&self.path).arg(&file);
        run(&mut signer, prompts).map_err(|why| self.nothing_signed(&why))?;

        if let Ok(armor) = fs::read(file.with_extension("sig"))
            && let Some(signature) = signature::from_armor(&armor)
        {
            return Ok(signature);
        }
        Err(self.nothing_signed("the signer wrote no signature"))
    }

    fn nothing_signed(&self, why: &str) -> Error {
        Error::refused(format!("nothing was signed with {}: {why}", self.path.display()))
            .help("the key's owner runs this in their own terminal and gives the passphrase")
    }
}

/// A private key in OpenSSH's form holds its public half in the clear. One in an older form has it in
/// a file beside it.
fn public_half(path: &Path, content: &[u8]) -> Option<PublicKey> {
    let parse_public = |content: &[u8]| PublicKey::from_openssh(text::decode(content).trim()).ok();
    if let Ok(private) = PrivateKey::from_openssh(content) {
        return Some(private.public_key().clone());
    }
    if let Some(public) = parse_public(content) {
        return Some(public);
    }
    let beside = fs::read(path.with_added_extension("pub")).ok()?;
    parse_public(&beside)
}

fn is_unencrypted_pem(content: &str) -> bool {
    content.contains("PRIVATE KEY-----") && !content.contains("ENCRYPTED")
}

/// Runs `ssh-keygen`, or the program in its place. The error is the cause of its failure, in a few words.
fn run(command: &mut Command, prompts: KeyPrompts) -> Result<(), String> {
    match prompts {
        KeyPrompts::Shown => command.stdin(Stdio::inherit()).stderr(Stdio::inherit()),
        KeyPrompts::Hidden => command.stdin(Stdio::null()).stderr(Stdio::piped()),
    };
    let output = match command.output() {
        Ok(output) => output,
        Err(error) => {
            return Err(format!("{} could not start ({error}); install OpenSSH", command.get_program().display()));
        }
    };
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    match said.lines().map(str::trim).rfind(|line| !line.is_empty()) {
        Some(last_line) => Err(last_line.to_owned()),
        None => Err(output.status.to_string()),
    }
}
