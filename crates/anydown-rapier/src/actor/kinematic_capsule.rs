//! The kinematic capsule that keeps loose bodies out of a kinematic character.

use anydown::actor::proxy_capsule;
use anydown::motion::{Character, Settings};
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};

use crate::convert::{character_pose, to_rapier};
use crate::engine::{CollisionLayer, Engine};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct KinematicCapsule {
    pub(super) body: RigidBodyHandle,
}

impl KinematicCapsule {
    pub(super) fn new(engine: &mut Engine, character: &Character, settings: &Settings) -> Self {
        let capsule = proxy_capsule(character, settings);
        let collider =
            ColliderBuilder::capsule_from_endpoints(capsule.a, capsule.b, capsule.radius)
                .friction(0.0)
                .collision_groups(CollisionLayer::KinematicCapsule.groups());
        let pose = to_rapier(&character_pose(character));
        let rigid_body = RigidBodyBuilder::kinematic_velocity_based().pose(pose);
        let (body, _) = engine.world.insert(rigid_body, collider);
        Self { body }
    }

    /// Gives the capsule the character's pose, velocity and height, unless those are not finite.
    pub(super) fn follow(&self, engine: &mut Engine, character: &Character, settings: &Settings) {
        let pose = character_pose(character);
        if !(pose.position + character.velocity).is_finite() || !pose.rotation.is_finite() {
            return;
        }
        engine.resize_capsule(self.body, &proxy_capsule(character, settings));
        let body = &mut engine.world.bodies[self.body];
        body.set_position(to_rapier(&pose), false);
        body.set_linvel(character.velocity, true);
    }
}
