//! The brief for working on a stage.

use git_aidlc::error::Result;
use git_aidlc::model::documents::plan::Step;
use git_aidlc::model::engine::{Autonomy, Mark, State};
use git_aidlc::model::names::{Place, Slug, layout};
use git_aidlc::model::text;
use git_aidlc::model::workflow::{ArtifactKind, Gate, Mode, Part, Stage, role_summary};
use git_aidlc::ops::submit::gate_notes::gate_title;
use git_aidlc::ops::{inputs, memory};
use git_aidlc::{Intent, Workspace};

use super::page::Page;
use super::{Brief, Output, code_first};

/// This heading begins the last part of the brief, which says how the move ends.
pub const ENDING: &str = "\n## Finish\n\n";

/// This much room is kept for the headings and pointers that are written however little is left.
const SLACK: usize = 700;

/// Writes the page for one stage, section by section.
struct Work<'a> {
    page: Page<'a>,
    intent: &'a Intent,
    state: &'a State,
    stage: &'a Stage,
    at: &'a Place,
    part: Part,
    brief: &'a Brief,
}

/// Returns the text for the stage that is due.
pub fn on_route(workspace: &Workspace, intent: &Intent, stage: &Stage, at: &Place, brief: &Brief) -> Result<String> {
    let mut work = Work::new(workspace, intent, stage, at, brief);
    work.units()?;
    work.conditions();
    work.history()?;
    let how = match stage.gate {
        Gate::None => "Run `git aidlc submit`, which ends this stage, then `git aidlc next`.",
        _ => {
            "Run `git aidlc submit --summary \"what you made, and what deserves a look\"`. If it opens a gate, put \
             that to the person and end your turn; otherwise run `git aidlc next`."
        }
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

/// Returns the text for a stage that is run by itself.
pub fn isolated(workspace: &Workspace, intent: &Intent, stage: &Stage, at: &Place, brief: &Brief) -> Result<String> {
    Work::new(workspace, intent, stage, at, brief)
        .finish("This run stands apart from the route: commit what you wrote with `git commit`, and don't submit it.")
}

impl<'a> Work<'a> {
    fn new(workspace: &'a Workspace, intent: &'a Intent, stage: &'a Stage, at: &'a Place, brief: &'a Brief) -> Self {
        let state = &intent.state;
        let part = brief.part.unwrap_or(Part::Result);
        let title = format!("{} {}", stage.number, text::capitalized(gate_title(stage, at, part)));
        let mut page = Page::titled(workspace, title);
        page.quote(&state.description, 700);
        let scope = match &state.scope {
            Some(scope) => format!("scope {scope}, "),
            None => String::new(),
        };
        let code = if brief.writes_code { "Source may change now." } else { "Change no source file now." };
        page.paragraph(format!(
            "{} project, {scope}depth {}, test strategy {}. {code}",
            state.route.project, state.depth, state.test_strategy
        ));
        Self { page, intent, state, stage, at, part, brief }
    }

    fn is_untouched(&self) -> bool {
        !self.state.progress(self.at).was_submitted
    }

    /// Says at the start of the first unit what a person can do with units.
    fn units(&mut self) -> Result<()> {
        let state = self.state;
        let is_first = state.places().find(|(stage, _)| stage.per_unit).is_some_and(|(_, first)| first == *self.at);
        let has_choice = state.units.len() > 1 && state.unit_branches.is_empty() && state.autonomy == Autonomy::Gated;
        if is_first && has_choice && self.is_untouched() {
            self.page.rule("brief/units.md")?;
        }
        Ok(())
    }

    /// Has the agent decide whether a conditional stage applies.
    fn conditions(&mut self) {
        // A stage that a person added is not the agent's to weigh.
        let was_added = !self.state.route.execute.contains(&self.stage.slug);
        if !self.stage.is_conditional() || !self.is_untouched() || was_added {
            return;
        }
        let mut sentences = String::new();
        if let Some(condition) = &self.stage.execute_if {
            sentences += &format!("Do it if {}. ", condition.trim_end_matches('.'));
        }
        if let Some(condition) = &self.stage.skip_if {
            sentences += &format!("Skip it if {}. ", condition.trim_end_matches('.'));
        }
        self.page.paragraph(format!(
            "First decide whether this stage applies. {sentences}To skip, run `git aidlc skip \"REASON\"` and tell \
             the person."
        ));
    }

    /// Says why the work is back at a stage that it has been through.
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

    /// Writes the sections that every stage has, and last of all `how` the move ends.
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
            if rules.len() + path.len() < self.page.room(reserved) {
                self.page.paragraph(format!("## Rules from {path}\n\n{rules}"));
            } else {
                self.page.paragraph(format!("Read and follow the rules in {path}."));
            }
        }
        if self.state.route.is_code_first(self.stage) {
            let room = self.page.room(reserved);
            code_first::show_diff(&mut self.page, self.intent, room)?;
        }
        Ok(self.page.text + &ending)
    }

    /// A stage's result may be reviewed, but its plan never is.
    fn reviewer(&self) -> Option<&'a Slug> {
        match self.part {
            Part::Plan => None,
            Part::Result => self.stage.reviewer.as_ref(),
        }
    }

    fn roles(&mut self) -> Result<()> {
        let stage = self.stage;
        self.page.role("Role", stage.lead.as_str())?;
        let mut cast = format!("Lead: {}. ", stage.lead);
        if !stage.supports.is_empty() {
            cast += &format!("Supports: {}. ", text::listed(&stage.supports));
        }
        if let Some(reviewer) = self.reviewer() {
            cast += &format!("Reviewer: {reviewer}. ");
        }
        let mode = stage.mode_at(self.part, self.state.depth);
        self.page.paragraph(format!("{cast}Mode: {mode}."));
        // One short document needs no account of how the roles share it.
        if stage.is_condensed(self.part, self.state.depth) {
            return Ok(());
        }
        if !stage.supports.is_empty() || mode != Mode::Inline {
            self.page.rule(&format!("modes/{mode}.md"))?;
        }
        let mut concerns = Vec::new();
        for role in &stage.supports {
            if let Some(description) = self.page.rule_text(&format!("roles/{role}.md"))?
                && let Some(concern) = role_summary(&description)
            {
                concerns.push(format!("- {role}: {}", text::shortened(concern, 120)));
            }
        }
        if !concerns.is_empty() {
            self.page.paragraph(concerns.join("\n"));
        }
        Ok(())
    }

    fn instructions(&mut self) -> Result<()> {
        let brief = self.brief;
        self.page.paragraph("## Instructions");
        self.page.paragraph(self.stage_instructions()?);
        if brief.plan.is_none() && self.stage.only_page().is_none() {
            self.section("Depth", &format!("depth/{}.md", self.state.depth))?;
        }
        if self.stage.tests {
            self.section("Tests", &format!("testing/{}.md", self.state.test_strategy))?;
        }
        if brief.produces.iter().chain(&brief.may_produce).any(|output| output.kind == ArtifactKind::Questions) {
            self.section("Questions", "brief/questions.md")?;
        }
        if brief.plan.is_some() && self.stage.writes_code {
            self.section("Commits", "brief/steps.md")?;
        }
        self.section("Always", "brief/common.md")?;
        if let Some(reviewer) = self.reviewer() {
            self.page.role("Reviewer", reviewer.as_str())?;
            self.page.rule("brief/review.md")?;
        }
        Ok(())
    }

    /// A plan may have instructions of its own. A team's stage may have none at all.
    fn stage_instructions(&self) -> Result<String> {
        let name = match &self.stage.instructions {
            Some(name) => name.clone(),
            None => format!("{}/{}", self.state.route.workflow.name, self.stage.slug),
        };
        if self.part == Part::Plan
            && let Some(for_plan) = self.instructions_in(&format!("stages/{name}.plan"))?
        {
            return Ok(for_plan);
        }
        match self.instructions_in(&format!("stages/{name}"))? {
            Some(instructions) => Ok(instructions),
            None => Ok(format!("Carry out {} and write the files below.", self.stage.name)),
        }
    }

    /// A gate that asks for one document may have shorter instructions. Ours never displace a team's own.
    fn instructions_in(&self, stem: &str) -> Result<Option<String>> {
        let full = format!("{stem}.md");
        let short = format!("{stem}.minimal.md");
        let is_teams = |rule: &str| self.page.workspace.repo.exists(&format!("{}/{rule}", layout::RULES));
        if self.stage.is_condensed(self.part, self.state.depth)
            && (is_teams(&short) || !is_teams(&full))
            && let Some(instructions) = self.page.rule_text(&short)?
        {
            return Ok(Some(instructions));
        }
        self.page.rule_text(&full)
    }

    fn section(&mut self, heading: &str, rule: &str) -> Result<()> {
        self.page.paragraph(format!("## {heading}"));
        self.page.rule(rule)
    }

    fn outputs(&mut self) {
        let Brief { produces, may_produce, .. } = self.brief;
        if produces.is_empty() && may_produce.is_empty() {
            return;
        }
        self.page.paragraph("## Outputs\n");
        for output in produces {
            self.page.line(format!("- {}", output_line(output)));
        }
        for output in may_produce {
            self.page.line(format!("- {} (where needed)", output_line(output)));
        }
    }

    fn steps(&mut self, room: usize) {
        let Some(plan) = &self.brief.plan else { return };
        let steps = self.brief.steps.iter().map(|planned| &planned.step);
        let open: Vec<_> = steps.filter(|step| !step.done).collect();
        if open.is_empty() {
            self.page.paragraph(format!("Every step of {plan} is ticked."));
            return;
        }
        self.page.paragraph(format!("## Open steps of {plan}\n"));
        self.page.list(open.into_iter().map(step_line), room, "see the plan");
    }

    fn inputs(&mut self, room: usize) -> Result<()> {
        let mut items = Vec::new();
        for input in &self.brief.inputs {
            let remark = if input.exists { "" } else { " (missing: say what you assume instead)" };
            items.push(format!("{}{remark}", input.path));
        }
        if let Some(scan) = &self.brief.scan {
            items.push(format!("{scan}/ (the newest scan of the code; read what you need)"));
        }
        items.extend(inputs::references(self.page.workspace, self.state)?);
        if !items.is_empty() {
            self.page.paragraph("## Inputs\n");
            self.page.list(items, room, "`git aidlc next --json`, and the folders above");
        }
        Ok(())
    }
}

fn output_line(output: &Output) -> String {
    if output.sections.is_empty() {
        return output.path.clone();
    }
    format!("{} (sections: {})", output.path, text::listed(&output.sections))
}

fn step_line(step: &Step) -> String {
    let mut line = format!("{}: {}", step.id, text::shortened(&step.title, 80));
    if step.optional {
        line += " [optional]";
    }
    if step.parallel {
        line += " [parallel]";
    }
    if !step.depends_on.is_empty() {
        line += &format!(" [after {}]", text::listed(&step.depends_on));
    }
    if let Some(why) = &step.blocked {
        line += &format!(" [blocked: {}]", text::shortened(why, 60));
    }
    line
}
