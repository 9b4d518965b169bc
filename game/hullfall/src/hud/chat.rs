//! Text chat, and the host's commands. Other players' text is shown as it is, with no keys expanded in it.

use std::collections::VecDeque;

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use hullfall_net::{Hosting, MAX_CHAT_CHARS};

use super::{ABOVE_BOTTOM_PANELS, Hud, MARGIN};
use crate::base::{MenuStatus, palette};
use crate::input::InputState;
use crate::session::{Session, link};
use crate::ui::{anchor, font, word_wrap};

const MAX_LINES: usize = 7;
/// The time for which a message is shown, in seconds.
const MESSAGE_LIFETIME: f32 = 14.0;
/// The time for which the reply to a command is shown, in seconds.
const REPLY_LIFETIME: f32 = 28.0;
/// The length of a line on the screen, in characters.
const COLUMNS: usize = 44;

struct Line {
    text: String,
    /// The seconds until the line is hidden. Every line is shown again while the player types.
    seconds_left: f32,
}

#[derive(Resource, Default)]
pub(super) struct Chat {
    /// The text that is being typed.
    draft: String,
    history: VecDeque<Line>,
}

/// Removes the guest with this name from the game, and returns whether there was one.
fn remove_guest(name: &str, hosting: &Hosting, session: &Session) -> bool {
    let is_own_name = session
        .status
        .roster
        .iter()
        .any(|(id, known)| *id == session.local_id() && known == name);
    !is_own_name && hosting.server.with(|server, _| server.host.kick(name))
}

/// Runs `command`, which has no slash in front, and returns the reply for the player.
fn run_command(command: &str, session: &Session) -> String {
    let Some(hosting) = session.link.hosting() else {
        return "Only the host has commands.".into();
    };
    let (verb, argument) = command.split_once(' ').unwrap_or((command, ""));
    match verb {
        "invite" => {}
        // Removing a guest changes the invite, so the new one is shown.
        "remove" if remove_guest(argument, hosting, session) => {}
        "remove" => return format!("No guest is called {argument}."),
        _ => return "The commands are /invite and /remove NAME.".into(),
    }
    link::print_invite(hosting);
    format!("The invite, also in your terminal: {}", hosting.invite())
}

impl Chat {
    /// Sends the draft to everyone, or runs it if it is a command.
    fn submit(&mut self, session: &Session) {
        let text = self.draft.trim();
        match text.strip_prefix('/') {
            Some(command) => self.history.push_back(Line {
                text: run_command(command, session),
                seconds_left: REPLY_LIFETIME,
            }),
            None => session.link.with(|client, _| client.send_chat(text)),
        }
    }

    fn edit_draft(&mut self, key: &KeyboardInput) {
        if key.logical_key == Key::Backspace {
            self.draft.pop();
        } else if let Some(text) = &key.text
            && self.draft.chars().count() < MAX_CHAT_CHARS
        {
            self.draft
                .extend(text.chars().filter(|character| !character.is_control()));
        }
    }

    /// Ages the history, and adds this frame's messages to it.
    fn update_history(&mut self, session: &Session) {
        for line in &mut self.history {
            line.seconds_left -= session.dt();
        }
        if session.link.is_online() {
            for message in &session.events.chat {
                let text = match &message.from {
                    Some(sender) => format!("<{sender}> {}", message.text),
                    None => format!("* {}", message.text),
                };
                self.history.push_back(Line {
                    text,
                    seconds_left: MESSAGE_LIFETIME,
                });
            }
        }
        while self.history.len() > MAX_LINES {
            self.history.pop_front();
        }
    }
}

/// Opens the chat line on Enter, edits it, and closes it on Enter or Escape.
pub(super) fn read_keys(
    mut keys: MessageReader<KeyboardInput>,
    session: Res<Session>,
    menu: Res<MenuStatus>,
    mut chat: ResMut<Chat>,
    mut input: ResMut<InputState>,
    mut buttons: ResMut<ButtonInput<KeyCode>>,
) {
    if !session.link.is_online() || menu.captures_input {
        keys.clear();
    }
    let mut has_typed = input.is_typing;
    for key in keys.read().filter(|key| key.state.is_pressed()) {
        match key.logical_key {
            Key::Enter if key.repeat => {}
            Key::Enter if !input.is_typing => input.is_typing = true,
            _ if !input.is_typing => {}
            Key::Enter | Key::Escape => {
                if key.logical_key == Key::Enter {
                    chat.submit(&session);
                }
                chat.draft.clear();
                input.is_typing = false;
                has_typed = true;
            }
            _ => chat.edit_draft(key),
        }
    }
    // Keys that were typed must not also control the player.
    if has_typed {
        buttons.reset_all();
    }
}

pub(super) fn draw(mut hud: Hud, mut chat: ResMut<Chat>) {
    chat.update_history(&hud.session);
    let is_typing = hud.input.is_typing;
    let visible = chat
        .history
        .iter()
        .filter(|line| line.seconds_left > 0.0 || is_typing);
    let mut lines: Vec<String> = visible.map(|line| line.text.clone()).collect();
    if is_typing {
        lines.push(format!("> {}_", chat.draft));
    }
    if !lines.is_empty() {
        let text = word_wrap(&lines.join("\n"), COLUMNS);
        let corner = hud
            .canvas
            .point(anchor::BOTTOM_RIGHT, [-MARGIN, -ABOVE_BOTTOM_PANELS]);
        hud.canvas.card(
            &text,
            corner,
            anchor::BOTTOM_RIGHT,
            font::BODY,
            palette::PAPER,
        );
    }
}
