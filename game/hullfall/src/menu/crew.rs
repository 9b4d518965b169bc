//! The table of the crew, which the Bridge and Results pages show.

use std::fmt::Display;

use hullfall_sim::heist::{Choice, Condition, PlayerStatus};

use super::Page;
use crate::session::Session;
use crate::ui::wording;

/// The width of the column of names, in characters.
const NAME_WIDTH: usize = 16;
/// The number of characters that a shortened name keeps at its end, where players with the same name are numbered.
const KEPT_SUFFIX_CHARS: usize = 2;

/// Shortens `name` to fit its column, by replacing part of it with a tilde.
fn shorten(name: &str) -> String {
    let characters: Vec<char> = name.chars().collect();
    if characters.len() <= NAME_WIDTH {
        return name.to_owned();
    }
    let prefix = &characters[..NAME_WIDTH - KEPT_SUFFIX_CHARS - 1];
    let suffix = &characters[characters.len() - KEPT_SUFFIX_CHARS..];
    prefix.iter().chain(&['~']).chain(suffix).collect()
}

fn format_line(
    name: &str,
    banked: impl Display,
    lost: impl Display,
    kills: impl Display,
    state: &str,
) -> String {
    format!("{name:<NAME_WIDTH$}{banked:>7}{lost:>6}{kills:>6}  {state:<19}")
}

fn state_text(player: &PlayerStatus, page: Page) -> &'static str {
    if player.condition != Condition::Up {
        return wording::condition(player.condition);
    }
    match (page, player.choice) {
        (_, Choice::Home) => "went home",
        (Page::Results, _) if player.is_out => "got out",
        (Page::Results, _) => "still playing",
        (_, Choice::GoOn) => "ready",
        (_, Choice::Undecided) => "deciding",
    }
}

/// Returns the table's lines, starting with its header, if `page` shows it.
pub(super) fn table(session: &Session, page: Page) -> Option<Vec<String>> {
    if !matches!(page, Page::Bridge | Page::Results) {
        return None;
    }
    let mut lines = vec![format_line("CREW", "BANKED", "LOST", "KILLS", "")];
    for (id, player) in &session.heist()?.status.crew {
        let name = shorten(session.player_name(*id));
        lines.push(format_line(
            &name,
            player.banked,
            player.lost,
            player.kills,
            state_text(player, page),
        ));
    }
    Some(lines)
}
