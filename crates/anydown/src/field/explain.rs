use glam::Vec3;

use super::pull::Pull;
use super::tally::Tally;
use super::{Area, Field, Query, Source, SourceId};

/// One source's part in an answer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Contribution<'a> {
    /// Its id in the field.
    pub id: SourceId,
    /// The source.
    pub source: &'a Source,
    /// The area through which it acts, if any.
    pub area: Option<&'a Area>,
    /// Metres above its ground.
    pub height: f32,
    /// The index of the layer at that height: of `above`, or of `below` if the height is negative.
    pub layer: usize,
    /// Its pull, were it alone.
    pub pull: Vec3,
    /// Its magnitude over its strength, up to one.
    pub presence: f32,
    /// How much of `pull` is in the answer. Zero if it deferred or was overridden.
    pub share: f32,
}

/// How an answer is made up: the sum of each pull times its share, and the ambient times its own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Explanation<'a> {
    /// The answer.
    pub gravity: Vec3,
    /// The areas that answered, first the one with most right, each with its share.
    pub areas: Vec<(&'a Area, f32)>,
    /// The sources that had a say, from the greatest contribution down.
    pub contributions: Vec<Contribution<'a>>,
    /// The share of the ambient gravity.
    pub ambient_share: f32,
}

struct Recorder<'a> {
    field: &'a Field,
    found: Explanation<'a>,
    /// Each contribution's share so far. It can be far out of range until its tier closes.
    shares: Vec<f64>,
    run_start: usize,
    tier_start: usize,
}

pub(super) fn explain<'a>(field: &'a Field, query: Query<'_>) -> Explanation<'a> {
    let found = Explanation::default();
    let mut recorder = Recorder {
        field,
        found,
        shares: Vec::new(),
        run_start: 0,
        tier_start: 0,
    };
    let gravity = field.answer(query, &mut recorder);
    let mut found = Explanation {
        gravity,
        ..recorder.found
    };
    let amount = |part: &Contribution<'_>| part.share * part.pull.length();
    found
        .contributions
        .sort_by(|a, b| amount(b).total_cmp(&amount(a)));
    found
}

impl Tally for Recorder<'_> {
    fn add(&mut self, slot: u32, pull: &Pull, share: f64) {
        let Some(prepared) = self.field.prepared(slot) else {
            return;
        };
        // A source joins its tier a second time when it takes up the weight that a faint one releases.
        let id = self.field.id(slot);
        let in_tier = &self.found.contributions[self.tier_start..];
        if let Some(earlier) = in_tier.iter().position(|part| part.id == id) {
            self.shares[self.tier_start + earlier] += share;
            return;
        }
        self.shares.push(share);
        self.found.contributions.push(Contribution {
            id,
            source: &prepared.source,
            area: None,
            height: pull.height,
            layer: pull.layer,
            pull: pull.gravity,
            presence: pull.presence,
            share: 0.0,
        });
    }

    fn close_tier(&mut self, keep: f64, scale: f64) {
        self.shares[self.run_start..self.tier_start]
            .iter_mut()
            .for_each(|share| *share *= keep);
        self.shares[self.tier_start..]
            .iter_mut()
            .for_each(|share| *share *= scale);
        self.tier_start = self.shares.len();
    }

    fn close_run(&mut self, area: Option<usize>, share: f32) {
        let area = area.map(|index| &self.field.areas[index].0);
        self.found.areas.extend(area.map(|area| (area, share)));
        for (part, own) in self
            .found
            .contributions
            .iter_mut()
            .zip(&self.shares)
            .skip(self.run_start)
        {
            (part.area, part.share) = (area, *own as f32 * share);
        }
        self.run_start = self.shares.len();
    }

    fn ambient(&mut self, share: f32) {
        self.found.ambient_share = share;
    }
}
