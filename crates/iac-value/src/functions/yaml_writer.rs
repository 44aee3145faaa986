//! `yamlencode`, with the very layout that Terraform writes.

use crate::value::Value;
use crate::value::outcome::{Outcome, Stop};
use std::fmt::Write;

/// A string in quotes is folded at the first space beyond this column.
const LINE_WIDTH: usize = 80;
/// A longer key, or one of several lines, is written in another form.
const MAX_KEY_LENGTH: usize = 128;
const INDENT: usize = 2;

pub(super) fn encode(value: &Value) -> Outcome<String> {
    let mut writer = Writer::default();
    writer.node(value, 0)?;
    writer.start_line(0);

    // A document whose end is not evident gets a marker.
    let is_plain = matches!(
        value.firm(),
        Value::Null(_) | Value::Bool(_) | Value::Number(_)
    );
    if is_plain {
        writer.text += "...\n";
    }
    Ok(writer.text)
}

#[derive(Default)]
struct Writer {
    text: String,
    /// In characters.
    column: usize,
}

impl Writer {
    /// Writes a value from where the text has got to. Its later lines start at `indent`.
    fn node(&mut self, value: &Value, indent: usize) -> Outcome<()> {
        match value.firm() {
            Value::Null(_) => self.write("null"),
            Value::String(text) => self.string(text, indent.max(INDENT))?,
            Value::Sequence(_) if value.items()?.is_empty() => self.write("[]"),
            Value::Sequence(_) => {
                for (index, item) in value.items()?.iter().enumerate() {
                    if index > 0 {
                        self.start_line(indent);
                    }
                    self.write("- ");
                    self.node(item, indent + INDENT)?;
                }
            }
            Value::Mapping(_) if value.entries()?.is_empty() => self.write("{}"),
            Value::Mapping(_) => {
                for (index, (key, entry)) in value.entries()?.iter().enumerate() {
                    if index > 0 {
                        self.start_line(indent);
                    }
                    self.entry(key, entry, indent)?;
                }
            }
            // It may really be a string.
            _ if value.is_loose() => return Err(inexact()),
            _ => self.write(&value.to_text()?),
        }
        Ok(())
    }

    fn entry(&mut self, key: &str, value: &Value, indent: usize) -> Outcome<()> {
        if key.len() > MAX_KEY_LENGTH || key.contains(is_line_break) {
            return Err(inexact());
        }
        self.quoted(key, None);
        self.write(":");

        // A list stands directly under its key, and a map is indented.
        if value.items().is_ok_and(|items| !items.is_empty()) {
            self.start_line(indent);
            return self.node(value, indent);
        }
        if value.entries().is_ok_and(|entries| !entries.is_empty()) {
            self.start_line(indent + INDENT);
        } else {
            self.write(" ");
        }
        self.node(value, indent + INDENT)
    }

    fn string(&mut self, text: &str, indent: usize) -> Outcome<()> {
        let has_spaces_at_an_end = text.ends_with(' ') || text.contains(" \n");
        if !text.contains('\n') || has_spaces_at_an_end || !text.chars().all(is_printable) {
            self.quoted(text, Some(indent));
            return Ok(());
        }
        if text.contains(['\u{2028}', '\u{2029}']) {
            return Err(inexact());
        }

        self.write("|");
        if text.starts_with([' ', '\n']) {
            self.write("2");
        }
        if !text.ends_with('\n') {
            self.write("-");
        } else if text == "\n" || text.ends_with("\n\n") {
            // Whether the document then gets an end marker depends on what follows.
            return Err(inexact());
        }

        for line in text.lines() {
            self.text.push('\n');
            self.column = 0;
            if !line.is_empty() {
                self.start_line(indent);
                self.write(line);
            }
        }
        Ok(())
    }

    /// Writes text in double quotes. It is folded only if there is an indent for that.
    fn quoted(&mut self, text: &str, indent: Option<usize>) {
        self.write("\"");

        for (offset, character) in text.char_indices() {
            let (before, after) = (&text[..offset], &text[offset + character.len_utf8()..]);
            let may_fold = character == ' '
                && self.column > LINE_WIDTH
                && !before.is_empty()
                && !before.ends_with(' ')
                && !after.is_empty();

            match indent {
                Some(indent) if may_fold => {
                    self.start_line(indent);
                    if after.starts_with(' ') {
                        self.write("\\");
                    }
                }
                _ => self.write(&escaped(character)),
            }
        }
        self.write("\"");
    }

    fn start_line(&mut self, indent: usize) {
        if self.column > 0 {
            self.text.push('\n');
        }
        let _ = write!(self.text, "{:indent$}", "");
        self.column = indent;
    }

    fn write(&mut self, text: &str) {
        self.text += text;
        self.column += text.chars().count();
    }
}

fn escaped(character: char) -> String {
    let letter = match character {
        '"' | '\\' => character,
        '\0' => '0',
        '\x07' => 'a',
        '\x08' => 'b',
        '\t' => 't',
        '\n' => 'n',
        '\x0b' => 'v',
        '\x0c' => 'f',
        '\r' => 'r',
        '\x1b' => 'e',
        '\u{85}' => 'N',
        '\u{2028}' => 'L',
        '\u{2029}' => 'P',
        _ if is_printable(character) => return character.into(),
        ..='\u{ff}' => return format!("\\x{:02X}", u32::from(character)),
        ..='\u{ffff}' => return format!("\\u{:04X}", u32::from(character)),
        _ => return format!("\\U{:08X}", u32::from(character)),
    };
    format!("\\{letter}")
}

fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && character != '\u{feff}'
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn inexact() -> Stop {
    Stop::not_computed("yamlencode")
}
