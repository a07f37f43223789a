//! The current stage's questions. However they are answered, the answers live in its files.

use std::collections::BTreeMap;

use serde::Serialize;

use super::decide::Presence;
use crate::error::{Error, Result};
use crate::model::documents::questions::{self, Question};
use crate::model::policy::Prompts;
use crate::model::remedy::Help;
use crate::store::artifacts::GateFiles;
use crate::store::recording::disclosure;
use crate::store::recording::private::{Kind, PrivateText, PrivateTexts};
use crate::store::waiting_prompts::Inbox;
use crate::store::{Intent, Workspace};

/// This stands in the file for an answer whose words policy keeps in the clone.
const PRIVATE_ANSWER: &str = "Answered in private; the brief has it in the clone where it was given.";

/// One of the questions that the current stage puts to the person.
#[derive(Serialize)]
pub struct StageQuestion {
    /// The numbers begin at 1, and count on from file to file.
    pub number: usize,
    /// The question is in this file.
    pub path: String,
    /// This holds its text, its options and any answer.
    pub question: Question,
}

/// Says how the stage's questions stand once one has been answered.
pub struct Answered {
    /// This many still have no answer.
    pub open_questions: usize,
    /// The answer is marked as the agent's.
    pub is_agents: bool,
}

/// Lists the questions in the working tree's files of the current stage, answered or not.
pub fn of_stage(workspace: &Workspace, intent: &Intent) -> Result<Vec<StageQuestion>> {
    let state = &intent.state;
    let Some((stage, at)) = intent.cursor() else { return Ok(Vec::new()) };
    let files = GateFiles::of(state, stage, &at, state.part(stage, &at));
    let mut all = Vec::new();
    for path in files.on_disk(&workspace.repo)? {
        if !path.to_lowercase().ends_with(".md") {
            continue;
        }
        let Some(content) = workspace.read_text(&path)? else { continue };
        for question in questions::parse(&content) {
            all.push(StageQuestion { number: all.len() + 1, path: path.clone(), question });
        }
    }
    Ok(all)
}

/// Writes the answer to the question with this `number` into its file, in place of any earlier one. If nobody is
/// present, and the person has had no turn since the last event, the answer is marked as the agent's.
pub fn answer(
    workspace: &Workspace,
    intent: &Intent,
    number: usize,
    answer: &str,
    presence: &Presence,
) -> Result<Answered> {
    let Some(asked) = of_stage(workspace, intent)?.into_iter().find(|asked| asked.number == number) else {
        return Err(Error::refused(format!("this stage has no question {number}")).help(Help::ListQuestions));
    };
    let Some(before) = workspace.read_text(&asked.path)? else {
        return Err(Error::refused(format!("{} is gone", asked.path)).help(Help::ListQuestions));
    };
    let is_agents = matches!(presence, Presence::Nobody) && Inbox(&workspace.repo).turn(intent)?.is_none();
    let with_answer = |words: &str| {
        let marked = if is_agents { format!("{words} {}", questions::AGENTS_MARK) } else { words.to_owned() };
        questions::answer(&before, &asked.question, &marked)
    };
    let body = disclosure::masked(answer);
    let after = if workspace.policy().prompts == Prompts::Digest && !is_only_letters(answer) {
        let kind = Kind::Answer { question: asked.question.text.clone() };
        PrivateTexts(&workspace.repo).keep(&[PrivateText { record: intent.record.clone(), kind, body }])?;
        with_answer(PRIVATE_ANSWER)
    } else {
        let after = with_answer(&body.text);
        require_no_new_problem(&before, &after)?;
        after
    };
    workspace.repo.write_file(&asked.path, after)?;
    let open_questions = of_stage(workspace, intent)?.iter().filter(|asked| asked.question.answer.is_none()).count();
    Ok(Answered { open_questions, is_agents })
}

/// A problem that the file already had is not the answer's fault.
fn require_no_new_problem(before: &str, after: &str) -> Result<()> {
    let known = questions::problems(before);
    for problem in questions::problems(after) {
        if !known.iter().any(|old| old.message == problem.message) {
            return Err(Error::refused(problem.message).help("give one of the letters offered, or answer in words"));
        }
    }
    Ok(())
}

/// Tells whether the answer just picks options, as "A, C" does.
fn is_only_letters(answer: &str) -> bool {
    answer.split([',', '、', ' ']).all(|word| word.len() <= 1)
}

/// Returns the answers that policy has kept in this clone, by question. A later one replaces an earlier.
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
