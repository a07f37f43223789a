//! The brief as Markdown, for each thing that can come next.

use git_aidlc::error::Result;
use git_aidlc::model::engine::{Next, OpenGate, State};
use git_aidlc::model::names::{Branch, Place, UnitName};
use git_aidlc::model::remedy::Remedy;
use git_aidlc::model::text;
use git_aidlc::model::workflow::{Part, Stage};
use git_aidlc::ops::submit::gate_notes::gate_title;
use git_aidlc::proof::delivery::Delivery;
use git_aidlc::store::{Intent, Workspace};
use itertools::Itertools;

use super::page::Page;
use super::{Brief, work};
use crate::screens::remedies;

pub fn compose(workspace: &Workspace, intent: &Intent, next: &Next<'_>, brief: &Brief) -> Result<String> {
    let (state, label) = (&intent.state, &intent.state.route.label);
    let told = |title: String, rule: &str| {
        let mut page = Page::titled(workspace, title);
        page.rule(rule).map(|()| page)
    };
    let mut page = match next {
        Next::Work { stage, at, .. } => {
            let others = at.unit.as_ref().filter(|unit| intent.unit.as_ref() != Some(unit));
            match others.and_then(|unit| Some((unit, state.open_unit_branch(unit)?))) {
                Some((unit, branch)) => unit_elsewhere(workspace, intent, unit, branch)?,
                None => return work::on_route(workspace, intent, stage, at, brief),
            }
        }
        Next::Gate { stage, at, gate } => {
            let mut page = told(format!("Gate: {}", gate_title(stage, at, gate.part)), "brief/gate.md")?;
            open_gate(&mut page, state, stage, at, gate);
            page
        }
        Next::Stale { stage, at, places } => {
            let mut page = told(format!("{} is stale", gate_title(stage, at, Part::Result)), "brief/stale.md")?;
            page.paragraph("Keep takes all of these as they are; Redo reopens the first:\n");
            page.list(places.iter().map(Place::to_string), 1_500, "`git aidlc status --json`");
            if places.len() > 1 {
                page.paragraph(
                    "To keep the first few and redo a later one, they say \"keep until X\", with X as it is listed \
                     or just its unit. Then run `git aidlc approve --until X`.",
                );
            }
            page
        }
        Next::Parked => {
            let cursor = intent.cursor();
            let at = cursor.map(|(stage, at)| format!(" at {}", gate_title(stage, &at, Part::Result)));
            told(format!("{label} is parked{}", at.unwrap_or_default()), "brief/parked.md")?
        }
        Next::UnitDone(unit) => {
            let mut page = Page::titled(workspace, format!("The unit {unit} is finished"));
            page.paragraph(format!(
                "The work goes on in the intent's own branch. Go there with `git aidlc switch {}`, or to its \
                 working tree, then run `git merge {}` and `git aidlc next`. If someone else has that branch, push \
                 this one for them to merge.",
                text::shell_word(intent.record.name()),
                text::shell_word(workspace.branch_name())
            ));
            page
        }
        Next::Done => {
            let mut page = told(format!("{label} is complete"), "brief/done.md")?;
            if let Some(delivery) = Delivery::of(workspace, intent)? {
                page.paragraph(how_to_merge(&delivery));
            }
            page
        }
        Next::Abandoned => {
            let mut page = Page::titled(workspace, format!("{label} was abandoned"));
            page.paragraph("Do no more work on it. `git aidlc resume` takes it up again.");
            page
        }
    };
    let options = state.options(next);
    if !options.is_empty() {
        page.paragraph("## Options\n");
        (1..).zip(&options).for_each(|(number, option)| {
            page.line(format!(
                "{number}. {}: `{}`",
                state.option_label(next, option),
                remedies::command(&option.remedy())
            ))
        });
    }
    Ok(page.text)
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

fn open_gate(page: &mut Page<'_>, state: &State, stage: &Stage, at: &Place, gate: &OpenGate) {
    page.paragraph("## To review\n");
    let artifacts = gate.submission.artifacts.resolved(&state.route.folder(stage, at.unit.as_ref()));
    if artifacts.is_empty() || stage.delivers_changes(gate.part) {
        page.line("- the changes to the project, which `git aidlc diff` shows");
    }
    page.list(artifacts.into_keys(), 3_000, "`git aidlc status`");
    gate.summary.iter().for_each(|summary| page.quote(summary, 4_000));
    if state.announces_as_is(at) {
        page.paragraph("Tell them that after one more request for changes, the gate will also offer Accept as-is.");
    }
    if state.progress(at).rejections > 0 && !state.corrections.is_empty() {
        page.paragraph(
            "Once they have approved, `git aidlc learn` lists their corrections: offer to keep any that should \
             always apply.",
        );
    }
}

/// The composer's brief: the stages that can still be put on the route or taken off it.
pub fn composer(workspace: &Workspace, state: &State) -> Result<String> {
    let mut page = Page::titled(workspace, format!("Compose the route of {}", state.route.label));
    page.quote(&state.description, 700);
    page.role("Role", "composer")?;
    page.paragraph("## Instructions");
    page.rule("brief/compose.md")?;
    page.paragraph("## Stages\n");
    let row = |stage: &Stage| {
        let choice = if state.is_on_route(stage) { "EXECUTE" } else { "SKIP" };
        let condition = stage.execute_if.as_ref().map(|condition| format!("; worth running if {condition}"));
        let makers = stage.consumes.iter().filter_map(|name| state.route.workflow.producer(name));
        let needs: Vec<_> = makers.map(|(maker, _)| &maker.number).unique().collect();
        let needs = if needs.is_empty() { String::new() } else { format!("; needs {}", text::listed(needs)) };
        format!("{} {}: now {choice}{needs}{}", stage.number, stage.slug, condition.unwrap_or_default())
    };
    let rows = state.route.stages().iter().filter(|stage| state.is_open(stage)).map(row);
    page.list(rows, page.room(100), "route.yaml in the intent's record");
    Ok(page.text)
}
