//! Reads long histories on every core.

use rayon::prelude::*;

use super::Repo;
use crate::error::Result;

/// A batch of this size is enough work to pay for opening the repository again.
const BATCH: usize = 512;

impl Repo {
    /// Calls `read` on each batch of `items`, and returns the results in order. A `Repo` stays on one thread, so
    /// `read` may be given a new one, which lacks the objects that this one holds only in memory.
    pub(crate) fn in_batches<I: Sync, T: Send>(
        &self,
        items: &[I],
        read: impl Fn(&Self, &[I]) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        if items.len() <= BATCH {
            return read(self, items);
        }
        let git_dir = self.git_dir();
        let read_anew = |batch| {
            let mut repo = Self::at(git_dir)?;
            // Only neighbours share objects, and filling a larger cache costs more than it saves.
            repo.objects.keep_latest(1 << 20);
            read(&repo, batch)
        };
        let batches: Vec<_> = items.par_chunks(BATCH).map(read_anew).collect::<Result<_>>()?;
        Ok(batches.into_iter().flatten().collect())
    }
}
