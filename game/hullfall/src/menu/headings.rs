//! The title and the subtitle of each page.

use hullfall_sim::heist::{GameMode, Outcome, Phase};

use super::{MenuContext, Page};
use crate::session::Session;

pub(super) struct Heading {
    pub(super) title: &'static str,
    pub(super) subtitle: String,
}

impl Heading {
    fn new(title: &'static str, subtitle: impl Into<String>) -> Self {
        Self {
            title,
            subtitle: subtitle.into(),
        }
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
            format!("You banked {} cr, and lost {}.", status.banked, status.lost),
        )
    }
}

impl MenuContext<'_, '_> {
    pub(super) fn heading(&self, page: Page) -> Heading {
        match page {
            Page::Title => Heading::new("HULLFALL", "Down is wherever you say it is."),
            Page::Join => Heading::new("JOIN", ""),
            Page::Sandbox => Heading::new("SANDBOX", ""),
            Page::Shop => Heading::new(
                "SHOP",
                format!("You have {} cr.", self.saves.stash().credits()),
            ),
            Page::Settings => Heading::new("SETTINGS", ""),
            Page::Comfort => Heading::new("COMFORT", ""),
            Page::Bindings => Heading::new("CONTROLS", ""),
            Page::Pause => Heading::new("PAUSED", ""),
            Page::Bridge => Heading::for_bridge(&self.session),
            Page::Results => Heading::for_results(&self.session),
            Page::Loading => Heading::new("ONE MOMENT", ""),
            Page::Trouble => Heading::new("TROUBLE", ""),
        }
    }
}
