//! Moves the scene's loose bodies to their interpolated poses, and shows them come and go.

use bevy::prelude::*;
use bevy_anydown::{LooseBody, ToBevy};

use super::effects::{Painter, sparkle};
use super::{black_holes, visibility_of};
use crate::base::{FramePhase, palette};
use crate::session::Session;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, update_poses.in_set(FramePhase::DrawWorld));
}

fn update_poses(
    session: Res<Session>,
    mut painter: Painter,
    mut bodies: Query<(&LooseBody, &mut Transform, &mut Visibility)>,
) {
    for (&LooseBody(index), mut transform, mut visibility) in &mut bodies {
        let pose = session.body_pose(index);
        if let Some(pose) = pose {
            let scale = black_holes::shrinkage(&session, pose.position);
            transform.set_if_neq(pose.to_bevy().with_scale(Vec3::splat(scale)));
        }
        if visibility.set_if_neq(visibility_of(pose.is_some())) {
            sparkle(transform.translation, palette::VIOLET, &mut painter);
        }
    }
}
