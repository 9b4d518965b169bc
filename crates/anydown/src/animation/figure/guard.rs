//! Keeps a ragdoll on its own side of every wall.
//!
//! An engine's continuous collision detection is not enough: joints drag parts through thin walls,
//! and a fast kinematic wall skips over them. So after each step, a small sphere is swept along the
//! path of each end of each capsule. If one hits, the whole ragdoll is moved out along the normal,
//! which keeps its joints together, and loses its speed into the surface.

use glam::{Quat, Vec3};

use super::PartState;
use crate::animation::{Ragdoll, RagdollPart};
use crate::collision::{Capsule, Collision, Filter, Groups, Hit, Ray, SurfaceId, Sweep};
use crate::motion::{Character, PlaneLock, Settings, Surroundings};
use crate::space::{Moving, Pose, quat};

/// The radius of the swept sphere, as a fraction of the capsule's. The engine deals with shallower
/// contacts.
const CORE_RADIUS: f32 = 0.3;
/// How far from a surface a sphere that has hit it is put, as a fraction of the capsule's radius.
const CLEARANCE: f32 = 0.6;
/// The most corrections in one step, of which a corner needs three.
const MAX_CORRECTIONS: u32 = 8;
/// The number of steps in which a limb that starts in a wall is turned toward the character.
const TURN_STEPS: u16 = 12;

/// The ground, without its loose bodies, which a ragdoll may push aside.
struct Ground<'a> {
    collision: &'a dyn Collision,
    includes_movers: bool,
}

impl Collision for Ground<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        self.collision.contacts(capsule, reach, time, &mut |hit| {
            if !hit.loose && (self.includes_movers || hit.velocity == Vec3::ZERO) {
                report(hit);
            }
        });
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        self.collision.cast(ray, time)
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.collision.frame(surface, time)
    }

    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        self.collision.mover_speed(sweep)
    }
}

/// A part that has passed into a surface.
struct Crossing {
    part: usize,
    hit: Hit,
    /// How far the part must move along the normal, in metres.
    depth: f32,
}

/// The step that a physics engine has just taken.
pub(super) struct Step<'a> {
    pub(super) parts: &'a [RagdollPart],
    /// The pose of each part before the step.
    pub(super) previous: &'a [Pose],
    pub(super) ignores: Groups,
    pub(super) plane_lock: Option<PlaneLock>,
    pub(super) surroundings: &'a Surroundings<'a>,
}

impl Step<'_> {
    /// Corrects the states if a part has passed into the ground. Returns whether one had.
    pub(super) fn undo_tunnelling(&self, states: &mut [PartState]) -> bool {
        let mut ground = Ground {
            collision: self.surroundings.collision,
            includes_movers: true,
        };
        for count in 0..MAX_CORRECTIONS {
            let Some(crossing) = self.deepest_crossing(&ground, states) else {
                return count > 0;
            };
            self.move_out(&crossing, states);
        }

        // There is no room, so the ragdoll stays where it was. A mover that squeezes it against a
        // wall passes over it, rather than pushing it through.
        ground.includes_movers = false;
        let carry_velocity = self.carry_velocity(&ground, states);
        for (state, previous) in states.iter_mut().zip(self.previous) {
            state.pose = *previous;
            state.pose.position += carry_velocity * self.surroundings.dt as f32;
            state.velocity = carry_velocity;
            state.spin = Vec3::ZERO;
        }
        true
    }

    /// Returns the velocity of the ground that holds a squeezed ragdoll. That is zero if there is
    /// static ground within its reach, and otherwise the velocity of the nearest mover.
    fn carry_velocity(&self, static_ground: &Ground<'_>, states: &[PartState]) -> Vec3 {
        let center = self.previous[0].position;
        let distances = states.iter().map(|s| s.pose.position.distance(center));
        let reach = distances.fold(0.0, f32::max);
        let sphere = sphere(center, self.parts[0].capsule().radius);
        let time = self.surroundings.time;
        let mut is_near_static = false;
        static_ground.contacts(&sphere, reach, time, &mut |_| is_near_static = true);
        let mut nearest: Option<Hit> = None;
        (self.surroundings.collision).contacts(&sphere, reach, time, &mut |hit| {
            if !hit.loose && nearest.is_none_or(|nearest| hit.distance < nearest.distance) {
                nearest = Some(hit);
            }
        });
        match nearest {
            Some(hit) if !is_near_static => hit.velocity,
            _ => Vec3::ZERO,
        }
    }

    fn deepest_crossing(&self, ground: &Ground<'_>, states: &[PartState]) -> Option<Crossing> {
        let time = self.surroundings.time..self.surroundings.time + self.surroundings.dt;
        let mut deepest: Option<Crossing> = None;
        for (part, state) in states.iter().enumerate() {
            let Capsule { a, b, radius } = self.parts[part].capsule();
            for local in [a, b] {
                let start = self.previous[part].to_world(local);
                let end = state.pose.to_world(local);
                let core = sphere(start, radius * CORE_RADIUS);
                let sweep = Sweep::new(core, end - start, time.clone())
                    .filter(Filter::ignoring(self.ignores));
                let Some(first) = ground.sweep(&sweep) else {
                    continue;
                };
                let hit = first.hit;
                let time_left = sweep.duration() * (1.0 - first.fraction);
                let surface_point = hit.point + hit.velocity * time_left;
                let depth = (surface_point - end).dot(hit.normal) + radius * CLEARANCE;
                if depth > deepest.as_ref().map_or(0.0, |deepest| deepest.depth) {
                    deepest = Some(Crossing { part, hit, depth });
                }
            }
        }
        deepest
    }

    /// Moves the ragdoll out of a surface. A shallow crossing stops only the part that made it.
    fn move_out(&self, crossing: &Crossing, states: &mut [PartState]) {
        let Hit {
            normal, velocity, ..
        } = crossing.hit;
        // In a plane the way out is longer, so the rest is left to the next correction.
        let way_out = (self.plane_lock).map_or(normal, |lock| lock.gravity(normal));
        let stops_all = crossing.depth > self.parts[0].capsule().radius;
        for (part, state) in states.iter_mut().enumerate() {
            state.pose.position += way_out * crossing.depth;
            if stops_all || part == crossing.part {
                state.velocity -= way_out * (state.velocity - velocity).dot(normal).min(0.0);
            }
        }
    }
}

fn sphere(center: Vec3, radius: f32) -> Capsule {
    Capsule {
        a: center,
        b: center,
        radius,
    }
}

/// Changes a world-space `pose` so that every part is in line of sight of the character's capsule.
/// A limb that began beyond a wall would stay there.
pub(super) fn bring_into_sight(
    ragdoll: &Ragdoll,
    pose: &mut [Pose],
    character: &Character,
    settings: &Settings,
    collision: &dyn Collision,
    time: f64,
) {
    let capsule = character.capsule(settings);
    let middle = capsule.a.midpoint(capsule.b);
    let is_point_in_sight = |point: Vec3| {
        let height = (point - capsule.a).dot(character.up);
        let origin = capsule.a.move_towards(capsule.b, height.max(0.0));
        let ray = Ray::new(origin, point - origin, point.distance(origin));
        let hit = collision.cast(&ray.ignores(character.ignores), time);
        hit.is_none_or(|hit| hit.loose)
    };
    let is_in_sight = |part: &RagdollPart, pose: &[Pose]| {
        let body = part.body_pose(&pose[part.bone]);
        let Capsule { a, b, .. } = part.capsule();
        is_point_in_sight(body.to_world(a)) && is_point_in_sight(body.to_world(b))
    };

    for part in ragdoll.parts() {
        let joint = pose[part.bone].position;
        let center = part.body_pose(&pose[part.bone]).position;
        let turn = quat::from_arc(
            (center - joint).normalize_or(character.up),
            (middle - joint).normalize_or(character.up),
        );
        let turn_step = quat::slerp(Quat::IDENTITY, turn, f32::from(TURN_STEPS).recip());
        for _ in 0..TURN_STEPS {
            if is_in_sight(part, pose) {
                break;
            }
            if part.joint.is_some() {
                ragdoll.links.rotate(pose, part.bone, turn_step);
                continue;
            }
            for joint in pose.iter_mut() {
                joint.position += (middle - center) / f32::from(TURN_STEPS);
            }
        }
    }
}
