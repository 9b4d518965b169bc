//! The blades that float round the Warden. They triple its size, and their formation shows its next attack.
//!
//! They are only for show, and no shot hits them. Positions are in the Warden's frame, in metres.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{ChamberGravity, EnemyState, EnemyView, Telegraph};

use super::acting::Act;
use crate::session::Session;
use crate::world::effects::Painter;
use crate::world::figure::easing;
use crate::world::models::Model;
use crate::world::sawtooth;

const BLADE_COUNT: usize = 13;
/// The centre of the fan that the blades make at rest.
const HUB: Vec3 = Vec3::new(0.0, 4.9, 1.6);
/// The distance from the hub to a blade's root.
const HUB_RADIUS: f32 = 2.2;
/// The angle from the top of the fan to each end, in radians.
const FAN_HALF_ANGLE: f32 = 1.95;
/// The lengths of the blades, which alternate.
const LENGTHS: [f32; 2] = [5.6, 3.9];
/// The rate at which the middle blade moves to its place, per second. The outer ones are slower.
const FOLLOW_RATE: f32 = 7.0;

/// The pose of each blade. There are none before the first frame.
#[derive(Default)]
pub(super) struct Halo(Vec<Transform>);

/// What the formation depends on, in the Warden's frame.
struct Formation {
    attack: Option<Telegraph>,
    target: Vec3,
    /// The direction of the gravity that a heave brings.
    new_down: Vec3,
    time: f64,
}

/// Returns the pose of a blade at `root` that points along `direction`, with its flat side toward `face`.
fn blade(root: Vec3, direction: Vec3, face: Vec3) -> Transform {
    Transform::from_translation(root).aligned_by(Dir3::Y, direction, Dir3::Z, face)
}

impl Formation {
    /// Returns the pose of the blade at `place`, from −1 on the left to 1 on the right.
    fn pose(&self, place: f32, length: f32) -> Transform {
        let sway = (sawtooth(self.time, 0.22) * TAU + place.abs() * 4.0).sin();
        let (sin, cos) = (place * FAN_HALF_ANGLE).sin_cos();
        let outward = Vec3::new(sin, cos, 0.0);
        let around = |turns: f32| {
            let angle = place * PI * (1.0 - 1.0 / BLADE_COUNT as f32) + turns * TAU;
            Quat::from_rotation_y(angle) * Vec3::Z
        };
        match self.attack {
            None => blade(
                HUB + outward * (HUB_RADIUS + 0.2 * sway),
                outward - Vec3::Z * 0.25 * place.abs(),
                Vec3::Z,
            ),
            // Every blade leans toward the target, like a claw.
            Some(Telegraph::Attack) => {
                let root = HUB + outward * HUB_RADIUS * 1.9 + Vec3::Z;
                let aim = (self.target - root).normalize_or(Vec3::NEG_Z);
                blade(root, aim + outward * 0.55, outward)
            }
            // They stand in a ring overhead, and point at the new floor.
            Some(Telegraph::Heave) => {
                let center = Vec3::Y * 8.0 + around(sawtooth(self.time, 0.08)) * 5.0;
                blade(center - self.new_down * length * 0.5, self.new_down, center)
            }
            // They whirl round the well, and point into it.
            Some(Telegraph::Well) => {
                let spoke = around(sawtooth(self.time, 0.3));
                let root = Vec3::Y * 8.5 + spoke * 7.5;
                blade(
                    root,
                    Vec3::Y * 5.5 - root + spoke.cross(Vec3::Y) * 3.0,
                    Vec3::Y,
                )
            }
            // They fold into two raised wings.
            Some(Telegraph::Slam) => {
                let wing = Vec3::new(
                    place.signum() * (0.35 + place.abs()),
                    1.5 - place.abs(),
                    0.7,
                );
                blade(HUB + wing.normalize() * 1.2, wing, Vec3::Z)
            }
        }
    }
}

impl Halo {
    pub(super) fn draw(
        &mut self,
        warden: &EnemyView,
        act: &Act,
        session: &Session,
        painter: &mut Painter,
    ) {
        let frame = Transform::from_translation(warden.position.to_bevy())
            .with_rotation(warden.rotation.to_bevy());
        let to_local = frame.rotation.inverse();
        let new_down = session
            .raid()
            .and_then(|raid| match raid.heist.status.mechanisms.gravity {
                ChamberGravity::Heave(direction) => {
                    Some(raid.layout.chamber.pose.rotation * direction.vector())
                }
                _ => None,
            });
        let formation = Formation {
            attack: (act.windup > 0.4).then_some(act.attack),
            target: to_local * (act.target.unwrap_or(frame.translation) - frame.translation),
            new_down: new_down.map_or(Vec3::Y, |down| to_local * down.to_bevy()),
            time: session.time(),
        };
        for index in 0..BLADE_COUNT {
            let place = index as f32 / (BLADE_COUNT - 1) as f32 * 2.0 - 1.0;
            let length = LENGTHS[index % LENGTHS.len()];
            let target = if warden.state == EnemyState::Dead {
                let outward = Quat::from_rotation_y(place * 2.9) * Vec3::Z;
                blade(
                    outward * 3.0 + Vec3::Y * 0.2,
                    outward + outward.cross(Vec3::Y) * (index as f32).sin(),
                    Vec3::Y,
                )
            } else {
                formation.pose(place, length)
            };
            if self.0.len() == index {
                self.0.push(target);
            }
            let pose = &mut self.0[index];
            let fraction = easing(FOLLOW_RATE / (1.0 + place.abs() * 0.7), session.dt());
            pose.translation = pose.translation.lerp(target.translation, fraction);
            pose.rotation = pose.rotation.slerp(target.rotation, fraction).normalize();
            let mut tint = act.tint;
            tint.flash = 0.0;
            tint.charge *= 0.4;
            painter.models.draw_tinted(
                Model::Blade,
                frame * pose.with_scale(Vec3::splat(length)),
                tint,
            );
        }
    }
}
