//! Hashes, and the other functions of bytes that have a twin for files.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256, Sha512};

/// What the function of this name makes of some bytes, if it is one of these.
pub(crate) fn digest(name: &str) -> Option<fn(&[u8]) -> String> {
    Some(match name {
        "base64encode" | "filebase64" => |bytes| BASE64_STANDARD.encode(bytes),
        "base64sha256" | "filebase64sha256" => {
            |bytes| BASE64_STANDARD.encode(Sha256::digest(bytes))
        }
        "base64sha512" | "filebase64sha512" => {
            |bytes| BASE64_STANDARD.encode(Sha512::digest(bytes))
        }
        "md5" | "filemd5" => |bytes| hex::encode(md5::Md5::digest(bytes)),
        "sha1" | "filesha1" => |bytes| hex::encode(sha1::Sha1::digest(bytes)),
        "sha256" | "filesha256" => |bytes| hex::encode(Sha256::digest(bytes)),
        "sha512" | "filesha512" => |bytes| hex::encode(Sha512::digest(bytes)),
        _ => return None,
    })
}
