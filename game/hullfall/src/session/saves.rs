//! The player's profile, and saving loot to it as soon as the loot is banked.

use std::path::PathBuf;

use bevy::prelude::*;
use hullfall_profile::{Settings, Stash, Store};
use hullfall_sim::heist::GameMode;

use super::Session;
use crate::base::exit;

/// The time between attempts to write a profile that could not be written, in seconds.
const RETRY_INTERVAL: f32 = 3.0;

#[derive(Resource)]
pub(crate) struct Saves {
    pub(crate) store: Store,
    /// A message about a damaged file that was set aside when the profile was opened.
    pub(crate) warning: Option<String>,
}

impl Saves {
    /// Opens the profile in `folder`, or else in the default folder. It is read-only while a bot plays.
    pub(crate) fn open(folder: Option<PathBuf>, is_read_only: bool) -> Self {
        let folder = folder
            .or_else(Store::default_folder)
            .unwrap_or_else(|| "hullfall-profile".into());
        let mut store = if is_read_only {
            Store::open_read_only(folder)
        } else {
            Store::open(folder)
        };
        let warnings = store.take_warnings();
        for warning in warnings.iter().chain(store.save_error()) {
            exit::eprint(format!("warning: {warning}"));
        }
        let warning = warnings.first().map(|warning| {
            let file = warning.file().display();
            format!("{file} was damaged and has been set aside.")
        });
        Self { store, warning }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.store.profile().settings
    }

    pub(crate) fn stash(&self) -> &Stash {
        &self.store.profile().stash
    }

    /// Changes the settings and saves them.
    pub(crate) fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        self.store.change(|profile| change(&mut profile.settings));
    }
}

pub(super) fn save_banked_loot(
    session: Res<Session>,
    time: Res<Time<Real>>,
    mut saves: ResMut<Saves>,
    mut last_attempt: Local<f32>,
) {
    if saves.store.is_read_only() {
        return;
    }
    // Two players in one run may share a profile, so each banks under an ID of their own.
    let run_id = session
        .run_id()
        .wrapping_add(session.local_id().index() as u64);
    let total = match session.local_status() {
        Some(status) if session.mode() == Some(GameMode::Heist) => status.banked,
        _ => 0,
    };
    let should_retry =
        saves.store.save_error().is_some() && time.elapsed_secs() > *last_attempt + RETRY_INTERVAL;
    if total > saves.stash().banked(run_id) || should_retry {
        saves
            .store
            .change(|profile| profile.stash.bank(run_id, total));
        *last_attempt = time.elapsed_secs();
    }
}

#[cfg(test)]
mod tests {
    use hullfall_bots::{Bot, Temper};
    use hullfall_net::Frame;
    use hullfall_sim::heist::HeistConfig;

    use super::*;
    use crate::session::link::Link;

    #[test]
    fn loot_is_on_the_disk_as_soon_as_it_is_out_unless_the_player_is_only_watching() {
        let config = HeistConfig {
            spheres: 1,
            radius: 200,
            ..HeistConfig::new(3)
        };
        let link = Link::solo(hullfall_net::World::heist(config).unwrap(), "You", None);
        link.with(|client, _| client.set_autopilot(Bot::new(1, Temper::Careful)));
        let mut session = Session::begin(link, |_, _| true).unwrap();
        let has_exited = |frame: &Frame, _| {
            let id = frame.later.players[0].id;
            let heist = frame.later.heist.as_ref();
            heist
                .and_then(|heist| heist.status.player(id))
                .is_some_and(|status| status.is_out)
        };
        assert!(session.fast_forward_until(has_exited));
        // A new session on the same link shows the client's newest frame.
        let session = Session::begin(session.link, |_, _| true).unwrap();
        let loot = u64::from(session.local_status().unwrap().banked);
        assert!(loot > 0);

        let folder = tempfile::tempdir().unwrap();
        let mut app = App::new();
        app.insert_resource(session)
            .init_resource::<Time<Real>>()
            .add_systems(Update, save_banked_loot);
        for (is_read_only, credits) in [(true, 0), (false, loot), (false, loot)] {
            app.insert_resource(Saves::open(Some(folder.path().into()), is_read_only));
            app.update();
            assert_eq!(app.world().resource::<Saves>().stash().credits(), credits);
            assert_eq!(
                Store::open(folder.path()).profile().stash.credits(),
                credits
            );
        }
    }
}
