//! Text chat, and the host's two commands. What others say is shown as it is: no braces are filled in.

use std::collections::VecDeque;

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use hullfall_net::MAX_CHAT;

use super::{Hud, MARGIN};
use crate::canvas::{anchor, wrapped};
use crate::controls::Controls;
use crate::menu::Menu;
use crate::palette;
use crate::session::Session;

/// Lines that are shown, and the seconds for which each is.
const LINES: usize = 7;
const LINE_TIME: f32 = 14.0;

#[derive(Resource, Default)]
pub(super) struct Chat {
    typed: String,
    /// With the seconds that each has left.
    lines: VecDeque<(String, f32)>,
}

/// Says `line`, or obeys it. Returns what to tell the player alone.
fn send(line: &str, session: &Session) -> Option<String> {
    let Some(command) = line.strip_prefix('/') else {
        session.link.with(|client, _| client.say(line));
        return None;
    };
    let Some(hosting) = session.link.hosting() else {
        return Some("Only the host has commands.".into());
    };
    let is_own = |name: &str| {
        session
            .roster
            .iter()
            .any(|(id, known)| *id == session.me().id && known == name)
    };
    match command.split_once(' ').unwrap_or((command, "")) {
        ("invite", _) => {}
        ("remove", name)
            if !is_own(name) && hosting.server.with(|server, _| server.host.remove(name)) => {}
        ("remove", name) => return Some(format!("No guest is called {name}.")),
        _ => return Some("The commands are /invite and /remove NAME.".into()),
    }
    crate::exit::eprint(format!(
        "Your friends join with: hullfall join {}",
        hosting.invite()
    ));
    Some(format!(
        "The invite, also in your terminal: {}",
        hosting.invite()
    ))
}

pub(super) fn type_line(
    mut keys: MessageReader<KeyboardInput>,
    (session, menu): (Res<Session>, Res<Menu>),
    mut chat: ResMut<Chat>,
    mut controls: ResMut<Controls>,
    mut buttons: ResMut<ButtonInput<KeyCode>>,
) {
    let was_typing = controls.is_typing;
    for key in keys
        .read()
        .filter(|key| key.state.is_pressed() && session.link.is_online() && !menu.is_in_use())
    {
        match (&key.logical_key, controls.is_typing) {
            (Key::Enter, _) if key.repeat => {}
            (Key::Enter, false) => controls.is_typing = true,
            (Key::Enter | Key::Escape, true) => {
                let line = std::mem::take(&mut chat.typed);
                let reply = (key.logical_key == Key::Enter)
                    .then(|| send(line.trim(), &session))
                    .flatten();
                chat.lines
                    .extend(reply.map(|reply| (reply, LINE_TIME * 2.0)));
                controls.is_typing = false;
                buttons.reset_all();
            }
            (Key::Backspace, true) => _ = chat.typed.pop(),
            (_, true) if chat.typed.chars().count() < MAX_CHAT => chat.typed.extend(
                key.text
                    .iter()
                    .flat_map(|text| text.chars())
                    .filter(|c| !c.is_control()),
            ),
            _ => {}
        }
    }
    // Keys that were typed must not also be played.
    if was_typing {
        buttons.reset_all();
    }
}

pub(super) fn draw(mut hud: Hud, mut chat: ResMut<Chat>) {
    let (session, controls) = (&hud.session, &hud.controls);
    chat.lines
        .iter_mut()
        .for_each(|(_, left)| *left -= session.dt);
    for (from, text) in session.chat.iter().filter(|_| session.link.is_online()) {
        chat.lines.push_back((
            from.as_ref()
                .map_or_else(|| format!("* {text}"), |from| format!("<{from}> {text}")),
            LINE_TIME,
        ));
    }
    while chat.lines.len() > LINES {
        chat.lines.pop_front();
    }
    let recent = chat
        .lines
        .iter()
        .filter(|(_, left)| *left > 0.0 || controls.is_typing)
        .map(|(line, _)| line.clone());
    let shown =
        Vec::from_iter(recent.chain(controls.is_typing.then(|| format!("> {}_", chat.typed))))
            .join("\n");
    if !shown.is_empty() {
        let at = hud.canvas.at(anchor::BOTTOM_RIGHT, [-MARGIN, -92.0]);
        hud.canvas.card(
            &wrapped(&shown, 44),
            at,
            anchor::BOTTOM_RIGHT,
            14.0,
            palette::PAPER,
        );
    }
}
