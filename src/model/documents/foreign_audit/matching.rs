//! Which entry of a later version of a log is which of an earlier one.

use std::collections::{HashMap, VecDeque};

use itertools::Itertools;

use super::ForeignEntry;

/// Bounds the work where thousands of changed entries share a heading: they divide this many comparisons
/// among them, down to [`NEAREST`] each.
const COMPARISONS: usize = 50_000;
const NEAREST: usize = 16;

/// Returns, for each old entry, the index of the new one that keeps all of it.
pub fn survivors(old: &[ForeignEntry], new: &[ForeignEntry]) -> Vec<Option<usize>> {
    let mut survivors = exact_copies(old, new);

    let mut by_heading: HashMap<&str, Namesakes> = HashMap::new();
    for index in newcomers(&survivors, new.len()) {
        by_heading.entry(new[index].heading()).or_default().free.push_back(index);
    }
    let changed: Vec<usize> = survivors.iter().positions(Option::is_none).collect();
    let search = GrowthSearch { old, new, reach: (COMPARISONS / changed.len().max(1)).max(NEAREST) };
    for old_index in changed {
        let Some(namesakes) = by_heading.get_mut(old[old_index].heading()) else { continue };
        if let Some(new_index) = namesakes.take_grown(old_index, &search, &mut Vec::new()) {
            namesakes.pairs.push(EntryPair { old_index, new_index });
        }
    }
    for namesakes in by_heading.into_values() {
        for pair in namesakes.pairs {
            survivors[pair.old_index] = Some(pair.new_index);
        }
    }
    survivors
}

/// Returns, for each old entry, the index of a new one with the same content. No new entry serves twice.
fn exact_copies(old: &[ForeignEntry], new: &[ForeignEntry]) -> Vec<Option<usize>> {
    let mut unclaimed: HashMap<&[&str], VecDeque<usize>> = HashMap::new();
    for (index, entry) in new.iter().enumerate() {
        unclaimed.entry(&entry.content).or_default().push_back(index);
    }
    old.iter().map(|entry| unclaimed.get_mut(entry.content.as_slice())?.pop_front()).collect()
}

/// Returns the indices of those among `count` new entries that continue no old one.
pub fn newcomers(survivors: &[Option<usize>], count: usize) -> impl Iterator<Item = usize> + use<> {
    let mut is_newcomer = vec![true; count];
    for &index in survivors.iter().flatten() {
        is_newcomer[index] = false;
    }
    (0..count).filter(move |&index| is_newcomer[index])
}

/// The search looks for old entries that lines were added to.
struct GrowthSearch<'a> {
    old: &'a [ForeignEntry<'a>],
    new: &'a [ForeignEntry<'a>],
    /// An old entry is compared with at most this many free ones.
    reach: usize,
}

impl GrowthSearch<'_> {
    fn fits(&self, old_index: usize, new_index: usize) -> bool {
        self.new[new_index].grew_from(&self.old[old_index])
    }
}

/// A pair is an old entry and the new one that it grew into.
#[derive(Clone, Copy)]
struct EntryPair {
    old_index: usize,
    new_index: usize,
}

/// Namesakes are the new entries under one heading that are no old entry's exact copy.
#[derive(Default)]
struct Namesakes {
    free: VecDeque<usize>,
    pairs: Vec<EntryPair>,
}

impl Namesakes {
    /// Takes a new entry that grew from the old one. A short entry may have taken the only one that fits a
    /// longer, so earlier pairs are asked to make way, each once.
    fn take_grown(&mut self, old_index: usize, search: &GrowthSearch, asked: &mut Vec<usize>) -> Option<usize> {
        let mut within_reach = self.free.iter().take(search.reach);
        if let Some(position) = within_reach.position(|&new_index| search.fits(old_index, new_index)) {
            return self.free.remove(position);
        }
        for position in (0..self.pairs.len()).rev().take(NEAREST) {
            let pair = self.pairs[position];
            if asked.contains(&position) || !search.fits(old_index, pair.new_index) {
                continue;
            }
            asked.push(position);
            if let Some(substitute) = self.take_grown(pair.old_index, search, asked) {
                self.pairs[position].new_index = substitute;
                return Some(pair.new_index);
            }
        }
        None
    }
}

impl ForeignEntry<'_> {
    /// Tells whether `self` is `earlier` with lines added.
    fn grew_from(&self, earlier: &ForeignEntry) -> bool {
        let mut lines = self.content.iter();
        earlier.content.iter().all(|wanted| lines.any(|line| line == wanted))
    }
}
