//! Shows the page at its gate, so that the person need open no file.

use git_aidlc::model::text;
use git_aidlc::ops::one_page::PageAtGate;

use super::out;

/// A page this long has outgrown its route, and is read better in its file.
const MOST_LINES: usize = 80;

pub fn show(page: &PageAtGate) {
    out::line("");
    let mut lines = page.text.trim().lines();
    for line in lines.by_ref().take(MOST_LINES) {
        out::line(format!("  > {}", text::spelled_out(line)).trim_end());
    }
    let left = lines.count();
    if left > 0 {
        out::line(format!("  The file has {}.", text::counted(left, "more line")));
    }
    if let Some(offer) = fuller_route(page) {
        out::line("");
        out::line(offer);
    }
}

pub fn fuller_route(page: &PageAtGate) -> Option<String> {
    if page.fuller_scopes.is_empty() {
        return None;
    }
    Some(format!(
        "If one page is too little, take a fuller route with `git aidlc set --scope NAME`: {}.",
        text::listed(&page.fuller_scopes)
    ))
}
