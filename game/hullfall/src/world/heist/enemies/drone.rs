//! Poses and draws a drone. All angles are in degrees.
//!
//! It faces its target and banks as it flies. To attack, it opens its lids and turns its rings face on. Dead, it tumbles.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{EnemyState, EnemyView};

use super::acting::Act;
use super::center_transform;
use crate::session::Session;
use crate::world::effects::Painter;
use crate::world::figure::easing;
use crate::world::models::drone::{EYE, RIGHT_RING, UPPER_LID};
use crate::world::models::{Model, child_joint};
use crate::world::sawtooth;

/// The rate at which a drone turns to face its target, per second.
const TURN_RATE: f32 = 8.0;
/// The angle by which it banks for each metre a second sideways.
const BANK_PER_SPEED: f32 = 3.0;
const MAX_BANK: f32 = 35.0;
/// The angle through which a dead one tumbles for each metre that it moves, in radians.
const TUMBLE_PER_METRE: f32 = 0.9;

pub(super) struct Drone {
    rotation: Quat,
}

impl Drone {
    pub(super) fn new(enemy: &EnemyView) -> Self {
        Self {
            rotation: enemy.rotation.to_bevy(),
        }
    }

    /// Poses and draws the drone, and returns the position of its eye.
    pub(super) fn draw(
        &mut self,
        enemy: &EnemyView,
        act: &Act,
        session: &Session,
        painter: &mut Painter,
    ) -> Vec3 {
        let mut center = center_transform(enemy);
        let velocity = enemy.velocity.to_bevy();
        if enemy.state == EnemyState::Dead {
            let angle = velocity.length().min(12.0) * TUMBLE_PER_METRE * session.dt();
            self.rotation *= Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), angle);
        } else {
            if let Some(target) = act.target {
                center.look_at(target, painter.view.transform.up());
            }
            let bank = (velocity.dot(*center.left()) * BANK_PER_SPEED).clamp(-MAX_BANK, MAX_BANK);
            center.rotate_local_z(bank.to_radians());
            center.translation += center.up() * 0.06 * (sawtooth(session.time(), 0.6) * TAU).sin();
            self.rotation = self
                .rotation
                .slerp(center.rotation, easing(TURN_RATE, session.dt()));
        }
        self.rotation = self.rotation.normalize();
        let push = act.flinch.displacement.to_bevy();
        let mut body = child_joint(
            center.with_rotation(self.rotation),
            Vec3::Z * 0.25 * act.recoil,
            [0.0, 0.0, 50.0 * push.length()],
        );
        body.translation += push * 0.5;

        let ring = |side: f32| {
            let offset =
                RIGHT_RING.with_x(RIGHT_RING.x * side) + Vec3::X * 0.14 * side * act.windup;
            child_joint(
                body,
                offset,
                [66.0 * act.windup, 0.0, 16.0 * side * (1.0 - act.windup)],
            )
        };
        let lid = |side: f32| {
            child_joint(
                body,
                UPPER_LID.with_y(UPPER_LID.y * side),
                [58.0 * act.windup * side, 0.0, 0.0],
            )
        };
        let joints = [body, ring(-1.0), ring(1.0), lid(1.0), lid(-1.0)];
        painter.models.draw_figure(Model::Drone, &joints, act.tint);
        body.transform_point(EYE * 1.4)
    }
}
