//! What each row of a menu does.

use bevy::prelude::*;
use hullfall_net::{Invite, World};
use hullfall_profile::ShopItem;
use hullfall_sim::heist::{Choice, HeistConfig};

use super::navigation::MenuInput;
use super::settings::{Adjustment, Setting};
use super::{Feedback, MenuContext, Page, PendingRebind};
use crate::input::{Binding, Device};
use crate::session::start::{PendingStart, PlayerSetup, Stage, StartRequest};

/// The most characters that can be typed as a name.
pub(super) const MAX_NAME_CHARS: usize = 20;
/// The most characters that can be typed as an invite.
const MAX_INVITE_CHARS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RowAction {
    Open(Page),
    Back,
    Quit,
    LeaveToTitle,
    StartSoloHeist,
    HostHeist,
    StartTutorial,
    /// Starts the built-in or generated scene with this name.
    StartSandbox(&'static str),
    /// Edits the invite, and joins its game when it is accepted.
    Join,
    EditName,
    PasteInvite,
    CopyInvite,
    Rejoin,
    NextHeist,
    Choose(Choice),
    Buy(ShopItem),
    Adjust(Setting),
    Rebind(&'static Binding),
    ResetBindings,
}

impl RowAction {
    pub(super) fn uses_left_and_right(self) -> bool {
        matches!(self, Self::Adjust(_) | Self::Rebind(_))
    }
}

/// Applies `input` to a text field that holds at most `max_chars` characters.
fn edit_text(text: &mut String, input: &MenuInput, max_chars: usize) {
    match input {
        MenuInput::Backspace => _ = text.pop(),
        MenuInput::Type(typed) => {
            let room = max_chars.saturating_sub(text.chars().count());
            text.extend(
                typed
                    .chars()
                    .filter(|character| !character.is_control())
                    .take(room),
            );
        }
        _ => {}
    }
}

impl MenuContext<'_, '_> {
    /// Applies `input` to a row with this `action`.
    pub(super) fn perform(&mut self, action: RowAction, input: MenuInput) {
        self.menu.feedback = Some(match input {
            MenuInput::Accept => Feedback::Activated,
            _ => Feedback::Changed,
        });
        match (action, &input) {
            (RowAction::Adjust(setting), MenuInput::Left) => {
                self.adjust(setting, Adjustment::Decrease)
            }
            (RowAction::Adjust(setting), MenuInput::Right | MenuInput::Accept) => {
                self.adjust(setting, Adjustment::Increase)
            }
            (RowAction::Rebind(binding), MenuInput::Left) => {
                self.begin_rebind(binding, Device::Keyboard)
            }
            (RowAction::Rebind(binding), MenuInput::Right) => {
                self.begin_rebind(binding, Device::Gamepad)
            }
            (RowAction::Join, MenuInput::Paste) => self.paste_invite(),
            (RowAction::Join, MenuInput::Backspace | MenuInput::Type(_)) => {
                edit_text(&mut self.menu.invite, &input, MAX_INVITE_CHARS);
            }
            (RowAction::EditName, _) => {
                self.options.name = None;
                self.saves.change_settings(|settings| {
                    edit_text(&mut settings.name, &input, MAX_NAME_CHARS)
                });
            }
            (_, MenuInput::Accept) => self.activate(action),
            _ => self.menu.feedback = None,
        }
    }

    fn activate(&mut self, action: RowAction) {
        match action {
            RowAction::Open(page) => self.menu.open(page),
            RowAction::Back => self.go_back(),
            RowAction::Quit => _ = self.commands.write_message(AppExit::Success),
            RowAction::LeaveToTitle => self.start(StartRequest::Title),
            RowAction::StartSoloHeist => {
                let stage = Stage::Heist(self.options.next_heist());
                self.start(StartRequest::Solo(stage));
            }
            RowAction::HostHeist => {
                let stage = Stage::Heist(self.options.next_heist());
                self.start(StartRequest::Host(stage, self.options.host.clone()));
            }
            RowAction::StartTutorial => {
                self.start(StartRequest::Solo(Stage::Heist(HeistConfig::TUTORIAL)))
            }
            RowAction::StartSandbox(name) => {
                let seed = self.options.seed.unwrap_or_default();
                self.start(StartRequest::Solo(Stage::Scene {
                    path: name.into(),
                    seed,
                }));
            }
            RowAction::Join => match self.menu.invite.parse::<Invite>() {
                Ok(invite) => self.start(StartRequest::Join(invite)),
                Err(problem) => self.menu.message = problem.to_string(),
            },
            RowAction::PasteInvite => self.paste_invite(),
            RowAction::CopyInvite => self.copy_invite(),
            RowAction::Rejoin => self.session.link.rejoin(),
            RowAction::NextHeist => self.next_heist(),
            RowAction::Choose(choice) => {
                self.session.link.with(|client, _| client.choose(choice));
                if choice == Choice::GoOn {
                    self.menu.stack.clear();
                }
            }
            RowAction::Buy(item) => self.menu.message = self.buy(item),
            RowAction::Rebind(binding) => self.begin_rebind(binding, self.input.device),
            RowAction::ResetBindings => self.saves.change_settings(|settings| {
                settings.keys.clear();
                settings.buttons.clear();
            }),
            RowAction::EditName | RowAction::Adjust(_) => {}
        }
    }

    fn adjust(&mut self, setting: Setting, adjustment: Adjustment) {
        self.saves
            .change_settings(|settings| setting.adjust(settings, adjustment));
    }

    fn begin_rebind(&mut self, binding: &'static Binding, device: Device) {
        self.menu.pending_rebind = Some(PendingRebind { binding, device });
    }

    fn start(&mut self, request: StartRequest) {
        let player = PlayerSetup::new(&self.options, &self.saves);
        self.commands
            .insert_resource(request.start_in_background(player));
        self.menu.open(Page::Loading);
    }

    fn go_back(&mut self) {
        let pages: Vec<Page> = self.menu.stack.iter().map(|open| open.page).collect();
        match pages[..] {
            // There is no game to go back to behind these pages.
            [Page::Title | Page::Results | Page::Trouble] => return,
            // A join can be cancelled. Any other start does not wait for another machine.
            [.., Page::Join, Page::Loading] => self.commands.remove_resource::<PendingStart>(),
            [.., Page::Loading] => return,
            _ => {}
        }
        self.menu.stack.pop();
        self.menu.message.clear();
    }

    /// Starts a new heist. A host reloads its running game with it, so that the guests stay.
    fn next_heist(&mut self) {
        let config = self.options.next_heist();
        match World::heist(config) {
            Ok(world) if self.session.link.hosting().is_some() => {
                if let Err(problem) = self.session.link.reload(world) {
                    self.menu.show_error(problem.to_string());
                }
            }
            _ => self.start(StartRequest::Solo(Stage::Heist(config))),
        }
    }

    /// Tries to buy `item`, and returns the message for the player.
    fn buy(&mut self, item: ShopItem) -> String {
        if self.saves.store.is_read_only() {
            return "Nothing can be bought while a bot plays.".into();
        }
        let is_bought = self.saves.store.change(|profile| profile.stash.buy(item));
        let stash = self.saves.stash();
        self.session
            .link
            .with(|client, _| client.set_loadout(stash.loadout()));
        if is_bought {
            return "Bought.".into();
        }
        match stash.price(item) {
            Some(price) => format!(
                "You need {} cr more.",
                u64::from(price).saturating_sub(stash.credits())
            ),
            None => "You have that already.".into(),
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

    fn paste_invite(&mut self) {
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

    fn copy_invite(&mut self) {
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
