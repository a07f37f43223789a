//! The object store: gix first, then git for what only git can reach (a partial clone's missing
//! objects, a push in quarantine), under a layer of objects that are never written.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use gix::error::ResultExt;
use gix::objs::{Data, Find, FindHeader, Header, Kind};
use gix::oid;
use itertools::Itertools;

use super::{File, Git, Mode, Repo};
use crate::error::{Context, Error, Result};
use crate::model::limits::SizeLimit;
use crate::model::names::ObjectId;
use crate::model::remedy::Help;

pub(super) struct Objects {
    database: gix::Repository,
    in_memory: RefCell<HashMap<ObjectId, (Kind, Vec<u8>)>>,
    cat_file: RefCell<Option<Child>>,
}

impl Objects {
    pub(super) fn new(repo: &gix::Repository) -> Self {
        let mut database = repo.clone();
        // Without it, every version of an audit file is built again from the start of its delta chain.
        database.objects.set_pack_cache(|| Box::new(gix::odb::pack::cache::lru::StaticLinkedList::<64>::new(32 << 20)));
        Self { database, in_memory: RefCell::default(), cat_file: RefCell::default() }
    }

    pub(super) fn keep_latest(&mut self, bytes: usize) {
        self.database.object_cache_size(bytes);
    }

    /// For the results of merges that only a verdict needs.
    pub(super) fn remember(&self, kind: Kind, bytes: &[u8]) -> gix::Result<ObjectId> {
        let id = gix::objs::compute_hash(self.database.object_hash(), kind, bytes).or_error()?;
        self.in_memory.borrow_mut().insert(id, (kind, bytes.to_vec()));
        Ok(id)
    }

    pub(super) fn is_imagined(&self, id: ObjectId) -> bool {
        self.in_memory.borrow().contains_key(&id)
    }

    /// Whether the object can be read without asking git.
    pub(super) fn is_at_hand(&self, id: ObjectId) -> bool {
        self.is_imagined(id) || self.database.has_object(id)
    }

    fn ask_git(&self, id: &oid, buffer: &mut Vec<u8>) -> io::Result<Option<Kind>> {
        let mut slot = self.cat_file.borrow_mut();
        let child = match &mut *slot {
            Some(child) => child,
            None => {
                let git = Git::new(self.database.git_dir(), None, ["--no-replace-objects", "cat-file", "--batch"]);
                slot.insert(
                    git.into_command().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?,
                )
            }
        };
        let (Some(stdin), Some(stdout)) = (&mut child.stdin, &mut child.stdout) else { return Ok(None) };
        stdin.write_all(format!("{id}\n").as_bytes())?;
        let mut answer = BufReader::new(stdout);
        let mut header = String::new();
        answer.read_line(&mut header)?;
        let [_, kind, size] = header.split_ascii_whitespace().collect::<Vec<_>>()[..] else { return Ok(None) };
        buffer.resize(size.parse().map_err(io::Error::other)?, 0);
        answer.read_exact(buffer)?;
        answer.read_exact(&mut [0])?;
        Ok(Kind::from_bytes(kind.as_bytes()).ok())
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.cat_file.get_mut().iter_mut().for_each(|child| drop(child.wait()));
    }
}

impl Find for Objects {
    fn try_find<'a>(&self, id: &oid, buffer: &'a mut Vec<u8>) -> gix::Result<Option<Data<'a>>> {
        let remembered = self.in_memory.borrow().get(id).map(|(kind, bytes)| {
            bytes.clone_into(buffer);
            *kind
        });
        let (kind, length) = match remembered {
            Some(kind) => (Some(kind), buffer.len()),
            None => match self.database.try_find(id, buffer)?.map(|found| (found.kind, found.data.len())) {
                Some((kind, length)) => (Some(kind), length),
                None => (self.ask_git(id, buffer).or_error()?, buffer.len()),
            },
        };
        Ok(kind.map(|kind| Data { kind, object_hash: id.kind(), data: &buffer[..length] }))
    }
}

impl FindHeader for Objects {
    fn try_header(&self, id: &oid) -> gix::Result<Option<Header>> {
        match FindHeader::try_header(&self.database, id)? {
            Some(header) => Ok(Some(header)),
            None => Ok(self
                .try_find(id, &mut Vec::new())?
                .map(|found| Header { kind: found.kind, size: found.data.len() as u64 })),
        }
    }
}

impl gix::objs::Write for Objects {
    fn write_stream(&self, kind: Kind, _size: u64, from: &mut dyn Read) -> gix::Result<ObjectId> {
        let mut bytes = Vec::new();
        from.read_to_end(&mut bytes).or_error()?;
        self.remember(kind, &bytes)
    }

    fn write_buf_with_known_id(&self, kind: Kind, from: &[u8], _id: ObjectId) -> gix::Result<ObjectId> {
        self.remember(kind, from)
    }

    fn write_stream_with_known_id(
        &self,
        kind: Kind,
        size: u64,
        from: &mut dyn Read,
        _id: ObjectId,
    ) -> gix::Result<ObjectId> {
        self.write_stream(kind, size, from)
    }
}

fn missing(id: ObjectId) -> Error {
    Error::cannot_run(format!("the object {id} is missing from this clone")).help(Help::CheckObjects)
}

impl Repo {
    pub(super) fn object(&self, id: ObjectId) -> Result<(Kind, Vec<u8>)> {
        let mut buffer = Vec::new();
        let found = self.objects.try_find(&id, &mut buffer).could_not(format_args!("read the object {id}"));
        let found = found.map_err(|error| error.help(Help::CheckObjects))?;
        let (kind, length) = found.map(|found| (found.kind, found.data.len())).ok_or_else(|| missing(id))?;
        buffer.truncate(length);
        Ok((kind, buffer))
    }

    pub(super) fn object_of_kind(&self, id: ObjectId, expected: Kind) -> Result<Vec<u8>> {
        match self.object(id)? {
            (kind, bytes) if kind == expected => Ok(bytes),
            (kind, _) => Err(Error::cannot_run(format!("{id} is a {kind}, not a {expected}"))),
        }
    }

    pub fn blob(&self, id: ObjectId) -> Result<Vec<u8>> {
        self.object_of_kind(id, Kind::Blob)
    }

    pub fn read_limited(&self, path: &str, id: ObjectId, limit: SizeLimit) -> Result<Vec<u8>> {
        limit.check(path, self.size(id)?)?;
        self.blob(id)
    }

    /// Nothing for a link, a submodule or no file at all.
    pub fn read_regular(&self, path: &str, file: Option<File>, limit: SizeLimit) -> Result<Option<Vec<u8>>> {
        file.filter(File::is_regular).map(|file| self.read_limited(path, file.id, limit)).transpose()
    }

    pub fn size(&self, id: ObjectId) -> Result<u64> {
        let header = self.objects.try_header(&id).could_not(format_args!("read the object {id}"));
        header.map_err(|error| error.help(Help::CheckObjects))?.map(|header| header.size).ok_or_else(|| missing(id))
    }

    pub fn has_commit(&self, id: ObjectId) -> bool {
        id.kind() == self.inner.object_hash()
            && self.objects.try_header(&id).is_ok_and(|found| found.is_some_and(|header| header.kind == Kind::Commit))
    }

    pub fn is_partial(&self) -> bool {
        self.config("extensions.partialClone").is_some()
            || self.remotes().iter().any(|remote| self.config_flag(&format!("remote.{remote}.promisor")))
    }

    /// Fetches whichever of these files a partial clone lacks, in one request. Reading them would
    /// fetch each by itself.
    pub fn fetch_missing(&self, files: impl IntoIterator<Item = File>) -> Result<()> {
        if !self.is_partial() {
            return Ok(());
        }
        let blobs = files.into_iter().filter(|file| file.mode != Mode::Commit).map(|file| file.id).unique();
        let missing: String = blobs.filter(|id| !self.objects.is_at_hand(*id)).map(|id| format!("{id}\n")).collect();
        if missing.is_empty() {
            return Ok(());
        }
        // To pack objects, git first fetches all that are missing, from whichever remotes promise them
        // and as the user's settings allow. The pack itself is of no use.
        let git = self.git(["--no-replace-objects", "pack-objects", "--quiet", "--stdout", "--window=0"]);
        let fetched = git.input(missing).stdout(Stdio::null()).run();
        fetched.map(drop).map_err(|error| error.help(Help::CheckPromisorRemote))
    }

    /// Writes a blob, for a plain file.
    pub fn store(&self, content: impl AsRef<[u8]>) -> Result<File> {
        Ok(File::plain(self.inner.write_blob(content).could_not("write to the repository")?.detach()))
    }

    /// For commands that read the same trees and commits many times.
    pub fn cache_objects(&mut self) {
        self.objects.keep_latest(16 << 20);
    }
}
