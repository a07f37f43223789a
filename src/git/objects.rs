//! The object store: gix first, then git for what only git can reach (a partial clone's missing
//! objects, a push in quarantine), under a layer of objects that are never written.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Read};

use gix::error::ResultExt;
use gix::objs::{Data, Find, FindHeader, Header, Kind};
use gix::oid;
use itertools::Itertools;

use super::cat_file::CatFile;
use super::{File, Mode, Repo};
use crate::error::{Context, Error, Result};
use crate::model::limits::SizeLimit;
use crate::model::names::ObjectId;
use crate::model::remedy::Help;

/// All the places in which an object is looked for.
pub(super) struct Objects {
    database: gix::Repository,
    in_memory: RefCell<HashMap<ObjectId, (Kind, Vec<u8>)>>,
    /// This process is started by the first object that gix lacks.
    cat_file: RefCell<Option<CatFile>>,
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

    /// Keeps an object in memory only, such as the result of a merge that is made just to be judged.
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
        // A process that fails is not put back, so that the next object gets a new one.
        let mut cat_file = match slot.take() {
            Some(running) => running,
            None => CatFile::start(self.database.git_dir())?,
        };
        let kind = cat_file.read(id, buffer)?;
        *slot = Some(cat_file);
        Ok(kind)
    }
}

impl Find for Objects {
    fn try_find<'a>(&self, id: &oid, buffer: &'a mut Vec<u8>) -> gix::Result<Option<Data<'a>>> {
        let object_hash = id.kind();
        if let Some((kind, bytes)) = self.in_memory.borrow().get(id) {
            bytes.clone_into(buffer);
            return Ok(Some(Data { kind: *kind, object_hash, data: buffer }));
        }
        if let Some(Data { kind, data, .. }) = self.database.try_find(id, buffer)? {
            // The buffer is borrowed anew, since returning `data` would keep it from git below.
            let length = data.len();
            return Ok(Some(Data { kind, object_hash, data: &buffer[..length] }));
        }
        let Some(kind) = self.ask_git(id, buffer).or_error()? else { return Ok(None) };
        Ok(Some(Data { kind, object_hash, data: buffer }))
    }
}

impl FindHeader for Objects {
    fn try_header(&self, id: &oid) -> gix::Result<Option<Header>> {
        if let Some(header) = FindHeader::try_header(&self.database, id)? {
            return Ok(Some(header));
        }
        let mut buffer = Vec::new();
        let found = self.try_find(id, &mut buffer)?;
        Ok(found.map(|object| Header { kind: object.kind, size: object.data.len() as u64 }))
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
        let Some(Data { kind, data, .. }) = found else { return Err(missing(id)) };
        let length = data.len();
        buffer.truncate(length);
        Ok((kind, buffer))
    }

    pub(super) fn object_of_kind(&self, id: ObjectId, expected: Kind) -> Result<Vec<u8>> {
        match self.object(id)? {
            (kind, bytes) if kind == expected => Ok(bytes),
            (kind, _) => Err(Error::cannot_run(format!("{id} is a {kind}, not a {expected}"))),
        }
    }

    pub(crate) fn blob(&self, id: ObjectId) -> Result<Vec<u8>> {
        self.object_of_kind(id, Kind::Blob)
    }

    pub(crate) fn read_limited(&self, path: &str, id: ObjectId, limit: SizeLimit) -> Result<Vec<u8>> {
        limit.check(path, self.size(id)?)?;
        self.blob(id)
    }

    /// Returns `None` for a link, a submodule or no file at all.
    pub fn read_regular(&self, path: &str, file: Option<File>, limit: SizeLimit) -> Result<Option<Vec<u8>>> {
        match file {
            Some(file) if file.is_regular() => Ok(Some(self.read_limited(path, file.id, limit)?)),
            _ => Ok(None),
        }
    }

    pub fn size(&self, id: ObjectId) -> Result<u64> {
        let header = self.objects.try_header(&id).could_not(format_args!("read the object {id}"));
        header.map_err(|error| error.help(Help::CheckObjects))?.map(|header| header.size).ok_or_else(|| missing(id))
    }

    /// A commit that can't be read is of no more use than a missing one, so it counts as missing.
    pub(crate) fn has_commit(&self, id: ObjectId) -> bool {
        if id.kind() != self.inner.object_hash() {
            return false;
        }
        matches!(self.objects.try_header(&id), Ok(Some(Header { kind: Kind::Commit, .. })))
    }

    pub(crate) fn is_partial(&self) -> bool {
        self.config("extensions.partialClone").is_some()
            || self.remotes().iter().any(|remote| self.config_flag(&format!("remote.{remote}.promisor")))
    }

    /// Fetches whichever of these files a partial clone lacks, in one request. Reading them would
    /// fetch each by itself.
    pub(crate) fn fetch_missing(&self, files: impl IntoIterator<Item = File>) -> Result<()> {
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
        git.input(missing).discard_output().run().map_err(|error| error.help(Help::CheckPromisorRemote))
    }

    /// Writes a blob, for a plain file.
    pub(crate) fn store(&self, content: impl AsRef<[u8]>) -> Result<File> {
        Ok(File::plain(self.inner.write_blob(content).could_not("write to the repository")?.detach()))
    }

    /// Keeps recent objects in memory, for a command that reads the same trees and commits many times.
    pub fn cache_objects(&mut self) {
        self.objects.keep_latest(16 << 20);
    }
}
