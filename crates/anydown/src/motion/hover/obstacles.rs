//! Stopping a hover character where a walker would stop.
//!
//! The hull floats above low obstacles, and its spring would let a sloping roof press it down, so
//! the physics engine stops it at neither. A walker's capsule tries each move first.

use glam::Vec3;

use crate::collision::Hit;
use crate::motion::body::Body;
use crate::motion::ground_probe::GroundProbe;
use crate::motion::tick::Tick;

/// The maximum speed at which the body is pushed out of an obstacle, in m/s.
const MAX_DEPENETRATION_SPEED: f32 = 1.0;
/// The rate at which the body is pushed out of an obstacle, per second.
const DEPENETRATION_RATE: f32 = 30.0;
/// The capsule is blocked if it is pushed back by more than this, in units of [`Body::slop`].
const MIN_PUSHBACK_SLOPS: f32 = 1.0;
/// The number of obstacles that one step can slide along.
const MAX_OBSTACLES: u32 = 2;

/// A limit on the velocity: its component along `outward` must be at least `min_speed`.
struct Obstacle {
    wall: Hit,
    outward: Vec3,
    min_speed: f32,
}

impl Obstacle {
    fn clip(&self, velocity: Vec3) -> Vec3 {
        velocity + self.outward * (self.min_speed - velocity.dot(self.outward)).max(0.0)
    }
}

/// Returns `target_velocity` without the part that would take a grounded character into fixed
/// geometry that it cannot climb. The character's present velocity loses that part at once.
///
/// `foot_center` is where the centre of the lower sphere is with the spring at rest.
pub(super) fn slide_along(
    tick: &mut Tick<'_>,
    foot_center: Vec3,
    mut target_velocity: Vec3,
) -> Vec3 {
    for _ in 0..MAX_OBSTACLES {
        let Some(obstacle) = find_obstacle(tick, foot_center, target_velocity) else {
            break;
        };
        if let Some(rebound) = tick.hit_wall(&obstacle.wall, target_velocity) {
            tick.character.velocity = rebound;
            return rebound;
        }
        target_velocity = obstacle.clip(target_velocity);
        tick.character.velocity = obstacle.clip(tick.character.velocity);
    }
    target_velocity
}

fn find_obstacle(tick: &Tick<'_>, foot_center: Vec3, velocity: Vec3) -> Option<Obstacle> {
    let normal = tick.character.ground?.normal;
    let ground_velocity = tick.character.ground_velocity;
    let displacement = (velocity - ground_velocity).reject_from_normalized(normal) * tick.dt;
    // The foot is behind the hull if something has already stopped it.
    let lag = (tick.body.center - foot_center).reject_from_normalized(tick.gravity_up());
    let path = lag + displacement;
    let stride = path / tick.substeps(path.length()).count() as f32;

    let mut probe = tick.probe;
    let mut capsule = tick.body.clone();
    capsule.center = foot_center;
    let mut walked = Vec3::ZERO;
    for substep in tick.substeps(path.length()) {
        let carried = ground_velocity * substep.dt;
        capsule.time = substep.end_time;
        capsule.center += carried;
        probe.footing.as_mut()?.ground.point += carried;
        let pushback = advance(&probe, &mut capsule, stride, normal).reject_from_normalized(normal);
        walked += stride + pushback;
        if pushback.length() <= capsule.slop() * MIN_PUSHBACK_SLOPS {
            continue;
        }
        let outward = pushback.normalize();
        let alignment = |hit: &&Hit| hit.normal.dot(outward);
        let wall = (capsule.contacts.iter())
            .max_by(|a, b| alignment(a).total_cmp(&alignment(b)))
            .filter(|hit| !hit.loose)?;
        if tick.is_attracting_wall(&capsule, wall) {
            return None;
        }
        let time_left = (tick.surroundings.end_time() - substep.end_time) as f32;
        let wall_speed = (wall.velocity - ground_velocity).dot(outward);
        let travel = (walked - lag).dot(outward) + wall_speed * time_left;
        // Under a shallow roof, a sudden push out of an overlap of rounding size would be a twitch.
        let escape_speed = (travel - wall_speed * tick.dt).max(0.0) * DEPENETRATION_RATE;
        let max_speed = wall_speed + escape_speed.min(MAX_DEPENETRATION_SPEED * capsule.scale);
        let speed = (travel / tick.dt).min(max_speed);
        return Some(Obstacle {
            wall: *wall,
            outward,
            min_speed: ground_velocity.dot(outward) + speed,
        });
    }
    None
}

/// Moves `capsule` by one substep, as a walker does. Returns how far it is pushed back.
fn advance(probe: &GroundProbe, capsule: &mut Body<'_>, substep: Vec3, floor_normal: Vec3) -> Vec3 {
    let start = capsule.center;
    capsule.translate(substep);
    if let Some(step) = probe.step_up(capsule, start) {
        return step.pushback;
    }
    let target = capsule.center;
    if probe.depenetrate(capsule, Some(floor_normal)) {
        return (capsule.center - target).reject_from_normalized(probe.up);
    }
    capsule.center = target;
    capsule.update_contacts();
    -substep
}
