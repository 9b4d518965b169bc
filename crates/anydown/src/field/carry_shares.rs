//! Finds each frame's share of the carry, from the steps of a gravity query.
//!
//! - Sources that hand over to one another have shares that total one, and carry by those shares.
//! - Sources whose pulls add up have shares that total more. They compete by nearness instead, so that
//!   a distant sun does not loosen the hold of the planet underfoot.
//! - An area that moves takes the place of its sources.

use glam::{Quat, Vec3};

use super::carry::{Carry, Transport, path_of, translation_of};
use super::combine::MIN_WEIGHTED_DISTANCE;
use super::observer::Observer;
use super::prepared::Pull;
use super::{Area, Field, Query};
use crate::space::span::Span;

impl Field {
    /// Returns how moving sources and areas carry the query's point, during the step of `dt`
    /// seconds that begins at its time.
    pub fn carry(&self, query: Query<'_>, dt: f64) -> Carry {
        if !self.carry_region.contains(query.point) {
            return Carry::default();
        }
        let shares = self.carry_shares(query, dt);
        let mut blend = Blend::default();
        blend.add(&shares.total, shares.total_share.max(1.0).recip());
        let area = shares.leading_area.filter(|area| area.carries);
        Carry {
            turn: area.map_or(Quat::IDENTITY, |area| area.placement.turn_at(query.time)),
            carried: blend.carried,
            felt_acceleration: blend.felt,
            ..Carry::led_by(shares.leader.path, query.point, dt)
        }
    }

    /// Returns whether the frame that leads at the query, moving or not, passes the test `is_wanted`.
    #[cfg(feature = "world")]
    pub(crate) fn is_led_by(
        &self,
        query: Query<'_>,
        is_wanted: impl Fn(&crate::Placement) -> bool,
    ) -> bool {
        let shares = self.carry_shares(query, 0.0);
        match shares.leading_area.map(|area| &area.placement) {
            Some(area) if is_wanted(area) => true,
            Some(area) if !area.is_still() => false,
            _ => (shares.leader.slot.and_then(|slot| self.prepared(slot)))
                .is_some_and(|prepared| is_wanted(&prepared.source.placement)),
        }
    }

    fn carry_shares<'a>(&'a self, query: Query<'a>, dt: f64) -> CarryShares<'a> {
        let mut shares = CarryShares {
            field: self,
            query,
            dt,
            in_tier: Sources::default(),
            in_area: Sources::default(),
            total: Blend::default(),
            total_share: 0.0,
            leader: Leader::default(),
            leading_area: None,
        };
        self.evaluate(query, &mut shares);
        shares
    }
}

/// A sum over frames, each by its share.
#[derive(Clone, Copy, Default)]
struct Blend {
    /// The transport of the frames that carry.
    carried: Transport,
    /// The acceleration of the frames that do not.
    felt: Vec3,
}

impl Blend {
    fn of(path: &Span, point: Vec3, carries: bool) -> Self {
        let blend = Self {
            carried: Transport::of(path, point),
            felt: Vec3::ZERO,
        };
        if carries { blend } else { blend.released() }
    }

    /// Returns the same frames, none of which carries.
    fn released(self) -> Self {
        Self {
            carried: Transport::default(),
            felt: self.felt + self.carried.point_acceleration,
        }
    }

    fn add(&mut self, other: &Self, share: f32) {
        self.carried.add(&other.carried, share);
        self.felt += other.felt * share;
    }
}

/// The frame with the greatest weight so far. A frame at rest has no path.
#[derive(Clone, Copy, Default)]
struct Leader {
    path: Option<Span>,
    /// The slot of the strongest source.
    slot: Option<u32>,
    weight: f64,
}

impl Leader {
    fn challenge(&mut self, path: Option<Span>, slot: Option<u32>, weight: f64) {
        if weight > self.weight {
            *self = Self { path, slot, weight };
        }
    }
}

/// A weighted mean of frames. Weights are `f64`, since they can exceed the range of `f32`.
#[derive(Clone, Copy, Default)]
struct Mean {
    blend: Blend,
    weight: f64,
}

impl Mean {
    fn add(&mut self, blend: &Blend, weight: f64) {
        if weight <= 0.0 {
            return;
        }
        let total = self.weight + weight;
        let mut mixed = Blend::default();
        mixed.add(&self.blend, (self.weight / total) as f32);
        mixed.add(blend, (weight / total) as f32);
        *self = Self {
            blend: mixed,
            weight: total,
        };
    }
}

/// The frames of some sources.
#[derive(Clone, Copy, Default)]
struct Sources {
    by_share: Mean,
    by_nearness: Mean,
    leader: Leader,
}

impl Sources {
    fn add(&mut self, other: &Self, factor: f64) {
        let Self {
            by_share,
            by_nearness,
            leader,
        } = other;
        self.by_share.add(&by_share.blend, by_share.weight * factor);
        self.by_nearness
            .add(&by_nearness.blend, by_nearness.weight * factor);
        self.leader
            .challenge(leader.path, leader.slot, leader.weight * factor);
    }

    fn blend(&self) -> Blend {
        let total_share = self.by_share.weight as f32;
        let excess = (total_share - 1.0).clamp(0.0, 1.0);
        let mut blend = Blend::default();
        blend.add(&self.by_share.blend, total_share.min(1.0) - excess);
        blend.add(&self.by_nearness.blend, excess);
        blend
    }
}

struct CarryShares<'a> {
    field: &'a Field,
    query: Query<'a>,
    dt: f64,
    in_tier: Sources,
    in_area: Sources,
    total: Blend,
    total_share: f32,
    leader: Leader,
    leading_area: Option<&'a Area>,
}

impl Observer for CarryShares<'_> {
    fn add_source(&mut self, slot: u32, pull: &Pull, share: f64) {
        let Some(prepared) = self.field.prepared(slot) else {
            return;
        };
        let source = &prepared.source;
        let path = translation_of(&source.placement, self.query.time, self.dt);
        let blend = path.map_or(Blend::default(), |path| {
            Blend::of(&path, self.query.point, source.carries)
        });
        let distance = pull.distance().max(MIN_WEIGHTED_DISTANCE);
        let nearness = f64::from(pull.effective_mass * pull.exclusion) / f64::from(distance);
        let weight = share * nearness * nearness;
        self.in_tier.by_share.add(&blend, share);
        self.in_tier.by_nearness.add(&blend, weight);
        self.in_tier.leader.challenge(path, Some(slot), weight);
    }

    fn end_tier(&mut self, keep: f64, scale: f64) {
        let below = std::mem::take(&mut self.in_area);
        self.in_area.add(&below, keep);
        self.in_area.add(&std::mem::take(&mut self.in_tier), scale);
    }

    fn end_area(&mut self, area: Option<usize>, share: f32) {
        let sources = std::mem::take(&mut self.in_area);
        let mut path = sources.leader.path;
        let mut blend = sources.blend();
        let area = area.map(|index| &self.field.areas[index].area);
        if let Some(area) = area {
            if let Some(own) = path_of(&area.placement, self.query.time, self.dt) {
                path = Some(own);
                blend = Blend::of(&own, self.query.point, area.carries);
            } else if !area.carries {
                blend = blend.released();
            }
        }
        self.total.add(&blend, share);
        self.total_share += share;
        if f64::from(share) > self.leader.weight {
            self.leading_area = area;
        }
        (self.leader).challenge(path, sources.leader.slot, f64::from(share));
    }
}
