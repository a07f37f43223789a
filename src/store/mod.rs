//! Intents in a repository: loading one from history, and recording its events.

pub mod artifacts;
pub mod cache;
pub mod compaction;
pub mod current;
pub mod definitions;
pub mod event_commit;
pub mod folder_clash;
mod journal;
mod legal_draft;
pub mod local_edits;
pub mod put_question;
pub mod reader;
pub mod record_files;
pub mod recording;
pub mod registry;
pub mod spaces;
pub mod submission;
pub mod trunk;
pub mod waiting_prompts;
pub mod work_digest;
pub mod workspace;

pub use self::legal_draft::LegalDraft;
pub use self::reader::Intent;
pub use self::recording::Draft;
pub use self::workspace::Workspace;
