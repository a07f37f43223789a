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

/// The flag by which a security key says that someone touched it.
const USER_PRESENT: u8 = 1;
/// A security key ends its signature with one byte of flags, and then a counter of this many bytes.
const COUNTER_LENGTH: usize = 4;

/// A signature that matches its event. Whose key made it is for the approvers to say.
#[derive(Debug, Clone)]
pub struct ValidSignature {
    pub key: KeyData,
    pub strength: Strength,
}

impl ValidSignature {
    /// The key's fingerprint, as `ssh-keygen -l` prints it.
    pub fn fingerprint(&self) -> String {
        self.key.fingerprint(Default::default()).to_string()
    }
}

/// The text that a signature on `event` signs.
pub fn message(event: &Event) -> String {
    fields::encode(event).canonical_text()
}

/// Turns what `ssh-keygen` wrote into the form that an event stores, if it is a signature at all.
pub fn from_armor(armor: &[u8]) -> Option<String> {
    let signature = SshSig::from_pem(armor.trim_ascii()).ok()?;
    Some(Base64::encode_string(&signature.encode_vec().ok()?))
}

/// Checks an event's signature. One that is absent, malformed or wrong proves nothing, so the answer
/// is the same for all three.
pub fn check(event: &Event) -> Option<ValidSignature> {
    let signature = decode(&event.seal.as_ref()?.signature)?;
    let key = signature.public_key().clone();
    PublicKey::from(key.clone()).verify(NAMESPACE, message(event).as_bytes(), &signature).ok()?;
    let strength = if was_touched(&signature) { Strength::Touch } else { Strength::Key };
    Some(ValidSignature { key, strength })
}

fn decode(stored: &str) -> Option<SshSig> {
    let bytes = Base64::decode_vec(stored).ok()?;
    let mut decoder = Decoder::from_bytes(&bytes).ok()?;
    let signature = SshSig::decode(&mut decoder).ok()?;
    // Bytes after the signature would be text in the record that nobody signed.
    if !decoder.is_finished() {
        return None;
    }
    Some(signature)
}

/// A security key signs its flags too, though OpenSSH doesn't look at them.
fn was_touched(signature: &SshSig) -> bool {
    if !is_security_key(signature.public_key()) {
        return false;
    }
    let flags = signature.signature_bytes().iter().rev().nth(COUNTER_LENGTH);
    flags.is_some_and(|flags| flags & USER_PRESENT != 0)
}

/// Runs [`check`] for each event, in order, on every core where there are enough of them.
pub fn check_all(events: &[&Event]) -> Vec<Option<ValidSignature>> {
    events.par_iter().with_min_len(16).map(|event| check(event)).collect()
}

/// Whether the key lives in a device, which can attest to a touch.
pub fn is_security_key(key: &KeyData) -> bool {
    matches!(key.algorithm(), Algorithm::SkEd25519 | Algorithm::SkEcdsaSha2NistP256)
}
