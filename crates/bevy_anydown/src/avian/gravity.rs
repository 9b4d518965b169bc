//! Gives dynamic bodies the field's pull, and decides when they may sleep.

use anydown::Query as FieldQuery;
use anydown_bodies::{AfterStep, Rest, drag_acceleration};
use avian3d::dynamics::integrator::VelocityIntegrationData;
use avian3d::dynamics::rigid_body::forces::AccumulatedLocalAcceleration;
use avian3d::dynamics::solver::joint_graph::JointGraph;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::actors::HullOf;
use crate::{GravityWorld, ToBevy, to_anydown};

/// The sleep threshold of a body that is being held, in metres and radians a second.
const LIFTED_THRESHOLD: SleepThreshold = SleepThreshold {
    linear: 1.0,
    angular: 10.0,
};

/// The channel on which a body asks for gravity.
#[derive(Component, Clone, Debug)]
pub struct GravityChannel(pub String);

/// What the field has lately done to a body.
#[derive(Component, Default)]
pub(super) struct Felt {
    rest: Rest,
    /// What the field gave it in this step.
    acceleration: Vec3,
    /// The game gave it a force or a torque too.
    is_forced: bool,
    /// During a step in which its sleep threshold is lifted: the game's own threshold.
    own_threshold: Option<SleepThreshold>,
}

/// The part of a step after which gravity is felt. Avian's substeps move a body as if all of a steady
/// force had struck it then, so feeling it there keeps an orbit's energy.
pub(super) fn lead(substeps: &SubstepCount) -> f32 {
    0.5 - 0.5 / substeps.0.max(1) as f32
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct LooseBody {
    entity: Entity,
    kind: &'static RigidBody,
    position: &'static Position,
    rotation: &'static Rotation,
    center: &'static ComputedCenterOfMass,
    mass: &'static ComputedMass,
    inertia: &'static ComputedAngularInertia,
    velocity: &'static mut LinearVelocity,
    spin: &'static mut AngularVelocity,
    felt: &'static mut Felt,
}

type Loose = (Without<HullOf>, Without<RigidBodyDisabled>);
type Pulled<'a> = (
    &'a mut VelocityIntegrationData,
    Option<&'a GravityScale>,
    Option<&'a GravityChannel>,
    Has<Sleeping>,
);

/// Before avian's step. Avian clears what this adds only when it steps, so this must not run while it is paused.
pub(super) fn pull(
    world: Res<GravityWorld>,
    substeps: Res<SubstepCount>,
    mut bodies: Query<(LooseBody, Pulled), Loose>,
    mut commands: Commands,
) {
    let dt = world.dt as f32;
    let lead = dt * lead(&substeps);
    for (mut body, (mut integration, scale, channel, is_asleep)) in &mut bodies {
        if !body.kind.is_dynamic() {
            continue;
        }
        let center = body.position.0 + body.rotation.0 * body.center.0;
        let query = FieldQuery::new(
            center + body.velocity.0 * lead,
            world.time() + f64::from(lead),
        );
        let sample = world
            .level()
            .field
            .sample(query.channel(channel.map(|channel| channel.0.as_str())));
        let gravity = sample.gravity * scale.map_or(1.0, |scale| scale.0);
        let gravity = Some(gravity)
            .filter(|gravity| gravity.is_finite())
            .unwrap_or_default();
        if is_asleep {
            if !body.felt.rest.is_changed_by(gravity) {
                continue;
            }
            commands.queue_silenced(WakeBody(body.entity));
        }
        let velocity = to_anydown(body.velocity.0);
        let spin = to_anydown(body.spin.0);
        body.felt.rest.before_step(gravity, velocity, spin);
        let acceleration = (gravity
            + drag_acceleration(sample.drag, sample.drag_velocity - velocity, dt))
        .to_bevy();
        body.felt.acceleration = acceleration;
        integration.apply_linear_acceleration(acceleration);
    }
}

/// Within avian's step, once it has added up every kind of force.
pub(super) fn note_forces(
    mut bodies: Query<
        (
            &mut Felt,
            &VelocityIntegrationData,
            &AccumulatedLocalAcceleration,
        ),
        Without<Sleeping>,
    >,
) {
    for (mut felt, total, local) in &mut bodies {
        felt.is_forced = total.linear_increment != felt.acceleration
            || total.angular_increment != Vec3::ZERO
            || local.linear != Vec3::ZERO
            || local.angular != Vec3::ZERO;
    }
}

/// Before avian's step: lets a body that is being held fall asleep, however it chatters.
pub(super) fn lift_thresholds(
    mut bodies: Query<(&mut Felt, &mut SleepThreshold), Without<Sleeping>>,
) {
    for (mut felt, mut threshold) in &mut bodies {
        if felt.rest.is_held() && threshold.linear > 0.0 && threshold.angular > 0.0 {
            felt.own_threshold = Some(std::mem::replace(&mut threshold, LIFTED_THRESHOLD));
        }
    }
}

pub(super) fn restore_thresholds(mut bodies: Query<(&mut Felt, &mut SleepThreshold)>) {
    for (mut felt, mut threshold) in &mut bodies {
        if let Some(own) = felt.own_threshold.take() {
            *threshold = own;
        }
    }
}

type Sleep<'a> = (
    &'a mut SleepTimer,
    &'a SleepThreshold,
    Has<SleepingDisabled>,
);

/// After avian's step: keeps a falling body awake, and stops a rocking one.
pub(super) fn watch(
    world: Res<GravityWorld>,
    joints: Res<JointGraph>,
    mut bodies: Query<(LooseBody, Sleep), (Loose, Without<Sleeping>)>,
) {
    for (mut body, (mut timer, threshold, is_sleeping_disabled)) in &mut bodies {
        if !body.kind.is_dynamic() {
            continue;
        }
        let may_sleep = !is_sleeping_disabled && threshold.linear > 0.0 && threshold.angular > 0.0;
        let state = AfterStep {
            position: to_anydown(body.position.0 + body.rotation.0 * body.center.0),
            velocity: to_anydown(body.velocity.0),
            spin: to_anydown(body.spin.0),
            gyration_radius: (body.inertia.tensor().diagonal().max_element() * body.mass.inverse())
                .sqrt(),
            is_driven: body.felt.is_forced
                || !may_sleep
                || joints.joints_of(body.entity).next().is_some(),
        };
        let verdict = body.felt.rest.after_step(&state, world.dt as f32);
        if verdict.stops {
            body.velocity.0 = Vec3::ZERO;
            body.spin.0 = Vec3::ZERO;
        }
        if verdict.stays_awake {
            timer.0 = 0.0;
        }
    }
}
