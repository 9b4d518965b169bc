//! The state of a projectile, and its step.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::collision::{Collision, Groups, Hit, SurfaceId};
use crate::motion::{RestFrame, Surroundings};
use crate::space::{Pose, Transfer, vector};

/// A longer tick is split into substeps, in seconds. This is a little over a tick at 30 Hz.
const MAX_SUBSTEP: f64 = 0.034;
/// The maximum number of substeps in one tick.
const MAX_SUBSTEPS: f64 = 64.0;

/// A sphere that flies through the field: a bolt, an arrow or a grenade.
///
/// It feels gravity, the drag of layers and the Coriolis effect, and moving frames carry it. It
/// sticks to the first surface that it meets, unless it has a [`Bounce`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Projectile {
    /// The position of the centre.
    pub position: Vec3,
    /// The velocity in world space, which includes that of whoever threw it.
    pub velocity: Vec3,
    /// The radius in metres. It may be zero.
    pub radius: f32,
    /// The factor on the field's pull. With zero, the projectile feels no drag from layers either,
    /// and flies straight in the frame that carries it.
    pub gravity_scale: f32,
    /// The projectile's own drag, per second, relative to the frame that carries it.
    pub drag: f32,
    /// How the projectile bounces, or `None` if it sticks.
    pub bounce: Option<Bounce>,
    /// The collision groups that the projectile passes through.
    pub ignores: Groups,
    /// One more surface that it passes through, such as the capsule of whoever threw it.
    pub skips: Option<SurfaceId>,
    pub(super) anchor: Option<Anchor>,
}

/// How a projectile bounces and slides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounce {
    /// The fraction of the speed into a surface that is given back, from 0 to 1. A surface's own
    /// `bounce` applies if it is higher.
    pub restitution: f32,
    /// The Coulomb coefficient of friction. A surface's own applies if it is lower.
    pub friction: f32,
}

/// The place on a surface to which a projectile is stuck.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Anchor {
    pub(super) surface: SurfaceId,
    /// The projectile's centre in the surface's frame.
    pub(super) center: Vec3,
}

/// A projectile's collision with a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The surface, with the point and the normal at which it was met.
    pub hit: Hit,
    /// The position of the projectile's centre at the impact.
    pub position: Vec3,
    /// The scene time of the impact, in seconds.
    pub time: f64,
    /// The speed into the surface, in m/s.
    pub speed: f32,
}

impl Impact {
    /// Converts an impact in `frame` to the world.
    pub(super) fn seen_from_world(mut self, frame: &RestFrame) -> Self {
        let rotation = frame.rotation(self.time);
        let hit = &mut self.hit;
        hit.velocity = frame.velocity_to_world(hit.point, hit.velocity, self.time);
        hit.point = frame.point_to_world(hit.point, self.time);
        hit.normal = rotation * hit.normal;
        hit.material = hit.material.placed(&Pose::new(Vec3::ZERO, rotation));
        self.position = frame.point_to_world(self.position, self.time);
        self
    }
}

impl Projectile {
    /// Creates a point that falls in the field, and sticks to what it hits.
    pub fn new(position: impl Into<[f32; 3]>, velocity: impl Into<[f32; 3]>) -> Self {
        Self {
            position: vector(position),
            velocity: vector(velocity),
            radius: 0.0,
            gravity_scale: 1.0,
            drag: 0.0,
            bounce: None,
            ignores: Groups::NONE,
            skips: None,
            anchor: None,
        }
    }

    /// Sets the radius in metres.
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the factor on the field's pull.
    #[must_use]
    pub fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self {
            gravity_scale,
            ..self
        }
    }

    /// Sets the projectile's own drag, per second.
    #[must_use]
    pub fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Makes the projectile bounce and slide, as a grenade does. See [`Bounce`] for the arguments.
    #[must_use]
    pub fn bouncing(self, restitution: f32, friction: f32) -> Self {
        let bounce = Some(Bounce {
            restitution,
            friction,
        });
        Self { bounce, ..self }
    }

    /// Makes the projectile pass through the surfaces in any of these groups.
    #[must_use]
    pub fn ignoring(self, ignores: Groups) -> Self {
        Self { ignores, ..self }
    }

    /// Makes the projectile pass through this surface.
    #[must_use]
    pub fn skipping(self, surface: SurfaceId) -> Self {
        let skips = Some(surface);
        Self { skips, ..self }
    }

    /// Returns the surface that the projectile is stuck to. It rides on that surface until it is
    /// released, or the surface is removed.
    pub fn stuck_to(&self) -> Option<SurfaceId> {
        self.anchor.map(|anchor| anchor.surface)
    }

    /// Frees a projectile that is stuck, so that you can move it or give it a velocity.
    pub fn release(&mut self) {
        self.anchor = None;
    }

    /// Moves the projectile at once along with a frame that jumps.
    pub fn transfer(&mut self, transfer: &Transfer) {
        self.velocity = transfer.velocity(self.position, self.velocity);
        self.position = transfer.point(self.position);
    }

    /// Advances the projectile by one tick, without allocating, and returns the tick's first impact.
    /// Resting or sliding on a surface is no impact.
    ///
    /// Nothing happens if the tick has no length, or if a value is not finite.
    pub fn step(&mut self, surroundings: &Surroundings<'_>) -> Option<Impact> {
        let surroundings = surroundings.in_world();
        if !self.is_finite() || !surroundings.has_valid_time() {
            return None;
        }
        let mut first = None;
        for substep in substeps(surroundings) {
            let end_time = substep.time + substep.dt;
            if !self.follow_anchor(substep.collision, end_time) {
                let impact = self.in_rest_frame(&substep, Self::fly_and_collide);
                first = first.or(impact);
            }
        }
        first
    }

    pub(super) fn is_finite(&self) -> bool {
        let lengths = self.position.length() + self.velocity.length();
        (lengths + self.radius + self.gravity_scale + self.drag).is_finite()
    }

    /// Moves a stuck projectile to where its surface is at `time`. Returns false if it is not stuck.
    pub(super) fn follow_anchor(&mut self, collision: &dyn Collision, time: f64) -> bool {
        let Some(anchor) = self.anchor else {
            return false;
        };
        let Some(frame) = collision.frame(anchor.surface, time) else {
            self.release();
            return false;
        };
        self.position = frame.pose.to_world(anchor.center);
        self.velocity = frame.velocity_at(self.position);
        true
    }
}

/// Splits a tick into equal steps that are short enough to follow a curve.
pub(super) fn substeps<'a>(
    tick: &Surroundings<'a>,
) -> impl Iterator<Item = Surroundings<'a>> + use<'a> {
    let tick = *tick;
    let count = (tick.dt / MAX_SUBSTEP).ceil().clamp(1.0, MAX_SUBSTEPS);
    let dt = tick.dt / count;
    (0..count as u32).map(move |index| tick.during(tick.time + dt * f64::from(index), dt))
}
