//! Gives dynamic bodies the field's pull, and decides when they may sleep.

use anydown::Query as Question;
use avian3d::dynamics::integrator::VelocityIntegrationData;
use avian3d::prelude::*;
use bevy::prelude::*;

use super::actors::HullOf;
use crate::{GravityWorld, ToBevy};

/// A sleeping body wakes when its gravity has changed by this part of what it was.
const WAKING_CHANGE: f32 = 0.02;
/// A body may sleep if it is slower than its gravity would make it in this many seconds.
const REST_TIME: f32 = 0.02;
/// With no gravity, one that is slower than this many metres a second may.
const ADRIFT: f32 = 1e-3;
/// A body that stays within these metres and radians of one pose, for as long as it would take to fall these metres, is only rocking.
const ROCKING: (f32, f32, f32) = (0.06, 0.12, 4.0);
/// One that turns at more than this many radians a second is not.
const SPINNING: f32 = 3.0;

/// The channel on which a body asks for gravity.
#[derive(Component, Clone, Debug)]
pub struct GravityChannel(pub String);

#[derive(Component, Default)]
pub(super) struct Felt {
    /// When it was last awake.
    gravity: Vec3,
    /// Before this step.
    velocity: Vec3,
    /// A position that it has stayed close to, the way down in its own frame then, and for how many seconds.
    lingering: (Vec3, Vec3, f32),
}

/// The part of a step after which gravity is felt. Avian's substeps move a body as if all of a steady
/// force had struck it then, so feeling it there keeps an orbit's energy.
pub(super) fn lead(substeps: &SubstepCount) -> f32 {
    0.5 - 0.5 / substeps.0.max(1) as f32
}

type Pulled<'a> = (
    &'a RigidBody,
    &'a Position,
    &'a Rotation,
    &'a ComputedCenterOfMass,
    &'a LinearVelocity,
    Option<&'a GravityScale>,
    Option<&'a GravityChannel>,
);
type Changing<'a> = (Entity, &'a mut Felt, Option<&'a mut VelocityIntegrationData>, Has<Sleeping>);
type Loose = (Without<HullOf>, Without<RigidBodyDisabled>);

pub(super) fn pull(
    world: Res<GravityWorld>,
    substeps: Res<SubstepCount>,
    mut bodies: Query<(Pulled, Changing), Loose>,
    mut commands: Commands,
) {
    let dt = world.surroundings().dt as f32;
    let lead = dt * lead(&substeps);
    for (
        (kind, position, rotation, center, velocity, scale, channel),
        (entity, mut felt, integration, is_asleep),
    ) in &mut bodies
    {
        let Some(mut integration) = integration.filter(|_| kind.is_dynamic()) else { continue };
        let question = Question::new(
            position.0 + rotation.0 * center.0 + velocity.0 * lead,
            world.time() + f64::from(lead),
        );
        let sample = world.level().field.sample(question.channel(channel.map(|channel| channel.0.as_str())));
        let gravity = Some(sample.gravity.to_bevy() * scale.map_or(1.0, |scale| scale.0))
            .filter(|pull| pull.is_finite())
            .unwrap_or_default();
        if gravity.distance(felt.gravity) > felt.gravity.length() * WAKING_CHANGE {
            felt.lingering.2 = 0.0;
            is_asleep.then(|| commands.queue_silenced(WakeBody(entity)));
        } else if is_asleep {
            continue;
        }
        (felt.gravity, felt.velocity) = (gravity, velocity.0);
        let slowing = (1.0 - 1.0 / (1.0 + sample.drag * dt)) / dt;
        integration
            .apply_linear_acceleration(gravity + (sample.drag_velocity.to_bevy() - velocity.0) * slowing);
    }
}

type Watched<'a> = (
    &'a RigidBody,
    &'a Position,
    &'a Rotation,
    &'a mut LinearVelocity,
    &'a mut AngularVelocity,
    &'a mut SleepTimer,
    &'a mut Felt,
);

/// Avian judges rest by a fixed speed, which a body in weak gravity takes long to gain. And a flat face on round ground
/// has one point of contact, on which a crate would rock for ever.
pub(super) fn watch(world: Res<GravityWorld>, mut bodies: Query<Watched, (Loose, Without<Sleeping>)>) {
    let dt = world.surroundings().dt as f32;
    for (_, position, rotation, mut velocity, mut spin, mut timer, mut felt) in
        bodies.iter_mut().filter(|body| body.0.is_dynamic())
    {
        let (free_fall, strength, (place, tilt, seconds)) =
            (felt.gravity * dt, felt.gravity.length(), felt.lingering);
        let is_falling = (velocity.0 - felt.velocity).distance(free_fall) < free_fall.length() * 0.5;
        // Rocking makes a body creep round its own up, so only its tilt counts.
        let down = rotation.0.conjugate() * felt.gravity.normalize_or_zero();
        let is_near = place.distance(position.0) < ROCKING.0
            && tilt.distance(down) < ROCKING.1
            && spin.length() < SPINNING;
        felt.lingering = if is_near { (place, tilt, seconds + dt) } else { (position.0, down, 0.0) };
        let overdue = felt.lingering.2 - (2.0 * ROCKING.2 / strength).sqrt();
        if overdue > 1.0 {
            // It has not slept, so something is pushing it.
            felt.lingering.2 = 0.0;
        } else if overdue > 0.0 && !is_falling {
            (velocity.0, spin.0) = (Vec3::ZERO, Vec3::ZERO);
        }
        if is_falling || velocity.length() + spin.length() * 0.1 > (strength * REST_TIME).max(ADRIFT) {
            timer.0 = 0.0;
        }
    }
}
