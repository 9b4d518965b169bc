//! Poses and draws the trooper, the heavy and the Warden. All angles are in degrees.
//!
//! To attack, a trooper crouches and spreads its fins, and a heavy squats and levels its cannons. The Warden has
//! a pose for each of its attacks.

use anydown::motion::{ControllerKind, Input, Stance};
use anydown::{Pose, glam};
use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};
use hullfall_sim::heist::{EnemyKind, EnemyView, Telegraph};
use hullfall_sim::tuning::enemy_settings;

use super::acting::Act;
use super::halo::Halo;
use super::ragdolls::Ragdolls;
use super::{DETAIL_DISTANCE, EnemyId, to_character};
use crate::session::Session;
use crate::world::effects::{Painter, Shape, Sprite};
use crate::world::figure::{
    Acting, Animator, BodyPose, Bone, Build, Hold, KeyPose, Limb, easing, weapon_in,
};
use crate::world::glow::hdr;
use crate::world::models::{Model, child_joint, heavy, trooper, warden};

/// The height at which the Warden is drawn, in metres. Stooped, it fills its hitbox, which is larger than its capsule.
const WARDEN_HEIGHT: f32 = 5.8;
/// The angle by which an enemy that is down with no ragdoll is tipped over, in radians.
const TOPPLE_ANGLE: f32 = 1.5;
/// The rate at which it tips over and gets up, per second.
const TOPPLE_RATE: f32 = 7.0;

pub(super) struct Humanoid {
    pub(super) animator: Animator,
    height: f32,
    /// How far the body has tipped over for want of a ragdoll, from 0 to 1.
    topple: f32,
    halo: Halo,
}

fn act_trooper(pose: &mut KeyPose, act: &Act) {
    let rest_angle = if act.target.is_some() { -22.0 } else { -42.0 };
    pose.muzzle_lift = rest_angle * (1.0 - act.windup);
    pose.grips = pose.grips.map(|grip| grip.max(act.windup));
    pose.lift -= 0.22 * act.windup * pose.planting;
    pose.straddle += 0.17 * act.windup;
    pose.chest[0] += 16.0 * act.recoil - 14.0 * act.windup;
}

fn act_heavy(pose: &mut KeyPose, act: &Act) {
    pose.arms = pose
        .arms
        .map(|arm| Limb::new(arm.swing * 0.4 + 8.0, 9.0, 34.0));
    pose.straddle += 0.05;
    let braced = KeyPose {
        pelvis: [-14.0, 0.0, 0.0],
        chest: [-8.0 + 38.0 * act.recoil, 0.0, 0.0],
        arms: [Limb::new(32.0, 48.0, 30.0); 2],
        lift: -0.27 * pose.planting,
        setback: 0.16 * act.recoil,
        straddle: 0.26,
        ..*pose
    };
    *pose = pose.blend(&braced, act.windup);
}

fn act_warden(pose: &mut KeyPose, act: &Act, is_flying: bool) {
    pose.chest[0] -= 10.0;
    pose.arms = pose
        .arms
        .map(|arm| Limb::new(arm.swing * 0.4 + 14.0, 20.0, 32.0));
    pose.lift -= 0.05;
    pose.straddle += 0.07;
    let mut attack = *pose;
    match act.attack {
        // It throws its arms back, and bares its core.
        Telegraph::Attack => {
            attack.chest = [14.0 + 8.0 * act.recoil, 0.0, 0.0];
            attack.head = [-16.0, 0.0, 0.0];
            attack.arms = [Limb::new(-28.0, 58.0, 52.0); 2];
        }
        // It lifts the hall on its raised hands.
        Telegraph::Heave => {
            attack.chest = [12.0, 0.0, 0.0];
            attack.head = [24.0, 0.0, 0.0];
            attack.arms = [Limb::new(10.0, 142.0, 30.0); 2];
            attack.straddle += 0.08;
        }
        // It hunches, and claws the air toward itself.
        Telegraph::Well => {
            attack.chest = [-16.0, 0.0, 0.0];
            attack.arms = [Limb::new(92.0, 0.0, 78.0).turned_out(52.0); 2];
            attack.lift -= 0.12;
        }
        // It flies fists first.
        Telegraph::Slam if is_flying => attack.arms = [Limb::new(150.0, 14.0, 16.0); 2],
        // It crouches to spring.
        Telegraph::Slam => {
            attack.pelvis = [-26.0, 0.0, 0.0];
            attack.head = [34.0, 0.0, 0.0];
            attack.arms = [Limb::new(-46.0, 34.0, 24.0); 2];
            attack.lift -= 0.3;
            attack.straddle += 0.1;
        }
    }
    *pose = pose.blend(&attack, act.windup);
}

/// Returns the joints on each side of the chest that hinge at `right_hinge` and its mirror image.
fn pair_on_chest(
    body: &BodyPose,
    right_hinge: Vec3,
    degrees: impl Fn(f32) -> [f32; 3],
) -> [Transform; 2] {
    [-1.0, 1.0].map(|side: f32| {
        let mut joint = child_joint(body.joint(Bone::Chest), Vec3::ZERO, degrees(side));
        joint.translation = body.point(Bone::Chest, right_hinge.with_x(right_hinge.x * side));
        joint
    })
}

fn draw_trooper(body: &BodyPose, act: &Act, painter: &mut Painter) -> Vec3 {
    let spread = 16.0 + 46.0 * act.windup;
    let fins = pair_on_chest(body, trooper::FIN_HINGE, |side| [14.0, 0.0, -spread * side]);
    painter.models.draw_figure(
        Model::Trooper,
        &[&body.joints()[..], &fins].concat(),
        act.tint,
    );
    let rifle = weapon_in(body);
    painter.models.draw_tinted(Model::Rifle, rifle, act.tint);
    rifle.transform_point(trooper::MUZZLE)
}

fn draw_heavy(body: &BodyPose, act: &Act, painter: &mut Painter) -> Vec3 {
    let mut cannons = pair_on_chest(body, heavy::CANNON_PIVOT, |side| [68.0, -12.0 * side, 0.0]);
    for cannon in &mut cannons {
        if let Some(target) = act.target {
            let level = cannon.looking_at(target, body.joint(Bone::Chest).up());
            cannon.rotation = cannon.rotation.slerp(level.rotation, act.windup);
        }
        cannon.translation += cannon.back() * 0.3 * act.recoil;
    }
    painter.models.draw_figure(
        Model::Heavy,
        &[&body.joints()[..], &cannons].concat(),
        act.tint,
    );
    let [left, right] = cannons.map(|cannon| cannon.transform_point(heavy::MUZZLE));
    left.midpoint(right)
}

impl Humanoid {
    pub(super) fn new(kind: EnemyKind) -> Self {
        let (build, height) = match kind {
            EnemyKind::Warden => (Build::Broad, WARDEN_HEIGHT),
            EnemyKind::Heavy => (Build::Broad, enemy_settings(kind).height),
            _ => (Build::Slim, enemy_settings(kind).height),
        };
        Self {
            animator: Animator::new(build, height).without_foresight(),
            height,
            topple: 0.0,
            halo: Halo::default(),
        }
    }

    /// Animates the body, blends in its ragdoll, and returns its pose in the world.
    fn pose(
        &mut self,
        id: EnemyId,
        enemy: &EnemyView,
        act: &Act,
        is_near: bool,
        ragdolls: &mut Ragdolls,
        session: &Session,
    ) -> BodyPose {
        let character = to_character(enemy);
        let is_down = enemy.stance == Stance::Ragdoll;
        let mut settings = enemy_settings(enemy.kind);
        settings.height = self.height;
        let ragdoll = ragdolls.follow(id, &character, settings, is_down && is_near);
        let to_target = act
            .target
            .and_then(|it| (to_anydown(it) - enemy.center()).try_normalize());
        let hold = Hold {
            direction: to_target.unwrap_or(character.facing),
            offset: Pose::at([0.0, 0.0, 0.14 * act.recoil]),
        };
        let acting = Acting {
            settings: &settings,
            controller: ControllerKind::Walker,
            input: Input::default(),
            posed_move: None,
            ragdoll_weight: ragdoll.map_or(0.0, |ragdoll| ragdoll.ragdoll_weight()),
            hold: (enemy.kind == EnemyKind::Trooper).then_some(hold),
        };
        let surroundings = session
            .level()
            .surroundings(session.time(), session.dt().into());
        let body = self
            .animator
            .advance(&character, &acting, &surroundings, |pose| {
                match enemy.kind {
                    EnemyKind::Warden => act_warden(pose, act, enemy.is_shifted),
                    EnemyKind::Heavy => act_heavy(pose, act),
                    _ => act_trooper(pose, act),
                }
            });
        if let Some(ragdoll) = ragdoll {
            return body.through_ragdoll(|posture| ragdoll.posture(posture));
        }
        self.topple += (f32::from(is_down) - self.topple) * easing(TOPPLE_RATE, session.dt());
        body.placed(&Pose {
            position: enemy.position + character.up * settings.radius * 0.5 * self.topple,
            rotation: enemy.rotation * glam::Quat::from_rotation_x(TOPPLE_ANGLE * self.topple),
        })
    }

    /// Poses and draws the enemy, and returns the position of its muzzle.
    pub(super) fn draw(
        &mut self,
        id: EnemyId,
        enemy: &EnemyView,
        act: &Act,
        ragdolls: &mut Ragdolls,
        session: &Session,
        painter: &mut Painter,
    ) -> Vec3 {
        let is_near = enemy.position.to_bevy().distance(painter.view.position()) < DETAIL_DISTANCE;
        let body = self.pose(id, enemy, act, is_near, ragdolls, session);
        match enemy.kind {
            EnemyKind::Warden => {
                painter
                    .models
                    .draw_figure(Model::Warden, &body.joints(), act.tint);
                self.halo.draw(enemy, act, session, painter);
                let core = body.point(Bone::Chest, warden::CORE + Vec3::NEG_Z * 0.15);
                painter.sprites.billboard(
                    Sprite::new(
                        Shape::Flare,
                        hdr(act.tint.lamp, 3.0, 0.6 * f32::from(act.tint.is_highlighted)),
                    ),
                    core,
                    1.3,
                );
                core
            }
            EnemyKind::Heavy => draw_heavy(&body, act, painter),
            _ => draw_trooper(&body, act, painter),
        }
    }
}
