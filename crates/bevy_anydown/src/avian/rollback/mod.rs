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
//! | a `Transform`, whose rounding can leak into `Position` | [`transforms`] ignores it unless the game moved it |

mod bounds;
mod key;
mod order;
mod saved;
mod transforms;
mod warm_start;

use avian3d::collider_tree::ColliderTreeSystems;
use avian3d::interpolation::TransformEasingSystems;
use avian3d::physics_transform::PhysicsTransformSystems;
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
            .register_required_components::<RigidBody, transforms::WrittenTransform>()
            .add_systems(PhysicsSchedule, within_step.ambiguous_with_all())
            .add_systems(
                FixedFirst,
                transforms::undo_easing
                    .after(TransformEasingSystems::Reset)
                    .before(TransformEasingSystems::UpdateStart),
            )
            .add_systems(
                FixedPostUpdate,
                (
                    (transforms::hold_poses, order::sort_joints).in_set(PhysicsSystems::First),
                    transforms::put_back_poses
                        .in_set(PhysicsSystems::Prepare)
                        .after(PhysicsTransformSystems::TransformToPosition),
                    (transforms::record, bounds::recompute).in_set(AnydownSystems::Finish),
                ),
            );
    }
}
