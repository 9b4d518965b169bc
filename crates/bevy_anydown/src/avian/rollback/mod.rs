//! Makes avian's step a function of the saved state alone, so that a rollback is exact.
//!
//! Avian's result also depends on its history, through caches that cannot be saved. Each is either
//! derived anew in every step, or replaced by one that can be saved:
//!
//! | avian keeps | in every step |
//! | --- | --- |
//! | enlarged bounding boxes, which decide the pairs | [`bounds`] computes them from poses and velocities |
//! | which collider of a pair is the first | [`order`] sorts the two by [`key`] |
//! | the order of contact constraints and of joints | [`order`] sorts them |
//! | the impulses for warm starting | [`warm_start`] keeps its own, which are saved |
//! | islands, which decide when bodies sleep | nothing sleeps |
//! | a `Transform`, whose rounding can leak into `Position` | [`keep_physics_poses`] ignores it unless the game moved it |

mod bounds;
mod key;
mod order;
mod saved;
mod warm_start;

use avian3d::collider_tree::ColliderTreeSystems;
use avian3d::prelude::*;
use bevy::prelude::*;

pub(crate) use self::key::{Generated, Role};
pub(crate) use self::saved::SavedPhysics;
use super::contacts::ContactSystems;
use crate::AnydownSystems;

/// Makes a simulation with avian continue to the same bits after a [`Snapshot`](crate::Snapshot) is
/// restored. While it is added, no body sleeps.
///
/// Add it after [`AvianPlugin`](super::AvianPlugin).
#[derive(Clone, Copy, Debug, Default)]
pub struct RollbackPlugin;

impl Plugin for RollbackPlugin {
    fn build(&self, app: &mut App) {
        let within_step = (
            (bounds::recompute, bounds::find_all_pairs)
                .chain()
                .after(ColliderTreeSystems::UpdateAabbs)
                .before(BroadPhaseSystems::CollectCollisions),
            order::orient_new_pairs
                .after(PhysicsStepSystems::BroadPhase)
                .before(PhysicsStepSystems::NarrowPhase),
            (order::sort_contacts, warm_start::load)
                .after(PhysicsStepSystems::NarrowPhase)
                .before(ContactSystems),
            warm_start::store.in_set(PhysicsStepSystems::Last),
        );
        app.insert_resource(TimeToSleep(f32::INFINITY))
            .init_resource::<warm_start::Impulses>()
            .register_required_components::<RigidBody, WrittenTransform>()
            .add_systems(PhysicsSchedule, within_step.ambiguous_with_all())
            .add_systems(
                FixedPostUpdate,
                (
                    (keep_physics_poses, order::sort_joints).in_set(PhysicsSystems::First),
                    (record_transforms, bounds::recompute).in_set(AnydownSystems::Finish),
                ),
            );
    }
}

/// The `Transform` that avian last wrote for a body.
#[derive(Component, Default)]
struct WrittenTransform(Option<Transform>);

fn record_transforms(mut bodies: Query<(&Transform, &mut WrittenTransform)>) {
    for (&transform, mut written) in &mut bodies {
        written.0 = Some(transform);
    }
}

type BodyPose = (&'static mut Position, &'static mut Rotation);

/// Stops avian from reading a dynamic body's pose back from a `Transform` that the game has not
/// changed. Avian skips a pose that is marked as changed.
fn keep_physics_poses(mut bodies: Query<(&RigidBody, &Transform, &WrittenTransform, BodyPose)>) {
    for (kind, transform, written, (mut position, mut rotation)) in &mut bodies {
        if kind.is_dynamic() && written.0.as_ref() == Some(transform) {
            position.set_changed();
            rotation.set_changed();
        }
    }
}
