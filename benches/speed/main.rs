//! Times the commands that run all day, against git's own floor and against other tools.
//!
//! `cargo bench` runs every row, and `cargo bench -- status hooks-small` those whose names start so. Generated
//! repositories and peers stay in `target/tmp/speed` for the next run; `cargo bench -- --fresh` makes them anew.

mod measure;
mod peers;
mod repositories;
#[allow(dead_code, unused_imports)]
#[path = "../../tests/e2e/room/mod.rs"]
mod room;
mod rows;

use std::path::{Path, PathBuf};
use std::{env, fs};

use rows::{ROWS, Row};

fn main() {
    let args: Vec<String> = env::args().skip(1).collect();
    // `cargo test --all-targets` runs this program too, without the flag.
    if !args.iter().any(|arg| arg == "--bench") {
        return;
    }
    if args.iter().any(|arg| arg == "--fresh") && workshop().exists() {
        fs::remove_dir_all(workshop()).unwrap();
    }
    let wanted: Vec<&String> = args.iter().filter(|arg| !arg.starts_with('-')).collect();
    if let Some(unknown) = wanted.iter().find(|prefix| !ROWS.iter().any(|row| row.name.starts_with(**prefix))) {
        eprintln!(
            "No row is called {unknown}. The rows: {}",
            git_aidlc::model::text::listed(ROWS.iter().map(|row| row.name))
        );
        std::process::exit(2);
    }
    println!("| Row | Ours | Compared with | Ratio | Target | Peak memory |\n|---|---|---|---|---|---|");
    let is_wanted = |row: &&Row| wanted.is_empty() || wanted.iter().any(|prefix| row.name.starts_with(*prefix));
    ROWS.iter().filter(is_wanted).for_each(print);
}

fn print(row: &Row) {
    let outcome = (row.measure)();
    let ratio = outcome.ours / outcome.others[0].1;
    let others =
        git_aidlc::model::text::listed(outcome.others.iter().map(|(name, time)| format!("{name} {time:.1} ms")));
    let missed = |is_missed| if is_missed { " **missed**" } else { "" };
    println!(
        "| {} | {:.1} ms | {others} | {ratio:.3} | {}{} | {:.0} MB{} |",
        row.name,
        outcome.ours,
        row.highest_ratio,
        missed(ratio > row.highest_ratio),
        outcome.megabytes,
        missed(outcome.megabytes > row.most_megabytes),
    );
}

fn workshop() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed")
}
