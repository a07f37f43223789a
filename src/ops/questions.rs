//! The current stage's questions. However they are answered, the answers live in its files.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::model::documents::questions::{self, Question};
use crate::model::policy::Prompts;
use crate::model::remedy::Help;
use crate::store::artifacts::GateFiles;
use crate::store::recording::disclosure;
use crate::store::recording::private::{Kind, PrivateText, PrivateTexts};
use crate::store::{Intent, Workspace};

/// Stands in the file for an answer whose words policy keeps in the clone.
const PRIVATE_ANSWER: &str = "Answered in private; the brief has it in the clone where it was given.";

#[derive(Serialize)]
pub struct Asked {
    /// Counts on from file to file.
    pub number: usize,
    pub path: String,
    pub question: Question,
}

pub fn of_stage(workspace: &Workspace, intent: &Intent) -> Result<Vec<Asked>> {
    let state = &intent.state;
    let Some((stage, at)) = intent.cursor() else { return Ok(Vec::new()) };
    let mut all = Vec::new();
    let files = GateFiles::of(state, stage, &at, state.part(stage, &at)).on_disk(&workspace.repo)?;
    for path in files.into_iter().filter(|path| path.to_lowercase().ends_with(".md")) {
        let found = (all.len() + 1..).zip(questions::parse(&workspace.read_text(&path)?.unwrap_or_default()));
        all.extend(found.map(|(number, question)| Asked { number, path: path.clone(), question }));
    }
    Ok(all)
}

pub fn answer(workspace: &Workspace, intent: &Intent, number: usize, answer: &str) -> Result<()> {
    let unknown = || Error::refused(format!("this stage has no question {number}")).help(Help::ListQuestions);
    let Asked { path, question, .. } =
        of_stage(workspace, intent)?.into_iter().find(|asked| asked.number == number).ok_or_else(unknown)?;
    let before = workspace.read_text(&path)?.unwrap_or_default();
    let body = disclosure::masked(answer);
    if workspace.policy().prompts == Prompts::Digest && !is_only_letters(answer) {
        let kind = Kind::Answer { question: question.text.clone() };
        PrivateTexts(&workspace.repo).keep(&[PrivateText { record: intent.record.clone(), kind, body }])?;
        return workspace.repo.write_file(&path, questions::answer(&before, &question, PRIVATE_ANSWER));
    }
    let after = questions::answer(&before, &question, &body.text);
    let known = questions::problems(&before);
    match questions::problems(&after).into_iter().find(|problem| known.iter().all(|old| old.message != problem.message))
    {
        Some(problem) => {
            Err(Error::refused(problem.message).help("give one of the letters offered, or answer in words"))
        }
        None => workspace.repo.write_file(&path, after),
    }
}

/// Whether the answer just picks options, as "A, C" does.
fn is_only_letters(answer: &str) -> bool {
    answer.split([',', '、', ' ']).all(|word| word.len() <= 1)
}

/// The answers that policy has kept in this clone, by question. A later one replaces an earlier.
pub fn private_answers(workspace: &Workspace, intent: &Intent) -> Result<BTreeMap<String, String>> {
    let mut answers = BTreeMap::new();
    for text in PrivateTexts(&workspace.repo).words()? {
        if let Kind::Answer { question } = text.kind
            && text.record == intent.record
        {
            answers.insert(question, text.body.text);
        }
    }
    Ok(answers)
}
