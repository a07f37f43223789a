//! A running `git cat-file --batch`, which reads the objects that gix can't reach.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Stdio};

use gix::objs::Kind;
use gix::oid;

use super::{Git, process};

const ARGUMENTS: [&str; 3] = ["--no-replace-objects", "cat-file", "--batch"];

pub(super) struct CatFile(Child);

impl CatFile {
    pub(super) fn start(git_dir: &Path) -> io::Result<Self> {
        let mut command = Git::new(git_dir, None, ARGUMENTS).into_command();
        Ok(Self(command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn()?))
    }

    /// Fills `buffer` with the object. Returns `None` only where git says that there is no such object.
    pub(super) fn read(&mut self, id: &oid, buffer: &mut Vec<u8>) -> io::Result<Option<Kind>> {
        let stopped = || io::Error::other("git cat-file stopped without an answer");
        let questions = self.0.stdin.as_mut().ok_or_else(stopped)?;
        questions.write_all(format!("{id}\n").as_bytes())?;
        let mut answer = BufReader::new(self.0.stdout.as_mut().ok_or_else(stopped)?);
        let mut header = String::new();
        answer.read_line(&mut header)?;
        match header.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            [_id, "missing"] => Ok(None),
            [_id, kind, size] => {
                buffer.resize(size.parse().map_err(io::Error::other)?, 0);
                answer.read_exact(buffer)?;
                let mut line_end = [0];
                answer.read_exact(&mut line_end)?;
                let kind = Kind::from_bytes(kind.as_bytes());
                Ok(Some(kind.map_err(|_| io::Error::other("git cat-file named an unknown kind of object"))?))
            }
            _ => Err(stopped()),
        }
    }
}

impl Drop for CatFile {
    fn drop(&mut self) {
        // With its output closed, git can't be left waiting to write. Waiting closes its input, which ends it.
        self.0.stdout = None;
        if let Ok(status) = self.0.wait() {
            process::log_exit("cat-file", status);
        }
    }
}
