//! Text chat, and the host's commands. Other players' text is shown as it is, with no keys expanded in it.

use std::collections::VecDeque;

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use hullfall_net::{Hosting, MAX_CHAT_CHARS};

use crate::base::{MenuStatus, palette};
use crate::input::InputState;
use crate::session::{Session, link};
use crate::ui::widget::{column, elided, paragraph, row, text};
use crate::ui::{Canvas, Cut, Dock, Widget, font};

const MAX_LINES: usize = 7;
/// The time for which a message is shown, in seconds.
const MESSAGE_LIFETIME: f32 = 14.0;
/// The time for which the reply to a command is shown, in seconds.
const REPLY_LIFETIME: f32 = 28.0;
const WIDTH: f32 = 290.0;
const MAX_SENDER_WIDTH: f32 = 90.0;

struct Line {
    /// The sender's name. The game's own lines have none.
    sender: Option<String>,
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
                sender: None,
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

    pub(super) fn add_message(&mut self, sender: Option<&str>, text: &str) {
        self.history.push_back(Line {
            sender: sender.map(str::to_owned),
            text: text.to_owned(),
            seconds_left: MESSAGE_LIFETIME,
        });
    }

    /// Returns the chat with all its lines, and then with ever fewer of the older ones.
    pub(super) fn variants(&self, is_typing: bool) -> Vec<Widget> {
        let is_visible = |line: &&Line| line.seconds_left > 0.0 || is_typing;
        let lines = Vec::from_iter(self.history.iter().filter(is_visible));
        let draft = || {
            let typed = format!("{}_", self.draft);
            row([
                text("Say:", font::SMALL, palette::GOLD),
                elided(&typed, Cut::Start, font::SMALL, palette::PAPER),
            ])
            .gap(6.0)
        };
        let from_line = |first: usize| {
            column(lines[first..].iter().map(|line| line.widget()))
                .with(is_typing.then(draft))
                .gap(3.0)
                .panel()
                .width(WIDTH)
        };
        (0..lines.len() + usize::from(is_typing))
            .map(from_line)
            .collect()
    }
}

impl Line {
    fn widget(&self) -> Widget {
        let Some(sender) = &self.sender else {
            return paragraph(format!("• {}", self.text), font::SMALL, palette::DIM);
        };
        row([
            elided(sender, Cut::Middle, font::SMALL, palette::SKY).max_width(MAX_SENDER_WIDTH),
            text(": ", font::SMALL, palette::SKY).width(7.0),
            paragraph(&self.text, font::SMALL, palette::PAPER).grow(),
        ])
        .top_aligned()
    }
}

/// Ages the history, and adds this frame's messages to it.
pub(super) fn update(session: Res<Session>, mut chat: ResMut<Chat>) {
    for line in &mut chat.history {
        line.seconds_left -= session.dt();
    }
    if session.link.is_online() {
        for message in &session.events.chat {
            chat.add_message(message.from.as_deref(), &message.text);
        }
    }
    while chat.history.len() > MAX_LINES {
        chat.history.pop_front();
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

pub(super) fn draw_beside_menu(chat: Res<Chat>, mut canvas: ResMut<Canvas>) {
    canvas.dock(Dock::BottomRight, chat.variants(false));
}
