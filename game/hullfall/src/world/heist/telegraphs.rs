//! Draws the telegraph that warns of an enemy's attack.

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{EnemyKind, EnemyView, Telegraph};
use hullfall_sim::tuning::{SHOCKWAVE_RADIUS, enemy_stats};

use crate::base::palette;
use crate::world::glow::{Glow, hdr};
use crate::world::sawtooth;

/// The fraction of a telegraph after which its line of fire flickers.
const FLICKER_START: f32 = 0.7;
/// The frequency of that flicker, in hertz.
const FLICKER_FREQUENCY: f64 = 14.0;

/// Draws a glow and a closing ring at the enemy's head, and marks where the attack on `target` will land.
///
/// `progress` runs from 0 as the telegraph starts to 1 as the attack is made.
pub(super) fn draw(
    enemy: &EnemyView,
    telegraph: Telegraph,
    progress: f32,
    target: Option<Vec3>,
    time: f64,
    glow: &mut Glow,
) {
    let head = enemy.capsule_axis().end.to_bevy();
    let up = enemy.rotation.to_bevy() * Vec3::Y;
    let radius = enemy_stats(enemy.kind).hit_radius;
    let color = if telegraph == Telegraph::Attack {
        palette::DANGER
    } else {
        palette::VIOLET
    };
    glow.spot(
        head,
        radius * (0.3 + progress * 0.7),
        hdr(color, 4.0, 0.3 + progress * 0.5),
    );
    glow.ring(
        head,
        up,
        radius * (2.6 - 1.8 * progress),
        0.05,
        hdr(color, 3.0, progress + 0.2),
    );
    let Some(target) = target else {
        return;
    };
    match (enemy.kind, telegraph) {
        (EnemyKind::Crawler, _) | (_, Telegraph::Heave) => {}
        (_, Telegraph::Well) => {
            glow.wire_sphere(
                head + up * 2.0,
                up,
                SHOCKWAVE_RADIUS,
                0.04,
                hdr(color, 2.0, progress * 0.6),
            );
        }
        (_, Telegraph::Slam) => {
            let ring_radius = SHOCKWAVE_RADIUS * (1.0 - 0.7 * progress);
            glow.beam(head, target, 0.5 * progress, hdr(color, 2.0, 0.3));
            glow.ring(
                target - up * 0.7,
                up,
                ring_radius,
                0.15,
                hdr(color, 3.0, 0.9),
            );
        }
        (kind, Telegraph::Attack) => {
            let is_bright = progress > FLICKER_START && sawtooth(time, FLICKER_FREQUENCY) > 0.5;
            let opacity = if is_bright { 1.0 } else { 0.55 };
            let width = if kind == EnemyKind::Heavy { 0.09 } else { 0.03 };
            glow.streak(head, target, width, hdr(color, 3.0, opacity));
        }
    }
}
