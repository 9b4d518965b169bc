//! Parts of a segment, as ranges of the fraction along it.

use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::nav) struct Span {
    pub(in crate::nav) start: f32,
    pub(in crate::nav) end: f32,
}

impl Span {
    pub(in crate::nav) const WHOLE: Self = Self {
        start: 0.0,
        end: 1.0,
    };

    pub(in crate::nav) fn length(self) -> f32 {
        self.end - self.start
    }

    pub(in crate::nav) fn middle(self) -> f32 {
        (self.start + self.end) * 0.5
    }

    /// Returns the part in which a linear function is not positive, given its values at 0 and 1.
    #[inline]
    pub(in crate::nav) fn where_not_positive(mut self, at_zero: f32, at_one: f32) -> Option<Self> {
        let rise = at_one - at_zero;
        if rise > 0.0 {
            self.end = self.end.min(-at_zero / rise);
        } else if rise < 0.0 {
            self.start = self.start.max(-at_zero / rise);
        } else if at_zero > 0.0 {
            return None;
        }
        (self.start < self.end).then_some(self)
    }

    /// Returns the part in which a linear function with these values at 0 and 1 is from `min` to `max`.
    #[inline]
    pub(in crate::nav) fn where_between(
        self,
        [at_zero, at_one]: [f32; 2],
        min: f32,
        max: f32,
    ) -> Option<Self> {
        self.where_not_positive(at_zero - max, at_one - max)?
            .where_not_positive(min - at_zero, min - at_one)
    }

    pub(in crate::nav) fn meet(self, other: Self) -> Option<Self> {
        let start = self.start.max(other.start);
        let end = self.end.min(other.end);
        (start < end).then_some(Self { start, end })
    }
}

/// What is left of a segment after parts have been taken out of it.
#[derive(Clone, Debug)]
pub(in crate::nav) struct Spans {
    spans: SmallVec<[Span; 4]>,
    /// A remainder shorter than this fraction is discarded.
    min_length: f32,
}

impl Spans {
    pub(in crate::nav) fn new(whole: Span, min_length: f32) -> Self {
        let mut spans = SmallVec::new();
        if whole.length() >= min_length {
            spans.push(whole);
        }
        Self { spans, min_length }
    }

    pub(in crate::nav) fn remove(&mut self, taken: Span) {
        let mut rest = SmallVec::new();
        for span in &self.spans {
            let before = Span {
                end: span.end.min(taken.start),
                ..*span
            };
            let after = Span {
                start: span.start.max(taken.end),
                ..*span
            };
            for part in [before, after] {
                if part.length() >= self.min_length {
                    rest.push(part);
                }
            }
        }
        self.spans = rest;
    }

    pub(in crate::nav) fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    pub(in crate::nav) fn iter(&self) -> impl Iterator<Item = Span> {
        self.spans.iter().copied()
    }
}

impl IntoIterator for Spans {
    type Item = Span;
    type IntoIter = smallvec::IntoIter<[Span; 4]>;

    fn into_iter(self) -> Self::IntoIter {
        self.spans.into_iter()
    }
}
