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

pub struct Key {
    /// The private key, or a public one whose secret half is in an agent.
    pub path: PathBuf,
    pub public: PublicKey,
}

impl Key {
    pub fn load(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path).could_not("find the key")?;
        let public_at = |path: &Path| PublicKey::from_openssh(text::decode(&fs::read(path).ok()?).trim()).ok();
        let content = fs::read(&path).map_err(|error| Error::from(error).help(Help::NameOrMakeKey))?;
        let embedded = PrivateKey::from_openssh(content).ok().map(|private| private.public_key().clone());
        let public = embedded.or_else(|| public_at(&path)).or_else(|| public_at(&path.with_added_extension("pub")));
        let public = public.ok_or_else(|| {
            Error::refused(format!("{} is not an SSH key", path.display()))
                .help("pass an OpenSSH key, or its .pub file")
        })?;
        Ok(Self { path, public })
    }

    /// Where `keys add` makes a key.
    pub fn dedicated_path() -> Option<PathBuf> {
        Some(std::env::home_dir()?.join(".ssh").join("git-aidlc_ed25519"))
    }

    /// The key that `keys add` enrolled in this clone, else the one that it made in another.
    pub fn default_path(repo: &Repo) -> Option<PathBuf> {
        repo.config(DEFAULT_KEY).map(PathBuf::from).or_else(|| Self::dedicated_path().filter(|path| path.exists()))
    }

    /// The key that was named, else this clone's default.
    pub fn choose(repo: &Repo, named: Option<&Path>) -> Result<Self> {
        let path = named.map(Path::to_owned).or_else(|| Self::default_path(repo));
        Self::load(&path.ok_or_else(|| Error::refused("this clone has no approval key").help(Help::MakeOrNameKey))?)
    }

    /// Makes a key at `path`; `ssh-keygen` asks for its passphrase.
    pub fn generate(path: &Path, comment: &str, prompts: KeyPrompts) -> Result<Self> {
        disk::make_parent(path)?;
        let mut keygen = Command::new("ssh-keygen");
        run(keygen.args(["-q", "-t", "ed25519", "-C", comment, "-f"]).arg(path), prompts)
            .map_err(|why| Error::refused(format!("no key was made: {why}")))?;
        let key = Self::load(path)?;
        if key.unprotected_copy().is_some() {
            [path.to_owned(), path.with_added_extension("pub")].iter().try_for_each(|file| disk::remove(file))?;
            return Err(
                Error::refused("an approval key needs a passphrase, so none was kept").help(Help::TypePassphrase)
            );
        }
        Ok(key)
    }

    /// A file beside this key or in `~/.ssh` that holds its secret half in the clear, which any
    /// agent could then use. A security key's file is only a handle.
    pub fn unprotected_copy(&self) -> Option<PathBuf> {
        let home = std::env::home_dir().map(|home| home.join(".ssh"));
        let in_home = home.and_then(|folder| disk::entries(&folder).ok()).unwrap_or_default();
        let beside = [self.path.clone(), self.path.with_extension("")];
        let is_in_the_clear = |path: &PathBuf| {
            let Ok(content) = disk::read_text(path) else { return false };
            match PrivateKey::from_openssh(&content) {
                Ok(private) => !private.is_encrypted() && private.public_key().key_data() == self.public.key_data(),
                // The older PEM forms don't show whose they are.
                Err(_) => {
                    beside.contains(path) && content.contains("PRIVATE KEY-----") && !content.contains("ENCRYPTED")
                }
            }
        };
        beside
            .iter()
            .cloned()
            .chain(in_home)
            .find(is_in_the_clear)
            .filter(|_| !signature::is_security_key(self.public.key_data()))
    }

    pub fn require_protected(&self) -> Result<()> {
        let Some(copy) = self.unprotected_copy() else { return Ok(()) };
        let shown = copy.display();
        let error =
            Error::refused(format!("{shown} has no passphrase, so any agent on this machine could approve with it"));
        Err(error.help(Help::ProtectKey(copy)))
    }

    /// Its secret half is in an agent, or with someone else.
    pub fn is_public_only(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "pub")
    }

    /// The signature in the form that an event stores.
    pub fn sign(&self, repo: &Repo, message: &str, prompts: KeyPrompts) -> Result<String> {
        // The repository's own setting is the agent's to write.
        let program = repo.global_path("gpg.ssh.program")?;
        let folder = tempfile::tempdir().could_not("make a temporary folder")?;
        // Without an extension, since some signers replace it rather than add to it.
        let file = folder.path().join("approval");
        fs::write(&file, message)?;
        let mut signer = Command::new(program.as_deref().unwrap_or("ssh-keygen"));
        // Quiet, since it would name our temporary file; but a security key must be able to ask for its touch.
        signer.args((program.is_none() && !signature::is_security_key(self.public.key_data())).then_some("-q"));
        let failed = |why: String| {
            let error = Error::refused(format!("nothing was signed with {}: {why}", self.path.display()));
            error.help("the key's owner runs this in their own terminal and gives the passphrase")
        };
        run(signer.args(["-Y", "sign", "-n", NAMESPACE, "-f"]).arg(&self.path).arg(&file), prompts).map_err(failed)?;
        let armor = fs::read(file.with_extension("sig")).ok();
        armor
            .and_then(|armor| signature::from_armor(&armor))
            .ok_or_else(|| failed("the signer wrote no signature".into()))
    }
}

fn run(command: &mut Command, prompts: KeyPrompts) -> Result<(), String> {
    let is_attended = prompts == KeyPrompts::Shown;
    let stream = |otherwise: fn() -> Stdio| if is_attended { Stdio::inherit() } else { otherwise() };
    let output = command.stdin(stream(Stdio::null)).stderr(stream(Stdio::piped)).output();
    let output = output
        .map_err(|error| format!("{} could not start ({error}); install OpenSSH", command.get_program().display()))?;
    let said = String::from_utf8_lossy(&output.stderr);
    let cause = said
        .lines()
        .map(str::trim)
        .rfind(|line| !line.is_empty())
        .map_or_else(|| output.status.to_string(), str::to_owned);
    if output.status.success() { Ok(()) } else { Err(cause) }
}
