//! Draws enemies: their bodies, shields and trails.

use std::collections::BTreeMap;

use anydown::motion::{Character, ControllerKind, Input, Stance};
use anydown::{Pose, glam};
use anydown_rapier::{Part, Posture};
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{EnemyKind, EnemyState, EnemyView, Telegraph, body_center};
use hullfall_sim::tuning::{enemy_settings, enemy_stats};

use super::ragdolls::Ragdolls;
use super::{spin, telegraphs};
use crate::base::palette;
use crate::camera::View;
use crate::session::Session;
use crate::world::avatar::{AnimationInput, Animator, Gesture, MODEL_HEIGHT};
use crate::world::glow::{Glow, hdr};
use crate::world::models::{Model, ModelQueue};

/// The distance from the camera within which an enemy's body is drawn, in metres.
const DRAW_DISTANCE: f32 = 170.0;
/// The distance from the camera within which an enemy that is down gets a ragdoll, in metres.
const RAGDOLL_DISTANCE: f32 = 70.0;
/// The height that a crawler would have if it stood up, in metres.
const CRAWLER_LENGTH: f32 = 1.9;
/// The angle by which an enemy that is down with no ragdoll is tipped over, in radians.
const TOPPLE_ANGLE: f32 = 1.5;
/// The speed above which a flying enemy leaves a trail, in metres a second.
const MIN_TRAIL_SPEED: f32 = 6.0;
/// The length of a trail, in seconds of flight.
const TRAIL_TIME: f32 = 0.25;
/// The gap between a shield and the top of the enemy inside it, in metres.
const SHIELD_CLEARANCE: f32 = 1.0;

/// Identifies an enemy. Slots are reused, so the slot alone would not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EnemyId {
    slot: u16,
    generation: u8,
}

/// What the window remembers about an enemy from one frame to the next.
#[derive(Default)]
struct Visual {
    animator: Animator,
    /// The seconds for which the enemy has been telegraphing its attack.
    telegraph_seconds: f32,
}

#[derive(Default)]
pub(super) struct EnemyVisuals {
    visuals: BTreeMap<EnemyId, Visual>,
    ragdolls: Option<Ragdolls>,
}

fn to_character(enemy: &EnemyView) -> Character {
    let mut character = Character::new(enemy.position, enemy.rotation * glam::Vec3::NEG_Z);
    character.up = enemy.rotation * glam::Vec3::Y;
    character.velocity = enemy.velocity;
    character.gravity = enemy.gravity;
    character.stance = enemy.stance;
    character
}

/// Returns the centre of the player whom `enemy` is hunting.
fn target_position(enemy: &EnemyView, session: &Session) -> Option<glam::Vec3> {
    let EnemyState::Hunt(player) = enemy.state else {
        return None;
    };
    Some(body_center(&session.character_of(player)?))
}

fn gesture(enemy: &EnemyView, target: Option<glam::Vec3>) -> Gesture {
    let aim_at = |target: glam::Vec3| {
        let sine = (target - enemy.center())
            .normalize_or_zero()
            .dot(enemy.rotation * glam::Vec3::Y);
        Gesture::Aiming {
            pitch: sine.clamp(-1.0, 1.0).asin().to_degrees(),
        }
    };
    match (enemy.kind, enemy.telegraph) {
        (EnemyKind::Crawler, telegraph) => Gesture::Crawling {
            is_rearing: telegraph.is_some(),
        },
        (EnemyKind::Warden, Some(Telegraph::Heave | Telegraph::Well | Telegraph::Slam)) => {
            Gesture::WindingUp
        }
        (EnemyKind::Trooper, _) | (EnemyKind::Warden, Some(_)) => {
            target.map_or(Gesture::None, aim_at)
        }
        _ => Gesture::None,
    }
}

fn humanoid_height(kind: EnemyKind) -> f32 {
    match kind {
        EnemyKind::Crawler => CRAWLER_LENGTH,
        _ => enemy_settings(kind).height,
    }
}

/// Animates a humanoid enemy, blends in its ragdoll, and returns the poses of its parts in the world.
fn pose_humanoid(
    id: EnemyId,
    enemy: &EnemyView,
    is_near: bool,
    animator: &mut Animator,
    ragdolls: &mut Ragdolls,
    session: &Session,
) -> Posture {
    let character = to_character(enemy);
    let is_down = enemy.stance == Stance::Ragdoll;
    let mut settings = enemy_settings(enemy.kind);
    settings.height = humanoid_height(enemy.kind);
    let ragdoll = ragdolls.follow(id, &character, settings, is_down && is_near);
    let input = AnimationInput {
        controller: ControllerKind::Walker,
        settings,
        input: Input::default(),
        posed_move: None,
        ragdoll_weight: ragdoll.map_or(0.0, |ragdoll| ragdoll.ragdoll_weight()),
        gesture: gesture(enemy, target_position(enemy, session)),
    };
    let animated = animator.advance(&character, &input, session.dt());
    if let Some(ragdoll) = ragdoll {
        return ragdoll.posture(&animated);
    }
    let tilt = glam::Quat::from_rotation_x(if is_down { TOPPLE_ANGLE } else { 0.0 });
    animated.placed(&Pose {
        position: enemy.position,
        rotation: enemy.rotation * tilt,
    })
}

fn draw_humanoid(kind: EnemyKind, posture: &Posture, models: &mut ModelQueue) {
    let scale = Vec3::splat(humanoid_height(kind) / MODEL_HEIGHT);
    for (part_index, &part) in Part::ALL.iter().enumerate() {
        models.draw(
            Model::BodyPart { kind, part_index },
            posture[part].to_bevy().with_scale(scale),
        );
    }
}

fn center_transform(enemy: &EnemyView) -> Transform {
    Transform::from_translation(enemy.center().to_bevy()).with_rotation(enemy.rotation.to_bevy())
}

/// Returns a drone's transform. It faces its target, and tumbles once it is dead.
fn drone_transform(drone: &EnemyView, session: &Session, view: &View) -> Transform {
    let transform = center_transform(drone);
    if drone.state == EnemyState::Dead {
        let tumble = Quat::from_scaled_axis(drone.velocity.to_bevy() * 0.3 + Vec3::X * 2.0);
        transform * Transform::from_rotation(tumble)
    } else if let Some(target) = target_position(drone, session) {
        transform.looking_at(target.to_bevy(), view.transform.up())
    } else {
        transform
    }
}

/// Draws the trail by which an approaching enemy is seen from far away.
fn draw_trail(enemy: &EnemyView, glow: &mut Glow) {
    let is_flying = enemy.state != EnemyState::Dead
        && enemy.stance == Stance::Airborne
        && (enemy.is_shifted || enemy.kind == EnemyKind::Drone);
    if is_flying && enemy.velocity.length() > MIN_TRAIL_SPEED {
        let head = enemy.center().to_bevy();
        let tail = head - enemy.velocity.to_bevy() * TRAIL_TIME;
        glow.streak(head, tail, 0.2, hdr(palette::DANGER, 2.0, 0.55));
    }
}

fn draw_shield(enemy: &EnemyView, glow: &mut Glow) {
    let transform = center_transform(enemy);
    let radius = enemy_settings(enemy.kind).height * 0.5 + SHIELD_CLEARANCE;
    glow.wire_sphere(
        transform.translation,
        *transform.up(),
        radius,
        0.02,
        hdr(palette::SKY, 2.0, 0.6),
    );
}

pub(super) fn draw(
    session: Res<Session>,
    view: Res<View>,
    mut state: Local<EnemyVisuals>,
    mut models: ResMut<ModelQueue>,
    mut glow: ResMut<Glow>,
) {
    if session.raid().is_none() {
        *state = EnemyVisuals::default();
        return;
    }
    let camera_distance = |enemy: &EnemyView| enemy.position.to_bevy().distance(view.position());
    let is_drawn = |id: EnemyId| {
        let enemy = session.enemies.get(id.slot);
        enemy.is_some_and(|enemy| {
            enemy.generation == id.generation && camera_distance(enemy) < DRAW_DISTANCE
        })
    };
    let EnemyVisuals { visuals, ragdolls } = &mut *state;
    visuals.retain(|&id, _| is_drawn(id));
    ragdolls.take_if(|ragdolls| !ragdolls.is_current(&session));
    let ragdolls = ragdolls.get_or_insert_with(|| Ragdolls::new(&session));
    ragdolls.retain(is_drawn);
    ragdolls.step(&session);

    for tracked in session.enemies.tracked() {
        let enemy = &tracked.current;
        let id = EnemyId {
            slot: tracked.slot,
            generation: enemy.generation,
        };
        draw_trail(enemy, &mut glow);
        if !is_drawn(id) {
            continue;
        }
        let visual = visuals.entry(id).or_default();
        match enemy.kind {
            EnemyKind::Emitter if enemy.state == EnemyState::Dead => {}
            EnemyKind::Emitter => models.draw(
                Model::Emitter,
                center_transform(enemy) * spin(session.time(), 0.3),
            ),
            EnemyKind::Drone => models.draw(Model::Drone, drone_transform(enemy, &session, &view)),
            kind => {
                let is_near = camera_distance(enemy) < RAGDOLL_DISTANCE;
                let posture =
                    pose_humanoid(id, enemy, is_near, &mut visual.animator, ragdolls, &session);
                draw_humanoid(kind, &posture, &mut models);
            }
        }
        if enemy.is_shielded {
            draw_shield(enemy, &mut glow);
        }
        if let Some(telegraph) = enemy.telegraph {
            visual.telegraph_seconds += session.dt();
            let progress =
                (visual.telegraph_seconds / enemy_stats(enemy.kind).telegraph_time).min(1.0);
            let target = target_position(enemy, &session).map(|target| target.to_bevy());
            telegraphs::draw(
                enemy,
                telegraph,
                progress,
                target,
                session.time(),
                &mut glow,
            );
        } else {
            visual.telegraph_seconds = 0.0;
        }
    }
}
