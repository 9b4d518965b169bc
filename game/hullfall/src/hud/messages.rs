//! Messages that stay for as long as their cause: signs, the cue to dodge, waits, and faults in a file.

use bevy::prelude::*;
use bevy_anydown::LevelWatcher;
use hullfall_sim::heist::GameMode;

use super::{Hud, MARGIN};
use crate::base::palette;
use crate::session::Session;
use crate::ui::{anchor, font, word_wrap, wording};
use crate::world::decals::{DODGE_WARNING_TIME, LandingPrediction};

/// The time for which the game may stand still before the player is told why, in seconds.
const WAITING_DELAY: f32 = 0.5;
/// The length of a line of a sign, in characters.
const SIGN_COLUMNS: usize = 54;
/// The length of a line of a problem's description, in characters.
const PROBLEM_COLUMNS: usize = 120;

/// Returns the text of the sign that the player is at, or the tutorial's instruction for its current step.
fn sign_text(session: &Session) -> Option<&str> {
    let Some(raid) = session.raid() else {
        let character = &session.local_actor().character;
        let sign = hullfall_sim::sign_text(
            &session.level().scene,
            character,
            session.frame().later.time,
        );
        return sign.filter(|_| character.vehicle().is_none());
    };
    let step = raid.heist.status.tasks.first().map(|task| task.kind);
    (session.mode() == Some(GameMode::Tutorial)).then(|| wording::tutorial_step(step))
}

pub(super) fn draw_sign(mut hud: Hud) {
    let Some(text) = sign_text(&hud.session) else {
        return;
    };
    let text = word_wrap(&hud.expand_keys(text), SIGN_COLUMNS);
    let position = hud.canvas.point(anchor::TOP, [0.0, MARGIN]);
    hud.canvas
        .card(&text, position, anchor::TOP, font::MEDIUM, palette::PAPER);
}

/// Warns of a hard landing, and says when to dodge.
pub(super) fn draw_dodge_cue(mut hud: Hud, prediction: Res<LandingPrediction>) {
    let Some(seconds) = prediction
        .time_to_dodge
        .filter(|&seconds| seconds < DODGE_WARNING_TIME)
    else {
        return;
    };
    if hud.session.is_spectating() {
        return;
    }
    let text = if seconds > 0.0 {
        "Hard landing: wait...".to_owned()
    } else {
        hud.expand_keys("{dodge} NOW")
    };
    let position = hud.canvas.point(anchor::CENTER, [0.0, -62.0]);
    hud.canvas.card(
        &text,
        position,
        anchor::CENTER,
        24.0,
        prediction.color(palette::AMBER),
    );
}

/// Says what the game is standing still for.
pub(super) fn draw_waiting(mut hud: Hud, mut seconds_waited: Local<f32>) {
    let Some(waiting) = hud.session.status.waiting else {
        *seconds_waited = 0.0;
        return;
    };
    *seconds_waited += hud.session.dt();
    if *seconds_waited > WAITING_DELAY {
        let center = hud.canvas.center();
        hud.canvas.card(
            &waiting.to_string(),
            center,
            anchor::CENTER,
            font::LARGE,
            palette::PAPER,
        );
    }
}

/// Says why the scene did not reload, or why the profile could not be saved.
pub(super) fn draw_problem(mut hud: Hud, watcher: Option<Res<LevelWatcher>>) {
    let text = if let Some(problem) = hud.session.reload_problem(watcher.as_deref()) {
        format!("The scene did not reload. The old one stays.\n\n{problem}")
    } else if let Some(problem) = hud.saves.store.save_error() {
        format!("Keep the game open: it will try again.\n{problem}")
    } else {
        return;
    };
    let position = hud.canvas.point(anchor::TOP, [0.0, 130.0]);
    hud.canvas.card(
        &word_wrap(&text, PROBLEM_COLUMNS),
        position,
        anchor::TOP,
        font::BODY,
        palette::GOLD,
    );
}
