//! Motes that drift the way that gravity pulls, so that a sandbox shows its field.

use anydown::field::Batch;
use anydown::glam::Vec3;
use anydown::space::Aabb;
use bevy::prelude::{App, IntoScheduleConfigs, Local, Res, ResMut, Update};
use bevy_anydown::{ToBevy, to_anydown};

use crate::glow::{Glow, bright};
use crate::session::Session;
use crate::view::View;
use crate::{Phase, palette};

const MOTES: u32 = 700;
/// Metres from the eye to the side of the box that they keep to.
const REACH: f32 = 18.0;
/// Seconds that one lasts.
const LIFE: f32 = 5.0;
/// Its speed is this many seconds of the pull.
const SINKING: f32 = 0.13;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, drift.in_set(Phase::Draw));
}

#[derive(Default)]
struct Motes {
    positions: Vec<Vec3>,
    /// From 0 to 1.
    ages: Vec<f32>,
    born: u32,
}

fn drift(session: Res<Session>, view: Res<View>, mut motes: Local<Motes>, mut glow: ResMut<Glow>) {
    if session.purpose().is_some() {
        return;
    }
    let (
        eye,
        Motes {
            positions,
            ages,
            born,
        },
    ) = (to_anydown(view.eye.translation), &mut *motes);
    let room = Aabb::new(eye - REACH, eye + REACH);
    if positions.is_empty() {
        (*positions, *ages) = (0..MOTES)
            .map(|index| (room.spread(index), index as f32 / MOTES as f32))
            .unzip();
    }
    let gravity = Batch::at(session.time()).gravity(&session.level().field, positions);
    for ((position, age), gravity) in positions.iter_mut().zip(ages).zip(gravity) {
        let velocity = (gravity * SINKING).clamp_length_max(6.0);
        *position =
            room.min + (*position + velocity * session.dt - room.min).rem_euclid(room.size());
        *age += session.dt / LIFE;
        if *age >= 1.0 {
            *born = born.wrapping_add(1);
            (*position, *age) = (room.spread(*born), age.fract());
        }
        let distance = position.distance(eye);
        let opacity = (*age * (1.0 - *age) * 6.0).min(1.0)
            * (1.0 - distance / REACH).min((distance - 1.5) * 0.3);
        if opacity > 0.0 {
            let tail = *position - velocity * 0.22 - Vec3::splat(0.02);
            glow.streak(
                position.to_bevy(),
                tail.to_bevy(),
                0.014,
                bright(palette::PAPER, 1.2, opacity * 0.75),
            );
        }
    }
}
