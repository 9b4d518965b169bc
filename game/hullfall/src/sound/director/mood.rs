//! Chooses the music's mood and intensity. The most urgent mood that has a cause wins, and each outlasts
//! its cause by a few seconds, so that the music does not flicker.

use super::situation::{Danger, Situation, Stage};
use crate::sound::music::{Direction, Mood};

/// The threat from which the music never goes back to casing.
const HIGH_THREAT: f32 = 2.0;
/// The threat at which it is at its most intense.
const MAX_THREAT: f32 = 4.5;
/// The intensity that each searching or hunting enemy adds.
const INTENSITY_PER_ENEMY: f32 = 0.1;
/// The intensity of the boss's first phase, and what each later one adds.
const BOSS_INTENSITY: f32 = 0.25;
const INTENSITY_PER_BOSS_PHASE: f32 = 0.35;
/// The least intensity of an escape.
const ESCAPE_INTENSITY: f32 = 0.4;
/// The intensity of the moods that have no threat to follow.
const STEADY_INTENSITY: f32 = 0.7;
/// The time for which it is the escape once the exit has opened, in seconds. A crew may then stay to loot.
const UNLOCK_ESCAPE_TIME: f32 = 45.0;
/// The times for which each mood outlasts its cause, in seconds.
const THREAT_HOLD: f32 = 12.0;
const COMBAT_HOLD: f32 = 7.0;
const ALARM_HOLD: f32 = 5.0;
const BOSS_HOLD: f32 = 15.0;
/// The rate at which the intensity may fall, per second. It rises at once.
const INTENSITY_FALL_RATE: f32 = 0.04;

/// The seconds for which a mood will still be wanted.
#[derive(Default)]
struct Hold(f32);

impl Hold {
    /// Returns whether the mood is wanted. It is for `seconds` after it last `has_cause`.
    fn update(&mut self, has_cause: bool, seconds: f32, dt: f32) -> bool {
        self.0 = if has_cause { seconds } else { self.0 - dt };
        self.0 > 0.0
    }
}

#[derive(Default)]
pub(super) struct MoodTracker {
    threat: Hold,
    combat: Hold,
    alarm: Hold,
    boss: Hold,
    escape: Hold,
    was_unlocked: bool,
    boss_phase: u8,
    /// The intensity that the enemies nearby add, which falls slowly.
    pressure: f32,
}

impl MoodTracker {
    pub(super) fn update(&mut self, situation: &Situation, dt: f32) -> Direction {
        let depth = situation.depth;
        let mood = match situation.stage {
            Stage::Raid(danger) => {
                let mood = self.raid_mood(&danger, dt);
                let intensity = self.intensity(mood, &danger).clamp(0.0, 1.0);
                return Direction {
                    mood,
                    intensity,
                    depth,
                };
            }
            Stage::Idle => Mood::Menu,
            Stage::Out => Mood::Tally,
            Stage::Lost => Mood::Defeat,
        };
        *self = Self::default();
        Direction {
            mood,
            intensity: STEADY_INTENSITY,
            depth,
        }
    }

    fn raid_mood(&mut self, danger: &Danger, dt: f32) -> Mood {
        let pressure = (danger.hunters + danger.searchers) as f32 * INTENSITY_PER_ENEMY;
        self.pressure = pressure
            .min(1.0)
            .max(self.pressure - INTENSITY_FALL_RATE * dt);
        self.boss_phase = danger.boss_phase.unwrap_or(self.boss_phase);
        let has_just_unlocked = danger.is_unlocked && !self.was_unlocked;
        self.was_unlocked = danger.is_unlocked;

        let is_escape = self
            .escape
            .update(has_just_unlocked, UNLOCK_ESCAPE_TIME, dt)
            || danger.is_time_short;
        let is_boss = self.boss.update(danger.boss_phase.is_some(), BOSS_HOLD, dt);
        let is_alarm = self.alarm.update(danger.is_alarm_heard, ALARM_HOLD, dt);
        let is_combat = self.combat.update(danger.hunters > 0, COMBAT_HOLD, dt);
        let is_uneasy = danger.searchers > 0 || is_combat || is_alarm || is_boss || is_escape;
        let is_threat =
            self.threat.update(is_uneasy, THREAT_HOLD, dt) || danger.threat >= HIGH_THREAT;
        if is_escape {
            Mood::Escape
        } else if is_boss {
            Mood::Boss
        } else if is_alarm {
            Mood::Alarm
        } else if is_combat {
            Mood::Combat
        } else if is_threat {
            Mood::Threat
        } else {
            Mood::Casing
        }
    }

    fn intensity(&self, mood: Mood, danger: &Danger) -> f32 {
        let general = danger.threat / MAX_THREAT + self.pressure;
        match mood {
            Mood::Casing => danger.threat / HIGH_THREAT,
            Mood::Boss => BOSS_INTENSITY + INTENSITY_PER_BOSS_PHASE * f32::from(self.boss_phase),
            Mood::Escape if danger.is_time_short => 1.0,
            Mood::Escape => ESCAPE_INTENSITY + general,
            _ => general,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DT: f32 = 0.1;

    /// Keeps up `danger` for this long, and returns the last direction.
    fn endure(tracker: &mut MoodTracker, danger: Danger, seconds: f32) -> Direction {
        let situation = Situation {
            stage: Stage::Raid(danger),
            depth: 0,
        };
        let frames = (seconds / DT).round() as usize;
        (0..frames)
            .map(|_| tracker.update(&situation, DT))
            .reduce(|_, last| last)
            .unwrap()
    }

    #[test]
    fn a_fight_starts_at_once_rides_out_a_lull_and_cools_by_way_of_threat() {
        let tracker = &mut MoodTracker::default();
        let calm = Danger::default();
        let hunted = Danger { hunters: 2, ..calm };
        assert_eq!(endure(tracker, calm, 5.0).mood, Mood::Casing);
        assert_eq!(
            endure(
                tracker,
                Danger {
                    searchers: 1,
                    ..calm
                },
                DT
            )
            .mood,
            Mood::Threat
        );
        let skirmish = endure(tracker, hunted, DT);
        assert_eq!(skirmish.mood, Mood::Combat);
        assert!(
            endure(tracker, Danger { hunters: 8, ..calm }, DT).intensity > skirmish.intensity + 0.5
        );
        assert_eq!(endure(tracker, calm, 4.0).mood, Mood::Combat);
        assert_eq!(endure(tracker, calm, 6.0).mood, Mood::Threat);
        assert_eq!(endure(tracker, calm, 15.0).mood, Mood::Casing);
        assert_eq!(
            endure(
                tracker,
                Danger {
                    threat: 3.0,
                    ..calm
                },
                DT
            )
            .mood,
            Mood::Threat
        );
    }

    #[test]
    fn a_crew_that_stays_to_loot_hears_the_escape_again_only_when_time_is_short() {
        let tracker = &mut MoodTracker::default();
        let boss = Danger {
            boss_phase: Some(2),
            is_alarm_heard: true,
            ..Danger::default()
        };
        assert_eq!(endure(tracker, boss, 1.0).mood, Mood::Boss);
        let unlocked = Danger {
            is_unlocked: true,
            ..Danger::default()
        };
        assert_eq!(endure(tracker, unlocked, DT).mood, Mood::Escape);
        assert_eq!(endure(tracker, unlocked, 90.0).mood, Mood::Casing);
        let late = endure(
            tracker,
            Danger {
                is_time_short: true,
                ..unlocked
            },
            DT,
        );
        assert_eq!((late.mood, late.intensity), (Mood::Escape, 1.0));

        // Nothing of one sphere is held over into the next.
        tracker.update(
            &Situation {
                stage: Stage::Out,
                depth: 1,
            },
            DT,
        );
        assert_eq!(endure(tracker, Danger::default(), DT).mood, Mood::Casing);
    }
}
