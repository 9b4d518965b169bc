//! The record of a run, for the tally at its end.
//!
//! The host counts only credits and kills. The rest is counted here, from the events and the frames that this
//! client sees, so a player who joins late has a record only from then on.

use anydown::motion::{Character, Stance};
use hullfall_net::Frame;
use hullfall_sim::heist::{Condition, HeistEvent, Phase, body_center};
use hullfall_sim::{GameEvent, PlayerId, tuning};

/// The distance within which a teammate is taken to have done a revive, in metres. It allows for lag.
const REVIVER_RANGE: f32 = tuning::USE_REACH * 1.5;

/// What one player has done in a run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PlayerRecord {
    /// The most credits that were pocketed at once.
    pub(crate) best_find: u32,
    /// The number of teammates that the player has got up.
    pub(crate) revives: u32,
    pub(crate) times_down: u32,
    /// The greatest speed, in metres a second.
    pub(crate) top_speed: f32,
    /// The longest path from leaving the ground to meeting it again, in metres.
    pub(crate) longest_fall: f32,
    /// The length of the path since the player was last on the ground, in metres.
    pub(crate) current_fall: f32,
}

impl PlayerRecord {
    fn add_motion(&mut self, character: &Character, dt: f32) {
        let speed = character.velocity.length();
        self.top_speed = self.top_speed.max(speed);
        if character.stance == Stance::Airborne {
            self.current_fall += speed * dt;
        } else {
            self.current_fall = 0.0;
        }
        self.longest_fall = self.longest_fall.max(self.current_fall);
    }
}

#[derive(Default)]
pub(crate) struct Tally {
    /// The record of each seat.
    pub(crate) players: [PlayerRecord; PlayerId::COUNT],
    /// The seconds that the crew has spent inside spheres.
    pub(crate) raid_seconds: f32,
    /// The seconds that errands and dares have added to the clock.
    pub(crate) seconds_bought: u32,
    pub(crate) alarms: u32,
    run_id: u64,
    /// The scene time of the last frame, in seconds.
    last_time: Option<f64>,
}

/// Returns the nearest of the `standing` players to the one who was revived, if any is within reach.
fn reviver(revived: PlayerId, standing: &[(PlayerId, Character)]) -> Option<PlayerId> {
    let (_, body) = standing.iter().find(|(id, _)| *id == revived)?;
    standing
        .iter()
        .filter(|(id, _)| *id != revived)
        .map(|(id, other)| (*id, body_center(other).distance(body_center(body))))
        .filter(|&(_, distance)| distance < REVIVER_RANGE)
        .min_by(|(_, a), (_, b)| a.total_cmp(b))
        .map(|(id, _)| id)
}

impl Tally {
    fn add_event(&mut self, event: HeistEvent, standing: &[(PlayerId, Character)]) {
        match event {
            HeistEvent::TaskDone { seconds, .. } => self.seconds_bought += u32::from(seconds),
            HeistEvent::AlarmRaised => self.alarms += 1,
            HeistEvent::LootTaken { player, credits } => {
                let record = &mut self.players[player.index()];
                record.best_find = record.best_find.max(credits);
            }
            HeistEvent::Downed(player) => self.players[player.index()].times_down += 1,
            HeistEvent::Revived(player) => {
                if let Some(reviver) = reviver(player, standing) {
                    self.players[reviver.index()].revives += 1;
                }
            }
            _ => {}
        }
    }

    /// Adds a frame, and the events since the last one. A new run starts a new record.
    pub(super) fn add_frame(&mut self, frame: &Frame, events: &[GameEvent]) {
        if frame.run_id != self.run_id {
            *self = Self {
                run_id: frame.run_id,
                ..Self::default()
            };
        }
        let Some(status) = frame.later.heist.as_ref().map(|heist| &heist.status) else {
            return;
        };
        // Whoever takes an empty seat must not inherit its record.
        for id in PlayerId::all().filter(|&id| status.player(id).is_none()) {
            self.players[id.index()] = PlayerRecord::default();
        }
        let is_standing = |id| {
            let has_got_up = events.contains(&GameEvent::Heist(HeistEvent::Revived(id)));
            has_got_up
                || status
                    .player(id)
                    .is_some_and(|player| player.condition == Condition::Up)
        };
        let players = frame
            .later
            .players
            .iter()
            .filter(|player| is_standing(player.id));
        let standing = Vec::from_iter(players.map(|player| (player.id, player.actor.character)));
        for event in events {
            if let GameEvent::Heist(event) = *event {
                self.add_event(event, &standing);
            }
        }
        let time = frame.later.time;
        let dt = self
            .last_time
            .replace(time)
            .map_or(0.0, |last| (time - last).max(0.0)) as f32;
        if status.phase == Phase::Raid {
            self.raid_seconds += dt;
            for (id, character) in &standing {
                self.players[id.index()].add_motion(character, dt);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use anydown::glam::Vec3;

    use super::*;

    fn standing_at(x: f32) -> Character {
        Character::new(Vec3::X * x, Vec3::NEG_Z)
    }

    #[test]
    fn the_longest_of_two_drops_is_half_g_t_squared() {
        const GRAVITY: f32 = 20.0;
        const DT: f32 = 0.01;
        let mut record = PlayerRecord::default();
        let mut character = standing_at(0.0);
        for seconds in [3.0, 2.0] {
            character.stance = Stance::Airborne;
            for step in 0..(seconds / DT) as u16 {
                character.velocity = Vec3::X * GRAVITY * (f32::from(step) + 0.5) * DT;
                record.add_motion(&character, DT);
            }
            character.stance = Stance::Grounded;
            record.add_motion(&character, DT);
        }
        assert!((record.longest_fall - 90.0).abs() < 0.7, "{record:?}");
        assert!((record.top_speed - 60.0).abs() < 0.4, "{record:?}");
    }

    #[test]
    fn a_revive_counts_for_the_nearest_teammate_and_getting_up_alone_counts_for_nobody() {
        let places = [0.0, 2.5, 1.0, 50.0].map(standing_at);
        let standing = Vec::from_iter(PlayerId::all().zip(places));
        let mut tally = Tally::default();
        for revived in [0, 3] {
            tally.add_event(HeistEvent::Revived(standing[revived].0), &standing);
        }
        assert_eq!(
            tally.players.map(|record| record.revives),
            [0, 0, 1, 0, 0, 0, 0, 0]
        );
    }
}
