//! Describes a burst of particles, and the place that it comes from.

use std::ops::RangeInclusive;

use anydown::Query;
use anydown::collision::{Collision, Hit, Ray};
use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};
use hullfall_sim::tuning::DT;

use super::sprites::Floor;
use crate::session::Session;

/// The farthest that a floor is looked for, in metres.
const MAX_FLOOR_DISTANCE: f32 = 25.0;
/// The height over a surface at which particles start, in metres.
const SURFACE_CLEARANCE: f32 = 0.06;

/// What a particle looks like, which also sets how it moves.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Look {
    /// A hot streak that falls and bounces.
    Spark,
    /// A long streak that flies straight.
    Rush,
    /// A speck of light that drifts down.
    Ember,
    /// A cloud that spreads and rises against gravity.
    Smoke,
    /// A cloud that spreads and settles.
    Dust,
    Fire,
    /// A solid chip that tumbles and bounces.
    Debris,
    Flare,
    Star,
    /// A shock wave that spreads in the plane with this normal.
    Wave(Vec3),
    /// A scorch on the plane with this normal.
    Crater(Vec3),
    /// A shot that crosses this displacement in its lifetime.
    Tracer(Vec3),
    /// A line along this displacement.
    Beam(Vec3),
}

impl Look {
    pub(super) fn is_flash(self) -> bool {
        matches!(self, Self::Flare | Self::Star | Self::Wave(_) | Self::Rush)
    }

    /// Returns the fraction of gravity that acts on the particle. Hot gas has a negative one.
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Spark | Self::Debris => 1.0,
            Self::Ember => 0.35,
            Self::Dust => 0.08,
            Self::Smoke => -0.22,
            Self::Fire => -0.7,
            _ => 0.0,
        }
    }

    /// Returns the rate at which the air slows the particle, per second.
    pub(super) fn drag(self) -> f32 {
        match self {
            Self::Spark => 1.1,
            Self::Debris => 0.2,
            Self::Ember => 1.8,
            Self::Smoke => 2.5,
            Self::Dust => 3.6,
            Self::Fire => 5.0,
            _ => 0.0,
        }
    }
}

/// The directions in which a burst's particles fly.
#[derive(Clone, Copy)]
pub(crate) enum Spread {
    Sphere,
    /// About this unit vector, with a random one of up to this length added.
    Cone(Vec3, f32),
    /// Outward in the plane with this normal.
    Disc(Vec3),
    /// Toward the origin, from the edge of the burst's radius.
    Inward,
}

/// A group of particles that are emitted at once. Each draws its numbers from the ranges.
pub(crate) struct Burst {
    pub(crate) look: Look,
    pub(crate) color: LinearRgba,
    pub(crate) count: u32,
    pub(crate) spread: Spread,
    /// The distance from the origin within which particles start, in metres.
    pub(crate) radius: f32,
    /// The speed relative to the origin, in metres a second.
    pub(crate) speed: RangeInclusive<f32>,
    /// The greatest radius, or half the width of a streak, in metres.
    pub(crate) size: RangeInclusive<f32>,
    /// The lifetime, in seconds.
    pub(crate) lifetime: RangeInclusive<f32>,
}

impl Burst {
    /// Returns one particle that stays at its origin.
    pub(crate) fn single(look: Look, color: LinearRgba, size: f32, lifetime: f32) -> Self {
        Self {
            look,
            color,
            count: 1,
            spread: Spread::Sphere,
            radius: 0.0,
            speed: 0.0..=0.0,
            size: size..=size,
            lifetime: lifetime..=lifetime,
        }
    }

    /// Returns particles that fly every way. Each has up to this `speed`, `size` and `lifetime`.
    pub(crate) fn spray(
        look: Look,
        color: LinearRgba,
        count: u32,
        speed: f32,
        size: f32,
        lifetime: f32,
    ) -> Self {
        Self {
            count,
            speed: speed * 0.3..=speed,
            size: size * 0.45..=size,
            lifetime: lifetime * 0.5..=lifetime,
            ..Self::single(look, color, size, lifetime)
        }
    }

    pub(crate) fn toward(self, spread: Spread) -> Self {
        Self { spread, ..self }
    }

    pub(crate) fn within(self, radius: f32) -> Self {
        Self { radius, ..self }
    }
}

/// The place that particles come from, and what acts on them there.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub(super) position: Vec3,
    /// The velocity of whatever emits the particles.
    pub(super) velocity: Vec3,
    /// The velocity of the air, which moves with its planet or its ship.
    pub(super) wind: Vec3,
    pub(super) gravity: Vec3,
    /// Whether the particles keep that gravity. Otherwise they follow the field as they move.
    pub(super) is_shifted: bool,
    pub(super) floor: Option<Floor>,
}

/// Returns the weight of a kilogram at `position`, relative to the frame that carries it.
pub(super) fn felt_gravity(position: Vec3, session: &Session) -> Vec3 {
    let field = &session.level().field;
    let carry = field.carry(Query::new(position, session.time()), DT);
    (field.gravity(position, session.time()) - carry.felt_acceleration).to_bevy()
}

/// Raycasts against the level, from `start` along `direction` for `length` metres.
pub(super) fn raycast(start: Vec3, direction: Vec3, length: f32, session: &Session) -> Option<Hit> {
    let ray = Ray::new(
        to_anydown(start),
        to_anydown(direction.try_normalize()?),
        length,
    );
    let hit = session.level().world.cast(&ray, session.time())?;
    (hit.distance > 0.0).then_some(hit)
}

impl Origin {
    pub(super) fn in_field(position: Vec3, session: &Session) -> Self {
        let query = Query::new(position, session.time());
        let wind = session.level().field.carry(query, DT).velocity.to_bevy();
        let origin = Self {
            position,
            velocity: wind,
            wind,
            gravity: felt_gravity(position, session),
            is_shifted: false,
            floor: None,
        };
        origin.with_floor_below(session)
    }

    fn with_floor_below(self, session: &Session) -> Self {
        let hit = raycast(self.position, self.gravity, MAX_FLOOR_DISTANCE, session);
        let floor = hit.map(|hit| Floor {
            point: hit.point.to_bevy(),
            normal: hit.normal.to_bevy(),
        });
        Self { floor, ..self }
    }

    /// Returns an origin on a surface. That is its floor too, unless gravity pulls along it or away from it.
    pub(super) fn on_surface(hit: &Hit, session: &Session) -> Self {
        let normal = hit.normal.to_bevy();
        let point = hit.point.to_bevy();
        let mut origin = Self::in_field(point + normal * SURFACE_CLEARANCE, session);
        origin.wind = hit.velocity.to_bevy();
        origin.velocity = origin.wind;
        origin.floor.get_or_insert(Floor { point, normal });
        origin
    }

    /// Makes the particles fall along a power's `gravity` in place of the field's.
    pub(super) fn shifted(self, gravity: Vec3, session: &Session) -> Self {
        let origin = Self {
            gravity,
            is_shifted: true,
            ..self
        };
        origin.with_floor_below(session)
    }

    /// Makes the particles start with the `velocity` of whatever emits them.
    pub(crate) fn moving(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    pub(crate) fn offset(self, offset: Vec3) -> Self {
        Self {
            position: self.position + offset,
            ..self
        }
    }
}
