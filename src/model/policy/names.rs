//! A misspelt name would ask nothing of anybody, so every name in a policy must mean something.

use super::{Edition, Policy, QUICK, UNIT, WAIVER};
use crate::model::names::Slug;
use crate::model::names::layout::CONFIG;

/// Why a policy can't be used as it stands.
#[derive(Debug, Clone)]
pub struct Flaw {
    pub message: String,
    /// The first edition that minded it.
    pub since: Edition,
}

impl Policy {
    /// The first stage, scope or workflow that it names and that no definition has.
    pub fn unknown_name(&self) -> Option<Flaw> {
        let of_paths = self.paths.iter().filter_map(|rule| rule.stage.as_ref());
        let merge_point = self.merge_point.iter().filter(|point| point.as_str() != UNIT);
        let shortcuts = self.shortcuts.iter().filter(|name| name.as_str() != WAIVER);
        self.unknown_stage("stages", self.stages.keys(), Edition::First)
            .or_else(|| self.unknown_stage("paths", of_paths, Edition::Current))
            .or_else(|| self.unknown_stage("merge_point", merge_point, Edition::Current))
            .or_else(|| self.unknown_stage("commands", self.commands.keys(), Edition::Current))
            .or_else(|| self.unknown_route("scopes", self.scopes.iter().flatten()))
            .or_else(|| self.unknown_route("shortcuts", shortcuts))
            .or_else(|| self.unknown_default())
    }

    fn unknown_default(&self) -> Option<Flaw> {
        if let Some(name) = &self.workflow
            && self.routes.workflow(name).is_none()
        {
            return Some(self.unknown_under("workflow", format!("there is no workflow `{name}`"), Edition::Current));
        }
        let name = self.scope.as_ref()?;
        // The routes also list the stages of a workflow that has no scopes, under the workflow's name.
        if self.routes.stages_of(name).is_some() && self.routes.workflow(name).is_none() {
            return None;
        }
        Some(self.unknown_under("scope", format!("there is no scope `{name}`"), Edition::Current))
    }

    fn unknown_stage<'a>(&self, key: &str, mut names: impl Iterator<Item = &'a Slug>, since: Edition) -> Option<Flaw> {
        let name = names.find(|name| !self.routes.has_stage(name))?;
        Some(self.unknown_under(key, format!("no valid workflow has the stage `{name}`"), since))
    }

    fn unknown_route<'a>(&self, key: &str, mut names: impl Iterator<Item = &'a Slug>) -> Option<Flaw> {
        let name = names.find(|name| name.as_str() != QUICK && self.routes.stages_of(name).is_none())?;
        let problem = format!("`{name}` is neither a scope nor a workflow without scopes");
        Some(self.unknown_under(key, problem, Edition::Current))
    }

    fn unknown_under(&self, key: &str, problem: String, since: Edition) -> Flaw {
        let message = match &self.routes.first_mistake {
            Some(mistake) => format!("{CONFIG}: under `{key}`, {problem} ({mistake})"),
            None => format!("{CONFIG}: under `{key}`, {problem}"),
        };
        Flaw { message, since }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::policy::Routes;

    fn flaw(yaml: &str) -> Option<String> {
        let policy = Policy { routes: Routes::built_in(), ..Policy::parse(yaml.as_bytes()).unwrap() };
        policy.unknown_name().map(|flaw| flaw.message)
    }

    #[test]
    fn every_place_that_holds_a_name_is_checked() {
        for (key, value) in [
            ("stages", "{typo: {people: 2}}"),
            ("paths", "[{match: [src], stage: typo}]"),
            ("merge_point", "typo"),
            ("workflow", "typo"),
            ("scope", "typo"),
            ("commands", "{typo: [make]}"),
            ("scopes", "[bugfix, typo]"),
            ("shortcuts", "[waiver, typo]"),
        ] {
            let message = flaw(&format!("{key}: {value}")).unwrap();
            assert!(message.contains(&format!("under `{key}`")) && message.contains("`typo`"), "{message}");
        }
    }

    #[test]
    fn fixed_words_and_workflows_without_scopes_are_names_too() {
        assert_eq!(flaw("merge_point: unit\nscopes: [cc-sdd, quick]\nshortcuts: [quick, waiver, bugfix]"), None);
        assert!(flaw("scopes: [aidlc]").is_some());
        assert_eq!(flaw("{workflow: aidlc, scope: classic}"), None);
        assert!(flaw("scope: cc-sdd").is_some());
    }
}
