//! The crew as the Bridge and Results pages list it, and the Bridge page's panel.

use bevy::prelude::*;
use hullfall_sim::PlayerId;
use hullfall_sim::heist::{Choice, Condition, PlayerStatus};

use crate::base::palette;
use crate::session::{PlayerRecord, Session};
use crate::ui::font;
use crate::ui::parts::{self, caption, segments};
use crate::ui::widget::{column, icon, paragraph, row, text};
use crate::ui::{Icon, Shape, Widget, wording};

/// The width of a column of figures, in canvas units.
const FIGURE_WIDTH: f32 = 62.0;
/// The width of the column that says how each player stands, in canvas units.
const STATE_WIDTH: f32 = 142.0;
/// The distance from the ends of a player's row to its text, in canvas units.
const ROW_PADDING: f32 = 10.0;

pub(super) struct Member<'a> {
    pub(super) id: PlayerId,
    pub(super) name: &'a str,
    pub(super) status: PlayerStatus,
    pub(super) record: PlayerRecord,
}

pub(super) fn members(session: &Session) -> Vec<Member<'_>> {
    let crew = session
        .heist()
        .into_iter()
        .flat_map(|heist| &heist.status.crew);
    crew.map(|&(id, status)| Member {
        id,
        name: session.player_name(id),
        status,
        record: session.tally.players[id.index()],
    })
    .collect()
}

fn state(status: &PlayerStatus, is_tally: bool) -> Widget {
    let (sign, words, color) = match (status.condition, status.choice) {
        (Condition::Dead(_), _) => (
            Icon::Skull,
            wording::condition(status.condition),
            palette::DANGER,
        ),
        (Condition::Down(_) | Condition::Late, _) => (
            Icon::Warning,
            wording::condition(status.condition),
            palette::DIM,
        ),
        (_, Choice::Home) => (Icon::Exit, "went home", palette::SKY),
        _ if is_tally && status.is_out => (Icon::Exit, "got out", palette::MINT),
        _ if is_tally => (Icon::Hourglass, "still playing", palette::DIM),
        (_, Choice::GoOn) => (Icon::Check, "ready", palette::MINT),
        (_, Choice::Undecided) => (Icon::Hourglass, "deciding", palette::DIM),
    };
    row([icon(sign, 14.0, color), text(words, font::SMALL, color)])
        .gap(5.0)
        .width(STATE_WIDTH)
}

/// Returns the table of the crew, with whatever `footnote` gives under each name.
pub(super) fn table(
    members: &[Member<'_>],
    is_tally: bool,
    footnote: impl Fn(&Member<'_>) -> Option<Widget>,
) -> Widget {
    let cell = |widget: Widget| widget.right_aligned().width(FIGURE_WIDTH);
    let figure =
        |amount: u32, color| cell(text(wording::thousands(amount.into()), font::FIGURE, color));
    let header = row([caption("Crew").grow()])
        .with(["Kills", "Lost", "Banked"].map(|name| cell(caption(name))))
        .padding(ROW_PADDING, 0.0);
    let member_row = |member: &Member<'_>| {
        let status = &member.status;
        let line = row([
            parts::player(member.id, member.name, font::BODY).grow(),
            state(status, is_tally).padding(6.0, 0.0),
            figure(status.kills.into(), palette::PAPER),
            figure(status.lost, palette::DIM),
            figure(status.banked, palette::GOLD),
        ]);
        let footnote = footnote(member);
        let padding = if footnote.is_some() { 2.0 } else { 6.0 };
        column([line])
            .with(footnote)
            .padding(ROW_PADDING, padding)
            .background(Shape::Chamfered(5.0), palette::RAISED)
    };
    column([header])
        .with(members.iter().map(member_row))
        .gap(3.0)
}

/// Returns the crew before the sphere at `depth`, and the invite if the player is hosting.
pub(super) fn bridge_panel(
    members: &[Member<'_>],
    depth: usize,
    sphere_count: usize,
    invite: Option<String>,
) -> Widget {
    let chain = row([
        caption("The chain"),
        segments(depth as f32, sphere_count, 10.0, palette::MINT).grow(),
        text(
            format!("{depth}/{sphere_count}"),
            font::FIGURE,
            palette::PAPER,
        ),
    ]);
    let invitation = |invite| {
        column([
            caption("Pass this invite to your friends"),
            paragraph(invite, font::SMALL, palette::SKY),
        ])
        .gap(3.0)
    };
    column([chain.gap(10.0), table(members, false, |_| None)])
        .with(invite.map(invitation))
        .gap(14.0)
        .padding(16.0, 16.0)
}

pub(super) fn panel(session: &Session) -> Option<Widget> {
    let depth = session.heist()?.status.depth;
    let sphere_count = session.arena().heist_config()?.spheres.into();
    Some(bridge_panel(
        &members(session),
        depth,
        sphere_count,
        session.link.invite(),
    ))
}
