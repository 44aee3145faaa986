//! The results of costly calls. A module that is called many times makes the same ones each time.

use crate::value::Value;
use crate::value::outcome::Outcome;
use smol_str::SmolStr;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

/// The functions that read or parse whole files.
const COSTLY: [&str; 11] = [
    "csvdecode",
    "file",
    "filebase64sha256",
    "filebase64sha512",
    "fileexists",
    "filemd5",
    "fileset",
    "filesha1",
    "filesha256",
    "jsondecode",
    "yamldecode",
];

/// It holds only for as long as the files stay as they are.
#[derive(Default)]
pub struct CallMemory(Mutex<HashMap<(&'static str, Vec<SmolStr>), Value>>);

impl CallMemory {
    /// The result of an earlier call with the same plain text for arguments, or else of `call`.
    pub(crate) fn recall(
        &self,
        name: &'static str,
        arguments: &[Value],
        call: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let text_of = |argument: &Value| match argument {
            Value::String(text) => Some(text.clone()),
            _ => None,
        };
        if !COSTLY.contains(&name) {
            return call();
        }
        let Some(texts) = arguments.iter().map(text_of).collect() else {
            return call();
        };

        let results = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (name, texts);
        if let Some(known) = results().get(&key) {
            return Ok(known.clone());
        }

        // One that is unknown may be so only because a budget ran out.
        let result = call()?;
        if !result.is_unknown() {
            results().insert(key, result.clone());
        }
        Ok(result)
    }
}
