//! Checks a detached SSH signature, in process.

use base64ct::{Base64, Encoding};
use rayon::prelude::*;
use ssh_key::encoding::{Decode, Decoder, Encode};
use ssh_key::public::KeyData;
use ssh_key::{Algorithm, PublicKey, SshSig};

use crate::format::fields;
use crate::model::approvers::NAMESPACE;
use crate::model::engine::Event;
use crate::model::policy::Strength;

/// A signature that matches its event. Whose key made it is for the approvers to say.
#[derive(Debug, Clone)]
pub struct Signed {
    pub key: KeyData,
    pub strength: Strength,
}

/// The text that a signature on `event` signs.
pub fn message(event: &Event) -> String {
    fields::encode(event).canonical_text()
}

/// The form in which an event stores what `ssh-keygen` wrote.
pub fn from_armor(armor: &[u8]) -> Option<String> {
    Some(Base64::encode_string(&SshSig::from_pem(armor.trim_ascii()).ok()?.encode_vec().ok()?))
}

pub fn check(event: &Event) -> Option<Signed> {
    let blob = Base64::decode_vec(&event.seal.as_ref()?.signature).ok()?;
    let mut decoder = Decoder::from_bytes(&blob).ok()?;
    let signature = SshSig::decode(&mut decoder).ok().filter(|_| decoder.is_finished())?;
    let key = signature.public_key().clone();
    PublicKey::from(key.clone()).verify(NAMESPACE, message(event).as_bytes(), &signature).ok()?;
    // A security key signs its flags and a four-byte counter too. OpenSSH doesn't look at them.
    let was_touched =
        is_security_key(&key) && signature.signature_bytes().iter().rev().nth(4).is_some_and(|flags| flags & 1 == 1);
    Some(Signed { key, strength: if was_touched { Strength::Touch } else { Strength::Key } })
}

/// [`check`] for each event, in order, on every core where there are enough of them.
pub fn check_all(events: &[&Event]) -> Vec<Option<Signed>> {
    events.par_iter().with_min_len(16).map(|event| check(event)).collect()
}

pub fn is_security_key(key: &KeyData) -> bool {
    matches!(key.algorithm(), Algorithm::SkEd25519 | Algorithm::SkEcdsaSha2NistP256)
}
