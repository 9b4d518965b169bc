//! Takes avian's bodies through moving frames, by the rules of [`anydown_bodies::Passenger`].
//!
//! [`apply_gravity`](super::gravity::apply_gravity) begins each ride. It ends within avian's step,
//! just after the solver, so that avian takes the body's true state for its own result.

use anydown::Warp;
use anydown_bodies::{RigidState, SleepTracker, Treatment};
use avian3d::dynamics::solver::joint_graph::JointGraph;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::gravity::{AffectedByField, BodyState, rigid_state};
use super::sleep::{SleepData, gyration_radius};
use super::{ActorBody, GravityChannel};
use crate::warp::set_world_pose;
use crate::{LevelFrame, ToBevy};

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct SteppedBody {
    entity: Entity,
    position: &'static mut Position,
    rotation: &'static mut Rotation,
    velocity: &'static mut LinearVelocity,
    angular_velocity: &'static mut AngularVelocity,
    local_center: &'static ComputedCenterOfMass,
    mass: &'static ComputedMass,
    inertia: &'static ComputedAngularInertia,
    state: &'static mut BodyState,
}

impl SteppedBodyItem<'_, '_> {
    fn get(&self) -> RigidState {
        rigid_state(
            &self.position,
            &self.rotation,
            self.local_center,
            &self.velocity,
            &self.angular_velocity,
        )
    }

    fn set(&mut self, state: &RigidState) {
        self.position.0 = state.pose.position.to_bevy();
        self.rotation.0 = state.pose.rotation.to_bevy();
        self.velocity.0 = state.velocities.linear.to_bevy();
        self.angular_velocity.0 = state.velocities.angular.to_bevy();
    }
}

/// Gives each passenger its true state, and puts back each body that has drifted from its plane.
pub(super) fn finish_rides(
    substeps: Res<SubstepCount>,
    joints: Res<JointGraph>,
    mut bodies: Query<(SteppedBody, SleepData), (AffectedByField, Without<Sleeping>)>,
) {
    for (mut body, mut sleep) in &mut bodies {
        if body.state.ride.is_none() && body.state.plane.is_none() {
            continue;
        }
        let mut end = body.get();
        let treatment = Treatment {
            substeps: substeps.0,
            gyration_radius: gyration_radius(body.mass, body.inertia),
            may_sleep: sleep.is_allowed() && !body.state.has_external_force,
            is_jointed: joints.joints_of(body.entity).next().is_some(),
        };
        let ride = body.state.ride.take();
        if let Some((ride, passenger)) = ride.as_ref().zip(body.state.passenger.as_mut()) {
            end = passenger.after_step(ride, &end, &treatment);
            body.set(&end);
            sleep.keep_awake();
        }
        let plane = body.state.plane.as_mut();
        if let Some(corrected) = plane.and_then(|plane| plane.after_step(&end, ride.as_ref())) {
            body.set(&corrected);
        }
    }
}

/// What tells whether a body goes along with a warp.
#[derive(QueryData)]
struct Belonging {
    kind: &'static RigidBody,
    owner: Option<&'static ActorBody>,
    frame: Option<&'static LevelFrame>,
    channel: Option<&'static GravityChannel>,
}

/// Takes along the dynamic bodies that are aboard, those of the `actors`, and a frame that is a body.
pub(crate) fn carry_bodies(world: &mut World, warp: &Warp<'_>, actors: &[Entity]) {
    let mut moved = Vec::new();
    for (mut body, belonging) in world.query::<(SteppedBody, Belonging)>().iter_mut(world) {
        let start = body.get();
        let channel = belonging.channel.map(|channel| channel.0.as_str());
        let is_aboard = match (belonging.owner, belonging.frame) {
            (Some(owner), _) => actors.contains(&owner.actor),
            (_, Some(frame)) if warp.moves_frame(frame.0) => true,
            _ => {
                let center = start.pose.to_world(start.local_center);
                belonging.kind.is_dynamic() && warp.channel(channel).contains(center)
            }
        };
        if !is_aboard {
            continue;
        }
        let end = start.transferred(warp.transfer());
        body.set(&end);
        body.state.plane = None;
        body.state.last_velocity = None;
        body.state.sleep = SleepTracker::default();
        if let Some(passenger) = &mut body.state.passenger {
            passenger.transfer(warp.transfer());
        }
        moved.push((body.entity, end.pose));
    }
    for (entity, pose) in moved {
        set_world_pose(world, entity, &pose);
        if world.get::<Sleeping>(entity).is_some() {
            world.commands().queue_silenced(WakeBody(entity));
        }
    }
}
