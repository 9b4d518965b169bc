//! Editing the menus' text fields, from a real keyboard, the one on the screen, or the clipboard.

use hullfall_net::Invite;

use super::keyboard::{Field, Key};
use super::navigation::MenuInput;
use super::{Feedback, MenuContext};

impl MenuContext<'_, '_> {
    pub(super) fn field_text(&self, field: Field) -> &str {
        match field {
            Field::Name => self.options.player_name(&self.saves),
            Field::Invite => &self.menu.invite,
            Field::Chat => &self.menu.chat,
        }
    }

    /// Applies `input` to `field`, if it is typing, deleting or pasting.
    pub(super) fn edit(&mut self, field: Field, input: &MenuInput) {
        let mut text = self.field_text(field).to_owned();
        match (input, field) {
            (MenuInput::Paste, Field::Invite) => return self.paste_invite(),
            (MenuInput::Paste, _) => {
                let pasted = self.clipboard().and_then(arboard::Clipboard::get_text);
                field.edit(&mut text, &MenuInput::Type(pasted.unwrap_or_default()));
            }
            _ => field.edit(&mut text, input),
        }
        if text == self.field_text(field) {
            return;
        }
        self.menu.feedback = Some(Feedback::Changed);
        match field {
            Field::Name => {
                self.options.name = None;
                self.saves.change_settings(|settings| settings.name = text);
            }
            Field::Invite => self.menu.invite = text,
            Field::Chat => self.menu.chat = text,
        }
    }

    /// Presses a key of the keyboard on the screen.
    pub(super) fn press(&mut self, key: Key) {
        let field = self.menu.keyboard.field;
        match key {
            Key::Character(letter) => {
                self.edit(field, &MenuInput::Type(letter.into()));
                self.menu.keyboard.is_shifted = false;
            }
            Key::Delete => self.edit(field, &MenuInput::Backspace),
            Key::Shift => self.menu.keyboard.is_shifted ^= true,
            Key::NextAlphabet => {
                self.menu.keyboard.next_alphabet();
                // Alphabets differ in length, so the key has moved.
                let index = self.menu.keyboard.index_of(key);
                self.menu.select_row(index);
            }
            Key::Done => {
                let line = std::mem::take(&mut self.menu.chat);
                if field == Field::Chat {
                    self.session
                        .link
                        .with(|client, _| client.send_chat(line.trim()));
                }
                self.menu.stack.pop();
            }
        }
    }

    /// Returns the clipboard, which is opened on first use.
    fn clipboard(&mut self) -> Result<&mut arboard::Clipboard, arboard::Error> {
        let clipboard = match self.clipboard.take() {
            Some(clipboard) => clipboard,
            None => arboard::Clipboard::new()?,
        };
        Ok(self.clipboard.insert(clipboard))
    }

    pub(super) fn paste_invite(&mut self) {
        let Ok(text) = self.clipboard().and_then(arboard::Clipboard::get_text) else {
            self.menu.message = "There is no text on the clipboard.".into();
            return;
        };
        match text.parse::<Invite>() {
            Ok(invite) => {
                self.menu.invite = invite.to_string();
                self.menu.message.clear();
            }
            Err(problem) => self.menu.message = problem.to_string(),
        }
    }

    pub(super) fn copy_invite(&mut self) {
        let invite = self.session.link.invite().unwrap_or_default();
        self.menu.message = match self
            .clipboard()
            .and_then(|clipboard| clipboard.set_text(invite))
        {
            Ok(()) => "Copied.".into(),
            Err(_) => "It could not be copied. It is in your terminal too.".into(),
        };
    }
}
