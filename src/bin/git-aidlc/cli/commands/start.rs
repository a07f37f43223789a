use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::git::Checkout;
use git_aidlc::model::names::{Label, Slug};
use git_aidlc::model::remedy::Remedy;
use git_aidlc::model::text;
use git_aidlc::model::workflow::{ProjectType, Stage};
use git_aidlc::ops::start::{self, BranchChoice, StartOptions, StartOutcome, Started};
use git_aidlc::{Intent, Workspace};

use crate::cli::axes::AxisOptions;
use crate::cli::decide::{self, Decision};
use crate::cli::open_for_work;
use crate::cli::then_next::ThenNext;
use crate::screens::{out, progress, remedies};

/// Start an intent, on a new branch from the trunk
#[derive(Args, Default)]
pub struct Start {
    /// What is to be done
    #[arg(value_name = "TEXT", required = true)]
    description: Vec<String>,
    #[command(flatten)]
    axes: AxisOptions,
    /// aidlc, aidlc-v1, cc-sdd, openspec, spec-kit, or one from .aidlc/workflows/; by default policy's, or else aidlc
    #[arg(long)]
    workflow: Option<Slug>,
    /// Begin at this stage or phase, skipping what comes before
    #[arg(long, value_name = "STAGE", alias = "phase")]
    stage: Option<String>,
    /// The name of its record and branch; by default the first words of TEXT
    #[arg(long)]
    label: Option<Label>,
    /// The space of its record; by default the current one
    #[arg(long)]
    space: Option<Slug>,
    /// Stay on this branch, adopting any work that it has
    #[arg(long, conflicts_with_all = ["from", "worktree"])]
    here: bool,
    /// Cut the branch from this revision
    #[arg(long, value_name = "REF")]
    from: Option<String>,
    /// Check the branch out in a new working tree beside this one
    #[arg(long)]
    worktree: bool,
    /// Scan the code even though the space has a scan
    #[arg(long)]
    rescan: bool,
    /// Let the specification gates pass by themselves; a person must ask for this
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    then_next: ThenNext,
}

impl Start {
    pub fn run(self) -> Result<()> {
        self.run_in(open_for_work()?)
    }

    /// Describes another intent with the same workflow and scope.
    pub fn like(intent: &Intent, description: String) -> Self {
        Self {
            description: vec![description],
            axes: AxisOptions::of_scope(intent.state.scope.clone()),
            workflow: Some(intent.state.route.workflow.name.clone()),
            ..Self::default()
        }
    }

    pub fn run_in(self, mut workspace: Workspace) -> Result<()> {
        let mut options = self.options();
        let presence = self.decision.presence();
        let Started { mut intent, worktree, grant } = loop {
            match start::start(&mut workspace, &options, &presence)? {
                StartOutcome::Started(started) => break *started,
                StartOutcome::NeedsScope(question) => options.axes = self.axes.ask(&workspace, &question)?,
            }
        };
        if let Some(grant) = grant {
            decide::settle(grant.record(&mut workspace, &mut intent, &presence)?)?;
        }
        welcome(&workspace, &intent, &self.axes)?;
        if !self.then_next.is_wanted {
            out::next_command_in(worktree.as_deref(), remedies::command(&intent.next_move()));
        } else if let Some(folder) = worktree {
            out::next_move(&Remedy::EnterWorktree(folder));
        }
        self.then_next.print(&workspace, &intent)
    }

    fn options(&self) -> StartOptions {
        let checkout = if self.worktree { Checkout::NewWorktree } else { Checkout::ThisTree };
        let branch =
            if self.here { BranchChoice::Here } else { BranchChoice::New { from: self.from.clone(), checkout } };
        StartOptions {
            description: self.description.join(" "),
            workflow: self.workflow.clone(),
            axes: self.axes.choices(),
            recommended: self.axes.recommend.clone(),
            stage: self.stage.clone(),
            label: self.label.clone(),
            space: self.space.clone(),
            branch,
            rescan: self.rescan,
            autonomy: self.yes,
        }
    }
}

fn welcome(workspace: &Workspace, intent: &Intent, axes: &AxisOptions) -> Result<()> {
    let state = &intent.state;
    let route = &state.route;
    if let Some(welcome) = workspace.rule_text(&format!("welcome/{}.md", route.workflow.name))? {
        out::line(format!("{welcome}\n"));
    }
    out::row(&[
        (out::GOOD, &"Started "),
        (out::BOLD, &route.label),
        (out::PLAIN, &format!(" on {}", workspace.branch_name())),
    ]);
    if let Some(scope) = &state.scope {
        axes.show_outcome(scope);
    }
    let ahead = state.stages().filter(|stage| !stage.is_automatic() && !state.overall_state(stage, None).is_passed());
    let (automatic, _) = state.tally(Stage::is_automatic);
    if automatic > 0 {
        out::field("Done", format!("{} of set-up, with no gate", text::counted(automatic, "stage")));
    }
    out::field("Route", text::listed(ahead.map(|stage| &stage.name)));
    if !route.dropped.is_empty() {
        let why = if route.project == ProjectType::Greenfield {
            "there is no code yet"
        } else {
            "a scan exists; --rescan makes a new one"
        };
        out::field("Left out", format!("{} ({why})", text::listed(&route.dropped)));
    }
    out::line(progress::line(intent));
    Ok(())
}
