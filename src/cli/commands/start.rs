use clap::Args;

use crate::cli::decide::Decision;
use crate::cli::person::Terminal;
use crate::cli::{out, progress};
use crate::engine::{Action, Autonomy, Evidence, words};
use crate::error::{Error, Result};
use crate::intent::branches::Checkout;
use crate::intent::inbox::Inbox;
use crate::intent::start::{self, Request, Site};
use crate::intent::{Draft, Intent, Workspace};
use crate::text;
use crate::workflow::{Catalog, Gate, Level, Scope, Slug, Workflow, propose_scope};

/// Start an intent, on a new branch from the trunk
#[derive(Args, Default)]
pub struct Start {
    /// What is to be done
    #[arg(value_name = "TEXT", required = true)]
    description: Vec<String>,
    /// Which stages run; without it one is proposed, for a person to confirm
    #[arg(long, value_parser = name)]
    scope: Option<Slug>,
    /// How deep the documents go; by default the scope's
    #[arg(long, ignore_case = true)]
    depth: Option<Level>,
    /// How much is tested; by default the scope's, or else the same as the depth
    #[arg(long, ignore_case = true)]
    test_strategy: Option<Level>,
    /// aidlc (the default), aidlc-v1, cc-sdd, openspec, spec-kit, or one from .aidlc/workflows/
    #[arg(long, value_parser = name)]
    workflow: Option<Slug>,
    /// Begin at this stage or phase, skipping what comes before
    #[arg(long, value_name = "STAGE", alias = "phase")]
    stage: Option<String>,
    /// The name of its record and branch; by default the first words of TEXT
    #[arg(long)]
    label: Option<Slug>,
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

pub fn name(text: &str) -> Result<Slug, String> {
    text.to_lowercase().parse()
}

struct Axes {
    scope: Option<Scope>,
    depth: Level,
    test_strategy: Level,
}

impl Start {
    pub fn run(self) -> Result<()> {
        self.run_in(Workspace::open_for_writing()?)
    }

    /// Another intent with the same workflow and scope.
    pub fn like(intent: &Intent, description: String) -> Self {
        let (scope, workflow) = (intent.state.scope.clone(), Some(intent.state.route.workflow.name.clone()));
        Self { description: vec![description], scope, workflow, ..Self::default() }
    }

    pub fn run_in(self, mut workspace: Workspace) -> Result<()> {
        let description = self.description.join(" ").trim().to_owned();
        if description.is_empty() {
            return Err(Error::refused("an intent needs a description")
                .help("say what is to be done, as in `git aidlc start \"fix the rounding bug\"`"));
        }
        let catalog = workspace.catalog()?;
        let workflow = catalog.workflow(&self.workflow.clone().unwrap_or_else(|| Slug::label_for("aidlc")))?;
        let Axes { scope, depth, test_strategy } = self.axes(&workspace, &catalog, &workflow, &description)?;
        let grant = self.grant(&workspace, &workflow)?;
        start::commit_settings(&mut workspace)?;
        let (label, space, stage, site) = (
            self.label.clone(),
            self.space.clone().unwrap_or_else(|| workspace.space()),
            self.stage.clone(),
            self.site(&workspace)?,
        );
        let request = Request {
            description,
            workflow,
            scope,
            depth,
            test_strategy,
            label,
            space,
            stage,
            rescan: self.rescan,
            site,
        };
        let plan = start::plan(&workspace, request)?;
        let (mut intent, folder) = start::begin(&mut workspace, plan)?;
        if let Some(folder) = &folder {
            workspace = Workspace::of(crate::repo::Repo::at(folder)?)?.lock()?;
        }
        match grant {
            Some(draft) if self.decision.sign => self.decision.record(&mut workspace, &mut intent, draft, |_| ())?,
            Some(draft) => workspace.record(&mut intent, draft)?,
            None => {}
        }
        welcome(&workspace, &intent)?;
        out::next_command(folder.map_or_else(
            || intent.next_command(),
            |folder| format!("cd {} && git aidlc next", text::shell_word(&folder.to_string_lossy())),
        ));
        Ok(())
    }

    /// Another intent's uncommitted work stays where it is.
    fn site(&self, workspace: &Workspace) -> Result<Site> {
        if self.here {
            return Ok(Site::Here);
        }
        let is_busy = || Ok(workspace.current_record()?.is_some() && !workspace.repo.uncommitted(&[])?.is_empty());
        let checkout = if self.worktree || is_busy()? { Checkout::NewWorktree } else { Checkout::ThisTree };
        Ok(Site::NewBranch { from: self.from.clone(), checkout })
    }

    fn axes(&self, workspace: &Workspace, catalog: &Catalog, workflow: &Workflow, description: &str) -> Result<Axes> {
        let of = |scope: Option<Scope>| {
            let depth = self.depth.or(scope.as_ref().map(|scope| scope.depth)).unwrap_or(Level::Standard);
            Axes {
                test_strategy: self
                    .test_strategy
                    .or(scope.as_ref().and_then(|scope| scope.test_strategy))
                    .unwrap_or(depth),
                depth,
                scope,
            }
        };
        if let Some(name) = &self.scope {
            return Ok(of(Some(catalog.scope(workflow, name)?)));
        }
        let scopes = catalog.scopes(workflow)?;
        let Some(proposed) = propose_scope(workflow, &scopes, description) else { return Ok(of(None)) };
        let find = |answer: &str| scopes.iter().find(|scope| words::says(answer, [scope.name.as_str()]));
        let inbox = Inbox(&workspace.repo);
        if let [_, answer] = inbox.leading_to_start().as_slice() {
            let agrees = words::says(
                &answer.text,
                workspace.policy().approving_phrases().into_iter().chain(["yes".into(), "はい".into()]),
            );
            if let Some(scope) = find(&answer.text).or(agrees.then_some(proposed)) {
                return Ok(of(Some(scope.clone())));
            }
        }
        for scope in &scopes {
            let (mark, style) = if scope == proposed { ("*", out::BOLD) } else { (" ", out::PLAIN) };
            out::row(&[
                (style, &format!("{mark} {:<15} {:>2} stages  ", scope.name, workflow.stages_in(Some(scope)).count())),
                (out::DIM, &scope.description),
            ]);
        }
        let Some(terminal) = Terminal::attended() else {
            inbox.pin_latest()?;
            let Axes { depth, test_strategy, .. } = of(Some(proposed.clone()));
            let error = Error::refused(format!(
                "a person confirms the scope; proposed: {}, depth {depth}, test strategy {test_strategy}",
                proposed.name
            ));
            return Err(error.help(format!("the proposal rests on keywords, so say if another fits better. Ask them, then run this again with their choice: `--scope {}`, and --depth or --test-strategy if they change those", proposed.name)));
        };
        let name = terminal.choose("Scope", proposed.name.clone(), |answer| {
            find(answer).map(|scope| scope.name.clone()).ok_or("that is not in the list".into())
        })?;
        let Axes { scope, depth, test_strategy } = of(find(name.as_str()).cloned());
        let level = |question, default| {
            terminal.choose(&format!("{question} (minimal, standard, comprehensive)"), default, str::parse)
        };
        Ok(Axes { scope, depth: level("Depth", depth)?, test_strategy: level("Test strategy", test_strategy)? })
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
        let turn = Inbox(&workspace.repo).leading_to_start().pop().filter(|turn| asks(&turn.text));
        match (turn, Terminal::attended()) {
            _ if self.decision.sign => Ok(Some(draft)),
            (Some(_), _) | (None, Some(_)) => {
                let evidence = if Terminal::attended().is_some() { Evidence::Terminal } else { Evidence::Chat };
                Ok(Some(draft.on(evidence).saying(Some("-y".into()))))
            }
            (None, None) => Err(Error::refused("[unproven] only a person can grant -y")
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
        (out::PLAIN, &format!(" on {}", workspace.branch_name().unwrap_or("HEAD"))),
    ]);
    let ahead = state.stages().filter(|stage| !stage.is_automatic() && !state.overall_state(stage, None).is_passed());
    out::field("Route", text::listed(ahead.map(|stage| &stage.name)));
    if !route.dropped.is_empty() {
        let why = if route.project == crate::workflow::ProjectType::Greenfield {
            "there is no code yet"
        } else {
            "a scan exists; --rescan makes a new one"
        };
        out::field("Left out", format!("{} ({why})", text::listed(&route.dropped)));
    }
    out::line(progress::line(intent));
    Ok(())
}
