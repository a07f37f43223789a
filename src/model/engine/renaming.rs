//! What becomes of the state when an intent's artifacts move to another folder.

use std::sync::Arc;

use super::{Artifacts, State};
use crate::model::names::{Label, paths};

impl State {
    pub(super) fn rename_folder(&mut self, label: &Label) {
        let renamed = Arc::new(self.route.renamed(label));
        let old = std::mem::replace(&mut self.route, renamed);
        for progress in self.progress.values_mut() {
            let shown = progress.gate.as_mut().map(|gate| &mut gate.submission.artifacts);
            for artifacts in [&mut progress.approved, &mut progress.delivered].into_iter().chain(shown) {
                artifacts.follow(&old.root, &self.route.root);
            }
        }
    }
}

impl Artifacts {
    /// Most names are relative to their stage's folder, and move with it. The others are rewritten.
    fn follow(&mut self, old_root: &str, new_root: &str) {
        let old = format!("/{old_root}");
        let new = format!("/{new_root}");
        self.0 = self.0.iter().map(|(name, content)| (paths::moved(name, &old, &new), *content)).collect();
    }
}
