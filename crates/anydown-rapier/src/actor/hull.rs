//! The rigid body of a hovering character.

use anydown::Pose;
use anydown::glam::Vec3;
use anydown::motion::{Character, Events, Hover, Settings, Surroundings, Thrust};
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, ColliderHandle, MassProperties, RigidBodyBuilder,
    RigidBodyHandle,
};

use crate::convert::{moving, to_rapier};
use crate::engine::{Engine, Role};
use crate::gravity::lead;

/// The most that a foot accelerates what it stands on, in metres a second squared.
const MAX_KICK: f32 = 60.0;

#[derive(Clone, Debug)]
pub(super) struct Hull {
    pub(super) body: RigidBodyHandle,
    /// Rapier moves a body a little too far under a steady force. Starting it this much slower,
    /// and giving that back afterwards, makes the path an exact parabola.
    held_back: Vec3,
    /// The velocity that it would have after the step if nothing touched it.
    untouched: Vec3,
}

impl Hull {
    pub(super) fn new(engine: &mut Engine, hover: &Hover, pose: &Pose) -> Self {
        let (shape, mass) = (
            hover.hull(),
            MassProperties::new(
                Vec3::ZERO,
                hover.settings().mass,
                Vec3::splat(hover.inertia()),
            ),
        );
        let collider = ColliderBuilder::capsule_from_endpoints(shape.a, shape.b, shape.radius)
            .mass_properties(mass)
            .friction(0.0)
            .friction_combine_rule(CoefficientCombineRule::Min)
            .collision_groups(Role::Hull.groups());
        let body = RigidBodyBuilder::dynamic()
            .pose(to_rapier(pose))
            .can_sleep(false)
            .ccd_enabled(true);
        let (body, _) = engine.world.insert(body, collider);
        engine.gravity.set_fixed(body, Some(Vec3::ZERO));
        engine.world.bodies[body].recompute_mass_properties_from_colliders(&engine.world.colliders);
        Self {
            body,
            held_back: Vec3::ZERO,
            untouched: Vec3::ZERO,
        }
    }

    pub(super) fn before_step(&mut self, engine: &mut Engine, thrust: &Thrust, dt: f32) {
        let excess = 0.5 - lead(&engine.world.integration_parameters);
        let body = &mut engine.world.bodies[self.body];
        let gain = thrust.force * (dt / body.mass());
        (self.held_back, self.untouched) = (gain * excess, thrust.start.velocity + gain);
        body.set_position(to_rapier(&thrust.start.pose), true);
        body.set_linvel(thrust.start.velocity - self.held_back, true);
        body.set_angvel(thrust.start.spin, true);
        body.reset_forces(true);
        body.reset_torques(true);
        body.add_force(thrust.force, true);
        body.add_torque(thrust.torque, true);
        let ground = |surface| engine.loose_collision()?.body_of(surface);
        if let Some((ground, reaction)) = thrust
            .reaction
            .and_then(|reaction| Some((ground(reaction.surface)?, reaction)))
        {
            let ground = &mut engine.world.bodies[ground];
            ground.apply_impulse_at_point(
                reaction.force.clamp_length_max(ground.mass() * MAX_KICK) * dt,
                reaction.point,
                true,
            );
        }
    }

    pub(super) fn after_step(
        &self,
        engine: &Engine,
        hover: &Hover,
        character: &mut Character,
        settings: &Settings,
        around: &Surroundings<'_>,
        events: &mut Events,
    ) {
        let mut body = moving(&engine.world.bodies[self.body]);
        body.velocity += self.held_back;
        events.extend(&*hover.follow(character, &body, around));
        // Only a loose body can leave it moving faster the way that it was pushed than it was before.
        let change = body.velocity - self.untouched;
        let way = change.normalize_or_zero();
        let blow = way
            * (body.velocity - character.ground_velocity)
                .dot(way)
                .clamp(0.0, change.length());
        let is_by_loose_body = || {
            let pairs = engine.world.bodies[self.body]
                .colliders()
                .iter()
                .flat_map(|&own| engine.world.contact_pairs_with(own));
            let is_loose = |collider: ColliderHandle| {
                engine.world.colliders[collider].collision_groups() == Role::Loose.groups()
            };
            pairs.into_iter().any(|pair| {
                pair.has_any_active_contact()
                    && (is_loose(pair.collider1) || is_loose(pair.collider2))
            })
        };
        if blow.length() > settings.knock_down_speed && is_by_loose_body() {
            character.velocity -= blow;
            events.extend(&character.shove(blow, settings));
        }
    }
}
