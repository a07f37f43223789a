//! The GitLab job.
//!
//! It needs a merge request pipeline, and GitLab lets only one pipeline decide a merge. So the job is written only
//! where the project's own jobs will be in that same pipeline.

mod condition;
mod pipeline;

use git_aidlc::error::{Error, Result};
use git_aidlc::git::Repo;
use git_aidlc::model::text;
use regex_lite::Regex;

use self::pipeline::{Pipeline, Run};
use super::{Verifier, put, read};
use crate::setup::Diagnosis;

const PATH: &str = ".gitlab/aidlc.yml";
const PIPELINE: &str = ".gitlab-ci.yml";
const TEMPLATE: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/integrations/gitlab-job.yml"));
const STAGE_KEY: &str = "  stage: ";
const MERGE_REQUEST_RULE: &str = r#"`- if: $CI_PIPELINE_SOURCE == "merge_request_event"`"#;

pub fn write(repo: &Repo, verifier: Option<Verifier>) -> Result<Vec<String>> {
    let existing = read(repo, PATH)?;
    let pinned = existing.as_deref().and_then(pinned_verifier);
    let verifier = verifier.or(pinned).map_or_else(Verifier::of_this_build, Ok)?;
    let pipeline = read_pipeline(repo)?;
    require_one_pipeline(&pipeline)?;
    let stage = match existing.as_deref().and_then(stage_of) {
        Some(chosen) if pipeline.has_stage(&chosen) => chosen,
        _ => pipeline.last_stage(),
    };
    let mut content = job(&verifier, &stage);
    if !pipeline.has_workflow_rules() {
        content += workflow_rules();
    }
    let mut lines = vec![put(repo, PATH, &content, is_unedited)?, include(repo, &pipeline)?];
    if !pipeline.unread.is_empty() {
        lines.push(format!(
            "Check that these jobs run in merge request pipelines, since that can't be told from here: {}.",
            text::printable(&text::listed(&pipeline.unread))
        ));
    }
    lines.push("Turn on \"Pipelines must succeed\", and give .gitlab/ and .gitlab-ci.yml a code owner.".into());
    Ok(lines)
}

pub fn examine(repo: &Repo) -> Result<Option<Diagnosis>> {
    let Some(job) = read(repo, PATH)? else { return Ok(None) };
    let pipeline = read_pipeline(repo)?;
    let remedy = "run `git aidlc init --ci gitlab`";
    if !pipeline.has_workflow_rules() && !job.contains("\nworkflow:") {
        let message = format!("{PATH} has a pipeline to itself, so a merge doesn't wait for the project's own jobs");
        return Ok(Some(Diagnosis::problem(message, remedy)));
    }
    let stage = stage_of(&job).unwrap_or_else(|| "test".into());
    if !pipeline.has_stage(&stage) {
        let message = format!("{PATH} is in the stage {stage}, which the pipeline lacks, so no job runs");
        return Ok(Some(Diagnosis::problem(message, remedy)));
    }
    require_one_pipeline(&pipeline).map(|()| None)
}

fn read_pipeline(repo: &Repo) -> Result<Pipeline> {
    Pipeline::read(PIPELINE, PATH, &|path| read(repo, path))
}

/// Refuses where the merge check would lose one of the project's jobs, or ours.
fn require_one_pipeline(pipeline: &Pipeline) -> Result<()> {
    let has_own_rules = pipeline.has_workflow_rules();
    if has_own_rules && !pipeline.starts(Run::MergeRequest) {
        let cause = format!("`workflow:` in {PIPELINE} starts no merge request pipeline, so the job would never run");
        return Err(Error::refused(cause).help(format!("put {MERGE_REQUEST_RULE} first in its `rules`, and try again")));
    }
    if !pipeline.starts(Run::Branch) {
        return Ok(());
    }
    let left_out = pipeline.jobs_only_on_branches();
    if !left_out.is_empty() {
        let cause = format!(
            "a merge would no longer wait for these jobs, which don't run in merge request pipelines: {}",
            text::listed(left_out)
        );
        let help = format!("add {MERGE_REQUEST_RULE} to their `rules`, or `merge_requests` to `only`, and try again");
        return Err(Error::refused(cause).help(help));
    }
    if has_own_rules {
        let cause = format!(
            "`workflow:` in {PIPELINE} starts two pipelines for a merge request, and GitLab may go by the one \
             without this job"
        );
        let rule = r#"`- {if: $CI_PIPELINE_SOURCE == "push" && $CI_OPEN_MERGE_REQUESTS, when: never}`"#;
        return Err(Error::refused(cause).help(format!("put {rule} first in its `rules`, and try again")));
    }
    Ok(())
}

fn include(repo: &Repo, pipeline: &Pipeline) -> Result<String> {
    if pipeline.includes_our_job {
        return Ok(format!("{PIPELINE} already names it."));
    }
    if repo.exists(PIPELINE) {
        // Of two included files that have `workflow:` rules, the later one wins, and that must be the team's.
        return Ok(format!("To run it, add `- local: {PATH}` first under `include:` in {PIPELINE}."));
    }
    repo.write_file(PIPELINE, format!("include:\n  - local: {PATH}\n"))?;
    Ok(format!(
        "Wrote {PIPELINE}. It replaces Auto DevOps: to keep that, include `template: Auto-DevOps.gitlab-ci.yml`."
    ))
}

/// The template's job, and then its `workflow:` rules.
fn template_parts() -> (&'static str, &'static str) {
    let (_inputs, body) = TEMPLATE.split_once("\n---\n").expect("the template has a header");
    body.split_at(body.find("\n\n").expect("a blank line follows the job") + 1)
}

fn workflow_rules() -> &'static str {
    template_parts().1
}

/// The template with its inputs filled in, so that the pipeline depends on no other project's file.
fn job(Verifier { host, path, revision }: &Verifier, stage: &str) -> String {
    let is_plain = stage.chars().all(|letter| letter.is_ascii_lowercase() || "-_.".contains(letter));
    // A JSON string is a YAML one, whatever the stage is called.
    let stage = if is_plain { stage.to_owned() } else { serde_json::json!(stage).to_string() };
    let (job, _) = template_parts();
    job.replace("$[[ inputs.repository ]]", &format!("https://{host}/{path}"))
        .replace("$[[ inputs.revision ]]", revision)
        .replace("$[[ inputs.stage ]]", &stage)
}

fn pinned_verifier(job: &str) -> Option<Verifier> {
    let pin = Regex::new(r"AIDLC_REPOSITORY='([^']*)' AIDLC_REVISION='([^']*)'").expect("a valid pattern");
    let parts = pin.captures(job)?;
    format!("{}@{}", &parts[1], &parts[2]).parse().ok()
}

fn stage_of(job: &str) -> Option<String> {
    serde_yaml::from_str(job.lines().find_map(|line| line.strip_prefix(STAGE_KEY))?).ok()
}

/// The first release's job differs only in having no stage and no `workflow:` rules.
fn is_unedited(existing: &str) -> bool {
    let Some(verifier) = pinned_verifier(existing) else { return false };
    let is_fixed = |line: &&str| !line.starts_with(STAGE_KEY);
    let existing = existing.strip_suffix(workflow_rules()).unwrap_or(existing);
    existing.lines().filter(is_fixed).eq(job(&verifier, "test").lines().filter(is_fixed))
}
