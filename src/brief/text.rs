//! The brief as Markdown, held under its size however large the project is.

use super::{Brief, Output, context};
use crate::engine::{Next, OpenGate, State};
use crate::error::Result;
use crate::intent::gate_notes::gate_title;
use crate::intent::{Intent, Workspace};
use crate::text;
use crate::workflow::{ArtifactKind, Gate, Part, Place, Stage};

/// A brief stays under 12 KB, with room for a warning above it.
const BUDGET: usize = 11_700;

struct Page<'a> {
    workspace: &'a Workspace,
    text: String,
}

impl Page<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn paragraph(&mut self, paragraph: impl AsRef<str>) {
        self.text.extend(["\n", paragraph.as_ref(), "\n"]);
    }

    fn rule(&mut self, path: &str) -> Result<()> {
        self.workspace.rule_text(path).map(|rule| rule.iter().for_each(|rule| self.paragraph(rule)))
    }

    /// As many items as fit in `room` bytes, then how many are left and where they are.
    fn list(&mut self, items: impl IntoIterator<Item = String>, room: usize, rest: &str) {
        let (mut items, end) = (items.into_iter().peekable(), self.text.len() + room);
        while let Some(item) = items.next_if(|item| self.text.len() + item.len() < end) {
            self.line(format!("- {item}"));
        }
        if items.peek().is_some() {
            self.line(format!("- and {} more: {rest}", items.count()));
        }
    }

    /// Someone's words, marked off from the instructions.
    fn quote(&mut self, words: &str, most_bytes: usize) {
        let cut = words.floor_char_boundary(most_bytes);
        let quoted = words[..cut].lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n");
        self.paragraph(if cut < words.len() { quoted + "… (`git aidlc log` has the rest)" } else { quoted });
    }
}

pub fn compose(workspace: &Workspace, intent: &Intent, next: &Next<'_>, brief: &Brief) -> Result<String> {
    let (mut page, state) = (Page { workspace, text: String::new() }, &intent.state);
    match next {
        Next::Work { stage, at, .. } => return work(page, intent, stage, at, brief, &finish(state, stage, at)),
        Next::Gate { stage, at, gate } => open_gate(&mut page, state, stage, at, gate)?,
        Next::Stale { stage, places, .. } => {
            page.line(format!("# {} is stale", stage.name));
            page.rule("brief/stale.md")?;
            page.paragraph("Keep takes all of these as they are; Redo reopens the first:");
            page.list(places.iter().map(Place::to_string), 1_500, "`git aidlc status --json`");
        }
        Next::Parked => {
            page.line(format!("# {} is parked", state.route.label));
            page.rule("brief/parked.md")?;
        }
        Next::UnitDone(unit) => {
            page.line(format!("# The unit {unit} is finished"));
            page.paragraph("Merge this branch into the intent's own, where the work goes on.");
        }
        Next::Done => {
            page.line(format!("# {} is complete", state.route.label));
            page.rule("brief/done.md")?;
        }
        Next::Abandoned => page.line(format!(
            "# {} was abandoned\n\nDo no more work on it. `git aidlc resume` takes it up again.",
            state.route.label
        )),
    }
    let options = state.options(next);
    if !options.is_empty() {
        page.paragraph("## Options\n");
        (1..).zip(&options).for_each(|(number, option)| {
            page.line(format!("{number}. {}: `{}`", state.option_label(next, option), option.command()))
        });
    }
    Ok(page.text)
}

pub fn isolated(workspace: &Workspace, intent: &Intent, stage: &Stage, at: &Place, brief: &Brief) -> Result<String> {
    let finish = "This run stands apart from the route: commit what you wrote with `git commit`, and don't submit it.";
    work(Page { workspace, text: String::new() }, intent, stage, at, brief, finish)
}

fn open_gate(page: &mut Page<'_>, state: &State, stage: &Stage, at: &Place, gate: &OpenGate) -> Result<()> {
    page.line(format!("# Gate: {}", gate_title(stage, at, gate.part)));
    page.rule("brief/gate.md")?;
    page.paragraph("## To review\n");
    page.list(
        gate.submission.artifacts.resolved(&state.route.folder(stage, at.unit.as_ref())).into_keys(),
        3_000,
        "`git aidlc status`",
    );
    gate.summary.iter().for_each(|summary| page.quote(summary, 4_000));
    if state.announces_as_is(at) {
        page.paragraph("Tell them that after one more request for changes, the gate will also offer Accept as-is.");
    }
    if !state.corrections.is_empty() {
        page.paragraph("Once they have decided, `git aidlc learn` lists their corrections: offer to keep any that should always apply.");
    }
    Ok(())
}

fn finish(state: &State, stage: &Stage, at: &Place) -> String {
    let mut finish = match stage.gate {
        Gate::None => "Run `git aidlc submit`, which ends this stage, then `git aidlc next`.".to_owned(),
        _ => "Run `git aidlc submit --summary \"what you made, in a sentence or two\"`, then `git aidlc next`."
            .to_owned(),
    };
    if stage.is_conditional() && !state.progress(at).was_submitted {
        let conditions = [("Do this stage if", &stage.execute_if), ("Skip it if", &stage.skip_if)];
        finish.extend(
            conditions.into_iter().filter_map(|(start, condition)| {
                Some(format!(" {start} {}.", condition.as_ref()?.trim_end_matches('.')))
            }),
        );
        finish.push_str(" To skip: `git aidlc skip \"REASON\"`.");
    }
    if let Some(branch) = at.unit.as_ref().and_then(|unit| state.unit_branches.get(unit)) {
        finish.push_str(&format!(" This unit's branch is {branch}: on any other, merge that one first."));
    }
    finish
}

fn work(mut page: Page<'_>, intent: &Intent, stage: &Stage, at: &Place, brief: &Brief, finish: &str) -> Result<String> {
    let (state, part) = (&intent.state, brief.part.unwrap_or(Part::Result));
    page.line(format!("# {} {}", stage.number, text::capitalized(gate_title(stage, at, part))));
    page.quote(&state.description, 700);
    let scope = state.scope.as_ref().map(|scope| format!("scope {scope}, ")).unwrap_or_default();
    let code = if brief.writes_code { "Source may change now." } else { "Change no source file now." };
    page.paragraph(format!(
        "{} project, {scope}depth {}, test strategy {}. {code}",
        state.route.project, state.depth, state.test_strategy
    ));
    if let Some(feedback) = &state.progress(at).feedback {
        page.paragraph("## Changes requested");
        page.quote(feedback, 1_000);
        page.rule("brief/revising.md")?;
    }
    role(&mut page, stage)?;
    instructions(&mut page, state, stage, brief, part)?;
    outputs(&mut page, brief);
    let ending = format!("\n## Finish\n\n{finish}\n");
    // The rest grows with the project, so it shares what room is left.
    let room = |page: &Page<'_>, share: usize| BUDGET.saturating_sub(page.text.len() + ending.len() + 400) / share;
    if let Some(plan) = &brief.plan {
        page.paragraph(format!("## Open steps of {plan}\n"));
        let open = brief
            .steps
            .iter()
            .filter(|planned| !planned.step.done)
            .map(|planned| format!("{}: {}", planned.step.id, text::shortened(&planned.step.title, 80)));
        page.list(open, room(&page, 3), "see the plan");
    }
    let references = context::references(page.workspace, state)?;
    let scan = context::newest_scan(page.workspace, state)?
        .filter(|scan| *scan != state.route.codekb)
        .map(|scan| format!("{scan}/ (the newest scan of the code)"));
    if !brief.inputs.is_empty() || !references.is_empty() || scan.is_some() {
        page.paragraph("## Read\n");
        let inputs = brief.inputs.iter().map(|input| {
            format!("{}{}", input.path, if input.exists { "" } else { " (missing: say what you assume instead)" })
        });
        page.list(
            inputs.chain(scan).chain(references),
            room(&page, 3) * 2,
            "`git aidlc next --json`, and the folders above",
        );
    }
    for (path, rules) in context::memory(page.workspace, state, stage)? {
        let fits = rules.len() + path.len() < room(&page, 1);
        page.paragraph(if fits {
            format!("## Rules from {path}\n\n{rules}")
        } else {
            format!("Read and follow the rules in {path}.")
        });
    }
    Ok(page.text + &ending)
}

fn role(page: &mut Page<'_>, stage: &Stage) -> Result<()> {
    let role = page.workspace.rule_text(&format!("roles/{}.md", stage.lead))?;
    page.paragraph(
        role.as_deref()
            .and_then(|role| role.strip_prefix("# "))
            .map_or_else(|| format!("## Role: {}", stage.lead), |role| format!("## Role: {role}")),
    );
    let supports = (!stage.supports.is_empty()).then(|| format!("Supports: {}. ", text::listed(&stage.supports)));
    let reviewer = stage.reviewer.as_ref().map(|reviewer| format!("Reviewer: {reviewer}. "));
    page.paragraph(format!(
        "Lead: {}. {}{}Mode: {}.",
        stage.lead,
        supports.unwrap_or_default(),
        reviewer.unwrap_or_default(),
        stage.mode
    ));
    if stage.supports.is_empty() && stage.mode == crate::workflow::Mode::Inline {
        Ok(())
    } else {
        page.rule(&format!("modes/{}.md", stage.mode))
    }
}

fn instructions(page: &mut Page<'_>, state: &State, stage: &Stage, brief: &Brief, part: Part) -> Result<()> {
    let file = stage.instructions.clone().unwrap_or_else(|| format!("{}/{}", state.route.workflow.name, stage.slug));
    let read = |suffix: &str| page.workspace.rule_text(&format!("stages/{file}{suffix}.md"));
    let own = if part == Part::Plan { read(".plan")? } else { None }.map_or_else(|| read(""), |plan| Ok(Some(plan)))?;
    page.paragraph("## Instructions");
    match own {
        Some(own) if own.len() > BUDGET / 2 => {
            page.paragraph(format!("Read and follow .aidlc/rules/stages/{file}.md, and any .plan.md beside it."))
        }
        Some(own) => page.paragraph(own),
        None => page.paragraph(format!("Carry out {} and write the files below.", stage.name)),
    }
    let asks = brief.produces.iter().chain(&brief.may_produce).any(|output| output.kind == ArtifactKind::Questions);
    let extras = [
        (brief.plan.is_none(), format!("depth/{}.md", state.depth)),
        (stage.tests, format!("testing/{}.md", state.test_strategy)),
        (asks, "brief/questions.md".into()),
        (brief.plan.is_some(), "brief/steps.md".into()),
        (stage.reviewer.is_some() && part == Part::Result, "brief/review.md".into()),
        (true, "brief/common.md".into()),
    ];
    extras.iter().filter(|(applies, _)| *applies).try_for_each(|(_, path)| page.rule(path))
}

fn outputs(page: &mut Page<'_>, brief: &Brief) {
    if brief.produces.is_empty() && brief.may_produce.is_empty() {
        return;
    }
    page.paragraph("## Write\n");
    let mut item = |output: &Output, remark: &str| {
        let sections =
            (!output.sections.is_empty()).then(|| format!(" (sections: {})", text::listed(&output.sections)));
        page.line(format!("- {}{}{remark}", output.path, sections.unwrap_or_default()));
    };
    brief.produces.iter().for_each(|output| item(output, ""));
    brief.may_produce.iter().for_each(|output| item(output, " (where needed)"));
}
