//! What must hold on every tick of every case.
//!
//! The state is finite, the collider is outside every solid and has crossed none, and `velocity`
//! agrees with the real movement along the ground.

use anydown::collision::Capsule;
use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Hover, Settings, Stance};

use super::obstacle::Obstacle;
use super::{Verdict, require};

/// The deepest that a kinematic character may be in a solid, in metres.
const MAX_PENETRATION: f32 = 0.01;
/// The deepest that a hover character's rigid body may be in a solid, in metres.
const MAX_HOVER_PENETRATION: f32 = 0.03;
/// The time over which `velocity` is compared with the movement, in seconds.
const VELOCITY_WINDOW: f32 = 0.25;
/// The error that is allowed in `velocity` at any speed, in m/s.
const VELOCITY_TOLERANCE: f32 = 0.05;
/// The further error that is allowed in `velocity`, as a fraction of it.
const VELOCITY_TOLERANCE_FRACTION: f32 = 0.1;

/// The checks of one run, in the case's frame.
pub(super) struct Invariants {
    obstacles: Vec<Obstacle>,
    controller: ControllerKind,
    settings: Settings,
    /// Whether movers may leave no room for the character. It must still cross no fixed solid.
    pub(super) allows_squeeze: bool,
    window: VelocityWindow,
}

/// Sums over the ticks on the ground since `velocity` was last compared with the movement.
#[derive(Default)]
struct VelocityWindow {
    seconds: f32,
    /// The displacement that `velocity` reported.
    reported: Vec3,
    /// The displacement of the feet.
    feet: Vec3,
    /// The displacement of the centre of the lower sphere, which differs on curved ground.
    center: Vec3,
    /// The distance by which they may differ.
    tolerance: f32,
}

impl Invariants {
    pub(super) fn new(
        obstacles: Vec<Obstacle>,
        controller: ControllerKind,
        settings: Settings,
    ) -> Self {
        Self {
            obstacles,
            controller,
            settings,
            allows_squeeze: false,
            window: VelocityWindow::default(),
        }
    }

    /// Checks the tick that led from `before` at `times[0]` to `after` at `times[1]`.
    pub(super) fn check(
        &mut self,
        before: &Character,
        after: &Character,
        times: [f64; 2],
    ) -> Verdict {
        let vectors = [after.position, after.velocity, after.up, after.facing];
        let is_finite = vectors.iter().all(|vector| vector.is_finite());
        require!(
            is_finite && after.health.is_finite(),
            "the state is not finite"
        );
        if before.stance != Stance::Ragdoll && after.stance != Stance::Ragdoll {
            self.check_solids(before, after, times)?;
        }
        let is_on_ground = before.stance == Stance::Grounded && after.stance == Stance::Grounded;
        if !is_on_ground || self.allows_squeeze {
            self.window = VelocityWindow::default();
            return Ok(());
        }
        self.check_velocity(before, after, (times[1] - times[0]) as f32)
    }

    fn check_solids(&self, before: &Character, after: &Character, times: [f64; 2]) -> Verdict {
        let limit = match self.controller {
            ControllerKind::Hover => MAX_HOVER_PENETRATION,
            _ => MAX_PENETRATION,
        };
        let colliders = [before, after].map(|state| self.collider(state));
        let path = colliders.map(|collider| collider.a);
        for (index, obstacle) in self.obstacles.iter().enumerate() {
            if !(self.allows_squeeze && obstacle.moves()) {
                require!(
                    !obstacle.is_crossed(path, times),
                    "tunnels into solid {index}"
                );
            }
            if !self.allows_squeeze {
                let depth = obstacle.penetration(&colliders[1], times[1]);
                require!(depth <= limit, "is {depth:.3} m inside solid {index}");
            }
        }
        Ok(())
    }

    fn check_velocity(&mut self, before: &Character, after: &Character, dt: f32) -> Verdict {
        let down = (before.gravity + after.gravity).normalize_or(-after.up);
        let level = |vector: Vec3| vector.reject_from_normalized(down);
        let velocity = level(before.velocity.midpoint(after.velocity));
        let moved = after.position - before.position;
        let window = &mut self.window;
        window.seconds += dt;
        window.reported += velocity * dt;
        window.feet += level(moved);
        window.center += level(moved + (after.up - before.up) * self.settings.radius);
        // A change of velocity may have come at any moment of the tick.
        let uncertainty = level(after.velocity - before.velocity).length() / 2.0;
        window.tolerance +=
            (VELOCITY_TOLERANCE + velocity.length() * VELOCITY_TOLERANCE_FRACTION + uncertainty)
                * dt;
        // Rapier rounds a hover character's position in each of its solver's four substeps.
        let roundings = if self.controller == ControllerKind::Hover {
            (f64::from(dt) / Hover::LONGEST_STEP).ceil() as f32 * 4.0
        } else {
            1.0
        };
        window.tolerance += resolution(after.position) / 2.0 * roundings;
        if window.seconds < VELOCITY_WINDOW {
            return Ok(());
        }

        let window = std::mem::take(window);
        let errors = [window.feet, window.center].map(|real| real.distance(window.reported));
        // In the tick in which it meets a wall or a slope, a character speeds up and then loses that
        // speed, so it travels faster than it does at either end. That is allowed for once.
        let hidden_travel = self.settings.acceleration * dt * dt;
        require!(
            errors[0].min(errors[1]) <= window.tolerance + hidden_travel,
            "reports a velocity of {:.2} but moves at {:.2}",
            window.reported / window.seconds,
            window.feet / window.seconds
        );
        Ok(())
    }

    /// Returns the shape that collides. A hover character's floats above its feet.
    fn collider(&self, state: &Character) -> Capsule {
        let mut capsule = state.capsule(&self.settings);
        if self.controller == ControllerKind::Hover {
            capsule.a += state.up * Hover::new(self.settings).unwrap().hull().a.y;
        }
        capsule
    }
}

/// Returns the spacing of the positions that can be represented near `position`, in metres. It
/// matters only in a level that is kilometres from the origin.
pub(super) fn resolution(position: Vec3) -> f32 {
    position.length() * f32::EPSILON
}
