use std::collections::VecDeque;

/// Ticks for which a thing is carried on by its velocity when the next word of it is late.
const MAX_GUESSED: f64 = 4.0;
/// After a longer silence than this, the last word is taken to have held until just before the next.
const LONGEST_BLEND: u64 = 24;

/// What snapshots have said of one entity, in order of tick.
#[derive(Debug)]
pub(super) struct Timeline<T>(VecDeque<(u64, T)>);

/// The words on either side of a moment.
pub(super) struct Between<'a, T> {
    pub(super) before: &'a T,
    /// With how far the moment is toward it, from 0 to 1.
    pub(super) after: Option<(&'a T, f32)>,
    /// Ticks since `before`, as far as guessing goes.
    pub(super) guessed: f32,
}

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Copy + PartialEq> Timeline<T> {
    pub(super) fn add(&mut self, tick: u64, state: T) {
        match self.0.back().copied() {
            Some((last, _)) if last >= tick => return,
            Some((last, old)) if tick - last > LONGEST_BLEND => self.0.push_back((tick - 2, old)),
            _ => {}
        }
        self.0.push_back((tick, state));
    }

    /// Forgets what is before `tick`, and gives what is round it.
    pub(super) fn at(&mut self, tick: f64) -> Option<Between<'_, T>> {
        while self.0.get(1).is_some_and(|&(next, _)| next as f64 <= tick) {
            self.0.pop_front();
        }
        let (from, before) = self.0.front()?;
        let passed = (tick - *from as f64).max(0.0);
        let after = self
            .0
            .get(1)
            .map(|(to, after)| (after, (passed / (to - from) as f64) as f32));
        Some(Between {
            before,
            after,
            guessed: passed.min(MAX_GUESSED) as f32,
        })
    }
}
