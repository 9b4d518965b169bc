//! The title and the subtitle of each page.

use bevy::prelude::*;
use hullfall_sim::heist::{GameMode, Outcome, Phase};

use super::keyboard::Field;
use super::{MenuContext, Page};
use crate::base::palette;
use crate::session::Session;
use crate::ui::font::{self, TextStyle};
use crate::ui::widget::{column, paragraph, row, space, text};
use crate::ui::wording::thousands;
use crate::ui::{Shape, Widget};

const TITLE_STYLE: TextStyle = TextStyle::display(36);
const LOGO_STYLE: TextStyle = TextStyle::display(66);
/// The distance by which the logo's first falling letter has dropped, in canvas units. It grows as a fall does.
const LOGO_DROP: f32 = 1.7;
/// The angle by which each falling letter has tumbled beyond the one before it, in radians.
const LOGO_TUMBLE: f32 = 0.055;

struct Heading {
    title: &'static str,
    subtitle: String,
}

/// Returns the game's name, whose second half is falling off.
fn logo() -> Widget {
    let falling = (1_u8..).zip("FALL".chars()).map(|(count, letter)| {
        let time = f32::from(count);
        let tilt = Vec2::from_angle(LOGO_TUMBLE * time).rotate(Vec2::NEG_Y);
        let letter = text(letter, LOGO_STYLE, palette::GOLD).pointing(tilt);
        column([space().height(LOGO_DROP * time * time), letter])
    });
    let name = row([text("HULL", LOGO_STYLE, palette::PAPER)]).with(falling);
    let motto = text("Down is wherever you say it is.", font::LARGE, palette::SKY);
    column([name.top_aligned().gap(1.0), motto, space().height(8.0)])
}

impl Heading {
    fn new(title: &'static str, subtitle: impl Into<String>) -> Self {
        Self {
            title,
            subtitle: subtitle.into(),
        }
    }

    fn widget(self) -> Widget {
        let rule = space()
            .size(56.0, 5.0)
            .background(Shape::Slanted, palette::GOLD);
        let has_subtitle = !self.subtitle.is_empty();
        column([paragraph(self.title, TITLE_STYLE, palette::PAPER), rule])
            .with(has_subtitle.then(|| paragraph(self.subtitle, font::BODY, palette::SKY)))
            .gap(6.0)
    }

    fn for_bridge(session: &Session) -> Self {
        let Some(heist) = session.heist() else {
            return Self::new("PAUSED", "");
        };
        let depth = heist.status.depth;
        let config = session.arena().heist_config();
        let sphere_count = config.map_or(0, |config| config.spheres);
        let seed = config.map_or(0, |config| config.seed);
        let title = if depth == 0 { "LOBBY" } else { "THE BRIDGE" };
        Self::new(
            title,
            format!("Next: sphere {} of {sphere_count}. Seed {seed}.", depth + 1),
        )
    }

    fn for_results(session: &Session) -> Self {
        if session.mode() == Some(GameMode::Tutorial) {
            return Self::new("READY", "That was practice: its loot stays here.");
        }
        let title = match session.heist_phase() {
            Some(Phase::Over(Outcome::Won)) => "CHAIN CLEARED",
            Some(Phase::Over(Outcome::Lost)) => "HEIST LOST",
            _ => "HOME",
        };
        let status = session.local_status().copied().unwrap_or_default();
        Self::new(
            title,
            format!(
                "You banked {} cr, and lost {}.",
                thousands(status.banked.into()),
                thousands(status.lost.into())
            ),
        )
    }
}

impl MenuContext<'_, '_> {
    pub(super) fn heading(&self, page: Page) -> Widget {
        let heading = match page {
            Page::Title => return logo(),
            Page::Join => Heading::new("JOIN", ""),
            Page::Sandbox => Heading::new("SANDBOX", ""),
            Page::Shop => Heading::new(
                "SHOP",
                format!("You have {} cr.", thousands(self.saves.stash().credits())),
            ),
            Page::Settings => Heading::new("SETTINGS", ""),
            Page::Display => Heading::new("DISPLAY", ""),
            Page::Keyboard => match self.menu.keyboard.field {
                Field::Name => Heading::new("YOUR NAME", ""),
                Field::Invite => Heading::new("INVITE", ""),
                Field::Chat => Heading::new("CHAT", ""),
            },
            Page::Comfort => Heading::new("COMFORT", ""),
            Page::Bindings => Heading::new("CONTROLS", ""),
            Page::Pause => Heading::new("PAUSED", ""),
            Page::Bridge => Heading::for_bridge(&self.session),
            Page::Results => Heading::for_results(&self.session),
            Page::Loading => Heading::new("ONE MOMENT", ""),
            Page::Trouble => Heading::new("TROUBLE", ""),
        };
        heading.widget()
    }
}
