//! Works out what an enemy is doing, from its state and the frame's events, as numbers that poses blend by.

use anydown::glam;
use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};
use hullfall_sim::heist::{
    ChamberGravity, CombatEvent, EnemyKind, EnemyState, EnemyView, HitResult, Projectile,
    Telegraph, body_center,
};
use hullfall_sim::tuning::enemy_stats;

use super::color_of;
use crate::base::palette;
use crate::session::{Session, TrackedEnemy};
use crate::world::effects::{Painter, combat};
use crate::world::figure::{Spring, easing, ramp};
use crate::world::models::Tint;

/// The rate at which the pose of an attack is taken, per second.
const WINDUP_RATE: f32 = 9.0;
/// The rate at which it is left, per second.
const RELAX_RATE: f32 = 4.0;
/// The time for which it is held after a telegraph or a shot, in seconds.
const FOLLOW_THROUGH: f32 = 0.3;
/// The rate at which recoil dies away, per second.
const RECOIL_DECAY: f32 = 9.0;
/// The rate at which the flash of a hit dies away, per second.
const FLASH_DECAY: f32 = 16.0;
/// The time after the player's own hit in which a loss of health is taken to be the same hit, in seconds.
const HIT_ECHO_TIME: f32 = 0.35;
/// The distance from an enemy's head within which a projectile may be its own, in metres. It is drawn in the past.
const MAX_LAUNCH_DISTANCE: f32 = 6.0;
/// The time in which a corpse's colour dies, in seconds.
const FADE_TIME: f32 = 0.5;

pub(super) struct Act {
    /// The centre of the player whom the enemy is hunting.
    pub(super) target: Option<Vec3>,
    /// The attack that is being made, or that was made last.
    pub(super) attack: Telegraph,
    /// The progress of the telegraph, from 0 as it starts to 1 as the attack is made.
    pub(super) progress: f32,
    /// How far the body is in the pose of that attack, from 0 to 1.
    pub(super) windup: f32,
    /// The kick of the last shot, which decays from 1 toward 0.
    pub(super) recoil: f32,
    /// The direction of a shot that was fired in this frame.
    pub(super) shot: Option<Vec3>,
    /// The direction and the force, from 0 to 1, of a hit that was taken in this frame.
    pub(super) blow: Option<glam::Vec3>,
    /// The push of recent hits, in the world.
    pub(super) flinch: Spring,
    /// The glare of the last hit that a shield stopped, which decays from 1 toward 0.
    pub(super) deflection: f32,
    pub(super) seconds_dead: f32,
    pub(super) tint: Tint,
    /// The seconds for which the pose of the attack will still be held.
    hold_time: f32,
    flash: f32,
    seconds_since_own_hit: f32,
}

/// Returns whether `projectile` started nearer to the head of the enemy in `slot` than to any other's.
fn is_fired_by(slot: u16, projectile: &Projectile, session: &Session) -> bool {
    let distance = |enemy: &EnemyView| enemy.capsule_axis().end.distance(projectile.position);
    let is_armed = |enemy: &&EnemyView| {
        matches!(enemy.state, EnemyState::Hunt(_)) && enemy.kind != EnemyKind::Crawler
    };
    let own = session.enemies.get(slot).filter(is_armed).map(distance);
    own.is_some_and(|own| {
        own < MAX_LAUNCH_DISTANCE
            && session
                .enemies
                .iter()
                .filter(is_armed)
                .all(|it| distance(it) >= own)
    })
}

impl Act {
    pub(super) fn new(tracked: &TrackedEnemy) -> Self {
        let is_corpse = tracked.current.state == EnemyState::Dead;
        Self {
            target: None,
            attack: Telegraph::Attack,
            progress: 0.0,
            windup: 0.0,
            recoil: 0.0,
            shot: None,
            blow: None,
            flinch: Spring::default(),
            deflection: 0.0,
            seconds_dead: if is_corpse { FADE_TIME } else { 0.0 },
            tint: Tint::new(Color::BLACK, Color::BLACK),
            hold_time: 0.0,
            flash: 0.0,
            seconds_since_own_hit: f32::INFINITY,
        }
    }

    /// Reacts to a hit from `attacker`, which a shield may have stopped.
    fn take_hit(
        &mut self,
        enemy: &EnemyView,
        attacker: Vec3,
        is_shielded: bool,
        painter: &mut Painter,
    ) {
        let radius = enemy_stats(enemy.kind).hit_radius;
        let center = enemy.center().to_bevy();
        let back = (attacker - center).normalize_or(Vec3::Y);
        let origin = painter
            .origin(center + back * radius * 0.6)
            .moving(enemy.velocity.to_bevy());
        if is_shielded {
            self.deflection = painter.flash_strength();
            combat::wound(&origin.offset(back * radius), back, palette::SKY, painter);
            return;
        }
        combat::wound(&origin, back, color_of(enemy.kind), painter);
        let force = match enemy.kind {
            EnemyKind::Warden => 0.12,
            EnemyKind::Heavy => 0.35,
            _ => 1.0,
        };
        self.flash = 0.7 * force * painter.flash_strength();
        // Many pellets in one frame are one blow.
        self.blow = Some(to_anydown(-back) * force);
    }

    fn read_events(&mut self, tracked: &TrackedEnemy, session: &Session, painter: &mut Painter) {
        let enemy = &tracked.current;
        let own_center = || body_center(&session.local_character()).to_bevy();
        for event in &session.events.combat {
            match event {
                CombatEvent::EnemyHit { slot, result, .. } if *slot == tracked.slot => {
                    self.seconds_since_own_hit = 0.0;
                    self.take_hit(enemy, own_center(), *result == HitResult::Shielded, painter);
                }
                CombatEvent::Launched {
                    projectile,
                    player: None,
                } if is_fired_by(tracked.slot, projectile, session) => {
                    self.shot = Some(projectile.velocity.normalize_or_zero().to_bevy());
                    self.recoil = 1.0;
                    self.hold_time = FOLLOW_THROUGH;
                }
                _ => {}
            }
        }
        // A client is told only of its own hits. Those of teammates show as a loss of health.
        let is_hurt = tracked.previous.is_some_and(|it| it.health > enemy.health);
        if is_hurt && self.seconds_since_own_hit > HIT_ECHO_TIME {
            self.take_hit(
                enemy,
                self.target.unwrap_or_else(own_center),
                false,
                painter,
            );
        }
    }

    fn wind_up(&mut self, enemy: &EnemyView, session: &Session) {
        let dt = session.dt();
        self.hold_time -= dt;
        if let Some(attack) = enemy.telegraph {
            self.attack = attack;
            self.progress = (self.progress + dt / enemy_stats(enemy.kind).telegraph_time).min(1.0);
        } else {
            self.progress = 0.0;
        }
        let is_under_way = match self.attack {
            Telegraph::Attack => false,
            Telegraph::Slam => enemy.is_shifted,
            Telegraph::Heave | Telegraph::Well => session.raid().is_some_and(|raid| {
                raid.heist
                    .status
                    .mechanisms
                    .gravity_at(session.tick() as u64)
                    != ChamberGravity::Off
            }),
        };
        if enemy.telegraph.is_some() || is_under_way {
            self.hold_time = FOLLOW_THROUGH;
        }
        if self.hold_time > 0.0 && enemy.state != EnemyState::Dead {
            self.windup += (1.0 - self.windup) * easing(WINDUP_RATE, dt);
        } else {
            self.windup *= 1.0 - easing(RELAX_RATE, dt);
        }
    }

    pub(super) fn update(
        &mut self,
        tracked: &TrackedEnemy,
        session: &Session,
        painter: &mut Painter,
    ) {
        let enemy = &tracked.current;
        let dt = session.dt();
        self.target = match enemy.state {
            EnemyState::Hunt(player) => session
                .character_of(player)
                .map(|it| body_center(&it).to_bevy()),
            _ => None,
        };
        self.shot = None;
        self.blow = None;
        self.recoil *= 1.0 - easing(RECOIL_DECAY, dt);
        self.flash *= 1.0 - easing(FLASH_DECAY, dt);
        self.deflection *= 1.0 - easing(RECOIL_DECAY, dt);
        self.seconds_since_own_hit += dt;
        if enemy.state == EnemyState::Dead {
            self.seconds_dead += dt;
        }
        self.read_events(tracked, session, painter);
        self.wind_up(enemy, session);
        self.flinch.kick(self.blow.unwrap_or_default());
        self.flinch.step(dt);

        // A corpse goes dark, so that colour always means a threat.
        let color = color_of(enemy.kind);
        let death = ramp(0.0, FADE_TIME, self.seconds_dead);
        self.tint = Tint {
            trim: color.mix(&Color::srgb(0.2, 0.2, 0.22), death * 0.85),
            lamp: color.mix(&Color::WHITE, 0.22).mix(&Color::BLACK, death),
            flash: self.flash,
            charge: self.progress.max(self.recoil) * painter.flash_strength(),
            is_highlighted: enemy.state != EnemyState::Dead,
        };
    }
}
