//! Whatever bytes the client sends, the server reads only JSON objects from them.

#![no_main]

#[path = "../../../../crates/iac-ls/src/server/frames.rs"]
mod frames;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The bytes come twice: as the body of a sound frame, then with no header of ours.
    let header = format!("Content-Length: {}\r\n\r\n", bytes.len());
    let stream = [header.as_bytes(), bytes, bytes].concat();

    let mut input = stream.as_slice();
    while let Some(message) = frames::next_message(&mut input) {
        assert!(message.is_object());
    }
});
