//! The variables that CI runners give a job for pull request 7, whose head is this project's.

use serde_json::{Value, json};

use super::{Project, utf8, write_file};

impl Project {
    /// As in real events, the base's commit is out of date.
    pub fn pull_request_event(&self, target: &str) -> Value {
        let base = json!({"ref": target, "sha": self.git(&["rev-list", "--max-parents=0", "HEAD"])});
        json!({"repository": {"default_branch": "main"},
               "pull_request": {"number": 7, "base": base, "head": {"ref": "topic", "sha": self.head()}}})
    }

    pub fn in_github_job(&self, event: &str, payload: &Value) -> Self {
        let file = self.room.join("event.json");
        write_file(&file, payload.to_string());
        self.with_all(&[
            ("GITHUB_EVENT_NAME", event),
            ("GITHUB_EVENT_PATH", &utf8(&file)),
            ("GITHUB_REPOSITORY", "o/r"),
        ])
    }

    pub fn in_gitlab_job(&self) -> Self {
        self.with_all(&[
            ("CI_MERGE_REQUEST_IID", "7"),
            ("CI_MERGE_REQUEST_PROJECT_ID", "3"),
            ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"),
            ("CI_DEFAULT_BRANCH", "main"),
            ("CI_COMMIT_SHA", &self.head()),
        ])
    }

    pub fn with_all(&self, variables: &[(&str, &str)]) -> Self {
        variables.iter().fold(self.clone(), |project, (name, value)| project.with_env(name, value))
    }
}
