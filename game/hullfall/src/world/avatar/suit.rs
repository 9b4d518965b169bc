//! The moving parts of the hero's suit. The pack's vanes open and leave trails while a power is on. The scarf
//! hangs along the wearer's own gravity and streams in the wind, so it shows which way is down.

use anydown::motion::{Character, Power};
use bevy::prelude::*;
use bevy_anydown::ToBevy;

use crate::base::palette;
use crate::session::Session;
use crate::world::effects::{Painter, Shape, Sprite, Trail};
use crate::world::figure::{BodyPose, Bone, Build, easing, ramp};
use crate::world::glow::hdr;
use crate::world::models::hero::{
    CORE, SCARF_LINK_LENGTH, SCARF_LINKS, SCARF_ROOT, VANE_HINGE, VANE_TIP,
};
use crate::world::models::{Model, Tint, child_joint};

/// The angle by which an open vane swings out, in degrees.
const VANE_SPREAD: f32 = 58.0;
/// The angle by which it swings back, in degrees.
const VANE_SWEEP: f32 = 32.0;
/// The rate at which the vanes open and close, per second.
const VANE_RATE: f32 = 12.0;
/// The rate at which the glare of a shift dies away, per second.
const SURGE_DECAY: f32 = 3.0;
/// The speeds between which the trails fade in, in metres a second.
const TRAIL_SPEEDS: [f32; 2] = [5.0, 14.0];
/// The airspeed at which the wind pulls the scarf as hard as gravity does, in metres a second.
const SCARF_BALANCE_SPEED: f32 = 3.5;
/// The rate at which the scarf's first link follows that pull, per second. Each later link is slower.
const SCARF_RATE: f32 = 26.0;
/// The frequency at which the scarf flutters, in radians a second.
const FLUTTER_RATE: f64 = 17.0;

#[derive(Default)]
pub(super) struct Suit {
    /// How far the vanes are open, from 0 to 1.
    opening: f32,
    /// The glare of the last shift, from 1 down to 0.
    surge: f32,
    /// The unit vector along each link of the scarf, in the world.
    scarf: [Vec3; SCARF_LINKS],
    trails: [Trail; 2],
}

impl Suit {
    pub(super) fn surge(&mut self) {
        self.surge = 1.0;
    }

    /// Returns how hard the lamps are driven, from 0 to 1.
    pub(super) fn charge(&self) -> f32 {
        (0.15 * self.opening).max(self.surge)
    }

    fn vanes(&self, body: &BodyPose) -> [Transform; 2] {
        [-1.0, 1.0].map(|side: f32| {
            let hinge = VANE_HINGE.with_x(VANE_HINGE.x * side) - Build::Slim.rest(Bone::Chest);
            let spread = self.opening * VANE_SPREAD + self.surge * 25.0;
            child_joint(
                body.joint(Bone::Chest),
                hinge,
                [-VANE_SWEEP * self.opening, 0.0, spread * side],
            )
        })
    }

    fn swing_scarf(
        &mut self,
        body: &BodyPose,
        character: &Character,
        airspeed: Vec3,
        session: &Session,
    ) {
        let chest = body.joint(Bone::Chest);
        let down = character.gravity.to_bevy().normalize_or_zero();
        let pull = (down - airspeed / SCARF_BALANCE_SPEED).normalize_or(*chest.down());
        let gust = 0.05 + 1.3 * ramp(0.0, 8.0, airspeed.length());
        for (link, direction) in self.scarf.iter_mut().enumerate() {
            let phase = session.time() * FLUTTER_RATE - link as f64 * 1.7;
            let flutter = chest.back() * phase.sin() as f32
                + chest.right() * 0.6 * (phase * 0.61).cos() as f32;
            let mut target = pull + flutter * gust * (link + 1) as f32 / SCARF_LINKS as f32;
            // The scarf lies to the left of the core, and cannot pass through the pack.
            target +=
                chest.left() * 0.15 + chest.back() * (0.08 - target.dot(*chest.back())).max(0.0);
            let fraction = easing(SCARF_RATE / (1.0 + 0.3 * link as f32), session.dt());
            *direction = direction
                .lerp(target.normalize_or(pull), fraction)
                .normalize_or(pull);
        }
    }

    pub(super) fn update(
        &mut self,
        body: &BodyPose,
        character: &Character,
        power: Option<Power>,
        session: &Session,
    ) {
        let dt = session.dt();
        self.opening += (f32::from(power.is_some()) - self.opening) * easing(VANE_RATE, dt);
        self.surge *= 1.0 - easing(SURGE_DECAY, dt);
        let wind = character.ground_velocity.to_bevy();
        let airspeed = character.velocity.to_bevy() - wind;
        self.swing_scarf(body, character, airspeed, session);
        let opacity =
            f32::from(power.is_some()) * ramp(TRAIL_SPEEDS[0], TRAIL_SPEEDS[1], airspeed.length());
        let color = hdr(palette::of_power(power), 3.5, opacity * 0.9);
        for (vane, trail) in self.vanes(body).into_iter().zip(&mut self.trails) {
            trail.extend(vane.transform_point(VANE_TIP), color, wind, session);
        }
    }

    /// Draws the whole hero.
    pub(super) fn draw(&self, body: &BodyPose, tint: Tint, painter: &mut Painter) {
        let mut joints = body.joints().to_vec();
        joints.extend(self.vanes(body));
        let mut link = body.joint(Bone::Chest);
        link.translation = body.point(Bone::Chest, SCARF_ROOT);
        for direction in self.scarf {
            link.rotate(Quat::from_rotation_arc(*link.down(), direction));
            link.rotation = link.rotation.normalize();
            joints.push(link);
            link.translation += direction * SCARF_LINK_LENGTH * link.scale.y;
        }
        painter.models.draw_figure(Model::Hero, &joints, tint);

        let glare = hdr(
            tint.lamp,
            2.5,
            0.25 * self.opening + 0.6 * self.surge * painter.flash_strength(),
        );
        let core = body.point(Bone::Chest, CORE + Vec3::Z * 0.1);
        painter.sprites.billboard(
            Sprite::new(Shape::Flare, glare),
            core,
            0.3 + 0.3 * self.surge,
        );
        for trail in &self.trails {
            trail.draw(0.03, &mut painter.glow);
        }
    }
}
