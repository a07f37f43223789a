//! No audit file, commit message, prompt or setting panics its reader, and an entry keeps its id.
#![no_main]

use git_aidlc::internals::{AuditFile, Entry, trailers};
use git_aidlc::model::approvers::Approvers;
use git_aidlc::model::engine::words;
use git_aidlc::model::policy::Policy;
use git_aidlc::model::secrets;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = (Policy::parse(bytes), Approvers::parse(bytes), AuditFile::new(bytes).blocks().len());
    let text = String::from_utf8_lossy(bytes);
    let _ = (trailers::event(&text), secrets::mask(&text));
    let _ = (words::says(&text, ["approve"]), words::typed_options(&text));
    if let Ok(entry) = Entry::parse(&text) {
        assert_eq!(Entry::parse(&entry.render()).ok().map(|again| again.id()), Some(entry.id()));
    }
});
