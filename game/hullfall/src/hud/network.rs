//! The network statistics, and the invite that a host sees until someone joins.

use bevy::prelude::*;
use hullfall_net::NetworkStats;

use super::{Hud, MARGIN};
use crate::base::palette;
use crate::session::Session;
use crate::ui::{anchor, font, word_wrap};

/// The time over which rates are averaged, in seconds.
const SAMPLE_INTERVAL: f32 = 1.0;
const KILOBITS_PER_BYTE: f32 = 0.008;
/// The point of the screen at which the card's top right corner is.
const SCREEN_ANCHOR: Vec2 = Vec2::new(1.0, 0.3);
/// The length of a line, in characters.
const COLUMNS: usize = 38;

/// Turns the client's running totals into rates.
#[derive(Default)]
pub(super) struct StatsSampler {
    last_sample: NetworkStats,
    seconds_since_sample: f32,
    /// The text that describes the last whole interval.
    summary: String,
}

impl StatsSampler {
    fn update(&mut self, session: &Session) {
        self.seconds_since_sample += session.dt();
        if self.seconds_since_sample < SAMPLE_INTERVAL {
            return;
        }
        let sample = session.link.with(|client, _| client.stats());
        self.summary = summarize(&self.last_sample, &sample, self.seconds_since_sample);
        self.last_sample = sample;
        self.seconds_since_sample = 0.0;
    }
}

fn summarize(before: &NetworkStats, after: &NetworkStats, seconds: f32) -> String {
    let increase =
        |total: fn(&NetworkStats) -> u64| total(after).saturating_sub(total(before)) as f32;
    let lost = increase(|stats| stats.snapshots_lost);
    let received = increase(|stats| stats.snapshots);
    let bytes_to_rate = KILOBITS_PER_BYTE / seconds;
    format!(
        "round trip   {} ms\n\
         lost         {:.0}%\n\
         down, up     {:.0}, {:.0} kbit/s\n\
         corrections  {}\n\
         last miss    {:.3} m",
        after.round_trip.as_millis(),
        100.0 * lost / (lost + received).max(1.0),
        increase(|stats| stats.bytes_received) * bytes_to_rate,
        increase(|stats| stats.bytes_sent) * bytes_to_rate,
        after.corrections,
        after.last_error,
    )
}

/// Returns the invite with its instructions, for a host who is alone. A heist shows it in its lobby instead.
fn invite_text(hud: &Hud) -> Option<String> {
    let has_guests = hud.session.status.roster.len() > 1;
    if has_guests || !hud.session.is_sandbox() {
        return None;
    }
    let invite = hud.session.link.invite()?;
    let instructions = hud.expand_keys(
        "Pass this invite to your friends. Copy it from {menu}, or from your terminal.",
    );
    Some(format!("{instructions}\n\n{invite}"))
}

pub(super) fn draw(mut hud: Hud, mut sampler: Local<StatsSampler>) {
    sampler.update(&hud.session);
    let text = if hud.input.shows_network_stats {
        Some(sampler.summary.clone())
    } else {
        invite_text(&hud)
    };
    if let Some(text) = text {
        let corner = hud.canvas.point(SCREEN_ANCHOR, [-MARGIN, 0.0]);
        hud.canvas.card(
            &word_wrap(&text, COLUMNS),
            corner,
            anchor::TOP_RIGHT,
            font::SMALL,
            palette::PAPER,
        );
    }
}
