//! The dynamic body of a hovering character.

use anydown::Pose;
use anydown::actor::{HullDrive, apply_reaction};
use anydown::glam::Vec3;
use anydown::motion::{Character, Events, Hover, Surroundings, Thrust};
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, ColliderHandle, MassProperties, RigidBodyBuilder,
    RigidBodyHandle,
};

use crate::convert::{body_motion, to_rapier};
use crate::engine::{CollisionLayer, Engine};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct HoverBody {
    pub(super) body: RigidBodyHandle,
    drive: HullDrive,
}

impl HoverBody {
    pub(super) fn new(engine: &mut Engine, hover: &Hover, pose: &Pose) -> Self {
        let capsule = hover.hull();
        let inertia = Vec3::splat(hover.inertia());
        let mass_properties = MassProperties::new(Vec3::ZERO, hover.settings().mass, inertia);
        let collider =
            ColliderBuilder::capsule_from_endpoints(capsule.a, capsule.b, capsule.radius)
                .mass_properties(mass_properties)
                .friction(0.0)
                .friction_combine_rule(CoefficientCombineRule::Min)
                .collision_groups(CollisionLayer::HoverBody.groups());
        let rigid_body = RigidBodyBuilder::dynamic()
            .pose(to_rapier(pose))
            .can_sleep(false)
            .ccd_enabled(true);
        let body = engine.insert_dynamic_body(rigid_body, collider);
        // The controller's thrust already includes gravity and buoyancy.
        engine.gravity.set_fixed(body, Some(Vec3::ZERO));
        engine.gravity.set_volume(body, 0.0);
        Self {
            body,
            drive: HullDrive::default(),
        }
    }

    /// Applies the controller's thrust for a step of `dt` seconds.
    pub(super) fn before_step(
        &mut self,
        engine: &mut Engine,
        hover: &Hover,
        thrust: &Thrust,
        dt: f32,
    ) {
        let solver_substeps = engine.world.integration_parameters.num_solver_iterations;
        self.drive = HullDrive::new(hover, thrust, dt, solver_substeps as u32);
        let body = &mut engine.world.bodies[self.body];
        body.set_position(to_rapier(&thrust.start.pose), true);
        body.set_linvel(self.drive.start_velocity(thrust), true);
        body.set_angvel(thrust.start.spin, true);
        body.reset_forces(true);
        body.reset_torques(true);
        body.add_force(thrust.force, true);
        body.add_torque(thrust.torque, true);
        if let Some(reaction) = &thrust.reaction {
            apply_reaction(engine, reaction, dt);
        }
    }

    /// Copies the body's new state to the character, and reports a hard hit by a loose body.
    pub(super) fn after_step(
        &self,
        engine: &Engine,
        hover: &Hover,
        character: &mut Character,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let motion = body_motion(&engine.world.bodies[self.body]);
        let touches_loose_body = self.touches_loose_body(engine);
        self.drive
            .follow(hover, character, &motion, touches_loose_body, surroundings)
    }

    fn touches_loose_body(&self, engine: &Engine) -> bool {
        let world = &engine.world;
        let is_loose =
            |collider: ColliderHandle| CollisionLayer::LooseBody.holds(&world.colliders[collider]);
        world.bodies[self.body]
            .colliders()
            .iter()
            .flat_map(|&collider| world.contact_pairs_with(collider))
            .filter(|pair| pair.has_any_active_contact())
            .any(|pair| is_loose(pair.collider1) || is_loose(pair.collider2))
    }
}
