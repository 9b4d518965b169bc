//! The player's profile, and banking loot into it the moment that it is out.

use std::path::PathBuf;

use bevy::prelude::*;
use hullfall_profile::{Settings, Stash, Store};
use hullfall_sim::heist::Purpose;

use crate::Phase;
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
    pub(crate) fn open(folder: Option<PathBuf>) -> Self {
        let mut store =
            Store::open(folder.or_else(Store::usual_folder).unwrap_or_else(|| "hullfall-profile".into()));
        let warnings = store.take_warnings();
        warnings.iter().chain(store.trouble()).for_each(|warning| eprintln!("warning: {warning}"));
        let warning = warnings
            .first()
            .map(|one| format!("{} was damaged and has been set aside.", one.file().display()));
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

fn bank(session: Res<Session>, time: Res<Time<Real>>, mut saves: ResMut<Saves>, mut tried_at: Local<f32>) {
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
