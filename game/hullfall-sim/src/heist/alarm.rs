//! Alarms. One spreads from its siren, and sends there whatever it reaches, until it is silenced.

use anydown::glam::Vec3;

use super::{Alarm, Heist, Job, Notice};

/// Metres within which one siren serves for another strongbox too.
const SHARED: f32 = 15.0;
/// Sirens that can sound at once.
const MOST: usize = 8;

impl Heist {
    pub(super) fn raise_alarm(&mut self, site: (Vec3, Vec3)) {
        let alarms = &mut self.board.alarms;
        if alarms.len() < MOST
            && alarms
                .iter()
                .all(|alarm| alarm.site.0.distance(site.0) > SHARED)
        {
            alarms.push(Alarm {
                site,
                since: self.tick,
            });
            self.notices.push(Notice::Alarm);
        }
    }

    pub(super) fn silence(&mut self, index: usize) {
        self.board.alarms.remove(index);
        self.notices.push(Notice::Silenced);
        self.count(|task| task.job == Job::Silence);
    }

    pub(super) fn spread_alarms(&mut self) {
        let tick = self.tick;
        for alarm in &self.board.alarms {
            let (source, up) = alarm.site;
            let front = alarm.radius(tick as f64 - 1.0)..alarm.radius(tick as f64);
            let reached = self
                .foes
                .iter_mut()
                .flatten()
                .filter(|foe| front.contains(&foe.post.distance(source)));
            reached.for_each(|foe| foe.hear(source + up * 0.5, tick));
        }
    }
}
