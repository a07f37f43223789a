//! The commands, grouped by who types them. `-h`, the man page and the reference page all follow this.

use clap::Command;

/// Commands that one kind of user types.
pub struct CommandGroup {
    pub heading: &'static str,
    names: &'static [&'static str],
}

/// A person needs only the first group to get a change merged.
pub const GROUPS: [CommandGroup; 6] = [
    CommandGroup {
        heading: "You, for each change",
        names: &["start", "status", "diff", "approve", "reject", "sign", "waive"],
    },
    CommandGroup { heading: "Your agent", names: &["next", "questions", "answer", "tick", "submit", "unit", "learn"] },
    CommandGroup {
        heading: "You, or your agent when you ask",
        names: &[
            "pr",
            "intents",
            "switch",
            "park",
            "resume",
            "abandon",
            "amend",
            "skip",
            "add-stage",
            "jump",
            "redo",
            "set",
            "compose",
            "run",
            "rename",
            "spaces",
            "redact",
        ],
    },
    CommandGroup {
        heading: "Whoever sets it up",
        names: &[
            "demo",
            "init",
            "keys",
            "harness",
            "inspect",
            "import",
            "doctor",
            "repair",
            "man",
            "completions",
            "uninstall",
        ],
    },
    CommandGroup { heading: "CI and auditors", names: &["verify", "report", "log"] },
    CommandGroup { heading: "Git and coding agents, by themselves", names: &["hook"] },
];

impl CommandGroup {
    /// Its commands, as `cli` defines them.
    pub fn commands<'a>(&self, cli: &'a Command) -> impl Iterator<Item = &'a Command> {
        self.names.iter().filter_map(|name| cli.find_subcommand(name))
    }
}

/// The line that says what a command does.
pub fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

/// Clap lists all subcommands under one heading, so this gives it the list ready-made.
pub trait GroupedHelp {
    fn with_grouped_help(self) -> Self;
}

impl GroupedHelp for Command {
    fn with_grouped_help(self) -> Self {
        let heading = *self.get_styles().get_header();
        let literal = *self.get_styles().get_literal();
        let width = self.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
        let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
        for group in &GROUPS {
            template += &format!("\n{heading}{}:{heading:#}\n", group.heading);
            for command in group.commands(&self) {
                template += &format!("  {literal}{:<width$}{literal:#}  {}\n", command.get_name(), about(command));
            }
        }
        template += &format!("\n{heading}Options:{heading:#}\n{{options}}\n\n");
        template += "`git aidlc help COMMAND` says more about one.{after-help}";
        self.help_template(template)
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use itertools::Itertools;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn each_command_is_in_exactly_one_group() {
        let cli = Cli::command();
        let defined: Vec<_> = cli.get_subcommands().map(Command::get_name).sorted().collect();
        let grouped: Vec<_> = GROUPS.iter().flat_map(|group| group.names).copied().sorted().collect();
        assert_eq!(grouped, defined);
    }
}
