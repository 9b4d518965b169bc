//! Gravity for avian's bodies, and its colliders for actors to walk on.
//!
//! Add [`AvianPlugin`] after `PhysicsPlugins` and [`AnydownPlugin`](crate::AnydownPlugin). Avian's
//! own `Gravity` is set to zero, and each dynamic body feels the field, times its `GravityScale`.
//! Each [`Ground`](crate::Ground) gets colliders, and each [`Prop`](crate::Prop) a body.

mod actors;
mod collision;
mod gravity;
mod ground;
mod shapes;

use avian3d::prelude::*;
use bevy::prelude::*;

pub use avian3d;

pub use self::collision::{AvianCollision, Colliders, Vert};
pub use self::gravity::GravityChannel;

use crate::AnydownSystems;
use crate::actor::OtherCollision;
use crate::camera::Cameras;

/// Joins anydown to avian, which must run in its usual schedule, `FixedPostUpdate`.
#[derive(Clone, Copy, Debug, Default)]
pub struct AvianPlugin;

impl Plugin for AvianPlugin {
    fn build(&self, app: &mut App) {
        let before = (ground::build, ground::furnish, ground::drive, actors::fit_hulls)
            .chain()
            .after(AnydownSystems::Gather)
            .before(PhysicsSystems::First);
        let during = (collision::trace, gravity::pull, actors::thrust)
            .chain()
            .after(PhysicsSystems::Prepare)
            .before(PhysicsSystems::StepSimulation);
        let after = (gravity::watch, actors::step, actors::push).chain().in_set(AnydownSystems::Step);
        let follow = |mut cameras: Cameras, colliders: Colliders, world: Res<crate::GravityWorld>| {
            cameras.follow(Some(&colliders.at(world.time())))
        };
        app.insert_resource(Gravity::ZERO)
            .insert_resource(OtherCollision)
            .init_resource::<actors::Pushes>()
            .register_required_components::<RigidBody, gravity::Felt>()
            .configure_sets(FixedPostUpdate, AnydownSystems::Step.after(PhysicsSystems::Last))
            .add_systems(FixedPostUpdate, (before, during, after))
            .add_systems(PostUpdate, follow.before(TransformSystems::Propagate));
    }
}
