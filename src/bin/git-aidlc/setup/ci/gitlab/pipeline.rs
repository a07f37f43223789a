//! A project's `.gitlab-ci.yml` with its local includes: which pipelines start, and which jobs are in them.

use git_aidlc::error::{Context, Result};
use git_aidlc::model::names::paths;
use git_aidlc::model::yaml;
use serde::Deserialize;
use serde_yaml::{Mapping, Value};

use super::condition::{self, Variables};

/// The keys at the top of a pipeline that are not jobs.
const KEYWORDS: [&str; 11] = [
    "after_script",
    "before_script",
    "cache",
    "default",
    "image",
    "include",
    "services",
    "spec",
    "stages",
    "variables",
    "workflow",
];
const DEFAULT_STAGES: [&str; 3] = ["build", "test", "deploy"];
/// Every pipeline has these two, but one with jobs in no other stage doesn't start.
const OUTER_STAGES: [&str; 2] = [".pre", ".post"];
/// How far `extends` and `!reference` are followed. GitLab allows no more, and a loop must end.
const DEEPEST: usize = 11;
const TOPIC: &str = "some-topic";

/// The two pipelines that a push to an open merge request can start.
#[derive(Clone, Copy, PartialEq)]
pub enum Run {
    Branch,
    MergeRequest,
}

#[derive(Default)]
pub struct Pipeline {
    config: Mapping,
    files_read: Vec<String>,
    has_unread_includes: bool,
    pub includes_our_job: bool,
    /// The jobs of which nothing can be told, for showing.
    pub unread: Vec<String>,
}

type Files<'a> = &'a dyn Fn(&str) -> Result<Option<String>>;

impl Pipeline {
    /// Leaves out the file `our_job`, so that it is the pipeline as the team made it.
    pub fn read(path: &str, our_job: &str, files: Files<'_>) -> Result<Self> {
        let mut pipeline = Self::default();
        if let Some(content) = files(path)? {
            pipeline.add_file(path, &content, our_job, files)?;
        }
        let is_unclear =
            |job: &&str| [Run::Branch, Run::MergeRequest].iter().any(|run| pipeline.runs(job, *run).is_none());
        let unclear: Vec<_> = pipeline.jobs().filter(is_unclear).map(str::to_owned).collect();
        pipeline.unread.extend(unclear);
        Ok(pipeline)
    }

    fn add_file(&mut self, path: &str, content: &str, our_job: &str, files: Files<'_>) -> Result<()> {
        self.files_read.push(path.into());
        let config = parse(path, content)?;
        for include in one_or_many(&config["include"]) {
            let local = include.as_str().or(include["local"].as_str()).map(|local| local.trim_start_matches('/'));
            match local {
                Some(local) if local == our_job => self.includes_our_job = true,
                Some(local) if self.files_read.iter().any(|read| read == local) => {}
                Some(local) if paths::is_safe(local) && !local.contains(['*', ':']) => match files(local)? {
                    Some(content) => self.add_file(local, &content, our_job, files)?,
                    None => self.skip(include),
                },
                _ => self.skip(include),
            }
        }
        if let Value::Mapping(config) = config {
            lay_over(&mut self.config, config);
        }
        Ok(())
    }

    fn skip(&mut self, include: &Value) {
        let keys = ["local", "template", "component", "project", "remote"];
        let name = include.as_str().or_else(|| keys.iter().find_map(|key| include[*key].as_str()));
        self.unread.push(format!("those from {}", name.unwrap_or("an include")));
        self.has_unread_includes = true;
    }

    fn declared_stages(&self) -> Option<Vec<&str>> {
        let stages = self.flattened(self.config.get("stages")?, 0);
        Some(stages.into_iter().filter_map(Value::as_str).collect())
    }

    pub fn has_stage(&self, stage: &str) -> bool {
        match self.declared_stages() {
            _ if OUTER_STAGES.contains(&stage) => true,
            Some(declared) => declared.contains(&stage),
            None => DEFAULT_STAGES.contains(&stage),
        }
    }

    /// The last stage that has or may get jobs, so that none of them waits for a signature.
    pub fn last_stage(&self) -> String {
        let declared = self.declared_stages().unwrap_or_default();
        let last = match declared.into_iter().rfind(|stage| !OUTER_STAGES.contains(stage)) {
            Some(last) => last,
            // A file that can't be read here may declare the stages, and only this one is then sure to exist.
            None if self.has_unread_includes => ".post",
            None if self.jobs().any(|job| self.setting(job, "stage", 0).is_some_and(|stage| stage == "deploy")) => {
                "deploy"
            }
            None => "test",
        };
        last.into()
    }

    fn workflow_rules(&self) -> Option<&Value> {
        self.config.get("workflow")?.get("rules")
    }

    pub fn has_workflow_rules(&self) -> bool {
        self.workflow_rules().is_some()
    }

    /// Rules that can't be understood count as starting it.
    pub fn starts(&self, run: Run) -> bool {
        self.workflow_rules().is_none_or(|rules| self.admit(rules, run) != Some(false))
    }

    pub fn jobs_only_on_branches(&self) -> Vec<&str> {
        let is_left_out =
            |job: &&str| self.runs(job, Run::Branch) == Some(true) && self.runs(job, Run::MergeRequest) == Some(false);
        self.jobs().filter(is_left_out).collect()
    }

    fn jobs(&self) -> impl Iterator<Item = &str> {
        self.config.keys().filter_map(Value::as_str).filter(|name| !name.starts_with('.') && !KEYWORDS.contains(name))
    }

    /// Whether the job is in that pipeline once there are `workflow:` rules, which lift GitLab's default of
    /// branches and tags only. None where that can't be told.
    fn runs(&self, job: &str, run: Run) -> Option<bool> {
        if let Some(rules) = self.setting(job, "rules", 0) {
            return self.admit(rules, run);
        }
        if let Some(only) = self.setting(job, "only", 0)
            && !self.selects(only, run)?.iter().all(|is_met| *is_met)
        {
            return Some(false);
        }
        match self.setting(job, "except", 0) {
            Some(except) => Some(!self.selects(except, run)?.contains(&true)),
            None => Some(true),
        }
    }

    /// The job's own value, or else the one that it inherits.
    fn setting(&self, job: &str, key: &str, depth: usize) -> Option<&Value> {
        let definition = self.config.get(job)?;
        if let Some(own) = definition.get(key) {
            return (!own.is_null()).then_some(own);
        }
        if depth == DEEPEST {
            return None;
        }
        let parents = one_or_many(&definition["extends"]);
        parents.iter().rev().find_map(|parent| self.setting(parent.as_str()?, key, depth + 1))
    }

    /// The first rule that matches decides. `changes` and `exists` hold for some branch, so they count as met.
    fn admit(&self, rules: &Value, run: Run) -> Option<bool> {
        let variables = self.variables(run);
        for rule in self.flattened(rules, 0) {
            if !matches!(rule, Value::Mapping(_)) {
                return None;
            }
            let is_match = match rule["if"].as_str() {
                Some(expression) => condition::holds(expression, &variables)?,
                None => true,
            };
            if is_match {
                return Some(rule["when"] != "never");
            }
        }
        Some(false)
    }

    /// For `only` or `except`: whether its refs select the pipeline, and whether its variables do, where it has them.
    fn selects(&self, filter: &Value, run: Run) -> Option<Vec<bool>> {
        let refs = if filter.is_mapping() { filter.get("refs") } else { Some(filter) };
        let mut outcomes = Vec::new();
        if let Some(refs) = refs {
            let mut is_named = false;
            for name in self.flattened(refs, 0) {
                is_named |= names_pipeline(name.as_str()?, run);
            }
            outcomes.push(is_named);
        }
        if let Some(expressions) = filter.get("variables") {
            let mut any_holds = false;
            for expression in self.flattened(expressions, 0) {
                any_holds |= condition::holds(expression.as_str()?, &self.variables(run))?;
            }
            outcomes.push(any_holds);
        }
        Some(outcomes)
    }

    /// The items of a list, with inner lists and each `!reference` that can be followed put in their place.
    fn flattened<'a>(&'a self, value: &'a Value, depth: usize) -> Vec<&'a Value> {
        let items = match value {
            _ if depth == DEEPEST => None,
            Value::Sequence(items) => Some(items.iter().collect()),
            Value::Tagged(reference) => self.referenced(&reference.value).map(|target| vec![target]),
            _ => None,
        };
        let Some(items) = items else { return vec![value] };
        items.into_iter().flat_map(|item| self.flattened(item, depth + 1)).collect()
    }

    fn referenced(&self, keys: &Value) -> Option<&Value> {
        let (first, rest) = keys.as_sequence()?.split_first()?;
        rest.iter().try_fold(self.config.get(first)?, |value, key| value.get(key))
    }

    /// What GitLab and the file itself set for an ordinary topic branch with an open merge request.
    fn variables(&self, run: Run) -> Variables {
        let shared = [
            ("CI", "true"),
            ("CI_DEFAULT_BRANCH", "main"),
            ("CI_COMMIT_REF_NAME", TOPIC),
            ("CI_COMMIT_REF_SLUG", TOPIC),
            ("CI_COMMIT_REF_PROTECTED", "false"),
            ("CI_OPEN_MERGE_REQUESTS", "group/project!1"),
        ];
        let particular: &[_] = match run {
            Run::Branch => &[("CI_PIPELINE_SOURCE", "push"), ("CI_COMMIT_BRANCH", TOPIC)],
            Run::MergeRequest => &[
                ("CI_PIPELINE_SOURCE", "merge_request_event"),
                ("CI_MERGE_REQUEST_ID", "1"),
                ("CI_MERGE_REQUEST_IID", "1"),
                ("CI_MERGE_REQUEST_EVENT_TYPE", "detached"),
                ("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", TOPIC),
                ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"),
            ],
        };
        let declared = self.config.get("variables").and_then(Value::as_mapping).into_iter().flatten();
        let declared =
            declared.filter_map(|(name, value)| Some((name.as_str()?, value.as_str().or(value["value"].as_str())?)));
        let predefined = shared.iter().chain(particular).copied();
        predefined.chain(declared).map(|(name, value)| (name.into(), value.into())).collect()
    }
}

/// Names and patterns of branches select only a branch's pipeline.
fn names_pipeline(name: &str, run: Run) -> bool {
    match run {
        Run::MergeRequest => name == "merge_requests",
        Run::Branch => ["branches", "pushes"].contains(&name) || condition::matches(TOPIC, name) == Some(true),
    }
}

/// A file may open with a document that declares its inputs; the jobs are in the last.
fn parse(path: &str, content: &str) -> Result<Value> {
    let mut config: Value = if content.lines().any(|line| line.starts_with("spec:")) {
        let last = serde_yaml::Deserializer::from_str(content).take(2).last();
        last.map(Value::deserialize).transpose().could_not(format_args!("read {path}"))?.unwrap_or_default()
    } else {
        yaml::parse(path, content.as_bytes())?
    };
    config.apply_merge().could_not(format_args!("read {path}"))?;
    Ok(config)
}

/// Merges as GitLab does: mappings key by key, and anything else whole.
fn lay_over(under: &mut Mapping, over: Mapping) {
    for (key, value) in over {
        match (under.get_mut(&key), value) {
            (Some(Value::Mapping(inner)), Value::Mapping(value)) => lay_over(inner, value),
            (_, value) => drop(under.insert(key, value)),
        }
    }
}

fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Sequence(items) => items,
        one => std::slice::from_ref(one),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pipeline(main: &str) -> Pipeline {
        let files = |path: &str| {
            Ok(match path {
                "main.yml" => Some(main.to_owned()),
                "ci/lint.yml" => Some("include: main.yml\nstages: [check]\nlint: {only: [branches]}".to_owned()),
                _ => None,
            })
        };
        Pipeline::read("main.yml", "ours.yml", &files).unwrap()
    }

    #[test]
    fn jobs_that_a_merge_request_pipeline_would_lack_are_found() {
        let cases: [(&str, &[&str]); 11] = [
            ("test: {script: make}", &[]),
            ("test: {only: [branches]}", &["test"]),
            ("test: {only: {refs: [branches, merge_requests]}}\ndeploy: {only: [main]}", &[]),
            ("test: {except: [merge_requests]}", &["test"]),
            ("test: {rules: [{if: $CI_COMMIT_BRANCH}]}", &["test"]),
            ("deploy: {rules: [{if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH}]}", &[]),
            ("test: {rules: [{if: $CI_MERGE_REQUEST_IID, when: never}, {when: always}]}", &["test"]),
            (".base: {only: [pushes]}\ntest: {extends: .base}\nloop: {extends: loop}", &["test"]),
            (".base: &base {only: [branches]}\ntest: {<<: *base}", &["test"]),
            (".on: {rules: [{if: $CI_COMMIT_BRANCH}]}\ntest: {rules: [!reference [.on, rules]]}", &["test"]),
            ("spec: {inputs: {}}\n---\ninclude: [{local: /ci/lint.yml}]", &["lint"]),
        ];
        for (main, expected) in cases {
            assert_eq!(pipeline(main).jobs_only_on_branches(), expected, "{main}");
        }
    }

    #[test]
    fn what_cannot_be_read_is_named() {
        let read = pipeline("include: [{template: SAST.yml}, ours.yml]\ntest: {rules: [!reference [.far, rules]]}");
        assert_eq!(read.unread, ["those from SAST.yml", "test"]);
        assert!(read.includes_our_job);
    }

    #[test]
    fn the_stage_is_one_that_the_pipeline_has() {
        let cases = [
            ("", "test"),
            ("ship: {stage: deploy}", "deploy"),
            ("stages: [build, verify, .post]", "verify"),
            ("include: ci/lint.yml", "check"),
            ("include: {project: a/b, file: c.yml}", ".post"),
        ];
        for (main, expected) in cases {
            assert_eq!(pipeline(main).last_stage(), expected, "{main}");
        }
    }
}
