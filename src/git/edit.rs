//! Making one tree from another.

use gix::objs::TreeRef;
use gix::objs::tree::Editor;

use super::{File, Repo};
use crate::error::{Context, Result};
use crate::model::names::ObjectId;

/// A path's new content, or its removal.
pub type Edit = (String, Option<File>);

impl Repo {
    fn edited(&self, tree: ObjectId, edits: &[Edit]) -> Result<Editor<'_>> {
        let bytes = self.tree_bytes(Some(tree))?;
        let root = TreeRef::from_bytes(&bytes, tree.kind()).could_not("read a tree")?.into();
        let mut editor = Editor::new(root, &self.objects, tree.kind());
        for (path, file) in edits {
            let edited = match file {
                Some(file) => editor.upsert(path.split('/'), file.mode, file.id),
                None => editor.remove(path.split('/')),
            };
            edited.could_not(format_args!("put {path} in a tree"))?;
        }
        Ok(editor)
    }

    pub(crate) fn write_tree(&self, tree: ObjectId, edits: &[Edit]) -> Result<ObjectId> {
        let written = self.edited(tree, edits)?.write(|tree| self.inner.write_object(tree).map(|id| id.detach()));
        written.could_not("write to the repository")
    }

    /// The tree that [`Repo::write_tree`] would write, known to this process only.
    pub(crate) fn imagine_tree(&self, tree: ObjectId, edits: &[Edit]) -> Result<ObjectId> {
        let mut editor = self.edited(tree, edits)?;
        editor.write(|tree| gix::objs::Write::write(&self.objects, tree)).could_not("build a tree")
    }
}
