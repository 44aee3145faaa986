//! Strings with unknown parts.

use super::Value;
use super::term::{Form, Piece, Standing, hash_of};
use super::types::Type;

/// A string that is being put together.
#[derive(Default)]
pub(crate) struct Text(pub(crate) Vec<Piece>);

impl Value {
    /// The known stretches of a string, between which unknown ones stand. The first and the last
    /// may be empty. There is just one if all is known.
    pub fn known_stretches(&self) -> Vec<String> {
        let text = match Text::of(self) {
            Some(text) if !self.is_sensitive() => text,
            _ => return vec![String::new(), String::new()],
        };

        let mut stretches = vec![String::new()];
        for piece in text.0 {
            match piece {
                Piece::Literal(literal) => {
                    *stretches.last_mut().expect("it starts with one") = literal
                }
                Piece::Hole(_) => stretches.push(String::new()),
            }
        }
        stretches
    }

    /// The parts of a string between its written separators. An unknown part may hold more of them.
    pub fn segments(&self, separator: char) -> Option<Vec<Self>> {
        let mut texts = vec![Text::default()];

        for piece in Text::of(self)?.0 {
            let Piece::Literal(literal) = piece else {
                texts.last_mut()?.0.push(piece);
                continue;
            };

            for (index, part) in literal.split(separator).enumerate() {
                if index > 0 {
                    texts.push(Text::default());
                }
                texts.last_mut()?.push_literal(part);
            }
        }

        let value = |text: Text| match &text.0[..] {
            [] => Self::string(""),
            [Piece::Literal(only)] => Self::string(only),
            [Piece::Hole(only)] => only.clone(),
            _ => text.name(self),
        };
        Some(texts.into_iter().map(value).collect())
    }
}

impl Text {
    /// `None` for what is no string, number or bool.
    pub(crate) fn of(value: &Value) -> Option<Self> {
        let mut text = Self::default();
        text.push(value)?;
        Some(text)
    }

    pub(crate) fn push_literal(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Piece::Literal(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.0.push(Piece::Literal(text.to_owned())),
        }
    }

    pub(crate) fn push(&mut self, value: &Value) -> Option<()> {
        let Some(term) = value.term() else {
            self.push_literal(&value.unmarked().to_text().ok()?);
            return Some(());
        };

        let Form::Text(pieces) = &term.form else {
            self.0.push(Piece::Hole(value.clone()));
            return Some(());
        };
        for piece in pieces {
            match piece {
                Piece::Literal(text) => self.push_literal(text),
                Piece::Hole(_) => self.0.push(piece.clone()),
            }
        }
        Some(())
    }

    /// Gives `result`, an unknown string, the term of this text.
    pub(crate) fn name(self, result: &Value) -> Value {
        if let [Piece::Hole(only)] = &self.0[..]
            && let Some(term) = only.term()
        {
            return result.with_term(term.clone());
        }

        let mut parts = Vec::new();
        for piece in &self.0 {
            parts.push(match piece {
                Piece::Literal(text) => hash_of(text),
                Piece::Hole(value) => value.term().map_or(0, |term| term.id),
            });
        }
        let standing = self
            .holes()
            .map(Value::standing)
            .max()
            .unwrap_or(Standing::Kept);

        let named = Value::with_form(Type::String, hash_of(parts), standing, Form::Text(self.0));
        named.marked(result.marks())
    }

    /// Whether it cannot be empty.
    pub(crate) fn is_filled(&self) -> bool {
        self.0.iter().any(|piece| match piece {
            Piece::Literal(_) => true,
            Piece::Hole(value) => value
                .term()
                .is_some_and(|term| matches!(term.form, Form::Identifier | Form::Handle(_))),
        })
    }

    /// Whether the two differ, whatever fills their holes.
    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        let (own_start, other_start) = (literal(self.0.first()), literal(other.0.first()));
        let (own_end, other_end) = (literal(self.0.last()), literal(other.0.last()));
        if !(own_start.starts_with(other_start) || other_start.starts_with(own_start))
            || !(own_end.ends_with(other_end) || other_end.ends_with(own_end))
        {
            return true;
        }

        let (own_holes, other_holes) = (self.hole_ids(), other.hole_ids());
        if own_holes == other_holes {
            // The same holes leave the literals to make up the same characters.
            return self.literal_bytes() != other.literal_bytes();
        }

        let is_longer = |long: &Self, whole: &Self| {
            let least = long
                .literal_bytes()
                .len()
                .max(usize::from(long.is_filled()));
            whole.holes().next().is_none() && least > whole.literal_bytes().len()
        };
        is_longer(self, other) || is_longer(other, self)
    }

    fn holes(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Hole(value) => Some(value),
            Piece::Literal(_) => None,
        })
    }

    /// In no meaningful order. A hole that may have changed is like no other.
    fn hole_ids(&self) -> Vec<(u64, Standing)> {
        let terms = self.holes().filter_map(Value::term);
        let mut ids: Vec<_> = terms.map(|term| (term.id, term.standing)).collect();
        ids.sort_unstable();
        ids
    }

    /// Sorted.
    fn literal_bytes(&self) -> Vec<u8> {
        let literals = self.0.iter().map(|piece| literal(Some(piece)));
        let mut bytes: Vec<u8> = literals.flat_map(str::bytes).collect();
        bytes.sort_unstable();
        bytes
    }
}

fn literal(piece: Option<&Piece>) -> &str {
    match piece {
        Some(Piece::Literal(text)) => text,
        _ => "",
    }
}
