//! Which entry of a later version of a log is which of an earlier one.

use std::collections::{HashMap, VecDeque};

use itertools::Itertools;

use super::Entry;

/// Bounds the work where thousands of changed entries share a heading: they divide this many comparisons
/// among them, down to [`NEAREST`] each.
const COMPARISONS: usize = 50_000;
const NEAREST: usize = 16;

/// For each old entry, the index of the new one that keeps all of it.
pub fn survivors(old: &[Entry], new: &[Entry]) -> Vec<Option<usize>> {
    let mut unclaimed: HashMap<&[&str], VecDeque<usize>> = HashMap::new();
    for (index, entry) in new.iter().enumerate() {
        unclaimed.entry(&entry.content).or_default().push_back(index);
    }
    let mut found: Vec<_> = old.iter().map(|entry| unclaimed.get_mut(&entry.content[..])?.pop_front()).collect();
    let mut by_heading: HashMap<&str, Namesakes> = HashMap::new();
    for index in others(&found, new.len()) {
        by_heading.entry(new[index].content[0]).or_default().free.push_back(index);
    }
    let fits = |earlier: usize, later: usize| new[later].grew_from(&old[earlier]);
    let changed: Vec<_> = found.iter().positions(Option::is_none).collect();
    let reach = (COMPARISONS / changed.len().max(1)).max(NEAREST);
    for index in changed {
        let Some(namesakes) = by_heading.get_mut(old[index].content[0]) else { continue };
        let grown = namesakes.pair(index, &fits, reach, &mut Vec::new());
        namesakes.pairs.extend(grown.map(|grown| (index, grown)));
    }
    for (earlier, later) in by_heading.into_values().flat_map(|namesakes| namesakes.pairs) {
        found[earlier] = Some(later);
    }
    found
}

/// The indices below `count` that are no survivor's.
pub fn others(survivors: &[Option<usize>], count: usize) -> impl Iterator<Item = usize> + use<> {
    let mut is_other = vec![true; count];
    survivors.iter().flatten().for_each(|&index| is_other[index] = false);
    (0..count).filter(move |&index| is_other[index])
}

/// The new entries under one heading that are no old entry's exact copy.
#[derive(Default)]
struct Namesakes {
    free: VecDeque<usize>,
    /// Each as (old, new).
    pairs: Vec<(usize, usize)>,
}

impl Namesakes {
    /// Finds a new entry that `fits` the old one. A short entry may have taken the only one that fits a longer,
    /// so earlier pairs are asked to make way, each once.
    fn pair(
        &mut self,
        old: usize,
        fits: &impl Fn(usize, usize) -> bool,
        reach: usize,
        asked: &mut Vec<usize>,
    ) -> Option<usize> {
        if let Some(position) = self.free.iter().take(reach).position(|&new| fits(old, new)) {
            return self.free.remove(position);
        }
        for index in (0..self.pairs.len()).rev().take(NEAREST) {
            let (holder, new) = self.pairs[index];
            if !asked.contains(&index) && fits(old, new) {
                asked.push(index);
                if let Some(other) = self.pair(holder, fits, reach, asked) {
                    self.pairs[index].1 = other;
                    return Some(new);
                }
            }
        }
        None
    }
}

impl Entry<'_> {
    /// Whether `self` is `earlier` with lines added.
    fn grew_from(&self, earlier: &Entry) -> bool {
        let mut lines = self.content.iter();
        earlier.content.iter().all(|wanted| lines.any(|line| line == wanted))
    }
}
