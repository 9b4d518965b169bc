//! Foot IK along a character's own up.
//!
//! An animation assumes a flat floor at the character's feet. On each frame:
//!
//! 1. Cancel the part of the capsule's rise that the slope does not explain, such as a step.
//! 2. Cast a ray down through each ankle, for the height and the normal of the real ground.
//! 3. Ease each foot toward its ground, and the pelvis toward the lowest.
//! 4. Solve each leg, and tilt each planted foot to its ground.

use glam::{Quat, Vec3};

use super::{Leg, Skeleton, easing};
use crate::collision::{Hit, Ray};
use crate::invalid::{Invalid, Within};
use crate::motion::{Character, Settings, Surroundings};
use crate::space::{Pose, quat};

/// The farthest that the ground may be above or below the feet, as a fraction of the leg's length.
/// It is never less than the character's `step_height`.
const MAX_OFFSET: f32 = 0.5;
/// A foot that the animation lifts by this fraction of the leg's length is not tilted at all.
const MAX_PLANTED_LIFT: f32 = 0.15;
/// A foot does not stand on ground whose normal has a smaller cosine (60°) with up.
const MIN_GROUND_COSINE: f32 = 0.5;
/// A character that rises by more than this many times the greatest offset has been teleported.
const TELEPORT_OFFSETS: f32 = 2.0;

#[derive(Clone, Debug)]
struct Foot {
    leg: Leg,
    /// The length of the straight leg, in metres.
    leg_length: f32,
    /// The height of the ankle at rest, in metres.
    ankle_height: f32,
    /// The smoothed height of the ground above the character's feet, in metres.
    offset: f32,
    /// The smoothed normal of the ground, in the character's frame.
    normal: Vec3,
}

/// Where a grounded character was on the last frame.
#[derive(Clone, Copy, Debug)]
struct LastFrame {
    position: Vec3,
    up: Vec3,
    /// The normal of the face below the middle of the character, in world space.
    normal: Vec3,
    ground_velocity: Vec3,
}

/// Plants a skeleton's feet on the ground, and hides the capsule's pops on stairs.
#[derive(Clone, Debug)]
pub struct FootIk {
    /// How much of the correction is applied, from 0 to 1.
    pub weight: f32,
    /// The time constant with which a foot follows its ground, in seconds.
    pub foot_time: f32,
    /// The time constant with which the pelvis follows the lowest foot, in seconds.
    pub pelvis_time: f32,
    feet: Vec<Foot>,
    pelvis_offset: f32,
    last_frame: Option<LastFrame>,
}

impl FootIk {
    /// Creates foot IK for any number of legs, such as [`Ragdoll::legs`](super::Ragdoll::legs).
    ///
    /// # Errors
    /// Fails if the joints of a leg do not follow one another down the skeleton.
    pub fn new(skeleton: &Skeleton, legs: &[Leg]) -> Result<Self, Invalid> {
        let mut feet = Vec::new();
        for (index, &leg) in legs.iter().enumerate() {
            if !leg.is_chain_of(skeleton) {
                let cause = "the knee is not below the hip, or the ankle is not below the knee";
                let fix = "give the indices of three joints of one limb";
                return Err(Invalid::new("knee", cause, fix)).within_item("legs", index);
            }
            let [hip, knee, ankle] =
                [leg.hip, leg.knee, leg.ankle].map(|joint| skeleton.rest()[joint].position);
            feet.push(Foot {
                leg,
                leg_length: hip.distance(knee) + knee.distance(ankle),
                ankle_height: ankle.y,
                offset: 0.0,
                normal: Vec3::Y,
            });
        }
        Ok(Self {
            weight: 1.0,
            foot_time: 0.03,
            pelvis_time: 0.09,
            feet,
            pelvis_offset: 0.0,
            last_frame: None,
        })
    }

    /// Adjusts an animated `pose`, which is in the character's frame. In the air, the adjustment
    /// fades out.
    ///
    /// Pass the character as it is drawn, and surroundings with the time that is drawn and the
    /// length of the frame. A `pose` with the wrong number of joints is left alone.
    pub fn apply(
        &mut self,
        skeleton: &Skeleton,
        pose: &mut [Pose],
        character: &Character,
        settings: &Settings,
        surroundings: &Surroundings<'_>,
    ) {
        let fits = |foot: &Foot| foot.leg.is_chain_of(skeleton);
        let is_valid = pose.len() == skeleton.joint_count() && self.feet.iter().all(fits);
        if !is_valid || !character.position.is_finite() {
            return;
        }
        let longest_leg = self.feet.iter().map(|f| f.leg_length).fold(0.0, f32::max);
        let probe = Probe {
            character,
            surroundings,
            frame: Pose::new(character.position, character.rotation()),
            max_offset: (longest_leg * MAX_OFFSET)
                .max(settings.step_height + settings.radius / 2.0),
        };
        self.cancel_pop(&probe);
        self.ease(&probe, pose);

        let weight = self.weight.clamp(0.0, 1.0);
        let pelvis_offset = self.pelvis_offset * weight;
        for joint in pose.iter_mut() {
            joint.position.y += pelvis_offset;
        }
        for foot in &self.feet {
            foot.plant(skeleton, pose, pelvis_offset, weight);
        }
    }

    /// Keeps the feet and the pelvis at their heights in the world while the capsule takes a step.
    fn cancel_pop(&mut self, probe: &Probe<'_>) {
        let character = probe.character;
        let last_frame = self.last_frame.take();
        if character.ground.is_none() {
            return;
        }
        let below = probe.ground_below(Vec3::ZERO);
        let now = LastFrame {
            position: character.position,
            up: character.up,
            normal: below.map_or(character.up, |hit| hit.normal),
            ground_velocity: character.ground_velocity,
        };
        self.last_frame = Some(now);
        let Some(last) = last_frame else {
            return;
        };

        let carried = last.ground_velocity.midpoint(now.ground_velocity);
        let travel = now.position - last.position - carried * probe.dt();
        let normal = (last.normal + now.normal).normalize_or(now.up);
        let up = (last.up + now.up).normalize_or(now.up);
        let pop = travel.dot(normal) / normal.dot(up).max(MIN_GROUND_COSINE);
        if pop.abs() < TELEPORT_OFFSETS * probe.max_offset {
            let cancel = |offset: f32| (offset - pop).clamp(-probe.max_offset, probe.max_offset);
            self.pelvis_offset = cancel(self.pelvis_offset);
            for foot in &mut self.feet {
                foot.offset = cancel(foot.offset);
            }
        }
    }

    /// Eases each foot toward the ground below its ankle, and the pelvis toward the lowest.
    fn ease(&mut self, probe: &Probe<'_>, pose: &[Pose]) {
        let foot_fraction = easing(probe.dt(), self.foot_time);
        let mut lowest = 0.0_f32;
        for foot in &mut self.feet {
            let hit = probe.ground_below(pose[foot.leg.ankle].position);
            let height = hit.map_or(0.0, |hit| probe.frame.to_local(hit.point).y);
            let normal = hit.map_or(Vec3::Y, |hit| probe.frame.rotation.conjugate() * hit.normal);
            foot.offset += (height - foot.offset) * foot_fraction;
            foot.normal = foot
                .normal
                .lerp(normal, foot_fraction)
                .normalize_or(Vec3::Y);
            lowest = lowest.min(height);
        }
        self.pelvis_offset += (lowest - self.pelvis_offset) * easing(probe.dt(), self.pelvis_time);
    }
}

impl Foot {
    /// Solves the leg, in a pose that has already been raised by `pelvis_offset`.
    fn plant(&self, skeleton: &Skeleton, pose: &mut [Pose], pelvis_offset: f32, weight: f32) {
        let animated = pose[self.leg.ankle].position - Vec3::Y * pelvis_offset;
        let lift = (animated.y - self.ankle_height) / self.leg_length.max(f32::MIN_POSITIVE);
        let planted = (1.0 - lift / MAX_PLANTED_LIFT).clamp(0.0, 1.0);
        // The ankle keeps its distance from a slope, which is measured along the normal.
        let slope_rise = self.ankle_height * (self.normal.y.recip() - 1.0) * planted;
        let target = animated + Vec3::Y * (self.offset + slope_rise) * weight;
        self.leg.reach(skeleton, pose, target, Vec3::NEG_Z);

        let tilt = quat::from_arc(Vec3::Y, self.normal);
        let tilt = quat::slerp(Quat::IDENTITY, tilt, planted * weight);
        skeleton.rotate(pose, self.leg.ankle, tilt);
    }
}

/// Finds the ground near a character's feet.
struct Probe<'a> {
    character: &'a Character,
    surroundings: &'a Surroundings<'a>,
    frame: Pose,
    /// The farthest that the ground may be above or below the feet, in metres.
    max_offset: f32,
}

impl Probe<'_> {
    fn dt(&self) -> f32 {
        (self.surroundings.dt as f32).max(0.0)
    }

    /// Returns the ground above or below a point in the character's frame, if it is grounded.
    fn ground_below(&self, point: Vec3) -> Option<Hit> {
        self.character.ground?;
        let up = self.character.up;
        let origin = self.frame.to_world(point.with_y(self.max_offset));
        let ray = Ray::new(origin, -up, 2.0 * self.max_offset).ignores(self.character.ignores);
        let surroundings = self.surroundings;
        let hit = surroundings.collision.cast(&ray, surroundings.time)?;
        (hit.distance > 0.0 && hit.normal.dot(up) > MIN_GROUND_COSINE).then_some(hit)
    }
}
