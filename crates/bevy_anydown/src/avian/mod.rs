//! Gravity for avian's bodies, and its colliders for actors to walk on.
//!
//! Add [`AvianPlugin`] after `PhysicsPlugins` and [`AnydownPlugin`](crate::AnydownPlugin). Avian's
//! own `Gravity` is set to zero, and each dynamic body feels the field, times its `GravityScale`.
//! Each [`Ground`](crate::Ground) gets colliders, and each [`Prop`](crate::Prop) a body.

mod actors;
mod collision;
mod gravity;
mod ground;
mod props;
mod shapes;
mod trace;

use avian3d::dynamics::integrator::{IntegrationSystems, pre_process_velocity_increments};
use avian3d::prelude::*;
use bevy::prelude::*;

pub use avian3d;

pub use self::collision::{AvianCollision, Colliders, Vert};
pub use self::gravity::GravityChannel;

use crate::actor::OtherCollision;
use crate::camera::Cameras;
use crate::interpolate::Platform;
use crate::world::time_passes;
use crate::{AnydownSystems, GravityWorld};

/// The entities that avian does not draw between ticks itself.
pub(crate) type NotEased = (
    Without<TranslationInterpolation>,
    Without<RotationInterpolation>,
    Without<TranslationExtrapolation>,
    Without<RotationExtrapolation>,
);

/// Joins anydown to avian, which must run in its usual schedule, `FixedPostUpdate`.
#[derive(Clone, Copy, Debug, Default)]
pub struct AvianPlugin;

impl Plugin for AvianPlugin {
    fn build(&self, app: &mut App) {
        let clock = set_tick_length
            .in_set(AnydownSystems::Gather)
            .before(crate::gather::gather);
        let before = (
            ground::build,
            props::furnish,
            ground::tile,
            ground::drive.run_if(time_passes),
            actors::fit_hulls,
            mark_platforms,
        )
            .chain()
            .after(AnydownSystems::Gather)
            .before(PhysicsSystems::First);
        let during = (
            trace::trace,
            (gravity::pull, gravity::lift_thresholds, actors::thrust)
                .chain()
                .run_if(time_passes),
        )
            .chain()
            .after(PhysicsSystems::Prepare)
            .before(PhysicsSystems::StepSimulation);
        let within = (
            actors::ignore_own_colliders
                .after(PhysicsStepSystems::NarrowPhase)
                .before(PhysicsStepSystems::Solver),
            gravity::note_forces
                .in_set(IntegrationSystems::UpdateVelocityIncrements)
                .after(ForceSystems::ApplyConstantForces)
                .before(pre_process_velocity_increments),
        );
        let after = (
            gravity::restore_thresholds,
            gravity::watch,
            actors::step,
            actors::push,
        )
            .chain()
            .run_if(time_passes)
            .in_set(AnydownSystems::Step);
        app.insert_resource(Gravity::ZERO)
            .insert_resource(OtherCollision)
            .init_resource::<actors::Pushes>()
            .register_required_components::<RigidBody, gravity::Felt>()
            .configure_sets(
                FixedPostUpdate,
                AnydownSystems::Step.after(PhysicsSystems::Last),
            )
            .add_systems(FixedPostUpdate, (clock, before, during, after))
            .add_systems(PhysicsSchedule, within.ambiguous_with_all())
            .add_systems(
                PostUpdate,
                follow_cameras.before(TransformSystems::Propagate),
            );
    }
}

/// Makes the tick as long as the step that avian is about to take.
fn set_tick_length(
    fixed: Res<Time<Fixed>>,
    physics: Res<Time<Physics>>,
    mut world: ResMut<GravityWorld>,
) {
    // While it is paused, avian steps by whatever is left on its clock: its last step once more, or a step made by hand.
    let step = if physics.is_paused() {
        physics.delta()
    } else {
        fixed.delta().mul_f64(physics.relative_speed_f64())
    };
    world.dt = step.as_secs_f64();
}

type NewGameBody = (Changed<RigidBody>, Without<ground::BodyOf>);

/// The game's own kinematic bodies are drawn between ticks, as ground is.
fn mark_platforms(bodies: Query<(Entity, &RigidBody), NewGameBody>, mut commands: Commands) {
    for (entity, _) in bodies.iter().filter(|(_, kind)| kind.is_kinematic()) {
        commands.entity(entity).try_insert(Platform);
    }
}

/// A camera collides by its own layers, or else by its actor's, and never with that actor's own colliders.
fn follow_cameras(
    mut cameras: Cameras,
    colliders: Colliders,
    layers: Query<&CollisionLayers>,
    world: Res<GravityWorld>,
) {
    let everything = colliders.at(world.time());
    cameras.follow(|camera, target| {
        let layers = layers
            .get(camera)
            .or_else(|_| layers.get(target))
            .copied()
            .unwrap_or_default();
        Box::new(everything.layers(layers).excluding(target))
    });
}
