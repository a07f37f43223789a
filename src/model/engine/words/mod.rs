//! A turn decides only what its words say. This is where each decision has its words.

mod reply;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use self::reply::Reply;
use super::next::{GateOption, Next};
use super::state::State;
use super::{Action, Autonomy};
use crate::model::names::{Place, Slug};
use crate::model::workflow::{Part, Stage};

/// How far a message asks for an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Agreement {
    /// It says what it wants, so it counts whatever came before it.
    Explicit,
    /// It only says yes, so it counts only as the answer to the tool's own question.
    Bare,
    /// It asks for something else, or for more than that.
    None,
}

/// The replies that ask for one action.
pub struct Wording {
    /// The ways to name the action. The first is the one to suggest.
    names: Vec<String>,
    /// The team's own approving phrases.
    approving: Vec<String>,
    kind: DecisionKind,
}

/// What an action takes besides its names.
#[derive(Clone, Copy)]
enum DecisionKind {
    /// It passes what is open, so any agreement is about it.
    Passing,
    /// It changes course, so a yes counts and "carry on" doesn't. An approving word is worth this much.
    Detour { approval: Agreement },
    /// It gives up so much that the person must name it.
    Weighty,
}

impl Wording {
    /// The wording of `action` while `next` is due, in a team that has these `approving` phrases of its own.
    pub fn of(state: &State, next: &Next<'_>, action: &Action, approving: &[String]) -> Self {
        // At an open gate, "approve" is about the gate.
        let is_at_gate = matches!(next, Next::Gate { .. } | Next::Stale { .. });
        let detour = |approval| DecisionKind::Detour { approval: if is_at_gate { Agreement::None } else { approval } };
        let kind = match action {
            Action::Approve { .. } | Action::Keep { .. } => DecisionKind::Passing,
            Action::Skip { .. } | Action::JumpForward { .. } | Action::SetScope { .. } => detour(Agreement::Bare),
            Action::Recompose { change } if change.add.len() == 1 && change.drop.is_empty() => detour(Agreement::Bare),
            Action::Amend { .. } | Action::Recompose { .. } => detour(Agreement::Explicit),
            _ => DecisionKind::Weighty,
        };
        Self { names: names_of_action(state, next, action), approving: approving.to_vec(), kind }
    }

    /// The wording with which a person takes the scope called `scope` for a new intent.
    pub fn of_scope(scope: &Slug, approving: &[String]) -> Self {
        let openings = ["", "scope", "use", "use the", "go with", "lets go with", "lets use"];
        let ways =
            openings.iter().flat_map(|opening| [format!("{opening} {scope}"), format!("{opening} {scope} scope")]);
        let names = ways.chain([format!("{scope} is fine"), format!("{scope}スコープ")]).collect();
        Self { names, approving: approving.to_vec(), kind: DecisionKind::Passing }
    }

    /// Whether `message` names the action, as opposed to agreeing with it.
    pub fn is_named_by(&self, message: &str) -> bool {
        self.read(message).is_some_and(|reply| reply.names_decision)
    }

    pub fn agreement(&self, message: &str) -> Agreement {
        if typed_options(message).iter().any(|option| self.names.contains(option)) {
            return Agreement::Explicit;
        }
        let Some(reply) = self.read(message) else { return Agreement::None };
        match self.kind {
            DecisionKind::Passing if reply.names_decision || reply.approves => Agreement::Explicit,
            // "/aidlc next" and "/aidlc continue" ask the agent to take up its work.
            DecisionKind::Passing if is_command(message) => Agreement::None,
            DecisionKind::Passing => Agreement::Bare,
            DecisionKind::Detour { approval } => agreement_to_detour(reply, approval),
            DecisionKind::Weighty if reply.names_decision => Agreement::Explicit,
            DecisionKind::Weighty => Agreement::None,
        }
    }

    /// Whether a bare yes to the tool's question can decide the action.
    pub fn takes_bare_assent(&self) -> bool {
        !matches!(self.kind, DecisionKind::Weighty)
    }

    /// The phrase to ask for. Someone whose latest `turn` is in Japanese is offered the Japanese one.
    pub fn suggestion(&self, turn: Option<&str>) -> Option<&str> {
        let is_japanese = |text: &str| text.contains(reply::is_japanese);
        if turn.is_some_and(is_japanese)
            && let Some(name) = self.names.iter().find(|name| is_japanese(name))
        {
            return Some(name);
        }
        self.names.first().map(String::as_str)
    }

    fn read(&self, message: &str) -> Option<Reply> {
        Reply::read(message, &self.names, &self.approving)
    }
}

fn agreement_to_detour(reply: Reply, approval: Agreement) -> Agreement {
    if reply.approves && approval == Agreement::None {
        return Agreement::None;
    }
    if reply.names_decision {
        // "Skip next" is not about this stage.
        return if reply.moves_on { Agreement::None } else { Agreement::Explicit };
    }
    if reply.approves {
        approval
    } else if reply.assents {
        Agreement::Bare
    } else {
        Agreement::None
    }
}

/// Whether the message is nothing but agreement and courtesy, whatever it answers.
pub fn only_agrees(message: &str) -> bool {
    Reply::read(message, &[], &[]).is_some()
}

/// Whether the message says yes to a question that has only yes and no for answers.
pub fn says_yes(message: &str) -> bool {
    Reply::read(message, &[], &[]).is_some_and(|reply| reply.assents || reply.approves)
}

/// The message without case, width and punctuation; nothing for a question.
fn essence(message: &str) -> Option<String> {
    let plain = message.nfkc().collect::<String>().to_lowercase();
    // "-1" is a vote against, not option 1; "!approve" and "~~approve~~" say the opposite too.
    let start = plain.trim_start();
    let is_negated = start.starts_with('!')
        || plain.contains("~~")
        || start.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_numeric));
    if plain.contains('?') || is_negated {
        return None;
    }
    let is_gap =
        |c: char| c.is_whitespace() || c.is_ascii_punctuation() || "。、・「」『』【】“”‘’–—¡«»\u{feff}".contains(c);
    let mut words = plain.split(is_gap).filter(|word| !word.is_empty()).peekable();
    words.next_if_eq(&"aidlc");
    Some(words.join(" ")).filter(|essence| !essence.is_empty())
}

/// Whether the whole message is one of the phrases.
pub fn says<P: AsRef<str>>(message: &str, phrases: impl IntoIterator<Item = P>) -> bool {
    essence(message)
        .is_some_and(|said| phrases.into_iter().any(|phrase| essence(phrase.as_ref()).as_ref() == Some(&said)))
}

/// Whether a rejection's message only picks the option, and so tells nothing of what to change.
pub(super) fn only_rejects(message: &str) -> bool {
    says(message, ["2", "option 2", "request changes", "2 request changes", "reject", "redo", "2 redo"])
}

fn is_command(message: &str) -> bool {
    matches!(message.split_whitespace().next(), Some("/aidlc" | "$aidlc"))
}

/// The options of a typed command such as `/aidlc --scope mvp --depth minimal`, with their values.
pub fn typed_options(message: &str) -> Vec<String> {
    let plain = message.nfkc().collect::<String>().to_lowercase().replace('=', " ");
    if plain.contains('?') || !is_command(&plain) {
        return Vec::new();
    }
    let words: Vec<_> = plain.split_whitespace().collect();
    let with_value = words.windows(2).filter(|pair| pair[0].starts_with("--")).map(|pair| pair.join(" "));
    words.iter().filter(|word| word.starts_with('-')).map(|word| word.to_string()).chain(with_value).collect()
}

fn names_of_action(state: &State, next: &Next<'_>, action: &Action) -> Vec<String> {
    let option = |option| names_of_option(state, next, &option);
    let with_stage = |patterns: &[&str], slug: &Slug| {
        filled_in(patterns, &state.route.stage(slug).map(names_of_stage).unwrap_or_default())
    };
    let lists = match action {
        Action::Approve { at, part, .. } => {
            let patterns =
                ["approve {}", "approve the {}", "{} approved", "{} looks good", "the {} looks good", "{}を承認"];
            let plan = if *part == Part::Plan { owned(&["plan", "計画", "プラン"]) } else { Vec::new() };
            let stage = state.route.stage(&at.stage).map(|stage| stage.name.clone());
            let subjects: Vec<_> = plan.into_iter().chain(stage).chain([at.stage.to_string()]).collect();
            vec![owned(&["approve", "承認"]), option(GateOption::Approve), filled_in(&patterns, &subjects)]
        }
        Action::AcceptAsIs { .. } => {
            vec![owned(&["accept as-is", "accept it as-is", "現状のまま承認"]), option(GateOption::AcceptAsIs)]
        }
        Action::Keep { places } => vec![
            keeping_until(state, next, places),
            owned(&["keep", "keep all", "keep it", "keep them", "keep them all", "維持"]),
            option(GateOption::Approve),
        ],
        Action::Amend { .. } => vec![owned(&["amend", "approve the amendment", "approve amendment", "修正を承認"])],
        Action::Skip { at } => vec![
            with_stage(&["skip {}"], &at.stage),
            owned(&["skip", "skip it", "skip this stage", "スキップ", "飛ばして", "飛ばしてください"]),
            with_stage(&["{}をスキップ", "{}はスキップ"], &at.stage),
        ],
        Action::JumpForward { to } => vec![
            with_stage(&["jump to {}", "jump {}", "skip to {}", "go to {}", "--stage {}"], &to.stage),
            with_stage(&["{}へジャンプ", "{}にジャンプ"], &to.stage),
            filled_in(&["--phase {}", "--stage {}", "jump to {}", "jump {}"], &names_of_opened_phase(state, &to.stage)),
        ],
        Action::Recompose { change } => {
            let route = owned(&["approve the route", "approve route", "ルートを承認"]);
            match change.add.as_slice() {
                [slug] if change.drop.is_empty() => vec![
                    with_stage(&["add {}", "add stage {}", "{}を追加"], slug),
                    option(GateOption::AddStage(slug.clone())),
                    route,
                ],
                _ => vec![route],
            }
        }
        Action::SetScope { scope, .. } => {
            let patterns = ["set scope {}", "--scope {}", "scope {}", "change scope to {}", "スコープを{}に変更"];
            vec![filled_in(&patterns, &[scope.to_string()])]
        }
        Action::SetAutonomy(Autonomy::Yes) => vec![owned(&["grant autonomy", "--autonomy yes"])],
        Action::SetAutonomy(_) => {
            vec![owned(&["grant autonomy", "autonomous", "continue autonomously", "--autonomy units", "自律実行"])]
        }
        Action::Redact { .. } => vec![owned(&["redact", "redact it"])],
        _ => Vec::new(),
    };
    lists.concat()
}

fn owned(phrases: &[&str]) -> Vec<String> {
    phrases.iter().map(|phrase| phrase.to_string()).collect()
}

/// Each of the `patterns`, with each of the `names` in place of its `{}`.
fn filled_in(patterns: &[&str], names: &[String]) -> Vec<String> {
    patterns.iter().cartesian_product(names).map(|(pattern, name)| pattern.replace("{}", name)).collect()
}

/// An option that is on offer goes by its number, its label, or both.
fn names_of_option(state: &State, next: &Next<'_>, option: &GateOption) -> Vec<String> {
    let Some(index) = state.options(next).iter().position(|offered| offered == option) else { return Vec::new() };
    let label = state.option_label(next, option);
    let mut names = filled_in(&["{}", "option {}", "{}番"], &[(index + 1).to_string()]);
    names.extend([format!("{} {label}", index + 1), label]);
    names
}

/// The ways to keep the stale places in `kept`, and to redo the one after them.
fn keeping_until(state: &State, next: &Next<'_>, kept: &[Place]) -> Vec<String> {
    let Next::Stale { places: stale, .. } = next else { return Vec::new() };
    let Some(redone) = stale.get(kept.len()) else { return Vec::new() };
    // A name that also fits a kept stage would have stopped there.
    let taken: Vec<_> = kept.iter().flat_map(|place| names_of_place(state, place)).collect();
    let mut names = names_of_place(state, redone);
    names.retain(|name| !taken.contains(name));
    filled_in(&["keep until {}"], &names)
}

fn names_of_stage(stage: &Stage) -> Vec<String> {
    let aliases = stage.aliases.iter().map(Slug::to_string);
    [stage.slug.to_string(), stage.number.clone(), stage.name.clone()].into_iter().chain(aliases).collect()
}

/// A place goes by its stage, its unit, or both.
pub fn names_of_place(state: &State, place: &Place) -> Vec<String> {
    let of_stage = state.route.stage(&place.stage).map(names_of_stage).unwrap_or_default();
    let of_unit = place.unit.iter().flat_map(|unit| [place.to_string(), unit.to_string()]);
    of_unit.chain(of_stage).collect()
}

/// The names of the stage's phase, if it is the first of that phase on the route.
fn names_of_opened_phase(state: &State, slug: &Slug) -> Vec<String> {
    let phase = state.route.stage(slug).and_then(|stage| state.route.workflow.phase_of(stage));
    let Some(phase) = phase else { return Vec::new() };
    let first = state.stages().find(|stage| stage.phase == phase.slug);
    if first.is_none_or(|first| first.slug != *slug) {
        return Vec::new();
    }
    [phase.slug.to_string()].into_iter().chain(phase.number.map(|number| number.to_string())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wording(names: &[&str], kind: DecisionKind) -> Wording {
        Wording { names: owned(names), approving: Vec::new(), kind }
    }

    #[track_caller]
    fn check(wording: &Wording, expected: Agreement, messages: &[&str]) {
        for message in messages {
            assert_eq!(wording.agreement(message), expected, "{message}");
        }
    }

    #[test]
    fn a_typed_command_asks_for_each_of_its_options() {
        let scope = wording(&["--scope mvp"], DecisionKind::Weighty);
        check(&scope, Agreement::Explicit, &["/aidlc --scope mvp", "$aidlc --depth minimal --scope=MVP"]);
        check(&scope, Agreement::None, &["don't run /aidlc --scope mvp", "/aidlc --scope mvp?", "/aidlc --scope poc"]);
    }

    #[test]
    fn a_command_to_go_on_passes_no_gate() {
        let gate = wording(&[], DecisionKind::Passing);
        check(&gate, Agreement::Explicit, &["/aidlc approve"]);
        check(&gate, Agreement::None, &["/aidlc next", "/aidlc continue"]);
    }

    #[test]
    fn a_detour_takes_a_yes_but_no_word_that_could_mean_going_on_as_before() {
        let skip = wording(&["skip", "skip it", "スキップ"], DecisionKind::Detour { approval: Agreement::None });
        check(&skip, Agreement::Explicit, &["yes, skip it please", "スキップしてください", "はい、スキップで"]);
        check(&skip, Agreement::Bare, &["yes", "go ahead", "はい、大丈夫です", "ok, continue"]);
        let others =
            ["continue", "all good", "大丈夫です", "続けて", "skip next", "approve", "don't skip", "スキップしない"];
        check(&skip, Agreement::None, &others);
    }

    #[test]
    fn a_weighty_decision_must_be_named() {
        let grant = wording(&["grant autonomy"], DecisionKind::Weighty);
        check(&grant, Agreement::Explicit, &["ok, grant autonomy"]);
        check(&grant, Agreement::None, &["yes", "approve"]);
    }
}
