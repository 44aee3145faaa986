#![no_main]

#[path = "../../../../crates/iac-ls/src/server/frames.rs"]
mod frames;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let framed = [
        format!("Content-Length: {}\r\n\r\n", bytes.len()).as_bytes(),
        bytes,
        bytes,
    ]
    .concat();
    let mut input = &framed[..];
    while let Some(message) = frames::next_message(&mut input) {
        assert!(message.is_object());
    }
});
