//! Which of an event's texts are committed, and which stay in this clone.

use uuid::Uuid;

use super::private::{Kind, PrivateText};
use super::{Draft, Waiting};
use crate::format::NoteKind;
use crate::model::engine::{Action, Body, Content, Evidence, Prose};
use crate::model::names::RecordPath;
use crate::model::policy::Prompts;
use crate::model::{limits, secrets, text};
use crate::notice::Notice;

/// The texts of one event commit, sorted into those that it holds and those that stay behind.
pub(super) struct Sorter<'a> {
    policy: Prompts,
    record: &'a RecordPath,
    draft: &'a Draft,
    pub disclosed: Vec<Notice>,
    pub private: Vec<PrivateText>,
}

impl<'a> Sorter<'a> {
    pub fn new(policy: Prompts, record: &'a RecordPath, draft: &'a Draft) -> Self {
        Self { policy, record, draft, disclosed: Vec::new(), private: Vec::new() }
    }

    pub fn note(&mut self, waiting: &Waiting) -> Prose {
        let body = waiting.body();
        if waiting.kind != NoteKind::HumanTurn {
            return body.into();
        }
        if self.policy == Prompts::Verbatim && self.is_about_the_intent(&body.text) {
            self.disclosed.push(Notice::PromptRecorded(body.text.clone()));
            return body.into();
        }
        self.withhold(Kind::Prompt, body)
    }

    /// The last prompt before `start` may be about anything at all.
    fn is_about_the_intent(&self, prompt: &str) -> bool {
        if !matches!(self.draft.action, Action::Start { .. }) {
            return true;
        }
        let plain = |text: &str| text::on_one_line(text).to_lowercase();
        let prompt = plain(prompt);
        let request = plain(&secrets::mask(self.draft.words.as_deref().unwrap_or_default()));
        let is_command = matches!(prompt.split(' ').next(), Some("/aidlc" | "$aidlc"));
        is_command || prompt.contains(&request)
    }

    /// Sorts the draft's words or its reasons.
    pub fn words(&mut self, words: &str) -> Prose {
        let body = masked(words);
        // A summary is the agent's, and `submit` shows it; `import` only names the folder that it read.
        let is_summary = matches!(self.draft.action, Action::Submit { .. } | Action::Finish { .. });
        if is_summary || self.draft.evidence == Some(Evidence::Import) {
            return body.into();
        }
        if self.policy == Prompts::Digest {
            let kind = if self.draft.action == Action::Learn { Kind::Rule } else { Kind::Words };
            return self.withhold(kind, body);
        }
        self.disclosed.push(Notice::WordsRecorded(body.text.clone()));
        body.into()
    }

    pub fn gate_notes(&self) -> Option<Prose> {
        let lines: Vec<_> = self.draft.gate_notes.iter().map(|note| format!("- {note}")).collect();
        if lines.is_empty() { None } else { Some(masked(&lines.join("\n")).into()) }
    }

    fn withhold(&mut self, kind: Kind, body: Body) -> Prose {
        let prose = Prose { digest: body.digest(), content: Content::Private };
        self.private.push(PrivateText { record: self.record.clone(), kind, body });
        prose
    }
}

/// The text as it is stored anywhere: within the limit, without credentials, and newly salted.
pub fn masked(text: &str) -> Body {
    Body { salt: Uuid::new_v4(), text: secrets::mask(&text::shortened(text, limits::PROMPT_BYTES)) }
}
