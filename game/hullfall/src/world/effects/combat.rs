//! The effects of shots, hits, explosions and deaths.

use anydown::collision::Hit;
use bevy::prelude::*;
use bevy_anydown::ToBevy;

use super::burst::raycast;
use super::movement::{RUBBLE, crater};
use super::{Burst, Look, Origin, Painter, Spread};
use crate::base::palette;
use crate::world::glow::hdr;

const SMOKE: LinearRgba = LinearRgba::new(0.06, 0.055, 0.06, 0.8);
const PALE_SMOKE: LinearRgba = LinearRgba::new(0.42, 0.42, 0.44, 0.45);
/// The colour of the sparks from struck metal.
const HOT_METAL: Color = Color::srgb(1.0, 0.72, 0.36);
/// The distance within which an explosion causes the strongest screen shake, as a multiple of its radius.
const FULL_TRAUMA_RADII: f32 = 1.5;

/// Shows the flash at a muzzle that points along `direction`. `size` is the flash's radius, in metres.
pub(crate) fn muzzle_flash(
    muzzle: &Origin,
    direction: Vec3,
    color: Color,
    size: f32,
    painter: &mut Painter,
) {
    let forward = Spread::Cone(direction, 0.3);
    for burst in [
        Burst::single(Look::Star, hdr(color, 5.0, 1.0), size, 0.09),
        Burst::spray(Look::Spark, hdr(color, 5.0, 1.0), 4, 16.0, size * 0.04, 0.3).toward(forward),
        Burst::spray(Look::Smoke, PALE_SMOKE, 1, 3.0, size * 0.8, 0.6).toward(forward),
    ] {
        painter.emit(muzzle, burst);
    }
    painter.light(&muzzle.offset(direction * 0.6), color, 2.4e5 * size, 0.08);
}

/// Shows a shot striking the level.
pub(crate) fn ricochet(hit: &Hit, color: Color, painter: &mut Painter) {
    let normal = hit.normal.to_bevy();
    let origin = Origin::on_surface(hit, &painter.session);
    let away = Spread::Cone(normal, 1.1);
    for burst in [
        Burst::single(Look::Crater(normal), hdr(color, 5.0, 1.0), 0.22, 3.0),
        Burst::single(Look::Star, hdr(color, 4.0, 1.0), 0.45, 0.09),
        Burst::spray(Look::Spark, hdr(HOT_METAL, 6.0, 1.0), 7, 9.0, 0.018, 0.9).toward(away),
        Burst::spray(Look::Debris, RUBBLE, 1, 4.0, 0.05, 1.4).toward(away),
        Burst::spray(Look::Dust, PALE_SMOKE, 2, 2.5, 0.45, 0.8).toward(away),
    ] {
        painter.emit(&origin, burst);
    }
}

/// Shows a blow on armour of this `color`, which throws sparks back along `toward_attacker`.
pub(crate) fn wound(origin: &Origin, toward_attacker: Vec3, color: Color, painter: &mut Painter) {
    let back = Spread::Cone(toward_attacker, 1.5);
    for burst in [
        Burst::single(Look::Star, hdr(HOT_METAL, 5.0, 1.0), 0.65, 0.09),
        Burst::spray(Look::Spark, hdr(HOT_METAL, 6.0, 1.0), 12, 11.0, 0.022, 0.9).toward(back),
        Burst::spray(Look::Debris, color.into(), 2, 5.0, 0.07, 1.6).toward(back),
    ] {
        painter.emit(origin, burst);
    }
}

/// Shows the sweep of a melee blow along `direction`.
pub(crate) fn strike(fist: &Origin, direction: Vec3, painter: &mut Painter) {
    let color = hdr(palette::PAPER, 2.5, 0.9);
    painter.emit(fist, Burst::single(Look::Wave(direction), color, 1.0, 0.22));
    let streaks = Burst::spray(Look::Rush, color, 9, 9.0, 0.025, 0.2);
    painter.emit(
        fist,
        streaks.toward(Spread::Cone(direction, 0.3)).within(0.45),
    );
}

/// Shows an explosion that reaches `radius` metres.
pub(crate) fn explosion(center: Vec3, radius: f32, color: Color, painter: &mut Painter) {
    let origin = painter.origin(center);
    let up = (-origin.gravity).normalize_or(*painter.view.transform.up());
    for burst in [
        Burst::spray(Look::Smoke, SMOKE, 12, radius * 1.5, radius * 0.45, 2.6)
            .within(radius * 0.25),
        Burst::spray(
            Look::Fire,
            hdr(color, 7.0, 1.0),
            16,
            radius * 2.8,
            radius * 0.46,
            0.85,
        )
        .within(radius * 0.12),
        Burst::single(Look::Star, hdr(color, 6.0, 1.0), radius * 0.95, 0.13),
        Burst::single(Look::Wave(up), hdr(color, 3.0, 0.9), radius * 1.1, 0.4),
        Burst::spray(
            Look::Spark,
            hdr(color, 7.0, 1.0),
            60,
            radius * 4.5,
            0.04,
            1.6,
        ),
        Burst::spray(
            Look::Ember,
            hdr(color, 6.0, 1.0),
            20,
            radius * 2.0,
            0.09,
            2.6,
        ),
        Burst::spray(Look::Debris, RUBBLE, 14, radius * 2.0, 0.16, 3.0),
    ] {
        painter.emit(&origin, burst);
    }
    if let Some(hit) = raycast(center + up * 0.3, -up, radius * 0.45, &painter.session) {
        crater(&hit, radius * 0.6, color, painter);
    }
    painter.light(&origin.offset(up), color, 1.6e5 * radius * radius, 0.45);
    painter.shake(center, radius * FULL_TRAUMA_RADII, 1.0);
}

/// Shows a machine of this `radius` bursting, and shedding armour of this `color`.
pub(crate) fn wreck(origin: &Origin, radius: f32, color: Color, painter: &mut Painter) {
    for burst in [
        Burst::spray(Look::Smoke, SMOKE, 5, 3.0, radius * 1.2, 1.8).within(radius * 0.4),
        Burst::spray(
            Look::Fire,
            hdr(palette::AMBER, 7.0, 1.0),
            6,
            radius * 7.0,
            radius,
            0.55,
        ),
        Burst::single(Look::Star, hdr(color, 5.0, 1.0), radius * 2.6, 0.13),
        Burst::spray(Look::Spark, hdr(HOT_METAL, 7.0, 1.0), 36, 14.0, 0.028, 1.5),
        Burst::spray(Look::Debris, color.into(), 9, 8.0, radius * 0.19, 3.0).within(radius * 0.5),
        Burst::spray(Look::Debris, RUBBLE, 6, 7.0, radius * 0.15, 3.0).within(radius * 0.5),
    ] {
        painter.emit(origin, burst);
    }
    painter.light(origin, palette::AMBER, 5e5 * radius, 0.3);
}

/// Lets something that is burning at `position` trail `rate` puffs of smoke a second, and a few sparks.
pub(crate) fn smoulder(
    position: Vec3,
    velocity: Vec3,
    size: f32,
    rate: f32,
    painter: &mut Painter,
) {
    let count = painter.due(rate);
    if count > 0 {
        let origin = painter.origin(position).moving(velocity);
        painter.emit(
            &origin,
            Burst::spray(Look::Smoke, SMOKE, count, 1.0, size, 1.6),
        );
        painter.emit(
            &origin,
            Burst::spray(
                Look::Spark,
                hdr(HOT_METAL, 5.0, 1.0),
                count,
                4.0,
                0.016,
                0.8,
            ),
        );
    }
}

/// Lays a trail of pale smoke over the `travel` that a projectile has just made to `position`.
pub(crate) fn exhaust(position: Vec3, travel: Vec3, size: f32, painter: &mut Painter) {
    let count = painter
        .particles
        .round_randomly(travel.length() / size * 0.8);
    if count == 0 {
        return;
    }
    let origin = painter.origin(position);
    for index in 0..count {
        let puff = origin.offset(-travel * index as f32 / count as f32);
        painter.emit(
            &puff,
            Burst::spray(Look::Smoke, PALE_SMOKE, 1, 0.8, size, 0.9),
        );
    }
}
