//! The menus. The open pages form a stack, and each page is a list of rows that is rebuilt whenever it is needed.
//!
//! | file | job |
//! | --- | --- |
//! | `navigation` | turning keys, the mouse and gamepads into menu input |
//! | `actions` | what each row does |
//! | `pages`, `headings`, `row` | what each page shows |
//! | `settings` | the settings that rows change |
//! | `typing`, `keyboard` | editing text, and the keyboard with which a gamepad does that |
//! | `shop`, `figures` | the shop, and the figures that it compares |
//! | `crew`, `tally`, `feats` | the crew on a bridge, and at the end of a run |
//! | `auto_open` | the pages that the course of a game opens |
//! | `render` | drawing the open page |

mod actions;
mod auto_open;
mod crew;
mod feats;
mod figures;
mod headings;
mod keyboard;
mod navigation;
mod pages;
mod render;
mod row;
mod settings;
mod shop;
mod tally;
#[cfg(test)]
mod tests;
mod typing;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use hullfall_net::Waiting;
use hullfall_sim::heist::Weapon;

use crate::base::FramePhase;
use crate::input::{Binding, Device, InputState};
use crate::session::Session;
use crate::session::saves::Saves;
use crate::session::start::LaunchOptions;
use crate::ui::Hotspot;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<MonitorSize>().add_systems(
        Update,
        (
            navigation::read_input.in_set(FramePhase::MenuInput),
            auto_open::update.in_set(FramePhase::Follow),
            render::draw.in_set(FramePhase::DrawMenu),
        ),
    );
}

/// The size in pixels of the monitor that the window is on, if that is known.
#[derive(Resource, Default)]
pub(crate) struct MonitorSize(pub(crate) Option<UVec2>);

/// A page of the menus. `--json` prints the name of the open page's variant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Page {
    Title,
    Join,
    Sandbox,
    Shop,
    Settings,
    Display,
    Comfort,
    Bindings,
    /// The keyboard on the screen. Each of its keys is a row.
    Keyboard,
    Pause,
    /// The page on a bridge: the lobby before the first sphere, and the choice before every other.
    Bridge,
    Results,
    Loading,
    /// The page that reports an error or a lost connection.
    Trouble,
}

struct OpenPage {
    page: Page,
    selected_row: usize,
}

/// The kind of sound that answers the player's input.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Feedback {
    /// The selection moved, or a value changed.
    Changed,
    /// A row was activated, or a page was left.
    Activated,
}

/// A binding that is waiting for the player to press its new key or button.
#[derive(Clone, Copy, PartialEq)]
struct PendingRebind {
    binding: &'static Binding,
    device: Device,
}

#[derive(Resource, Default)]
pub(crate) struct Menu {
    /// The open pages. The last one is shown.
    stack: Vec<OpenPage>,
    pending_rebind: Option<PendingRebind>,
    /// The text in the Join page's field.
    invite: String,
    /// The line of chat that is being typed on the screen's keyboard.
    chat: String,
    keyboard: keyboard::Keyboard,
    /// The weapon that the shop compares others with.
    compared_weapon: Weapon,
    /// The text under the rows: an error, or the outcome of the last action.
    message: String,
    auto_open: auto_open::AutoOpen,
    /// The places that can be clicked, as they were last drawn.
    hotspots: Vec<(Hotspot, Rect)>,
    first_visible_row: usize,
    /// The seconds since a page was last opened.
    seconds_on_page: f32,
    /// The selected row's label, as it was last drawn.
    selected_label: Option<String>,
    /// The sound to play for this frame's input.
    pub(crate) feedback: Option<Feedback>,
}

impl Menu {
    /// Creates the menu for a new game, with `page` open.
    pub(crate) fn new(page: Option<Page>) -> Self {
        let mut menu = Self::default();
        if let Some(page) = page {
            menu.open(page);
        }
        menu
    }

    /// Returns the page that is shown.
    pub(crate) fn page(&self) -> Option<Page> {
        self.stack.last().map(|open| open.page)
    }

    pub(crate) fn is_open(&self) -> bool {
        !self.stack.is_empty()
    }

    pub(crate) fn selected_label(&self) -> Option<&str> {
        self.selected_label.as_deref().filter(|_| self.is_open())
    }

    /// Says on the Loading page what the game that is being started is waiting for.
    pub(crate) fn show_waiting(&mut self, waiting: Waiting) {
        if self.page() == Some(Page::Loading) {
            self.message = waiting.to_string();
        }
    }

    /// Replaces the Loading page with one that says why a game could not be started.
    pub(crate) fn show_error(&mut self, message: String) {
        self.stack.retain(|open| open.page != Page::Loading);
        self.open(Page::Trouble);
        self.message = message;
    }

    /// Returns whether the pages were opened from play, so that a solo game should stand still.
    fn is_pausing(&self) -> bool {
        self.stack
            .first()
            .is_some_and(|open| open.page == Page::Pause)
    }

    fn open(&mut self, page: Page) {
        self.message.clear();
        self.seconds_on_page = 0.0;
        self.stack.push(OpenPage {
            page,
            selected_row: 0,
        });
    }

    fn selected_row(&self) -> usize {
        self.stack.last().map_or(0, |open| open.selected_row)
    }

    fn select_row(&mut self, row: usize) {
        if row != self.selected_row() {
            self.feedback.get_or_insert(Feedback::Changed);
        }
        if let Some(open) = self.stack.last_mut() {
            open.selected_row = row;
        }
    }
}

/// Everything that pages are built from and that actions change.
#[derive(SystemParam)]
struct MenuContext<'w, 's> {
    menu: ResMut<'w, Menu>,
    session: Res<'w, Session>,
    saves: ResMut<'w, Saves>,
    options: ResMut<'w, LaunchOptions>,
    input: ResMut<'w, InputState>,
    monitor_size: Res<'w, MonitorSize>,
    commands: Commands<'w, 's>,
    /// The clipboard stays open, because on some systems the copied text is lost when it closes.
    clipboard: Local<'s, Option<arboard::Clipboard>>,
}
