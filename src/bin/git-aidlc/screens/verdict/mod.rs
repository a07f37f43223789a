//! A report as each kind of reader wants it.

mod github;
mod gitlab;
mod json;
mod junit;
pub mod markdown;
mod plain;
mod remark;
mod sarif;
#[cfg(test)]
mod tests;

use git_aidlc::model::text;
use git_aidlc::ops::verify::Report;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a person at a terminal
    #[default]
    Text,
    /// For scripts
    Json,
    /// Annotations for GitHub Actions, and a step summary
    Github,
    /// For a comment or a description
    Markdown,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, with one test for each rule
    Junit,
    /// A GitLab code quality report
    Gitlab,
}

/// The text ends with a line break. `Text` and `Github` hold styles, so print them through `anstream`.
pub fn render(report: &Report, format: Format) -> String {
    match format {
        Format::Text => plain::render(report),
        Format::Json => json(&json::document(report)),
        Format::Github => github::render(report),
        Format::Markdown => markdown::render(report),
        Format::Sarif => json(&sarif::document(report)),
        Format::Junit => junit::render(report),
        Format::Gitlab => json(&gitlab::document(report)),
    }
}

fn json(document: &serde_json::Value) -> String {
    text::printable_json(&format!("{document:#}"))
}
