//! Follows each source's share through a query, for those who want more than the total.

use super::pull::Pull;

/// Told how the answer is made up. Gravity is the sum of each source's pull times its final share.
pub(super) trait Tally {
    /// A source joins the open tier.
    fn add(&mut self, _slot: u32, _pull: &Pull, _share: f64) {}
    /// The shares of earlier tiers are multiplied by `keep`, and the open tier's by `scale`.
    fn close_tier(&mut self, _keep: f64, _scale: f64) {}
    /// The tiers since the last run belong to this area, and make up `share` of the answer.
    fn close_run(&mut self, _area: Option<usize>, _share: f32) {}
    /// The ambient gravity makes up `share` of the answer.
    fn ambient(&mut self, _share: f32) {}
}

impl Tally for () {}

#[derive(Clone, Copy)]
struct Entry {
    slot: u32,
    pull: Pull,
    amount: f64,
}

/// Keeps only the source that contributes most.
#[derive(Default)]
pub(super) struct Leader {
    of_tier: Option<Entry>,
    of_run: Option<Entry>,
    of_all: Option<Entry>,
}

impl Leader {
    pub(super) fn best(&self) -> Option<(u32, Pull)> {
        self.of_all.map(|entry| (entry.slot, entry.pull))
    }
}

fn scaled(entry: Option<Entry>, by: f64) -> Option<Entry> {
    entry.map(|entry| Entry {
        amount: entry.amount * by,
        ..entry
    })
}

fn greater(first: Option<Entry>, second: Option<Entry>) -> Option<Entry> {
    match (first, second) {
        (Some(a), Some(b)) if b.amount > a.amount => second,
        _ => first.or(second),
    }
}

impl Tally for Leader {
    #[inline]
    fn add(&mut self, slot: u32, pull: &Pull, share: f64) {
        let amount = share * f64::from(pull.gravity.length());
        self.of_tier = greater(
            self.of_tier,
            Some(Entry {
                slot,
                pull: *pull,
                amount,
            }),
        );
    }

    fn close_tier(&mut self, keep: f64, scale: f64) {
        // A source that was overridden outright gives up its place even to one with no pull.
        let kept = scaled(self.of_run, keep).filter(|_| keep > 0.0);
        self.of_run = greater(kept, scaled(self.of_tier.take(), scale));
    }

    fn close_run(&mut self, _: Option<usize>, share: f32) {
        self.of_all = greater(self.of_all, scaled(self.of_run.take(), f64::from(share)));
    }
}
