//! The dynamic rigid body behind each actor that uses the hover controller.
//!
//! The controller floats a capsule on a spring. Each tick:
//! 1. [`apply_thrust`] runs the controller, and gives the body its force and torque.
//! 2. Avian steps the body.
//! 3. [`follow_hulls`] copies the result back to the actor's character.

use anydown::Pose;
use anydown::actor::{HullDrive, apply_reaction};
use anydown::motion::{Hover, Stance};
use anydown::space::Moving;
use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::ActorBody;
use super::push::DynamicBodies;
use crate::actor::Driver;
use crate::actor::step::{CrowdView, Outcome};
use crate::snapshot::EntityKey;
use crate::{Actor, GravityWorld, RollbackId, ToBevy, to_anydown};

/// How far ahead avian looks for a hull's speculative contacts, in its radii. Avian stops a fast
/// capsule by one end, which sets it spinning, whereas the controller stops it as a whole.
const SPECULATIVE_MARGIN_RADII: f32 = 1.0 / 3.0;
/// The fastest that such a contact may spin a hull, in radians per second.
const MAX_ANGULAR_SPEED: f32 = 20.0;

/// The size and the inertia of a hull.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct HullMass {
    /// The mass in kilograms.
    mass: f32,
    /// The moment of inertia about every axis, in kg·m².
    inertia: f32,
    /// The radius in metres.
    radius: f32,
}

impl HullMass {
    pub(super) fn new(hover: &Hover) -> Self {
        Self {
            mass: hover.settings().mass,
            inertia: hover.inertia(),
            radius: hover.settings().radius,
        }
    }
}

/// Marks the rigid body of a hovering actor.
#[derive(Component, Default)]
pub(super) struct Hull(HullDrive);

impl Hull {
    pub(super) fn bundle(mass: HullMass) -> impl Bundle {
        (
            Self::default(),
            RigidBody::Dynamic,
            SleepingDisabled,
            Mass(mass.mass),
            AngularInertia::new(Vec3::splat(mass.inertia)),
            NoAutoMass,
            NoAutoAngularInertia,
            ConstantForce::default(),
            ConstantTorque::default(),
            SpeculativeMargin(mass.radius * SPECULATIVE_MARGIN_RADII),
            MaxAngularSpeed(MAX_ANGULAR_SPEED),
        )
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct HullData {
    entity: Entity,
    owner: &'static ActorBody,
    hull: &'static mut Hull,
    position: &'static mut Position,
    rotation: &'static mut Rotation,
    velocity: &'static mut LinearVelocity,
    angular_velocity: &'static mut AngularVelocity,
    force: &'static mut ConstantForce,
    torque: &'static mut ConstantTorque,
}

#[derive(SystemParam)]
pub(super) struct ThrustTargets<'w, 's> {
    world: Res<'w, GravityWorld>,
    substeps: Res<'w, SubstepCount>,
    actors: Query<'w, 's, &'static mut Actor>,
    ids: Query<'w, 's, &'static RollbackId>,
    hulls: Query<'w, 's, HullData>,
    bodies: DynamicBodies<'w, 's>,
}

/// Runs each hover controller, and applies its thrust to its hull. This runs before avian's step.
pub(super) fn apply_thrust(mut params: ParamSet<(CrowdView, ThrustTargets)>) {
    let mut results = params
        .p0()
        .map(Driver::Hull, |entity, actor, surroundings| {
            let controller = actor.current_controller();
            let mut character = actor.character;
            let is_down = character.stance == Stance::Ragdoll;
            let hover = *controller.hover().filter(|_| !is_down)?;
            let thrust = controller.thrust(&mut character, &actor.input, surroundings)?;
            let outcome = Outcome {
                entity,
                character,
                events: thrust.events.clone(),
            };
            Some((outcome, hover, thrust))
        });
    let mut targets = params.p1();
    let dt = targets.world.dt as f32;
    results.sort_by_key(|(outcome, ..)| {
        EntityKey::new(outcome.entity, targets.ids.get(outcome.entity).ok())
    });
    let mut thrusts = EntityHashMap::new();
    for (outcome, hover, thrust) in &results {
        outcome.apply(&mut targets.actors);
        if let Some(reaction) = &thrust.reaction {
            apply_reaction(&mut targets.bodies, reaction, dt);
        }
        thrusts.insert(outcome.entity, (hover, thrust));
    }
    for mut body in &mut targets.hulls {
        let Some(&(hover, thrust)) = thrusts.get(&body.owner.actor) else {
            // A body has just knocked the actor down, so it moves as a walker does.
            if let Ok(mut actor) = targets.actors.get_mut(body.owner.actor)
                && actor.driver == Driver::Hull
            {
                actor.driver = Driver::Controller;
            }
            body.force.0 = Vec3::ZERO;
            body.torque.0 = Vec3::ZERO;
            continue;
        };
        body.hull.0 = HullDrive::new(hover, thrust, dt, targets.substeps.0);
        body.position.0 = thrust.start.pose.position.to_bevy();
        body.rotation.0 = thrust.start.pose.rotation.to_bevy();
        body.velocity.0 = body.hull.0.start_velocity(thrust).to_bevy();
        body.angular_velocity.0 = thrust.start.spin.to_bevy();
        body.force.0 = thrust.force.to_bevy();
        body.torque.0 = thrust.torque.to_bevy();
    }
}

#[derive(SystemParam)]
pub(super) struct HullStates<'w, 's> {
    crowd: CrowdView<'w, 's>,
    hulls: Query<'w, 's, HullDataReadOnly>,
    kinds: Query<'w, 's, &'static RigidBody>,
    contacts: Res<'w, ContactGraph>,
}

impl HullStates<'_, '_> {
    /// Returns whether another dynamic body pushed on `hull` in the last step.
    fn touches_loose_body(&self, hull: Entity) -> bool {
        let is_dynamic = |body: Option<Entity>| {
            body.is_some_and(|body| self.kinds.get(body).is_ok_and(RigidBody::is_dynamic))
        };
        self.contacts.contact_pairs_with(hull).any(|pair| {
            is_dynamic(pair.body1)
                && is_dynamic(pair.body2)
                && pair.max_normal_impulse_magnitude() > 0.0
        })
    }
}

/// Updates each hovering character from its hull. This runs after avian's step.
pub(super) fn follow_hulls(mut params: ParamSet<(HullStates, Query<&mut Actor>)>) {
    let states = params.p0();
    let hulls = EntityHashMap::from_iter(states.hulls.iter().map(|body| (body.owner.actor, body)));
    let outcomes = states
        .crowd
        .map(Driver::Hull, |entity, actor, surroundings| {
            let body = hulls.get(&entity)?;
            let motion = Moving {
                pose: Pose::new(body.position.0, body.rotation.0),
                velocity: to_anydown(body.velocity.0),
                spin: to_anydown(body.angular_velocity.0),
            };
            let mut character = actor.character;
            let events = body.hull.0.follow(
                actor.current_controller().hover()?,
                &mut character,
                &motion,
                states.touches_loose_body(body.entity),
                surroundings,
            );
            Some(Outcome {
                entity,
                character,
                events,
            })
        });
    drop(hulls);
    for outcome in outcomes {
        outcome.apply(&mut params.p1());
    }
}
