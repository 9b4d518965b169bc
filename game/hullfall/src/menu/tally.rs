//! The tally at the end of a run: the crew's haul, the player's own feats, and a line for each of the crew.

use bevy::prelude::*;
use hullfall_sim::PlayerId;

use super::crew::{self, Member};
use super::feats::{self, Feat};
use crate::base::palette;
use crate::session::{Session, Tally};
use crate::ui::font::{self, TextStyle};
use crate::ui::parts::{caption, credits};
use crate::ui::widget::{column, elided, icon, row, space, text};
use crate::ui::{Cut, Icon, Shape, Widget, wording};

/// The time over which the haul counts up, in seconds.
const COUNT_UP_TIME: f32 = 1.0;
const MEDALS_PER_LINE: usize = 3;
/// The most lines of medals. A crew on a short screen leaves room for fewer.
const MAX_MEDAL_LINES: usize = 2;
/// The most feats under a player's name.
const MAX_FOOTNOTE_FEATS: usize = 3;

pub(super) struct Results<'a> {
    pub(super) members: Vec<Member<'a>>,
    pub(super) local_id: PlayerId,
    pub(super) tally: &'a Tally,
    pub(super) sphere_count: u8,
    /// The seconds for which the tally has been shown.
    pub(super) age: f32,
}

fn medal(feat: &Feat) -> Widget {
    let (disc, ink) = if feat.is_crew_best {
        (palette::GOLD, palette::INK)
    } else {
        (palette::INK, palette::GOLD)
    };
    let emblem = row([icon(feat.kind.icon(), 24.0, ink)])
        .centered()
        .size(40.0, 40.0)
        .background(Shape::Rounded(20.0), disc);
    let title = row([text(
        feat.kind.title(),
        TextStyle::display(15),
        palette::PAPER,
    )])
    .with(
        feat.is_crew_best
            .then(|| icon(Icon::Star, 13.0, palette::GOLD)),
    );
    let description = elided(&feat.description(), Cut::End, font::SMALL, palette::DIM);
    row([emblem, column([title.gap(3.0), description]).grow()])
        .gap(8.0)
        .padding(8.0, 10.0)
        .plate(palette::RAISED)
}

/// Returns a feat in a few words. One in which the player led the crew has a star and its title.
fn footnote(feat: &Feat) -> Widget {
    let (sign, words, color) = if feat.is_crew_best {
        let words = format!("{}: {}", feat.kind.title(), feat.description());
        (Icon::Star, words, palette::GOLD)
    } else {
        (feat.kind.icon(), feat.description(), palette::DIM)
    };
    row([
        icon(sign, 12.0, color),
        elided(&words, Cut::End, font::TINY, color),
    ])
    .gap(4.0)
    .shrink()
}

impl Results<'_> {
    fn summary(&self) -> Widget {
        let statuses = || self.members.iter().map(|member| member.status);
        let haul: u64 = statuses().map(|status| u64::from(status.banked)).sum();
        let counted = f64::from(EaseFunction::CubicOut.sample_clamped(self.age / COUNT_UP_TIME));
        let spheres = statuses()
            .map(|status| status.spheres)
            .max()
            .unwrap_or_default();
        let statistic = |name, figure: String| {
            column([
                caption(name),
                text(figure, TextStyle::display(19), palette::PAPER),
            ])
        };
        let title = if self.members.len() > 1 {
            "Crew's haul"
        } else {
            "Haul"
        };
        let shown_haul = (haul as f64 * counted).round() as u64;
        let figure = credits(shown_haul, TextStyle::display(34), palette::GOLD);
        row([
            column([caption(title), figure]).grow(),
            statistic("Spheres", format!("{spheres}/{}", self.sphere_count)),
            statistic(
                "Time",
                wording::minutes_and_seconds(self.tally.raid_seconds),
            ),
            statistic("Errands", format!("+{} s", self.tally.seconds_bought)),
            statistic("Alarms", self.tally.alarms.to_string()),
        ])
        .gap(16.0)
    }

    fn medals(&self, line_count: usize) -> Option<Widget> {
        let player = self
            .members
            .iter()
            .find(|member| member.id == self.local_id)?;
        let feats = feats::of(player, &self.members);
        let line = |feats: &[Feat]| {
            let slot = |index| column([feats.get(index).map_or_else(space, medal)]).grow();
            row((0..MEDALS_PER_LINE).map(slot)).gap(5.0)
        };
        let lines = Vec::from_iter(feats.chunks(MEDALS_PER_LINE).take(line_count).map(line));
        (!lines.is_empty()).then(|| column([caption("Your feats")]).with(lines).gap(5.0))
    }

    fn table(&self) -> Widget {
        crew::table(&self.members, true, |member| {
            let feats = feats::of(member, &self.members);
            let footnotes = row(feats.iter().take(MAX_FOOTNOTE_FEATS).map(footnote)).gap(12.0);
            (self.members.len() > 1 && !feats.is_empty()).then_some(footnotes)
        })
    }

    /// Returns the tally with every line of medals, and then with fewer.
    pub(super) fn panels(&self) -> Vec<Widget> {
        let panel = |medal_lines| {
            column([self.summary()])
                .with(self.medals(medal_lines))
                .with([self.table()])
                .gap(16.0)
                .padding(18.0, 16.0)
        };
        (0..=MAX_MEDAL_LINES).rev().map(panel).collect()
    }
}

pub(super) fn panels(session: &Session, age: f32) -> Vec<Widget> {
    let results = Results {
        members: crew::members(session),
        local_id: session.local_id(),
        tally: &session.tally,
        sphere_count: session
            .arena()
            .heist_config()
            .map_or(0, |config| config.spheres),
        age,
    };
    results.panels()
}
