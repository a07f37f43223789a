//! The brief for working on a stage.

use git_aidlc::error::Result;
use git_aidlc::model::documents::plan::Step;
use git_aidlc::model::engine::{Autonomy, Mark, State};
use git_aidlc::model::names::Place;
use git_aidlc::model::text;
use git_aidlc::model::workflow::{ArtifactKind, Gate, Mode, Part, Stage, role_summary};
use git_aidlc::ops::memory;
use git_aidlc::ops::submit::gate_notes::gate_title;
use git_aidlc::store::{Intent, Workspace};

use super::page::Page;
use super::{Brief, Output, context};

pub const ENDING: &str = "\n## Finish\n\n";

/// Room for the headings and pointers that are written however little is left.
const SLACK: usize = 700;

struct Work<'a> {
    page: Page<'a>,
    state: &'a State,
    stage: &'a Stage,
    at: &'a Place,
    part: Part,
    brief: &'a Brief,
}

pub fn on_route(workspace: &Workspace, intent: &Intent, stage: &Stage, at: &Place, brief: &Brief) -> Result<String> {
    let mut work = Work::new(workspace, &intent.state, stage, at, brief);
    work.units()?;
    work.conditions();
    work.history()?;
    let how = match stage.gate {
        Gate::None => "Run `git aidlc submit`, which ends this stage, then `git aidlc next`.",
        _ => "Run `git aidlc submit --summary \"what you made, and what deserves a look\"`, then `git aidlc next`.",
    };
    let commands = match workspace.gate_commands(&intent.state.route, stage, work.part) {
        Ok(commands) => commands.to_run,
        // The work can go on while someone mends the trunk.
        Err(broken) => return work.finish(&format!("{how} It will refuse for as long as this holds: {broken}")),
    };
    if commands.is_empty() {
        return work.finish(how);
    }
    let commands = text::listed(commands.iter().map(|command| format!("`{command}`")));
    work.finish(&format!("{how} `submit` first runs {}, which must pass.", text::shortened(&commands, 200)))
}

pub fn isolated(workspace: &Workspace, intent: &Intent, stage: &Stage, at: &Place, brief: &Brief) -> Result<String> {
    Work::new(workspace, &intent.state, stage, at, brief)
        .finish("This run stands apart from the route: commit what you wrote with `git commit`, and don't submit it.")
}

impl<'a> Work<'a> {
    fn new(workspace: &'a Workspace, state: &'a State, stage: &'a Stage, at: &'a Place, brief: &'a Brief) -> Self {
        let part = brief.part.unwrap_or(Part::Result);
        let title = format!("{} {}", stage.number, text::capitalized(gate_title(stage, at, part)));
        let mut page = Page::titled(workspace, title);
        page.quote(&state.description, 700);
        let scope = state.scope.as_ref().map(|scope| format!("scope {scope}, ")).unwrap_or_default();
        let code = if brief.writes_code { "Source may change now." } else { "Change no source file now." };
        page.paragraph(format!(
            "{} project, {scope}depth {}, test strategy {}. {code}",
            state.route.project, state.depth, state.test_strategy
        ));
        Self { page, state, stage, at, part, brief }
    }

    fn is_untouched(&self) -> bool {
        !self.state.progress(self.at).was_submitted
    }

    /// Says at the start of the first unit what a person can do with units.
    fn units(&mut self) -> Result<()> {
        let state = self.state;
        let is_first = state.places().find(|(stage, _)| stage.per_unit).is_some_and(|(_, first)| first == *self.at);
        let has_choice = state.units.len() > 1 && state.unit_branches.is_empty() && state.autonomy == Autonomy::Gated;
        if is_first && has_choice && self.is_untouched() { self.page.rule("brief/units.md") } else { Ok(()) }
    }

    /// A stage that a person added is not the agent's to weigh.
    fn conditions(&mut self) {
        if !self.stage.is_conditional() || !self.is_untouched() || !self.state.route.execute.contains(&self.stage.slug)
        {
            return;
        }
        let conditions = [("Do it if", &self.stage.execute_if), ("Skip it if", &self.stage.skip_if)];
        let sentences: String = conditions
            .into_iter()
            .filter_map(|(start, condition)| Some(format!("{start} {}. ", condition.as_ref()?.trim_end_matches('.'))))
            .collect();
        self.page.paragraph(format!(
            "First decide whether this stage applies. {sentences}To skip, run `git aidlc skip \"REASON\"` and tell \
             the person."
        ));
    }

    /// Why the work is back at a stage that it has been through.
    fn history(&mut self) -> Result<()> {
        let progress = self.state.progress(self.at);
        if !progress.feedback.is_empty() || progress.mark == Mark::Revising {
            self.page.paragraph("## Changes requested");
            if progress.feedback.is_empty() {
                self.page.paragraph("They haven't said what to change: ask.");
            }
            for feedback in &progress.feedback {
                self.page.quote(feedback, 1_000);
            }
            self.page.rule("brief/revising.md")
        } else if progress.was_done && !progress.plan_approved {
            self.page.rule("brief/reopened.md")
        } else {
            Ok(())
        }
    }

    fn finish(mut self, how: &str) -> Result<String> {
        self.roles()?;
        self.instructions()?;
        self.outputs();
        let ending = format!("{ENDING}{how}\n");
        // The rest grows with the project, so it shares what room is left.
        let reserved = ending.len() + SLACK;
        self.steps(self.page.room(reserved) / 3);
        self.inputs(self.page.room(reserved) / 3 * 2)?;
        for (path, rules) in memory::rules(self.page.workspace, self.state, self.stage)? {
            self.page.paragraph(if rules.len() + path.len() < self.page.room(reserved) {
                format!("## Rules from {path}\n\n{rules}")
            } else {
                format!("Read and follow the rules in {path}.")
            });
        }
        Ok(self.page.text + &ending)
    }

    fn roles(&mut self) -> Result<()> {
        let (page, stage) = (&mut self.page, self.stage);
        page.role("Role", stage.lead.as_str())?;
        let supports = (!stage.supports.is_empty()).then(|| format!("Supports: {}. ", text::listed(&stage.supports)));
        let reviewer = stage.reviewer.as_ref().filter(|_| self.part == Part::Result);
        let reviewer = reviewer.map(|reviewer| format!("Reviewer: {reviewer}. "));
        let (supports, reviewer) = (supports.unwrap_or_default(), reviewer.unwrap_or_default());
        page.paragraph(format!("Lead: {}. {supports}{reviewer}Mode: {}.", stage.lead, stage.mode));
        if !stage.supports.is_empty() || stage.mode != Mode::Inline {
            page.rule(&format!("modes/{}.md", stage.mode))?;
        }
        let mut concerns = Vec::new();
        for role in &stage.supports {
            let text = page.rule_text(&format!("roles/{role}.md"))?.unwrap_or_default();
            concerns.extend(role_summary(&text).map(|concern| format!("- {role}: {}", text::shortened(concern, 120))));
        }
        if !concerns.is_empty() {
            page.paragraph(concerns.join("\n"));
        }
        Ok(())
    }

    fn instructions(&mut self) -> Result<()> {
        let Self { page, state, stage, brief, part, .. } = self;
        let usual = || format!("{}/{}", state.route.workflow.name, stage.slug);
        let file = stage.instructions.clone().unwrap_or_else(usual);
        let read = |suffix: &str| page.rule_text(&format!("stages/{file}{suffix}.md"));
        let own = if *part == Part::Plan { read(".plan")? } else { None }.or(read("")?);
        page.paragraph("## Instructions");
        page.paragraph(own.unwrap_or_else(|| format!("Carry out {} and write the files below.", stage.name)));
        let asks = brief.produces.iter().chain(&brief.may_produce).any(|output| output.kind == ArtifactKind::Questions);
        for (applies, heading, path) in [
            (brief.plan.is_none(), "Depth", format!("depth/{}.md", state.depth)),
            (stage.tests, "Tests", format!("testing/{}.md", state.test_strategy)),
            (asks, "Questions", "brief/questions.md".into()),
            (brief.plan.is_some() && stage.writes_code, "Commits", "brief/steps.md".into()),
            (true, "Always", "brief/common.md".into()),
        ] {
            if applies {
                page.paragraph(format!("## {heading}"));
                page.rule(&path)?;
            }
        }
        if let Some(reviewer) = stage.reviewer.as_ref().filter(|_| *part == Part::Result) {
            page.role("Reviewer", reviewer.as_str())?;
            page.rule("brief/review.md")?;
        }
        Ok(())
    }

    fn outputs(&mut self) {
        let Brief { produces, may_produce, .. } = self.brief;
        if produces.is_empty() && may_produce.is_empty() {
            return;
        }
        self.page.paragraph("## Outputs\n");
        let mut item = |output: &Output, remark: &str| {
            let sections =
                (!output.sections.is_empty()).then(|| format!(" (sections: {})", text::listed(&output.sections)));
            self.page.line(format!("- {}{}{remark}", output.path, sections.unwrap_or_default()));
        };
        produces.iter().for_each(|output| item(output, ""));
        may_produce.iter().for_each(|output| item(output, " (where needed)"));
    }

    fn steps(&mut self, room: usize) {
        let Some(plan) = &self.brief.plan else { return };
        let mut open = self.brief.steps.iter().map(|planned| &planned.step).filter(|step| !step.done).peekable();
        if open.peek().is_none() {
            return self.page.paragraph(format!("Every step of {plan} is ticked."));
        }
        self.page.paragraph(format!("## Open steps of {plan}\n"));
        self.page.list(open.map(step_line), room, "see the plan");
    }

    fn inputs(&mut self, room: usize) -> Result<()> {
        let inputs = self.brief.inputs.iter().map(|input| {
            format!("{}{}", input.path, if input.exists { "" } else { " (missing: say what you assume instead)" })
        });
        let scan =
            self.brief.scan.as_ref().map(|scan| format!("{scan}/ (the newest scan of the code; read what you need)"));
        let mut all = inputs.chain(scan).chain(context::references(self.page.workspace, self.state)?).peekable();
        if all.peek().is_some() {
            self.page.paragraph("## Inputs\n");
            self.page.list(all, room, "`git aidlc next --json`, and the folders above");
        }
        Ok(())
    }
}

fn step_line(step: &Step) -> String {
    let remarks = [
        step.optional.then(|| "optional".to_owned()),
        step.parallel.then(|| "parallel".to_owned()),
        (!step.depends_on.is_empty()).then(|| format!("after {}", text::listed(&step.depends_on))),
        step.blocked.as_ref().map(|why| format!("blocked: {}", text::shortened(why, 60))),
    ];
    let remarks: String = remarks.into_iter().flatten().map(|remark| format!(" [{remark}]")).collect();
    format!("{}: {}{remarks}", step.id, text::shortened(&step.title, 80))
}
