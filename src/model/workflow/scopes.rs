//! Choosing the stages of a route.

use unicode_normalization::UnicodeNormalization;

use super::definition::{Scope, Stage, Workflow};

/// Past this many words a keyword says little, unless it opens the description.
const SHORT_DESCRIPTION: usize = 5;

/// Proposes the first scope whose keywords fit `description`, or else the workflow's default.
pub fn propose_scope<'a>(workflow: &Workflow, scopes: &'a [Scope], description: &str) -> Option<&'a Scope> {
    let description = normalized(description.trim());
    for scope in scopes {
        if scope.keywords.iter().any(|keyword| is_about(&description, &normalized(keyword))) {
            return Some(scope);
        }
    }
    let default = workflow.default_scope.as_ref()?;
    scopes.iter().find(|scope| scope.name == *default)
}

fn normalized(text: &str) -> String {
    text.nfkc().collect::<String>().to_lowercase()
}

fn is_about(description: &str, keyword: &str) -> bool {
    let is_short = description.split_whitespace().count() <= SHORT_DESCRIPTION;
    let continues_word = |c: char| c.is_ascii_alphanumeric();
    description.match_indices(keyword).any(|(start, _)| {
        let before = &description[..start];
        let after = &description[start + keyword.len()..];
        // Scripts without spaces have no word boundaries to respect.
        let is_part_of_a_word =
            keyword.is_ascii() && (before.ends_with(continues_word) || after.starts_with(continues_word));
        !is_part_of_a_word && (is_short || before.is_empty())
    })
}

impl Workflow {
    /// Returns the stages of `scope` or, without one, all that aren't optional. Automatic stages are always in.
    pub fn stages_in<'a>(&'a self, scope: Option<&'a Scope>) -> impl Iterator<Item = &'a Stage> {
        let is_in = move |stage: &Stage| match scope {
            Some(scope) => scope.stages.contains(&stage.slug),
            None => !stage.optional,
        };
        self.stages.iter().filter(move |stage| stage.is_automatic() || is_in(stage))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::workflow::Catalog;

    #[test]
    fn a_description_suggests_a_scope() {
        let catalog = Catalog::default();
        let workflow = catalog.workflow(&"aidlc".parse().unwrap()).unwrap();
        let scopes = catalog.scopes(&workflow).unwrap();
        for (description, scope) in [
            ("Fix the rounding BUG", "bugfix"),
            ("fix the total that is rounded twice on the invoice page", "bugfix"),
            ("add a prefix option", "feature"),
            ("let customers report a bug from inside the app", "feature"),
            ("ログインのバグを修正する", "bugfix"),
            ("ＭＶＰを作る", "mvp"),
            ("clean up the parser", "refactor"),
        ] {
            assert_eq!(propose_scope(&workflow, &scopes, description).unwrap().name.as_str(), scope, "{description}");
        }
    }
}
