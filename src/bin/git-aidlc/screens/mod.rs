//! What a person reads: the terminal, the formats of CI, the pull request and the report.

pub mod damage;
pub mod errors;
pub mod findings;
pub mod foreign;
pub mod intents;
pub mod log;
pub mod notices;
pub mod one_page;
pub mod out;
pub mod pager;
pub mod patch;
pub mod progress;
pub mod pull_request;
pub mod remedies;
pub mod report;
pub mod signing;
pub mod status;
pub mod status_json;
pub mod verdict;
