//! The brief as Markdown, for each thing that can come next.

use git_aidlc::error::Result;
use git_aidlc::model::engine::{Next, OpenGate, State};
use git_aidlc::model::names::{Branch, Place, UnitName};
use git_aidlc::model::remedy::Remedy;
use git_aidlc::model::text;
use git_aidlc::model::workflow::{Part, Stage};
use git_aidlc::ops::one_page;
use git_aidlc::ops::status::Delivery;
use git_aidlc::ops::submit::gate_notes::gate_title;
use git_aidlc::{Intent, Workspace};
use itertools::Itertools;

use super::page::Page;
use super::{Brief, work};
use crate::screens::{self, remedies};

pub fn compose(workspace: &Workspace, intent: &Intent, next: &Next<'_>, brief: &Brief) -> Result<String> {
    let state = &intent.state;
    let mut page = match next {
        Next::Work { stage, at, .. } => {
            if let Some(unit) = &at.unit
                && intent.unit.as_ref() != Some(unit)
                && let Some(branch) = state.open_unit_branch(unit)
            {
                unit_elsewhere(workspace, intent, unit, branch)?
            } else {
                return work::on_route(workspace, intent, stage, at, brief);
            }
        }
        Next::Gate { stage, at, gate } => open_gate(workspace, intent, stage, at, gate)?,
        Next::Stale { stage, at, places } => stale(workspace, stage, at, places)?,
        Next::Parked => parked(workspace, intent)?,
        Next::UnitDone(unit) => unit_done(workspace, intent, unit),
        Next::Done => done(workspace, intent)?,
        Next::Abandoned => {
            let mut page = Page::titled(workspace, format!("{} was abandoned", state.route.label));
            page.paragraph("Do no more work on it. `git aidlc resume` takes it up again.");
            page
        }
    };
    let options = state.options(next);
    if !options.is_empty() {
        page.paragraph("## Options\n");
    }
    for (number, option) in (1..).zip(&options) {
        let command = remedies::command(&option.remedy());
        page.line(format!("{number}. {}: `{command}`", state.option_label(next, option)));
    }
    Ok(page.text)
}

fn stale<'a>(workspace: &'a Workspace, stage: &Stage, at: &Place, places: &[Place]) -> Result<Page<'a>> {
    let mut page = Page::titled(workspace, format!("{} is stale", gate_title(stage, at, Part::Result)));
    page.rule("brief/stale.md")?;
    page.paragraph("Keep takes all of these as they are; Redo reopens the first:\n");
    page.list(places.iter().map(Place::to_string), 1_500, "`git aidlc status --json`");
    if places.len() > 1 {
        page.paragraph(
            "To keep the first few and redo a later one, they say \"keep until X\", with X as it is listed or just \
             its unit. Then run `git aidlc approve --until X`.",
        );
    }
    Ok(page)
}

fn parked<'a>(workspace: &'a Workspace, intent: &Intent) -> Result<Page<'a>> {
    let mut title = format!("{} is parked", intent.state.route.label);
    if let Some((stage, at)) = intent.cursor() {
        title += &format!(" at {}", gate_title(stage, &at, Part::Result));
    }
    let mut page = Page::titled(workspace, title);
    page.rule("brief/parked.md")?;
    Ok(page)
}

fn unit_done<'a>(workspace: &'a Workspace, intent: &Intent, unit: &UnitName) -> Page<'a> {
    let mut page = Page::titled(workspace, format!("The unit {unit} is finished"));
    page.paragraph(format!(
        "The work goes on in the intent's own branch. Go there with `git aidlc switch {}`, or to its working tree, \
         then run `git merge {}` and `git aidlc next`. If someone else has that branch, push this one for them to \
         merge.",
        text::shell_word(intent.record.name()),
        text::shell_word(workspace.branch_name())
    ));
    page
}

fn done<'a>(workspace: &'a Workspace, intent: &Intent) -> Result<Page<'a>> {
    let mut page = Page::titled(workspace, format!("{} is complete", intent.state.route.label));
    page.rule("brief/done.md")?;
    if let Some(delivery) = Delivery::of(workspace, intent)? {
        page.paragraph(how_to_merge(&delivery));
    }
    Ok(page)
}

fn unit_elsewhere<'a>(workspace: &'a Workspace, intent: &Intent, unit: &UnitName, branch: &Branch) -> Result<Page<'a>> {
    let mut page = Page::titled(workspace, format!("{unit} is being built on {branch}"));
    page.paragraph(match workspace.finished_copy(intent, unit, branch)? {
        Some(copy) => {
            format!("It is finished. Run `git merge {}`, then `git aidlc next`.", text::shell_word(&copy.to_string()))
        }
        None => format!(
            "It is not finished, as far as this clone has seen. Run `git fetch` and `git aidlc next` once; if you are \
             still here, tell the person and end your turn. If they want you to build it, run `git aidlc unit {unit}`."
        ),
    });
    Ok(page)
}

fn how_to_merge(delivery: &Delivery) -> String {
    let told = |standing: &str, cause: &str, remedy: &Remedy| {
        format!(
            "{standing}: {}. The way on is `{}`. Only a person signs, in their own terminal.",
            text::printable(cause),
            text::printable(&remedies::command(remedy))
        )
    };
    match delivery {
        Delivery::Unsigned => "To merge it they run `git aidlc sign` in their own terminal; you can't do that for \
                               them. Then `git aidlc verify` passes and `git aidlc pr` opens the pull request."
            .into(),
        Delivery::Signed => {
            "It is signed. Run `git aidlc verify`, and then `git aidlc pr` unless the pull request is open.".into()
        }
        Delivery::Stale(obstacle) => {
            told("No signature covers it as it stands", &remedies::message(obstacle), &obstacle.remedy)
        }
        Delivery::Insufficient(obstacle) => {
            told("It has a signature, but can't merge yet", &remedies::message(obstacle), &obstacle.remedy)
        }
        Delivery::Unchecked { cause } => told("Its signature can't be checked", cause, &Remedy::Verify),
        Delivery::Merged => "It is merged, so do no more work on this branch.".into(),
    }
}

fn open_gate<'a>(
    workspace: &'a Workspace,
    intent: &Intent,
    stage: &Stage,
    at: &Place,
    gate: &OpenGate,
) -> Result<Page<'a>> {
    let state = &intent.state;
    let mut page = Page::titled(workspace, format!("Gate: {}", gate_title(stage, at, gate.part)));
    page.rule("brief/gate.md")?;
    page.paragraph("## To review\n");
    let artifacts = gate.submission.artifacts.resolved(&state.route.folder(stage, at.unit.as_ref()));
    if artifacts.is_empty() || stage.delivers_changes(gate.part) {
        page.line("- the changes to the project, which `git aidlc diff` shows");
    }
    page.list(artifacts.into_keys(), 3_000, "`git aidlc status`");
    if let Some(summary) = &gate.summary {
        page.quote(summary, 4_000);
    }
    if let Some(at_gate) = one_page::at_gate(workspace, intent)? {
        page.paragraph("Show them the whole page:");
        page.quote_file(&at_gate.text, 3_000);
        if let Some(offer) = screens::one_page::fuller_route(&at_gate) {
            page.paragraph(offer);
        }
    }
    if state.announces_as_is(at) {
        page.paragraph("Tell them that after one more request for changes, the gate will also offer Accept as-is.");
    }
    if state.progress(at).rejections > 0 && !state.corrections.is_empty() {
        page.paragraph(
            "Once they have approved, `git aidlc learn` lists their corrections: offer to keep any that should \
             always apply.",
        );
    }
    Ok(page)
}

/// Returns the composer's brief, with the stages that can still be put on the route or taken off it.
pub fn composer(workspace: &Workspace, state: &State) -> Result<String> {
    let mut page = Page::titled(workspace, format!("Compose the route of {}", state.route.label));
    page.quote(&state.description, 700);
    page.role("Role", "composer")?;
    page.paragraph("## Instructions");
    page.rule("brief/compose.md")?;
    page.paragraph("## Stages\n");
    let open = state.route.stages().iter().filter(|stage| state.is_open(stage));
    page.list(open.map(|stage| stage_choice(state, stage)), page.room(100), "route.yaml in the intent's record");
    Ok(page.text)
}

fn stage_choice(state: &State, stage: &Stage) -> String {
    let choice = if state.is_on_route(stage) { "EXECUTE" } else { "SKIP" };
    let mut line = format!("{} {}: now {choice}", stage.number, stage.slug);
    let producers = stage.consumes.iter().filter_map(|name| state.route.workflow.producer(name));
    let needs: Vec<_> = producers.map(|(producer, _)| &producer.number).unique().collect();
    if !needs.is_empty() {
        line += &format!("; needs {}", text::listed(needs));
    }
    if let Some(condition) = &stage.execute_if {
        line += &format!("; worth running if {condition}");
    }
    line
}
