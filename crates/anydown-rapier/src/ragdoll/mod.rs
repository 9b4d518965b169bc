//! A jointed figure that stands in for a character who is down.

mod posture;

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::motion::{Character, Events, Input, Settings, Surroundings};
use anydown::{Level, Pose};
use rapier3d::prelude::{
    ColliderBuilder, GenericJoint, GenericJointBuilder, JointAxesMask, JointAxis, RigidBodyBuilder,
    RigidBodyHandle, RigidBodyType,
};

pub use posture::{Part, Posture};

use crate::convert::{from_rapier, to_rapier};
use crate::engine::{Engine, Role};

/// Radians a second at which a figure pitches forward as it falls, so that it does not sink straight down.
const TOPPLE: f32 = 2.5;
/// Getting up takes this many seconds, and longer if the pelvis would otherwise move faster than
/// this many metres a second on average.
const RISE: (f32, f32) = (0.55, 2.5);

/// The part of its gap from a target that a led pelvis closes in a step.
const CATCH_UP: f32 = 0.25;
/// A led pelvis that moves more than this many metres in a step takes its limbs with it.
const LEAP: f32 = 1.2;

#[derive(Clone, Debug)]
pub(crate) struct Ragdoll {
    /// In the order of [`Part::ALL`].
    pub(crate) bodies: Vec<RigidBodyHandle>,
    posture: Posture,
    /// What the character's velocity was last set to. A game may have changed it since.
    velocity: Vec3,
    /// How far the parts must be taken back, because the pelvis went through the ground.
    rescue: Option<(Vec3, Vec3)>,
    /// Where it was last led to.
    target: Option<Vec3>,
}

fn joint(part: Part, height: f32) -> GenericJoint {
    let mut locked = JointAxesMask::LOCKED_SPHERICAL_AXES;
    let axes = [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ]
        .into_iter()
        .zip(part.build().limits);
    axes.clone()
        .filter(|(_, [least, most])| least == most)
        .for_each(|(axis, _)| locked |= axis.into());
    let joint = GenericJointBuilder::new(locked)
        .local_anchor1(part.joint(height))
        .contacts_enabled(false);
    axes.filter(|(_, [least, most])| least < most)
        .fold(joint, |joint, (axis, range)| {
            joint
                .limits(axis, range.map(f32::to_radians))
                .motor_velocity(axis, 0.0, 4.0)
        })
        .build()
}

impl Ragdoll {
    pub(crate) fn new(
        engine: &mut Engine,
        level: &Level,
        posture: &Posture,
        character: &Character,
        settings: &Settings,
    ) -> Self {
        // Limbs that began inside a wall could come out on its far side.
        let center = character.position + character.up * settings.radius;
        let is_in_sight = |part: Part| {
            let to = posture[part].to_world(part.capsule(settings.height).a) - center;
            level
                .world
                .cast(&Ray::new(center, to, to.length()), engine.now)
                .is_none()
        };
        let posture = match Part::ALL.iter().all(|&part| is_in_sight(part)) {
            true => *posture,
            false => Posture::standing(settings.height).placed(&Pose {
                position: character.position,
                rotation: character.rotation(),
            }),
        };
        let spin = character.up.cross(character.facing) * TOPPLE;
        let mut bodies: Vec<RigidBodyHandle> = Vec::new();
        for &part in Part::ALL {
            let shape = part.capsule(settings.height);
            let lever =
                posture[part].to_world(shape.a.midpoint(shape.b)) - posture[Part::Pelvis].position;
            let body = RigidBodyBuilder::dynamic()
                .pose(to_rapier(&posture[part]))
                .linvel(character.velocity + spin.cross(lever))
                .angvel(spin)
                .angular_damping(1.5)
                .soft_ccd_prediction(5.0)
                .additional_solver_iterations(4);
            let collider = ColliderBuilder::capsule_from_endpoints(shape.a, shape.b, shape.radius)
                .mass(settings.mass * part.build().mass)
                .friction(0.9)
                .collision_groups(Role::Limb.groups());
            let (body, _) = engine.world.insert(body, collider);
            engine.world.bodies[body]
                .recompute_mass_properties_from_colliders(&engine.world.colliders);
            if let Some(parent) = part.parent() {
                engine.world.insert_impulse_joint(
                    bodies[parent as usize],
                    body,
                    joint(part, settings.height),
                );
            }
            bodies.push(body);
        }
        Self {
            bodies,
            posture,
            velocity: character.velocity,
            rescue: None,
            target: None,
        }
    }

    pub(crate) fn posture(&self) -> Posture {
        self.posture
    }

    pub(crate) fn read_posture(&mut self, engine: &Engine) {
        for (&part, &body) in Part::ALL.iter().zip(&self.bodies) {
            self.posture[part] = from_rapier(engine.world.bodies[body].position());
        }
    }

    /// Readies a step in which the pelvis follows `target`, and the limbs hang from it in `gravity`.
    pub(crate) fn lead(&mut self, engine: &mut Engine, gravity: Vec3, target: Option<Pose>) {
        self.bodies
            .iter()
            .for_each(|&body| engine.gravity.set_fixed(body, Some(gravity)));
        let Some(target) =
            target.filter(|pose| pose.position.is_finite() && pose.rotation.is_normalized())
        else {
            return;
        };
        // It moves as the target does, and closes a part of any gap, so that a late target does not jerk it.
        let now = self.posture[Part::Pelvis];
        let carried = now.position
            + self
                .target
                .replace(target.position)
                .map_or(Vec3::ZERO, |last| target.position - last);
        let next = Pose {
            position: carried.lerp(target.position, CATCH_UP),
            rotation: now.rotation.slerp(target.rotation, CATCH_UP * 1.5),
        };
        if next.position.distance(now.position) > LEAP {
            for &body in &self.bodies {
                let body = &mut engine.world.bodies[body];
                body.set_translation(body.translation() + next.position - now.position, true);
            }
        }
        let pelvis = &mut engine.world.bodies[self.bodies[Part::Pelvis as usize]];
        pelvis.set_body_type(RigidBodyType::KinematicPositionBased, true);
        pelvis.set_next_kinematic_position(to_rapier(&next));
    }

    pub(crate) fn before_step(&mut self, engine: &mut Engine, character: &Character) {
        let change = Some(character.velocity - self.velocity)
            .filter(|change| change.is_finite())
            .unwrap_or_default();
        let rescue = self.rescue.take();
        for &handle in &self.bodies {
            engine.gravity.set_fixed(handle, Some(character.gravity));
            if let Some((back, velocity)) = rescue {
                let body = &mut engine.world.bodies[handle];
                body.set_translation(body.translation() + back, true);
                body.set_linvel(velocity + change, true);
            } else if change != Vec3::ZERO {
                let body = &mut engine.world.bodies[handle];
                body.set_linvel(body.linvel() + change, true);
            }
        }
    }

    pub(crate) fn after_step(
        &mut self,
        engine: &Engine,
        character: &mut Character,
        settings: &Settings,
        input: &Input,
        around: &Surroundings<'_>,
    ) -> Events {
        let from = self.posture[Part::Pelvis].position;
        self.read_posture(engine);
        let mut velocity = engine.world.bodies[self.bodies[Part::Pelvis as usize]].linvel();
        // Joints can drag a part through a thin wall, whatever rapier does to keep parts out singly.
        let travel = self.posture[Part::Pelvis].position - from;
        let path = Ray::new(from, travel, travel.length() + 0.02);
        let crossed = around
            .collision
            .cast(&path, around.time + around.dt)
            .filter(|hit| !hit.loose && hit.distance > 0.0);
        if let Some(hit) =
            crossed.filter(|hit| (travel - hit.velocity * around.dt as f32).dot(hit.normal) < 0.0)
        {
            let back = path.at((hit.distance - 0.1).max(0.0)) - self.posture[Part::Pelvis].position;
            velocity -= hit.normal * (velocity - hit.velocity).dot(hit.normal).min(0.0);
            (self.posture, self.rescue) =
                (self.posture.placed(&Pose::at(back)), Some((back, velocity)));
        }
        let events = character.follow_ragdoll(
            self.posture[Part::Pelvis].position,
            velocity,
            settings,
            input,
            around,
        );
        self.velocity = character.velocity;
        events
    }
}

/// The blend from where a ragdoll lay to the character's own pose.
#[derive(Clone, Debug)]
pub(crate) struct GettingUp {
    /// Measured from the feet, so that it goes along with a character who runs off at once.
    lay: Posture,
    seconds: f32,
    elapsed: f32,
}

impl GettingUp {
    pub(crate) fn new(lay: &Posture, feet: Vec3) -> Self {
        let lay = lay.placed(&Pose::at(-feet));
        Self {
            lay,
            seconds: RISE
                .0
                .max((lay[Part::Pelvis].position.length() + 1.0) / RISE.1)
                .min(2.0),
            elapsed: 0.0,
        }
    }

    /// False once it is over.
    pub(crate) fn advance(&mut self, dt: f32) -> bool {
        self.elapsed += dt;
        self.elapsed < self.seconds
    }

    pub(crate) fn limpness(&self) -> f32 {
        let left = 1.0 - self.elapsed / self.seconds;
        left * left * (3.0 - 2.0 * left)
    }

    pub(crate) fn posture(&self, feet: Vec3, standing: &Posture) -> Posture {
        standing.toward(&self.lay.placed(&Pose::at(feet)), self.limpness())
    }
}
