//! A breakdown of a query's result, by area, source and layer.

use glam::Vec3;

use super::observer::Observer;
use super::prepared::Pull;
use super::{Area, Field, Query, Source, SourceId};

/// One source's contribution to the result of a query.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Contribution<'a> {
    /// The source's id in the field.
    pub id: SourceId,
    /// The source that contributes.
    pub source: &'a Source,
    /// The area through which the source acts, if any.
    pub area: Option<&'a Area>,
    /// The height above the source's ground, in metres.
    pub height: f32,
    /// The index of the layer at that height: in `above`, or in `below` if the height is negative.
    pub layer: usize,
    /// The gravity that the source would give if it were alone, in m/s².
    pub pull: Vec3,
    /// The source's magnitude over its strength, up to one.
    pub presence: f32,
    /// The fraction of `pull` that is in the result. It is zero if the source deferred or was overridden.
    pub share: f32,
}

/// The terms that add up to a query's result: each pull times its share, and the ambient times its own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Explanation<'a> {
    /// The result of the query, in m/s².
    pub gravity: Vec3,
    /// The areas that took part, in the order in which they were tried, each with its share.
    pub areas: Vec<(&'a Area, f32)>,
    /// The sources that took part, from the greatest contribution down.
    pub contributions: Vec<Contribution<'a>>,
    /// The share of the ambient gravity.
    pub ambient_share: f32,
}

/// An observer that builds an [`Explanation`].
struct Recorder<'a> {
    field: &'a Field,
    explanation: Explanation<'a>,
    /// Each contribution's share so far. It can be far outside the range of `f32` until its tier ends.
    shares: Vec<f64>,
    /// The index of the first contribution of the current area.
    area_start: usize,
    /// The index of the first contribution of the current tier.
    tier_start: usize,
}

pub(super) fn explain<'a>(field: &'a Field, query: Query<'_>) -> Explanation<'a> {
    let mut recorder = Recorder {
        field,
        explanation: Explanation::default(),
        shares: Vec::new(),
        area_start: 0,
        tier_start: 0,
    };
    let gravity = field.evaluate(query, &mut recorder);

    let mut explanation = recorder.explanation;
    explanation.gravity = gravity;
    let size = |contribution: &Contribution<'_>| contribution.share * contribution.pull.length();
    explanation
        .contributions
        .sort_by(|a, b| size(b).total_cmp(&size(a)));
    explanation
}

impl Observer for Recorder<'_> {
    fn add_source(&mut self, slot: u32, pull: &Pull, share: f64) {
        let Some(prepared) = self.field.prepared(slot) else {
            return;
        };

        // A source is reported a second time when it takes up the weight that a faint one releases.
        let id = self.field.id(slot);
        let in_tier = &self.explanation.contributions[self.tier_start..];
        if let Some(earlier) = in_tier.iter().position(|other| other.id == id) {
            self.shares[self.tier_start + earlier] += share;
            return;
        }

        self.shares.push(share);
        self.explanation.contributions.push(Contribution {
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

    fn end_tier(&mut self, keep: f64, scale: f64) {
        for share in &mut self.shares[self.area_start..self.tier_start] {
            *share *= keep;
        }
        for share in &mut self.shares[self.tier_start..] {
            *share *= scale;
        }
        self.tier_start = self.shares.len();
    }

    fn end_area(&mut self, area: Option<usize>, share: f32) {
        let area = area.map(|index| &self.field.areas[index].area);
        if let Some(area) = area {
            self.explanation.areas.push((area, share));
        }
        for index in self.area_start..self.shares.len() {
            let contribution = &mut self.explanation.contributions[index];
            contribution.area = area;
            contribution.share = self.shares[index] as f32 * share;
        }
        self.area_start = self.shares.len();
    }

    fn add_ambient(&mut self, share: f32) {
        self.explanation.ambient_share = share;
    }
}
