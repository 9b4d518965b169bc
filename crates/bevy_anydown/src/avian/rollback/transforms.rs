//! Keeps the `Transform` of a body from changing its pose, unless the game has moved it.
//!
//! Before each step, avian reads a body's pose back from its `Transform`. Under a parent that
//! rounds the pose, and whether avian does it depends on change detection, which a rollback upsets.

use avian3d::prelude::*;
use avian3d::schedule::LastPhysicsTick;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

/// The `Transform` that was last written from a body's pose.
#[derive(Component, Default)]
pub(super) struct WrittenTransform {
    transform: Option<Transform>,
    /// Whether a rollback wrote it, and no tick has run since.
    is_restored: bool,
    /// The pose to put back once avian has read the `Transform`.
    held_pose: Option<(Position, Rotation)>,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct BodyData {
    kind: &'static RigidBody,
    transform: &'static Transform,
    written: &'static mut WrittenTransform,
    position: &'static mut Position,
    rotation: &'static mut Rotation,
}

/// Records the transforms at the end of a tick.
pub(super) fn record(mut bodies: Query<BodyData>) {
    for mut body in &mut bodies {
        body.written.transform = Some(*body.transform);
        body.written.is_restored = false;
    }
}

/// Records the transforms that a rollback has written, and makes its poses look as if avian's last
/// step had written them. Otherwise avian would ignore a `Transform` that the game sets next.
pub(super) fn record_restored(last_step: Res<LastPhysicsTick>, mut bodies: Query<BodyData>) {
    for mut body in bodies.iter_mut().filter(|body| !body.kind.is_static()) {
        body.written.transform = Some(*body.transform);
        body.written.is_restored = true;
        body.position.set_last_changed(last_step.0);
        body.rotation.set_last_changed(last_step.0);
    }
}

/// Writes the restored transforms again, after avian's interpolation has completed the move that it
/// began before the rollback.
pub(super) fn undo_easing(
    mut bodies: Query<(&mut Transform, &WrittenTransform), With<TranslationInterpolation>>,
) {
    for (mut transform, written) in &mut bodies {
        if let Some(restored) = written.transform.filter(|_| written.is_restored) {
            *transform = restored;
        }
    }
}

/// Notes the pose of each dynamic body whose `Transform` the game has left alone.
pub(super) fn hold_poses(mut bodies: Query<BodyData>) {
    for mut body in &mut bodies {
        if body.kind.is_dynamic() && body.written.transform == Some(*body.transform) {
            body.written.held_pose = Some((*body.position, *body.rotation));
        }
    }
}

pub(super) fn put_back_poses(mut bodies: Query<BodyData>) {
    for mut body in &mut bodies {
        if let Some((position, rotation)) = body.written.held_pose.take() {
            *body.position = position;
            *body.rotation = rotation;
        }
    }
}
