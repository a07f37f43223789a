//! Turns an action into an event commit.

pub mod disclosure;
pub mod private;

use uuid::Uuid;

use self::disclosure::Sorter;
use self::private::PrivateTexts;
use super::event_commit::Prepared;
use super::journal::Journal;
use super::waiting_prompts::{Inbox, Waiting};
use super::{Intent, LegalDraft, Workspace, cache, put_question, record_files};
use crate::error::Result;
use crate::format::{Entry, Note, fields};
use crate::git::{Commit, Edit, disk};
use crate::model::digest::Digest;
use crate::model::engine::{Action, Event, EventId, Evidence};
use crate::model::names::{FormatVersion, IntentId, ObjectId, RecordPath, Writer};
use crate::model::policy::Prompts;

/// What a command wants recorded.
#[derive(Clone)]
pub struct Draft {
    pub action: Action,
    pub evidence: Option<Evidence>,
    /// A person's words, a reason or a summary.
    pub words: Option<String>,
    /// What the command was told, where `words` are those with which a person decided.
    pub reasons: Option<String>,
    /// What the tool tells the person at a submission's gate.
    pub gate_notes: Vec<String>,
    /// Files that the tool writes into the event commit.
    pub own_files: Vec<Edit>,
    /// Other files that belong to the event. They get a commit of their own, just before it.
    pub carried_files: Vec<Edit>,
}

impl Draft {
    pub fn new(action: Action) -> Self {
        Self {
            action,
            evidence: None,
            words: None,
            reasons: None,
            gate_notes: Vec::new(),
            own_files: Vec::new(),
            carried_files: Vec::new(),
        }
    }

    pub fn saying(self, words: Option<String>) -> Self {
        Self { words: words.filter(|words| !words.trim().is_empty()), ..self }
    }

    /// Puts first the words with which a person decided. What the command was told becomes the reasons.
    pub fn decided_with(self, words: String) -> Self {
        if words.trim().is_empty() {
            return self;
        }
        Self { words: Some(words), reasons: self.words, ..self }
    }

    pub fn on(self, evidence: Evidence) -> Self {
        Self { evidence: Some(evidence), ..self }
    }
}

/// Where an event goes.
pub struct Destination<'a> {
    pub record: &'a RecordPath,
    pub intent: IntentId,
    pub prev: Vec<EventId>,
    pub parent: &'a Commit,
    pub writer: Writer,
    pub waiting: Vec<Waiting>,
}

impl Workspace {
    /// A writer differs per clone, working tree and branch, so that audit files never conflict.
    pub(crate) fn writer(&self, branch: &str) -> Result<Writer> {
        let file = self.repo.local_file("clone-id");
        let mut id = disk::read_text(&file)?;
        if id.is_empty() {
            id = Uuid::new_v4().simple().to_string();
            disk::replace(&file, id.as_bytes())?;
        }
        // The folder tells a copied repository from its original.
        let folder = fs_err::canonicalize(self.repo.git_dir())?;
        let clone = Digest::of_parts([id.as_bytes(), folder.as_os_str().as_encoded_bytes(), branch.as_bytes()]);
        if self.policy().prompts == Prompts::Digest {
            return Ok(Writer::anonymous(clone));
        }
        Ok(Writer::new(&gethostname::gethostname().to_string_lossy(), clone))
    }

    /// Works out all that the event's commit will hold, and writes nothing to the branch.
    pub fn prepare(&self, intent: &Intent, legal: LegalDraft) -> Result<Prepared> {
        let draft = legal.for_recording(intent)?;
        let destination = Destination {
            record: &intent.record,
            intent: intent.state.route.intent,
            prev: intent.state.heads.iter().copied().collect(),
            parent: &self.head,
            writer: self.writer(self.writable_branch()?)?,
            waiting: Inbox(&self.repo).of(intent.state.route.intent)?,
        };
        let mut prepared = self.prepare_at(destination, draft);
        prepared.add_views(&self.repo, intent)?;
        Ok(prepared)
    }

    /// Prepares an event without any check, and without the views.
    pub fn prepare_at(&self, to: Destination<'_>, draft: Draft) -> Prepared {
        let mut sorter = Sorter::new(self.policy().prompts, to.record, &draft);
        let mut notes = Vec::new();
        for waiting in &to.waiting {
            notes.push(Entry::from(Note {
                format: FormatVersion::CURRENT,
                kind: waiting.kind,
                time: waiting.time,
                writer: to.writer.clone(),
                prose: sorter.note(waiting),
            }));
        }
        let event = Event {
            format: FormatVersion::CURRENT,
            intent: to.intent,
            action: draft.action.clone(),
            prev: to.prev,
            time: chrono::Utc::now().into(),
            writer: to.writer,
            evidence: draft.evidence,
            prose: draft.words.as_deref().map(|words| sorter.words(words)),
            reasons: draft.reasons.as_deref().map(|reasons| sorter.words(reasons)),
            gate_notes: sorter.gate_notes(),
            notes: notes.iter().map(Entry::id).collect(),
            seal: None,
        };
        Prepared {
            event,
            record: to.record.clone(),
            parent: to.parent.clone(),
            notes,
            taken: to.waiting.iter().map(|waiting| waiting.salt).collect(),
            disclosed: sorter.disclosed,
            private: sorter.private,
            own_files: draft.own_files,
            carried_files: draft.carried_files,
        }
    }

    /// Commits the event on this branch, leaving whatever else is staged or modified as it is.
    pub fn publish(&mut self, prepared: &Prepared) -> Result<()> {
        self.repo.require_free_index()?;
        PrivateTexts(&self.repo).keep(&prepared.private)?;
        let journal = prepared.write(&self.repo)?;
        let commit = journal.commit;
        journal.run(&self.repo, || self.repo.advance_head(prepared.parent.id, commit, &prepared.subject()))?;
        prepared.announce();
        self.head = self.repo.commit(commit)?;
        Ok(())
    }

    /// Commits the event, and lets `check_out` make a branch of it.
    pub(crate) fn publish_elsewhere(
        &self,
        prepared: &Prepared,
        check_out: impl FnOnce(ObjectId) -> Result<()>,
    ) -> Result<()> {
        PrivateTexts(&self.repo).keep(&prepared.private)?;
        // The checkout itself brings the files into the working tree.
        let journal = Journal { paths: Vec::new(), ..prepared.write(&self.repo)? };
        journal.run(&self.repo, || check_out(journal.commit))?;
        prepared.announce();
        Ok(())
    }

    /// Publishes an event of `intent`, and moves `intent` on.
    pub fn advance(&mut self, intent: &mut Intent, prepared: &Prepared) -> Result<()> {
        self.publish(prepared)?;
        if matches!(prepared.event.action, Action::Redact { .. }) {
            cache::clear(&self.repo)?;
            *intent = self.load(&self.head, &intent.record)?;
            return Ok(());
        }
        intent.state.extend_checked(fields::id(&prepared.event), &prepared.event);
        intent.commit = self.head.id;
        intent.remember(&self.repo);
        put_question::put_gate_after(&self.repo, intent, &prepared.event.action);
        Ok(())
    }

    /// Prepares and publishes an event that needs no signature.
    pub fn record(&mut self, intent: &mut Intent, draft: Draft) -> Result<()> {
        let prepared = self.prepare(intent, self.check(intent, draft)?)?;
        self.advance(intent, &prepared)
    }

    /// The waiver that this branch already has, or else a new one.
    pub fn prepare_waiver(&self, draft: Draft) -> Result<Prepared> {
        let record = match self.changed_records()?.into_iter().rfind(RecordPath::is_waiver) {
            Some(own) => own,
            None => RecordPath::of_waiver(&self.space()?, IntentId(Uuid::now_v7())),
        };
        self.prepare_in_waiver(&record, draft)
    }

    pub fn prepare_in_waiver(&self, record: &RecordPath, draft: Draft) -> Result<Prepared> {
        // `verify` reports a folder that isn't named after its waiver.
        let intent = record.name().parse().unwrap_or_else(|_| IntentId(Uuid::now_v7()));
        let prev = record_files::ledger(self.committed(), record)?.history().heads();
        let writer = self.writer(self.writable_branch()?)?;
        let destination = Destination { record, intent, prev, parent: &self.head, writer, waiting: Vec::new() };
        Ok(self.prepare_at(destination, draft))
    }
}
