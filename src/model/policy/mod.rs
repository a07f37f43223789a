//! `.aidlc/config.yaml`. Pure.

mod edition;
mod globs;
mod names;
mod routes;
pub mod steering;

use std::collections::{BTreeMap, btree_map};
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use serde::Deserialize;

pub use self::edition::Edition;
pub use self::globs::{Globs, fits};
pub use self::names::Flaw;
pub use self::routes::Routes;
use self::steering::SteeringPlaces;
use super::names::layout::{self, CONFIG};
use super::names::{Branch, RecordPath, Slug, choice, paths};
use super::workflow::{Part, Route, Stage, Workflow};
use super::{text, yaml};
use crate::error::{Error, Result};
use crate::model::finding::Rule;
use crate::model::remedy::Help;

/// The shortest scope, which `shortcuts` and `scopes` may name whether or not a file defines it.
pub const QUICK: &str = "quick";
/// In `shortcuts`, a waiver of source.
pub const WAIVER: &str = "waiver";
/// As the `merge_point`, each finished unit.
const UNIT: &str = "unit";

/// The policy is what a team asks of work before it merges. Every key is optional.
// A name given twice would otherwise lose its first entry without a word.
#[serde_with::apply(BTreeMap => #[serde(with = "serde_with::rust::maps_duplicate_key_is_error")])]
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    pub trunk: Option<Branch>,
    /// Paths that need no intent and no proof.
    pub exempt: Globs,
    /// The least evidence that lets work merge.
    pub proof: Option<Strength>,
    /// `verify` shows its findings and exits 0.
    pub report_only: bool,
    /// The people in each role, by their names in `approvers`.
    pub roles: BTreeMap<Slug, Vec<String>>,
    /// Who must sign where a pull request decides a stage, or its source gets past it.
    pub stages: BTreeMap<Slug, Signers>,
    /// The ways past `stages` that need none of their signers: `waiver`, and scopes or workflows.
    pub shortcuts: Vec<Slug>,
    pub paths: Vec<PathRule>,
    /// A new intent follows this workflow unless another is named.
    pub workflow: Option<Slug>,
    /// This scope is proposed for a new intent unless another is recommended.
    pub scope: Option<Slug>,
    /// The scopes that may merge; by default any.
    pub scopes: Option<Vec<Slug>>,
    /// A stage, or `unit`; by default the workflow's own.
    pub merge_point: Option<Slug>,
    /// Who must sign a change under `.aidlc/`.
    pub policy_changes: Option<Signers>,
    /// The authors of a pull request don't count as its signers.
    pub independent_signer: bool,
    /// The forge logins whose approving review is proof, each with its person's name in `approvers` and `roles`.
    pub reviewers: BTreeMap<String, String>,
    /// The forge logins whose own pull requests need no proof, each with the paths that it may change.
    pub bots: BTreeMap<String, Globs>,
    pub prompts: Prompts,
    /// These approve a gate in chat, as the built-in ones do.
    pub approving_phrases: Vec<String>,
    /// What `submit` runs before a stage's last gate opens, besides the stage's own commands.
    pub commands: BTreeMap<Slug, Vec<String>>,
    /// The definitions beside the file. Only `verify` reads them in, since the hooks must stay cheap.
    #[serde(skip)]
    pub routes: Arc<Routes>,
    /// What steers agents in the trunk's tree. It is looked for only where a pattern could reach it.
    #[serde(skip)]
    pub steering: SteeringPlaces,
    #[serde(skip)]
    pub edition: Edition,
}

choice! {
    /// Kinds of proof, weakest first.
    #[derive(PartialOrd, Ord)]
    pub enum Strength {
        Review,
        Key,
        Touch,
    }
}

choice! {
    /// How much of what a person types is committed as text.
    #[derive(Default)]
    pub enum Prompts {
        /// Only the words that are meant for the record are.
        #[default]
        Decisions,
        /// Every prompt is.
        Verbatim,
        /// None of it is.
        Digest,
    }
}

/// Who must sign, and how many of them.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Signers {
    pub role: Option<Slug>,
    /// How many distinct people; by default one.
    pub people: Option<NonZeroUsize>,
}

impl Signers {
    pub fn count(&self) -> usize {
        self.people.map_or(1, usize::from)
    }

    /// Whether any people who satisfy these would satisfy `other` too.
    pub fn ask_as_much_as(&self, other: &Self) -> bool {
        (other.role.is_none() || self.role == other.role) && self.count() >= other.count()
    }
}

/// It is shown as in "2 signers in the role security".
impl fmt::Display for Signers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::counted(self.count(), "signer"))?;
        match &self.role {
            Some(role) => write!(f, " in the role {role}"),
            None => Ok(()),
        }
    }
}

/// What a change to certain paths needs.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PathRule {
    #[serde(rename = "match")]
    pub paths: Globs,
    /// A stage that a person must have approved.
    pub stage: Option<Slug>,
    pub role: Option<Slug>,
    pub people: Option<NonZeroUsize>,
}

impl PathRule {
    pub fn signers(&self) -> Signers {
        Signers { role: self.role.clone(), people: self.people }
    }
}

impl Policy {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let policy = yaml::parse::<Option<Self>>(CONFIG, bytes)?.unwrap_or_default();
        let Some(role) = policy.undefined_role() else { return Ok(policy) };
        let content = text::decode(bytes);
        let line =
            text::line_where(&content, |line| line.contains("role:") && line.to_lowercase().contains(role.as_str()));
        let error = Error::cannot_run(format!("{CONFIG}: there is no role `{role}`")).at(CONFIG, &content, line);
        Err(error.help(format!("list its people under `roles:`, as in `{role}: [name@example.com]`")))
    }

    fn undefined_role(&self) -> Option<&Slug> {
        let of_signers = self.stages.values().chain(&self.policy_changes).filter_map(|signers| signers.role.as_ref());
        let of_paths = self.paths.iter().filter_map(|rule| rule.role.as_ref());
        of_signers.chain(of_paths).find(|role| !self.roles.contains_key(role))
    }

    /// Naming reviewers lets their reviews count, unless policy asks for more.
    pub fn least_proof(&self) -> Strength {
        match self.proof {
            Some(stated) => stated,
            None if self.reviewers.is_empty() => Strength::Key,
            None => Strength::Review,
        }
    }

    /// Each login whose approving review is proof, with its person's name.
    pub fn proving_reviewers(&self) -> impl Iterator<Item = (&String, &String)> {
        if self.least_proof() == Strength::Review { self.reviewers.iter() } else { btree_map::Iter::default() }
    }

    /// The name of the person who has this forge login.
    pub fn reviewer(&self, login: &str) -> Option<&str> {
        by_login(&self.reviewers, login).map(String::as_str)
    }

    pub fn bot(&self, login: &str) -> Option<&Globs> {
        by_login(&self.bots, login)
    }

    pub fn lets_bot_change(&self, login: &str, path: &str) -> bool {
        !self.needs_a_person(path) && self.bot(login).is_some_and(|paths| self.reaches(paths, path))
    }

    /// What `submit` runs before this gate opens: nothing before a plan's.
    pub fn commands_for(&self, stage: &Stage, part: Part) -> Vec<String> {
        if part == Part::Plan {
            return Vec::new();
        }
        let mut commands = stage.commands.clone();
        if let Some(added) = self.commands.get(&stage.slug) {
            commands.extend_from_slice(added);
        }
        commands
    }

    pub fn has_role(&self, role: &Slug, name: &str) -> bool {
        self.roles.get(role).is_some_and(|people| people.iter().any(|person| person.eq_ignore_ascii_case(name)))
    }

    pub fn merges_by_unit(&self) -> bool {
        self.merge_point.as_ref().is_some_and(|point| point.as_str() == UNIT)
    }

    /// The stage that source must be approved through. None stands for the whole route, which is also
    /// what a workflow must finish if it lacks the stage that policy names.
    pub fn merge_point_in<'a>(&'a self, workflow: &'a Workflow) -> Option<&'a Slug> {
        match &self.merge_point {
            Some(point) if workflow.stage(point).is_some() => Some(point),
            Some(_) if !self.merges_by_unit() && self.edition > Edition::First => None,
            _ => workflow.merge_point.as_ref(),
        }
    }

    /// `name` is a scope's, or that of a workflow without scopes.
    pub fn allows_route(&self, name: &Slug) -> bool {
        self.scopes.as_ref().is_none_or(|allowed| allowed.contains(name))
    }

    /// Refuses a route that could never merge, before any work goes into it.
    pub fn require_route(&self, name: &Slug) -> Result<()> {
        if self.allows_route(name) { Ok(()) } else { Err(self.refusal_of_route(name)) }
    }

    pub fn refusal_of_route(&self, name: &Slug) -> Error {
        let allowed = text::listed(self.scopes.iter().flatten());
        Error::refused(format!("policy doesn't let {name} merge; it has `scopes: [{allowed}]`"))
            .help(Help::ChooseAllowedRoute)
            .by_rule(Rule::Incomplete)
    }

    /// Whether to offer the scope unasked. `quick` is no shorter where it takes every stage's signers.
    pub fn favours_route(&self, name: &Slug) -> bool {
        let is_closed_shortcut = name.as_str() == QUICK && !self.stages.is_empty() && !self.allows_shortcut(QUICK);
        self.allows_route(name) && !is_closed_shortcut
    }

    pub fn allows_shortcut(&self, name: &str) -> bool {
        self.shortcuts.iter().any(|shortcut| shortcut.as_str() == name)
    }

    /// Whether anything in it names a stage or a route, or could reach a workflow's folders.
    pub fn depends_on_routes(&self) -> bool {
        let names_stages = !self.stages.is_empty()
            || !self.paths.is_empty()
            || !self.commands.is_empty()
            || self.merge_point.is_some();
        let names_routes =
            self.scopes.is_some() || !self.shortcuts.is_empty() || self.workflow.is_some() || self.scope.is_some();
        names_stages || names_routes || !self.exempt.is_empty() || !self.bots.is_empty()
    }

    pub fn is_exempt(&self, path: &str) -> bool {
        self.reaches(&self.exempt, path) && !self.needs_a_person(path)
    }

    /// Whether a pattern under `exempt` or `bots` reaches the path, whatever else policy says of it.
    pub fn may_let_through(&self, path: &str) -> bool {
        self.reaches(&self.exempt, path) || self.bots.values().any(|patterns| self.reaches(patterns, path))
    }

    /// Whether patterns that let changes through reach `path`. Artifacts, memory and the other files that
    /// steer agents are reached only by a pattern that names them outright.
    fn reaches(&self, patterns: &Globs, path: &str) -> bool {
        for pattern in patterns.iter().filter(|pattern| pattern.permits(path, self.edition)) {
            if self.edition == Edition::First {
                return true;
            }
            let mut names = steering::names_in(path, &self.routes.folders);
            if names.is_empty() {
                names = self.steering.names_in(path);
            }
            if names.is_empty() || names.iter().any(|name| pattern.spells_out(name)) {
                return true;
            }
        }
        false
    }

    /// Policy, records and whatever a path rule names need a person, whatever else the policy allows.
    fn needs_a_person(&self, path: &str) -> bool {
        layout::is_setting(path)
            || RecordPath::containing(path).is_some()
            || self.paths.iter().any(|rule| self.applies(rule, path))
    }

    pub fn applies(&self, rule: &PathRule, path: &str) -> bool {
        rule.paths.apply_to(path, self.edition)
    }

    /// Whether the rule applies to anything beneath a submodule or a symbolic link, a change to which
    /// changes every path there.
    pub fn applies_beneath(&self, rule: &PathRule, link: &str) -> bool {
        self.edition > Edition::First && rule.paths.lead_through(link)
    }

    pub fn is_source<'a>(&self, path: &str, routes: impl IntoIterator<Item = &'a Route>) -> bool {
        let is_ours = layout::is_setting(path) || paths::is_under(path, "aidlc");
        !is_ours && !routes.into_iter().any(|route| route.holds(path)) && !self.reaches(&self.exempt, path)
    }
}

fn by_login<'a, T>(accounts: &'a BTreeMap<String, T>, login: &str) -> Option<&'a T> {
    accounts.iter().find(|(known, _)| known.trim_start_matches('@').eq_ignore_ascii_case(login)).map(|(_, value)| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_optional() {
        for content in ["", "# nothing yet\r\n", "\u{feff}exempt:\nroles:\n"] {
            assert_eq!(Policy::parse(content.as_bytes()).unwrap(), Policy::default());
        }
    }

    #[test]
    fn words_and_names_are_read_in_any_case() {
        let typed = "proof: Touch\nprompts: DIGEST\nroles: {Security: [a]}\nstages: {NFR-Design: {role: security}}";
        assert_eq!(Policy::parse(typed.as_bytes()).unwrap(), Policy::parse(typed.to_lowercase().as_bytes()).unwrap());
    }

    #[test]
    fn mistakes_are_named() {
        for (content, cause) in [
            ("trunk: main\nexmpt: []", "unknown field `exmpt`"),
            ("proof: chat", "`chat` is not one of review, key, touch"),
            ("stages: {nfr-design: {people: 2}, NFR-Design: {}}", "duplicate key"),
            ("commands:\n  a: [x]\n  a: [y]", "duplicate key"),
            ("stages: {nfr-design: {role: security}}", "no role `security`"),
            ("stages: {nfr-design: {people: 0}}", "nonzero"),
            ("exempt: ['!docs/**']", "negated"),
        ] {
            let error = Policy::parse(content.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn only_a_pattern_that_names_them_reaches_what_steers_agents() {
        for (pattern, path, is_exempt) in [
            ("**/*.md", "docs/guide.md", true),
            ("**/*.md", "specs/notes/api.md", true),
            ("**/*.md", "AGENTS.md", false),
            ("docs/**", "docs/claude.md", false),
            ("**/*.md", "web/.claude/commands/ship.md", false),
            (".github/**", ".github/hooks/aidlc.json", false),
            (".github/**", ".github/ISSUE_TEMPLATE/bug.md", true),
            ("aidlc/**", "aidlc/spaces/default/memory/org.md", false),
            ("**/*.md", "openspec/changes/cart/proposal.md", false),
            ("**/*.md", "specs/001-cart/spec.md", false),
            ("**/AGENTS.md", "web/AGENTS.md", true),
            (".claude", ".claude/skills/ship/SKILL.md", true),
            ("aidlc/spaces/*/memory/**", "aidlc/spaces/default/memory/org.md", true),
        ] {
            let yaml = format!("{{exempt: ['{pattern}'], bots: {{bot: ['{pattern}']}}}}");
            let policy = Policy { routes: Routes::built_in(), ..Policy::parse(yaml.as_bytes()).unwrap() };
            assert_eq!(policy.is_exempt(path), is_exempt, "{pattern} on {path}");
            assert_eq!(policy.lets_bot_change("bot", path), is_exempt, "a bot's {pattern} on {path}");
            assert!(Policy { edition: Edition::First, ..policy }.is_exempt(path), "{pattern} once reached {path}");
        }
    }

    #[test]
    fn policy_and_records_are_never_exempt() {
        let policy = Policy::parse(b"exempt: ['**']").unwrap();
        assert!(policy.is_exempt("src/a.rs"));
        for path in [".aidlc/approvers", ".AIDLC/config.yaml", "aidlc/spaces/default/intents/270102-x/route.yaml"] {
            assert!(!policy.is_exempt(path), "{path}");
        }
    }
}
