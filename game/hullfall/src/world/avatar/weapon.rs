//! A player's weapon: how it is aimed, kicks, swings and is reloaded, in the hand or as the first-person viewmodel.

use std::f32::consts::PI;

use anydown::motion::Character;
use anydown::{Pose, glam};
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::PlayerId;
use hullfall_sim::heist::{CombatEvent, Weapon, WeaponEvent};
use hullfall_sim::tuning::weapon_stats;

use crate::base::palette;
use crate::camera::View;
use crate::session::Session;
use crate::world::effects::Painter;
use crate::world::figure::{BodyPose, Hold, KeyPose, Limb, easing, weapon_in};
use crate::world::models::{Model, Tint, weapons};

/// The scale of a weapon in the hand. From behind the shoulder it is seen almost end-on.
const HELD_SCALE: f32 = 1.3;
/// The viewmodel's position in the camera's frame, in metres.
const VIEWMODEL_OFFSET: Vec3 = Vec3::new(0.11, -0.125, -0.2);
/// The viewmodel's scale. It is small and close to the camera, which keeps it out of walls.
const VIEWMODEL_SCALE: f32 = 0.27;
/// The viewmodel's sway, as a fraction of the head bob.
const VIEWMODEL_SWAY: f32 = 0.15;
/// How many times farther from the camera the viewmodel's muzzle seems to be than it is.
const VIEWMODEL_DEPTH: f32 = 4.5;

/// The distance by which the hardest shot pushes the weapon back, in metres.
const RECOIL_DISTANCE: f32 = 0.14;
/// The angle by which it tips the weapon up, in radians.
const RECOIL_ANGLE: f32 = 0.22;
/// The time between a weapon's shots at which it kicks hardest, in seconds.
const FULL_RECOIL_INTERVAL: f32 = 0.6;
/// The rate at which recoil dies away, per second.
const RECOIL_DECAY: f32 = 13.0;
/// The angle by which a melee attack swings the weapon, in radians.
const SWING_ANGLE: f32 = 1.2;
/// The rate at which the weapon returns from a swing, per second.
const SWING_DECAY: f32 = 7.0;
/// The time after a shot for which the weapon stays on the aim in both hands, in seconds.
const READY_TIME: f32 = 1.0;
/// The rate at which a teammate's aim follows their shots, per second.
const AIM_SMOOTHING: f32 = 14.0;

/// Returns the colour of a weapon's lamps and shots.
pub(crate) fn color_of(weapon: Weapon) -> Color {
    match weapon {
        Weapon::Carbine => palette::SKY,
        Weapon::Lobber => palette::MINT,
        Weapon::Scattergun => palette::GOLD,
        Weapon::Lance => palette::VIOLET,
    }
}

#[derive(Default)]
pub(super) struct HeldWeapon {
    /// The muzzle's position when the weapon was last drawn.
    pub(super) muzzle: Option<Vec3>,
    /// The weapon. A teammate's is known only from their last shot.
    weapon: Weapon,
    /// The direction of the aim, unless the weapon is put away.
    aim: Option<glam::Vec3>,
    last_shot_direction: glam::Vec3,
    /// The seconds for which the weapon will stay ready.
    ready_time: f32,
    /// The kick of the last shot, which decays from at most 1 toward 0.
    recoil: f32,
    /// The swing of the last melee attack, which decays from 1 toward 0.
    swing: f32,
    /// How far the weapon is turned aside to be reloaded, from 0 to 1.
    reloading: f32,
}

impl HeldWeapon {
    fn fire(&mut self, weapon: Weapon, direction: glam::Vec3) {
        self.weapon = weapon;
        self.last_shot_direction = direction;
        self.ready_time = READY_TIME;
        self.recoil = (weapon_stats(weapon).interval / FULL_RECOIL_INTERVAL).clamp(0.35, 1.0);
    }

    fn read_events(&mut self, id: PlayerId, session: &Session) {
        for event in &session.events.combat {
            match *event {
                CombatEvent::Fired {
                    player,
                    weapon,
                    aim,
                } if player == id => self.fire(weapon, aim),
                CombatEvent::Melee { player } if player == id => self.swing = 1.0,
                _ => {}
            }
        }
        if id != session.local_id() {
            return;
        }
        for weapon_use in &session.events.weapon {
            match weapon_use.event {
                WeaponEvent::Fired(weapon) => self.fire(weapon, weapon_use.aim),
                WeaponEvent::Melee => self.swing = 1.0,
                _ => {}
            }
        }
    }

    pub(super) fn update(
        &mut self,
        id: PlayerId,
        character: &Character,
        session: &Session,
        view: &View,
    ) {
        let dt = session.dt();
        self.recoil *= 1.0 - easing(RECOIL_DECAY, dt);
        self.swing *= 1.0 - easing(SWING_DECAY, dt);
        self.ready_time -= dt;
        self.read_events(id, session);
        let Some(heist) = session.heist().filter(|_| !session.is_carrying(id)) else {
            self.aim = None;
            return;
        };
        self.aim = Some(if id == session.local_id() {
            let weapons = &heist.inventory.weapons;
            self.weapon = weapons.weapon;
            self.reloading =
                (weapons.reload_progress()).map_or(0.0, |it| ((it * PI).sin() * 2.5).min(1.0));
            view.aim.direction
        } else {
            let target = if self.ready_time > 0.0 {
                self.last_shot_direction
            } else {
                character.facing
            };
            let eased = self
                .aim
                .unwrap_or(target)
                .lerp(target, easing(AIM_SMOOTHING, dt));
            eased.normalize_or(character.facing)
        });
    }

    /// Returns the weapon's displacement from its resting pose.
    fn offset(&self) -> Pose {
        let pitch = self.recoil * RECOIL_ANGLE + self.reloading * 0.55;
        let yaw = self.swing * SWING_ANGLE + self.reloading * 0.25;
        Pose {
            position: glam::Vec3::new(-0.12, 0.05, -0.25) * self.swing
                + glam::Vec3::new(0.0, -0.06 * self.reloading, self.recoil * RECOIL_DISTANCE),
            rotation: glam::Quat::from_euler(
                glam::EulerRot::YXZ,
                yaw,
                pitch,
                -0.6 * self.reloading,
            ),
        }
    }

    pub(super) fn hold(&self) -> Option<Hold> {
        let offset = self.offset();
        self.aim.map(|direction| Hold { direction, offset })
    }

    /// Changes the body's pose for whatever is being done with the weapon.
    pub(super) fn adjust(&self, pose: &mut KeyPose) {
        if self.ready_time > 0.0 {
            pose.grips = [1.0; 2];
            pose.muzzle_lift = 0.0;
        }
        pose.chest[0] += 14.0 * self.recoil - 30.0 * self.swing;
        if self.reloading > 0.9 {
            // The left hand goes to the belt for a magazine.
            pose.grips[0] = 0.0;
            pose.arms[0] = Limb::new(-22.0, 24.0, 70.0);
        }
    }

    /// Draws the weapon in the hand of `body` if that is visible, or else as the viewmodel.
    pub(super) fn draw(
        &mut self,
        body: Option<&BodyPose>,
        is_first_person: bool,
        trim: Color,
        painter: &mut Painter,
    ) {
        self.muzzle = None;
        if self.aim.is_none() {
            return;
        }
        let view = &painter.view;
        let transform = match body {
            Some(body) => weapon_in(body) * Transform::from_scale(Vec3::splat(HELD_SCALE)),
            None if is_first_person => {
                let position = VIEWMODEL_OFFSET - view.bob.offset.extend(0.0) * VIEWMODEL_SWAY;
                let rest =
                    Transform::from_translation(position).with_scale(Vec3::splat(VIEWMODEL_SCALE));
                view.transform * rest * self.offset().to_bevy()
            }
            None => return,
        };
        let muzzle = transform.transform_point(weapons::muzzle(self.weapon));
        let depth = if body.is_some() { 1.0 } else { VIEWMODEL_DEPTH };
        self.muzzle = Some(view.position().lerp(muzzle, depth));
        let mut tint = Tint::new(trim, color_of(self.weapon));
        tint.charge = self.recoil * painter.flash_strength();
        painter
            .models
            .draw_tinted(Model::Weapon(self.weapon), transform, tint);
    }
}
