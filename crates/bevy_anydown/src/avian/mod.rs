//! The integration with the avian physics engine: gravity for its bodies, and its colliders for
//! actors to walk on.
//!
//! Add [`AvianPlugin`] after `PhysicsPlugins` and [`AnydownPlugin`](crate::AnydownPlugin). It sets
//! avian's own `Gravity` to zero, and accelerates each dynamic body by the field, times its
//! `GravityScale`. Each [`Ground`](crate::Ground) gets colliders, and each [`Prop`](crate::Prop)
//! gets a rigid body.

mod carry;
mod collision;
mod contacts;
mod exact_shape;
mod gravity;
mod ground;
mod hover;
mod plane;
mod props;
mod proxy;
mod push;
mod ragdoll;
mod rollback;
mod shapes;
mod sleep;
mod water;

use avian3d::dynamics::integrator::{IntegrationSystems, pre_process_velocity_increments};
use avian3d::prelude::*;
use bevy::prelude::*;

pub use avian3d;

pub(crate) use self::carry::carry_bodies;
pub use self::collision::{AvianCollision, Colliders, SurfaceGroups, SurfaceMaterial, Vert};
pub use self::gravity::{FixedGravity, GravityChannel};
pub use self::plane::LockedPlane;
pub use self::proxy::ActorBody;
pub use self::rollback::RollbackPlugin;
pub(crate) use self::rollback::SavedPhysics;

use crate::actor::{MoveActors, step};
use crate::interpolate::Platform;
use crate::world::{ExternalPhysics, is_time_passing};
use crate::{AnydownSystems, GravityWorld};

/// A query filter for the entities whose transforms avian neither interpolates nor extrapolates.
pub(crate) type NotInterpolatedByAvian = (
    Without<TranslationInterpolation>,
    Without<RotationInterpolation>,
    Without<TranslationExtrapolation>,
    Without<RotationExtrapolation>,
);

/// Connects anydown to avian, which must run in its default schedule, `FixedPostUpdate`.
#[derive(Clone, Copy, Debug, Default)]
pub struct AvianPlugin;

impl Plugin for AvianPlugin {
    fn build(&self, app: &mut App) {
        let update_clock = (set_tick_length, sync_clock)
            .in_set(AnydownSystems::Gather)
            .before(crate::level_frame::follow_scripts);
        let sync_bodies = (
            ground::sync_bodies,
            props::sync_bodies,
            proxy::sync_bodies,
            ground::update_tiles,
            ground::move_bodies.run_if(is_time_passing),
            mark_platforms,
        )
            .chain()
            .after(AnydownSystems::Gather)
            .before(PhysicsSystems::First);
        let before_step = (
            (
                exact_shape::update_exact_shapes,
                water::forget_changed_volumes,
            ),
            (
                push::exchange_momentum,
                step::begin_crowd,
                hover::apply_thrust,
                proxy::move_kinematic_bodies,
                gravity::apply_gravity,
                sleep::raise_thresholds,
            )
                .chain()
                .run_if(is_time_passing),
        )
            .chain()
            .after(PhysicsSystems::Prepare)
            .before(PhysicsSystems::StepSimulation);
        let within_step = (
            contacts::remove_needless_pairs.in_set(BroadPhaseSystems::Last),
            contacts::modify_contacts
                .in_set(contacts::ContactSystems)
                .after(PhysicsStepSystems::NarrowPhase)
                .before(PhysicsStepSystems::Solver),
            sleep::detect_external_forces
                .in_set(IntegrationSystems::UpdateVelocityIncrements)
                .after(ForceSystems::ApplyConstantForces)
                .before(pre_process_velocity_increments),
            carry::finish_rides
                .after(PhysicsStepSystems::Solver)
                .before(PhysicsStepSystems::Sleeping),
        );
        let after_step = (
            sleep::restore_thresholds,
            sleep::update_sleep,
            advance_clock,
        )
            .chain()
            .run_if(is_time_passing)
            .in_set(AnydownSystems::Step)
            .before(MoveActors);
        let follow_hulls = hover::follow_hulls
            .run_if(is_time_passing)
            .in_set(MoveActors);
        app.insert_resource(Gravity::ZERO)
            .add_plugins((plane::plugin, ragdoll::plugin))
            .init_resource::<ExternalPhysics>()
            .register_required_components::<RigidBody, gravity::BodyState>()
            .configure_sets(
                FixedPostUpdate,
                AnydownSystems::Step.after(PhysicsSystems::Last),
            )
            .add_systems(
                FixedPostUpdate,
                (
                    update_clock,
                    sync_bodies,
                    before_step,
                    after_step,
                    follow_hulls,
                ),
            )
            .add_systems(PhysicsSchedule, within_step.ambiguous_with_all());
    }
}

/// Makes the tick as long as the step that avian is about to take.
fn set_tick_length(
    fixed_time: Res<Time<Fixed>>,
    physics_time: Res<Time<Physics>>,
    mut world: ResMut<GravityWorld>,
) {
    // While paused, avian steps by whatever is left on its clock: its last step once more, or a
    // manual step.
    let step = if physics_time.is_paused() {
        physics_time.delta()
    } else {
        fixed_time
            .delta()
            .mul_f64(physics_time.relative_speed_f64())
    };
    world.dt = step.as_secs_f64();
}

/// Notes that avian's state is that of the start of the tick.
fn sync_clock(world: Res<GravityWorld>, mut engine: ResMut<ExternalPhysics>) {
    engine.time = world.time;
}

/// Notes that avian has stepped to the end of the tick.
fn advance_clock(world: Res<GravityWorld>, mut engine: ResMut<ExternalPhysics>) {
    engine.time = world.time + world.dt;
}

type ChangedGameBody = (Changed<RigidBody>, Without<rollback::Generated>);

/// Marks the game's own kinematic bodies, so that they are interpolated as ground is.
fn mark_platforms(bodies: Query<(Entity, &RigidBody), ChangedGameBody>, mut commands: Commands) {
    for (entity, kind) in &bodies {
        if kind.is_kinematic() {
            commands.entity(entity).try_insert(Platform);
        }
    }
}
