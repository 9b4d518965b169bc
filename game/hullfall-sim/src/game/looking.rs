//! The sandbox's shove, and pings.

use anydown::collision::Ray;
use anydown::motion::Stance;

use super::Game;
use crate::sight::{self, Sight, Target};
use crate::tuning::{self, DT, MAX_REWIND};
use crate::{News, PlayerId};

impl Game {
    /// Only what is in the looker's own zone can be met.
    pub(super) fn use_sight(&mut self, id: PlayerId, sight: &Sight, is_shot: bool) {
        let Some(looker) = self
            .player(id)
            .filter(|actor| !is_shot || actor.character.stance != Stance::Ragdoll)
        else {
            return;
        };
        let (arena, physics) = self.around(id);
        let (level, zone) = (arena.level().clone(), arena.zone());
        let eyes = looker.character.position + looker.character.up * looker.settings().eye_height();
        let (ray, ago) = (
            Ray::new(eyes, sight.aim, tuning::SIGHT_RANGE),
            usize::from(sight.ticks_ago).min(MAX_REWIND),
        );
        let times = (self.time() - ago as f64 * DT, self.time());
        let players =
            self.players()
                .filter(|&(other, _)| other != id)
                .filter_map(|(other, actor)| {
                    let player = self.seats[other.index()]
                        .player
                        .as_ref()
                        .filter(|player| player.zone == zone)?;
                    let (shape, pose) = sight::outline(
                        &level,
                        &player.ago(ago, &actor.character),
                        actor.settings().height,
                        times,
                    );
                    Some((Target::Player(other), shape, pose))
                });
        let past = ago
            .checked_sub(1)
            .and_then(|index| self.past_bodies.get(index));
        let bodies = level
            .scene
            .bodies
            .iter()
            .zip(physics.bodies())
            .enumerate()
            .map(|(index, (body, now))| {
                (
                    Target::Body(index),
                    body.shape.clone(),
                    past.map_or(now.pose, |poses| poses[index]),
                )
            });
        let (end, target) = sight::trace(&level, &ray, times.1, players.chain(bodies));
        if !is_shot {
            return self
                .news
                .extend(target.map(|target| News::Pinged { player: id, target }));
        }
        self.news.push(News::Shot {
            player: id,
            end,
            target,
        });
        match target {
            Some(Target::Body(index)) => {
                let impulse = tuning::SHOT_IMPULSE
                    .0
                    .min(level.scene.bodies[index].mass * tuning::SHOT_IMPULSE.1);
                self.zone(zone)
                    .physics
                    .push_body(index, ray.direction * impulse);
            }
            Some(Target::Player(other)) => {
                let Some((_, actor)) = self.player_mut(other) else {
                    return;
                };
                let settings = *actor.settings();
                actor
                    .character
                    .shove(ray.direction * tuning::SHOT_SHOVE, &settings);
            }
            _ => {}
        }
    }
}
