use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::git::{Checkout, Repo};
use git_aidlc::model::engine::{Action, Autonomy, Evidence, words};
use git_aidlc::model::finding::Rule;
use git_aidlc::model::names::{Label, Slug};
use git_aidlc::model::text;
use git_aidlc::model::workflow::{Gate, ProjectType, Stage, Workflow};
use git_aidlc::ops::decide::record_as_drafted;
use git_aidlc::ops::start::{self, Branching, Request};
use git_aidlc::store::waiting_prompts::Inbox;
use git_aidlc::store::{Draft, Intent, Workspace};

use crate::cli::axes::{Axes, AxisChoice};
use crate::cli::decide::{self, Decision};
use crate::cli::open_for_work;
use crate::cli::terminal::Terminal;
use crate::screens::remedies;
use crate::screens::{out, progress};

/// Start an intent, on a new branch from the trunk
#[derive(Args, Default)]
pub struct Start {
    /// What is to be done
    #[arg(value_name = "TEXT", required = true)]
    description: Vec<String>,
    #[command(flatten)]
    axes: AxisChoice,
    /// aidlc (the default), aidlc-v1, cc-sdd, openspec, spec-kit, or one from .aidlc/workflows/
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
}

impl Start {
    pub fn run(self) -> Result<()> {
        self.run_in(open_for_work()?)
    }

    /// Another intent with the same workflow and scope.
    pub fn like(intent: &Intent, description: String) -> Self {
        let (axes, workflow) =
            (AxisChoice::of_scope(intent.state.scope.clone()), Some(intent.state.route.workflow.name.clone()));
        Self { description: vec![description], axes, workflow, ..Self::default() }
    }

    pub fn run_in(self, mut workspace: Workspace) -> Result<()> {
        let description = self.description.join(" ").trim().to_owned();
        if description.is_empty() {
            return Err(Error::refused("an intent needs a description")
                .help("say what is to be done, as in `git aidlc start \"fix the rounding bug\"`"));
        }
        let catalog = workspace.catalog()?;
        let workflow = catalog.workflow(&self.workflow.clone().unwrap_or_else(|| Slug::built_in("aidlc")))?;
        let Axes { scope, depth, test_strategy } = self.axes.settle(&workspace, &catalog, &workflow, &description)?;
        let grant = self.grant(&workspace, &workflow)?;
        start::commit_settings(&mut workspace)?;
        let request = Request {
            description,
            workflow,
            scope,
            depth,
            test_strategy,
            id: None,
            label: self.label.clone(),
            space: self.space.clone().map_or_else(|| workspace.space(), Ok)?,
            stage: self.stage.clone(),
            rescan: self.rescan,
            branching: self.branching(&workspace)?,
        };
        let plan = start::plan(&workspace, request)?;
        let (mut intent, folder) = start::begin(&mut workspace, plan)?;
        if let Some(folder) = &folder {
            workspace = Workspace::of(Repo::at(folder)?)?.lock()?;
        }
        if let Some(draft) = grant {
            decide::settle(record_as_drafted(&mut workspace, &mut intent, draft, &self.decision.presence())?)?;
        }
        welcome(&workspace, &intent)?;
        out::next_command_in(folder.as_deref(), remedies::command(&intent.next_move()));
        Ok(())
    }

    /// Another intent's uncommitted work stays where it is.
    fn branching(&self, workspace: &Workspace) -> Result<Branching> {
        if self.here {
            return Ok(Branching::Here);
        }
        let stands_aside =
            self.worktree || (workspace.current_record()?.is_some() && !workspace.repo.uncommitted(&[])?.is_empty());
        let checkout = if stands_aside { Checkout::NewWorktree } else { Checkout::ThisTree };
        Ok(Branching::NewBranch { from: self.from.clone(), checkout })
    }

    /// Checked before anything is written, since the prompt that grants it goes into the first event.
    fn grant(&self, workspace: &Workspace, workflow: &Workflow) -> Result<Option<Draft>> {
        if !self.yes {
            return Ok(None);
        }
        if workflow.stages.iter().all(|stage| stage.gate != Gate::PersonOrYes) {
            return Err(Error::refused(format!("{} has no gate that -y passes", workflow.title)).help("leave out -y"));
        }
        let draft = Draft::new(Action::SetAutonomy(Autonomy::Yes));
        let asks = |said: &str| {
            words::says(said, ["grant autonomy"])
                || words::typed_options(said).iter().any(|option| ["-y", "--yes"].contains(&option.as_str()))
        };
        let turn = Inbox(&workspace.repo).leading_to_start()?.pop().filter(|turn| asks(&turn.text));
        match (turn, Terminal::attended()) {
            _ if self.decision.sign => Ok(Some(draft.on(Evidence::Key))),
            (_, Some(_)) => Ok(Some(draft.on(Evidence::Terminal).saying(Some("-y".into())))),
            (Some(_), None) => Ok(Some(draft.on(Evidence::Chat).saying(Some("-y".into())))),
            (None, None) => Err(Error::refused("only a person can grant -y")
                .by_rule(Rule::Unproven)
                .help("they type `/aidlc TEXT -y` or \"grant autonomy\", or run this in their own terminal")),
        }
    }
}

fn welcome(workspace: &Workspace, intent: &Intent) -> Result<()> {
    let (state, route) = (&intent.state, &intent.state.route);
    workspace
        .rule_text(&format!("welcome/{}.md", route.workflow.name))?
        .iter()
        .for_each(|welcome| out::line(format!("{welcome}\n")));
    out::row(&[
        (out::GOOD, &"Started "),
        (out::BOLD, &route.label),
        (out::PLAIN, &format!(" on {}", workspace.branch_name())),
    ]);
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
