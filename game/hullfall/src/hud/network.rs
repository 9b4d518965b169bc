//! The network statistics, and the invite that a host sees until someone joins.

use hullfall_net::NetworkStats;

use super::Hud;
use crate::base::palette;
use crate::session::Session;
use crate::ui::widget::{column, paragraph, row, text};
use crate::ui::{Widget, font};

/// The time over which rates are averaged, in seconds.
const SAMPLE_INTERVAL: f32 = 1.0;
const KILOBITS_PER_BYTE: f32 = 0.008;
const WIDTH: f32 = 250.0;

/// The name of a statistic, and its figure.
type Statistic = (&'static str, String);

/// Turns the client's running totals into rates.
#[derive(Default)]
pub(super) struct StatsSampler {
    last_sample: NetworkStats,
    seconds_since_sample: f32,
    /// The statistics of the last whole interval.
    summary: Vec<Statistic>,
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

fn summarize(before: &NetworkStats, after: &NetworkStats, seconds: f32) -> Vec<Statistic> {
    let increase =
        |total: fn(&NetworkStats) -> u64| total(after).saturating_sub(total(before)) as f32;
    let lost = increase(|stats| stats.snapshots_lost);
    let received = increase(|stats| stats.snapshots);
    let bytes_to_rate = KILOBITS_PER_BYTE / seconds;
    let rate =
        |total: fn(&NetworkStats) -> u64| format!("{:.0} kbit/s", increase(total) * bytes_to_rate);
    vec![
        ("Round trip", format!("{} ms", after.round_trip.as_millis())),
        (
            "Lost",
            format!("{:.0}%", 100.0 * lost / (lost + received).max(1.0)),
        ),
        ("Down", rate(|stats| stats.bytes_received)),
        ("Up", rate(|stats| stats.bytes_sent)),
        ("Corrections", after.corrections.to_string()),
        ("Last miss", format!("{:.3} m", after.last_error)),
    ]
}

/// Returns the invite with its instructions, for a host who is alone. A heist shows it in its lobby instead.
fn invite(hud: &Hud) -> Option<Widget> {
    let has_guests = hud.session.status.roster.len() > 1;
    if has_guests || !hud.session.is_sandbox() {
        return None;
    }
    let instructions =
        "Pass this invite to your friends. Copy it from {menu}, or from your terminal.";
    let lines = [
        hud.keys()
            .sentence(instructions, font::SMALL, palette::PAPER),
        paragraph(hud.session.link.invite()?, font::SMALL, palette::SKY),
    ];
    Some(column(lines).gap(6.0))
}

pub(super) fn panel(hud: &Hud, sampler: &mut StatsSampler) -> Option<Widget> {
    sampler.update(&hud.session);
    let line = |(name, figure): &Statistic| {
        row([
            text(*name, font::SMALL, palette::DIM),
            text(figure, font::SMALL, palette::PAPER),
        ])
        .spread()
    };
    let content = if hud.input.shows_network_stats {
        column(sampler.summary.iter().map(line))
    } else {
        invite(hud)?
    };
    Some(content.panel().width(WIDTH))
}
