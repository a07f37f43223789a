//! The jobs for GitHub and GitLab: writing them, and running their scripts against a bare remote.

use std::fs;

use assert_cmd::assert::Assert;
use serde_json::{Value, json};

use crate::room::{
    BINARY, Button, Printed, Project, SOURCE, assert_omits, assert_says, items, text, utf8, write_script,
};

const VERIFIER: &str = "https://example.com/tools/git-aidlc@v1.2.3";
const GITHUB_JOB: &str = ".github/workflows/aidlc.yml";
const GITLAB_JOB: &str = ".gitlab/aidlc.yml";
const INIT_GITLAB: &[&str] = &["init", "--ci", "gitlab", "--verifier", VERIFIER];

/// Puts the branches where a forge has them. HEAD is only under `refs/pull/`, as a fork's is.
fn publish(p: &Project) -> String {
    let remote = utf8(&p.room.join("forge/o/r"));
    p.git(&["init", "--bare", &remote]);
    let branches =
        ["refs/heads/*:refs/heads/*", "^refs/heads/topic", "refs/tags/*:refs/tags/*", "HEAD:refs/pull/7/head"];
    p.plain_git(&[&["push", "--force", &remote], &branches[..]].concat());
    format!("file://{}", utf8(&p.room.join("forge")))
}

/// A stand-in for the pinned source, whose installer hands over the binary under test. Returns its folder.
fn release(p: &Project) -> String {
    let source = p.at(p.room.join("source"));
    write_script(&source.path("integrations/install.sh"), &format!("mkdir -p $1/bin && ln -s '{BINARY}' $1/bin"));
    source.write("integrations/github-verify.sh", include_str!("../../integrations/github-verify.sh"));
    source.write(".gitattributes", include_str!("../../.gitattributes"));
    source.git(&["init", "--object-format=sha1"]);
    source.commit("Release");
    source.git(&["tag", "v1.2.3"]);
    utf8(&source.root)
}

fn yaml(p: &Project, path: &str) -> Value {
    serde_yaml::from_str(&p.read(path)).unwrap()
}

/// Runs the action's last step.
fn action(p: &Project, event: &str, payload: &Value) -> Assert {
    let (queued, own) = (&payload["merge_group"], &payload["pull_request"]["head"]["sha"]);
    let job = p.in_github_job(event, payload).with_all(&[
        ("GITHUB_SERVER_URL", &publish(p)),
        ("GITHUB_TOKEN", "token"),
        ("GITHUB_STEP_SUMMARY", &utf8(&p.room.join("summary.md"))),
        ("RUNNER_TEMP", &utf8(&p.room.join(""))),
        ("AIDLC_HEAD", queued["head_sha"].as_str().or(own.as_str()).unwrap_or_default()),
        ("AIDLC_QUEUE_BRANCH", queued["head_ref"].as_str().unwrap_or_default()),
    ]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/integrations/github-verify.sh");
    job.at(p.room.join("")).command("sh").args([script, BINARY]).assert()
}

#[test]
fn the_action_annotates_and_summarises_the_real_head() {
    let p = Project::new();
    p.start();
    p.git(&["branch", "--move", "topic"]);
    p.advance();
    let failed = action(&p, "pull_request_target", &p.pull_request_event("main")).code(1).out();
    assert_says(&failed, "::error title=unproven::");
    p.sign();
    p.change_main(SOURCE, "line_3 = 3", "line_3 = 0");
    for event in ["pull_request", "pull_request_target", "pull_request_review"] {
        assert_says(&action(&p, event, &p.pull_request_event("main")).success().out(), "Passed.");
    }
    let summary = fs::read_to_string(p.room.join("summary.md")).unwrap();
    assert_says(&summary, " | approve requirements-analysis | approver@example.com | 20");
    assert_says(&summary, "| chat | approve |");
    assert_says(&action(&p, "push", &json!({})).code(2).said(), "no pull request");
}

#[test]
fn the_policy_is_the_default_branchs_whatever_the_base_or_a_tag_says() {
    let p = Project::new();
    p.git(&["switch", "-c", "lax"]);
    p.set_policy("exempt: ['**']");
    p.git(&["tag", "origin/main"]);
    p.git(&["switch", "-c", "topic"]);
    p.append(SOURCE, "extra = True\n");
    p.commit("Add a line");
    for target in ["lax", "main"] {
        assert_says(&action(&p, "pull_request", &p.pull_request_event(target)).code(1).out(), "title=no-intent");
    }
}

#[test]
fn a_queue_entry_is_judged_against_the_one_ahead_of_it() {
    let p = Project::new();
    p.edit_on("ahead", 1);
    p.waive();
    p.edit_on("topic", 20);
    p.waive();
    let trunk = p.git(&["rev-parse", "main"]);
    let [ahead, queued] = ["ahead", "topic"].map(|branch| {
        p.git(&["switch", branch]);
        p.land(Button::Squash);
        p.head()
    });
    let queue = format!("gh-readonly-queue/main/pr-7-{ahead}");
    p.git(&["branch", &queue]);
    p.git(&["switch", "topic"]);
    p.git(&["branch", "--force", "main", &trunk]);
    let group = json!({"base_ref": "refs/heads/main", "base_sha": ahead, "head_sha": queued, "head_ref": format!("refs/heads/{queue}")});
    action(&p, "merge_group", &json!({"repository": {"default_branch": "main"}, "merge_group": group})).success();
}

#[test]
fn the_gitlab_job_fails_with_a_report_and_passes_once_signed() {
    let p = Project::new();
    p.aidlc(&["init", "--ci", "gitlab", "--verifier", VERIFIER]);
    assert_says(&p.read(".gitlab-ci.yml"), "local: .gitlab/aidlc.yml");
    let job: Value = serde_yaml::from_str(&p.read(".gitlab/aidlc.yml")).unwrap();
    let script = items(&job["aidlc"]["script"]).iter().map(text).collect::<String>();
    p.commit("Add the job");

    let script = script.replace("https://example.com/tools/git-aidlc", &release(&p));
    let run = || {
        let (url, room) = (format!("{}/o/r", publish(&p)), utf8(&p.room.join("")));
        let variables = [("CI_REPOSITORY_URL", url.as_str()), ("CI_PROJECT_DIR", &room), ("TMPDIR", &room)];
        p.in_gitlab_job().with_all(&variables).command("sh").args(["-e", "-c", &script]).assert()
    };
    p.edit_on("topic", 1);
    run().code(1);
    assert_says(&fs::read_to_string(p.room.join("aidlc-code-quality.json")).unwrap(), "\"check_name\": \"no-intent\"");
    p.waive();
    run().success();
}

#[test]
fn init_writes_a_pinned_job_once_and_keeps_a_teams_own_files() {
    let p = Project::new();
    p.add_origin("git@example.com:team/project.git");
    let github = ["init", "--ci", "github", "--verifier", VERIFIER];
    p.aidlc(&github);
    assert_says(&p.read(".github/workflows/aidlc.yml"), "uses: tools/git-aidlc@v1.2.3\n");
    assert_says(&p.aidlc(&github), "up to date");
    p.append(".github/workflows/aidlc.yml", "# ours\n");
    assert_says(&p.assert_refused(&github), "differs");
    assert_says(
        &p.assert_cannot_run(&["init", "--ci", "github", "--verifier", "https://example.com/a/b@main"]),
        "release tag",
    );

    p.write(".gitlab-ci.yml", "build: {script: make}\n");
    assert_says(&p.aidlc(&["init", "--ci", "gitlab", "--verifier", VERIFIER]), "add `- local: .gitlab/aidlc.yml`");
    assert_eq!(p.read(".gitlab-ci.yml"), "build: {script: make}\n");
}

#[test]
fn a_verifier_on_another_forge_is_fetched_by_its_whole_address() {
    let p = Project::new();
    let github = ["init", "--ci", "github", "--verifier", VERIFIER];
    p.add_origin("https://example.com/team/project");
    p.aidlc(&github);
    p.git(&["remote", "set-url", "origin", "https://forge.example.org/team/project"]);
    assert_says(&p.aidlc(&["doctor"]), "takes tools/git-aidlc@v1.2.3 on forge.example.org as the verifier");
    assert_says(&p.aidlc(&github), "Updated");
    assert_omits(&p.read(GITHUB_JOB), "- uses:");
    p.git(&["remote", "remove", "origin"]);
    assert_says(&p.aidlc(&["init", "--ci", "github"]), "up to date");
    p.commit("Add the job");

    let workflow = yaml(&p, GITHUB_JOB);
    let steps = items(&workflow["jobs"]["aidlc"]["steps"]);
    assert_eq!(steps[0]["env"]["AIDLC_VERIFIER"], VERIFIER);
    let script = steps.iter().map(|step| text(&step["run"])).collect::<String>();
    let verifier = format!("{}@v1.2.3", release(&p));
    p.edit_on("topic", 1);
    let job = p.in_github_job("pull_request_target", &p.pull_request_event("main")).with_all(&[
        ("AIDLC_VERIFIER", &verifier),
        ("AIDLC_HEAD", &p.head()),
        ("GITHUB_SERVER_URL", &publish(&p)),
        ("GITHUB_TOKEN", "token"),
        ("RUNNER_TEMP", &utf8(&p.room.join(""))),
    ]);
    assert_says(&job.command("sh").args(["-e", "-c", &script]).assert().code(1).out(), "title=no-intent");
}

#[test]
fn the_gitlab_job_joins_the_projects_own_pipeline() {
    let p = Project::new();
    p.write(".gitlab-ci.yml", "stages: [build, check]\nunit: {stage: check, script: make}\n");
    p.aidlc(INIT_GITLAB);
    let job = yaml(&p, GITLAB_JOB);
    assert_eq!(job["aidlc"]["stage"], "check");
    assert_eq!(job["workflow"]["rules"][0], job["aidlc"]["rules"][0]);
    p.aidlc(&["doctor"]);

    p.write(".gitlab-ci.yml", "stages: [all]\nworkflow: {rules: [{if: $CI_MERGE_REQUEST_IID}]}\n");
    assert_says(&p.assert_refused(&["doctor"]), "the stage check, which the pipeline lacks");
    p.aidlc(&["init", "--ci", "gitlab"]);
    let job = yaml(&p, GITLAB_JOB);
    assert_eq!((&job["aidlc"]["stage"], &job["workflow"]), (&json!("all"), &Value::Null));
}

#[test]
fn no_gitlab_job_is_written_where_a_check_would_be_lost() {
    let p = Project::new();
    for (pipeline, cause) in [
        ("unit: {script: make, only: [branches]}", "don't run in merge request pipelines: unit"),
        ("workflow: {rules: [{if: $CI_COMMIT_BRANCH}]}", "the job would never run"),
        ("workflow: {rules: [{when: always}]}", "two pipelines"),
    ] {
        p.write(".gitlab-ci.yml", pipeline);
        assert_says(&p.assert_refused(INIT_GITLAB), cause);
        assert!(!p.path(GITLAB_JOB).exists());
    }
    let advised = r#"{if: $CI_PIPELINE_SOURCE == "push" && $CI_OPEN_MERGE_REQUESTS, when: never}"#;
    assert_says(&p.assert_refused(INIT_GITLAB), advised);
    p.replace(".gitlab-ci.yml", "[", &format!("[{advised}, "));
    p.aidlc(INIT_GITLAB);
}

#[test]
fn the_first_releases_gitlab_job_is_found_and_upgraded() {
    let p = Project::new();
    p.aidlc(INIT_GITLAB);
    let current = p.read(GITLAB_JOB);
    let (job, _workflow) = current.split_once("\n\n").unwrap();
    p.write(GITLAB_JOB, job.replace("  stage: test\n", "") + "\n");
    assert_says(&p.assert_refused(&["doctor"]), "a pipeline to itself");
    assert_says(&p.aidlc(&["init", "--ci", "gitlab"]), "Updated");
    assert_eq!(p.read(GITLAB_JOB), current);
    p.replace(GITLAB_JOB, "rust:1", "our-image");
    assert_says(&p.assert_refused(INIT_GITLAB), "differs");
}
