//! Resolves the contacts of a hull, by sequential impulses.
//!
//! Velocities and positions are solved apart (split impulses), so that depenetration adds no energy.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::contacts::{Contact, MAX_CONTACTS, Manifold};
use super::rigid_body::RigidBody;

/// The most passes over the contacts.
const MAX_ITERATIONS: u32 = 24;
/// The solver has converged when a pass changes less than this fraction of the largest impulse.
const TOLERANCE: f32 = 1e-3;
/// The most that one depenetration rotates the hull, in radians.
const MAX_DEPENETRATION_TURN: f32 = 0.1;

/// How the hull behaves when it touches something.
pub(super) struct HullMaterial {
    /// The Coulomb coefficient on ground that has none of its own, or `None` for a hull that
    /// slides on everything.
    pub(super) friction: Option<f32>,
    /// The coefficient of restitution.
    pub(super) bounce: f32,
    /// A slower impact than this does not bounce, in m/s.
    pub(super) min_bounce_speed: f32,
}

/// A contact in the solver, with the impulses that it has applied so far.
struct Constraint {
    normal: Vec3,
    lever: Vec3,
    /// The velocity that the hull's point must not fall short of along the normal, and that
    /// friction brings it to across the normal.
    target: Vec3,
    friction: f32,
    effective_mass: f32,
    normal_impulse: f32,
    friction_impulse: Vec3,
}

impl Constraint {
    fn new(body: &RigidBody, contact: &Contact, target: Vec3, friction: f32) -> Self {
        let normal = contact.hit.normal;
        Self {
            normal,
            lever: contact.lever,
            target,
            friction,
            effective_mass: body.inverse_effective_mass(normal, contact.lever).recip(),
            normal_impulse: 0.0,
            friction_impulse: Vec3::ZERO,
        }
    }

    /// Applies the impulse that meets this constraint alone, and returns its size.
    fn solve(&mut self, body: &mut RigidBody) -> f32 {
        let shortfall = (self.target - body.velocity_at(self.lever)).dot(self.normal);
        let total = (self.normal_impulse + shortfall * self.effective_mass).max(0.0);
        let change = total - std::mem::replace(&mut self.normal_impulse, total);
        body.apply_impulse(self.normal * change, self.lever);
        change.abs() + self.solve_friction(body)
    }

    fn solve_friction(&mut self, body: &mut RigidBody) -> f32 {
        let slip = (body.velocity_at(self.lever) - self.target).reject_from_normalized(self.normal);
        let Some(direction) = slip.try_normalize().filter(|_| self.friction > 0.0) else {
            return 0.0;
        };
        let impulse = -slip / body.inverse_effective_mass(direction, self.lever);
        let max_impulse = self.friction * self.normal_impulse;
        let total = (self.friction_impulse + impulse).clamp_length_max(max_impulse);
        let change = total - std::mem::replace(&mut self.friction_impulse, total);
        body.apply_impulse(change, self.lever);
        change.length()
    }
}

fn solve(body: &mut RigidBody, constraints: &mut [Constraint]) {
    let mut largest = 0.0_f32;
    for _ in 0..MAX_ITERATIONS {
        let mut change = 0.0_f32;
        for constraint in constraints.iter_mut() {
            change = change.max(constraint.solve(body));
        }
        largest = largest.max(change);
        if change <= largest * TOLERANCE {
            break;
        }
    }
}

/// Stops the body from moving into what it touches. Returns the speed of the hardest impact, in m/s.
pub(super) fn solve_velocities(
    body: &mut RigidBody,
    manifold: &Manifold,
    material: &HullMaterial,
) -> f32 {
    let mut impact = 0.0_f32;
    let mut constraints = ArrayVec::<Constraint, MAX_CONTACTS>::new();
    for contact in manifold.touching() {
        let hit = &contact.hit;
        let closing = (hit.velocity - body.velocity_at(contact.lever)).dot(hit.normal);
        let mut target = hit.carry_velocity();
        if closing > material.min_bounce_speed {
            impact = impact.max(closing);
            target += hit.normal * (closing * material.bounce.max(hit.material.bounce));
        }
        let friction = (material.friction).map_or(0.0, |own| hit.material.friction.unwrap_or(own));
        constraints.push(Constraint::new(body, contact, target, friction));
    }
    solve(body, &mut constraints);
    impact
}

/// Moves the body out of what it overlaps, by at most `max_distance` metres.
pub(super) fn depenetrate(body: &mut RigidBody, manifold: &Manifold, max_distance: f32) {
    // The velocities of this copy stand for the displacement.
    let mut correction = *body;
    correction.velocity = Vec3::ZERO;
    correction.spin = Vec3::ZERO;
    let mut constraints = ArrayVec::<Constraint, MAX_CONTACTS>::new();
    for contact in &manifold.contacts {
        let target = contact.hit.normal * -contact.hit.distance;
        constraints.push(Constraint::new(body, contact, target, 0.0));
    }
    solve(&mut correction, &mut constraints);
    body.displace(
        correction.velocity.clamp_length_max(max_distance),
        correction.spin.clamp_length_max(MAX_DEPENETRATION_TURN),
    );
}
