//! Holds avian's bodies to planes with any normal, within its solver.
//!
//! 1. A body's inverse inertia keeps only the part about the normal, so no contact can tilt it.
//! 2. After each pass of the solver, its velocity out of the plane is taken away. Warm starting
//!    makes the contacts converge to the impulses that hold it up in the plane.

use anydown_bodies::Velocities;
use avian3d::dynamics::integrator::IntegrationSystems;
use avian3d::dynamics::solver::joint_graph::JointGraph;
use avian3d::dynamics::solver::schedule::SubstepSolverSystems;
use avian3d::dynamics::solver::solver_body::{SolverBody, SolverBodyFlags, SolverBodyInertia};
use avian3d::math::SymmetricMatrix;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::gravity::BodyState;
use crate::{ToBevy, to_anydown};

/// Holds a dynamic body to the plane with this normal in which it is, in place of the scene's lock.
/// It then turns only about the normal. A normal of zero frees it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct LockedPlane(pub Vec3);

/// Whether any body is held to a plane in this step.
#[derive(Resource, Default, PartialEq)]
pub(super) struct AnyPlane(pub(super) bool);

pub(super) fn plugin(app: &mut App) {
    let before_solver = constrain_inertia
        .after(SolverSystems::PrepareSolverBodies)
        .before(SolverSystems::PrepareJoints);
    let within_substep = (
        constrain_velocities
            .after(SubstepSolverSystems::WarmStart)
            .before(SubstepSolverSystems::SolveConstraints),
        constrain_velocities
            .after(SubstepSolverSystems::SolveConstraints)
            .before(IntegrationSystems::Position),
        // Avian resets the inertia whenever it moves the bodies.
        constrain_inertia
            .after(IntegrationSystems::Position)
            .before(SubstepSolverSystems::Relax),
        constrain_velocities.after(SubstepSolverSystems::Damping),
    );
    let is_needed = || resource_equals(AnyPlane(true));
    app.init_resource::<AnyPlane>()
        .add_systems(
            PhysicsSchedule,
            before_solver.run_if(is_needed()).ambiguous_with_all(),
        )
        .add_systems(
            SubstepSchedule,
            within_substep.run_if(is_needed()).ambiguous_with_all(),
        );
}

fn constrain_velocities(mut bodies: Query<(&mut SolverBody, &BodyState)>) {
    for (mut body, state) in &mut bodies {
        let Some(plane) = &state.plane else {
            continue;
        };
        let velocities = Velocities {
            linear: to_anydown(body.linear_velocity),
            angular: to_anydown(body.angular_velocity),
        };
        let frame = state.ride.map(|ride| ride.carried);
        let constrained = plane.constrain(velocities, frame.unwrap_or_default());
        body.linear_velocity = constrained.linear.to_bevy();
        body.angular_velocity = constrained.angular.to_bevy();
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct InertiaData {
    entity: Entity,
    state: &'static BodyState,
    body: &'static mut SolverBody,
    solver_inertia: &'static mut SolverBodyInertia,
    rotation: &'static Rotation,
    mass: &'static ComputedMass,
    inertia: &'static ComputedAngularInertia,
    dominance: Option<&'static Dominance>,
}

fn constrain_inertia(joints: Res<JointGraph>, mut bodies: Query<InertiaData>) {
    for mut data in &mut bodies {
        let Some(plane) = &data.state.plane else {
            continue;
        };
        // Avian's joints divide by the inverse inertia about their own axes.
        if joints.joints_of(data.entity).next().is_some() {
            continue;
        }
        let normal = plane.lock().normal().to_bevy();
        let local_normal = data.rotation.0.inverse() * normal;
        let moment = local_normal.dot(data.inertia.tensor() * local_normal);
        if !moment.is_normal() {
            continue;
        }
        *data.solver_inertia = SolverBodyInertia::new(
            data.mass.inverse(),
            SymmetricMatrix::from_outer_product(normal / moment.sqrt()),
            data.body.flags.locked_axes(),
            data.dominance.map_or(0, |dominance| dominance.0),
            true,
        );
        data.body.flags.remove(SolverBodyFlags::GYROSCOPIC_MOTION);
    }
}
