//! Chooses the effects and the screen shake for players' shots and blows, and for explosions.

use anydown::collision::{Collision, Ray};
use anydown::glam;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{
    CombatEvent, EnemyView, ExplosionKind, Segment, Weapon, WeaponEvent, body_center, eye_position,
};
use hullfall_sim::tuning::{enemy_stats, weapon_stats};
use hullfall_sim::{GameEvent, PlayerId, ReferenceFrame};

use crate::base::palette;
use crate::session::Session;
use crate::world::avatar::{Avatars, weapon_color};
use crate::world::effects::{Burst, Look, Painter, combat, sparkle};
use crate::world::glow::hdr;

/// The trauma of a shot, for each second between the weapon's shots.
const SHOT_TRAUMA_PER_INTERVAL: f32 = 0.4;
/// The damage that causes the strongest screen shake.
const FULL_TRAUMA_DAMAGE: f32 = 25.0;
/// The longest tracer, in metres. One that crossed a whole sphere would be gone too soon to be seen.
const MAX_TRACER_LENGTH: f32 = 45.0;
/// The distance between the embers that a lance leaves along its beam, in metres.
const EMBER_SPACING: f32 = 0.8;

/// Returns the fraction of `path` that a pellet travels before it hits a living enemy, or 1 if it hits none.
fn fraction_before_enemy(path: Segment, session: &Session) -> f32 {
    let hit = |enemy: &EnemyView| {
        path.hit_capsule(enemy.capsule_axis(), enemy_stats(enemy.kind).hit_radius)
    };
    session.enemies.living().filter_map(hit).fold(1.0, f32::min)
}

struct Feedback<'a, 'w> {
    session: &'a Session,
    avatars: &'a Avatars,
    painter: Painter<'w>,
}

impl Feedback<'_, '_> {
    /// Shows a muzzle flash, and a tracer for each pellet. The pellets are traced again here, for their look only.
    fn shot(&mut self, player: PlayerId, weapon: Weapon, aim: glam::Vec3, tick: u64) {
        let session = self.session;
        let painter = &mut self.painter;
        let Some(shooter) = session.character_of(player) else {
            return;
        };
        let start = self
            .avatars
            .muzzle(player)
            .unwrap_or(body_center(&shooter).to_bevy());
        let still = painter.origin(start);
        let muzzle = still.moving(shooter.velocity.to_bevy());
        let stats = weapon_stats(weapon);
        let color = weapon_color(weapon);
        let size = if weapon == Weapon::Carbine {
            0.36
        } else {
            0.55
        };
        combat::muzzle_flash(&muzzle, aim.to_bevy(), color, size, painter);
        let eyes = eye_position(&shooter);
        for direction in weapon.pellet_directions(aim, player, tick) {
            let ray = Ray::new(eyes, direction, stats.range);
            let hit = session.level().world.cast(&ray, session.time());
            let path = Segment::new(eyes, ray.at(hit.map_or(ray.length, |hit| hit.distance)));
            let fraction = if stats.pierces {
                1.0
            } else {
                fraction_before_enemy(path, session)
            };
            let travel = path.start.lerp(path.end, fraction).to_bevy() - start;
            let near = travel.clamp_length_max(MAX_TRACER_LENGTH);
            if stats.pierces {
                painter.emit(
                    &still,
                    Burst::single(Look::Beam(travel), hdr(color, 6.0, 1.0), 0.14, 0.45),
                );
                for index in 1..(near.length() / EMBER_SPACING) as u32 {
                    let along = still.offset(near.clamp_length_max(index as f32 * EMBER_SPACING));
                    painter.emit(
                        &along,
                        Burst::spray(Look::Ember, hdr(color, 5.0, 1.0), 1, 1.5, 0.07, 1.3),
                    );
                }
            } else {
                painter.emit(
                    &muzzle,
                    Burst::single(Look::Tracer(near), hdr(color, 6.0, 1.0), 0.035, 0.11),
                );
            }
            if let Some(hit) = hit.filter(|_| fraction == 1.0) {
                combat::ricochet(&hit, color, painter);
            }
        }
    }

    fn melee(&mut self, player: PlayerId) {
        let Some(attacker) = self.session.character_of(player) else {
            return;
        };
        let fist = body_center(&attacker) + attacker.facing * 1.3 + attacker.up * 0.3;
        let origin = self
            .painter
            .origin(fist.to_bevy())
            .moving(attacker.velocity.to_bevy());
        combat::strike(&origin, attacker.facing.to_bevy(), &mut self.painter);
    }

    /// Shows the sandbox's shot, which shoves whatever it hits.
    fn shove(&mut self, player: PlayerId, frame: ReferenceFrame, local_end: glam::Vec3) {
        let frame = frame.motion(self.session.level(), self.session.time(), |_| None);
        let end = frame.unwrap_or_default().pose.to_world(local_end).to_bevy();
        let Some(shooter) = self.session.character_of(player) else {
            return;
        };
        let color = palette::of_player(player);
        let start = body_center(&shooter).to_bevy();
        let origin = self.painter.origin(start);
        self.painter.emit(
            &origin,
            Burst::single(Look::Beam(end - start), hdr(color, 4.0, 1.0), 0.1, 0.2),
        );
        sparkle(end, color, &mut self.painter);
    }

    fn combat_event(&mut self, event: CombatEvent) {
        match event {
            CombatEvent::Fired {
                player,
                weapon,
                aim,
            } => self.shot(player, weapon, aim, self.session.tick() as u64),
            CombatEvent::Melee { player } => self.melee(player),
            CombatEvent::Explosion { kind, position } => {
                let color = if kind == ExplosionKind::Shockwave {
                    palette::VIOLET
                } else {
                    palette::AMBER
                };
                combat::explosion(position.to_bevy(), kind.radius(), color, &mut self.painter);
            }
            CombatEvent::PlayerHurt { damage, .. } => {
                let trauma = f32::from(damage) / FULL_TRAUMA_DAMAGE;
                self.painter.view.shake.add_trauma(trauma);
            }
            // Each enemy shows its own shots and wounds.
            CombatEvent::Launched { .. } | CombatEvent::EnemyHit { .. } => {}
        }
    }
}

pub(super) fn react_to_events(session: Res<Session>, avatars: Res<Avatars>, painter: Painter) {
    let mut feedback = Feedback {
        session: &session,
        avatars: &avatars,
        painter,
    };
    let events = &session.events;
    for weapon_use in &events.weapon {
        match weapon_use.event {
            WeaponEvent::Fired(weapon) => {
                feedback.shot(session.local_id(), weapon, weapon_use.aim, weapon_use.tick);
                let trauma = weapon_stats(weapon).interval * SHOT_TRAUMA_PER_INTERVAL;
                feedback.painter.view.shake.add_trauma(trauma);
            }
            WeaponEvent::Melee => feedback.melee(session.local_id()),
            _ => {}
        }
    }
    for &event in &events.combat {
        feedback.combat_event(event);
    }
    for event in &events.game {
        if let GameEvent::Shot {
            player, frame, end, ..
        } = *event
        {
            feedback.shove(player, frame, end);
        }
    }
}
