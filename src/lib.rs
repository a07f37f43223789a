//! Staged workflows for coding agents: git holds the state, hooks hold the rules, and CI checks
//! that a person approved exactly what is merged.
//!
//! A front end opens a [`Workspace`], finds its [`Intent`], and calls one function of [`ops`] for each
//! thing that a user does. That gives a result, a question for the person, or an [`error::Error`] with
//! its rule and its remedy. The library prints nothing and asks nobody; while it works, it tells a
//! listener of any [`notice`].
//!
//! This asks whether a branch that nobody has signed may merge:
//!
//! ```
//! use git_aidlc::git::Repo;
//! use git_aidlc::model::finding::Rule;
//! use git_aidlc::model::remedy::Remedy;
//! use git_aidlc::ops::verify::{self, Revisions};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let project = folder.path();
//! # let git = |line: &str| {
//! #     let mut git = std::process::Command::new("git");
//! #     git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(project);
//! #     git.args(["-c", "user.name=Ann", "-c", "user.email=ann@example.com"]).args(line.split(' '));
//! #     assert!(git.output().unwrap().status.success());
//! # };
//! # std::fs::create_dir(project.join(".aidlc"))?;
//! # std::fs::write(project.join(".aidlc/config.yaml"), "trunk: main\n")?;
//! # ["init -b main", "add .", "commit -m Start", "switch -c topic"].map(git);
//! # std::fs::write(project.join("calc.py"), "x = 1\n")?;
//! # ["add .", "commit -m Change"].map(git);
//! let main = Some("main".to_owned());
//! let revisions = Revisions { base: main.clone(), head: Some("topic".into()), policy: main, target: None };
//! let report = verify::pull_request(Repo::at(project)?, revisions)?;
//!
//! assert!(!report.ok);
//! let finding = report.findings.iter().find(|finding| finding.rule == Rule::NoIntent).unwrap();
//! assert_eq!(finding.path.as_deref(), Some("calc.py"));
//! assert_eq!(finding.remedy, Remedy::Waive);
//! # Ok(())
//! # }
//! ```
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::disallowed_methods)]

pub mod error;
pub mod git;
#[deny(clippy::disallowed_types)]
pub mod model;
pub mod notice;
#[deny(missing_docs)]
pub mod ops;

mod enforce;
mod foreign;
#[deny(clippy::disallowed_types)]
mod format;
mod proof;
mod store;

pub use self::store::{Intent, Workspace};

/// What this package's own tests and fuzz targets reach into. Any release may change it.
#[doc(hidden)]
pub mod internals {
    pub use crate::foreign::{Files, Record, sites};
    pub use crate::format::audit::AuditFile;
    pub use crate::format::{Entry, trailers};
    pub use crate::proof::{forge, signature};
}
