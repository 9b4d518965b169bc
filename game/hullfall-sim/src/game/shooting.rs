//! Pings, and the sandbox's shots, which shove what they hit. Both are hitscan with lag compensation.

use anydown::Pose;
use anydown::collision::Ray;
use anydown::motion::Stance;
use anydown::space::Moving;

use super::Game;
use crate::hitscan::{Hitbox, HitscanHit, hitscan};
use crate::lag_compensation::character_hitbox;
use crate::tuning::{self, MAX_REWIND};
use crate::{AimRay, CharacterId, GameEvent, PlayerId, ReferenceFrame, Relative, Target};

impl Game {
    pub(super) fn ping(&mut self, id: PlayerId, aim: &AimRay) {
        let Some(ray) = self.start_hitscan(id, aim) else {
            return;
        };
        if let Some(HitscanHit { target, .. }) = self.rewound_hitscan(id, &ray, aim.ticks_ago) {
            self.events.push(GameEvent::Pinged { player: id, target });
        }
    }

    pub(super) fn shoot(&mut self, id: PlayerId, aim: &AimRay) {
        let Some(ray) = self.start_hitscan(id, aim) else {
            return;
        };
        let shooter = self.player(id);
        if shooter.is_some_and(|actor| actor.character.stance == Stance::Ragdoll) {
            return;
        }
        let hit = self.rewound_hitscan(id, &ray, aim.ticks_ago);
        let end = ray.at(hit.as_ref().map_or(ray.length, |hit| hit.distance));
        let target = hit.map(|hit| hit.target);
        let (arena, _) = self.zone_of(id);
        let frame = ReferenceFrame::at(arena.level(), ray.origin, self.time());
        let end = Relative::new(
            &Moving::still(Pose::at(end)),
            frame,
            arena.level(),
            self.time(),
        );
        self.events.push(GameEvent::Shot {
            player: id,
            frame: end.frame,
            end: end.local.pose.position,
            target,
        });
        match target {
            Some(Target::Body(index)) => {
                let (arena, _) = self.zone_of(id);
                let mass = arena.level().scene.bodies[index].mass;
                let impulse = tuning::SHOT_IMPULSE.min(mass * tuning::SHOT_MAX_BODY_SPEED);
                let physics = &mut self.load_zone(arena.zone()).physics;
                physics.apply_body_impulse(index, ray.direction * impulse);
            }
            Some(Target::Player(victim)) => self.shove(victim.into(), &ray),
            Some(Target::Dummy(victim)) => self.shove(victim.into(), &ray),
            Some(Target::Ground(..)) | None => {}
        }
    }

    fn shove(&mut self, victim: CharacterId, shot: &Ray) {
        let Some(actor_id) = self.actor_id(victim) else {
            return;
        };
        let (arena, _) = self.zone_of(victim);
        let actor = &mut self.load_zone(arena.zone()).physics[actor_id];
        let settings = *actor.settings();
        let velocity = shot.direction * tuning::SHOT_SHOVE_SPEED;
        actor.character.shove(velocity, &settings);
    }

    /// Starts the player's cooldown and returns the ray from their eyes, unless they must still wait.
    fn start_hitscan(&mut self, id: PlayerId, aim: &AimRay) -> Option<Ray> {
        let tick = self.tick;
        let (player, actor) = self.player_mut(id)?;
        if tick < player.next_hitscan_tick {
            return None;
        }
        player.next_hitscan_tick = tick + tuning::HITSCAN_COOLDOWN;
        let eyes = actor.character.capsule(actor.settings()).b;
        Some(Ray::new(eyes, aim.direction, tuning::HITSCAN_RANGE))
    }

    /// Tests `ray` against the shooter's own zone, with the players and bodies as they were `ticks_ago`.
    fn rewound_hitscan(&self, shooter: PlayerId, ray: &Ray, ticks_ago: u8) -> Option<HitscanHit> {
        let (arena, physics) = self.zone_of(shooter);
        let level = arena.level();
        let ticks_ago = usize::from(ticks_ago).min(MAX_REWIND);
        let time = self.time();

        let mut hitboxes = Vec::new();
        for (id, actor) in self.players() {
            if let Some(player) = &self.seats[id.index()].player
                && id != shooter
                && player.zone == arena.zone()
            {
                let past = player.history.rewind(ticks_ago);
                let character =
                    past.map_or(actor.character, |past| past.carried(level, physics, time));
                let height = character.height(actor.settings());
                let (shape, pose) = character_hitbox(&character, height);
                hitboxes.push(Hitbox {
                    target: Target::Player(id),
                    shape,
                    pose,
                });
            }
        }
        // A dummy mostly stands still, so it has no history to rewind.
        for (id, actor) in self.dummies().filter(|_| arena.zone() == 0) {
            let height = actor.settings().height;
            let (shape, pose) = character_hitbox(&actor.character, height);
            hitboxes.push(Hitbox {
                target: Target::Dummy(id),
                shape,
                pose,
            });
        }
        for (index, body) in level.scene.bodies.iter().enumerate() {
            let Some(present) = physics.body(index) else {
                continue;
            };
            let past = self.body_history.rewind(ticks_ago, index);
            hitboxes.push(Hitbox {
                target: Target::Body(index),
                shape: body.shape.clone(),
                pose: past.map_or(present, |past| past.in_world(level, time)).pose,
            });
        }
        hitscan(level, ray, time, &hitboxes)
    }
}
