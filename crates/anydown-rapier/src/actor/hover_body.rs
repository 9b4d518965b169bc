//! The dynamic body of a hovering character.

use anydown::Pose;
use anydown::glam::Vec3;
use anydown::motion::{Character, Events, Hover, Reaction, Surroundings, Thrust};
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, ColliderHandle, MassProperties, RigidBodyBuilder,
    RigidBodyHandle,
};

use crate::convert::{body_motion, to_rapier};
use crate::engine::{CollisionLayer, Engine};
use crate::gravity::sample_time_fraction;

/// The greatest acceleration that a character gives the body that it stands on, in metres per
/// second squared.
const MAX_REACTION_ACCELERATION: f32 = 60.0;

#[derive(Clone, Debug)]
pub(super) struct HoverBody {
    pub(super) body: RigidBodyHandle,
    /// The velocity that is subtracted before the step and added back after it. Rapier moves a body
    /// slightly too far under a constant force, and this makes the path an exact parabola.
    velocity_correction: Vec3,
    /// The velocity that the body will have after the step if it touches nothing.
    free_velocity: Vec3,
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
        // The controller's thrust already includes gravity.
        engine.gravity.set_fixed(body, Some(Vec3::ZERO));
        Self {
            body,
            velocity_correction: Vec3::ZERO,
            free_velocity: Vec3::ZERO,
        }
    }

    /// Applies the controller's thrust for a step of `dt` seconds.
    pub(super) fn before_step(&mut self, engine: &mut Engine, thrust: &Thrust, dt: f32) {
        // An exact parabola is the path on which the whole impulse comes halfway through the step.
        let overshoot = 0.5 - sample_time_fraction(&engine.world.integration_parameters);
        let body = &mut engine.world.bodies[self.body];
        let velocity_change = thrust.force * (dt / body.mass());
        self.velocity_correction = velocity_change * overshoot;
        self.free_velocity = thrust.start.velocity + velocity_change;
        body.set_position(to_rapier(&thrust.start.pose), true);
        body.set_linvel(thrust.start.velocity - self.velocity_correction, true);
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
        let mut motion = body_motion(&engine.world.bodies[self.body]);
        motion.velocity += self.velocity_correction;
        let mut events = hover.follow(character, &motion, surroundings);
        let knockback = self.knockback(motion.velocity, character.ground_velocity);
        let settings = hover.settings();
        if knockback.length() > settings.knock_down_speed && self.touches_loose_body(engine) {
            // The knockback is already in the velocity, and `shove` adds it.
            character.velocity -= knockback;
            events.extend(&character.shove(knockback, settings));
        }
        events
    }

    /// Returns the part of the step's collision response that sent the body moving over the ground.
    /// The part that only stopped it, as a wall would, does not count.
    fn knockback(&self, velocity: Vec3, ground_velocity: Vec3) -> Vec3 {
        let response = velocity - self.free_velocity;
        let direction = response.normalize_or_zero();
        let speed = (velocity - ground_velocity).dot(direction);
        direction * speed.clamp(0.0, response.length())
    }

    fn touches_loose_body(&self, engine: &Engine) -> bool {
        let world = &engine.world;
        let is_loose = |collider: ColliderHandle| {
            world.colliders[collider].collision_groups() == CollisionLayer::LooseBody.groups()
        };
        world.bodies[self.body]
            .colliders()
            .iter()
            .flat_map(|&collider| world.contact_pairs_with(collider))
            .filter(|pair| pair.has_any_active_contact())
            .any(|pair| is_loose(pair.collider1) || is_loose(pair.collider2))
    }
}

/// Pushes back on the loose body that the character stands on, if it stands on one.
fn apply_reaction(engine: &mut Engine, reaction: &Reaction, dt: f32) {
    let Some(handle) = engine.loose_body_of(reaction.surface) else {
        return;
    };
    let body = &mut engine.world.bodies[handle];
    let max_force = body.mass() * MAX_REACTION_ACCELERATION;
    let impulse = reaction.force.clamp_length_max(max_force) * dt;
    body.apply_impulse_at_point(impulse, reaction.point, true);
}
