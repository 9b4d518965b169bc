//! The kinematic capsule that keeps loose bodies out of a walker or a skater.

use anydown::Pose;
use anydown::glam::Vec3;
use anydown::motion::{Character, Event, Input, Settings};
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};

use super::push;
use crate::convert::{character_pose, to_rapier};
use crate::engine::{CollisionLayer, Engine};

/// The fraction by which the capsule is thinner than the character, so that it does not press on a
/// body that the character only touches.
const RADIUS_REDUCTION: f32 = 0.15;

#[derive(Clone, Debug)]
pub(super) struct KinematicCapsule {
    pub(super) body: RigidBodyHandle,
}

impl KinematicCapsule {
    pub(super) fn new(engine: &mut Engine, settings: &Settings, pose: &Pose) -> Self {
        let bottom = Vec3::Y * settings.radius;
        let top = Vec3::Y * settings.eye_height();
        let radius = settings.radius * (1.0 - RADIUS_REDUCTION);
        let collider = ColliderBuilder::capsule_from_endpoints(bottom, top, radius)
            .friction(0.0)
            .collision_groups(CollisionLayer::KinematicCapsule.groups());
        let rigid_body = RigidBodyBuilder::kinematic_velocity_based().pose(to_rapier(pose));
        let (body, _) = engine.world.insert(rigid_body, collider);
        Self { body }
    }

    /// Exchanges momentum with nearby loose bodies, and then moves the capsule to the character.
    ///
    /// Returns an event if a body has hit the character hard enough to cause one.
    pub(super) fn before_step(
        &self,
        engine: &mut Engine,
        character: &mut Character,
        settings: &Settings,
        input: &Input,
        dt: f32,
    ) -> Option<Event> {
        let contacts = push::find_contacts(engine, character, settings, dt)?;
        push::apply_weight(engine, &contacts, character, settings, dt);
        let event = push::exchange_momentum(engine, &contacts, character, settings, input, dt);
        let capsule = &mut engine.world.bodies[self.body];
        capsule.set_position(to_rapier(&character_pose(character)), false);
        capsule.set_linvel(character.velocity, true);
        event
    }
}
