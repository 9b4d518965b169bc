//! The rows of each page.

use hullfall_sim::heist::{Choice, Phase};
use hullfall_sim::tuning;

use super::actions::RowAction;
use super::keyboard::Field;
use super::row::{Row, Value};
use super::settings::Setting;
use super::{MenuContext, Page, PendingRebind, shop};
use crate::input::{BINDINGS, Binding, Device};

fn with_back(mut rows: Vec<Row>) -> Vec<Row> {
    rows.push(Row::new("Back", RowAction::Back));
    rows
}

fn settings_link() -> Row {
    Row::link("Settings", Page::Settings).hint("Controls, sound, graphics and comfort.")
}

fn leave_row() -> Row {
    Row::new("Leave to the menu", RowAction::LeaveToTitle)
}

fn sandbox_rows() -> Vec<Row> {
    let scene = |label, name| Row::new(label, RowAction::StartSandbox(name));
    vec![
        scene("Playground", "playground").hint("A station for every move and every surface."),
        scene("Orrery", "orrery").hint("Planets that orbit, a ship, a car and a black hole."),
        scene("Cosmos", "cosmos").hint("Small planets of every shape, and stars to collect."),
        scene("Foundry", "foundry").hint("Walls, ceilings, lifts and crates."),
        scene("Skatepark", "skatepark").hint("Ramps, bowls and a loop."),
        scene("Spheres", "spheres").hint("A chain of 25, with nobody home."),
        scene("Islands", "islands").hint("Floating land."),
    ]
}

impl MenuContext<'_, '_> {
    /// Returns the rows of the page that is shown.
    pub(super) fn rows(&self) -> Vec<Row> {
        let Some(page) = self.menu.page() else {
            return Vec::new();
        };
        match page {
            Page::Title => self.title_rows(),
            Page::Join => with_back(self.join_rows()),
            Page::Sandbox => with_back(sandbox_rows()),
            Page::Shop => with_back(shop::rows(self.saves.stash())),
            Page::Settings => with_back(self.settings_rows()),
            Page::Display => with_back(self.adjustable_rows(&Setting::DISPLAY)),
            Page::Keyboard => self.keyboard_rows(),
            Page::Comfort => with_back(self.adjustable_rows(&Setting::COMFORT)),
            Page::Bindings => with_back(self.binding_rows()),
            Page::Pause => self.pause_rows(),
            Page::Bridge => self.bridge_rows(),
            Page::Results => self.results_rows(),
            Page::Loading => Vec::new(),
            Page::Trouble if self.session.status.disconnect_reason.is_some() => {
                vec![Row::new("Try again", RowAction::Rejoin), leave_row()]
            }
            Page::Trouble => with_back(Vec::new()),
        }
    }

    fn shop_link(&self) -> Row {
        Row::link("Shop", Page::Shop)
            .value(Value::Credits(self.saves.stash().credits()))
            .hint("Weapons and upgrades, for what you have carried out.")
    }

    /// Returns the row that copies the invite, if the player is hosting.
    fn copy_invite_row(&self) -> Option<Row> {
        let row = Row::new("Copy the invite", RowAction::CopyInvite)
            .hint("Your friends paste it under Join a friend.");
        self.session.link.hosting().is_some().then_some(row)
    }

    fn chat_row(&self) -> Option<Row> {
        let row =
            Row::new("Say something", RowAction::Edit(Field::Chat)).hint("To the whole crew.");
        self.session.link.is_online().then_some(row)
    }

    fn keyboard_rows(&self) -> Vec<Row> {
        let keyboard = &self.menu.keyboard;
        let row = |key| Row::new(&keyboard.label(key), RowAction::Press(key));
        keyboard.keys().into_iter().map(row).collect()
    }

    fn title_rows(&self) -> Vec<Row> {
        vec![
            Row::new("Heist alone", RowAction::StartSoloHeist)
                .hint("Drop in, scavenge, and get out before the gate closes."),
            Row::new("Host a heist", RowAction::HostHeist)
                .hint("Up to eight play. You get an invite to pass on."),
            Row::link("Join a friend", Page::Join).hint("With the invite that they have sent you."),
            Row::new("Tutorial", RowAction::StartTutorial)
                .hint("New here? Five minutes, and nothing hurts."),
            self.shop_link(),
            Row::link("Sandbox", Page::Sandbox)
                .hint("A playground, planets and more, with no clock."),
            settings_link(),
            Row::new("Quit", RowAction::Quit),
        ]
    }

    fn join_rows(&self) -> Vec<Row> {
        let invite = match self.input.device {
            Device::Keyboard => {
                Row::new("Invite", RowAction::Join).hint("Type it or paste it, and press Enter.")
            }
            Device::Gamepad => Row::new("Invite", RowAction::Edit(Field::Invite))
                .hint("Type it here, or paste it below."),
        };
        vec![
            invite.value(Value::Field(self.menu.invite.clone())),
            Row::new("Paste", RowAction::PasteInvite).hint("From the clipboard."),
            Row::new("Join", RowAction::Join),
        ]
    }

    fn adjustable_rows(&self, settings: &[Setting]) -> Vec<Row> {
        let row = |&setting: &Setting| {
            Row::new(setting.label(), RowAction::Adjust(setting))
                .value(setting.value(self.saves.settings()))
                .hint(setting.hint())
        };
        settings.iter().map(row).collect()
    }

    fn settings_rows(&self) -> Vec<Row> {
        let mut rows = self.adjustable_rows(&Setting::GENERAL);
        rows.extend([
            Row::new("Name", RowAction::Edit(Field::Name))
                .value(Value::Field(self.field_text(Field::Name).to_owned()))
                .hint("What your crew sees you as, from your next game. Type to change it."),
            Row::link("Display", Page::Display)
                .hint("Fullscreen, resolution, interface size and graphics."),
            Row::link("Comfort", Page::Comfort).hint("If falling sideways makes you queasy."),
            Row::link("Keys and buttons", Page::Bindings),
        ]);
        rows
    }

    /// Returns the input name that `binding` has on `device`, unless it is waiting for a new one.
    fn bound_input(&self, binding: &'static Binding, device: Device) -> Option<String> {
        let is_pending = self.menu.pending_rebind == Some(PendingRebind { binding, device });
        (!is_pending).then(|| binding.input(self.saves.settings(), device).to_owned())
    }

    fn binding_rows(&self) -> Vec<Row> {
        let hint = "Press left and then a key, or right and then a gamepad's button. Whatever had it gets this one's.";
        let mut rows = Vec::new();
        for binding in BINDINGS {
            let inputs = Device::ALL.map(|device| self.bound_input(binding, device));
            let row = Row::new(binding.description, RowAction::Rebind(binding));
            rows.push(row.value(Value::Bindings(inputs)).hint(hint));
        }
        rows.push(Row::new("Back to the usual ones", RowAction::ResetBindings));
        rows
    }

    fn pause_rows(&self) -> Vec<Row> {
        let resume_hint = if self.session.link.is_online() {
            "The game goes on meanwhile."
        } else {
            ""
        };
        let leave_hint = if self.session.is_sandbox() {
            ""
        } else {
            "What you have not carried out is lost."
        };
        let mut rows = vec![Row::new("Resume", RowAction::Back).hint(resume_hint)];
        rows.extend(self.copy_invite_row());
        rows.extend(self.chat_row());
        let shows_help = self.session.is_sandbox() ^ self.input.is_help_toggled;
        rows.push(
            Row::new("List of controls", RowAction::ToggleHelp)
                .value(Value::Switch(shows_help))
                .hint("Shown in a corner while you play."),
        );
        rows.push(settings_link());
        rows.push(leave_row().hint(leave_hint));
        rows.push(Row::new("Quit", RowAction::Quit).hint(leave_hint));
        rows
    }

    /// Returns the row that makes the player ready for the sphere at `depth`, or takes that back.
    fn ready_row(&self, depth: usize) -> Row {
        let is_ready = self
            .session
            .local_status()
            .is_some_and(|status| status.choice == Choice::GoOn);
        if is_ready {
            Row::new("Not yet", RowAction::Choose(Choice::Undecided)).hint("Keep the gate shut.")
        } else if depth == 0 {
            Row::new("Drop in", RowAction::Choose(Choice::GoOn))
                .hint("The gate opens when everyone is ready, and closes behind you.")
        } else {
            let bonus = tuning::DEPTH_BONUS * depth as f32 * 100.0;
            let hint = format!(
                "Its loot is worth {bonus:.0}% more than the first's, and its threat begins higher."
            );
            Row::new("Go on", RowAction::Choose(Choice::GoOn)).hint(&hint)
        }
    }

    fn bridge_rows(&self) -> Vec<Row> {
        let depth = self.session.heist().map_or(0, |heist| heist.status.depth);
        let mut rows = Vec::new();
        let has_crossed = self.session.arena().zone() == depth;
        if has_crossed {
            rows.push(self.ready_row(depth));
        }
        rows.push(if depth == 0 {
            Row::link("Shop", Page::Shop).hint("Spend what you have carried out.")
        } else {
            Row::new("Go home", RowAction::Choose(Choice::Home))
                .hint("End your run here, with all that you have banked.")
        });
        rows.extend(self.copy_invite_row());
        rows.extend(self.chat_row());
        rows.push(settings_link());
        rows.push(Row::new("Look round", RowAction::Back));
        rows.push(leave_row());
        rows
    }

    fn results_rows(&self) -> Vec<Row> {
        let is_hosting = self.session.link.hosting().is_some();
        let is_guest = self.session.link.is_online() && !is_hosting;
        let is_over = matches!(self.session.heist_phase(), Some(Phase::Over(_)));
        let can_restart = is_over && !is_guest;
        let leave_hint = if is_hosting {
            "This ends the game for your guests."
        } else if can_restart {
            ""
        } else {
            "Or stay, for the next heist."
        };
        let mut rows = vec![self.shop_link()];
        if can_restart {
            rows.push(
                Row::new("Next heist", RowAction::NextHeist).hint("New spheres, and a new key."),
            );
        }
        rows.push(leave_row().hint(leave_hint));
        rows
    }
}
