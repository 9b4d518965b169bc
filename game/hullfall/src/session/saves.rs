//! The player's profile, and banking loot into it the moment that it is out.

use std::path::PathBuf;

use bevy::prelude::*;
use hullfall_profile::{Settings, Stash, Store};
use hullfall_sim::heist::Purpose;

use crate::Phase;
use crate::exit::eprint;
use crate::session::Session;

/// Seconds between tries to save what could not be saved.
const RETRY: f32 = 3.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, bank.in_set(Phase::Follow));
}

#[derive(Resource)]
pub(crate) struct Saves {
    pub(crate) store: Store,
    /// Of a damaged file that was set aside.
    pub(crate) warning: Option<String>,
}

impl Saves {
    /// If the player `is_watching` a bot, the profile is only read.
    pub(crate) fn open(folder: Option<PathBuf>, is_watching: bool) -> Self {
        let folder = folder
            .or_else(Store::usual_folder)
            .unwrap_or_else(|| "hullfall-profile".into());
        let mut store = if is_watching {
            Store::open_read_only(folder)
        } else {
            Store::open(folder)
        };
        let warnings = store.take_warnings();
        warnings
            .iter()
            .chain(store.trouble())
            .for_each(|warning| eprint(format!("warning: {warning}")));
        let warning = warnings.first().map(|one| {
            format!(
                "{} was damaged and has been set aside.",
                one.file().display()
            )
        });
        Self { store, warning }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.store.profile().settings
    }

    pub(crate) fn stash(&self) -> &Stash {
        &self.store.profile().stash
    }

    pub(crate) fn set(&mut self, change: impl FnOnce(&mut Settings)) {
        self.store.change(|profile| change(&mut profile.settings));
    }
}

fn bank(
    session: Res<Session>,
    time: Res<Time<Real>>,
    mut saves: ResMut<Saves>,
    mut tried_at: Local<f32>,
) {
    if saves.store.is_read_only() {
        return;
    }
    // Two players of one run may share a profile.
    let run = session.run().wrapping_add(session.me().id.index() as u64);
    let total = session
        .standing()
        .filter(|_| session.purpose() == Some(Purpose::Heist))
        .map_or(0, |standing| standing.banked);
    let is_owed = saves.store.trouble().is_some() && time.elapsed_secs() > *tried_at + RETRY;
    if total > saves.stash().banked(run) || is_owed {
        saves.store.change(|profile| profile.stash.bank(run, total));
        *tried_at = time.elapsed_secs();
    }
}

#[cfg(test)]
mod tests {
    use hullfall_net::{Bot, Temper};
    use hullfall_sim::heist::Contract;

    use super::*;
    use crate::link::Link;

    #[test]
    fn loot_is_on_the_disk_as_soon_as_it_is_out_unless_the_player_is_only_watching() {
        let world = hullfall_net::World::heist(Contract {
            spheres: 1,
            radius: 200,
            ..Contract::new(3)
        })
        .unwrap();
        let link = Link::solo(world, "You", None);
        link.with(|client, _| client.hand_to(Bot::new(1, Temper::Careful)));
        let mut session = Session::begin(link, |_, _| true).unwrap();
        crate::report::skip_until(&mut session, &[r#""is_out":true"#.into()]).unwrap();
        // A session that is begun again shows the client's newest frame.
        let session = Session::begin(session.link, |_, _| true).unwrap();
        let loot = u64::from(session.standing().unwrap().banked);
        assert!(loot > 0);

        let folder = tempfile::tempdir().unwrap();
        let mut app = App::new();
        app.insert_resource(session)
            .init_resource::<Time<Real>>()
            .add_systems(Update, bank);
        for (is_watching, credits) in [(true, 0), (false, loot), (false, loot)] {
            app.insert_resource(Saves::open(Some(folder.path().into()), is_watching))
                .update();
            assert_eq!(app.world().resource::<Saves>().stash().credits(), credits);
            assert_eq!(
                Store::open(folder.path()).profile().stash.credits(),
                credits
            );
        }
    }
}
