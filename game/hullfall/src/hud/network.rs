//! The invite, and the state of the link.

use bevy::prelude::*;
use hullfall_net::Stats;

use super::{Hud, MARGIN};
use crate::canvas::{anchor, wrapped};
use crate::palette;
use crate::session::Session;

/// The figures as they stood when this second began, and as they were worked out then.
#[derive(Default)]
pub(super) struct Meter {
    before: Stats,
    since: f32,
    reading: String,
}

impl Meter {
    fn read(&mut self, session: &Session) {
        self.since += session.dt;
        if self.since < 1.0 {
            return;
        }
        let (now, seconds) = (
            session.link.with(|client, _| client.stats()),
            std::mem::take(&mut self.since),
        );
        let before = std::mem::replace(&mut self.before, now);
        let gain = |of: fn(&Stats) -> u64| of(&now).saturating_sub(of(&before)) as f32;
        let (lost, kbit) = (gain(|stats| stats.snapshots_lost), 0.008 / seconds);
        self.reading = format!(
            "round trip   {} ms\nlost         {:.0}%\ndown, up     {:.0}, {:.0} kbit/s\ncorrections  {}\nlast miss    {:.3} m",
            now.round_trip.as_millis(),
            100.0 * lost / (lost + gain(|stats| stats.snapshots)).max(1.0),
            gain(|stats| stats.bytes_received) * kbit,
            gain(|stats| stats.bytes_sent) * kbit,
            now.corrections,
            now.last_miss,
        );
    }
}

pub(super) fn draw(mut hud: Hud, mut meter: Local<Meter>) {
    meter.read(&hud.session);
    let words = match hud.session.link.hosting() {
        _ if hud.controls.shows_network => meter.reading.clone(),
        // A heist has a lobby for this.
        Some(hosting) if hud.session.roster.len() < 2 && hud.session.purpose().is_none() => {
            format!(
                "{}\n\n{}",
                hud.with_keys(
                    "Pass this invite to your friends. Copy it from {menu}, or from your terminal."
                ),
                hosting.invite()
            )
        }
        _ => return,
    };
    let at = hud.canvas.at(Vec2::new(1.0, 0.3), [-MARGIN, 0.0]);
    hud.canvas.card(
        &wrapped(&words, 38),
        at,
        anchor::TOP_RIGHT,
        13.0,
        palette::PAPER,
    );
}
