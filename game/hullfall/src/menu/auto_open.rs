//! Opens the pages that the course of a game calls for, such as the lobby and the results, and closes them after.
//!
//! A page is opened once for each occasion, so the player can close it and look round.

use bevy::prelude::*;
use hullfall_sim::heist::{Choice, GameMode, Phase};

use super::{Menu, Page};
use crate::session::Session;

/// The time from the end of a run until its results are shown, in seconds.
const RESULTS_DELAY: f32 = 2.0;

/// A point in a game at which a page is due.
#[derive(Clone, Copy, PartialEq)]
struct Occasion {
    run_id: u64,
    depth: usize,
    page: Page,
}

#[derive(Default)]
pub(super) struct AutoOpen {
    /// The occasion in the last frame.
    occasion: Option<Occasion>,
    seconds_since_run_ended: f32,
}

impl AutoOpen {
    fn due_page(&self, session: &Session) -> Option<Page> {
        if session.status.disconnect_reason.is_some() {
            return Some(Page::Trouble);
        }
        let heist = &session.heist()?.status;
        let choice = session.local_status().map(|status| status.choice);
        if choice == Some(Choice::Home) {
            return Some(Page::Results);
        }
        match heist.phase {
            Phase::Over(_) => {
                (self.seconds_since_run_ended > RESULTS_DELAY).then_some(Page::Results)
            }
            Phase::Muster if choice.is_some() => {
                // A player who is still falling down the bridge gets to land first.
                let has_landed =
                    session.local_character().ground.is_some() || self.occasion.is_some();
                let has_crossed = heist.depth == session.arena().zone();
                (has_landed && has_crossed).then_some(Page::Bridge)
            }
            _ => None,
        }
    }
}

pub(super) fn update(session: Res<Session>, time: Res<Time>, mut menu: ResMut<Menu>) {
    let state = &mut menu.auto_open;
    if matches!(session.heist_phase(), Some(Phase::Over(_))) {
        state.seconds_since_run_ended += time.delta_secs();
    } else {
        state.seconds_since_run_ended = 0.0;
    }
    let due_page = state.due_page(&session);
    let occasion = due_page.map(|page| Occasion {
        run_id: session.run_id(),
        depth: session.heist().map_or(0, |heist| heist.status.depth),
        page,
    });
    let has_changed = state.occasion != occasion;
    state.occasion = occasion;
    let is_leaving = menu.stack.iter().any(|open| open.page == Page::Loading);
    if !has_changed || is_leaving {
        return;
    }
    // The tutorial has no lobby.
    if due_page == Some(Page::Bridge) && session.mode() == Some(GameMode::Tutorial) {
        session.link.with(|client, _| client.choose(Choice::GoOn));
        return;
    }
    menu.stack.clear();
    if let Some(page) = due_page {
        menu.open(page);
    }
    menu.pending_rebind = None;
    menu.message = session
        .status
        .disconnect_reason
        .as_ref()
        .map(ToString::to_string)
        .unwrap_or_default();
}
