//! Choosing the stages of a route.

use unicode_normalization::UnicodeNormalization;

use super::definition::{Scope, Stage, Workflow};

/// Past this many words a keyword says little, unless it opens the description.
const SHORT_DESCRIPTION: usize = 5;

/// The scope whose keywords fit `description`, else the workflow's default.
pub fn propose_scope<'a>(workflow: &Workflow, scopes: &'a [Scope], description: &str) -> Option<&'a Scope> {
    let normal = |text: &str| text.nfkc().collect::<String>().to_lowercase();
    let description = normal(description.trim());
    let is_short = description.split_whitespace().count() <= SHORT_DESCRIPTION;
    let joins_word = |c: char| c.is_ascii_alphanumeric();
    let is_suggested_by = |keyword: &String| {
        let keyword = normal(keyword);
        description.match_indices(&keyword).any(|(start, _)| {
            // Scripts without spaces have no word boundaries to respect.
            let glued = description[..start].ends_with(joins_word)
                || description[start + keyword.len()..].starts_with(joins_word);
            (is_short || start == 0) && !(glued && keyword.is_ascii())
        })
    };
    let suggested = scopes.iter().find(|scope| scope.keywords.iter().any(is_suggested_by));
    suggested.or_else(|| scopes.iter().find(|scope| Some(&scope.name) == workflow.default_scope.as_ref()))
}

impl Workflow {
    /// The stages of `scope`, or without one all that aren't optional.
    pub fn stages_in<'a>(&'a self, scope: Option<&'a Scope>) -> impl Iterator<Item = &'a Stage> {
        let is_in = move |stage: &Stage| scope.map_or(!stage.optional, |scope| scope.stages.contains(&stage.slug));
        self.stages.iter().filter(move |stage| stage.is_automatic() || is_in(stage))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workflow::Catalog;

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
