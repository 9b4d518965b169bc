//! Tracks each source's share of a query, for callers that want more than the total.

use glam::{DVec3, Vec3};

use super::prepared::Pull;
use super::{Field, Query};

/// Receives the steps by which a query's result is made up.
///
/// The gravity is the sum of each source's pull times its final share.
pub(super) trait Observer {
    /// Reports a source's share of the current tier.
    fn add_source(&mut self, _slot: u32, _pull: &Pull, _share: f64) {}

    /// Reports the end of a tier. The shares of the earlier tiers in this area are multiplied by
    /// `keep`, and those of this tier by `scale`.
    fn end_tier(&mut self, _keep: f64, _scale: f64) {}

    /// Reports that the tiers since the last call make up `share` of the result. They belong to the
    /// area with this index, or to no area.
    fn end_area(&mut self, _area: Option<usize>, _share: f32) {}

    /// Reports the share of the ambient gravity.
    fn add_ambient(&mut self, _share: f32) {}
}

/// The observer for a query that wants only the total.
impl Observer for () {}

impl<A: Observer, B: Observer> Observer for (A, B) {
    #[inline]
    fn add_source(&mut self, slot: u32, pull: &Pull, share: f64) {
        self.0.add_source(slot, pull, share);
        self.1.add_source(slot, pull, share);
    }

    #[inline]
    fn end_tier(&mut self, keep: f64, scale: f64) {
        self.0.end_tier(keep, scale);
        self.1.end_tier(keep, scale);
    }

    #[inline]
    fn end_area(&mut self, area: Option<usize>, share: f32) {
        self.0.end_area(area, share);
        self.1.end_area(area, share);
    }

    fn add_ambient(&mut self, share: f32) {
        self.0.add_ambient(share);
        self.1.add_ambient(share);
    }
}

/// An observer that sums the angular velocities of the sources with spin gravity, each by its share.
pub(super) struct SpinSum<'a> {
    field: &'a Field,
    query: Query<'a>,
    in_tier: DVec3,
    in_area: DVec3,
    /// The sum so far, in rad/s.
    pub(super) total: Vec3,
}

impl<'a> SpinSum<'a> {
    pub(super) fn new(field: &'a Field, query: Query<'a>) -> Self {
        Self {
            field,
            query,
            in_tier: DVec3::ZERO,
            in_area: DVec3::ZERO,
            total: Vec3::ZERO,
        }
    }
}

impl Observer for SpinSum<'_> {
    #[inline]
    fn add_source(&mut self, slot: u32, pull: &Pull, share: f64) {
        if pull.spin_fraction > 0.0
            && let Some(prepared) = self.field.prepared(slot)
            && let Some(spin) = prepared.spin
            && let Some(pose) = prepared.active_pose(&self.query)
        {
            let angular_velocity = pose.rotation * spin.angular_velocity * pull.spin_fraction;
            self.in_tier += angular_velocity.as_dvec3() * share;
        }
    }

    #[inline]
    fn end_tier(&mut self, keep: f64, scale: f64) {
        self.in_area = self.in_area * keep + std::mem::take(&mut self.in_tier) * scale;
    }

    #[inline]
    fn end_area(&mut self, _: Option<usize>, share: f32) {
        self.total += std::mem::take(&mut self.in_area).as_vec3() * share;
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    slot: u32,
    pull: Pull,
    /// The length of the pull times its share so far.
    contribution: f64,
}

/// An observer that keeps only the source that contributes most.
#[derive(Default)]
pub(super) struct LeadingSource {
    in_tier: Option<Candidate>,
    in_area: Option<Candidate>,
    overall: Option<Candidate>,
}

impl LeadingSource {
    /// Returns the slot and the pull of the leading source, if any source took part.
    pub(super) fn result(&self) -> Option<(u32, Pull)> {
        self.overall.map(|leader| (leader.slot, leader.pull))
    }
}

fn scaled(candidate: Option<Candidate>, factor: f64) -> Option<Candidate> {
    candidate.map(|candidate| Candidate {
        contribution: candidate.contribution * factor,
        ..candidate
    })
}

/// Returns the candidate that contributes more, or the first if they tie.
fn stronger(first: Option<Candidate>, second: Option<Candidate>) -> Option<Candidate> {
    match (first, second) {
        (Some(a), Some(b)) if b.contribution > a.contribution => second,
        _ => first.or(second),
    }
}

impl Observer for LeadingSource {
    #[inline]
    fn add_source(&mut self, slot: u32, pull: &Pull, share: f64) {
        let candidate = Candidate {
            slot,
            pull: *pull,
            contribution: share * f64::from(pull.gravity.length()),
        };
        self.in_tier = stronger(self.in_tier, Some(candidate));
    }

    fn end_tier(&mut self, keep: f64, scale: f64) {
        // A source that is fully overridden loses the lead, even to one with no pull.
        let below = if keep > 0.0 {
            scaled(self.in_area, keep)
        } else {
            None
        };
        self.in_area = stronger(below, scaled(self.in_tier.take(), scale));
    }

    fn end_area(&mut self, _: Option<usize>, share: f32) {
        let in_area = scaled(self.in_area.take(), f64::from(share));
        self.overall = stronger(self.overall, in_area);
    }
}
