//! The keyboard on the screen, with which a gamepad types a name, an invite or a line of chat.

use hullfall_net::MAX_CHAT_CHARS;

use super::navigation::MenuInput;
use crate::base::palette;
use crate::ui::font::{self, TextStyle};
use crate::ui::widget::{column, elided, row, text};
use crate::ui::{Cut, Hotspot, Shape, Widget};

/// The most characters that can be typed as a name.
const MAX_NAME_CHARS: usize = 20;
/// The most characters that can be typed as an invite.
const MAX_INVITE_CHARS: usize = 400;
const KEYS_PER_LINE: usize = 12;
/// The size of a letter's key, in canvas units.
const KEY_WIDTH: f32 = 41.0;
const KEY_HEIGHT: f32 = 38.0;
const KEY_GAP: f32 = 4.0;

struct Alphabet {
    name: &'static str,
    letters: &'static str,
}

#[rustfmt::skip]
const ALPHABETS: [Alphabet; 4] = [
    Alphabet { name: "abc", letters: "abcdefghijklmnopqrstuvwxyz0123456789-_.,!?':/+[]" },
    Alphabet { name: "àéü", letters: "àáâãäåæąăçćčďðđèéêëęěğìíîïıİłľñńňòóôõöøőœřśšşșßťțþùúûüůűýźżž" },
    Alphabet { name: "αβγ", letters: "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊϋΐΰ" },
    Alphabet { name: "абв", letters: "абвгдеёжзийклмнопрстуфхцчшщъыьэюяґєіїўђјљњћџѓќѕ'" },
];

/// Text that the player can type.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Field {
    #[default]
    Name,
    Invite,
    Chat,
}

impl Field {
    /// Applies `input` to this field's `text`.
    pub(super) fn edit(self, text: &mut String, input: &MenuInput) {
        let max_chars = match self {
            Self::Name => MAX_NAME_CHARS,
            Self::Invite => MAX_INVITE_CHARS,
            Self::Chat => MAX_CHAT_CHARS,
        };
        match input {
            MenuInput::Backspace => _ = text.pop(),
            MenuInput::Type(typed) => {
                let room = max_chars.saturating_sub(text.chars().count());
                let printable = typed.chars().filter(|character| !character.is_control());
                text.extend(printable.take(room));
            }
            _ => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Key {
    Character(char),
    Shift,
    NextAlphabet,
    Delete,
    Done,
}

/// The keys of the last line, which every alphabet has.
const COMMAND_KEYS: [Key; 5] = [
    Key::Shift,
    Key::NextAlphabet,
    Key::Character(' '),
    Key::Delete,
    Key::Done,
];

#[derive(Default)]
pub(super) struct Keyboard {
    pub(super) field: Field,
    alphabet: usize,
    pub(super) is_shifted: bool,
}

/// Returns the capital of `letter`, if it has one that is a single letter.
fn capital(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    capitals
        .next()
        .filter(|_| capitals.len() == 0)
        .unwrap_or(letter)
}

impl Keyboard {
    pub(super) fn next_alphabet(&mut self) {
        self.alphabet = (self.alphabet + 1) % ALPHABETS.len();
    }

    /// Returns every key, line by line. Each alphabet fills its lines.
    pub(super) fn keys(&self) -> Vec<Key> {
        let letters = ALPHABETS[self.alphabet].letters.chars();
        let cased = letters.map(|letter| {
            if self.is_shifted {
                capital(letter)
            } else {
                letter
            }
        });
        cased.map(Key::Character).chain(COMMAND_KEYS).collect()
    }

    pub(super) fn index_of(&self, key: Key) -> usize {
        self.keys()
            .iter()
            .position(|&other| other == key)
            .unwrap_or_default()
    }

    pub(super) fn label(&self, key: Key) -> String {
        match key {
            Key::Character(' ') => "Space".into(),
            Key::Character(letter) => letter.into(),
            Key::Shift => "Shift".into(),
            Key::NextAlphabet => ALPHABETS[(self.alphabet + 1) % ALPHABETS.len()].name.into(),
            Key::Delete => "Delete".into(),
            Key::Done => "Done".into(),
        }
    }

    /// Returns the index of the key that is this many keys right of and lines below the `selected` one.
    pub(super) fn neighbour(&self, selected: usize, right: isize, down: isize) -> usize {
        let keys = self.keys();
        let lengths = Vec::from_iter(keys.chunks(KEYS_PER_LINE).map(<[Key]>::len));
        let wrap =
            |index: usize, step, count: usize| (index + count).wrapping_add_signed(step) % count;
        let line = (selected / KEYS_PER_LINE).min(lengths.len() - 1);
        let place = wrap(selected % KEYS_PER_LINE, right, lengths[line]);
        let new_line = wrap(line, down, lengths.len());
        // The lines are equally wide, so this is the key under the middle of the old one.
        new_line * KEYS_PER_LINE + (place * 2 + 1) * lengths[new_line] / (lengths[line] * 2)
    }

    fn key_widget(&self, key: Key, index: usize, selected: usize) -> Widget {
        let (plate, ink) = match key {
            _ if index == selected => (palette::GOLD, palette::INK),
            _ if COMMAND_KEYS.contains(&key) => (palette::TRACK, palette::PAPER),
            _ => (palette::RAISED, palette::PAPER),
        };
        let widget = row([text(self.label(key), font::LARGE, ink)])
            .centered()
            .size(KEY_WIDTH, KEY_HEIGHT)
            .background(Shape::Chamfered(5.0), plate)
            .hotspot(Hotspot::Item(index));
        if COMMAND_KEYS.contains(&key) {
            widget.grow()
        } else {
            widget
        }
    }

    /// Returns the text that has been `typed`, above the keys.
    pub(super) fn widget(&self, typed: &str, selected: usize) -> Widget {
        let typed = elided(
            &format!("{typed}_"),
            Cut::Start,
            TextStyle::text(24),
            palette::PAPER,
        );
        let keys = Vec::from_iter(self.keys().into_iter().enumerate());
        let line = |line: &[(usize, Key)]| {
            row(line
                .iter()
                .map(|&(index, key)| self.key_widget(key, index, selected)))
            .gap(KEY_GAP)
        };
        column([row([typed]).height(48.0)])
            .with(keys.chunks(KEYS_PER_LINE).map(line))
            .gap(KEY_GAP)
            .padding(12.0, 8.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_alphabet_fills_its_lines_and_every_key_can_be_reached() {
        let mut keyboard = Keyboard::default();
        for alphabet in &ALPHABETS {
            assert_eq!(
                alphabet.letters.chars().count() % KEYS_PER_LINE,
                0,
                "{}",
                alphabet.name
            );
            let mut reached = vec![0];
            let mut visited = 0;
            while let Some(&index) = reached.get(visited) {
                for (right, down) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                    let neighbour = keyboard.neighbour(index, right, down);
                    if !reached.contains(&neighbour) {
                        reached.push(neighbour);
                    }
                }
                visited += 1;
            }
            reached.sort_unstable();
            assert_eq!(reached, Vec::from_iter(0..keyboard.keys().len()));
            keyboard.next_alphabet();
        }
    }
}
