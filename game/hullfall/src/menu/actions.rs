//! What rows do.

use bevy::prelude::*;
use hullfall_net::{Invite, World};
use hullfall_profile::Ware;
use hullfall_sim::heist::{Choice, Contract};

use super::dials::Dial;
use super::{Desk, Nudge, Page};
use crate::controls::{Binding, Device};
use crate::start::{Player, Stage, Start, Starting};

/// Letters in a name, and in an invite.
const LONGEST: (usize, usize) = (20, 400);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Act {
    Open(Page),
    Back,
    Quit,
    Title,
    Heist,
    Host,
    Lesson,
    Sandbox(&'static str),
    /// A field that is typed in.
    Invite,
    Name,
    Paste,
    Copy,
    Rejoin,
    Again,
    Choose(Choice),
    Buy(Ware),
    Turn(Dial),
    Rebind(&'static Binding),
    UsualBindings,
}

impl Act {
    /// Left and right do different things.
    pub(super) fn has_sides(&self) -> bool {
        matches!(self, Self::Turn(_) | Self::Rebind(_))
    }
}

fn edit(text: &mut String, nudge: &Nudge, longest: usize) {
    match nudge {
        Nudge::Erase => _ = text.pop(),
        Nudge::Type(more) => text.extend(
            more.chars()
                .filter(|letter| !letter.is_control())
                .take(longest.saturating_sub(text.chars().count())),
        ),
        _ => {}
    }
}

impl Desk<'_, '_> {
    fn start(&mut self, start: Start) {
        let name = self
            .defaults
            .name
            .as_ref()
            .unwrap_or(&self.saves.settings().name);
        let player = Player::new(name.clone(), &self.saves, self.defaults.bot);
        self.commands.insert_resource(start.soon(player));
        self.menu.open(Page::Loading);
    }

    fn clipboard(&mut self) -> Result<&mut arboard::Clipboard, arboard::Error> {
        let clipboard = self
            .clipboard
            .take()
            .map_or_else(arboard::Clipboard::new, Ok)?;
        Ok(self.clipboard.insert(clipboard))
    }

    fn paste(&mut self) {
        match self.clipboard().and_then(arboard::Clipboard::get_text) {
            Ok(text) => match text.parse::<Invite>() {
                Ok(invite) => {
                    self.menu.invite = invite.to_string();
                    self.menu.remark.clear();
                }
                Err(problem) => self.menu.remark = problem.into(),
            },
            Err(_) => self.menu.remark = "There is no text on the clipboard.".into(),
        }
    }

    fn join(&mut self) {
        match self.menu.invite.parse::<Invite>() {
            Ok(invite) => self.start(Start::Join(invite)),
            Err(problem) => self.menu.remark = problem.to_string(),
        }
    }

    fn back(&mut self) {
        let is_rooted = self.menu.pages.len() == 1
            && matches!(
                self.menu.page(),
                Some(Page::Title | Page::Results | Page::Trouble)
            );
        // A join can be given up. Any other start waits for nobody.
        let is_joining = matches!(
            self.menu.pages[..],
            [.., (Page::Join, _), (Page::Loading, _)]
        );
        if is_joining {
            self.commands.remove_resource::<Starting>();
        }
        if !is_rooted && (is_joining || self.menu.page() != Some(Page::Loading)) {
            self.menu.pages.pop();
            self.menu.remark.clear();
        }
    }

    /// The crew stays together.
    fn again(&mut self) {
        let contract = self.defaults.contract();
        match World::heist(contract) {
            Ok(world) if self.session.link.hosting().is_some() => {
                if let Err(problem) = self.session.link.reload(world) {
                    self.menu.fail(problem.to_string());
                }
            }
            _ => self.start(Start::Alone(Stage::Heist(contract))),
        }
    }

    fn buy(&mut self, ware: Ware) {
        if self.saves.store.is_read_only() {
            self.menu.remark = "Nothing can be bought while a bot plays.".into();
            return;
        }
        let is_bought = self.saves.store.change(|profile| profile.stash.buy(ware));
        self.session
            .link
            .with(|client, _| client.outfit(self.saves.stash().loadout()));
        self.menu.remark = match self.saves.stash().price(ware) {
            _ if is_bought => "Bought.".into(),
            Some(price) => {
                format!(
                    "You need {} cr more.",
                    u64::from(price).saturating_sub(self.saves.stash().credits())
                )
            }
            None => "You have that already.".into(),
        };
    }

    pub(super) fn act(&mut self, act: Act, nudge: Nudge) {
        self.menu.clicked = Some(nudge == Nudge::Accept);
        match (act, nudge) {
            (Act::Turn(dial), nudge @ (Nudge::Accept | Nudge::Across(_))) => self
                .saves
                .set(|settings| dial.turn(settings, nudge != Nudge::Across(-1))),
            (Act::Rebind(binding), Nudge::Across(side)) => {
                self.menu.rebinding =
                    Some((binding, if side < 0 { Device::Keys } else { Device::Pad }))
            }
            (Act::Invite, Nudge::Paste) => self.paste(),
            (Act::Invite, nudge @ (Nudge::Erase | Nudge::Type(_))) => {
                edit(&mut self.menu.invite, &nudge, LONGEST.1)
            }
            (Act::Name, nudge) => {
                self.defaults.name = None;
                self.saves
                    .set(|settings| edit(&mut settings.name, &nudge, LONGEST.0));
            }
            (act, Nudge::Accept) => self.accept(act),
            _ => self.menu.clicked = None,
        }
    }

    fn accept(&mut self, act: Act) {
        match act {
            Act::Open(page) => self.menu.open(page),
            Act::Back => self.back(),
            Act::Quit => _ = self.commands.write_message(AppExit::Success),
            Act::Title => self.start(Start::Title),
            Act::Heist | Act::Host => {
                let stage = Stage::Heist(self.defaults.contract());
                self.start(if act == Act::Host {
                    Start::Host(stage, self.defaults.host.clone())
                } else {
                    Start::Alone(stage)
                });
            }
            Act::Lesson => self.start(Start::Alone(Stage::Heist(Contract::LESSON))),
            Act::Sandbox(name) => self.start(Start::Alone(Stage::Scene(
                name.into(),
                self.defaults.seed.unwrap_or_default(),
            ))),
            Act::Invite => self.join(),
            Act::Paste => self.paste(),
            Act::Copy => {
                let invite = self
                    .session
                    .link
                    .hosting()
                    .map(|hosting| hosting.invite().to_string())
                    .unwrap_or_default();
                let is_copied = self
                    .clipboard()
                    .and_then(|clipboard| clipboard.set_text(invite))
                    .is_ok();
                self.menu.remark = if is_copied {
                    "Copied."
                } else {
                    "It could not be copied. It is in your terminal too."
                }
                .into();
            }
            Act::Rejoin => self.session.link.rejoin(),
            Act::Again => self.again(),
            Act::Choose(choice) => {
                self.session.link.with(|client, _| client.choose(choice));
                self.menu.pages.retain(|_| choice != Choice::GoOn);
            }
            Act::Buy(ware) => self.buy(ware),
            Act::Rebind(binding) => self.menu.rebinding = Some((binding, self.controls.device)),
            Act::UsualBindings => self
                .saves
                .set(|settings| (settings.keys, settings.buttons) = default()),
            Act::Name | Act::Turn(_) => {}
        }
    }
}
