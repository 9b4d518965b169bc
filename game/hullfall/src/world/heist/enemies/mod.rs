//! Draws enemies. Each kind has one colour and one outline, shows its attack in its pose, and flinches when hit.
//!
//! | file | job |
//! | --- | --- |
//! | `acting` | working out what an enemy is doing, from its state and the frame's events |
//! | `humanoids`, `crawler`, `drone`, `halo` | posing and drawing each kind |
//! | `ragdolls` | the ragdolls of humanoids that are down |
//! | `telegraphs` | the light and the lines that warn of an attack |

mod acting;
mod crawler;
mod drone;
mod halo;
mod humanoids;
mod ragdolls;
mod telegraphs;

use std::collections::BTreeMap;

use anydown::glam;
use anydown::motion::{Character, Stance};
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{EnemyKind, EnemyState, EnemyView};
use hullfall_sim::tuning::{enemy_settings, enemy_stats};

use self::acting::Act;
use self::crawler::Crawler;
use self::drone::Drone;
use self::humanoids::Humanoid;
use self::ragdolls::Ragdolls;
use super::spin;
use crate::base::palette;
use crate::session::{Session, TrackedEnemy};
use crate::world::effects::movement::Mover;
use crate::world::effects::{MotionTracker, Painter, Shape, Sprite, Trail, combat};
use crate::world::glow::hdr;
use crate::world::models::Model;
use crate::world::sawtooth;

/// The distance from the camera within which an enemy's body is drawn, in metres.
const DRAW_DISTANCE: f32 = 170.0;
/// The distance from the camera within which an enemy has a shadow, dust and a ragdoll, in metres.
const DETAIL_DISTANCE: f32 = 70.0;
/// The speed above which a flying enemy leaves a trail, in metres a second.
const MIN_TRAIL_SPEED: f32 = 6.0;
/// The gap between a shield and the top of the enemy inside it, in metres.
const SHIELD_CLEARANCE: f32 = 0.9;
/// The fraction of its health below which an enemy smokes.
const SMOKING_HEALTH: f32 = 0.45;
/// The time for which a corpse smokes, in seconds.
const SMOKING_TIME: f32 = 3.0;

/// Returns the one colour of a kind of enemy.
fn color_of(kind: EnemyKind) -> Color {
    match kind {
        EnemyKind::Trooper => Color::srgb(1.0, 0.07, 0.2),
        EnemyKind::Crawler => Color::srgb(0.73, 1.0, 0.0),
        EnemyKind::Drone => Color::srgb(1.0, 0.13, 0.8),
        EnemyKind::Heavy => Color::srgb(1.0, 0.67, 0.0),
        EnemyKind::Warden => Color::srgb(0.6, 0.27, 1.0),
        EnemyKind::Emitter => Color::srgb(1.0, 0.4, 0.13),
    }
}

/// Identifies an enemy. Slots are reused, so the slot alone would not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EnemyId {
    slot: u16,
    generation: u8,
}

enum Body {
    Humanoid(Box<Humanoid>),
    Crawler(Crawler),
    Drone(Drone),
    Emitter,
}

/// What the window remembers about an enemy from one frame to the next.
struct Visual {
    body: Body,
    act: Act,
    motion: MotionTracker,
    trail: Trail,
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

fn center_transform(enemy: &EnemyView) -> Transform {
    Transform::from_translation(enemy.center().to_bevy()).with_rotation(enemy.rotation.to_bevy())
}

impl Visual {
    fn new(tracked: &TrackedEnemy) -> Self {
        let enemy = &tracked.current;
        Self {
            body: match enemy.kind {
                EnemyKind::Crawler => Body::Crawler(Crawler::default()),
                EnemyKind::Drone => Body::Drone(Drone::new(enemy)),
                EnemyKind::Emitter => Body::Emitter,
                kind => Body::Humanoid(Box::new(Humanoid::new(kind))),
            },
            act: Act::new(tracked),
            motion: MotionTracker::default(),
            trail: Trail::default(),
        }
    }

    /// Draws the trail by which an approaching enemy is seen from far away.
    fn draw_trail(&mut self, enemy: &EnemyView, session: &Session, painter: &mut Painter) {
        let is_flying = enemy.state != EnemyState::Dead
            && enemy.stance == Stance::Airborne
            && (enemy.is_shifted || enemy.kind == EnemyKind::Drone)
            && enemy.velocity.length() > MIN_TRAIL_SPEED;
        let color = hdr(color_of(enemy.kind), 2.5, 0.7 * f32::from(is_flying));
        self.trail
            .extend(enemy.center().to_bevy(), color, Vec3::ZERO, session);
        self.trail
            .draw(enemy_stats(enemy.kind).hit_radius * 0.2, &mut painter.glow);
    }

    /// Draws what is seen only from nearby: a shadow, smoke, and the effects of shifts and landings.
    fn draw_details(&mut self, enemy: &EnemyView, session: &Session, painter: &mut Painter) {
        let radius = enemy_stats(enemy.kind).hit_radius;
        let is_alive = enemy.state != EnemyState::Dead;
        if enemy.stance == Stance::Grounded {
            let up = (enemy.rotation * glam::Vec3::Y).to_bevy();
            let shadow = Sprite::new(Shape::Shadow, LinearRgba::BLACK.with_alpha(0.6));
            painter.sprites.flat(
                shadow,
                enemy.position.to_bevy() + up * 0.04,
                up,
                radius * 1.3,
            );
        }
        if enemy.health < SMOKING_HEALTH && self.act.seconds_dead < SMOKING_TIME {
            let center = if is_alive {
                enemy.center()
            } else {
                enemy.capsule_axis().start
            };
            combat::smoulder(
                center.to_bevy(),
                enemy.velocity.to_bevy(),
                radius * 0.7,
                7.0,
                painter,
            );
        }
        // A crawler's gravity turns at every corner, which is no shift.
        if let Body::Humanoid(humanoid) = &mut self.body {
            let character = to_character(enemy);
            let moments =
                self.motion
                    .update(&character, enemy.is_shifted && is_alive, session.dt());
            let mover = Mover {
                character: &character,
                color: color_of(enemy.kind),
                scale: radius,
                is_viewer: false,
            };
            mover.show(&moments, painter);
            if moments.has_shifted {
                humanoid.animator.shift();
            }
        }
    }

    /// Poses and draws the body, and returns the point from which it attacks.
    fn draw_body(
        &mut self,
        id: EnemyId,
        enemy: &EnemyView,
        ragdolls: &mut Ragdolls,
        session: &Session,
        painter: &mut Painter,
    ) -> Vec3 {
        let act = &self.act;
        match &mut self.body {
            Body::Humanoid(humanoid) => humanoid.draw(id, enemy, act, ragdolls, session, painter),
            Body::Crawler(crawler) => crawler.draw(enemy, act, session.dt(), painter),
            Body::Drone(drone) => drone.draw(enemy, act, session, painter),
            Body::Emitter => {
                let mut transform = center_transform(enemy) * spin(session.time(), 0.3);
                transform.translation += act.flinch.displacement.to_bevy() * 0.3;
                if enemy.state != EnemyState::Dead {
                    painter
                        .models
                        .draw_tinted(Model::Emitter, transform, act.tint);
                }
                transform.translation
            }
        }
    }

    fn draw(
        &mut self,
        id: EnemyId,
        tracked: &TrackedEnemy,
        ragdolls: &mut Ragdolls,
        session: &Session,
        painter: &mut Painter,
    ) {
        let enemy = &tracked.current;
        let center = enemy.center().to_bevy();
        let color = color_of(enemy.kind);
        self.act.update(tracked, session, painter);
        self.draw_trail(enemy, session, painter);
        let distance = center.distance(painter.view.position());
        if distance > DRAW_DISTANCE {
            return;
        }
        if let (Some(blow), Body::Humanoid(humanoid)) = (self.act.blow, &mut self.body) {
            humanoid.animator.flinch(enemy.rotation.conjugate() * blow);
        }
        let muzzle = self.draw_body(id, enemy, ragdolls, session, painter);
        if distance < DETAIL_DISTANCE {
            self.draw_details(enemy, session, painter);
        } else {
            self.motion = MotionTracker::default();
        }
        let radius = enemy_stats(enemy.kind).hit_radius;
        if let Some(direction) = self.act.shot {
            let origin = painter.origin(muzzle).moving(enemy.velocity.to_bevy());
            combat::muzzle_flash(&origin, direction, color, radius * 0.9, painter);
        }
        if tracked.has_just_died() && enemy.kind == EnemyKind::Warden {
            combat::explosion(center, radius * 5.0, color, painter);
        }
        if tracked.has_just_died() {
            let origin = painter.origin(center).moving(enemy.velocity.to_bevy());
            combat::wreck(&origin, radius, color, painter);
        }
        if enemy.is_shielded {
            let mut shield = Sprite::new(
                Shape::Bubble,
                hdr(palette::SKY, 2.5 + 4.0 * self.act.deflection, 0.9),
            );
            shield.age = sawtooth(session.time(), 0.2);
            let radius = enemy_settings(enemy.kind).height * 0.6 + SHIELD_CLEARANCE;
            // The sprite is the sphere's silhouette, moved to its near side so that the enemy is behind it.
            let nearness = (radius / distance).min(0.5);
            let front = center.lerp(painter.view.position(), nearness);
            painter
                .sprites
                .billboard(shield, front, radius * (1.0 - nearness));
        }
        telegraphs::draw(enemy, &self.act, muzzle, session, painter);
    }
}

pub(super) fn draw(session: Res<Session>, mut state: Local<EnemyVisuals>, mut painter: Painter) {
    if session.raid().is_none() {
        *state = EnemyVisuals::default();
        return;
    }
    if !state
        .ragdolls
        .as_ref()
        .is_some_and(|it| it.is_current(&session))
    {
        *state = EnemyVisuals::default();
    }
    let exists = |id: EnemyId| {
        let enemy = session.enemies.get(id.slot);
        enemy.is_some_and(|enemy| enemy.generation == id.generation)
    };
    let EnemyVisuals { visuals, ragdolls } = &mut *state;
    visuals.retain(|&id, _| exists(id));
    let ragdolls = ragdolls.get_or_insert_with(|| Ragdolls::new(&session));
    ragdolls.retain(exists);
    ragdolls.step(&session);
    for tracked in session.enemies.tracked() {
        let id = EnemyId {
            slot: tracked.slot,
            generation: tracked.current.generation,
        };
        let visual = visuals.entry(id).or_insert_with(|| Visual::new(tracked));
        visual.draw(id, tracked, ragdolls, &session, &mut painter);
    }
}
