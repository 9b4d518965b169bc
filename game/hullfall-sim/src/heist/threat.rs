//! The threat, which sets the difficulty and times the waves. `enemy/spawning.rs` spawns them.
//!
//! 1. The threat starts higher in each sphere. It rises with time, and faster while alarms sound.
//! 2. The threat and the size of the crew give the [`Difficulty`].
//! 3. A timer fills at the difficulty's rate. When it is full, and not too many enemies are alerted
//!    already, a wave is queued.

use serde::Serialize;

use super::{GameMode, Heist, HeistEvent};
use crate::tuning::{self, DT, Difficulty};

const SECONDS_PER_MINUTE: f32 = 60.0;
const TENTHS_PER_LEVEL: u8 = 10;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Threat {
    pub(super) level: f32,
    pub(super) difficulty: Difficulty,
    /// How much of the wait for the next wave has passed, from 0 to 1.
    wave_timer: f32,
    /// The number of enemies that are queued to spawn. Fractions carry over from wave to wave.
    queued_spawns: f32,
}

impl Threat {
    /// Returns the threat at the start of a raid on the sphere at `depth`.
    pub(super) fn new(depth: usize, player_count: usize) -> Self {
        let level = tuning::THREAT_PER_DEPTH * depth as f32;
        Self {
            level,
            difficulty: tuning::difficulty(level, player_count),
            ..Self::default()
        }
    }

    /// Queues a wave now, whatever the timer says.
    pub(super) fn queue_wave(&mut self) {
        self.queued_spawns += self.difficulty.wave_size;
    }

    pub(super) fn has_queued_spawn(&self) -> bool {
        self.queued_spawns >= 1.0
    }

    pub(super) fn dequeue_spawn(&mut self) {
        self.queued_spawns = (self.queued_spawns - 1.0).max(0.0);
    }
}

impl Heist {
    pub(super) fn update_threat(&mut self) {
        let dt = DT as f32;
        let threat = &mut self.threat;
        if self.config.mode != GameMode::Tutorial {
            let alarm_count = self.status.alarms.len() as f32;
            let per_minute =
                tuning::THREAT_PER_MINUTE + tuning::THREAT_PER_ALARM_MINUTE * alarm_count;
            threat.level += per_minute * dt / SECONDS_PER_MINUTE;
            threat.wave_timer += dt / threat.difficulty.wave_interval;
        }
        let living = self.crew.members().filter(|member| member.is_alive());
        threat.difficulty = tuning::difficulty(threat.level, living.count());

        let old_level = self.status.threat_tenths / TENTHS_PER_LEVEL;
        self.status.threat_tenths = (threat.level * f32::from(TENTHS_PER_LEVEL)) as u8;
        let new_level = self.status.threat_tenths / TENTHS_PER_LEVEL;
        if new_level > old_level {
            self.events.push(HeistEvent::ThreatLevel(new_level));
        }

        let alerted_count = self.enemies.alerted_count() as f32;
        if threat.wave_timer >= 1.0 && alerted_count < threat.difficulty.max_alerted {
            threat.wave_timer = 0.0;
            threat.queue_wave();
        }
    }
}
