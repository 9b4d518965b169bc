//! What each row of a menu does.

use bevy::prelude::*;
use hullfall_net::{Invite, World};
use hullfall_profile::ShopItem;
use hullfall_sim::heist::{Choice, HeistConfig};

use super::keyboard::{Field, Key};
use super::navigation::MenuInput;
use super::settings::{Adjustment, Setting};
use super::{Feedback, MenuContext, Page, PendingRebind, shop};
use crate::input::{Binding, Device};
use crate::session::start::{PendingStart, PlayerSetup, Stage, StartRequest};
use crate::ui::wording;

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
    Join,
    /// Takes typing, and opens the keyboard on the screen when it is accepted.
    Edit(Field),
    Press(Key),
    ToggleHelp,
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
            (RowAction::Buy(ShopItem::Weapon(weapon)), MenuInput::Left | MenuInput::Right) => {
                let step = if input == MenuInput::Left { -1 } else { 1 };
                self.menu.compared_weapon =
                    shop::step_baseline(weapon, self.menu.compared_weapon, step);
            }
            (RowAction::Join, MenuInput::Backspace | MenuInput::Type(_) | MenuInput::Paste) => {
                self.edit(Field::Invite, &input);
            }
            (
                RowAction::Edit(field),
                MenuInput::Backspace | MenuInput::Type(_) | MenuInput::Paste,
            ) => {
                self.edit(field, &input);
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
            RowAction::Edit(field) => {
                self.menu.keyboard.field = field;
                self.menu.open(Page::Keyboard);
                if self.input.device == Device::Keyboard {
                    let done = self.menu.keyboard.index_of(Key::Done);
                    self.menu.select_row(done);
                }
            }
            RowAction::Press(key) => self.press(key),
            RowAction::ToggleHelp => self.input.is_help_toggled ^= true,
            RowAction::Adjust(_) => {}
        }
    }

    fn adjust(&mut self, setting: Setting, adjustment: Adjustment) {
        let monitor_size = self.monitor_size.0;
        self.saves
            .change_settings(|settings| setting.adjust(settings, adjustment, monitor_size));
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
                wording::thousands(u64::from(price).saturating_sub(stash.credits()))
            ),
            None => "You have that already.".into(),
        }
    }
}
