//! Moves the scene's loose bodies to their interpolated poses.

use bevy::prelude::*;
use bevy_anydown::{LooseBody, ToBevy};

use crate::base::FramePhase;
use crate::session::Session;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, update_poses.in_set(FramePhase::DrawWorld));
}

fn update_poses(session: Res<Session>, mut bodies: Query<(&LooseBody, &mut Transform)>) {
    for (&LooseBody(index), mut transform) in &mut bodies {
        if let Some(pose) = session.body_pose(index) {
            transform.set_if_neq(pose.to_bevy());
        }
    }
}
