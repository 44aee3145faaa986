//! What is known of a whole value without looking at its parts.

use super::Value;
use super::marks::Marks;
use super::term::Standing;
use super::types::Type;

/// What would otherwise take a deep walk to learn.
#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    pub(super) size: usize,
    pub(super) depth: u32,
    pub(super) has_unknown: bool,
    pub(super) marks: Marks,
    pub(super) has_loose: bool,
    /// Some unknown part has `any` in its type.
    pub(super) has_open_type: bool,
    /// Some unknown part has a term.
    pub(super) has_term: bool,
    /// Some unknown part has none.
    pub(super) has_unnamed: bool,
    pub(super) standing: Standing,
}

impl Value {
    // Each caller wants one field, and once this is inlined the others are not worked out.
    #[inline(always)]
    pub(super) fn measure(&self) -> Measure {
        let mut measure = match self.unmarked() {
            Self::Unknown(unknown) => Measure {
                has_unknown: true,
                has_open_type: unknown.ty.has_any(),
                has_term: unknown.term.is_some(),
                has_unnamed: unknown.term.is_none(),
                standing: unknown
                    .term
                    .as_ref()
                    .map_or(Standing::Kept, |term| term.standing),
                ..Measure::of_type(&unknown.ty)
            },
            Self::Null(ty) => Measure::of_type(ty),
            Self::Bool(_) => Measure::leaf(1),
            Self::Number(number) => Measure::leaf(if number.is_small() { 1 } else { 10 }),
            Self::String(text) => Measure::leaf(1 + text.len() / 16),
            Self::Sequence(sequence) => sequence.measure,
            Self::Mapping(mapping) => mapping.measure,
            Self::Sensitive(..) | Self::Loose(_) => unreachable!("marks are never nested so"),
        };

        measure.marks |= self.marks();
        measure.has_loose |= self.is_loose();
        measure
    }
}

impl Measure {
    fn leaf(size: usize) -> Self {
        Self {
            size,
            ..Self::default()
        }
    }

    /// For a value that has nothing but its type, so that the limits on values bound types too.
    #[inline]
    pub(super) fn of_type(ty: &Type) -> Self {
        let summary = ty.summary();
        Self {
            depth: summary.depth,
            ..Self::leaf(1 + summary.nodes / 16)
        }
    }

    pub(super) fn around<'a>(parts: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut whole = Self {
            depth: 1,
            ..Self::leaf(1)
        };
        for part in parts.into_iter().map(Value::measure) {
            whole.size = whole.size.saturating_add(part.size);
            whole.depth = whole.depth.max(part.depth + 1);
            whole.has_unknown |= part.has_unknown;
            whole.marks |= part.marks;
            whole.has_loose |= part.has_loose;
            whole.has_open_type |= part.has_open_type;
            whole.has_term |= part.has_term;
            whole.has_unnamed |= part.has_unnamed;
            whole.standing = whole.standing.max(part.standing);
        }
        whole
    }
}
