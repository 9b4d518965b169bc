//! The invite, the state of the link, and word of its end.

use bevy::prelude::*;
use hullfall_net::Stats;

use super::{centered, panel, words};
use crate::controls::Controls;
use crate::palette;
use crate::session::Session;

#[derive(Component)]
pub(super) enum Line {
    Corner,
    Farewell,
}

/// The figures as they stood when this second began, and as they were worked out then.
#[derive(Default)]
pub(super) struct Meter {
    before: Stats,
    since: f32,
    reading: String,
}

pub(super) fn spawn(mut commands: Commands) {
    let corner = Node {
        position_type: PositionType::Absolute,
        right: px(14),
        top: px(76),
        max_width: px(330),
        ..default()
    };
    let wrapping = TextLayout::default().with_linebreak(LineBreak::WordOrCharacter);
    commands.spawn((
        panel(corner),
        Visibility::Hidden,
        children![(Line::Corner, words("", 13.0, palette::PAPER), wrapping)],
    ));
    let frame = (panel(Node { max_width: percent(70), ..default() }), Visibility::Hidden);
    commands.spawn((
        centered(percent(42), Val::Auto),
        children![(frame, children![(Line::Farewell, words("", 20.0, palette::GOLD))])],
    ));
}

impl Meter {
    fn read(&mut self, session: &Session) {
        self.since += session.dt;
        if self.since < 1.0 {
            return;
        }
        let (now, seconds) = (session.link.with(|client, _| client.stats()), std::mem::take(&mut self.since));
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

pub(super) fn update(
    session: Res<Session>,
    controls: Res<Controls>,
    mut meter: Local<Meter>,
    mut lines: Query<(&Line, &mut Text, &ChildOf)>,
    mut panels: Query<&mut Visibility>,
) {
    meter.read(&session);
    for (line, mut text, parent) in &mut lines {
        let words = match (line, session.link.hosting()) {
            (Line::Farewell, _) => {
                session.farewell.as_ref().map(|farewell| format!("{farewell}\nPress Enter to try again."))
            }
            (Line::Corner, _) if controls.shows_network => Some(meter.reading.clone()),
            (Line::Corner, Some(hosting)) if session.roster.len() < 2 => Some(format!(
                "Pass this invite to your friends. You can copy it from your terminal.\n\n{}",
                hosting.invite()
            )),
            _ => None,
        };
        super::fill(&mut text, words.unwrap_or_default(), parent, &mut panels);
    }
}
