//! Draws the light and the lines that warn of an enemy's attack.

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{EnemyKind, EnemyView, Telegraph};
use hullfall_sim::tuning::{SHOCKWAVE_RADIUS, enemy_stats};

use super::acting::Act;
use super::color_of;
use crate::session::Session;
use crate::world::effects::{Burst, Look, Painter, Shape, Spread, Sprite};
use crate::world::glow::hdr;
use crate::world::sawtooth;

/// The fraction of a telegraph after which its line of fire flares.
const FLARE_START: f32 = 0.7;
/// The frequency at which it then flickers, in hertz.
const FLICKER_FREQUENCY: f64 = 14.0;
/// The number of sparks a second that are drawn into a muzzle.
const GATHER_RATE: f32 = 45.0;
/// The time that each takes to arrive, in seconds.
const GATHER_TIME: f32 = 0.3;
/// The distance before its target at which a line of fire ends, so that it does not cross the view, in metres.
const LINE_CLEARANCE: f32 = 1.0;

/// Draws light that gathers at `muzzle`, and marks where the attack will land.
pub(super) fn draw(
    enemy: &EnemyView,
    act: &Act,
    muzzle: Vec3,
    session: &Session,
    painter: &mut Painter,
) {
    let Some(telegraph) = enemy.telegraph else {
        return;
    };
    let progress = act.progress;
    let up = enemy.rotation.to_bevy() * Vec3::Y;
    let radius = enemy_stats(enemy.kind).hit_radius;
    let color = color_of(enemy.kind);
    let star = Sprite::new(Shape::Star, hdr(color, 5.0, 0.4 + 0.6 * progress));
    painter
        .sprites
        .billboard(star, muzzle, radius * (0.25 + 0.75 * progress * progress));
    let count = painter.due(GATHER_RATE);
    if count > 0 {
        let reach = radius * 1.7;
        let mut sparks = Burst::single(
            Look::Rush,
            hdr(color, 4.0, 1.0),
            0.025 * radius,
            GATHER_TIME,
        );
        sparks.count = count;
        sparks.speed = reach / GATHER_TIME..=reach / GATHER_TIME;
        let origin = painter.origin(muzzle).moving(enemy.velocity.to_bevy());
        painter.emit(&origin, sparks.toward(Spread::Inward).within(reach));
    }
    let Some(target) = act.target else {
        return;
    };
    match (enemy.kind, telegraph) {
        // The chamber draws the gravity that a heave or a well is about to bring.
        (EnemyKind::Crawler, _) | (_, Telegraph::Heave | Telegraph::Well) => {}
        (_, Telegraph::Slam) => {
            let path = Sprite::new(Shape::Beam, hdr(color, 2.0, 0.3));
            let mark = target - up * 0.7;
            painter.sprites.streak(path, mark, muzzle, 0.4 * progress);
            let wave = Sprite::new(Shape::Wave, hdr(color, 3.0, 1.0));
            painter
                .sprites
                .flat(wave, mark, up, SHOCKWAVE_RADIUS * (1.0 - 0.7 * progress));
        }
        (kind, Telegraph::Attack) => {
            let is_lit = painter.is_calm() || sawtooth(session.time(), FLICKER_FREQUENCY) > 0.5;
            let flare = if progress > FLARE_START && is_lit {
                2.0
            } else {
                1.0
            };
            let width = if kind == EnemyKind::Heavy {
                0.03
            } else {
                0.014
            };
            let line = Sprite::new(Shape::Beam, hdr(color, 2.0 * flare, 0.5 * flare));
            painter.sprites.streak(
                line,
                target.move_towards(muzzle, LINE_CLEARANCE),
                muzzle,
                width * flare,
            );
        }
    }
}
