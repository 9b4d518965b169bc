//! The exchange of momentum and weight between characters and the loose bodies of a physics engine.

mod contacts;
mod hull;

use glam::{Mat3, Vec3};

pub use self::contacts::BodyContacts;
pub use self::hull::{HullDrive, apply_reaction};

use crate::collision::{Capsule, SurfaceId};
use crate::motion::{Character, Settings};

/// The fraction by which a proxy is thinner than its character, so that it does not press on a body
/// that the character only touches.
const PROXY_RADIUS_REDUCTION: f32 = 0.15;

/// The most that rounding moves a position in one step, as a fraction of its coordinate. An engine
/// rounds once in each of its substeps, and a placement once for each of its ancestors.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// The dynamic bodies of a physics engine.
pub trait LooseBodies {
    /// Returns the dynamic body that `surface` belongs to, if any. Its velocity must include the
    /// impulses so far.
    fn body(&self, surface: SurfaceId) -> Option<LooseBody>;

    /// Applies an impulse, in newton seconds, at a point of the body that `surface` belongs to. A
    /// sleeping body may ignore it unless `wakes` is true.
    fn apply_impulse(&mut self, surface: SurfaceId, impulse: Vec3, point: Vec3, wakes: bool);

    /// Applies the impulse of an idle character's weight over one step, without waking the body.
    /// Spread it over the step if you can: given all at once, it makes a light body creep.
    fn apply_load(&mut self, surface: SurfaceId, impulse: Vec3, point: Vec3) {
        self.apply_impulse(surface, impulse, point, false);
    }
}

/// The mass and the motion of a dynamic body, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LooseBody {
    /// The mass in kilograms.
    pub mass: f32,
    /// The inverse of the inertia tensor about the centre of mass.
    pub inverse_inertia: Mat3,
    /// The centre of mass.
    pub center: Vec3,
    /// The velocity of the centre of mass.
    pub velocity: Vec3,
    /// The angular velocity, in radians a second.
    pub spin: Vec3,
}

impl LooseBody {
    fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.center)
    }

    /// Returns the speed that a unit impulse along `normal` at `point` gives that point.
    fn inverse_effective_mass(&self, point: Vec3, normal: Vec3) -> f32 {
        let torque_arm = (point - self.center).cross(normal);
        self.mass.recip() + torque_arm.dot(self.inverse_inertia * torque_arm)
    }
}

/// Returns the part of `error` that cannot come from rounding `position` during one physics step.
pub fn beyond_rounding(error: Vec3, position: Vec3) -> Vec3 {
    let bound = position.abs() * ROUNDING;
    error - error.max(-bound).min(bound)
}

/// Returns the collider of the kinematic body that keeps loose bodies out of a character. Its frame
/// has the feet at the origin, and Y up. It changes when the character crouches.
pub fn proxy_capsule(character: &Character, settings: &Settings) -> Capsule {
    Capsule {
        a: Vec3::Y * settings.radius,
        b: Vec3::Y * (character.height(settings) - settings.radius),
        radius: settings.radius * (1.0 - PROXY_RADIUS_REDUCTION),
    }
}
