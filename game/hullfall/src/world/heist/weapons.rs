//! Draws the weapon in each player's hand, and the first-person viewmodel with its recoil.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;
use hullfall_sim::PlayerId;
use hullfall_sim::heist::{Weapon, WeaponEvent};

use crate::camera::View;
use crate::session::Session;
use crate::world::avatar::Avatars;
use crate::world::models::{Model, ModelQueue};

/// The viewmodel's position in the camera's frame, in metres.
const VIEWMODEL_OFFSET: Vec3 = Vec3::new(0.11, -0.115, -0.21);
/// The viewmodel's scale. It is small and close to the camera, which keeps it out of walls.
const VIEWMODEL_SCALE: f32 = 0.3;
/// The viewmodel's sway, as a fraction of the head bob.
const VIEWMODEL_SWAY: f32 = 0.15;
/// The position of the grip in the forearm's frame, in metres.
const GRIP_OFFSET: Vec3 = Vec3::new(0.0, -0.28, 0.0);
/// The position of the muzzle in the weapon's frame, in metres.
const MUZZLE_OFFSET: Vec3 = Vec3::new(0.0, 0.1, -0.6);

/// The distance by which a shot pushes the weapon back, in metres.
const RECOIL_DISTANCE: f32 = 0.09;
/// The angle by which a shot tips the weapon up, in radians.
const RECOIL_ANGLE: f32 = 0.07;
/// The rate at which recoil dies away, per second.
const RECOIL_DECAY: f32 = 14.0;
/// The angle by which a melee attack swings the weapon, in radians.
const SWING_ANGLE: f32 = 1.1;
/// The rate at which the weapon returns from a swing, per second.
const SWING_DECAY: f32 = 7.0;
/// The angle by which the weapon is lowered during a reload, in radians.
const RELOAD_ANGLE: f32 = 0.6;

#[derive(Default)]
pub(super) struct HeldWeapon {
    /// The weapon. A teammate's is known only from their last shot.
    pub(super) weapon: Weapon,
    /// The muzzle's position when the weapon was last drawn.
    pub(super) muzzle: Option<Vec3>,
}

#[derive(Resource, Default)]
pub(super) struct HeldWeapons(BTreeMap<PlayerId, HeldWeapon>);

impl HeldWeapons {
    pub(super) fn of(&mut self, player: PlayerId) -> &mut HeldWeapon {
        self.0.entry(player).or_default()
    }
}

/// The motion of the local player's weapon. Each part jumps to 1 at an attack, and decays toward 0.
#[derive(Default)]
pub(super) struct WeaponAnimation {
    recoil: f32,
    swing: f32,
}

impl WeaponAnimation {
    fn update(&mut self, session: &Session) {
        self.recoil *= (-RECOIL_DECAY * session.dt()).exp();
        self.swing *= (-SWING_DECAY * session.dt()).exp();
        for weapon_use in &session.events.weapon {
            match weapon_use.event {
                WeaponEvent::Fired(_) => self.recoil = 1.0,
                WeaponEvent::Melee => self.swing = 1.0,
                _ => {}
            }
        }
    }

    /// Returns the weapon's offset from its resting pose.
    fn offset(&self, reload_progress: Option<f32>) -> Transform {
        let lowering =
            reload_progress.map_or(0.0, |progress| (progress * PI).sin().min(RELOAD_ANGLE));
        let pitch = self.recoil * RECOIL_ANGLE - lowering;
        let rotation = Quat::from_euler(EulerRot::XYZ, pitch, self.swing * SWING_ANGLE, 0.0);
        Transform::from_xyz(0.0, 0.0, self.recoil * RECOIL_DISTANCE).with_rotation(rotation)
    }
}

/// Returns the resting pose of a player's weapon, unless it cannot be seen.
fn resting_pose(
    player: PlayerId,
    session: &Session,
    view: &View,
    avatars: &Avatars,
) -> Option<Transform> {
    if let Some(forearm) = avatars.weapon_socket(player) {
        let grip = Transform::from_translation(GRIP_OFFSET)
            .with_rotation(Quat::from_rotation_x(-FRAC_PI_2));
        return Some(forearm * grip);
    }
    if player == session.local_id() && view.is_first_person() && !session.is_spectating() {
        let offset = VIEWMODEL_OFFSET - view.bob.offset.extend(0.0) * VIEWMODEL_SWAY;
        return Some(
            view.transform
                * Transform::from_translation(offset).with_scale(Vec3::splat(VIEWMODEL_SCALE)),
        );
    }
    None
}

pub(super) fn draw(
    session: Res<Session>,
    view: Res<View>,
    avatars: Res<Avatars>,
    mut held_weapons: ResMut<HeldWeapons>,
    mut animation: Local<WeaponAnimation>,
    mut models: ResMut<ModelQueue>,
) {
    let Some(heist) = session.heist() else {
        return;
    };
    animation.update(&session);
    let own_weapons = &heist.inventory.weapons;
    for player in session.players().map(|player| player.id()) {
        if session.is_carrying(player) {
            continue;
        }
        let Some(mut transform) = resting_pose(player, &session, &view, &avatars) else {
            continue;
        };
        let held = held_weapons.of(player);
        held.muzzle = Some(transform.transform_point(MUZZLE_OFFSET));
        if player == session.local_id() {
            held.weapon = own_weapons.weapon;
            transform = transform * animation.offset(own_weapons.reload_progress());
        }
        models.draw(Model::Weapon(held.weapon), transform);
    }
}
