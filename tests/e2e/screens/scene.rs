//! Plays commands in a project, and writes down all that they print.

use std::cell::RefCell;
use std::env;
use std::path::Path;

use snapbox::assert::Action;
use snapbox::data::DataFormat;
use snapbox::{Assert, Data};

use super::masks::mask;
use crate::room::{Printed, Project, write_script};
use crate::terminal::at_terminal;

/// What a scene's lines can run besides git: the person's prompt, and their passphrase.
const PROPS: [(&str, &str); 2] = [
    ("say", r#"printf '{"prompt": "%s"}' "$1" | git aidlc hook prompt"#),
    ("person", r#"SSH_ASKPASS="$HOME/../person-askpass" exec "$@""#),
];

pub struct Scene {
    /// For the moves that the transcript leaves out.
    pub project: Project,
    transcript: RefCell<String>,
    /// The commands that didn't end as the scene expects. Blessing can't make these right.
    surprises: RefCell<Vec<String>>,
}

/// Plays the scene and holds its transcript to `transcripts/NAME.txt`.
pub fn hold(name: &str, project: fn() -> Project, play: impl FnOnce(&Scene)) {
    // Other set-ups rightly change what git and the tool print.
    if env::var_os("AIDLC_TEST_SETUP").is_some_and(|setups| !setups.is_empty()) {
        return;
    }
    let project = project();
    let props = project.room.join("props");
    for (prop, script) in PROPS {
        write_script(&props.join(prop), script);
    }
    let project = project.with_env("PATH", &format!("{}:{}", props.display(), project.room.search_path()));
    let scene = Scene { project, transcript: RefCell::default(), surprises: RefCell::default() };
    play(&scene);

    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/e2e/screens/transcripts/{name}.txt"));
    let action = if env::var_os("AIDLC_BLESS").is_some() { Action::Overwrite } else { Action::Verify };
    let actual = mask(&scene.transcript.borrow(), &scene.project.room);
    Assert::new().action(action).eq(actual, Data::read_from(&file, Some(DataFormat::Text)).raw());
    let surprises = scene.surprises.into_inner();
    assert!(surprises.is_empty(), "in {name}, these didn't end as expected:\n{}", surprises.join("\n"));
}

impl Scene {
    /// Runs each line in a shell of its own. A line must succeed, or fail if it starts with `! `.
    /// One that starts with `- ` only sets the stage, so what it prints is left out; `# ` starts a heading.
    pub fn play(&self, lines: &str) {
        for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
            match line.split_at_checked(2) {
                Some(("# ", _)) => self.write(&format!("{line}\n\n")),
                Some(("- ", command)) => self.prepare(command),
                Some(("! ", command)) => self.show(command, Outcome::Failure),
                _ => self.show(line, Outcome::Success),
            }
        }
    }

    /// The person runs `git aidlc ARGS` at a terminal, and types `typed`.
    pub fn at_terminal(&self, args: &[&str], typed: &str) {
        let (status, shown) = at_terminal(&self.project.person(), args, typed);
        self.write(&format!("$ git aidlc {}\n[at a terminal]\n{shown}\n[exit {status}]\n\n", args.join(" ")));
    }

    fn prepare(&self, command: &str) {
        let run = self.project.command("sh").args(["-c", command]).assert();
        self.write(&format!("({command})\n\n"));
        if !run.get_output().status.success() {
            self.surprises.borrow_mut().push(format!("{command}: {}", run.said()));
        }
    }

    fn show(&self, command: &str, expected: Outcome) {
        let run = self.project.command("sh").args(["-c", command]).assert();
        let status = run.get_output().status.code().expect("the command was killed");
        self.write(&format!("$ {command}\n{}", ended(run.out())));
        if !run.err().is_empty() {
            self.write(&format!("[stderr]\n{}", ended(run.err())));
        }
        self.write(&format!("[exit {status}]\n\n"));
        if (status == 0) != (expected == Outcome::Success) {
            self.surprises.borrow_mut().push(format!("{command}: exit {status}: {}", run.err()));
        }
    }

    fn write(&self, text: &str) {
        self.transcript.borrow_mut().push_str(text);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Success,
    Failure,
}

fn ended(printed: String) -> String {
    if printed.is_empty() || printed.ends_with('\n') { printed } else { printed + "[no line end]\n" }
}
