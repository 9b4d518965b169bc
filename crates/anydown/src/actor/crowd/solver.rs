//! The contact solver: projected Gauss-Seidel with accumulated impulses and Coulomb friction.
//!
//! It changes one vector for each particle, which is a position in one pass and a velocity in the
//! next. The changes are the smallest, weighted by mass, that satisfy the constraints.

use glam::Vec3;

use crate::motion::PlaneLock;

/// The maximum number of passes over the constraints.
const MAX_ITERATIONS: u32 = 32;
/// The coefficient of friction between characters. With none, rounding error alone would let two
/// who meet head on slip past each other. With this much, they slide if they are 9° off.
const FRICTION: f32 = 0.15;
/// A particle that is held to a plane cannot satisfy a constraint whose normal has a smaller
/// squared sine than this with the plane's.
const MIN_MOBILITY: f32 = 0.02;

#[derive(Clone, Copy, Debug)]
pub(super) struct Particle {
    /// The reciprocal of the mass, or zero if the particle is fixed.
    pub(super) inverse_mass: f32,
    /// The normal of the floor that the change must lie along, if any.
    pub(super) floor: Option<Vec3>,
    /// The plane that the change must lie in, if any. The floor's normal lies in it.
    pub(super) lock: Option<PlaneLock>,
    /// The solver's result.
    pub(super) change: Vec3,
}

impl Particle {
    const FIXED: Self = Self {
        inverse_mass: 0.0,
        floor: None,
        lock: None,
        change: Vec3::ZERO,
    };

    fn project(&self, vector: Vec3) -> Vec3 {
        let vector = self.lock.map_or(vector, |lock| lock.project(vector));
        self.floor
            .map_or(vector, |normal| vector.reject_from_normalized(normal))
    }

    /// Returns the change along `normal` that a unit impulse along it makes.
    fn compliance(&self, normal: Vec3) -> f32 {
        let mobility = self.project(normal).length_squared();
        if mobility < MIN_MOBILITY {
            0.0
        } else {
            mobility * self.inverse_mass
        }
    }

    fn apply(&mut self, impulse: Vec3) {
        self.change += self.project(impulse) * self.inverse_mass;
    }
}

/// Requires the change of `first`, relative to that of `second`, to be at least `deficit` along
/// `normal`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint {
    pub(super) first: usize,
    /// The other particle, or `None` for a wall, which has no friction.
    pub(super) second: Option<usize>,
    pub(super) normal: Vec3,
    pub(super) deficit: f32,
    /// The relative motion that friction opposes.
    pub(super) motion: Vec3,
    /// An error this small is not corrected, so that a group which has converged is not changed
    /// by the iterations that other groups need.
    pub(super) tolerance: f32,
    /// The accumulated impulse along the normal.
    pub(super) impulse: f32,
    friction_impulse: Vec3,
}

impl Constraint {
    pub(super) fn new(first: usize, normal: Vec3, deficit: f32, tolerance: f32) -> Self {
        Self {
            first,
            second: None,
            normal,
            deficit,
            motion: Vec3::ZERO,
            tolerance,
            impulse: 0.0,
            friction_impulse: Vec3::ZERO,
        }
    }

    /// Makes the constraint act between two particles, which have this relative `motion`.
    pub(super) fn against(self, second: usize, motion: Vec3) -> Self {
        Self {
            second: Some(second),
            motion,
            ..self
        }
    }

    /// Returns how much of the deficit the particles' changes leave.
    pub(super) fn error(&self, particles: &[Particle]) -> f32 {
        let second = self
            .second
            .map_or(Vec3::ZERO, |index| particles[index].change);
        self.deficit - self.normal.dot(particles[self.first].change - second)
    }

    /// Satisfies the constraint, and returns whether that changed anything.
    fn solve(&mut self, particles: &mut [Particle]) -> bool {
        let mut first = particles[self.first];
        let mut second = self
            .second
            .map_or(Particle::FIXED, |index| particles[index]);
        let compliance = first.compliance(self.normal) + second.compliance(self.normal);
        if compliance == 0.0 {
            return false;
        }
        let impulse = (self.error(particles) / compliance).max(-self.impulse);
        let is_needed = (impulse * compliance).abs() > self.tolerance;
        if !is_needed {
            return false;
        }
        self.impulse += impulse;
        first.apply(self.normal * impulse);
        second.apply(-self.normal * impulse);
        if let Some(index) = self.second {
            self.apply_friction(&mut first, &mut second);
            particles[index] = second;
        }
        particles[self.first] = first;
        true
    }

    fn apply_friction(&mut self, first: &mut Particle, second: &mut Particle) {
        let motion = self.motion + first.change - second.change;
        let slip = first.project(second.project(motion.reject_from_normalized(self.normal)));
        let wanted = self.friction_impulse - slip / (first.inverse_mass + second.inverse_mass);
        let total = wanted.clamp_length_max(self.impulse * FRICTION);
        first.apply(total - self.friction_impulse);
        second.apply(self.friction_impulse - total);
        self.friction_impulse = total;
    }
}

/// Changes the particles to satisfy the constraints, as nearly as it can by their masses.
pub(super) fn solve(particles: &mut [Particle], constraints: &mut [Constraint]) {
    for _ in 0..MAX_ITERATIONS {
        let mut has_changed = false;
        for constraint in constraints.iter_mut() {
            has_changed |= constraint.solve(particles);
        }
        if !has_changed {
            return;
        }
    }
}

/// Satisfies the constraints by taking back a part of each particle's own `motion` toward another.
///
/// [`solve`] converges slowly in a long queue, or if the masses differ greatly. This ignores mass,
/// and cannot fail: with all of the motion taken back, the particles are where they began.
pub(super) fn retreat(
    particles: &mut [Particle],
    constraints: &mut [Constraint],
    motion: impl Fn(usize) -> Vec3,
) {
    for _ in 0..MAX_ITERATIONS {
        let mut has_changed = false;
        for constraint in constraints.iter_mut() {
            let Some(second) = constraint.second else {
                continue;
            };
            let first = constraint.first;
            let error = constraint.error(particles);
            if error <= constraint.tolerance {
                continue;
            }
            let first_motion = motion(first) + particles[first].change;
            let second_motion = motion(second) + particles[second].change;
            let first_approach = (-first_motion.dot(constraint.normal)).max(0.0);
            let second_approach = second_motion.dot(constraint.normal).max(0.0);
            let approach = first_approach + second_approach;
            if approach <= constraint.tolerance {
                continue;
            }
            let fraction = (error / approach).min(1.0);
            if first_approach > 0.0 {
                particles[first].change -= first_motion * fraction;
            }
            if second_approach > 0.0 {
                particles[second].change -= second_motion * fraction;
            }
            constraint.impulse += error;
            has_changed = true;
        }
        if !has_changed {
            return;
        }
    }
}
