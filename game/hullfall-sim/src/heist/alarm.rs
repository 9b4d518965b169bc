//! Alarms. An alarm spreads outward from its siren until it is silenced, and each guard whose post it
//! reaches goes to the siren.

use serde::{Deserialize, Serialize};

use super::{Heist, HeistEvent, Site, TaskKind};
use crate::tuning::{self, DT, ticks};

/// Metres from a sounding siren within which a strongbox raises no alarm of its own.
const MIN_SIREN_SPACING: f32 = 15.0;
/// The most alarms that can sound at once.
const MAX_ALARMS: usize = 8;
/// Metres above the floor at which enemies hear a siren.
const SIREN_HEIGHT: f32 = 0.5;

/// An alarm that is sounding.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    /// Where the siren stands.
    pub site: Site,
    /// The tick at which the alarm was raised.
    pub start_tick: u64,
}

impl Alarm {
    /// Returns the metres that the alarm has spread by `tick`.
    pub fn radius(&self, tick: f64) -> f32 {
        let seconds = (tick - self.start_tick as f64).max(0.0) * DT;
        seconds as f32 * tuning::ALARM_SPEED
    }

    /// Returns the first tick at which the alarm can be silenced.
    pub fn silenceable_at(&self) -> u64 {
        self.start_tick + ticks(tuning::SIREN_LOCK_TIME)
    }
}

impl Heist {
    pub(super) fn raise_alarm(&mut self, site: Site) {
        let alarms = &mut self.status.alarms;
        let is_far =
            |alarm: &Alarm| alarm.site.position.distance(site.position) > MIN_SIREN_SPACING;
        if alarms.len() < MAX_ALARMS && alarms.iter().all(is_far) {
            alarms.push(Alarm {
                site,
                start_tick: self.tick,
            });
            self.events.push(HeistEvent::AlarmRaised);
        }
    }

    pub(super) fn silence_alarm(&mut self, index: usize) {
        self.status.alarms.remove(index);
        self.events.push(HeistEvent::AlarmSilenced);
        self.advance_tasks(|task| task.kind == TaskKind::Silence);
    }

    pub(super) fn spread_alarms(&mut self) {
        let tick = self.tick;
        for alarm in &self.status.alarms {
            let wavefront = alarm.radius(tick as f64 - 1.0)..alarm.radius(tick as f64);
            for enemy in self.enemies.iter_mut() {
                if wavefront.contains(&enemy.post.position.distance(alarm.site.position)) {
                    enemy.hear(alarm.site.above(SIREN_HEIGHT), tick);
                }
            }
        }
    }
}
