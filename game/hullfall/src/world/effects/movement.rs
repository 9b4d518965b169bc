//! The effects of jumps, landings and shifts.

use anydown::collision::Hit;
use anydown::motion::{Character, Stance};
use bevy::prelude::*;
use bevy_anydown::ToBevy;

use super::burst::raycast;
use super::motion::Moments;
use super::{Burst, Look, Origin, Painter, Spread};
use crate::base::palette;
use crate::world::figure::ramp;
use crate::world::glow::hdr;

const DUST: LinearRgba = LinearRgba::new(0.5, 0.46, 0.42, 0.7);
pub(super) const RUBBLE: LinearRgba = LinearRgba::rgb(0.13, 0.125, 0.135);
/// The slowest landing that raises dust, in metres a second.
const MIN_DUST_SPEED: f32 = 4.0;
/// The slowest landing that breaks the ground, in metres a second.
const MIN_CRATER_SPEED: f32 = 14.0;
/// The speed of the most violent landing, in metres a second.
const FULL_CRATER_SPEED: f32 = 50.0;
/// The distance from a character's centre within which the surface that it hit is looked for, in metres.
const IMPACT_REACH: f32 = 3.5;
/// The most that the ground under a crater's rim may be out of its plane, in metres.
const CRATER_FLATNESS: f32 = 0.25;
/// The degrees by which a shift widens the view for a moment.
const SHIFT_ZOOM: f32 = 11.0;
/// The degrees by which the most violent landing narrows it.
const LANDING_ZOOM: f32 = -9.0;

/// A character whose movement has effects.
pub(crate) struct Mover<'a> {
    pub(crate) character: &'a Character,
    /// The colour of the character's gravity.
    pub(crate) color: Color,
    /// The size of the effects, as a multiple of a player's.
    pub(crate) scale: f32,
    /// Whether the camera follows this character.
    pub(crate) is_viewer: bool,
}

impl Mover<'_> {
    fn up(&self) -> Vec3 {
        self.character.up.to_bevy()
    }

    fn center(&self) -> Vec3 {
        self.character.position.to_bevy() + self.up() * 0.9 * self.scale
    }

    fn surface_toward(&self, direction: Vec3, painter: &Painter) -> Option<Hit> {
        raycast(
            self.center(),
            direction,
            IMPACT_REACH * self.scale,
            &painter.session,
        )
    }

    /// Starts the effects of whatever the character did in this frame.
    pub(crate) fn show(&self, moments: &Moments, painter: &mut Painter) {
        if moments.has_jumped
            && let Some(hit) = self.surface_toward(-self.up(), painter)
        {
            let origin = Origin::on_surface(&hit, &painter.session);
            let dust = Burst::spray(Look::Dust, DUST, 6, 3.0, 0.4 * self.scale, 0.6);
            painter.emit(&origin, dust.toward(Spread::Disc(hit.normal.to_bevy())));
        }
        if let Some(velocity) = moments.impact {
            let hit = self.surface_toward(velocity, painter);
            if let Some(hit) = hit.or_else(|| self.surface_toward(-self.up(), painter)) {
                self.land(&hit, -velocity.dot(hit.normal.to_bevy()), painter);
            }
        }
        if moments.has_shifted {
            self.shift(painter);
        } else if moments.has_released {
            self.rush(0.35, painter);
        }
    }

    fn land(&self, hit: &Hit, speed: f32, painter: &mut Painter) {
        if speed < MIN_DUST_SPEED {
            return;
        }
        let normal = hit.normal.to_bevy();
        let origin = Origin::on_surface(hit, &painter.session);
        let weight = ramp(0.0, FULL_CRATER_SPEED, speed);
        let count = 6 + (34.0 * weight) as u32;
        let size = (0.3 + 1.2 * weight) * self.scale;
        let mut dust = Burst::spray(Look::Dust, DUST, count, 1.0, size, 0.6 + 1.4 * weight);
        dust.speed = (1.0 + 13.0 * weight) * self.scale..=(2.0 + 22.0 * weight) * self.scale;
        painter.emit(
            &origin.offset(normal * size * 0.3),
            dust.toward(Spread::Disc(normal)).within(0.3),
        );
        if speed < MIN_CRATER_SPEED {
            return;
        }

        let force = 0.35 + 0.65 * ramp(MIN_CRATER_SPEED, FULL_CRATER_SPEED, speed);
        let is_hurt = self.character.stance == Stance::Ragdoll;
        let color = if is_hurt { palette::AMBER } else { self.color };
        let reach = force * self.scale;
        let many = |count: f32| (count * force) as u32;
        let outward = Spread::Cone(normal, 1.7);
        crater(hit, 3.4 * reach, color, painter);
        for burst in [
            Burst::single(Look::Wave(normal), hdr(color, 4.0, 1.0), 11.0 * reach, 0.55),
            Burst::single(
                Look::Wave(normal),
                hdr(palette::PAPER, 2.0, 0.8),
                6.0 * reach,
                0.3,
            ),
            Burst::single(Look::Star, hdr(color, 5.0, 0.9), 2.6 * reach, 0.14),
            Burst::spray(
                Look::Spark,
                hdr(color, 6.0, 1.0),
                many(90.0),
                22.0 * force,
                0.03,
                1.2,
            )
            .toward(outward)
            .within(0.5),
            Burst::spray(
                Look::Debris,
                RUBBLE,
                many(44.0),
                4.0 + 9.0 * force,
                0.17 * reach,
                3.2,
            )
            .toward(outward)
            .within(1.1 * reach),
            Burst::spray(
                Look::Rush,
                hdr(color, 3.0, 0.9),
                many(22.0),
                22.0,
                0.06,
                0.28,
            )
            .toward(Spread::Cone(normal, 0.8))
            .within(1.2 * reach),
            Burst::spray(
                Look::Ember,
                hdr(color, 5.0, 1.0),
                many(30.0),
                9.0,
                0.07,
                2.2,
            )
            .toward(outward)
            .within(reach),
        ] {
            painter.emit(&origin, burst);
        }
        painter.light(&origin.offset(normal * 2.2), color, 9e5 * reach, 0.4);
        painter.shake(origin.position, 6.0 * self.scale, force * 1.2);
        if self.is_viewer {
            painter.view.shake.add_zoom(LANDING_ZOOM * force);
        }
    }

    /// Makes the air round the character rush along its gravity. `strength` is from 0 to 1.
    fn rush(&self, strength: f32, painter: &mut Painter) {
        let down = self.character.gravity.to_bevy().normalize_or(-self.up());
        let origin = painter
            .origin(self.center())
            .moving(self.character.velocity.to_bevy());
        let count = if self.is_viewer { 72.0 } else { 26.0 } * strength;
        let radius = if self.is_viewer { 5.0 } else { 1.6 } * self.scale;
        let streaks = Burst::spray(
            Look::Rush,
            hdr(self.color, 4.0, 0.9),
            count as u32,
            26.0,
            0.045,
            0.7,
        );
        painter.emit(
            &origin.offset(-down * radius * 0.3),
            streaks.toward(Spread::Cone(down, 0.0)).within(radius),
        );
        let flare = Burst::single(
            Look::Flare,
            hdr(self.color, 3.0, 0.7 * strength),
            1.7 * self.scale,
            0.22,
        );
        painter.emit(&origin, flare);
    }

    /// Shows the new gravity: waves and streaks run along it, and whatever is loose nearby falls with the character.
    fn shift(&self, painter: &mut Painter) {
        let gravity = self.character.gravity.to_bevy();
        let down = gravity.normalize_or(-self.up());
        let origin = painter
            .origin(self.center())
            .moving(self.character.velocity.to_bevy())
            .shifted(gravity, &painter.session);
        self.rush(1.0, painter);
        for (distance, radius, seconds) in [(0.0, 3.0, 0.4), (2.0, 3.4, 0.55), (5.0, 3.4, 0.7)] {
            let wave = Burst::single(
                Look::Wave(down),
                hdr(self.color, 3.5, 0.9),
                radius * self.scale,
                seconds,
            );
            painter.emit(&origin.offset(down * distance * self.scale), wave);
        }
        let sparks = Burst::spray(Look::Spark, hdr(self.color, 6.0, 1.0), 44, 9.0, 0.024, 1.3);
        painter.emit(
            &origin,
            sparks.toward(Spread::Disc(down)).within(0.5 * self.scale),
        );
        if let Some(hit) = self.surface_toward(-self.up(), painter) {
            let normal = hit.normal.to_bevy();
            let ground = Origin::on_surface(&hit, &painter.session);
            let dust = Burst::spray(Look::Dust, DUST, 14, 9.0, 0.7 * self.scale, 1.0);
            painter.emit(
                &ground.offset(normal * 0.2),
                dust.toward(Spread::Disc(normal)).within(0.6),
            );
            let chips = Burst::spray(Look::Debris, RUBBLE, 26, 4.5, 0.11 * self.scale, 2.4);
            let lifted = ground
                .shifted(gravity, &painter.session)
                .moving(origin.velocity);
            painter.emit(
                &lifted,
                chips
                    .toward(Spread::Cone(normal, 0.7))
                    .within(2.0 * self.scale),
            );
        }
        painter.light(
            &origin.offset(down * 1.8 * self.scale),
            self.color,
            4e5 * self.scale,
            0.45,
        );
        if self.is_viewer {
            painter.view.shake.add_zoom(SHIFT_ZOOM);
            painter.view.shake.add_trauma(0.2);
        }
    }
}

/// Scorches the ground round `hit`. The scorch shrinks until it fits on flat ground, so that it never overhangs an edge.
pub(super) fn crater(hit: &Hit, radius: f32, color: Color, painter: &mut Painter) {
    let normal = hit.normal.to_bevy();
    let (x_axis, y_axis) = normal.any_orthonormal_pair();
    let above = hit.point.to_bevy() + normal * CRATER_FLATNESS;
    let fits = |radius: &f32| {
        [x_axis, -x_axis, y_axis, -y_axis].into_iter().all(|side| {
            let start = above + side * radius * 0.7;
            raycast(start, -normal, CRATER_FLATNESS * 2.0, &painter.session).is_some()
        })
    };
    if let Some(radius) = [radius, radius * 0.6, radius * 0.3].into_iter().find(fits) {
        let origin = Origin::on_surface(hit, &painter.session);
        painter.emit(
            &origin,
            Burst::single(Look::Crater(normal), hdr(color, 6.0, 1.0), radius, 8.0),
        );
    }
}
